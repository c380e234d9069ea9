"""Breaks a fault's message between words, to fit a terminal."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from pseudo.catalogue import words
from pseudo.teaching.line_breaks import UNBROKEN

_QUOTED = re.compile(r" *\d* [│|] ")


def fitted_message(rows: Iterable[list[tuple[str, str]]], width: int) -> Iterator[Text]:
    """A quoted line is never broken, since it must stay above its underline."""
    for row in rows:
        line = Text.assemble(*row)
        if _QUOTED.match(line.plain):
            yield line
            continue
        lead = re.findall(f" *(?:{words('common.fix')}: )?", line.plain)[0]
        indent = " " * max(cell_len(lead), 2)
        breaks: list[int] = []
        for word in list(UNBROKEN.finditer(line.plain, len(lead)))[1:]:
            so_far = indent + line.plain[breaks[-1] : word.end()] if breaks else line.plain[: word.end()]
            if cell_len(so_far) > width:
                breaks.append(word.start())
        for place, part in enumerate(line.divide(breaks)):
            part.rstrip()
            yield Text(indent) + part if place else part
