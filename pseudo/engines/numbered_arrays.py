"""These NumPy arrays remember the program's first indices, so that they mean the same when given back.

Whatever NumPy makes from one keeps the first index of each dimension. Where the dimensions start at
different indices and cannot be followed through an operation, those of the result are unknown. A program
then refuses it, since any guess could shift every entry.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pseudo.engines.numbered_lists import NumberedList, TupleRow, numbered_rows

FirstIndices = tuple[int | None, ...]


class NumberedArray(np.ndarray):
    """Python indexes it from 0, like any array. A program indexes it from `first_indices`."""

    first_indices: FirstIndices
    _integer_items: tuple[bool, ...] | None = None

    @property
    def integer_items(self) -> tuple[bool, ...] | None:
        """If the last dimension runs through tuples, says of each of their items whether it is an integer.

        The tuples lie whole in memory, which tells them from the rows of a transpose.
        """
        items = self._integer_items
        return (
            items
            if items and self.shape[-1:] == (len(items),) and self.strides[-1] == self.itemsize
            else None
        )

    def __array_finalize__(self, source: Any) -> None:
        self.first_indices = _common_first([source], self.ndim)
        if isinstance(source, NumberedArray) and source.ndim == self.ndim:
            self._integer_items = source.integer_items

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if not array.ndim:
            return array[()]
        if context is None:
            return numbered_array(array, _common_first([self], array.ndim))
        integer_items = self.integer_items if array.shape == self.shape else None
        return numbered_array(array, _broadcast_firsts(context[1], array.ndim), integer_items)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        """Functions such as `np.where` and `np.stack` would otherwise give a bare array."""
        made = super().__array_function__(function, types, arguments, options)
        if type(made) is not np.ndarray or not made.ndim:
            return made
        if function in (np.copy, np.where):
            integer_items = self.integer_items if made.shape == self.shape else None
            return numbered_array(made, _broadcast_firsts(arguments, made.ndim), integer_items)
        return numbered_array(made, _common_first(arguments, made.ndim))

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        parts = index if isinstance(index, tuple) else (index,)
        if isinstance(found, NumberedArray) and all(isinstance(p, int | np.integer | slice) for p in parts):
            kept = (first for p, first in zip(parts, self.first_indices, strict=False) if type(p) is slice)
            firsts = (*kept, *self.first_indices[len(parts) :])
            if len(firsts) == found.ndim:
                found.first_indices = firsts
        if isinstance(found, NumberedArray) and 0 < len(parts) < self.ndim and np.ndim(parts[0]) < self.ndim:
            found._integer_items = self.integer_items
        return found

    def copy(self, order: Any = "C") -> Any:
        return numbered_array(super().copy(order), self.first_indices)

    def astype(self, *arguments: Any, **options: Any) -> Any:
        made = super().astype(*arguments, **options)
        return numbered_array(made, self.first_indices) if isinstance(made, NumberedArray) else made

    def round(self, *arguments: Any, **options: Any) -> Any:
        return numbered_array(super().round(*arguments, **options), self.first_indices)

    def tolist(self) -> Any:
        if self.integer_items:
            return _with_tuples(super().tolist(), self.first_indices[:-1], self.integer_items)
        return numbered_rows(super().tolist(), *self.first_indices) if self.ndim else super().tolist()

    def __copy__(self) -> Any:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Any:
        return numbered_array(super().__deepcopy__(memo), self.first_indices)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return numbered_array, (np.asarray(self), self.first_indices, self.integer_items)


def numbered_array(
    array: Any, first_indices: Iterable[int | None], integer_items: tuple[bool, ...] | None = None
) -> NumberedArray:
    """It shares the entries of `array`."""
    made = array if isinstance(array, NumberedArray) else array.view(NumberedArray)
    made.first_indices = tuple(first_indices)
    made._integer_items = integer_items or made.integer_items
    return made


def _with_tuples(rows: list[Any], firsts: FirstIndices, integer_items: tuple[bool, ...]) -> list[Any]:
    if not firsts:
        return TupleRow(rows, integer_items)
    return NumberedList([_with_tuples(row, firsts[1:], integer_items) for row in rows], firsts[0])


def _numbered_among(values: Iterable[Any]) -> Iterator[NumberedArray]:
    for value in values:
        parts = value if isinstance(value, list | tuple) else [value]
        yield from (part for part in parts if isinstance(part, NumberedArray))


def _only(firsts: set[int | None]) -> int | None:
    return firsts.pop() if len(firsts) == 1 else None


def _common_first(sources: Iterable[Any], dimensions: int) -> FirstIndices:
    """If every dimension starts alike, it does not matter which became which."""
    return (_only({first for each in _numbered_among(sources) for first in each.first_indices}),) * dimensions


def _broadcast_firsts(operands: Iterable[Any], dimensions: int) -> FirstIndices:
    """NumPy lines up the last dimensions of the operands."""
    known = [each.first_indices for each in _numbered_among(operands)]
    if max(map(len, known), default=0) != dimensions:
        return _common_first(operands, dimensions)
    return tuple(_only({each[-k] for each in known if k <= len(each)}) for k in range(dimensions, 0, -1))
