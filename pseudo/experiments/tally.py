"""Collects the outcomes of a sweep's runs, as they come in."""

from collections.abc import Sequence

import numpy as np

from pseudo.api.batch import Curve, Failure, Outcome

MOST_RUNS = 100_000_000  # Over all the settings.
# The engines may round differently, so the same run need not give the very same number.
_ROUNDING = 1e-6


class Tally:
    """Stores numbers in arrays, at 8 bytes each, since a sweep may have millions.

    Cells are numbered as in `Batch`.
    """

    def __init__(self, runs: int, width: int, measures: int) -> None:
        self.runs = runs
        self.width = width
        self.numbers = np.full((runs * width, measures), np.nan)
        self.curves: dict[tuple[int, int], dict[int, Curve]] = {}  # By column and measure, then by run.
        self.is_done = np.zeros(runs * width, dtype=bool)
        self.fault_numbers = np.zeros(runs * width, dtype=np.int32)  # 0 where there was no fault.
        self.places: dict[str, int] = {}
        self.messages: dict[str, tuple[int, str]] = {}  # By place: the first cell to fail there, and why.

    def clear(self) -> None:
        self.numbers.fill(np.nan)
        self.is_done.fill(False)
        self.fault_numbers.fill(0)
        self.curves, self.places, self.messages = {}, {}, {}

    def disagreements(self, first: int, outcomes: Sequence[Outcome]) -> list[int]:
        """Returns those of these cells that are already done, with another outcome."""
        done = np.flatnonzero(self.is_done[first : first + len(outcomes)]).tolist()
        return [first + place for place in done if not self._holds(first + place, outcomes[place])]

    def _holds(self, cell: int, outcome: Outcome) -> bool:
        if isinstance(outcome, Failure):
            return bool(self.fault_numbers[cell] == self.places.get(outcome.place))
        run, column = divmod(cell, self.width)
        held = tuple(
            self.curves.get((column, measure), {}).get(run, self.numbers[cell, measure])
            for measure in range(len(outcome))
        )
        return not self.fault_numbers[cell] and agree(held, outcome)

    def add(self, first: int, outcomes: Sequence[Outcome]) -> None:
        """Cells past the last run are left out: a saved sweep may hold more than are wanted."""
        outcomes = outcomes[: max(len(self.is_done) - first, 0)]
        numbers = self.numbers
        for cell, outcome in enumerate(outcomes, first):
            if isinstance(outcome, Failure):
                self._add_failure(cell, outcome)
                continue
            for measure, value in enumerate(outcome):
                if isinstance(value, Curve):
                    self.curves.setdefault((cell % self.width, measure), {})[cell // self.width] = value
                else:
                    numbers[cell, measure] = value
        self.is_done[first : first + len(outcomes)] = True

    def _add_failure(self, cell: int, failure: Failure) -> None:
        self.fault_numbers[cell] = self.places.setdefault(failure.place, len(self.places) + 1)
        if failure.message and cell <= self.messages.get(failure.place, (cell, ""))[0]:
            self.messages[failure.place] = cell, failure.shown_message

    def gaps(self) -> list[range]:
        """Returns the cells still to run."""
        edges = np.flatnonzero(np.diff(self.is_done, prepend=True, append=True)).tolist()
        return [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def agree(one: Outcome, other: Outcome) -> bool:
    """Tells whether two outcomes could be those of the same run."""
    if isinstance(one, Failure) or isinstance(other, Failure):
        return isinstance(one, Failure) and isinstance(other, Failure) and one.place == other.place
    return all(map(_is_same_measure, one, other))


def _is_same_measure(one: float | Curve, other: float | Curve) -> bool:
    if isinstance(one, Curve) and isinstance(other, Curve):
        has_same_indices = one.first == other.first and len(one.values) == len(other.values)
        return has_same_indices and np.allclose(one.values, other.values, _ROUNDING, 0, equal_nan=True)
    if isinstance(one, Curve) or isinstance(other, Curve):
        return False
    return np.allclose(one, other, _ROUNDING, 0, equal_nan=True)
