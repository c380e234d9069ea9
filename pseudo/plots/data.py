"""A plot is plain data, so that the terminal and a picture show the same thing."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# After Okabe and Ito, without the yellow and the black that vanish on a light or a dark background.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
# Beyond this, an axis's own arithmetic would overflow.
LARGEST = 1e300

Limits = tuple[float | None, float | None]


class Series(NamedTuple):
    """A series is one line of a plot. NaN, ∞ and None leave gaps."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    se: Sequence[float] | None = None  # A band of one standard error either side, in pictures.


class Plot(NamedTuple):
    """A plot is one panel with axes. A limit of None fits the data."""

    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    x_limits: Limits = (None, None)
    y_limits: Limits = (None, None)
    x_log: bool = False
    y_log: bool = False
    x_names: Sequence[str] = ()  # For categories: the names of the places 0, 1, 2, … along the x axis.


class Grid(NamedTuple):
    """A grid is a panel of cells, such as a grid world's.

    In pictures each is shaded by its number, if it has one.
    """

    cells: Sequence[Sequence[str]]
    shades: Sequence[Sequence[float | None]] | None = None
    title: str = ""


Panel = Plot | Grid


def panels(plots: Panel | Sequence[Panel]) -> list[Panel]:
    return [plots] if isinstance(plots, Plot | Grid) else list(plots)


def with_gaps(values: Iterable[float | None], log: bool = False) -> list[float]:
    """Returns the values, with NaN for each that an axis has no place for."""
    least = 0 if log else -LARGEST
    return [float(value) if value is not None and least < value < LARGEST else math.nan for value in values]
