"""Follows some lines in order, to learn who else may point at what each local variable holds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pseudo.core import tree
from pseudo.core.kinds import is_block
from pseudo.core.program import Variable
from pseudo.transforms.container_origins import (
    ANYWHERE,
    NOWHERE,
    SHARED_ROWS,
    Origin,
    Origins,
    Trace,
    holds_pointers,
    rows_in,
    variables_of,
)
from pseudo.transforms.rewriting import local

if TYPE_CHECKING:
    from pseudo.transforms.pointers import Pointers

# This says who else may point at each local variable's container. One that is missing has it to itself.
_State = dict[Variable, Origins]


def _merged(a: _State, b: _State) -> _State:
    return a | {variable: origins | a.get(variable, NOWHERE) for variable, origins in b.items()}


class PointerFlow:
    """The origins that it finds name only the variables that were `given`."""

    def __init__(
        self, pointers: Pointers, given: Iterable[Variable], others: dict[tree.Expression, Origins]
    ) -> None:
        self.pointers = pointers
        self.others = others
        self.state: _State = {each: frozenset([Origin(each)]) for each in given if holds_pointers(each.kind)}
        self.returned = self.kept = self.written = NOWHERE
        self._at_jumps: _State = {}
        self._at_heads: dict[tree.Loop, _State] = {}  # An inner loop starts from here when it is met again.

    def block(self, block: tree.Block) -> None:
        for statement in block:
            if isinstance(statement, tree.Loop):
                self._loop(statement)
            else:
                self._statement(statement)

    def _statement(self, statement: tree.Statement) -> None:
        self._evaluate(statement)
        match statement:
            case tree.Assign():
                self._assign(statement)
            case tree.If():
                before = self.state.copy()
                self.block(statement.then)
                after, self.state = self.state, before
                self.block(statement.otherwise)
                self.state = _merged(self.state, after)
            case tree.Jump():
                self._at_jumps = _merged(self._at_jumps, self.state)
            case tree.Return(value=tree.Expression() as value):
                self.returned |= self._others_of(self.pointers.trace(value))

    def _loop(self, loop: tree.Loop) -> None:
        outer, self._at_jumps = self._at_jumps, {}
        head, widened = None, _merged(self._at_heads.get(loop, {}), self.state)
        while head != widened:
            head, self.state = widened, widened.copy()
            self._evaluate(loop)
            self._bind_all(loop, self.pointers.bound_by(loop))
            after_test = self.state.copy()
            self.block(loop.body)
            widened = _merged(_merged(head, after_test), _merged(self.state, self._at_jumps))
        self._at_heads[loop], self.state, self._at_jumps = widened, widened.copy(), outer

    def _evaluate(self, statement: tree.Statement) -> None:
        parts = [part for expression in statement.expressions() for part in expression.walk()]
        if not any(
            holds_pointers(part.kind) or isinstance(part, tree.Invoke | tree.DynamicCall) for part in parts
        ):
            return
        for part in parts:
            if isinstance(part, tree.Reduce):
                self.state[part.index] = self._resolved(self.pointers.rows_of(part.operands[0]))
        self._keep(self.pointers.kept_by(statement))
        self.written |= self._resolved(self.pointers.written_by(statement))
        for part in parts:
            if isinstance(part, tree.Read) and holds_pointers(part.kind):
                self.others[part] = self._resolved([Origin(part.variable)]) | self.others.get(part, NOWHERE)
        for part in parts:
            if tree.is_mutation(part):
                self._store(part.operands[0], any(self.pointers.trace(v).reached for v in part.operands[1:]))

    def _assign(self, statement: tree.Assign) -> None:
        (target, *more), bound = statement.targets, self.pointers.bound_by(statement)
        if more or isinstance(target, tree.Pack):
            self._bind_all(statement, bound | {ANYWHERE})
        elif variable := local(target):
            trace = self.pointers.trace(statement.value)
            self._share(trace.may_be - {Origin(variable)})
            others = self._others_of(trace)
            self.state[variable] = (
                others | self.state.get(variable, NOWHERE) if statement.in_place else others
            )
        else:
            self._bind_all(statement, bound)

    def _bind_all(self, statement: tree.Statement, bound: Origins) -> None:
        """Gives each place that the statement assigns a value that others may point at."""
        others, places = self._resolved(bound), tree.written_places(statement)
        if all(map(local, places)) or self._only_moves_rows(others, places):
            self._share(bound)
        else:
            self._keep(bound)
        for place in places:
            if (variable := local(place)) and holds_pointers(variable.kind):
                self.state[variable] = others | rows_in(others) | {ANYWHERE}
            elif isinstance(place, tree.Entry | tree.Slice):
                self._store(place.operands[0], bool(bound))

    def _only_moves_rows(self, others: Origins, places: list[tree.Expression]) -> bool:
        """Says whether rows of an argument go back into that argument, as in `exchange M[i] ↔ M[j]`."""
        moved = {origin for origin in others if origin.variable}
        containers = (local(place.operands[0]) if isinstance(place, tree.Entry) else None for place in places)
        owners = (self.state.get(each, NOWHERE) if each else NOWHERE for each in containers)
        return len(moved) == 1 and all(rows_in(owner - {SHARED_ROWS}) == moved for owner in owners)

    def _others_of(self, trace: Trace) -> Origins:
        """Returns who else may point at a value that is about to be given a name, or to be returned."""
        self._keep(trace.may_hold)
        others = self._resolved(trace.may_be)
        if any(origin.is_row for origin in trace.may_be) and not variables_of(others):
            others |= {ANYWHERE}
        return others | {SHARED_ROWS} if trace.may_hold else others

    def _resolved(self, origins: Iterable[Origin]) -> Origins:
        found = NOWHERE
        for variable, is_row in origins:
            if variable is None or variable.unit:
                found |= {ANYWHERE}
            else:
                others = self.state.get(variable, NOWHERE)
                found |= rows_in(others) if is_row else others
        return found

    def _keep(self, origins: Origins) -> None:
        self.kept |= self._resolved(origins)
        self._share(origins)

    def _share(self, origins: Iterable[Origin]) -> None:
        """Notes that these have another name now. For an argument, its origin says so already."""
        for variable, is_row in origins:
            if variable and not variables_of(others := self.state.get(variable, NOWHERE)):
                # A row of a rectangle is a view of it, so the rectangle itself is shared.
                is_apart = is_row and not is_block(variable.kind)
                self.state[variable] = others | {SHARED_ROWS if is_apart else ANYWHERE}

    def _store(self, container: tree.Expression, is_value_shared: bool) -> None:
        if is_value_shared:
            for variable in variables_of(self.pointers.trace(container).may_be):
                self.state[variable] = self.state.get(variable, NOWHERE) | {SHARED_ROWS}
