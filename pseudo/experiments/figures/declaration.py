"""A figure is declared as data, so that a user's own algorithm can stand in for a shipped one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pseudo.plots import Grid, Label, Plot, Series

if TYPE_CHECKING:
    from pseudo.experiments.results import SweepRow


class SeriesPlan(NamedTuple):
    label: Label
    algorithm: str  # A shipped file's name.
    inputs: Mapping[str, Any] = {}


class Drawing(NamedTuple):
    panels: Sequence[Plot | Grid]
    data: Sequence[Series]  # For the CSV file.
    notes: Sequence[Label] = ()


# Each line's label, with its rows.
LabelledRows = Sequence[tuple[Label, Sequence["SweepRow"]]]


class Figure(NamedTuple):
    title: Label
    lines: Sequence[SeriesPlan]
    inputs: Mapping[str, Any]  # For every line.
    measure: str | Sequence[str]  # With several, each setting has a row for each.
    runs: int
    layout: Callable[[LabelledRows, Plot], Drawing]
    axes: Plot = Plot(())

    @property
    def measures(self) -> list[str]:
        return [self.measure] if isinstance(self.measure, str) else list(self.measure)

    @property
    def algorithms(self) -> list[str]:
        return list(dict.fromkeys(line.algorithm for line in self.lines))
