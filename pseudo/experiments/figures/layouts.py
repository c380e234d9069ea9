"""A layout turns the rows of a figure's sweep into its panels."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from pseudo.diagnostics import fault
from pseudo.experiments.figures.declaration import Drawing, LabelledRows
from pseudo.experiments.results import SweepRow, summarise
from pseudo.experiments.tables import aligned, error, number
from pseudo.plots import Grid, Plot, Series

Layout = Callable[[LabelledRows, Plot], Drawing]


def _one_panel(lines: Sequence[Series], axes: Plot, table: list[list[str]], *notes: str) -> Drawing:
    return Drawing([axes._replace(series=lines)], lines, [*aligned(table), *notes])


def _widened(axes: Plot, must_show: Sequence[float]) -> Plot:
    """The book's limits would hide a variant that does much better or worse."""
    (low, high), finite = axes.y_limits, [each for each in must_show if math.isfinite(each)]
    if low is None or high is None or not finite:
        return axes
    margin = (max(high, *finite) - min(low, *finite)) / 10
    least, most = min(finite), max(finite)
    return axes._replace(
        y_limits=(least - margin if least < low else low, most + margin if most > high else high)
    )


def _estimate(mean: float, se: float) -> str:
    return number(mean, se) + (f" ± {error(se)}" if se > 1e-9 else "")


def by_step_size(tilings: int = 1) -> Layout:
    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        lines, table = [], [["", "best α" if tilings == 1 else f"best {tilings}α", "its mean"]]
        for label, rows in found:
            x = [row.inputs["α"] * tilings for row in rows]
            lines.append(Series(label, x, [row.mean for row in rows], [row.se for row in rows]))
            best = min(range(len(rows)), key=lambda at: np.nan_to_num(rows[at].mean, nan=math.inf))
            table.append([label, f"{x[best]:g}", _estimate(rows[best].mean, rows[best].se)])
        least = min((y for line in lines for y in line.y if math.isfinite(y)), default=math.nan)
        return _one_panel(lines, _widened(axes, [least]), table)

    return layout


def curves(*spans: tuple[int, int], collapse: float = -math.inf, window: int = 1) -> Layout:
    """Lays out learning curves, and a table of their means over each span of episodes.

    A run whose last ten episodes average below `collapse` would swamp the rest, so it is counted apart.
    """

    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        heads = [
            f"episode {last:,}" if first == last else f"episodes {first}–{last:,}" for first, last in spans
        ]
        lines, drawn, table, notes = [], [], [["", *heads]], []
        for label, (row,) in found:
            values = row.values.reshape(row.runs, -1)
            has_collapsed = (
                values[:, -10:].mean(axis=1) < collapse if values.size else np.zeros(row.runs, bool)
            )
            if has_collapsed.any():
                left_out = f"{has_collapsed.sum()} of {row.runs} runs collapsed, and are left out"
                notes.append(f"{label}: {left_out}. With them it ends at {values[:, -1].mean():.3g}.")
                values = values[~has_collapsed]
            lines.append(Series(label, range(1, values.shape[1] + 1), *summarise(values)[:2]))
            key = f"{label} ({len(values)} runs)" if has_collapsed.any() else label
            drawn.append(_smoothed(lines[-1], window)._replace(label=key))
            table.append([label, *(_over(values, *span) for span in spans)])
        axes = _widened(axes, [y for line in drawn for y in line.y[-1:]])
        return _one_panel(drawn, axes, table, *notes)._replace(data=lines)

    return layout


def _smoothed(line: Series, window: int) -> Series:
    """Takes a moving average, whose band is that of independent episodes."""
    if not 1 < window <= len(line.x) or line.se is None:
        return line
    weights = np.ones(window) / window
    x, y, variance = (np.convolve(each, weights, "valid") for each in (line.x, line.y, np.square(line.se)))
    return Series(line.label, x.tolist(), y.tolist(), np.sqrt(variance / window).tolist())


def _over(values: np.ndarray, first: int, last: int) -> str:
    part = values[:, first - 1 : last]
    return _estimate(*summarise(part.mean(axis=1))[:2]) if part.size else "—"


def episodes_by_step(found: LabelledRows, axes: Plot) -> Drawing:
    ((label, (row,)),) = found
    steps, times = row.values.reshape(row.runs, -1), np.arange(0, 8001, 100)
    ended = np.array([np.searchsorted(run.cumsum(), times, side="right") for run in steps], dtype=float)
    ended[np.isnan(steps).any(axis=1)] = np.nan
    mean, se, _ = summarise(ended)
    progress = Series(f"{label}: episodes ended", times.tolist(), mean, se)
    lengths = Series(f"{label}: steps per episode", range(1, steps.shape[1] + 1), *summarise(steps)[:2])
    panels = [
        axes._replace(series=[progress._replace(label="")]),
        Plot([lengths._replace(label="")], "episode", "steps", y_limits=(0, 100)),
    ]
    table = [["episodes by step 8,000", _estimate(mean[-1], se[-1])]]
    table += [["steps in episodes 401–500", _over(steps, 401, 500)]]
    return Drawing(panels, [progress, lengths], aligned(table))


def _sized(row: SweepRow, size: int) -> np.ndarray:
    if row.failed == row.runs:
        return np.full(size, np.nan)
    if np.size(row.mean) != size:
        raise fault(
            f"the figure needs {size} values of {row.measure}, but {row.program} gives {np.size(row.mean)}"
        )
    return np.asarray(row.mean)


def values_of(*states: str) -> Layout:
    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        lines = [
            Series(label, range(len(states)), _sized(row, len(states)).tolist()) for label, (row,) in found
        ]
        table = [["", *(f"V({state})" for state in states)]]
        table += [[line.label, *(f"{value:.4g}" for value in line.y)] for line in lines]
        return _one_panel(lines, axes._replace(x_names=states), table)

    return layout


def grid_of_values(found: LabelledRows, axes: Plot) -> Drawing:
    ((label, (row,)),) = found
    values = _sized(row, 16).reshape(4, 4).tolist()
    panel = Grid([[f"{value:.1f}" for value in each] for each in values], values, label)
    return Drawing([panel], [Series(f"row {place}", range(4), each) for place, each in enumerate(values)])


def strengthened_actions(found: LabelledRows, axes: Plot) -> Drawing:
    """Draws an arrow on `open_grid` for each action whose value rose.

    The data has states and their actions.
    """
    panels, data, states = [], [], np.arange(80).reshape(8, 10).tolist()
    for label, (row,) in found:
        risen = np.argwhere(_sized(row, 320).reshape(80, 4) > 0).tolist()
        arrows = {state: "↑→↓←"[action] for state, action in risen}
        cells = [[({46: "G"} | arrows).get(state, "·") for state in each] for each in states]
        panels.append(Grid(cells, [[float(state in arrows) for state in each] for each in states], label))
        data.append(Series(label, [state for state, _ in risen], [action for _, action in risen]))
    return Drawing(panels, data)
