"""The walk of the syntax tree asks a `Markup` for each piece and gives a `Box`, so it knows no format."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

Role = Literal["keyword", "variable", "procedure", "builtin", "number", "string"]
Construct = Literal[
    "statement", "note", "gap", "procedure", "function", "if", "else if", "else", "while", "for", "for each",
    "repeat", "until", "deeper", "end",
]  # fmt: skip


def is_chinese(name: str) -> bool:
    """A Chinese name is set upright, as Chinese has no italics or small capitals."""
    return bool(re.search("[\u3400-\u9fff]", name))


class Markup(Protocol):
    """Only `word` takes users' text. The other methods take fixed signs, or markup already made."""

    def word(self, text: str, role: Role) -> str: ...

    def sign(self, sign: str) -> str:
        """Sets a bracket, a prefix or a symbol, with no space around it."""

    def infix(self, sign: str) -> str: ...

    def space(self, thin: bool = False) -> str:
        """A line may break at a full space."""

    def scripts(self, base: str, below: str = "", above: str = "") -> str: ...

    def root(self, inner: str) -> str: ...

    def big_operator(self, operator: str, below: str, above: str) -> str: ...


class BoxRow(NamedTuple):
    """`code` is markup, and `comment` is plain text.

    The `code` of an "end" row is the construct that it closes. A "deeper" row shows nothing: it opens a
    block under a statement, such as a phrase, that is set in its own words.
    """

    construct: Construct
    depth: int
    code: str = ""
    comment: str = ""
    number: int | None = None


class Box(NamedTuple):
    title: str
    description: Sequence[str]
    uses: Sequence[str]
    inputs: Sequence[BoxRow]
    rows: Sequence[BoxRow]
