"""Passes on to a Python caller's own containers what a procedure did to its copies."""

import math
import sys
from array import array
from collections.abc import Iterable, Mapping, MutableMapping, MutableSequence, MutableSet, Sequence
from itertools import chain, repeat
from typing import Any

from pseudo.core.kinds import Kind
from pseudo.diagnostics import fault
from pseudo.engines.boundary import SCALARS, types_in
from pseudo.engines.handing_back import Converter, element_kind, item_kinds
from pseudo.runtime.values import Array, Set, Symbol


def write_back(original: Any, value: Any, kind: Kind, converter: Converter, rows_move: bool = True) -> None:
    """Makes a caller's own list, dict, set or NumPy array show what the program did to its copy.

    With `rows_move`, the procedure may have changed which container lies at which place inside another.
    """
    _Writer(converter, rows_move).write(original, value, kind)


class Twins:
    """Writes back by which copy is whose, wherever it has been moved to. It is told before the call."""

    def __init__(self, converter: Converter) -> None:
        self._converter = converter
        self._pairs: dict[int, tuple[Any, Any, Kind]] = {}

    def note(self, original: Any, copy: Any, kind: Kind) -> None:
        content = copy.data if isinstance(copy, Array) else copy
        if type(original) in SCALARS or id(content) in self._pairs:
            return
        if can_change(original):
            self._pairs[id(content)] = original, content, kind
            self._converter.originals[id(content)] = original
        if isinstance(content, list | tuple | dict) and not is_view(original):
            kinds = item_kinds(content, kind) if isinstance(content, tuple) else repeat(element_kind(kind))
            for triple in zip(inside(original), inside(content), kinds, strict=False):
                self.note(*triple)

    def write_back(self) -> None:
        converter = self._converter
        for original, copy, kind in self._pairs.values():
            element = element_kind(kind)
            if isinstance(copy, dict):
                refill(original, {converter.key(key): converter.plain(copy[key], element) for key in copy})
            elif isinstance(copy, Set):
                refill(original, {converter.key(member) for member in copy.members})
            elif isinstance(copy, list):
                refill(original, [converter.plain(item, element) for item in copy])
            else:
                write_back(original, copy.tolist(), kind, converter)


def can_change(value: Any) -> bool:
    return isinstance(value, MutableSequence | MutableMapping | MutableSet) or is_view(value)


def inside(value: Any) -> Iterable[Any]:
    if isinstance(value, Mapping):
        return value.values()
    return value if isinstance(value, Sequence) and not isinstance(value, str) and not is_view(value) else ()


def is_view(value: Any) -> bool:
    """Says whether it shows memory that something else could show too. Only NumPy makes such pairs likely."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return False
    return isinstance(value, array | memoryview) or (isinstance(value, numpy.ndarray) and value.ndim > 0)


class _Writer:
    def __init__(self, converter: Converter, rows_move: bool) -> None:
        self.converter = converter
        self.rows_move = rows_move

    def write(self, original: Any, value: Any, kind: Kind) -> None:
        if isinstance(value, Array):
            value = value.data
        if original is value or type(original) in SCALARS:
            return
        element = element_kind(kind)
        if isinstance(original, tuple):
            for triple in zip(original, value, item_kinds(value, kind), strict=True):
                self.write(*triple)
        elif isinstance(original, MutableMapping) and isinstance(value, dict):
            are_scalars = types_in(value) <= SCALARS.keys()
            keys = list(value if are_scalars else map(self.converter.key, value))
            rows = self._own_rows([original.get(key) for key in keys], list(value.values()), element, True)
            refill(original, dict(zip(keys, rows, strict=True)))
        elif isinstance(original, MutableSequence):
            items = value.tolist() if hasattr(value, "tolist") else value
            old = original if isinstance(original, list) else list(original)
            refill(original, self._own_rows(old, items, element, not self.rows_move))
        elif isinstance(original, MutableMapping | MutableSet) or _is_ndarray(original):
            refill(original, self.converter.plain(value, kind))

    def _own_rows(self, original: list[Any], items: Any, kind: Kind, keep_places: bool) -> list[Any]:
        """Returns `items`, where a row that the program only copied is the caller's own again."""
        if (types := types_in(items)) <= SCALARS.keys() and Symbol not in types:
            return items if isinstance(items, list) else list(items)
        taken, rows = set(map(id, items)), []
        for place, item in enumerate(items):
            old = original[place] if place < len(original) else None
            if _is_alike(old, item, keep_places) and id(old) not in taken:
                taken.add(id(old))
                self.write(old, item, kind)
                item = old
            rows.append(item if item is old else self.converter.plain(item, kind))
        return rows


def _is_ndarray(value: Any) -> bool:
    return hasattr(value, "ndim") and value.ndim > 0


def _is_alike(old: Any, item: Any, keeps_place: bool) -> bool:
    """Says whether `item` can be taken for the program's copy of `old`, which lay in the same place."""
    if isinstance(item, list | Array) or hasattr(item, "tolist"):
        return isinstance(old, list) or _is_ndarray(old) or (keeps_place and isinstance(old, MutableSequence))
    if isinstance(item, dict):
        return isinstance(old, MutableMapping)
    return keeps_place and isinstance(item, Set) and isinstance(old, MutableSet)


def refill(original: Any, contents: Any) -> None:
    """Gives a caller's container these contents, which are in Python's own types."""
    if isinstance(original, list):
        original[:] = contents
    elif isinstance(original, MutableSequence):
        _refill_sequence(original, contents)
    elif isinstance(original, MutableMapping) and (isinstance(contents, dict) or not len(contents)):
        original.clear()
        if type(original) is dict:
            original.update(contents)
        else:  # A Counter's `update` would add.
            for key in contents:
                original[key] = contents[key]
    elif isinstance(original, MutableSet) and isinstance(contents, set):
        original.clear()
        original |= contents
    elif _is_ndarray(original):
        _refill_ndarray(original, contents)
    elif len(contents) or len(original):
        wanted = "set" if isinstance(contents, set) else "dict" if isinstance(contents, dict) else "list"
        raise fault("api.wrong-container", wanted=wanted, given=type(original).__name__)


def _refill_sequence(original: MutableSequence[Any], rows: list[Any]) -> None:
    """Refills a deque, an `array.array` or the like, which may not take slices."""
    length = len(original)
    try:
        original.extend(rows)
    except (OverflowError, TypeError, ValueError):
        while len(original) > length:
            original.pop()
        raise fault("api.sequence-cannot-hold", given=type(original).__name__) from None
    for place, row in enumerate(rows[: len(original)]):
        original[place] = row
    while len(original) > len(rows):
        original.pop()


def _refill_ndarray(original: Any, value: Any) -> None:
    import numpy as np

    # NumPy is given only a flat list, since it would unfold rows that hold each other without end.
    entries = [value.tolist() if _is_ndarray(value) else value]
    for size in original.shape:
        if not all((isinstance(row, list) or _is_ndarray(row)) and len(row) == size for row in entries):
            raise fault("api.array-resized")
        entries = list(entries[0] if len(entries) == 1 else chain.from_iterable(entries))
    new = np.fromiter(entries, dtype=object, count=len(entries)).reshape(original.shape)
    if not new.size or ((new == original) | ((new != new) & (original != original))).all():
        return
    if not original.flags.writeable:
        raise fault("api.array-read-only")
    try:
        with np.errstate(over="ignore"):
            stored = new.astype(original.dtype)
        fits = original.dtype.kind == "O" or _loses_nothing(entries, stored.ravel().tolist())
    except (OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise fault("api.array-cannot-hold", dtype=str(original.dtype))
    original[...] = stored


def _loses_nothing(entries: list[Any], stored: list[Any]) -> bool:
    """A real may lose its last digits to a shorter type of real, as it would in NumPy, but no more."""
    return entries == stored or all(
        new == kept
        or (isinstance(new, float) and isinstance(kept, float) and math.isinf(new) == math.isinf(kept))
        for new, kept in zip(entries, stored, strict=True)
    )
