"""Keeps a caller's container in step with the program's copy, where an object or a global holds that copy."""

import sys
from collections.abc import Mapping
from operator import is_
from typing import Any

from pseudo.api.holdings import containers_among, inside, is_view
from pseudo.api.overlaps import SharedArguments
from pseudo.api.write_back import Twins, write_twin
from pseudo.core.kinds import ANY
from pseudo.engines.boundary import plain
from pseudo.engines.handing_back import Converter
from pseudo.engines.numbered_lists import first_index_of
from pseudo.runtime.values import Array, Set


class _Pair:
    def __init__(self, original: Any, copy: Any) -> None:
        self.original, self.copy = original, copy
        self.note_contents()

    def note_contents(self) -> None:
        self.old_original, self.old_copy = _contents(self.original), self.copy_contents()

    def copy_contents(self) -> Any:
        return _entries(self.copy) if is_view(self.original) else _contents(self.copy)

    def holders(self) -> tuple[int, int]:
        return sys.getrefcount(self.original), sys.getrefcount(self.copy)


class KeptCopies:
    """A plain list or dict needs none of this, since the program works on the caller's own."""

    def __init__(self) -> None:
        self.pairs: dict[int, _Pair] = {}  # By the address of the caller's container.
        self._unheld = _Pair([], []).holders()[0]

    def keep(self, original: Any, copy: Any) -> None:
        if original is not copy and id(original) not in self.pairs:
            self.pairs[id(original)] = _Pair(original, copy)

    def keep_made_by(self, converter: Converter) -> None:
        """Keeps what was handed to Python as a copy. A table that became an array cannot be followed."""
        for made, value in converter.made():
            copy = value.data if isinstance(value, Array) else value
            sorts = ((list, list), (dict, dict), (set, Set))
            if any(isinstance(made, theirs) and isinstance(copy, ours) for theirs, ours in sorts):
                self.keep(made, copy)

    def has_part_of(self, value: Any) -> bool:
        return not self.pairs.keys().isdisjoint(map(id, containers_among([value])))

    def originals(self) -> dict[int, Any]:
        """Returns the caller's containers, by the addresses of their copies."""
        return {id(pair.copy): pair.original for pair in self.pairs.values()}

    def shared_arguments(self) -> SharedArguments:
        """Returns a copier that gives the kept copy of any container that has one."""
        shared = SharedArguments()
        for pair in self.pairs.values():
            shared.remember(pair.original, _as_stored(pair.copy, pair.original))
        return shared

    def before_call(self) -> None:
        """Takes in what the caller has changed, and forgets what only one side still holds."""
        for pair in list(self.pairs.values()):
            if not _are_same(_contents(pair.original), pair.old_original):
                self._take_in(pair)
        self.pairs = {address: pair for address, pair in self.pairs.items() if self._is_shared(pair)}

    def after_call(self, converter: Converter) -> None:
        for pair in list(self.pairs.values()):
            if not _are_same(pair.copy_contents(), pair.old_copy):
                try:
                    write_twin(pair.original, pair.copy, ANY, converter)
                finally:  # A value that the caller's container cannot hold is refused once.
                    pair.note_contents()

    def _is_shared(self, pair: _Pair) -> bool:
        """A NumPy view may be gone while the array that it showed is not."""
        of_original, of_copy = pair.holders()
        return of_copy > self._unheld and (of_original > self._unheld or is_view(pair.original))

    def _take_in(self, pair: _Pair) -> None:
        original, copy = pair.original, pair.copy
        if is_view(original):
            _overwrite(copy, plain(original))
        elif isinstance(copy, Set):
            copy.members = plain(original).members
        else:
            shared = self.shared_arguments()
            entries = list(map(shared.copy, inside(original)))
            if isinstance(copy, dict):
                copy.clear()
                copy.update(zip(map(plain, original), entries, strict=True))
            else:
                copy[:] = entries
            twins = Twins(Converter())
            twins.note(original, copy, ANY)
            for theirs, ours, _ in twins.pairs.values():
                self.keep(theirs, ours)
        pair.note_contents()


def _as_stored(copy: Any, original: Any) -> Any:
    if not isinstance(copy, list):
        return copy
    return Array(copy, first_index_of(plain(original[:0]) if is_view(original) else original))


def _contents(value: Any) -> Any:
    """Returns what a container holds now, one level deep, in a form that is quick to compare."""
    if is_view(value):
        return value.tobytes()
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    return list(value.members if isinstance(value, Set) else value)


def _entries(rows: list[Any]) -> list[Any]:
    """Returns all the entries of the copy of a NumPy array."""
    if not rows or not isinstance(rows[0], Array):
        return list(rows)
    return [entry for row in rows for entry in (_entries(row.data) if isinstance(row, Array) else [row])]


def _are_same(new: Any, old: Any) -> bool:
    """Equal entries would not do, since a row that replaces an equal one is another row."""
    return new == old if isinstance(new, bytes) else len(new) == len(old) and all(map(is_, new, old))


def _overwrite(rows: list[Any], entries: list[Any]) -> None:
    """The rows stay the same lists, since the program may hold them too."""
    if entries and isinstance(entries[0], list):
        for row, new in zip(rows, entries, strict=False):
            _overwrite(row.data if isinstance(row, Array) else row, new)
    else:
        rows[:] = entries
