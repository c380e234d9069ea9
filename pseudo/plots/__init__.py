"""Plots are plain data, which can be drawn as terminal text or saved as a picture.

`draw` and `save` take one `Plot` or `Grid`, or several as panels, and `save` takes a `HeatMap` too.
Each imports its library when it is called.
"""

from pseudo.plots.data import LARGEST, Grid, HeatMap, Label, Panel, Plot, Series
from pseudo.plots.picture import check_format, format_of, save
from pseudo.plots.text import draw

__all__ = [
    "LARGEST",
    "Grid",
    "HeatMap",
    "Label",
    "Panel",
    "Plot",
    "Series",
    "check_format",
    "draw",
    "format_of",
    "save",
]
