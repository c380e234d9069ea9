"""Says what a data file holds, whatever its format."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pseudo.diagnostics import PseudoError

WHOLE = "."
# Reading a file takes some ten times its size in memory.
MOST_BYTES = 200_000_000


class Contents(NamedTuple):
    """A file has named parts, or is one value as a whole. An object of plain JSON may be taken either way."""

    parts: Mapping[str, Any]
    is_one_value: bool = False
    whole: Any = None
    left_out: tuple[str, ...] = ()  # The results that could not be saved.
    # These stop an input that takes a part, or the `WHOLE`. That at None stops one that names neither.
    faults: Mapping[str | None, PseudoError] = {}
