"""Counts the references to containers and strings. Objects are not counted: they last until the run ends."""

from typing import Any

from pseudo.engines.native.emitter.primitives import (
    blank,
    cast,
    is_a,
    is_unset,
    layout_of,
    move_entries,
    seldom,
)
from pseudo.engines.native.layouts import INTEGER, NEVER, OBJECT, Layout, header_size
from pseudo.engines.native.runtime import arrays, heap, lists, tables
from pseudo.engines.native.runtime.marks import apart, hot, inline


@inline
def header(value: Any) -> Any:
    """Returns what holds the count and the fields of a container or a string."""
    if is_a(value, "bounded"):
        return header(value.items)
    return value.owner if is_a(value, "block", "text") else value


@inline
def new_header(layout: Layout, size: int) -> Any:
    made = cast(heap.allocate(size), layout)
    made.count, made.fields = 1, blank(OBJECT)
    return made


@inline
def retain(value: Any) -> None:
    if is_a(value, "tuple"):
        for item in value:
            retain(item)
    elif layout_of(value).is_counted:
        _count_up(header(value))


@hot
def _count_up(counted: Any) -> None:
    if not is_unset(counted):
        counted.count += 1


@inline
def release(value: Any) -> None:
    if is_a(value, "tuple"):
        for item in value:
            release(item)
    elif is_a(value, "bounded"):
        release(value.items)
    elif is_a(value, "block", "text"):
        entry = layout_of(value).parts[0]
        _count_down(value.owner, entry if entry.is_counted else NEVER)
    elif layout_of(value).is_counted:
        _count_down(value, NEVER)


def _count_down(counted: Any, entry: Layout) -> None:
    if not is_unset(counted):
        counted.count -= 1
        if counted.count == 0:
            _free(counted, entry)


@apart
def _free(counted: Any, entry: Layout) -> None:
    """A buffer does not know what it holds, so `entry` says."""
    if is_a(counted, "buffer"):
        _release_all(arrays.entries_after(counted, entry), counted.used)
        heap.deallocate(cast(counted, INTEGER), counted.size)
        return
    if is_a(counted, "list"):
        _release_all(counted.data, counted.length)
        lists.free_entries(counted)
    else:
        _release_all(counted.pairs, counted.used)
        tables.free_pairs(counted.pairs, counted.capacity)
    heap.deallocate(cast(counted, INTEGER), header_size(layout_of(counted)))


@inline
def _release_all(entries: Any, count: int) -> None:
    if layout_of(entries).entry.is_counted:
        for position in range(count):
            release(entries[position])


@inline
def copy_entries(target: Any, source: Any, count: int) -> None:
    """Copies into memory that held no values."""
    move_entries(target, source, count)
    if layout_of(target).entry.is_counted:
        for position in range(count):
            retain(target[position])


@inline
def new_record(blank_words: Any, words: int) -> Any:
    """Makes the fields of an object, or the variables of a file, all unset."""
    record = cast(heap.cut(8 * words), heap.WORDS)
    move_entries(record, blank_words, words)
    return cast(record, OBJECT)


@hot
def fields_of(container: Any, blank_words: Any, words: int) -> Any:
    holder = header(container)
    if seldom(cast(holder.fields, INTEGER) == 0):
        holder.fields = new_record(blank_words, words)
    return holder.fields
