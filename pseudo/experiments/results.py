"""A sweep gives back a row for each measure of each setting."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pseudo.diagnostics import fault
from pseudo.experiments.design import Setting
from pseudo.experiments.tally import Tally
from pseudo.lowering.names import snake_case
from pseudo.runtime.display import written

# Each index between the least and the greatest costs memory in every run, whether or not any run has it.
MOST_UNUSED_INDICES = 1_000_000


class SweepRow:
    """Holds one measure of one setting. For a vector, `mean` and `se` are vectors whose entries go with
    `index`.

    A run that failed counts as NaN, and one that diverged as whatever it gave, so `mean` shows either.
    """

    def __init__(self, setting: Setting, measure: int, tally: Tally, column: int) -> None:
        self.program, self.inputs, self.measure = setting.program, setting.inputs, setting.measures[measure]
        self.runs = tally.runs
        self._has_failed = tally.fault_numbers[column :: tally.width] > 0
        self.failed = int(self._has_failed.sum())
        self.index: range | None = None
        self.values = tally.numbers[column :: tally.width, measure]  # One number, or one row, for each run.
        self._has_value: Any = True
        if curves := tally.curves.pop((column, measure), None):
            first = min(each.first for each in curves.values())
            self.index = range(first, max(each.first + len(each.values) for each in curves.values()))
            unused = self.index.stop - first - sum(len(each.values) for each in curves.values())
            if unused > MOST_UNUSED_INDICES:
                raise fault(
                    f"the runs number {self.measure} too differently for it to be averaged entry by entry",
                    detail=f"Its indices run from {first:,} to {self.index[-1]:,}.",
                    fix="measure one number, such as its mean; if a saved sweep has been edited, delete it",
                )
            self.values = np.full((self.runs, len(self.index)), np.nan)
            self._has_value = np.ones(self.values.shape, dtype=bool)
            for run, (start, values) in curves.items():
                place = slice(start - first, start - first + len(values))
                self._has_value[run] = False
                self.values[run, place], self._has_value[run, place] = values, True
        is_wild = (~np.isfinite(self.values) & self._has_value).reshape(self.runs, -1).any(axis=1)
        self._has_diverged = is_wild & ~self._has_failed
        self.diverged = int(self._has_diverged.sum())

    @cached_property
    def _summary(self) -> tuple[Any, Any, Any]:
        return summarise(self.values, self._has_value)

    @property
    def mean(self) -> Any:
        return self._summary[0]

    @property
    def se(self) -> Any:
        """Gives the standard error of the mean. It is NaN after a single run."""
        return self._summary[1]

    @property
    def counts(self) -> Any:
        """Gives how many runs each mean is over. Where vectors differ in length, later entries have fewer."""
        return self._summary[2]

    @cached_property
    def mean_of_rest(self) -> Any:
        """Gives the mean over the runs that neither failed nor diverged."""
        is_sound = ~(self._has_failed | self._has_diverged)
        has_value = np.broadcast_to(self._has_value, self.values.shape)
        return summarise(self.values[is_sound], has_value[is_sound])[0] if not is_sound.all() else self.mean

    def __repr__(self) -> str:
        mean = f"{self.mean:.4g} ± {self.se:.2g}" if self.index is None else f"{len(self.index)} means"
        return f"Row({self.program}, {described(self.inputs)}, {self.measure}: {mean})"


def summarise(values: np.ndarray, has_value: Any = True) -> tuple[Any, Any, Any]:
    """Returns the mean, its standard error and the count, down the first axis."""
    counts = np.broadcast_to(has_value, values.shape).sum(axis=0)
    with np.errstate(all="ignore"):
        mean = values.sum(axis=0, where=has_value) / counts
        squares = np.square(values - mean).sum(axis=0, where=has_value)
        se = np.where(counts > 1, np.sqrt(squares / (counts - 1) / counts), np.nan)
    return (mean, se, counts) if values.ndim > 1 else (float(mean), float(se), int(counts))


def shown(value: Any) -> str:
    return value if isinstance(value, str) else written(value)


def described(inputs: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in inputs.items())


class FailureGroup(NamedTuple):
    """Counts the runs that failed at one place, and names the first of them so that it can be repeated."""

    runs: int
    program: str
    inputs: dict[str, Any]
    seed: int
    message: str


class Sweep(Sequence[SweepRow]):
    """Holds the rows of a sweep: program by program, setting by setting, measure by measure."""

    def __init__(self, settings: Sequence[Setting], tally: Tally, seed: int, first_seed: int) -> None:
        self.runs, self.seed = tally.runs, seed
        self.rows = [
            SweepRow(setting, measure, tally, column)
            for column, setting in enumerate(settings)
            for measure in range(len(setting.measures))
        ]
        self.faults = []
        counts = np.bincount(tally.fault_numbers[tally.fault_numbers > 0], minlength=len(tally.places) + 1)
        for place, number in tally.places.items():
            first = int(np.argmax(tally.fault_numbers == number))
            run, column = divmod(first, tally.width)
            message = tally.messages.get(place, (first, f"{place}: error"))[1]
            self.faults.append(
                FailureGroup(int(counts[number]), *settings[column][:2], first_seed + run, message)
            )
        self.faults.sort(key=lambda each: (-each.runs, each.message))
        self.engines: list[str] = []  # Those that this call used.
        self.workers = 0  # How many processes, or pieces at once on a cluster, had a share.
        self.resumed = 0  # How many runs had been saved before.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: Any) -> Any:
        return self.rows[place]

    def where(self, **wanted: Any) -> list[SweepRow]:
        """Picks rows by their inputs, `program` or `measure`, as in `where(alpha=0.1, lambda_=0.8)`."""

        def facts(row: SweepRow) -> dict[str, Any]:
            inputs = {snake_case(name).rstrip("_"): value for name, value in row.inputs.items()}
            return {"program": row.program, "measure": row.measure} | inputs | row.inputs

        def matches(known: dict[str, Any]) -> bool:
            return all(known.get(n, known.get(n.rstrip("_"), ...)) == value for n, value in wanted.items())

        return [row for row in self.rows if matches(facts(row))]

    @cached_property
    def varied(self) -> list[str]:
        """Gives the inputs that take more than one value."""
        seen: dict[str, set[str]] = {}
        for row in self.rows:
            for name, value in row.inputs.items():
                seen.setdefault(name, set()).add(repr(value))
        return [name for name, values in seen.items() if len(values) > 1]

    def records(self) -> Iterator[dict[str, Any]]:
        """Yields one record for each mean, as `pandas.DataFrame` takes them."""
        from pseudo.experiments.tables import records

        return records(self)

    def csv(self) -> str:
        from pseudo.experiments.tables import as_csv

        return as_csv(self.records())

    def json(self) -> str:
        from pseudo.experiments.tables import as_json

        return as_json(self)

    def plot(self, path: str | os.PathLike[str], x: str | None = None) -> None:
        """Saves a PNG, SVG or PDF. `x` is the input to put along the x axis."""
        from pseudo.experiments.sweep_plots import plots_of
        from pseudo.plots import save

        save(plots_of(self, x), path)

    def __repr__(self) -> str:
        from pseudo.experiments.tables import table

        return "\n".join(table(self))
