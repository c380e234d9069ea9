"""A plot is plain data, so that the terminal and a picture show the same thing."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pseudo.catalogue import Words

# After Okabe and Ito, without the yellow and the black that vanish on a light or a dark background.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
# Beyond this, an axis's own arithmetic would overflow.
LARGEST = 1e300

# A label is worded when it is drawn, since a picture or a CSV file may need it in English.
Label = str | Words
Limits = tuple[float | None, float | None]


class Series(NamedTuple):
    """A series is one line of a plot. NaN, ∞ and None leave gaps."""

    label: Label
    x: Sequence[float]
    y: Sequence[float]
    se: Sequence[float] | None = None  # A band of one standard error either side, in pictures.


class Plot(NamedTuple):
    """A plot is one panel with axes. A limit of None fits the data."""

    series: Sequence[Series]
    x_label: Label = ""
    y_label: Label = ""
    title: Label = ""
    x_limits: Limits = (None, None)
    y_limits: Limits = (None, None)
    x_log: bool = False
    y_log: bool = False
    x_names: Sequence[str] = ()  # For categories: the names of the places 0, 1, 2, … along the x axis.
    is_dotted: bool = False  # In pictures, the points are not joined, since nothing lies between them.


class Grid(NamedTuple):
    """A grid is a panel of cells, such as a grid world's.

    In pictures each is shaded by its number, if it has one.
    """

    cells: Sequence[Sequence[str]]
    shades: Sequence[Sequence[float | None]] | None = None
    title: Label = ""
    x_label: Label = ""  # In pictures, an axis that has a label numbers its cells from 0.
    y_label: Label = ""


class HeatMap(NamedTuple):
    """A heat map colours each entry of a matrix, with its first row at the top. NaN and ∞ leave gaps."""

    entries: Sequence[Sequence[float]]
    rows: range
    columns: range
    y_label: Label = ""
    x_label: Label = ""
    title: Label = ""


Panel = Plot | Grid | HeatMap


def with_gaps(values: Iterable[float | None], log: bool = False) -> list[float]:
    """Returns the values, with NaN for each that an axis has no place for."""
    least = 0 if log else -LARGEST
    return [float(value) if value is not None and least < value < LARGEST else math.nan for value in values]
