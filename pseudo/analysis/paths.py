"""The paths that a run can take through one function, and so which lines can read what a line assigns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.program import Function, Variable

Parent = tree.Expression | tree.Statement
# What a run comes to next. None is the end of the function.
Next = tree.Statement | None


class _Exits(NamedTuple):
    on_break: Next
    on_continue: Next


class Paths:
    def __init__(self, function: Function) -> None:
        self.parents: dict[tree.Expression, Parent] = {}
        self.reads: dict[Variable, dict[tree.Statement, list[tree.Expression]]] = {}
        self.successors: dict[tree.Statement, list[Next]] = {}
        self._writes: dict[tree.Statement, list[Variable]] = {}
        self.entry = self._link(function.body, None, _Exits(None, None))
        for statement in tree.statements(function.body):
            self._survey(statement)

    def statement_of(self, part: Parent) -> tree.Statement:
        while isinstance(part, tree.Expression):
            part = self.parents[part]
        return part

    def assigns(self, statement: tree.Statement, variable: Variable) -> bool:
        return variable in self._writes[statement]

    def reached(self, starts: list[Next], ends_path: Callable[[tree.Statement], bool]) -> Iterator[Next]:
        """All that a run can come to from `starts`, up to and including a statement that `ends_path`."""
        seen, pending = set(starts), list(starts)
        while pending:
            yield (statement := pending.pop())
            if statement and not ends_path(statement):
                pending += (later := [each for each in self.successors[statement] if each not in seen])
                seen.update(later)

    def readers(self, variable: Variable, after: tree.Statement | None) -> Iterator[tree.Expression]:
        """The reads that can see the value that `variable` has after a statement, or else on entry."""
        unseen = dict(self.reads.get(variable, {}))
        starts = self.successors[after] if after else [self.entry]
        for statement in self.reached(starts, lambda each: self.assigns(each, variable)):
            if not unseen:
                return
            if statement:
                yield from unseen.pop(statement, ())

    def _link(self, block: tree.Block, following: Next, exits: _Exits) -> Next:
        """Notes what follows each statement of `block`, and gives the one that a run meets first."""
        for statement in reversed(block):
            start: Next = statement
            successors = [following]
            if isinstance(statement, tree.If):
                successors = [self._link(inner, following, exits) for inner in statement.blocks()]
            elif isinstance(statement, tree.Loop):
                # The loop's own node stands for its test.
                successors.append(self._link(statement.body, statement, _Exits(following, statement)))
                start = successors[-1] if isinstance(statement, tree.Repeat) else statement
            elif isinstance(statement, tree.Jump):
                successors = [exits.on_break if statement.word == "break" else exits.on_continue]
            elif isinstance(statement, tree.Return | tree.Finish | tree.Fail):
                successors = [None]
            self.successors[statement], following = successors, start
        return following

    def _survey(self, statement: tree.Statement) -> None:
        places = tree.written_places(statement)
        self._writes[statement] = [
            each.variable for each in places if isinstance(each, tree.Read | tree.Member)
        ]
        for expression in statement.expressions():
            self.parents[expression] = statement
            for part in expression.walk():
                self.parents.update(dict.fromkeys(part.operands, part))
                if isinstance(part, tree.Read | tree.Member) and part not in places:
                    self.reads.setdefault(part.variable, {}).setdefault(statement, []).append(part)
