"""Writing to the terminal. Rich is imported only when there is something to style."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from pseudo.diagnostics import Diagnostic, printable

if TYPE_CHECKING:
    from rich.console import Console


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
