"""`pseudo list`."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pseudo.cli import terminal
from pseudo.folders import ALGORITHMS

# The folders under algorithms/, in the book's order. `support` is no family: it holds what the others share.
FAMILIES = {
    "planning": "Dynamic programming",
    "monte_carlo": "Monte Carlo",
    "td": "One-step TD",
    "n_step": "n-step methods",
    "traces": "Eligibility traces",
    "gradients": "Gradient methods",
    "classic": "Classic algorithms",
    "environments": "Environments (env=NAME)",
    "features": "Features (features=NAME)",
}
NAME_COLUMN = 26


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(arguments: argparse.Namespace) -> int:
    terminal.say_rows(_rows(terminal.width()))
    return 0


def _rows(width: int) -> Iterator[terminal.Row]:
    others = sorted({path.parent.name for path in ALGORITHMS.glob("*/*.pseudo")} - {*FAMILIES, "support"})
    for folder in (*FAMILIES, *others):
        if paths := sorted((ALGORITHMS / folder).glob("*.pseudo")):
            yield [(FAMILIES.get(folder, folder.replace("_", " ").capitalize()), "bold")]
            yield from (row for path in paths for row in _entry(path, width))
            yield []
    yield [("`pseudo show NAME` gives one's source and inputs; `pseudo run NAME` runs it.", "dim")]


def _entry(path: Path, width: int) -> Iterator[terminal.Row]:
    name = f"  {path.stem}  "
    if len(name) > NAME_COLUMN:
        yield [(name, "cyan")]
        name = ""
    first_line = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("△").strip()
    for line in textwrap.wrap(first_line, width - NAME_COLUMN):
        yield [(name.ljust(NAME_COLUMN), "cyan"), (line, "")]
        name = ""
