"""A sweep as plots: a panel for each measure."""

from collections.abc import Sequence

from pseudo.diagnostics import fault
from pseudo.experiments.results import Row, Sweep, described, shown
from pseudo.lowering.names import snake_case
from pseudo.plots import Plot, Series

# Values that span this ratio, and are far from evenly spaced, get a logarithmic axis.
_LOG_SPAN = 30


def plots_of(sweep: Sweep, x: str | None = None) -> list[Plot]:
    """A vector goes along the x axis. Otherwise `x` does: by default, the input with the most values."""
    across = _input_named(sweep, x) if x else max(sweep.varied, key=lambda n: _rank(sweep, n), default=None)
    plots = []
    for measure in dict.fromkeys(row.measure for row in sweep):
        rows = [row for row in sweep if row.measure == measure]
        is_vector = any(row.index is not None for row in rows)
        plot = _curves(sweep, rows) if is_vector else _points(sweep, rows, across)
        runs = f"mean of {sweep.runs:,} runs" if sweep.runs > 1 else ""
        plots.append(plot._replace(y_label=measure, title=runs))
    return plots


def _input_named(sweep: Sweep, name: str) -> str:
    names = list(dict.fromkeys(each for row in sweep for each in row.inputs))
    for each in (name, *(each for each in names if snake_case(each) == snake_case(name))):
        if each in names:
            return each
    raise fault(f"the sweep has no input {name} to put on the x axis", None, f"It has {', '.join(names)}.")


def _rank(sweep: Sweep, name: str) -> tuple[bool, int]:
    values = [row.inputs[name] for row in sweep if name in row.inputs]
    return len(values) == len(sweep) and _are_numbers(values), len(set(map(repr, values)))


def _are_numbers(values: Sequence[object]) -> bool:
    return all(type(value) in (int, float) and abs(value) < 1e300 for value in values)  # type: ignore[arg-type]


def _label(sweep: Sweep, row: Row, without: str | None) -> str:
    inputs = {name: row.inputs[name] for name in sweep.varied if name != without and name in row.inputs}
    has_programs = sweep[0].program != sweep[-1].program
    return ", ".join(filter(None, [row.program * has_programs, described(inputs)]))


def _curves(sweep: Sweep, rows: list[Row]) -> Plot:
    lines = [Series(_label(sweep, row, None), row.index, row.mean, row.se) for row in rows if row.index]
    is_episodic = any(word in rows[0].measure for word in ("errors", "returns", "steps"))
    return Plot(lines, "episode" if is_episodic else "index")


def _points(sweep: Sweep, rows: list[Row], across: str | None) -> Plot:
    values = [row.inputs.get(across, "—") if across else row.program for row in rows]
    names = [] if _are_numbers(values) else list(dict.fromkeys(map(shown, values)))
    lines: dict[str, list[tuple[float, float, float]]] = {}
    for row, value in zip(rows, values, strict=True):
        x = names.index(shown(value)) if names else value
        lines.setdefault(_label(sweep, row, across) if across else "", []).append((x, row.mean, row.se))
    series = [Series(label, *zip(*sorted(points), strict=True)) for label, points in lines.items()]
    xs = [] if names else sorted(set(values))
    is_log = len(xs) > 2 and xs[0] > 0 and xs[-1] > _LOG_SPAN * xs[0] and xs[len(xs) // 2] < xs[-1] / 4
    return Plot(series, across or "program", x_log=is_log, x_names=names)
