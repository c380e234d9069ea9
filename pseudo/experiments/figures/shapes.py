"""From a figure's rows to its panels."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from pseudo.experiments.figures.declaration import Drawing, Found
from pseudo.experiments.results import summarise
from pseudo.experiments.tables import aligned, error, number
from pseudo.plots import Plot, Series

Shape = Callable[[Found, Plot], Drawing]


def _one_panel(lines: Sequence[Series], axes: Plot, table: list[list[str]], *notes: str) -> Drawing:
    return Drawing([axes._replace(series=lines)], lines, [*aligned(table), *notes])


def _estimate(mean: float, se: float) -> str:
    return number(mean, se) + (f" ± {error(se)}" if se > 1e-9 else "")


def by_step_size(tilings: int = 1) -> Shape:
    def shape(found: Found, axes: Plot) -> Drawing:
        lines, table = [], [["", "best α" if tilings == 1 else f"best {tilings}α", "its mean"]]
        for label, rows in found:
            x = [row.inputs["α"] * tilings for row in rows]
            lines.append(Series(label, x, [row.mean for row in rows], [row.se for row in rows]))
            best = min(range(len(rows)), key=lambda at: np.nan_to_num(rows[at].mean, nan=math.inf))
            table.append([label, f"{x[best]:g}", _estimate(rows[best].mean, rows[best].se)])
        return _one_panel(lines, axes, table)

    return shape


def curves(*spans: tuple[int, int], collapse: float = -math.inf) -> Shape:
    """Learning curves, and a table of their means over each span of episodes.

    A run whose last ten episodes average `collapse` or less would swamp the rest, so it is counted apart.
    """

    def shape(found: Found, axes: Plot) -> Drawing:
        heads = [
            f"episode {last:,}" if first == last else f"episodes {first}–{last:,}" for first, last in spans
        ]
        lines, table, notes = [], [["", *heads]], []
        for label, (row,) in found:
            values = row.values.reshape(row.runs, -1)
            has_collapsed = (
                values[:, -10:].mean(axis=1) <= collapse if values.size else np.zeros(row.runs, bool)
            )
            if has_collapsed.any():
                everything = f"with them, the last episode averages {values[:, -1].mean():.3g}"
                notes.append(
                    f"{label}: {has_collapsed.sum()} of {row.runs} runs collapsed, and are left out; {everything}"
                )
                values = values[~has_collapsed]
            lines.append(Series(label, range(1, values.shape[1] + 1), *summarise(values)[:2]))
            table.append([label, *(_over(values, *span) for span in spans)])
        return _one_panel(lines, axes, table, *notes)

    return shape


def _over(values: np.ndarray, first: int, last: int) -> str:
    part = values[:, first - 1 : last]
    return _estimate(*summarise(part.mean(axis=1))[:2]) if part.size else "—"


def episodes_by_step(found: Found, axes: Plot) -> Drawing:
    ((label, (row,)),) = found
    steps, times = row.values.reshape(row.runs, -1), np.arange(0, 8001, 100)
    ended = np.array([np.searchsorted(run.cumsum(), times, side="right") for run in steps], dtype=float)
    ended[np.isnan(steps).any(axis=1)] = np.nan
    mean, se, _ = summarise(ended)
    progress = Series(f"{label}: episodes ended", times.tolist(), mean, se)
    lengths = Series(f"{label}: steps per episode", range(1, steps.shape[1] + 1), *summarise(steps)[:2])
    panels = [axes._replace(series=[progress]), Plot([lengths], "episode", "steps", y_limits=(0, 100))]
    table = [["episodes by step 8,000", _estimate(mean[-1], se[-1])]]
    table += [["steps in episodes 401–500", _over(steps, 401, 500)]]
    return Drawing(panels, [progress, lengths], aligned(table))


def values_of(*states: str) -> Shape:
    def shape(found: Found, axes: Plot) -> Drawing:
        lines = [
            Series(label, range(len(states)), np.resize(row.mean, len(states)).tolist())
            for label, (row,) in found
        ]
        table = [["", *(f"V({state})" for state in states)]]
        table += [[line.label, *(f"{value:.4g}" for value in line.y)] for line in lines]
        return _one_panel(lines, axes._replace(x_names=states), table)

    return shape


def grid_of_values(found: Found, axes: Plot) -> Drawing:
    ((_, (row,)),) = found
    values = np.resize(row.mean, (4, 4)).tolist()
    lines = [Series(f"row {place}", range(4), each) for place, each in enumerate(values)]
    table = aligned([[f"{value:.1f}" for value in each] for each in values])
    return Drawing([Plot(lines, "column", "value")], lines, table, is_in_notes=True)


def strengthened_actions(found: Found, axes: Plot) -> Drawing:
    """On `open_grid`: an arrow for each action whose value rose. In the data, x is a state and y its action."""
    panels, data, maps = [], [], []
    for label, (row,) in found:
        risen = np.argwhere(np.resize(row.mean, (80, 4)) > 0).tolist()
        data.append(Series(label, [state for state, _ in risen], [action for _, action in risen]))
        marks = {46: "G"} | {state: "↑→↓←"[action] for state, action in risen}
        maps.append([label, *(" ".join(marks.get(10 * r + c, "·") for c in range(10)) for r in range(8))])
        strokes = np.array([point for pair in risen for point in _arrow(*pair)], dtype=complex)
        lines = [Series("", strokes.real.tolist(), strokes.imag.tolist()), Series("goal", [6], [3])]
        panels.append(Plot(lines, "column", "row, from the bottom", label, (-0.5, 9.5), (-0.5, 7.5)))
    return Drawing(
        panels, data, aligned([list(row) for row in zip(*maps, strict=True)], gap=5), is_in_notes=True
    )


def _arrow(state: int, action: int) -> list[complex]:
    start, step = complex(state % 10, 7 - state // 10), (1j, 1, -1j, -1)[action]
    tip = start + 0.8 * step
    return [
        start,
        tip,
        tip + step * (-0.2 + 0.15j),
        tip,
        tip + step * (-0.2 - 0.15j),
        complex(math.nan, math.nan),
    ]
