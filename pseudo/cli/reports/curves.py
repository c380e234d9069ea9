"""Chooses what to plot of one run."""

from pseudo.api.result import Result
from pseudo.cli.reports.learning import Learning, as_lists, numbers
from pseudo.cli.reports.values import grid_panels
from pseudo.diagnostics import fault
from pseudo.plots import Panel, Plot, Series


def learning_curve(learning: Learning, most_points: int) -> Plot | None:
    """Plots the first record that changes from episode to episode, in means over blocks if it is long."""
    records = {"RMS error": learning.errors, "return": learning.returns, "steps": learning.steps}
    changing = (name for name, record in records.items() if len(set(record)) > 1)
    if not (name := next(changing, None) or next((name for name in records if len(records[name]) > 1), None)):
        return None
    record = records[name]
    size = -(-len(record) // most_points)
    blocks = {start: record[start : start + size] for start in range(0, len(record), size)}
    x = [start + len(block) for start, block in blocks.items()]
    series = Series("", x, [sum(block) / len(block) for block in blocks.values()])
    return Plot([series], "episode", f"{name} (mean of each {size:,} episodes)" if size > 1 else name)


def learning_plots(learning: Learning) -> list[Panel]:
    plots: list[Panel] = [curve] if (curve := learning_curve(learning, 1000)) else []
    if grids := grid_panels(learning):
        plots += grids
    elif learning.states:
        states = range(first := learning.first_index(), first + learning.states)
        series = [Series("V" if learning.v else "max Q", states, learning.values)]
        series += [Series("true", states, learning.true_v)] if learning.true_v else []
        plots.append(Plot(series, "state", "value"))
    return plots


def array_plots(result: Result) -> list[Plot]:
    """Makes a panel for each of the first few results that are arrays of numbers."""
    plots: list[Plot] = []
    for name in result:
        if len(plots) < 6 and (entries := numbers(as_lists(result.plain(name)))):
            first = next(iter(result.first_indices(name)), None)
            keys = result.raw[name] if isinstance(result.raw[name], dict) else [1]
            first = int(min(keys)) if first is None else first
            plots.append(Plot([Series("", range(first, first + len(entries)), entries)], "index", name))
    if not plots:
        raise fault(
            "this run has no array of numbers to plot", fix="end the program with `return` and an array"
        )
    return plots
