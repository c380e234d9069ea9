"""Gives a native call's results the identities that they would have on the Python engine.

That engine works on the caller's own lists. The native engine works on copies, and sends those back.
"""

from collections.abc import Collection
from typing import Any

from pseudo.core.kinds import Container, Kind, Store, TupleKind, containers_in
from pseudo.engines.boundary import content_of
from pseudo.runtime.values import Array


class Reunion:
    """First `pair` each copy with its original, and then have every result `restored`."""

    def __init__(self, changed: Collection[Store]) -> None:
        """The call may have written to the containers of the `changed` stores, and to no others."""
        self._changed = changed
        # By the address of a list: the list, so that its address is not used again, and its original.
        self._originals: dict[int, tuple[list[Any], list[Any]]] = {}
        self._done: set[int] = set()

    def pair(self, copy: Any, original: Any, kind: Kind, is_written: bool) -> None:
        if isinstance(kind, TupleKind):
            for parts in zip(copy, original, kind.items, strict=True):
                self.pair(*parts, is_written)
        if not isinstance(kind, Container):
            return
        copy, original = content_of(copy), content_of(original)
        is_changed = is_written and kind.store in self._changed
        if isinstance(copy, list) and isinstance(original, list):
            self._originals[id(copy)] = copy, original
            if not is_changed and not containers_in(kind.element):
                self._done.add(id(copy))
        # Rows that may have moved cannot be told apart, but then nothing else holds their originals.
        if containers_in(kind.element) and isinstance(copy, list | dict) and not is_changed:
            rows = (each.values() if isinstance(each, dict) else each for each in (copy, original))
            for copied_row, row in zip(*rows, strict=True):
                self.pair(copied_row, row, kind.element, is_written)

    def restored(self, value: Any, kind: Kind) -> Any:
        """Puts originals in place of the copies in `value`. Each original takes the entries of its copy."""
        if isinstance(kind, TupleKind) and isinstance(value, tuple):
            return tuple([self.restored(*pair) for pair in zip(value, kind.items, strict=True)])
        if not isinstance(kind, Container):
            return value
        if isinstance(value, Array):
            value.data = self.restored(value.data, kind)
            return value
        original = self._originals[id(value)][1] if id(value) in self._originals else value
        if id(value) in self._done:
            return original
        self._done.add(id(value))
        has_rows = bool(containers_in(kind.element))
        if isinstance(value, dict) and has_rows:
            value.update({key: self.restored(row, kind.element) for key, row in value.items()})
        elif isinstance(value, list) and (has_rows or original is not value):
            original[:] = [self.restored(row, kind.element) for row in value] if has_rows else value
        return original
