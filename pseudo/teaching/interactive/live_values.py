"""Turns portable values back into those of a run, stored as its kinds require."""

from typing import Any

from pseudo import runtime
from pseudo.core.kinds import (
    ANY,
    Container,
    Kind,
    ProcedureKind,
    Shape,
    Trait,
    TupleKind,
    UnitKind,
    is_ndarray,
    is_priority_queue,
)
from pseudo.diagnostics import fault
from pseudo.lowering import priority_queues
from pseudo.lowering.linking import Linker
from pseudo.runtime.dynamic import Fields
from pseudo.runtime.priority_queues import PriorityQueue
from pseudo.runtime.values import Array, Blank, Fault, Record, Set, Symbol
from pseudo.runtime.windows import reopened, table_behind
from pseudo.teaching.interactive.snippet_compiler import SnippetInference
from pseudo.teaching.portable_values import (
    Instance,
    NumberedText,
    PortableCopier,
    Routine,
    content,
    fields_of,
    first_index,
    is_flat,
)


class _Bare:
    """Stands for an object whose procedures the snippet never calls."""


class LiveCopier:
    """The run works on copies, so the portable values change only once it has ended well."""

    def __init__(
        self, inference: SnippetInference, linker: Linker, namespace: dict[str, Any], fields: Fields
    ) -> None:
        self.inference = inference
        self.linker = linker
        self.namespace = namespace
        self.fields = fields
        self.portable_copier = PortableCopier(linker, inference.fields, fields, inference.memory.fields)
        self.portable_copier.traits = inference.memory.traits
        self.copies: list[tuple[Any, Kind]] = []
        self._live: dict[int, Any] = {}
        self._records: list[Record] = []

    def copy(self, value: Any, kind: Kind) -> Any:
        live, keys = self._copy(value, kind), self.inference.memory.field_keys
        while self._records:
            record = self._records.pop()
            for name, item in vars(record).items():
                item = self._copy(item, self.inference.fields.get(keys.get(name, name), ANY))
                setattr(self._live[id(record)], name, item)
        return live

    def _copy(self, value: Any, kind: Kind) -> Any:
        if isinstance(value, tuple):
            kinds = kind.items if isinstance(kind, TupleKind) else [ANY] * len(value)
            return tuple([self._copy(*pair) for pair in zip(value, kinds, strict=True)])
        if isinstance(value, Routine):
            return self._routine(value)
        if isinstance(value, NumberedText):
            return str(value)
        if not isinstance(value, Array | dict | Set | Record | Instance | PriorityQueue):
            return value
        if (table := table_behind(value)) is not None and not is_ndarray(kind):
            return reopened(value, self._copy(table, self.inference.kind_of(table)), first_index(value))
        if id(content(value)) not in self._live:
            self._make(value, kind)
        live = self._live[id(content(value))]
        if type(live) is list and (not isinstance(kind, Container) or kind.has(Trait.BOUNDED)):
            is_undecided = not isinstance(kind, Container) or kind.shape is Shape.BLANK
            is_blank = isinstance(value, Blank) and is_undecided
            return (Blank if is_blank else Array)(live, first_index(value))
        return live

    def _make(self, value: Any, kind: Kind) -> None:
        if isinstance(value, Instance):
            kind = UnitKind(self.inference.units[value.unit])
        live = self._live[id(content(value))] = self._start(value, kind)
        if isinstance(value, Blank) and type(live) is not list:
            return  # It becomes a set or a table, which needs a twin of another type.
        self.portable_copier.pair(live, value)
        self.copies.append((live, kind))
        element, key = (kind.element, kind.store.key) if isinstance(kind, Container) else (ANY, ANY)
        if isinstance(value, Record):
            self._records.append(value)
        elif isinstance(kind, UnitKind):
            for variable in kind.unit.variables.values():
                if variable.name in value.members:
                    member = self._copy(value.members[variable.name], variable.kind)
                    setattr(live, self.linker.variable(variable), member)
        elif isinstance(live, PriorityQueue):
            try:
                live.add_all((self._copy(item, element), each) for item, each in value.pairs())
            except Fault as error:  # It has an item twice, and this snippet is the first to change a key.
                raise fault(error.code) from None
        elif isinstance(live, list):
            live += value.data if is_flat(value.data) else [self._copy(item, element) for item in value]
        elif isinstance(live, dict):
            live.update({self._copy(each, key): self._copy(v, element) for each, v in value.items()})
        elif isinstance(live, Set):
            live.members = {self._copy(item, element): None for item in value.members}
        if record := fields_of(value, self.inference.memory.fields):
            self.fields.of_arrays[id(live)] = self._copy(record, ANY), live

    def _start(self, value: Any, kind: Kind) -> Any:
        if isinstance(kind, UnitKind):
            return object.__new__(self.namespace.get(self.linker.classes.get(kind.unit, ""), _Bare))
        if is_priority_queue(kind):
            queue: Any = runtime.find(priority_queues.class_of(kind))
            return queue(kind.has(Trait.GREATEST_FIRST))
        if isinstance(value, PriorityQueue):
            return PriorityQueue(value.is_greatest_first)
        if is_ndarray(kind):
            import numpy as np

            return np.array(value.data, dtype=float)
        if isinstance(value, Blank) and isinstance(kind, Container) and kind.shape is not Shape.ARRAY:
            is_undecided = kind.shape is Shape.BLANK and kind.has(Trait.ESCAPED)
            return {} if kind.shape is Shape.TABLE else [] if is_undecided else Set()
        return [] if isinstance(value, Array) else type(value)()

    def _routine(self, routine: Routine) -> Any:
        kind = self.inference.routines[routine]
        assert isinstance(kind, ProcedureKind)
        owner = routine.owner and self._copy(routine.owner, ANY)
        if not (functions := self.linker.forms.get(kind)):
            return owner or Symbol("procedure")
        name = self.linker.functions[next((each for each in functions if each.general), functions[0])]
        return getattr(owner, name) if owner else self.namespace[name]
