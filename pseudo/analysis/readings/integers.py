"""Keeps a later line from rounding an earlier integer.

An array that ever takes part in real vector arithmetic is stored as reals from the start. The first walk
over the program meets its lines in order, so it can tell which of them see the array while it still holds
only integers. What those lines read is turned back into integers, and what they store must fit a real.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pseudo.analysis import conversions
from pseudo.core import tree
from pseudo.core.kinds import INTEGER, NUMBER, REAL, Kind, is_array, scalar_of
from pseudo.core.program import Function
from pseudo.syntax import nodes

_Sighting = tuple[nodes.Node, list[Kind]]


class EarlyIntegers:
    def __init__(self) -> None:
        self._is_watching = True
        self._sightings: list[_Sighting] = []
        self._in_doubt: list[_Sighting] = []
        self._by_function: dict[Function, slice] = {}
        self._loop_depth = 0
        self._early: set[nodes.Node] = set()

    def stop_watching(self) -> None:
        self._is_watching = False

    def is_early(self, node: nodes.Node, arrays: list[Kind]) -> bool:
        """Whether `node` meets only integers in these arrays, though they are now stored as reals."""
        if not self._is_watching:
            return node in self._early and any(scalar_of(array) is REAL for array in arrays)
        if arrays and _hold_integers(arrays):
            self._sightings.append((node, arrays))
            self._early.add(node)
            self._doubt(self._sightings[-1:])
        return False

    def kept_whole(self, node: nodes.Expression, value: tree.Expression) -> tree.Expression:
        """`value`, as an integer again if it is a number that was worked out from such an array."""
        if isinstance(value, tree.Entry | tree.Operation) and value.kind is (
            INTEGER if self._is_watching else REAL
        ):
            if self.is_early(node, [each.kind for each in value.operands if is_array(each.kind)]):
                return conversions.applied(conversions.INTEGER_AGAIN, NUMBER, value)
        return value

    @contextmanager
    def in_loop(self) -> Iterator[None]:
        """A line in a loop also sees what the later lines of that loop store."""
        self._loop_depth += 1
        yield
        self._loop_depth -= 1
        self._doubt([])

    @contextmanager
    def in_call(self, function: Function) -> Iterator[None]:
        """A function is walked once, though a later call may find its arrays changed."""
        start = len(self._sightings)
        if function in self._by_function and self._is_watching:
            self._doubt(self._sightings[self._by_function[function]])
        yield
        self._by_function.setdefault(function, slice(start, len(self._sightings)))

    def _doubt(self, sightings: list[_Sighting]) -> None:
        self._in_doubt += sightings
        if not self._loop_depth:
            self._early -= {node for node, arrays in self._in_doubt if not _hold_integers(arrays)}
            self._in_doubt = []


def _hold_integers(arrays: list[Kind]) -> bool:
    return all(scalar_of(array) is INTEGER for array in arrays)
