"""Builds a run's inputs from the columns that `packing.py` writes."""

from typing import Any

from pseudo.engines.native.emitter.primitives import cast, initialise, is_a, move_entries, storage
from pseudo.engines.native.layouts import INTEGER, MIXED, TEXT, Layout, columns_in, pointer_to
from pseudo.engines.native.runtime import arrays, conversions, tables
from pseudo.engines.native.runtime.marks import apart, inline
from pseudo.engines.native.state import Box


@inline
def received_inputs(packed: Any, layout: Layout) -> Any:
    """The packed inputs begin with the offset of each column."""
    cursors = storage("cursors", INTEGER, columns_in(layout))
    for column in range(columns_in(layout)):
        cursors[column] = cast(packed, INTEGER) + packed[column]
    return received(layout, cursors)


@inline
def _next_entries(cursor: Any, entry: Layout, count: int) -> Any:
    entries = cast(cursor[0], pointer_to(entry))
    cursor[0] = cast(entries + count, INTEGER)
    return entries


@inline
def received(layout: Layout, cursor: Any) -> Any:
    """Reads one value. `cursor` points at the place reached in its first column, and then in the others."""
    if is_a(layout, "tuple"):
        return _received_items(layout.parts, cursor)
    if is_a(layout, "bounded"):
        return arrays.numbered(received(layout.parts[0], cursor), 1)
    if layout.is_counted:
        return _received_container(layout, cursor)
    value = _next_entries(cursor, layout, 1)[0]
    if is_a(layout, "mixed"):
        is_text = conversions.tag_of(value) == Box.TEXT
        return conversions.converted(received(TEXT, cursor + 1), MIXED) if is_text else value
    return value


@inline
def _received_items(layouts: Any, cursor: Any) -> Any:
    if layouts == ():
        return ()
    first = received(layouts[0], cursor)
    return (first, *_received_items(layouts[1:], cursor + columns_in(layouts[0])))


@inline
def _received_shape(dimensions: int, cursor: Any) -> Any:
    if dimensions == 0:
        return ()
    size = received(INTEGER, cursor)
    return (size, *_received_shape(dimensions - 1, cursor))


@apart
def _received_container(layout: Layout, cursor: Any) -> Any:
    if is_a(layout, "table", "set"):
        table = tables.new_table(layout)
        for _ in range(received(INTEGER, cursor)):
            tables.set_key(table, *_received_items(layout.parts, cursor + 1))
        return table
    made, entry = arrays.new_array(layout, *_received_shape(layout.dimensions, cursor)), layout.parts[0]
    count = arrays.entry_count(made)
    if entry.is_counted or is_a(entry, "tuple", "mixed"):
        for position in range(count):
            initialise(made.data + position, received(entry, cursor + 1))
    else:
        move_entries(made.data, _next_entries(cursor + 1, entry, count), count)
    return made
