"""Writing to the terminal. Rich is imported only when there is something to style."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pseudo.diagnostics import Diagnostic, printable

if TYPE_CHECKING:
    from rich.console import Console


# A line as pieces of (text, Rich style). The style "ansi" marks text that we have coloured already.
Row = list[tuple[str, str]]
MOST_WIDTH = 80


def width() -> int:
    """The columns that a report may fill."""
    import shutil

    return max(min(shutil.get_terminal_size().columns, MOST_WIDTH), 40) if sys.stdout.isatty() else MOST_WIDTH


def can_show(text: str) -> bool:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding) == text


def is_styled(stderr: bool = False) -> bool:
    stream = sys.stderr if stderr else sys.stdout
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(stderr: bool = False) -> Console:
    """Plain when piped or with NO_COLOR. It reads no markup, so users' text stays text."""
    from rich.console import Console

    return Console(
        stderr=stderr, force_terminal=is_styled(stderr), markup=False, emoji=False, highlight=False
    )


def say(line: str) -> None:
    """Writes a line that may hold users' text."""
    sys.stdout.write(printable(line) + "\n")


def say_rows(rows: Iterable[Row]) -> None:
    if not is_styled():
        for row in rows:
            say("".join(text for text, _ in row).rstrip())
        return
    from rich.text import Text

    def piece(text: str, style: str) -> Text:
        return Text.from_ansi(text) if style == "ansi" else Text(printable(text), style)

    lines = (Text.assemble(*(piece(*each) for each in row)) for row in rows)
    console().print(Text("\n").join(lines), soft_wrap=True)


def note(line: str) -> None:
    """Tells the user something that is no part of the output."""
    sys.stdout.flush()
    sys.stderr.write(printable(line) + "\n")


def report(*diagnostics: Diagnostic) -> None:
    sys.stdout.flush()
    if not is_styled(stderr=True):
        sys.stderr.write("\n\n".join(map(str, diagnostics)) + "\n")
        return
    from rich.text import Text

    messages = (Text("\n").join(Text.assemble(*row) for row in each.rows()) for each in diagnostics)
    console(stderr=True).print(Text("\n\n").join(messages), soft_wrap=True)
