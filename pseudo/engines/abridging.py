"""Writes the start of a value's text, for a message or a summary, however long the whole would be."""

from itertools import islice
from typing import Any

from pseudo.lowering.table_keys import KeyPlaces
from pseudo.runtime.display import with_keys, written
from pseudo.runtime.values import Array, Record, Set, Symbol

_MOST_PARTS = 10_000
_MOST_BITS = 14_000  # About as long as Python itself will write.
_MORE = Symbol("…")


def abridged(value: Any, keys: KeyPlaces = False) -> str:
    """Works as `written` does, but stops after thousands of parts: sixty of `A ← [A, A]` make 2^60."""
    left = _MOST_PARTS

    def start(part: Any, within: tuple[int, ...]) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or id(part) in within or len(within) > 100:
            return _MORE
        if isinstance(part, int) and part.bit_length() > _MOST_BITS:
            return _MORE
        within = (*within, id(part))
        if isinstance(part, Record):
            twin = Record()
            for name, field in vars(part).items():
                setattr(twin, name, _MORE if isinstance(field, Record) else start(field, within))
            return twin
        if isinstance(part, dict):
            return type(part)([(key, start(item, within)) for key, item in islice(part.items(), left + 1)])
        if isinstance(part, Set):
            return Set([start(member, within) for member in islice(part, left + 1)])
        if isinstance(part, list | tuple | Array) and part:
            items = [start(item, within) for item in islice(part, left + 1)]
            return tuple(items) if isinstance(part, tuple) else items
        return part

    return written(with_keys(start(value, ()), keys))
