"""Keeps a caller's container in step with the program's copy, where an object or a global holds that copy."""

import sys
from collections.abc import Iterable, Mapping
from operator import is_
from typing import Any

from pseudo.api.holdings import containers_among, inside, is_view
from pseudo.api.overlaps import SharedArguments
from pseudo.api.write_back import Twins, write_twin
from pseudo.core import tree
from pseudo.core.kinds import ANY, OBJECT, Container, TupleKind
from pseudo.core.program import Program
from pseudo.engines.boundary import content_of, plain
from pseudo.engines.handing_back import Converter
from pseudo.engines.numbered_lists import first_index_of
from pseudo.runtime.values import Array, Set

_ONLY_POINTING = (tree.Attribute, tree.Choice, tree.Invoke, tree.Pack)


def may_reach_entries(program: Program) -> bool:
    """Says whether its procedures may read or write what a container holds, rather than just point at one."""
    lines = [line for function in program.functions if function is not program.main for line in function.body]
    used = [each for part in tree.expressions(lines) if not _only_points(part) for each in part.operands]
    for statement in tree.statements(lines):
        unpacks = isinstance(statement, tree.Assign) and len(statement.targets) > 1
        if unpacks or isinstance(statement, tree.For | tree.Output):
            used += statement.expressions()
    return any(each.kind in (ANY, OBJECT) or isinstance(each.kind, Container | TupleKind) for each in used)


def _only_points(part: tree.Expression) -> bool:
    """Values of unknown kind are compared directly only once they are known to be no containers."""
    if isinstance(part, tree.Compare):
        return not any(isinstance(each.kind, Container | TupleKind) for each in part.operands)
    return isinstance(part, _ONLY_POINTING) or tree.is_operation(part, "comparable")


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
        self.originals: dict[int, Any] = {}  # The caller's containers, by the addresses of their copies.
        self._tidy_at = 8
        self._unheld = _Pair([], []).holders()[0]

    def keep(self, original: Any, copy: Any) -> None:
        if original is not copy and id(original) not in self.pairs:
            self.pairs[id(original)] = _Pair(original, copy)
            self.originals[id(copy)] = original

    def keep_made_by(self, converter: Converter) -> None:
        """Keeps what was handed to Python as a copy. A table that became an array cannot be followed."""
        for made, value in converter.made():
            copy = content_of(value)
            sorts = ((list, list), (dict, dict), (set, Set))
            if any(isinstance(made, theirs) and isinstance(copy, ours) for theirs, ours in sorts):
                self.keep(made, copy)

    def has_part_of(self, value: Any) -> bool:
        return not self.pairs.keys().isdisjoint(map(id, containers_among([value])))

    def is_due(self, program_reads_entries: bool, arguments: Iterable[Any]) -> bool:
        """Says whether a call needs them brought into step. One that only links objects does not."""
        if not self.pairs:
            return False
        return (
            program_reads_entries or len(self.pairs) >= self._tidy_at or any(map(self.has_part_of, arguments))
        )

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
        self.originals.clear()  # It must not count as a holder.
        self.pairs = {address: pair for address, pair in self.pairs.items() if self._is_shared(pair)}
        self.originals = {id(pair.copy): pair.original for pair in self.pairs.values()}
        self._tidy_at = 2 * len(self.pairs) + 8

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
            _overwrite(content_of(row), new)
    else:
        rows[:] = entries
