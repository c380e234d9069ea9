"""docs/builtins.md comes from the library. `PSEUDO_UPDATE=1 pytest tests/language` rewrites it."""

import io
import os
from pathlib import Path

import pytest

from pseudo.library import FAMILIES
from tests.cases import run, run_exported

PAGE = Path(__file__).parents[2] / "docs" / "builtins.md"
OPENING = """# Built-ins

Names ignore case, and a program's own procedure of the same name wins. `A.append(x)` is `append(A, x)`.
A function of one number also applies to a vector, entry by entry. A table whose keys are consecutive
integers serves wherever an array is only read. Signs such as `⌊ ⌋`, `·` and `∪` are in
[the language reference](language.md).

This page is made from the declarations in `pseudo/library/`, by
`PSEUDO_UPDATE=1 pytest tests/language/test_builtins.py`.
"""


def row(builtin):
    program, printed = builtin.example
    names = ", ".join(f"`{name}`" for name in builtin.names)
    cells = [
        names,
        str(builtin.doc),
        "<br>".join(f"`{line}`" for line in program.splitlines()),
        f"`{printed}`",
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def test_the_page_is_current():
    text = OPENING + "".join(
        f"\n## {family}\n\n| Name | Meaning | Example | Prints |\n|---|---|---|---|\n"
        + "".join(map(row, builtins))
        for family, builtins in FAMILIES.items()
    )
    if os.environ.get("PSEUDO_UPDATE"):
        PAGE.write_text(text, encoding="utf-8", newline="\n")
    assert PAGE.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    "builtin", [b for family in FAMILIES.values() for b in family], ids=lambda b: b.names[0]
)
def test_an_example_prints_what_it_says(builtin, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada\nAda\n"))
    program, printed = builtin.example
    assert run(program) == run_exported(program) == printed
