"""Breaks and pads plain text by its width on a terminal, where a Chinese character takes two columns."""

import re
import textwrap

from rich.cells import cell_len, chop_cells

# A line may break between any two of these. Chinese has no spaces, and its punctuation holds to a neighbour.
UNBROKEN = re.compile(
    r"[（“]*(?:[\u4e00-\u9fff]|(?:`[^`]{1,40}`|[^\s\u4e00-\u9fff，。；：、？）（])+|\S)[，。；：、？）”]*"
)


def wrap(text: str, width: int, break_on_hyphens: bool = True) -> list[str]:
    if cell_len(text) <= len(text):
        return textwrap.wrap(text, width, break_on_hyphens=break_on_hyphens)
    starts = [0]
    for piece in list(UNBROKEN.finditer(text))[1:]:
        if cell_len(text[starts[-1] : piece.end()]) > width:
            starts.append(piece.start())
    lines = (text[start:stop].rstrip() for start, stop in zip(starts, [*starts[1:], None], strict=True))
    return [part for line in lines for part in chop_cells(line, width)]


def padded(text: str, width: int) -> str:
    """Aligns `text` to the right of a column."""
    return " " * (width - cell_len(text)) + text
