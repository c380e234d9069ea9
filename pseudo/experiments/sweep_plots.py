"""Turns a sweep into plots, with a panel for each measure."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pseudo.diagnostics import fault
from pseudo.experiments.results import Sweep, SweepRow, described, shown
from pseudo.lowering.names import snake_case
from pseudo.plots import Plot, Series
from pseudo.syntax.names import plain

# Values that span this ratio, and are far from evenly spaced, get a logarithmic axis.
_LOG_SPAN = 30
_BLOWN_UP = 50  # Times the lower quartile of the means.


def plots_of(sweep: Sweep, x: str | None = None) -> list[Plot]:
    """A vector goes along the x axis. Otherwise `x` does: by default, the input with the most values."""
    names = list(dict.fromkeys(name for row in sweep for name in row.inputs))
    across = input_named(names, x) if x else max(sweep.varied, key=lambda n: _rank(sweep, n), default=None)
    plots = []
    for measure in dict.fromkeys(row.measure for row in sweep):
        rows = [row for row in sweep if row.measure == measure]
        is_vector = any(row.index is not None for row in rows)
        plot = _curves(sweep, rows) if is_vector else _points(sweep, rows, across)
        runs = f"mean of {sweep.runs:,} runs" if sweep.runs > 1 else ""
        plots.append(plot._replace(y_label=measure, title=runs, y_limits=_limits(plot)))
    return plots


def _limits(plot: Plot) -> tuple[float | None, float | None]:
    """A mean that a few runs have blown up goes off the scale, so that the others can still be read."""
    points = np.array([pair for line in plot.series for pair in zip(line.y, line.se, strict=True)])  # type: ignore[arg-type]
    y, se = points[np.isfinite(points[:, 0])].T if len(points) else np.zeros((2, 0))
    if not y.any():
        return None, None
    is_blown_up = (abs(y) > _BLOWN_UP * np.percentile(abs(y[y != 0]), 25)) & (se > abs(y) / 4)
    if not is_blown_up.any():
        return None, None
    low, high = y[~is_blown_up].min(), y[~is_blown_up].max()
    margin = (high - low or abs(high)) / 10
    return float(low - margin), float(high + margin)


def input_named(names: Sequence[str], name: str) -> str:
    for each in (name, *(each for each in names if snake_case(plain(each)) == snake_case(plain(name)))):
        if each in names:
            return each
    raise fault(
        f"the sweep has no input {name} to put on the x axis", None, f"It has {', '.join(names) or 'none'}."
    )


def _rank(sweep: Sweep, name: str) -> tuple[bool, int]:
    values = [row.inputs[name] for row in sweep if name in row.inputs]
    return len(values) == len(sweep) and _are_numbers(values), len(set(map(repr, values)))


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) and abs(value) < 1e300 for value in values)


def _label(sweep: Sweep, row: SweepRow, without: str | None) -> str:
    inputs = {name: row.inputs[name] for name in sweep.varied if name != without and name in row.inputs}
    has_programs = sweep[0].program != sweep[-1].program
    return ", ".join(filter(None, [row.program if has_programs else "", described(inputs)]))


def _curves(sweep: Sweep, rows: list[SweepRow]) -> Plot:
    lines = [Series(_label(sweep, row, None), row.index, row.mean, row.se) for row in rows if row.index]
    is_episodic = any(word in rows[0].measure for word in ("errors", "returns", "steps"))
    return Plot(lines, "episode" if is_episodic else "index")


def _points(sweep: Sweep, rows: list[SweepRow], across: str | None) -> Plot:
    values: list[Any] = [row.inputs.get(across, "—") if across else row.program for row in rows]
    names = [] if _are_numbers(values) else list(dict.fromkeys(map(shown, values)))
    lines: dict[str, list[tuple[float, float, float]]] = {}
    for row, value in zip(rows, values, strict=True):
        x = names.index(shown(value)) if names else value
        lines.setdefault(_label(sweep, row, across) if across else "", []).append((x, row.mean, row.se))
    series = [Series(label, *zip(*sorted(points), strict=True)) for label, points in lines.items()]
    xs = [] if names else sorted(set(values))
    is_log = len(xs) > 2 and xs[0] > 0 and xs[-1] > _LOG_SPAN * xs[0] and xs[len(xs) // 2] < xs[-1] / 4
    return Plot(series, across or "program", x_log=is_log, x_names=names)
