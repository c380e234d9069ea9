"""Lets a table serve where an array is expected."""

from collections import defaultdict, deque  # noqa: F401 (lowered code makes these)
from typing import Any

from pseudo.runtime.display import table_as_array
from pseudo.runtime.values import Array, Fault


def bounded(rows: Any, first: Any, *inner: Any) -> Array:
    """Returns fresh (nested) lists as arrays that carry their bounds."""
    return Array([bounded(row, *inner) for row in rows] if inner else rows, first)


def array_from(table: dict[Any, Any]) -> Array:
    if not table:
        return Array()
    if set(map(type, table)) == {int}:
        keys = range(min(table), max(table) + 1)
        if keys.stop - keys.start == len(table):
            return Array(list(map(table.__getitem__, keys)), keys.start)
    rows = table_as_array(table)
    if rows is table:
        raise Fault("faults.table-not-an-array")
    lowest = min(table)
    return bounded(rows, *map(int, lowest if isinstance(lowest, tuple) else (lowest,)))


def lists_for_table(size: int, *inner: int) -> list[Any]:
    """Makes room for a table that is about to be filled. With no columns, it has no rows either."""
    if not inner:
        return [0] * size
    return [[0] * inner[0] for _ in range(size)] if inner[0] > 0 else []


def table_of_lists(entries: list[Any], first: int, *inner: int) -> dict[Any, Any]:
    if not inner:
        return dict(enumerate(entries, first))
    return {(i, j): entry for i, row in enumerate(entries, first) for j, entry in enumerate(row, inner[0])}


def write_table(table: dict[Any, Any], before: Array, after: Array) -> None:
    """Passes on what a procedure wrote to the array that it was given in place of `table`."""
    if len(before) != len(after):
        raise Fault("faults.table-resized")
    for key in table:
        old: Any = before
        new: Any = after
        for index in key if isinstance(key, tuple) else (key,):
            old, new = old[int(index) - old.first], new[int(index) - old.first]
        if new is not old:
            table[key] = new
