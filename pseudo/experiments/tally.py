"""The outcomes of a sweep's runs, as they come in."""

from collections.abc import Sequence

import numpy as np

from pseudo.api.batch import Curve, Failure, Outcome


class Tally:
    """A number costs 8 bytes. Cells are numbered as in `Batch`."""

    def __init__(self, runs: int, width: int, measures: int) -> None:
        self.runs = runs
        self.width = width
        self.numbers = np.full((runs * width, measures), np.nan)
        self.curves: dict[tuple[int, int], dict[int, Curve]] = {}  # By column and measure, then by run.
        self.is_done = np.zeros(runs * width, dtype=bool)
        self.fault_numbers = np.zeros(runs * width, dtype=np.int32)  # 0 where there was no fault.
        self.places: dict[str, int] = {}
        self.messages: dict[str, tuple[int, str]] = {}  # By place: the first cell to fail there, and why.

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
            self.messages[failure.place] = cell, failure.message

    def gaps(self) -> list[range]:
        """The cells still to run."""
        edges = np.flatnonzero(np.diff(self.is_done, prepend=True, append=True)).tolist()
        return [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
