"""Rewrites a procedure's body for places where it cannot leave by `return`.

A gradient runs a loop backwards, so no `return` may lie in one. A body that is written out in its caller may
have none at all. In both, a `return` in a loop hands over its value, sets a flag and breaks.
"""

from collections.abc import Callable

from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, temporary
from pseudo.core.kinds import BOOLEAN
from pseudo.core.program import Function
from pseudo.core.queries import falls_through
from pseudo.source import Span
from pseudo.transforms.hoisting import negated
from pseudo.transforms.rewriting import changed

# It gives the statements that hand a value, or the lack of one, to the caller.
Deliver = Callable[[tree.Expression | None], tree.Block]


def without_returns(body: tree.Block, deliver: Deliver, span: Span) -> tree.Block:
    remover = _Remover(deliver, span)
    rewritten = remover.outside_loops(body, must_tell=False)
    return [remover.start(), *rewritten] if remover.is_flag_read else rewritten


def with_returns_outside_loops(function: Function) -> tree.Block:
    """Returns its body, in which a loop keeps the result until it ends. Having no result is an error."""
    span = function.span
    result = temporary(span, "result", function.result)
    no_result = tree.failure("run.nothing-returned", span, name=function.name)
    remover = _Remover(lambda value: [assign(result, value) if value else no_result], span)

    def rewritten(block: tree.Block) -> tree.Block:
        lines: tree.Block = []
        for statement in block:
            if isinstance(statement, tree.Loop) and _returns([statement]):
                lines.append(remover.loop(statement, must_tell=True))
                lines.append(remover.if_returned(tree.Return(statement.span, result)))
            elif isinstance(statement, tree.If):
                lines.append(
                    tree.If(statement.span, statement.condition, *map(rewritten, statement.blocks()))
                )
            else:
                lines.append(
                    no_result if isinstance(statement, tree.Return) and not statement.value else statement
                )
        return lines

    ending = [no_result] if function.may_return_nothing else []
    return [remover.start(), *rewritten(function.body), *ending]


class _Remover:
    """With `must_tell`, later lines need to know whether a block has returned, so it must set the flag."""

    def __init__(self, deliver: Deliver, span: Span) -> None:
        self.deliver = deliver
        self.span = span
        self.running = temporary(span, "running", BOOLEAN)
        self.is_flag_read = False

    def start(self) -> tree.Statement:
        return assign(self.running, literal(self.span, True))

    def if_returned(self, leave: tree.Statement) -> tree.Statement:
        self.is_flag_read = True
        return tree.If(self.span, negated(clone(self.running)), [leave], [])

    def outside_loops(self, block: tree.Block, must_tell: bool) -> tree.Block:
        """What follows a `return` moves into the side of an `if` that goes on, or else behind the flag."""
        place = next((place for place, statement in enumerate(block) if _returns([statement])), None)
        if place is None:
            return block
        before, statement, rest = block[:place], block[place], block[place + 1 :]
        if isinstance(statement, tree.Return):
            return before + self._returning(statement, must_tell)
        if isinstance(statement, tree.Loop):
            statement = self.loop(statement, must_tell or bool(rest))
        else:
            sides = statement.blocks()
            if not all(map(falls_through, sides)):
                sides, rest = [side + rest if falls_through(side) else side for side in sides], []
            then, otherwise = (self.outside_loops(side, must_tell or bool(rest)) for side in sides)
            statement = changed(statement, then=then, otherwise=otherwise)
        if not rest:
            return [*before, statement]
        self.is_flag_read = True
        return [
            *before,
            statement,
            tree.If(self.span, clone(self.running), self.outside_loops(rest, must_tell), []),
        ]

    def loop(self, loop: tree.Loop, must_tell: bool) -> tree.Loop:
        return changed(loop, body=self._in_loop(loop.body, must_tell))

    def _in_loop(self, block: tree.Block, must_tell: bool) -> tree.Block:
        lines: tree.Block = []
        for statement in block:
            if isinstance(statement, tree.Return):
                return [*lines, *self._returning(statement, must_tell), tree.Jump(self.span, "break")]
            if isinstance(statement, tree.Loop) and _returns([statement]):
                lines += [
                    self.loop(statement, must_tell=True),
                    self.if_returned(tree.Jump(self.span, "break")),
                ]
            elif isinstance(statement, tree.If):
                then, otherwise = (self._in_loop(side, must_tell) for side in statement.blocks())
                lines.append(changed(statement, then=then, otherwise=otherwise))
            else:
                lines.append(statement)
        return lines

    def _returning(self, statement: tree.Return, must_tell: bool) -> tree.Block:
        telling = [assign(self.running, literal(self.span, False))] if must_tell else []
        return [*self.deliver(statement.value), *telling]


def _returns(block: tree.Block) -> bool:
    return any(isinstance(statement, tree.Return) for statement in tree.statements(block))
