"""Lets a copy stand for a subarray or a table during a call, and passes on what the call wrote to it."""

from typing import Any

from pseudo.engines.native.emitter.primitives import blank, cast, initialise, is_a, layout_of
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import INTEGER, Layout
from pseudo.engines.native.runtime import arithmetic, arrays, conversions, lists, runs, tables
from pseudo.engines.native.runtime.marks import apart, inline
from pseudo.runtime.values import Fault


@inline
def _same_bits(a: Any, b: Any) -> bool:
    if is_a(a, "tuple"):
        are_same = True
        for x, y in zip(a, b, strict=True):
            are_same = are_same & _same_bits(x, y)
        return are_same
    if is_a(a, "bounded"):
        return _same_bits((a.items, a.first), (b.items, b.first))
    if is_a(a, "block", "text"):
        return _same_bits((a.data, a.shape), (b.data, b.shape))
    return cast(a, INTEGER) == cast(b, INTEGER)


@apart
def write_back(array: Any, start: int, before: Any, after: Any) -> None:
    if len(before) != len(after):
        raise Fault("faults.subarray-resized")
    for offset in range(len(after)):
        if layout_of(after).dimensions > 1:
            write_back(array[arrays.within_bounds(array, start + offset)], 0, before[offset], after[offset])
        elif not _same_bits(before[offset], after[offset]):
            entry = conversions.converted(after[offset], layout_of(array).entry)
            array[arrays.within_bounds(array, start + offset)] = entry


@inline
def _as_indices(key: Any) -> Any:
    return tuple(conversions.whole(part) for part in key) if is_a(key, "tuple") else (conversions.whole(key),)


@apart
def array_from(layout: Layout, table: Any) -> Any:
    """Returns the entries of a table whose keys fill a range, or a rectangle, as an array."""
    keys = tables.keys_as_built(table)
    lows = tuple(1 for _ in _as_indices(blank(layout_of(keys).entry)))
    highs = tuple(0 for _ in lows)
    if len(keys) > 0:
        lows, highs = _as_indices(keys[0]), _as_indices(keys[0])
    for key in keys:
        lows = tuple(min(low, index) for low, index in zip(lows, _as_indices(key), strict=True))
        highs = tuple(max(high, index) for high, index in zip(highs, _as_indices(key), strict=True))
    volume = 1.0
    for low, high in zip(lows, highs, strict=True):
        volume *= float(arithmetic.subtract(high, low)) + 1
    if volume != len(keys):
        raise Fault("faults.table-not-an-array")
    return _rows_from(layout, table, (), lows, highs)


def _rows_from(layout: Layout, table: Any, outer: Any, lows: Any, highs: Any) -> Any:
    if len(lows) == 0:
        return conversions.converted(
            tables.look_up(table, outer if is_a(layout_of(table).entry, "tuple") else outer[0]), layout
        )
    if not layout.is_array or layout.dimensions > 1:
        raise Mismatch
    rows = layout.parts[0] if is_a(layout, "bounded") else layout
    made = arrays.new_array(rows, highs[0] - lows[0] + 1)
    for position in range(len(made)):
        initialise(
            made.data + position,
            _rows_from(rows.entry, table, (*outer, lows[0] + position), lows[1:], highs[1:]),
        )
    return arrays.numbered(made, lows[0]) if is_a(layout, "bounded") else made


@inline
def _entry_at(array: Any, indices: Any) -> Any:
    if len(indices) == 0:
        return array
    if not is_a(array, "bounded"):
        raise Mismatch
    return _entry_at(runs.known(array[arrays.within_bounds(array, indices[0] - array.first)]), indices[1:])


@apart
def write_table(table: Any, before: Any, after: Any) -> None:
    if len(before) != len(after):
        raise Fault("faults.table-resized")
    for key in tables.keys_as_built(table):
        if not _same_bits(_entry_at(before, _as_indices(key)), _entry_at(after, _as_indices(key))):
            tables.set_key(table, key, _entry_at(after, _as_indices(key)))


def end_of_table(layout: Layout, table: Any, is_last: bool) -> Any:
    """Returns the first or the last entry of `array_from(layout, table)`, if it can without making that."""
    if len(table) > 0 and table.highest - table.lowest == len(table) - 1:
        return tables.look_up(table, table.highest if is_last else table.lowest)
    array = lists.not_empty(array_from(layout, table))
    return array[len(array) - 1 if is_last else 0]
