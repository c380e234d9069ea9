"""Breaks a fault's message between words, to fit a terminal."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

# Short pieces of code stay whole.
_WORD = re.compile(r"(?:`[^`]{1,40}`|\S)+")
_LEAD = re.compile(r" *(?:fix: )?")
_QUOTED = re.compile(r" *\d* [│|] ")


def fitted_message(rows: Iterable[list[tuple[str, str]]], width: int) -> Iterator[Text]:
    """A quoted line is never broken, since it must stay above its underline."""
    for row in rows:
        line = Text.assemble(*row)
        if _QUOTED.match(line.plain):
            yield line
            continue
        indent = " " * max(len(_LEAD.findall(line.plain)[0]), 2)
        breaks: list[int] = []
        for word in list(_WORD.finditer(line.plain, len(indent)))[1:]:
            so_far = indent + line.plain[breaks[-1] : word.end()] if breaks else line.plain[: word.end()]
            if cell_len(so_far) > width:
                breaks.append(word.start())
        for place, part in enumerate(line.divide(breaks)):
            part.rstrip()
            yield Text(indent) + part if place else part
