"""Moves chosen expressions out into statements of their own, keeping the order of evaluation."""

from abc import ABC, abstractmethod

from pseudo.core import tree
from pseudo.core.build import assign, clone, compare, literal, temporary
from pseudo.core.kinds import BOOLEAN
from pseudo.library import OPERATORS


def negated(condition: tree.Expression) -> tree.Expression:
    return tree.Operation(condition.span, BOOLEAN, [condition], OPERATORS["not"].forms[0])


class Hoister(ABC):
    def __init__(self) -> None:
        self._marked: set[tree.Expression] = set()

    @abstractmethod
    def wants(self, expression: tree.Expression) -> bool:
        """Says whether `expression` itself must become statements."""

    @abstractmethod
    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        """Adds those statements to `out`, and returns what then holds the value.

        It also gets each big operator that has a wanted expression in its body.
        """

    def block(self, block: tree.Block) -> tree.Block:
        result: tree.Block = []
        for statement in block:
            start = len(result)
            self.statement(statement, result)
            if statement.written and len(result) > start and result[start] is not statement:
                first = result[start]
                first.written, first.comment, first.span = True, statement.comment, statement.span
                statement.written, statement.comment = False, ""
        return result

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        for inner in statement.blocks():
            inner[:] = self.block(inner)
        if not self.mark(*statement.expressions()):
            out.append(statement)
            return
        match statement:
            case tree.While() | tree.Repeat():
                self._loop(statement, out)
                return
            case tree.If():
                statement.condition = self.value(statement.condition, out)
            case tree.For():
                statement.items = self.value(statement.items, out)
            case tree.Assign():
                places = [place for place in tree.written_places(statement) if place in self._marked]
                statement.value = self.value(statement.value, out)
                if places:
                    statement.value = self.hold(statement.value, out)
                for place in places:
                    self.operands(place.operands, out)
            case tree.Output():
                self.operands(statement.values, out)
            case tree.Evaluate() | tree.Return() if statement.value:
                statement.value = self.value(statement.value, out)
                if isinstance(statement, tree.Evaluate) and isinstance(
                    statement.value, tree.Read | tree.Literal
                ):
                    return
        out.append(statement)

    def mark(self, *expressions: tree.Expression) -> bool:
        """Notes which of their parts hold something wanted, and says whether any does."""
        for expression in expressions:
            for part in reversed(list(expression.walk())) if expression not in self._marked else ():
                if self.wants(part) or not self._marked.isdisjoint(part.operands):
                    self._marked.add(part)
        return not self._marked.isdisjoint(expressions)

    def value(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        if expression not in self._marked:
            return expression
        self._marked.remove(expression)
        later = any(operand in self._marked for operand in expression.operands[1:])
        if later and isinstance(expression, tree.Choice | tree.Logical):
            return self._branch(expression, out)
        if later and isinstance(expression, tree.Compare) and len(expression.operators) > 1:
            return self._chain(expression, out)
        if self.wants(expression) or (later and isinstance(expression, tree.Reduce)):
            return self.expand(expression, out)
        self.operands(expression.operands, out)
        return expression

    def operands(self, operands: list[tree.Expression], out: tree.Block, hold_all: bool = False) -> None:
        """Those before the last one that makes statements are held, so that they still come first."""
        last = max((place for place, operand in enumerate(operands) if operand in self._marked), default=-1)
        for place, operand in enumerate(operands):
            operands[place] = self.value(operand, out)
            if place < last or hold_all:
                operands[place] = self.hold(operands[place], out)

    def hold(self, value: tree.Expression, out: tree.Block, hint: str = "value") -> tree.Expression:
        """Returns `value` as something that can be read again and again."""
        if isinstance(value, tree.Literal | tree.This | tree.Symbol):
            return value
        if isinstance(value, tree.Read) and not (value.variable.unit or value.maybe_unset):
            return value
        if isinstance(value, tree.Steps):
            value.operands = [self.hold(operand, out, "bound") for operand in value.operands]
            return value
        held = temporary(value.span, hint, value.kind)
        out.append(assign(held, value))
        return held

    def _branch(self, expression: tree.Choice | tree.Logical, out: tree.Block) -> tree.Expression:
        span, (test, *branches) = expression.span, expression.operands
        result = temporary(span, "result", expression.kind)
        test = self.value(test, out)
        if isinstance(expression, tree.Logical):
            settled = literal(span, expression.operator == "or")
            branches = [settled, *branches] if expression.operator == "or" else [*branches, settled]
        blocks: list[tree.Block] = [[], []]
        for branch, block in zip(branches, blocks, strict=True):
            self.statement(assign(result, branch), block)
        out.append(tree.If(span, test, *blocks))
        return result

    def _chain(self, chain: tree.Compare, out: tree.Block) -> tree.Expression:
        first = chain.operands[:2]
        self.operands(first, out, hold_all=True)
        rest = tree.Compare(chain.span, BOOLEAN, [clone(first[1]), *chain.operands[2:]], chain.operators[1:])
        both = tree.Logical(
            chain.span, BOOLEAN, [compare(first[0], chain.operators[0], first[1]), rest], "and"
        )
        self.mark(both)
        return self.value(both, out)

    def _loop(self, loop: tree.While | tree.Repeat, out: tree.Block) -> None:
        """The test moves into the body, where `continue` still reaches it."""
        span, test = loop.span, list[tree.Statement]()
        condition = self.value(loop.condition, test)
        jumps = (each for each in tree.statements(loop.body) if isinstance(each, tree.Jump))
        if isinstance(loop, tree.Repeat) and all(jump.word == "break" for jump in jumps):
            loop.body, loop.condition = loop.body + test, condition
            out.append(loop)
            return
        leave = condition if isinstance(loop, tree.Repeat) else negated(condition)
        test.append(tree.If(span, leave, [tree.Jump(span, "break")], []))
        if isinstance(loop, tree.Repeat):
            started = temporary(span, "started", BOOLEAN)
            out.append(assign(started, literal(span, False)))
            test = [tree.If(span, clone(started), test, []), assign(started, literal(span, True))]
        out.append(tree.While(span, test + loop.body, literal(span, True)))
