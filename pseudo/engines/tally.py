"""Keeps the counts of a run's operations, for the engine of `counting.py`."""

import math
from collections.abc import Sized
from typing import NamedTuple, TypeVar

from pseudo.diagnostics import fault

T = TypeVar("T")

# Arithmetic on an integer of this many bits takes about as long as one operation.
_BITS_IN_A_STEP = 1024


class Counts(NamedTuple):
    comparisons: int = 0
    assignments: int = 0
    accesses: int = 0
    calls: int = 0

    @property
    def operations(self) -> int:
        return sum(self)


COUNTED = (*Counts._fields, "operations")


class Tally:
    """Counted code calls these methods. One tally serves one run, which it stops after `most_steps`.

    Steps are the operations, and also work that is none of the four: turns of loops, and long integers.
    """

    def __init__(self, most_steps: float = math.inf) -> None:
        self.most_steps = most_steps
        self.steps = 0
        self.prepare([])

    def prepare(self, charges: list[Counts]) -> None:
        """Takes the operations of each stretch of the program."""
        self._charges = charges
        self._weights = [max(each.operations, 1) for each in charges]
        self.restart()

    def restart(self) -> None:
        self._visits = [0] * len(self._charges)
        self._comparisons = self._accesses = 0

    @property
    def counts(self) -> Counts:
        rows = [
            [visits * each for each in row] for visits, row in zip(self._visits, self._charges, strict=True)
        ]
        return Counts(*map(sum, zip(Counts(self._comparisons, 0, self._accesses), *rows, strict=True)))

    def visit(self, stretch: int) -> None:
        self._visits[stretch] += 1
        self.steps += self._weights[stretch]
        if self.steps > self.most_steps:
            raise fault("cost.too-many-steps", most=self.most_steps)

    def walked(self, collection: T) -> T:
        return self._charge(collection, 0)

    def searched(self, collection: T) -> T:
        return self._charge(collection, 1)

    def sorted(self, collection: T) -> T:
        return self._charge(collection, max(_size(collection) - 1, 0).bit_length())

    def sifted(self, queue: T) -> T:
        """An item moves through a heap of m, with a comparison at each of its ⌈lg(m + 1)⌉ levels."""
        levels = _size(queue).bit_length()
        self._comparisons += levels
        self.steps += levels
        return queue

    def weighed(self, number: T) -> T:
        if isinstance(number, int):
            self.steps += number.bit_length() // _BITS_IN_A_STEP
        return number

    def _charge(self, collection: T, comparisons_each: int) -> T:
        size = _size(collection)
        self._accesses += size
        self._comparisons += size * comparisons_each
        self.steps += size * (1 + comparisons_each)
        return collection


def _size(value: object) -> int:
    if hasattr(value, "ndim") and hasattr(value, "size"):
        return int(value.size)
    return len(value) if isinstance(value, Sized) else 0
