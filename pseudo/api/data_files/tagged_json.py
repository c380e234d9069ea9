"""Turns a program's values into JSON that loses nothing, and back.

What JSON has no form for is an object with a tag, such as `{"tuple": [1, 2]}`.
"""

import math
from collections.abc import Iterable
from typing import Any

from pseudo.core.kinds import ANY, Container, Kind, Shape
from pseudo.engines.boundary import MOST_NESTING, types_in
from pseudo.engines.handing_back import Converter, element_kind, first_index_in_program, item_kinds
from pseudo.engines.numbered_lists import NumberedList
from pseudo.runtime.values import NOTHING, UNSET, Array, Blank, Set

NOT_FINITE = {"Infinity": math.inf, "-Infinity": -math.inf, "NaN": math.nan}
# Python's own reader refuses a longer number, and with it the whole document.
LONGEST_INTEGER = 10**4300
JSON_SCALARS = frozenset({type(None), bool, int, float, str})


class NotData(Exception):
    """The value holds something that means nothing outside its run, such as an object, or holds itself."""


class TooLarge(Exception):
    """The values have more entries than are allowed."""


class Encoder:
    """It counts entries as it goes, since rows that are shared can unfold to any size."""

    def __init__(self, converter: Converter, most_entries: int) -> None:
        self._converter = converter
        self._entries_left = most_entries

    def encoded(self, value: Any, kind: Kind, depth: int = 0) -> Any:
        """`value` is as the Python engine stores it."""
        if hasattr(type(value), "tolist"):
            value = value.tolist()
        if value is UNSET or value is NOTHING:
            return None
        if type(value) in JSON_SCALARS:
            return _scalar(value)
        if depth >= MOST_NESTING or not isinstance(value, list | Array | tuple | dict | Set):
            raise NotData
        self._entries_left -= len(value)
        if self._entries_left < 0:
            raise TooLarge
        if isinstance(value, tuple):
            pairs = zip(value, item_kinds(value, kind), strict=True)
            return {"tuple": [self.encoded(item, item_kind, depth + 1) for item, item_kind in pairs]}
        if isinstance(value, dict):
            return self._table(value, kind, depth)
        if isinstance(value, Set) or (isinstance(value, Blank) and _is_set(kind)):
            return {"set": self._entries(value, element_kind(kind), depth)}
        return _array(self._entries(value, element_kind(kind), depth), first_index_in_program(value, kind))

    def _table(self, table: dict[Any, Any], kind: Kind, depth: int) -> Any:
        if table and (array := self._converter.table_as_array(table, kind)) is not None:
            key = next(iter(table))
            return self._rows(array, len(key) if isinstance(key, tuple) else 1, element_kind(kind), depth)
        keys, entries = (
            self._entries(table, ANY, depth),
            self._entries(table.values(), element_kind(kind), depth),
        )
        return {"table": list(zip(keys, entries, strict=True))}

    def _rows(self, array: Array, dimensions: int, element: Kind, depth: int) -> Any:
        if dimensions == 1:
            return _array(self._entries(array, element, depth), array.first)
        return _array([self._rows(row, dimensions - 1, element, depth + 1) for row in array], array.first)

    def _entries(self, values: Iterable[Any], kind: Kind, depth: int) -> list[Any]:
        entries = list(values)
        if types_in(entries) <= {int, float} and all(abs(entry) < 1e300 for entry in entries):
            return entries
        return [self.encoded(entry, kind, depth + 1) for entry in entries]


def _is_set(kind: Kind) -> bool:
    return isinstance(kind, Container) and kind.shape is Shape.SET


def _scalar(value: Any) -> Any:
    if type(value) is float and not math.isfinite(value):
        return {"real": "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"}
    return {"integer": hex(value)} if type(value) is int and abs(value) >= LONGEST_INTEGER else value


def _array(entries: list[Any], first: int | None) -> Any:
    """Rows that all start alike give their first indices once, so that a matrix stays plain nested lists."""
    inner = entries[0].get("first") if entries and type(entries[0]) is dict else None
    if inner and all(type(row) is dict and row.get("first") == inner for row in entries):
        return {"first": [first, *inner], "array": [row["array"] for row in entries]}
    return entries if first == 1 else {"first": [first], "array": entries}


def decoded(saved: Any, depth: int = 0) -> Any:
    """Returns the value as an input holds it. What `Encoder` could not have made raises ValueError."""
    if type(saved) in JSON_SCALARS:
        return saved
    if depth > MOST_NESTING:
        raise ValueError("it is nested too deep")
    match saved:
        case list():
            return _decoded_entries(saved, depth)
        case {"first": list(firsts), "array": entries} if types_in(firsts) == {int}:
            return _numbered(entries, firsts, depth)
        case {"tuple": list(items)}:
            return tuple(_decoded_entries(items, depth))
        case {"set": list(members)}:
            return Set(_key(member, depth) for member in members)
        case {"table": list(pairs)} if types_in(pairs) <= {list}:
            return {_key(key, depth): decoded(entry, depth + 1) for key, entry in pairs}
        case {"real": str(name)} if name in NOT_FINITE:
            return NOT_FINITE[name]
        case {"integer": str(digits)}:
            return int(digits, 16)
    raise ValueError("it has no tag that is known")


def _decoded_entries(entries: list[Any], depth: int) -> list[Any]:
    return entries if types_in(entries) <= JSON_SCALARS else [decoded(each, depth + 1) for each in entries]


def _numbered(entries: Any, firsts: list[int], depth: int) -> list[Any]:
    if type(entries) is not list or depth > MOST_NESTING or abs(firsts[0]) >= 2**62:
        raise ValueError("the array does not fit its first indices")
    if inner := firsts[1:]:
        entries = [_numbered(row, inner, depth + 1) for row in entries]
    else:
        entries = _decoded_entries(entries, depth)
    return entries if firsts[0] == 1 else NumberedList(entries, firsts[0])


def _key(saved: Any, depth: int) -> Any:
    key = decoded(saved, depth + 1)
    try:
        hash(key)
    except TypeError:
        raise ValueError("an array or a table is no key") from None
    return key
