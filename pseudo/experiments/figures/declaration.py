"""A figure is declared as data, so that a user's own algorithm can stand in for a shipped one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pseudo.plots import Grid, Plot, Series

if TYPE_CHECKING:
    from pseudo.experiments.results import SweepRow


class SeriesPlan(NamedTuple):
    label: str
    algorithm: str  # A shipped file's name.
    inputs: Mapping[str, Any] = {}


class Drawing(NamedTuple):
    panels: Sequence[Plot | Grid]
    data: Sequence[Series]  # For the CSV file.
    notes: Sequence[str] = ()


# Each line's label, with its rows.
LabelledRows = Sequence[tuple[str, Sequence["SweepRow"]]]


class Figure(NamedTuple):
    title: str
    lines: Sequence[SeriesPlan]
    inputs: Mapping[str, Any]  # For every line.
    measure: str
    runs: int
    layout: Callable[[LabelledRows, Plot], Drawing]
    axes: Plot = Plot(())

    @property
    def algorithms(self) -> list[str]:
        return list(dict.fromkeys(line.algorithm for line in self.lines))
