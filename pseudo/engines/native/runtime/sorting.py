"""Sorts by merging, which keeps equal entries in their order, as Python does."""

from typing import Any

from pseudo.engines.native.emitter.primitives import cast, is_a, layout_of, move_entries, put, select
from pseudo.engines.native.layouts import INTEGER, Layout, list_of, size_of, tuple_of
from pseudo.engines.native.runtime import arrays, comparisons, heap, lists, runs
from pseudo.engines.native.runtime.marks import apart, inline, known_as
from pseudo.engines.native.state import Halt, Reason

_RUN = 8


@apart
def sort_in_place(array: Any) -> None:
    count, entries = len(array), arrays.entry_pointer(array, 0)
    is_sorted = True
    for position in range(count):
        check_order(entries[position])
        is_sorted = is_sorted and (
            position == 0 or not comparisons.less(entries[position], entries[position - 1])
        )
    if is_sorted:
        return
    for start in range(0, count, _RUN):
        _insertion_sort(entries + start, min(_RUN, count - start))
    size = count * size_of(layout_of(array).entry)
    spare = heap.allocate(size)
    source, target, width = entries, cast(spare, layout_of(entries)), _RUN
    while width < count:
        start_of_pair = 0
        while start_of_pair < count:
            middle, end = min(start_of_pair + width, count), min(start_of_pair + 2 * width, count)
            _merge(source, target, start_of_pair, middle, end)
            start_of_pair = end
        source, target, width = target, source, 2 * width
        runs.poll()
    move_entries(entries, source, count)
    heap.deallocate(spare, size)


@known_as("sorted")
@inline
def sorted_copy(collection: Any) -> Any:
    made = lists.listed(collection)
    sort_in_place(made)
    return made


def sorted_by_key(layout: Layout, pairs: Any) -> Any:
    made = lists.new_list(list_of(layout.entry), 0)
    if not is_a(layout_of(pairs).entry, "never"):
        order = lists.new_list(list_of(tuple_of(layout_of(pairs).entry.parts[0], INTEGER)), 0)
        for position in range(len(pairs)):
            lists.append(order, (pairs[position][0], position))
        sort_in_place(order)
        for ranked in order:
            lists.append(made, pairs[ranked[1]][1])
    return made


def rearrange(array: Any, entries: Any) -> None:
    for position in range(min(len(array), len(entries))):
        array[position] = entries[position]


@inline
def check_order(value: Any) -> None:
    """With a NaN among the entries, the result would depend on how the sort works."""
    if is_a(value, "tuple"):
        for part in value:
            check_order(part)
    elif is_a(value, "real", "number") and value != value:
        raise Halt(Reason.NO_ORDER)


def _insertion_sort(entries: Any, count: int) -> None:
    for position in range(1, count):
        entry, gap = entries[position], position
        while gap > 0 and comparisons.less(entry, entries[gap - 1]):
            put(entries + gap, entries[gap - 1])
            gap -= 1
        put(entries + gap, entry)


def _merge(source: Any, target: Any, left: int, middle: int, end: int) -> None:
    right, done = middle, left
    while left < middle and right < end:
        is_right = comparisons.less(source[right], source[left])
        put(target + done, select(is_right, source[right], source[left]))
        left, right, done = left + int(not is_right), right + int(is_right), done + 1
    move_entries(target + done, source + left, middle - left)
    move_entries(target + done + (middle - left), source + right, end - right)
