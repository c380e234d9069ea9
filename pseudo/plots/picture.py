"""Saves plots as PNG, SVG or PDF."""

from __future__ import annotations

import io
import math
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pseudo.diagnostics import fault, printable
from pseudo.plots.data import COLOURS, Grid, Panel, Plot, Series, panels, with_gaps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Without their dates, the same plot makes the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LINE_STYLES = ("-", "--", ":", "-.")
_MOST_MARKED_POINTS = 12


def format_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise fault(f"cannot save a plot as {path}", fix="end the name with .png, .svg or .pdf")
    return suffix


def check_format(path: str | os.PathLike[str]) -> str:
    """Returns the format to save `path` in. Call it before long work, so that a wrong name costs nothing."""
    path, suffix = Path(path), format_of(path)
    if not path.parent.is_dir():
        raise fault(f"cannot save a plot as {path}: there is no folder {path.parent}")
    return suffix


def save(plots: Panel | Sequence[Panel], path: str | os.PathLike[str], title: str = "") -> None:
    suffix = check_format(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    shown = panels(plots)
    if len(shown) == 1 and title and shown[0].title:  # Two titles would have different centres.
        shown, title = [shown[0]._replace(title=f"{title}\n{shown[0].title}")], ""
    columns = len(shown) if len(shown) <= 3 else math.ceil(math.sqrt(len(shown)))
    rows = math.ceil(len(shown) / columns)
    picture = io.BytesIO()
    with rc_context({"text.usetex": False, "svg.hashsalt": "pseudo"}), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        figure = Figure(figsize=(1.4 + 5.8 * columns, 4.4 * rows), dpi=150, layout="constrained")
        for place, plot in enumerate(shown, 1):
            axes = figure.add_subplot(rows, columns, place)
            if isinstance(plot, Grid):
                _draw_grid(axes, plot)
            else:
                _draw_panel(axes, plot)
        if title:
            figure.suptitle(printable(title), **_as_text(title))
        figure.savefig(picture, format=suffix, metadata=_METADATA[suffix])
    Path(path).write_bytes(picture.getvalue())


def _draw_grid(axes: Axes, grid: Grid) -> None:
    rows, columns = len(grid.cells), len(grid.cells[0])
    shades = [with_gaps(row) for row in grid.shades or [[None] * columns] * rows]
    # Pale enough for black text on every shade.
    axes.pcolormesh(shades, cmap="Blues", alpha=0.55)
    axes.set(aspect="equal", xlim=(0, columns), ylim=(rows, 0), xticks=range(columns), yticks=range(rows))
    axes.tick_params(length=0, labelbottom=False, labelleft=False)
    axes.grid(color="#bbbbbb", linewidth=0.7)
    axes.set_title(printable(grid.title), **_as_text(grid.title))
    longest = max(len(line) for row in grid.cells for cell in row for line in cell.split("\n"))
    size = min(min(400 / columns, 270 / rows) * 1.3 / max(longest, 3), 14)
    for y, row in enumerate(grid.cells):
        for x, cell in enumerate(row):
            axes.text(
                x + 0.5, y + 0.5, printable(cell), ha="center", va="center", size=size, **_as_text(cell)
            )


def _draw_panel(axes: Axes, plot: Plot) -> None:
    axes.set(xscale="log" if plot.x_log else "linear", yscale="log" if plot.y_log else "linear")
    lines = [_draw_series(axes, plot, series, place) for place, series in enumerate(plot.series)]
    axes.set_xlim(*plot.x_limits)
    axes.set_ylim(*plot.y_limits)
    axes.set_title(printable(plot.title), wrap=False, **_as_text(plot.title))
    axes.set_xlabel(printable(plot.x_label), **_as_text(plot.x_label))
    axes.set_ylabel(printable(plot.y_label), **_as_text(plot.y_label))
    if names := [printable(name) for name in plot.x_names]:
        axes.set_xticks(range(len(names)), names, **_as_text("".join(names)))
    elif not plot.x_log and all(x % 1 == 0 for series in plot.series for x in with_gaps(series.x)):
        axes.locator_params(axis="x", integer=True)
    axes.grid(color="#e6e6e6", linewidth=0.7)
    axes.spines[["top", "right"]].set_visible(False)
    if named := [(line, each.label) for line, each in zip(lines, plot.series, strict=True) if each.label]:
        # The labels are set afterwards, since a legend drops one that starts with an underscore.
        legend = axes.legend(
            [line for line, _ in named],
            ["series"] * len(named),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            ncols=math.ceil(len(named) / 18),
        )
        for text, (_, label) in zip(legend.get_texts(), named, strict=True):
            text.set(text=printable(label), **_as_text(label))


def _draw_series(axes: Axes, plot: Plot, series: Series, place: int) -> Any:
    import numpy as np

    turn, colour = divmod(place, len(COLOURS))
    x, y = np.array(with_gaps(series.x, plot.x_log)), np.array(with_gaps(series.y, plot.y_log))
    if series.se is not None:
        se = np.array(with_gaps(series.se))
        axes.fill_between(x, y - se, y + se, color=COLOURS[colour], alpha=0.2, linewidth=0)
    # A point between two gaps has no line to show it.
    is_gap = np.pad(np.isnan(x + y), 1, constant_values=True)
    marked = ~is_gap[1:-1] & ((is_gap[:-2] & is_gap[2:]) | (len(x) <= _MOST_MARKED_POINTS))
    marker: dict[str, Any] = {"marker": "o", "markersize": 3.5, "markevery": marked} if marked.any() else {}
    style = _LINE_STYLES[turn % len(_LINE_STYLES)]
    return axes.plot(x, y, color=COLOURS[colour], linestyle=style, linewidth=1.6, **marker)[0]


def _as_text(text: str) -> dict[str, Any]:
    """These settings show `text` as it is: `$` opens no formula, and Chinese gets an installed font."""
    from matplotlib.font_manager import fontManager

    marks = ("CJK", "YaHei", "PingFang", "Heiti", "WenQuanYi")
    fonts = [] if text.isascii() else fontManager.ttflist
    wide = {font.name for font in fonts if any(mark in font.name for mark in marks)}
    return {"parse_math": False, "family": ["DejaVu Sans", *sorted(wide)[:1]]}
