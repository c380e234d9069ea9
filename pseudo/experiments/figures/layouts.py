"""A layout turns the rows of a figure's sweep into its panels. These are for how learning goes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from pseudo.catalogue import words
from pseudo.diagnostics import fault
from pseudo.experiments.figures.declaration import Drawing, LabelledRows
from pseudo.experiments.results import SweepRow, summarise
from pseudo.experiments.tables import aligned, error, number
from pseudo.plots import Label, Plot, Series

Table = list[list[Label]]
Layout = Callable[[LabelledRows, Plot], Drawing]


def one_panel(lines: Sequence[Series], axes: Plot, table: Table, *notes: Label) -> Drawing:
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


def estimate(mean: float, se: float) -> str:
    return number(mean, se) + (f" ± {error(se)}" if se > 1e-9 else "")


def sized(row: SweepRow, size: int) -> np.ndarray:
    if row.failed == row.runs:
        return np.full(size, np.nan)
    if np.size(row.mean) != size:
        raise fault(
            "figures.wrong-size", size=size, measure=row.measure, program=row.program, given=np.size(row.mean)
        )
    return np.asarray(row.mean)


def by_step_size(tilings: int = 1) -> Layout:
    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        lines = []
        table: Table = [
            [
                "",
                words("figures.best", step="α" if tilings == 1 else f"{tilings}α"),
                words("figures.its-mean"),
            ]
        ]
        for label, rows in found:
            x = [row.inputs["α"] * tilings for row in rows]
            lines.append(Series(label, x, [row.mean for row in rows], [row.se for row in rows]))
            best = min(range(len(rows)), key=lambda at: np.nan_to_num(rows[at].mean, nan=math.inf))
            table.append([label, f"{x[best]:g}", estimate(rows[best].mean, rows[best].se)])
        least = min((y for line in lines for y in line.y if math.isfinite(y)), default=math.nan)
        return one_panel(lines, _widened(axes, [least]), table)

    return layout


def curves(*spans: tuple[int, int], collapse: float = -math.inf, window: int = 1) -> Layout:
    """Lays out learning curves, and a table of their means over each span of episodes.

    A run whose last ten episodes average below `collapse` would swamp the rest, so it is counted apart.
    """

    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        heads = [
            words("figures.one-episode", number=last)
            if first == last
            else words("figures.episode-span", first=first, last=last)
            for first, last in spans
        ]
        lines, drawn, notes = [], [], []
        table: Table = [["", *heads]]
        for label, (row,) in found:
            values = row.values.reshape(row.runs, -1)
            has_collapsed = (
                values[:, -10:].mean(axis=1) < collapse if values.size else np.zeros(row.runs, bool)
            )
            if has_collapsed.any():
                count, end = int(has_collapsed.sum()), float(values[:, -1].mean())
                notes.append(words("figures.collapsed", label=label, count=count, runs=row.runs, end=end))
                values = values[~has_collapsed]
            lines.append(Series(label, range(1, values.shape[1] + 1), *summarise(values)[:2]))
            key = words("figures.with-runs", label=label, runs=len(values)) if has_collapsed.any() else label
            drawn.append(_smoothed(lines[-1], window)._replace(label=key))
            table.append([label, *(mean_over(values, *span) for span in spans)])
        axes = _widened(axes, [y for line in drawn for y in line.y[-1:]])
        return one_panel(drawn, axes, table, *notes)._replace(data=lines)

    return layout


def _smoothed(line: Series, window: int) -> Series:
    """Takes a moving average, whose band is that of independent episodes."""
    if not 1 < window <= len(line.x) or line.se is None:
        return line
    weights = np.ones(window) / window
    x, y, variance = (np.convolve(each, weights, "valid") for each in (line.x, line.y, np.square(line.se)))
    return Series(line.label, x.tolist(), y.tolist(), np.sqrt(variance / window).tolist())


def mean_over(values: np.ndarray, first: int, last: int) -> str:
    part = values[:, first - 1 : last]
    return estimate(*summarise(part.mean(axis=1))[:2]) if part.size else "—"


def pulls(found: LabelledRows, axes: Plot) -> Drawing:
    """Lays out the rewards and the share of best pulls, and a table of both over the last 100 steps."""
    names = (words("figures.mean-reward"), words("plots.optimal"))
    panels, data = [], []
    for place, name in enumerate(names):
        lines = []
        for label, rows in found:
            values = rows[place].values.reshape(rows[place].runs, -1)
            lines.append(Series(label, range(1, values.shape[1] + 1), *summarise(values)[:2]))
        panels.append(axes._replace(series=lines, y_label=name))
        data += [line._replace(label=words("figures.part", label=line.label, part=name)) for line in lines]
    table: Table = [[words("figures.last-pulls"), *names]]
    for label, rows in found:
        table.append([label, *(mean_over(row.values.reshape(row.runs, -1), 901, 1000) for row in rows)])
    return Drawing(panels, data, aligned(table))


def weights_over_time(found: LabelledRows, axes: Plot) -> Drawing:
    """Gives each method a panel, with a line for each of Baird's eight weights."""
    names = [f"w{digit}" for digit in "₁₂₃₄₅₆₇₈"]
    panels, data = [], []
    table: Table = [[words("figures.at-the-end"), *names]]
    for label, rows in found:
        clock = "sweeps" if "sweeps" in rows[0].inputs else "steps"
        times, weights = [row.inputs[clock] for row in rows], np.array([sized(row, 8) for row in rows])
        lines = [Series(name, times, each.tolist()) for name, each in zip(names, weights.T, strict=True)]
        x_label = words("figures.sweeps") if clock == "sweeps" else words("figures.steps")
        panels.append(axes._replace(series=lines, title=label, x_label=x_label))
        data += [line._replace(label=words("figures.part", label=label, part=line.label)) for line in lines]
        table.append([label, *(f"{weight:.2f}" for weight in weights[-1])])
    return Drawing(panels, data, aligned(table))


def episodes_by_step(found: LabelledRows, axes: Plot) -> Drawing:
    ((label, (row,)),) = found
    steps, times = row.values.reshape(row.runs, -1), np.arange(0, 8001, 100)
    ended = np.array([np.searchsorted(run.cumsum(), times, side="right") for run in steps], dtype=float)
    ended[np.isnan(steps).any(axis=1)] = np.nan
    mean, se, _ = summarise(ended)
    progress = Series(words("figures.episodes-ended", label=label), times.tolist(), mean, se)
    lengths = Series(
        words("figures.steps-per-episode", label=label), range(1, steps.shape[1] + 1), *summarise(steps)[:2]
    )
    panels = [
        axes._replace(series=[progress._replace(label="")]),
        Plot(
            [lengths._replace(label="")], words("figures.episode"), words("figures.steps"), y_limits=(0, 100)
        ),
    ]
    table: Table = [[words("figures.episodes-by-step"), estimate(mean[-1], se[-1])]]
    table += [[words("figures.late-steps"), mean_over(steps, 401, 500)]]
    return Drawing(panels, [progress, lengths], aligned(table))
