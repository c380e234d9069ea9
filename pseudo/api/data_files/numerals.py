"""Reads the numbers in a column of cells, whether its decimal mark is a point or a comma."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]
MARKS: tuple[Mark, Mark] = (".", ",")


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{grouping} '’])\d{{3}}(?:(?P=gap)\d{{3}}){{0,99}}"
    return re.compile(
        rf"[-+]?(?:(?:\d{{1,4000}}|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_ENDLESS = re.compile(r"[-+]?(?:∞|inf|infinity)", re.IGNORECASE)


def number_in(cell: str, mark: Mark) -> float | None:
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
    if _PATTERNS[mark].fullmatch(text):
        text = text.translate(_TO_PYTHON[mark])
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return (-math.inf if text[0] == "-" else math.inf) if _ENDLESS.fullmatch(text) else None


def is_numeral(cell: str) -> bool:
    return any(number_in(cell, mark) is not None for mark in MARKS)


def marks_shown(cells: Iterable[str]) -> set[Mark]:
    """Gives the marks that some cell can only be read with. `1,234` shows neither."""
    shown: set[Mark] = set()
    for cell in cells:
        if ("." in cell or "," in cell) and len(
            fits := [m for m in MARKS if number_in(cell, m) is not None]
        ) == 1:
            shown.update(fits)
    return shown
