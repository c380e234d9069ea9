"""What a figure is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pseudo.plots import Grid, Plot, Series

if TYPE_CHECKING:
    from pseudo.experiments.results import Row


class Line(NamedTuple):
    label: str
    algorithm: str  # A shipped file's name.
    inputs: Mapping[str, Any] = {}


class Drawing(NamedTuple):
    panels: Sequence[Plot | Grid]
    data: Sequence[Series]  # For the CSV file.
    notes: Sequence[str] = ()


# Each line's label, with its rows.
Found = Sequence[tuple[str, Sequence["Row"]]]


class Figure(NamedTuple):
    title: str
    lines: Sequence[Line]
    inputs: Mapping[str, Any]  # For every line.
    measure: str
    runs: int
    shape: Callable[[Found, Plot], Drawing]
    axes: Plot = Plot(())

    @property
    def algorithms(self) -> list[str]:
        return list(dict.fromkeys(line.algorithm for line in self.lines))
