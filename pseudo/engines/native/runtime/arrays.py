"""Makes arrays, and reaches their entries and parts. Positions count from 0."""

from typing import Any

from pseudo.engines.native.emitter.primitives import (
    adopted,
    cast,
    initialise,
    is_a,
    is_below,
    is_constant,
    is_unset,
    layout_of,
    make,
    select,
)
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import (
    BOOLEAN,
    BUFFER,
    INTEGER,
    Layout,
    block_of,
    bounded_of,
    header_size,
    item_count,
    pointer_to,
    size_of,
)
from pseudo.engines.native.runtime import arithmetic, conversions, counts, lists, runs, sets, tables
from pseudo.engines.native.runtime.marks import apart, inline, known_as
from pseudo.engines.native.state import Halt, Reason
from pseudo.runtime.arrays import MOST_ENTRIES
from pseudo.runtime.values import Fault


@inline
def unnumbered(array: Any) -> Any:
    return array.items if is_a(array, "bounded") else array


@inline
def numbered(array: Any, first: int) -> Any:
    items = unnumbered(array)
    return make(bounded_of(layout_of(items)), items, first)


@inline
def renumbered_from(array: Any, first: int) -> Any:
    if not layout_of(array).is_array:
        raise Mismatch
    return numbered(array, first)


@inline
def first_index(array: Any) -> int:
    return array.first if is_a(array, "bounded") else 1


@inline
def are_one(a: Any, b: Any) -> bool:
    """Says whether two containers are the same one. Two rows of a block differ in where their entries lie."""
    if layout_of(a).is_array:
        return cast(unnumbered(a).data, INTEGER) == cast(unnumbered(b).data, INTEGER)
    return cast(a, INTEGER) == cast(b, INTEGER)


@known_as("len")
@inline
def length(value: Any) -> int:
    if is_a(value, "tuple"):
        return item_count(layout_of(value))
    if is_a(value, "never"):
        return 0
    items = unnumbered(value)
    return items.shape[0] if is_a(items, "block", "text") else items.length


@inline
def product_of(sizes: Any) -> int:
    product = 1
    for size in sizes:
        product = size if is_constant(product) and product == 1 else product * size
    return product


@inline
def entry_pointer(array: Any, position: int) -> Any:
    if is_a(array, "pointer"):
        return array + position
    if layout_of(array).dimensions > 1:
        raise Mismatch
    return unnumbered(array).data + position


@inline
def item(array: Any, position: int) -> Any:
    """A row of a block, or a character of a string, is a view."""
    items = unnumbered(array)
    if is_a(items, "text"):
        return view(items, position, 1)
    if layout_of(items).dimensions == 1:
        return items.data[position]
    row_shape = items.shape[1:]
    return make(layout_of(items).entry, items.owner, items.data + position * product_of(row_shape), row_shape)


@inline
def view(block: Any, start: int, size: int) -> Any:
    row_shape = block.shape[1:]
    return make(layout_of(block), block.owner, block.data + start * product_of(row_shape), (size, *row_shape))


@inline
def within_bounds(array: Any, position: int) -> int:
    if not is_below(position, len(array)):
        raise Halt(Reason.INDEX, position, len(array))
    return position


@inline
def in_order(collection: Any) -> Any:
    """Returns the entries of a collection as a `for` loop meets them."""
    if is_a(collection, "set"):
        return sets.sorted_members(collection)
    if is_a(collection, "table"):
        return tables.values_in_order(collection)
    if not (is_a(collection, "text") or layout_of(collection).is_array):
        raise Mismatch
    return unnumbered(collection)


def all_known(array: Any, depth: int = 1) -> None:
    for entry in array:
        if layout_of(array).dimensions == 1:
            runs.known(entry)
        if layout_of(entry).is_array and depth > 1:
            all_known(entry, depth - 1)


# New arrays


@inline
def entries_after(buffer: Any, entry: Layout) -> Any:
    return cast(cast(buffer, pointer_to(BOOLEAN)) + header_size(BUFFER), pointer_to(entry))


@apart
def new_buffer(count: int, size: int) -> Any:
    buffer = counts.new_header(BUFFER, header_size(BUFFER) + size)
    buffer.size, buffer.used = header_size(BUFFER) + size, count
    return buffer


@inline
def new_array(layout: Layout, *shape: int) -> Any:
    """The caller must initialise every entry of this block, list or string."""
    if is_a(layout, "list"):
        return lists.new_list(layout, shape[0])
    count = product_of(shape)
    buffer = new_buffer(count, count * size_of(layout.parts[0]))
    return adopted(make(layout, buffer, entries_after(buffer, layout.parts[0]), shape))


@inline
def entry_count(array: Any) -> int:
    return product_of(array.shape) if is_a(array, "block") else len(array)


@inline
def array_of(layout: Layout, entries: Any, *shape: int) -> Any:
    made = new_array(layout, *shape)
    counts.copy_entries(made.data, entries, product_of(shape))
    return made


@inline
def allocated(layout: Layout, fill: Any, firsts: Any, sizes: Any) -> Any:
    """Makes the check of `runtime.arrays.checked_sizes` first."""
    if len(sizes) == 1:
        if not is_below(sizes[0], MOST_ENTRIES + 1):
            raise Halt(Reason.FAULT)
    else:
        entries = 1.0
        for size in sizes:
            if (size < 0) | (entries * max(size, 8) > MOST_ENTRIES):
                raise Halt(Reason.FAULT)
            entries *= size
    return _filled(layout, fill, firsts, sizes)


@inline
def _filled(layout: Layout, fill: Any, firsts: Any, sizes: Any) -> Any:
    if is_a(layout, "bounded"):
        return numbered(_filled(layout.parts[0], fill, firsts, sizes), firsts[0])
    if len(sizes) > layout.dimensions:
        return _with_new_rows(layout, fill, firsts[layout.dimensions :], sizes)
    return _with_entries(layout, fill, sizes)


@apart
def _with_entries(layout: Layout, fill: Any, shape: Any) -> Any:
    made = new_array(layout, *shape)
    for position in range(product_of(shape)):
        initialise(made.data + position, fill)
    return made


@apart
def _with_new_rows(layout: Layout, fill: Any, row_firsts: Any, sizes: Any) -> Any:
    made = new_array(layout, *sizes[: layout.dimensions])
    for position in range(entry_count(made)):
        initialise(
            made.data + position, _filled(layout.parts[0], fill, row_firsts, sizes[layout.dimensions :])
        )
    return made


def integers(start: int, end: int, step: int) -> Any:
    if step == 0:
        raise Fault("faults.zero-step")
    count = max(-(arithmetic.subtract(start, end) // step), 0)
    made = allocated(block_of(INTEGER), 0, (1,), (count,))
    for position in range(count):
        made[position] = start + position * step
    return made


# Copies


@inline
def snapshot(array: Any) -> Any:
    """Returns a copy that shares any rows that are arrays in their own right."""
    if is_a(array, "bounded"):
        return numbered(snapshot(array.items), array.first)
    return _copy_of_entries(array)


@apart
def _copy_of_entries(array: Any) -> Any:
    if is_a(array, "list"):
        return array_of(layout_of(array), array.data, len(array))
    return array_of(layout_of(array), array.data, *array.shape)


@inline
def copied(value: Any) -> Any:
    """Returns a copy that shares no rows with `value`. Objects and tuples in it stay the same."""
    if is_a(value, "bounded"):
        return numbered(copied(value.items), value.first)
    if is_a(value, "table", "set"):
        return tables.copied_table(value)
    if is_a(value, "object", "mixed"):
        raise Mismatch
    if not layout_of(value).is_array:
        return value
    return _with_rows_copied(value) if layout_of(value).parts[0].is_container else snapshot(value)


@apart
def _with_rows_copied(array: Any) -> Any:
    runs.poll()
    made = snapshot(array)
    for position in range(entry_count(made)):
        if not is_unset(made.data[position]):
            made.data[position] = copied(made.data[position])
    return made


@inline
def stored_as(value: Any, layout: Layout, firsts: Any) -> Any:
    """Converts an array that nothing else points at. `firsts` has the first index of each dimension."""
    if layout_of(value) == layout or not (layout.is_array and layout_of(value).is_array):
        return conversions.converted(value, layout)
    if is_a(layout, "bounded"):
        first = value.first if is_a(value, "bounded") else firsts[0]
        return numbered(stored_as(unnumbered(value), layout.parts[0], firsts), first)
    if is_a(value, "bounded"):
        return stored_as(value.items, layout, firsts)
    if layout.dimensions > 1:
        return _as_rectangle(value, layout)
    return _entry_by_entry(value, layout, firsts[1:])


@apart
def _entry_by_entry(array: Any, layout: Layout, row_firsts: Any) -> Any:
    made = new_array(layout, len(array))
    for position in range(len(array)):
        if layout_of(array).dimensions > 1:
            initialise(made.data + position, stored_as(snapshot(array[position]), layout.entry, row_firsts))
        else:
            initialise(
                made.data + position,
                stored_as(_movable(array[position], layout.entry), layout.entry, row_firsts),
            )
    return made


@inline
def _movable(entry: Any, wanted: Layout) -> Any:
    """The mark of a gap means nothing in another layout."""
    if layout_of(entry) != wanted and is_unset(entry):
        raise Halt(Reason.KIND)
    return entry


@inline
def _shape_of(array: Any, dimensions: int) -> Any:
    if dimensions == 1:
        return (len(array),)
    if len(array) == 0:
        raise Halt(Reason.NO_ROWS)
    return (len(array), *_shape_of(runs.known(array[0]), dimensions - 1))


@apart
def _as_rectangle(array: Any, layout: Layout) -> Any:
    made = new_array(layout, *_shape_of(array, layout.dimensions))
    _fill_rectangle(made, array)
    return made


def _fill_rectangle(block: Any, array: Any) -> None:
    if len(array) != len(block):
        raise Halt(Reason.FAULT)
    entry = layout_of(block).entry
    for position in range(len(block)):
        if layout_of(block).dimensions > 1:
            _fill_rectangle(block[position], runs.known(array[position]))
        else:
            initialise(block.data + position, conversions.converted(_movable(array[position], entry), entry))


# Parts


@inline
def _start_of_part(array: Any, start: int, stop: int) -> int:
    """Checks the ends by the rule of `runtime.arrays.between`."""
    is_empty = start == stop
    if not is_below(stop, len(array) + 1 + int(is_empty)) or not is_below(start, stop + 1):
        raise Halt(Reason.FAULT)
    return select(is_empty, 0, start)


@inline
def part_in_view(array: Any, start: int, stop: int) -> Any:
    """A list may move its entries, so its part is a copy."""
    items = unnumbered(array)
    position = _start_of_part(items, start, stop)
    if is_a(items, "list"):
        return array_of(layout_of(items), items.data + position, stop - start)
    return view(items, position, stop - start)


@inline
def part_copied(array: Any, start: int, stop: int) -> Any:
    part = part_in_view(array, start, stop)
    return snapshot(part) if is_a(part, "block") else part


def overwrite(array: Any, start: int, stop: int, values: Any) -> None:
    """`values` is stored as `array` is, and is no part of it."""
    position = _start_of_part(array, start, stop)
    if len(values) != stop - start:
        raise Halt(Reason.FAULT)
    for offset in range(len(values)):
        array[position + offset] = values[offset]


@inline
def window(array: Any, start: int, size: int) -> Any:
    if not is_a(array, "block"):
        raise Halt(Reason.OVERLAP)
    return part_in_view(array, start, start + size)


@inline
def no_window(part: Any) -> Any:
    raise Halt(Reason.OVERLAP)


@inline
def entries_of_array(array: Any) -> Any:
    return array.data


@inline
def unpacked(collection: Any, count: int) -> Any:
    if len(collection) != count:
        raise Halt(Reason.FAULT)
    return in_order(collection)


@inline
def apart_from(values: Any, array: Any) -> Any:
    """Returns the values in an array that does not overlap `array`."""
    items = unnumbered(values)
    overlaps = cast(counts.header(items), INTEGER) == cast(counts.header(array), INTEGER)
    return snapshot(items) if overlaps else items
