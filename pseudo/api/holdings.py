"""Finds the containers inside a caller's value, and whether anything else holds them."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, MutableSequence, MutableSet, Sequence
from itertools import chain, islice
from typing import Any

from pseudo.engines.boundary import MOST_NESTING, SCALARS, types_in


def can_change(value: Any) -> bool:
    return isinstance(value, list | dict | MutableSequence | MutableMapping | MutableSet) or is_view(value)


def inside(value: Any) -> Iterable[Any]:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping):
        return value.values()
    return value if isinstance(value, Sequence) and not isinstance(value, str) and not is_view(value) else ()


def is_view(value: Any) -> bool:
    """Says whether it shows memory that something else could show too. Only NumPy makes such pairs likely."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return False
    return isinstance(value, array | memoryview) or (isinstance(value, numpy.ndarray) and value.ndim > 0)


def _levels(level: list[Any], depth: int) -> Iterator[list[Any]]:
    """Gives the containers among these values, then those in them, and so on."""
    for left in range(depth, 0, -1):
        if (types := types_in(level)) <= SCALARS.keys():
            return
        yield level.copy() if types == {list} else list(filter(can_change, level))
        if left > 1:
            level = list(chain.from_iterable(level if types == {list} else map(inside, level)))


def containers_among(values: Iterable[Any], depth: int = MOST_NESTING + 1) -> list[Any]:
    """Returns all that could be written to, each as often as it is pointed at.

    A true `depth` saves a look at the scalars.
    """
    return list(chain.from_iterable(_levels(list(values), depth)))


def _most_holders(value: Any, depth: int) -> Iterator[int]:
    return (max(map(sys.getrefcount, rows), default=0) for rows in islice(_levels([value], depth), 1, None))


_ONE_ROW = [[0]]
_HELD_ONCE = max(_most_holders(_ONE_ROW, 2))


def has_rows_held_elsewhere(value: Any, depth: int = MOST_NESTING + 1) -> bool:
    """Says whether anything but `value` points at a container within it."""
    return any(count > _HELD_ONCE for count in _most_holders(value, depth))


def starts_with_a_row(value: Any) -> bool:
    """This is a guess at whether it has rows, for where a look at every entry would cost too much."""
    return any(type(first) not in SCALARS for first in islice(inside(value), 1))
