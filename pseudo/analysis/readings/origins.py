"""Traces an array back to the lines that may have made it.

Kinds cannot tell this. Two arrays that are passed to one procedure share a Store from then on, though neither
ever takes the place of the other.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pseudo.analysis.inference import Inference
from pseudo.analysis.readings.types import DECLARED_ENDS
from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import NEVER, NIL, Trait
from pseudo.core.program import Function
from pseudo.core.queries import Holder, holder_of


class Origin(NamedTuple):
    """`value` makes the array, or is as far back as the array can be followed."""

    value: tree.Expression
    declared: Trait  # What the types of its holders on the way call it.

    @property
    def is_maker(self) -> bool:
        return isinstance(self.value, tree.Display | tree.Allocate | tree.Reduce)


class Origins:
    def __init__(self, inference: Inference, uses: Uses) -> None:
        self._sources: dict[Holder, list[tree.Expression]] = {}
        self._untraced: set[Holder] = set()  # They also get values that no expression shows.
        self._declared: dict[Holder, Trait] = {}
        self._known: dict[Holder, set[Origin]] = {}
        self._fields_are_open = inference.takes_outside_objects
        called_outside = {callee.procedure for callee in inference.entries}
        for cx in inference.live:
            function = cx.function
            for binding in cx.scope.variables.values():
                if binding.type in DECLARED_ENDS:
                    self._declared[cx.variable(binding)] = DECLARED_ENDS[binding.type]
            if function.procedure and function.procedure.result_type in DECLARED_ENDS:
                self._declared[function] = DECLARED_ENDS[function.procedure.result_type]
            if function.general or not function.procedure or function.procedure in called_outside:
                self._untraced.update(function.parameters)
            for call, _ in uses.calls_of(function):
                assert isinstance(call, tree.Invoke)
                for parameter, argument in zip(function.parameters, call.arguments, strict=True):
                    self._sources.setdefault(parameter, []).append(argument)
            for statement in tree.statements(function.body):
                self._survey(statement, function)

    def of(self, value: tree.Expression) -> set[Origin]:
        holder = holder_of(value)
        if holder is None:
            return set(self._trace(value))
        if holder not in self._known:
            self._known[holder] = set(self._trace(value))
        return self._known[holder]

    def _survey(self, statement: tree.Statement, function: Function) -> None:
        if isinstance(statement, tree.Return) and statement.value:
            self._sources.setdefault(function, []).append(statement.value)
        elif isinstance(statement, tree.For):
            self._assign(statement.target, None)
        elif isinstance(statement, tree.Assign):
            for target in statement.targets:
                self._assign(target, statement.value)

    def _assign(self, target: tree.Expression, value: tree.Expression | None) -> None:
        if isinstance(target, tree.Pack):
            for place, item in enumerate(target.operands):
                self._assign(item, value.operands[place] if isinstance(value, tree.Pack) else None)
        elif (holder := holder_of(target)) and value:
            self._sources.setdefault(holder, []).append(value)
        elif holder:
            self._untraced.add(holder)

    def _trace(self, start: tree.Expression) -> Iterator[Origin]:
        pending, seen = [Origin(start, Trait.NONE)], set[tuple[Holder, Trait]]()
        while pending:
            value, declared = pending.pop()
            if isinstance(value, tree.Choice):
                pending += (Origin(branch, declared) for branch in value.operands[1:])
            elif isinstance(value, tree.Slice) or tree.is_operation(value, "copy", "renumber"):
                pending.append(Origin(value.operands[0], declared))
            elif holder := holder_of(value):
                declared |= self._declared.get(holder, Trait.NONE)
                if (holder, declared) not in seen:
                    seen.add((holder, declared))
                    pending += (Origin(source, declared) for source in self._sources.get(holder, ()))
                    if self._is_untraced(holder):
                        yield Origin(value, declared)
            elif value.kind not in (NIL, NEVER):
                yield Origin(value, declared)

    def _is_untraced(self, holder: Holder) -> bool:
        is_open = isinstance(holder, str) and self._fields_are_open
        return is_open or holder in self._untraced or holder not in self._sources
