"""Saves plots as PNG, SVG or PDF."""

from __future__ import annotations

import io
import math
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pseudo.catalogue.languages import speaking
from pseudo.diagnostics import fault, printable
from pseudo.plots.data import COLOURS, Grid, HeatMap, Label, Panel, Plot, Series, with_gaps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Without their dates, the same plot makes the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LINE_STYLES = ("-", "--", ":", "-.")
_MOST_MARKED_POINTS = 12
_MOST_TICKS = 16
_MOST_WRITTEN_CELLS = 12  # Along either side of a heat map.


def format_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise fault("figures.wrong-ending", path=path)
    return suffix


def check_format(path: str | os.PathLike[str]) -> str:
    """Returns the format to save `path` in. Call it before long work, so that a wrong name costs nothing."""
    path, suffix = Path(path), format_of(path)
    if not path.parent.is_dir():
        raise fault("figures.no-folder", path=path, folder=path.parent)
    return suffix


def save(plots: Panel | Sequence[Panel], path: str | os.PathLike[str], title: Label = "") -> None:
    suffix = check_format(path)
    shown = [plots] if isinstance(plots, Panel) else list(plots)
    with speaking(None if _chinese_fonts() else "en"):
        Path(path).write_bytes(_picture(shown, str(title), suffix))


def _picture(shown: list[Panel], title: str, suffix: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if len(shown) == 1 and title and shown[0].title:  # Two titles would have different centres.
        shown, title = [shown[0]._replace(title=f"{title}\n{shown[0].title}")], ""
    columns = 2 if len(shown) == 4 else min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    picture = io.BytesIO()
    with rc_context({"text.usetex": False, "svg.hashsalt": "pseudo"}), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        figure = Figure(figsize=(1.4 + 5.8 * columns, 4.4 * rows), dpi=150, layout="constrained")
        for place, plot in enumerate(shown, 1):
            axes = figure.add_subplot(rows, columns, place)
            if isinstance(plot, Grid):
                _draw_grid(axes, plot)
            elif isinstance(plot, HeatMap):
                _draw_heat_map(axes, plot)
            else:
                _draw_panel(axes, plot)
        if title:
            figure.suptitle(printable(title), **_as_text(title))
        figure.savefig(picture, format=suffix, metadata=_METADATA[suffix])
    return picture.getvalue()


def _draw_grid(axes: Axes, grid: Grid) -> None:
    rows, columns = len(grid.cells), len(grid.cells[0])
    shades = [with_gaps(row) for row in grid.shades or [[None] * columns] * rows]
    # Pale enough for black text on every shade.
    axes.pcolormesh(shades, cmap="Blues", alpha=0.55)
    axes.set(aspect="equal", xlim=(0, columns), ylim=(rows, 0), xticks=[], yticks=[])
    axes.hlines(range(rows), 0, columns, color="#bbbbbb", linewidth=0.7)
    axes.vlines(range(columns), 0, rows, color="#bbbbbb", linewidth=0.7)
    if grid.x_label or grid.y_label:
        _number_cells(axes, range(rows), range(columns))
    _label(axes, grid)
    longest = max(len(line) for row in grid.cells for cell in row for line in cell.split("\n"))
    size = min(min(400 / columns, 270 / rows) * 1.3 / max(longest, 3), 14)
    for y, row in enumerate(grid.cells):
        for x, cell in enumerate(row):
            axes.text(
                x + 0.5, y + 0.5, printable(cell), ha="center", va="center", size=size, **_as_text(cell)
            )


def _draw_heat_map(axes: Axes, matrix: HeatMap) -> None:
    import numpy as np

    entries = np.array([with_gaps(row) for row in matrix.entries])
    height, width = entries.shape
    image = axes.imshow(entries, aspect="auto", extent=(0, width, height, 0), interpolation_stage="data")
    axes.figure.colorbar(image, ax=axes)
    _number_cells(axes, matrix.rows, matrix.columns)
    _label(axes, matrix)
    if max(height, width) <= _MOST_WRITTEN_CELLS:
        low, high = image.get_clim()
        for (y, x), entry in np.ndenumerate(entries):
            if not math.isnan(entry):
                colour = "black" if entry > 0.4 * low + 0.6 * high else "white"
                text = f"{entry:z.{5 if entry % 1 == 0 else 3}g}"
                axes.text(
                    x + 0.5, y + 0.5, text, ha="center", va="center", size=min(80 / width, 10), c=colour
                )


def _number_cells(axes: Axes, rows: range, columns: range) -> None:
    """Writes round indices at the middles of their cells, which are each one unit wide."""
    from matplotlib.ticker import MaxNLocator

    for axis, indices in ((axes.yaxis, rows), (axes.xaxis, columns)):
        shown = list(indices[:_MOST_TICKS])
        if len(indices) > _MOST_TICKS:
            round_ones = MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]).tick_values(
                indices[0], indices[-1]
            )
            shown = [index for index in map(int, round_ones) if index in indices]
        axis.set_ticks([index - indices.start + 0.5 for index in shown], list(map(str, shown)))


def _label(axes: Axes, panel: Panel) -> None:
    axes.set_title(printable(str(panel.title)), wrap=False, **_as_text(panel.title))
    axes.set_xlabel(printable(str(panel.x_label)), **_as_text(panel.x_label))
    axes.set_ylabel(printable(str(panel.y_label)), **_as_text(panel.y_label))


def _draw_panel(axes: Axes, plot: Plot) -> None:
    axes.set(xscale="log" if plot.x_log else "linear", yscale="log" if plot.y_log else "linear")
    lines = [_draw_series(axes, plot, series, place) for place, series in enumerate(plot.series)]
    axes.set_xlim(*plot.x_limits)
    axes.set_ylim(*plot.y_limits)
    _label(axes, plot)
    if names := [printable(name) for name in plot.x_names]:
        turn = 90 if len(names) * max(map(len, names)) > 70 else 0
        axes.set_xticks(range(len(names)), names, rotation=turn, **_as_text("".join(names)))
    elif not plot.x_log and all(x % 1 == 0 for series in plot.series for x in with_gaps(series.x)):
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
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
            text.set(text=printable(str(label)), **_as_text(label))


def _draw_series(axes: Axes, plot: Plot, series: Series, place: int) -> Any:
    import numpy as np

    turn, colour = divmod(place, len(COLOURS))
    x, y = np.array(with_gaps(series.x, plot.x_log)), np.array(with_gaps(series.y, plot.y_log))
    if series.se is not None:
        se = np.array(with_gaps(series.se))
        axes.fill_between(x, y - se, y + se, color=COLOURS[colour], alpha=0.2, linewidth=0)
    # A point between two gaps has no line to show it.
    is_gap = np.pad(np.isnan(x + y), 1, constant_values=True)
    marked = ~is_gap[1:-1] & ((is_gap[:-2] & is_gap[2:]) | (len(x) <= _MOST_MARKED_POINTS or plot.is_dotted))
    marker: dict[str, Any] = {"marker": "o", "markersize": 3.5, "markevery": marked} if marked.any() else {}
    style = "none" if plot.is_dotted else _LINE_STYLES[turn % len(_LINE_STYLES)]
    return axes.plot(x, y, color=COLOURS[colour], linestyle=style, linewidth=1.6, **marker)[0]


def _as_text(text: Label) -> dict[str, Any]:
    """These settings show `text` as it is: `$` opens no formula, and Chinese gets an installed font."""
    fonts = [] if str(text).isascii() else _chinese_fonts()
    return {"parse_math": False, "family": ["DejaVu Sans", *fonts[:1]]}


def _chinese_fonts() -> list[str]:
    from matplotlib.font_manager import fontManager

    marks = ("CJK", "YaHei", "PingFang", "Heiti", "WenQuanYi")
    return sorted({font.name for font in fontManager.ttflist if any(mark in font.name for mark in marks)})
