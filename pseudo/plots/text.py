"""Draws plots as terminal text."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pseudo.catalogue import words
from pseudo.diagnostics import printable
from pseudo.plots.data import COLOURS, Grid, Label, Limits, Plot, with_gaps

Point = tuple[float, float]
_MARKS = "●+x○*#□△%@=~"


def draw(
    plots: Plot | Grid | Sequence[Plot | Grid], width: int = 80, height: int = 18, colour: bool = False
) -> str:
    """Draws the panels one under another, with no final newline. Without `colour` it has no escape codes."""
    drawn = (
        _grid(plot) if isinstance(plot, Grid) else _panel(plot, max(width, 30), height, colour)
        for plot in ([plots] if isinstance(plots, Plot | Grid) else plots)
    )
    return "\n\n".join("\n".join(lines) for lines in drawn)


def _grid(grid: Grid) -> Iterator[str]:
    from rich.cells import cell_len

    rows = [[_one_line(cell) for cell in row] for row in grid.cells]
    size = max((cell_len(cell) for row in rows for cell in row), default=0) + 1
    yield from [_one_line(grid.title)] if grid.title else []
    yield from ("".join(" " * (size - cell_len(cell)) + cell for cell in row).rstrip() for row in rows)


class _Axis:
    """Places values between 0 and 1, so that plotext meets no huge number and no logarithm."""

    def __init__(self, values: list[float], limits: Limits, log: bool) -> None:
        self.log = log
        self.is_whole = all(value % 1 == 0 for value in values)
        low, high = (None if math.isnan(each) else each for each in with_gaps(limits, log))
        ends = [*values, *(each for each in (low, high) if each is not None)]
        self.low = self._scaled(min(ends) if low is None else low)
        self.high = self._scaled(max(ends) if high is None else high)
        if self.high - self.low <= max(abs(self.low) * 1e-9, 1e-300):
            margin = max(abs(self.low) / 10, 1 if self.is_whole or log else 1e-300)
            self.low, self.high = self.low - margin, self.high + margin

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.log else value

    def place(self, value: float) -> float:
        return (self._scaled(value) - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> tuple[list[float], list[str]]:
        """Returns the places and labels of some round values."""
        span = self.high - self.low
        unit = 10.0 ** math.floor(math.log10(span / most))
        step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= most)
        step = max(step, 1) if self.log or self.is_whole else step
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        marks = [count * step for count in range(first, last + 1)]
        digits = 10 if len(marks) > 1 else 3
        marks = marks if len(marks) > 1 else [self.low, self.high]
        labels = [f"{10**mark if self.log else mark:.{digits}g}" for mark in marks]
        return [min(max((mark - self.low) / span, 0), 1) for mark in marks], labels


def _panel(plot: Plot, width: int, height: int, colour: bool) -> Iterator[str]:
    import plotext
    from rich.cells import cell_len

    heading = ": ".join(_one_line(part) for part in (plot.title, plot.y_label) if part)
    yield from _wrapped(heading.split(), width, " ")
    lines = [
        list(zip(with_gaps(each.x, plot.x_log), with_gaps(each.y, plot.y_log), strict=True))
        for each in plot.series
    ]
    points = [point for line in lines for point in line if not _is_gap(point)]
    if not points:
        yield str(words("figures.no-finite-values"))
        return
    across = _Axis([*(x for x, _ in points), *range(len(plot.x_names))], plot.x_limits, plot.x_log)
    up = _Axis([y for _, y in points], plot.y_limits, plot.y_log)
    # Fine dots need colour to tell the lines apart.
    is_fine = len(lines) <= (len(COLOURS) if colour else 1)
    plotext.clear_figure()
    plotext.theme("clear")
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)
    plotext.xlim(0, 1)
    plotext.ylim(0, 1)
    names = [_one_line(name)[: max(width // len(plot.x_names) - 3, 4)] for name in plot.x_names]
    plotext.xticks(*((list(map(across.place, range(len(names)))), names) if names else across.ticks(6)))
    plotext.yticks(*up.ticks(max(height // 3, 4)))
    plotext.scatter([0], [0], marker=" ")  # The frame has ticks only if something is drawn in it.
    keys = []
    for place, (series, line) in enumerate(zip(plot.series, lines, strict=True)):
        rgb = tuple(bytes.fromhex(COLOURS[place % len(COLOURS)][1:]))
        mark = _MARKS[place % len(_MARKS)]
        for piece in _pieces([(across.place(x), up.place(y)) for x, y in line], 2 * width):
            marker = "braille" if is_fine and len(line) > 1 else mark
            plotext.plot(*zip(*piece, strict=True), marker=marker, color=rgb)
        sample = "⠒⠒" if is_fine and len(line) > 1 else mark
        if series.label:
            keys.append(f"{plotext.colorize(sample, rgb) if colour else sample} {_one_line(series.label)}")
    canvas = plotext.build()
    yield from (row.rstrip() for row in (canvas if colour else plotext.uncolorize(canvas)).splitlines())
    if plot.x_label:
        label = _one_line(plot.x_label)
        yield label.center(width - cell_len(label) + len(label)).rstrip()
    yield from _wrapped(keys, width, "   ")


def _is_gap(point: Point) -> bool:
    return math.isnan(point[0]) or math.isnan(point[1])


def _pieces(line: list[Point], columns: int) -> Iterator[list[Point]]:
    """Returns the unbroken stretches of a line, cut to the frame."""
    for is_gap, points in groupby(line, _is_gap):
        if is_gap:
            continue
        stretch = list(_thinned(list(points), columns))
        piece: list[Point] = []
        for segment in pairwise(stretch * 2 if len(stretch) == 1 else stretch):
            if not (inside := _clipped(*segment)):
                continue
            if piece and piece[-1] != inside[0]:
                yield piece
                piece = []
            piece += inside[1:] if piece else inside
        if piece:
            yield piece


def _thinned(points: list[Point], columns: int) -> Iterator[Point]:
    """Of the points in one column of dots, only the first, the extremes and the last can be seen."""
    for _, group in groupby(points, lambda point: point[0] * columns // 1):
        first, *rest = group
        yield first
        if rest:
            yield from (min(rest, key=lambda p: p[1]), max(rest, key=lambda p: p[1]), rest[-1])


def _clipped(start: Point, end: Point) -> list[Point]:
    """Returns the part of a segment that lies in the unit square."""
    enters, leaves = 0.0, 1.0
    for a, b in zip(start, end, strict=True):
        if max(a, b) < 0 or min(a, b) > 1:
            return []
        if a != b:
            near, far = sorted((-a / (b - a), (1 - a) / (b - a)))
            enters, leaves = max(enters, near), min(leaves, far)

    def at(share: float) -> Point:
        x, y = (min(max(a * (1 - share) + b * share, 0), 1) for a, b in zip(start, end, strict=True))
        return x, y

    inside = [at(enters), at(leaves)]
    return inside if enters <= leaves and not any(map(_is_gap, inside)) else []


def _one_line(text: Label) -> str:
    return " ".join(printable(str(text)).split())


def _wrapped(items: list[str], width: int, gap: str) -> list[str]:
    from plotext import uncolorize
    from rich.cells import cell_len

    rows: list[str] = []
    for item in items:
        if rows and cell_len(uncolorize(rows[-1] + gap + item)) <= width:
            rows[-1] += gap + item
        else:
            rows.append(item)
    return rows
