"""The paths that a run can take through one function, and so which lines can read what a line assigns."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.program import Function, Variable

Parent = tree.Expression | tree.Statement
# What a run comes to next. None is the end of the function.
Next = tree.Statement | None


class _Exits(NamedTuple):
    on_break: Next
    on_continue: Next


@dataclass(eq=False, repr=False)
class _Block:
    """The statements of one block, indexed so that a walk can leap over those that do not concern it."""

    owner: tree.Statement | None
    starts: list[Next] = field(default_factory=list)  # Where each statement starts, and then what follows.
    # The places of the statements that mention each variable. Under None are those that may jump.
    stops: dict[Variable | None, list[int]] = field(default_factory=dict)


class Paths:
    def __init__(self, function: Function) -> None:
        self.parents: dict[tree.Expression, Parent] = {}
        self.reads: dict[Variable, dict[tree.Statement, list[tree.Expression]]] = {}
        self.successors: dict[tree.Statement, list[Next]] = {}
        self.writers: dict[Variable, set[tree.Statement]] = {}
        self._places: dict[tree.Statement, tuple[_Block, int]] = {}
        self.entry = self._link(function.body, None, None, _Exits(None, None))
        for statement in tree.statements(function.body):
            self._survey(statement)

    def statement_of(self, part: Parent) -> tree.Statement:
        while isinstance(part, tree.Expression):
            part = self.parents[part]
        return part

    def assigns(self, statement: tree.Statement, variable: Variable) -> bool:
        return statement in self.writers.get(variable, ())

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
        return self.readers_from(variable, self.successors[after] if after else [self.entry])

    def readers_from(self, variable: Variable, starts: list[Next]) -> Iterator[tree.Expression]:
        """The reads that can see a value that `variable` has on coming to one of `starts`."""
        pending = self.next_stops(variable, starts)
        seen = set(pending)
        while pending:
            reads, later = self.passing(variable, pending.pop())
            yield from reads
            pending += (each for each in later if each not in seen)
            seen.update(later)

    def passing(
        self, variable: Variable, statement: tree.Statement
    ) -> tuple[list[tree.Expression], list[tree.Statement]]:
        """The statement's reads of `variable`, and the next stops that the same value comes to."""
        later = [] if self.assigns(statement, variable) else self.successors[statement]
        return self.reads.get(variable, {}).get(statement, []), self.next_stops(variable, later)

    def next_stops(self, variable: Variable, starts: list[Next]) -> list[tree.Statement]:
        """From each start, the first statement that mentions `variable` or may jump, at any depth."""
        stops = (self._next_stop(variable, start) for start in starts)
        return list(dict.fromkeys(stop for stop in stops if stop))

    def _next_stop(self, variable: Variable, statement: Next) -> Next:
        while statement:
            block, place = self._places[statement]
            nearest = len(block.starts) - 1
            for stops in (block.stops.get(variable, ()), block.stops.get(None, ())):
                if (index := bisect_right(stops, place - 1)) < len(stops):
                    nearest = min(nearest, stops[index])
            if nearest == place:
                break
            statement = block.starts[nearest]
        return statement

    def _link(self, body: tree.Block, owner: Next, following: Next, exits: _Exits) -> Next:
        """Notes what follows each statement of `body`, and gives the one that a run meets first."""
        block = _Block(owner, [following])
        for place, statement in reversed(list(enumerate(body))):
            start: Next = statement
            successors = [following]
            if isinstance(statement, tree.If):
                successors = [self._link(inner, statement, following, exits) for inner in statement.blocks()]
            elif isinstance(statement, tree.Loop):
                # The loop's own node stands for its test.
                successors.append(
                    self._link(statement.body, statement, statement, _Exits(following, statement))
                )
                start = successors[-1] if isinstance(statement, tree.Repeat) else statement
            elif isinstance(statement, tree.Jump):
                successors = [exits.on_break if statement.word == "break" else exits.on_continue]
            elif isinstance(statement, tree.Return | tree.Finish | tree.Fail):
                successors = [None]
            self.successors[statement], following = successors, start
            self._places[statement] = block, place
            block.starts.append(start)
        block.starts.reverse()
        return following

    def _survey(self, statement: tree.Statement) -> None:
        places = tree.written_places(statement)
        for place in places:
            if isinstance(place, tree.Read | tree.Member):
                self.writers.setdefault(place.variable, set()).add(statement)
        if isinstance(statement, tree.Jump | tree.Return | tree.Finish | tree.Fail):
            self._add_stop(None, statement)
        for expression in statement.expressions():
            self.parents[expression] = statement
            for part in expression.walk():
                for operand in part.operands:
                    self.parents[operand] = part
                if isinstance(part, tree.Read | tree.Member):
                    self._add_stop(part.variable, statement)
                    if part not in places:
                        self.reads.setdefault(part.variable, {}).setdefault(statement, []).append(part)

    def _add_stop(self, variable: Variable | None, statement: Next) -> None:
        """Marks the statement and all that enclose it. They come in the order written, so stay sorted."""
        while statement:
            block, place = self._places[statement]
            stops = block.stops.setdefault(variable, [])
            if stops and stops[-1] == place:
                return
            stops.append(place)
            statement = block.owner
