"""These lists remember the program's first index, so that they mean the same when they are given back."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any, SupportsIndex


class NumberedList(list[Any]):
    """Python indexes it from 0, like any list. A program indexes it from `first`.

    `first` is None for a list that was made from arrays whose first indices disagree.
    """

    def __init__(self, items: Iterable[Any] = (), first: int | None = 0) -> None:
        super().__init__(items)
        self.first = first

    def copy(self) -> NumberedList:
        return NumberedList(self, self.first)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return NumberedList(found, self.first) if isinstance(index, slice) else found

    def __add__(self, other: list[Any]) -> NumberedList:
        return NumberedList(super().__add__(other), self.first)

    def __mul__(self, times: SupportsIndex) -> NumberedList:
        return NumberedList(super().__mul__(times), self.first)

    __rmul__ = __mul__


class TupleRow(list[Any]):
    """This row of a NumPy array was a tuple in the program, and is one again when it is given back."""

    def __init__(self, items: Iterable[Any] = (), integer_items: tuple[bool, ...] = ()) -> None:
        super().__init__(items)
        self.integer_items = integer_items

    def as_tuple(self) -> tuple[Any, ...]:
        """NumPy made reals of the integers, if any other item was a real."""
        return tuple(
            int(item) if is_integer and type(item) is float and item.is_integer() else item
            for item, is_integer in zip(self, chain(self.integer_items, repeat(False)), strict=False)
        )


def first_index_of(items: list[Any]) -> int:
    """Returns the index from which a program numbers a `plain` list."""
    return items.first if isinstance(items, NumberedList) and items.first is not None else 1


def numbered_rows(rows: Any, first: int | None, *inner: int | None) -> NumberedList:
    """Returns a copy of nested lists, with a first index for each dimension."""
    return NumberedList([numbered_rows(row, *inner) for row in rows] if inner else rows, first)
