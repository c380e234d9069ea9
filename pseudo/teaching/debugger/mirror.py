"""Keeps portable copies of a run's values in step with it, at a cost that goes by what each step writes."""

from collections.abc import Hashable, Iterable
from typing import Any

from pseudo.core.kinds import BOOLEAN, Container, Kind, TextKind, is_number
from pseudo.runtime.priority_queues import PriorityQueue
from pseudo.runtime.values import Array, Record, Set
from pseudo.teaching.portable_values import SCALARS, PortableCopier, identity_of

# These are the keys at which a container was written, in order. None stands for any part of it.
Keys = dict[Any, None] | None


class Mirror(PortableCopier):
    """A copy is *current* from when it is filled, since the run reports each write to its original."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.touched: dict[int, Keys] = {}  # The copies that may have changed, by address.
        self.flat: set[int] = set()  # Those whose kinds allow only scalars.
        self.has_moved_pointers = False
        self.has_forgotten = False
        self._written: dict[int, Keys] = {}  # The originals that are ahead of their copies, by address.
        self._kinds: dict[Hashable, Kind] = {}
        self._originals: dict[int, Hashable] = {}

    def note_entry(self, container: Any, key: Any) -> None:
        if type(container) is Array:
            container = container.data
        if type(container) is not list and type(container) is not dict:
            self.forget()  # A NumPy array may share its entries with any other.
        elif id(container) in self._current:
            if (keys := self._written.setdefault(id(container), {})) is not None:
                keys[key] = None

    def note_change(self, container: Any) -> None:
        if isinstance(container, Array):
            container = container.data
        if type(container) not in (list, dict, Set, Record) and not isinstance(container, PriorityQueue):
            self.forget()
        elif id(container) in self._current:
            self._written[id(container)] = None

    def forget(self) -> None:
        """Has each copy filled again when it is next asked for."""
        self._current.clear()
        self._written.clear()
        self.has_forgotten = True

    def drop(self, addresses: Iterable[int]) -> None:
        """Does as `forget` does, for some copies that nothing in use points at."""
        self._current.difference_update(self._originals[address] for address in addresses)

    def copy_all(self, values: Iterable[tuple[Any, Kind]]) -> list[Any]:
        portable = [self._copy(value, kind) for value, kind in values]
        self.catch_up()
        return portable

    def catch_up(self) -> None:
        if self._written:
            written, self._written = self._written, {}
            for address, keys in written.items():
                (value, twin), kind = self._twins[address], self._kinds[address]
                if keys is None or not isinstance(kind, Container):
                    self._fill(value, kind, twin)
                else:
                    self._copy_entries(value, kind, twin, keys)
        while self._pending:
            self._fill(*self._pending.pop())

    def _copy_entries(self, value: Any, kind: Container, twin: Any, keys: dict[Any, None]) -> None:
        touched, is_flat = self.touched.setdefault(id(twin), {}), id(twin) in self.flat
        self.has_moved_pointers |= not is_flat
        for key in keys:
            entry = value[key] if is_flat else self._copy(value[key], kind.element)
            if type(key) not in SCALARS:
                key = self._copy(key, kind.store.key)
            twin[key] = entry
            if touched is not None:
                touched[key] = None

    def _twin(self, value: Any, kind: Kind, empty: Any) -> Any:
        twin = super()._twin(value, kind, empty)
        if id(twin) not in self._originals:
            self._originals[id(twin)] = identity_of(value)
        return twin

    def _fill(self, value: Any, kind: Kind, twin: Any) -> None:
        super()._fill(value, kind, twin)
        self._kinds[identity_of(value)] = kind
        self.touched[id(twin)], self.has_moved_pointers = None, True
        if isinstance(kind, Container) and _is_scalar(kind.element):
            self.flat.add(id(twin))
        else:
            self.flat.discard(id(twin))


def _is_scalar(kind: Kind) -> bool:
    return is_number(kind) or kind is BOOLEAN or kind == TextKind()
