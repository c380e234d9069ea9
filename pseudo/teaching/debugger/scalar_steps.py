"""Finds what a step did to a call's variables, in the usual case that it changed only scalars."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pseudo.core.kinds import Kind, ProcedureKind, TextKind
from pseudo.teaching.debugger.changes import Change, Differ, is_same
from pseudo.teaching.debugger.watcher import Activation, Slot
from pseudo.teaching.portable_values import SCALARS

_ABSENT: Any = object()


def is_shown_as_it_is(value: Any, kind: Kind) -> bool:
    """Says whether the value is its own portable copy."""
    if isinstance(kind, ProcedureKind) or (isinstance(kind, TextKind) and kind.first != 1):
        return False
    return type(value) in SCALARS


@dataclass(slots=True)
class _Watched:
    slot: Slot
    name: str  # In Python.
    shared: dict[str, Any] | None  # Its file's variables, if it is one of them.
    value: Any


class ScalarSteps:
    """Holds a call's variables as they were, from a step at which all of them were looked at."""

    def __init__(self, activation: Activation, slots: list[Slot], differ: Differ) -> None:
        self.activation = activation
        self.differ = differ
        local = activation.frame.f_locals
        self._watched: list[_Watched] = []
        for slot in slots:
            shared = activation.shared if slot.variable.unit else None
            value = (local if shared is None else shared).get(slot.python_name, _ABSENT)
            self._watched.append(_Watched(slot, slot.python_name, shared, value))

    def changes(self, assigned: Collection[str]) -> list[Change] | None:
        """Brings `seen` up to date. If more than scalars have changed, it does not, and returns None."""
        local, seen = self.activation.frame.f_locals, self.activation.seen
        new: dict[str, Any] = {}
        for watched in self._watched:
            value = (local if watched.shared is None else watched.shared).get(watched.name, _ABSENT)
            if value is not watched.value:
                variable, _, kind = watched.slot
                if type(watched.value) not in SCALARS or not is_shown_as_it_is(value, kind):
                    return None
                watched.value = value
                if variable.name in seen:
                    new[variable.name] = value
        if not (new or assigned):
            return []
        told = [
            name for name in seen if name in assigned or (name in new and not is_same(seen[name], new[name]))
        ]
        if any(type(seen[name]) not in SCALARS for name in told):
            return None
        seen.update(new)
        return [Change(name, self.differ.equation(name, seen[name])) for name in told]
