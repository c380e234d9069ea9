"""Line plots as plain data, drawn as terminal text or saved as a picture.

`draw` and `save` take one `Plot`, or several as panels. Each imports its library when it is called.
"""

from pseudo.plots.data import Plot, Series
from pseudo.plots.picture import check_format, save
from pseudo.plots.text import draw

__all__ = ["Plot", "Series", "check_format", "draw", "save"]
