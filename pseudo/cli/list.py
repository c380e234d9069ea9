"""`pseudo list` names the shipped programs, family by family."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pseudo.catalogue import words
from pseudo.cli import terminal
from pseudo.folders import ALGORITHMS

# These folders are in the book's order. `support` is no family: it holds what the others share.
FAMILIES = {
    "bandits": words("reports.family-bandits"),
    "planning": words("reports.family-planning"),
    "monte_carlo": words("reports.family-monte-carlo"),
    "td": words("reports.family-td"),
    "n_step": words("reports.family-n-step"),
    "dyna": words("reports.family-dyna"),
    "approximation": words("reports.family-approximation"),
    "traces": words("reports.family-traces"),
    "gradients": words("reports.family-gradients"),
    "classic": words("reports.family-classic"),
    "environments": words("reports.family-environments"),
    "features": words("reports.family-features"),
    "phrasebooks": words("reports.family-phrasebooks"),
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
            yield [(str(FAMILIES.get(folder, folder.replace("_", " ").capitalize())), "bold")]
            yield from (row for path in paths for row in _entry(path, width))
            yield []
    yield [(str(words("reports.after-list")), "dim")]


def _entry(path: Path, width: int) -> Iterator[terminal.Row]:
    name = f"  {path.stem}  "
    if len(name) > NAME_COLUMN:
        yield [(name, "cyan")]
        name = ""
    first_line = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("△").strip()
    for line in textwrap.wrap(first_line, width - NAME_COLUMN):
        yield [(name.ljust(NAME_COLUMN), "cyan"), (line, "")]
        name = ""
