"""Holds priority queues, as binary heaps. `layouts.priority_queue_of` says what a queue is made of."""

from typing import Any

from pseudo.engines.native.emitter.primitives import (
    initialise,
    is_a,
    layout_of,
    put,
    storage,
)
from pseudo.engines.native.layouts import INTEGER, Layout, block_of
from pseudo.engines.native.runtime import arrays, comparisons, conversions, lists, sorting, tables
from pseudo.engines.native.runtime.marks import apart, hot, inline
from pseudo.runtime.values import Fault

# These are the parts of a queue, and then those of an entry.
_HEAP, _PLACES, _IS_GREATEST_FIRST = 0, 1, 2
_KEY, _ARRIVAL, _ITEM = 0, 1, 2


@inline
def new_priority_queue(layout: Layout, is_greatest_first: int) -> Any:
    heap = lists.new_list(layout.parts[_HEAP], 0)
    if is_a(layout.parts[_PLACES], "table"):
        return heap, tables.new_table(layout.parts[_PLACES]), is_greatest_first
    return heap, 0, is_greatest_first


@hot
def _is_before(queue: Any, a: Any, b: Any) -> bool:
    if comparisons.equal(a[_KEY], b[_KEY]):
        return a[_ARRIVAL] < b[_ARRIVAL]
    return comparisons.less(a[_KEY], b[_KEY]) != (queue[_IS_GREATEST_FIRST] != 0)


@inline
def _place(queue: Any, position: int, entry: Any) -> None:
    put(queue[_HEAP].data + position, entry)
    if is_a(queue[_PLACES], "table"):
        tables.set_key(queue[_PLACES], entry[_ITEM], position)


def _sift_up(queue: Any, position: int) -> None:
    entries = queue[_HEAP].data
    entry = entries[position]
    while position > 0 and _is_before(queue, entry, entries[(position - 1) >> 1]):
        _place(queue, position, entries[(position - 1) >> 1])
        position = (position - 1) >> 1
    _place(queue, position, entry)


def _sift_down(queue: Any, position: int) -> None:
    entries, count = queue[_HEAP].data, len(queue[_HEAP])
    entry = entries[position]
    while 2 * position + 1 < count:
        child = 2 * position + 1
        if child + 1 < count:
            child += int(_is_before(queue, entries[child + 1], entries[child]))
        if not _is_before(queue, entries[child], entry):
            break
        _place(queue, position, entries[child])
        position = child
    _place(queue, position, entry)


@inline
def _as_key(queue: Any, key: Any) -> Any:
    sorting.check_order(key)
    return conversions.converted(key, layout_of(queue[_HEAP]).entry.parts[_KEY])


def _position_of(queue: Any, item: Any) -> int:
    """Returns where the first such item to leave lies, or −1."""
    if is_a(queue[_PLACES], "table"):
        if not comparisons.contains(queue[_PLACES], item):
            return -1
        return tables.look_up(queue[_PLACES], item)
    heap, found = queue[_HEAP], -1
    for position in range(len(heap)):
        if comparisons.equal(heap[position][_ITEM], item):
            if found < 0 or _is_before(queue, heap[position], heap[found]):
                found = position
    return found


def _known_position_of(queue: Any, item: Any) -> int:
    position = _position_of(queue, item)
    if position < 0:
        raise Fault("faults.not-queued")
    return position


def is_queued(queue: Any, item: Any) -> bool:
    return _position_of(queue, item) >= 0


@apart
def queue_add(queue: Any, item: Any, key: Any) -> None:
    if is_a(queue[_PLACES], "table") and is_queued(queue, item):
        raise Fault("faults.queued-twice")
    arrivals = storage("arrivals", INTEGER)
    arrivals[0] = arrivals[0] + 1
    lists.append(queue[_HEAP], (_as_key(queue, key), arrivals[0], item))
    _sift_up(queue, len(queue[_HEAP]) - 1)


def queue_add_all(queue: Any, pairs: Any) -> Any:
    for pair in arrays.in_order(pairs):
        queue_add(queue, pair[0], pair[1])
    return queue


@inline
def queue_peek(queue: Any) -> Any:
    return lists.not_empty(queue[_HEAP])[0][_ITEM]


def _take_at(queue: Any, position: int) -> Any:
    heap = queue[_HEAP]
    last = len(lists.not_empty(heap)) - 1
    heap[position], heap[last] = heap[last], heap[position]
    entry = lists.pop(heap)
    if is_a(queue[_PLACES], "table"):
        tables.remove_key(queue[_PLACES], entry[_ITEM])
    if position < last:
        _sift_down(queue, position)
        _sift_up(queue, position)
    return entry[_ITEM]


@apart
def queue_take(queue: Any) -> Any:
    return _take_at(queue, 0)


def queue_remove(queue: Any, item: Any) -> None:
    _take_at(queue, _known_position_of(queue, item))


@apart
def queue_advance(queue: Any, item: Any, key: Any) -> None:
    heap, position = queue[_HEAP], _known_position_of(queue, item)
    entry = (_as_key(queue, key), heap[position][_ARRIVAL], heap[position][_ITEM])
    if _is_before(queue, heap[position], entry):
        raise Fault("faults.key-moved-back")
    heap[position] = entry
    _sift_up(queue, position)


def queue_with_keys(queue: Any, keys: Any) -> Any:
    heap = queue[_HEAP]
    for position in range(len(heap)):
        heap[position] = (_as_key(queue, keys[position]), heap[position][_ARRIVAL], heap[position][_ITEM])
    for position in range(len(heap)):
        _sift_up(queue, position)
    return queue


@inline
def _array_for(queue: Any) -> Any:
    return arrays.new_array(block_of(layout_of(queue[_HEAP]).entry.parts[_ITEM]), len(queue[_HEAP]))


def queue_held(queue: Any) -> Any:
    made = _array_for(queue)
    for position in range(len(made)):
        initialise(made.data + position, queue[_HEAP][position][_ITEM])
    return made


def in_leaving_order(queue: Any) -> Any:
    made, heap = _array_for(queue), lists.new_list(layout_of(queue[_HEAP]), 0)
    for entry in queue[_HEAP]:
        lists.append(heap, entry)
    for position in range(len(made)):
        initialise(made.data + position, queue_take((heap, 0, queue[_IS_GREATEST_FIRST])))
    return made


@inline
def queue_entries(queue: Any) -> Any:
    return queue[_HEAP]
