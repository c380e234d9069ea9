"""Holds the operations on sets. A set is a table with no values."""

from typing import Any

from pseudo.engines.native.emitter.primitives import is_a, layout_of
from pseudo.engines.native.layouts import Layout
from pseudo.engines.native.runtime import arrays, comparisons, lists, sorting, tables
from pseudo.engines.native.runtime.marks import inline


@inline
def include(members: Any, member: Any) -> None:
    tables.set_key(members, member, ())


@inline
def in_any_order(collection: Any) -> Any:
    return tables.keys_as_built(collection) if is_a(collection, "set") else arrays.in_order(collection)


@inline
def sorted_members(members: Any) -> Any:
    """Members that have no order stay as they were built."""
    made = tables.keys_as_built(members)
    if not is_a(layout_of(made).entry, "symbol", "object", "file", "procedure"):
        sorting.sort_in_place(made)
    return made


def include_all(members: Any, more: Any) -> None:
    for member in in_any_order(more):
        include(members, member)


def exclude_all(members: Any, unwanted: Any) -> None:
    for member in in_any_order(unwanted):
        lists.remove(members, member)


def set_from(layout: Layout, collection: Any) -> Any:
    if layout_of(collection) == layout:
        return tables.copied_table(collection)
    made = tables.new_table(layout)
    include_all(made, collection)
    return made


def union(layout: Layout, a: Any, b: Any) -> Any:
    made = set_from(layout, a)
    include_all(made, b)
    return made


def difference(layout: Layout, a: Any, b: Any) -> Any:
    made = set_from(layout, a)
    exclude_all(made, b)
    return made


def intersection(layout: Layout, a: Any, b: Any) -> Any:
    made = tables.new_table(layout)
    for member in in_any_order(a):
        if comparisons.contains(b, member):
            include(made, member)
    return made


def is_subset(a: Any, b: Any) -> bool:
    for member in in_any_order(a):  # noqa: SIM110
        if not comparisons.contains(b, member):
            return False
    return True


@inline
def unshared(members: Any) -> Any:
    """Returns the set itself if its one holder is about to be given the result, and otherwise a copy."""
    return members if members.count == 1 else tables.copied_table(members)
