"""Hands the parser's tokens to Pygments. It takes any text, however broken."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, _TokenType

from pseudo.library import BUILTINS
from pseudo.source import Source
from pseudo.syntax import keywords
from pseudo.syntax.parser import Listing
from pseudo.syntax.roles import Lexeme, Role

_TOKEN_TYPES: dict[Role, _TokenType] = {
    "keyword": Keyword,
    "field": Name.Attribute,
    "constant": Keyword.Constant,
    "number": Number,
    "text": String,
    "operator": Operator,
    "word operator": Operator.Word,
    "punctuation": Punctuation,
    "label": Name.Label,
    "comment": Comment,
    "heading": Comment.Special,
    "unknown": Text,
}


@lru_cache(maxsize=1024)
def tokens_of(text: str) -> list[Lexeme]:
    """Gives the tokens at their offsets in `text`. A trace or a prompt asks for one line many times."""
    # A Source would drop these characters, and so move what follows them.
    padded = re.sub(r"\r(?=\n)|^\ufeff", " ", text)
    return Listing(Source(padded)).tokens


class PseudoLexer(Lexer):
    """Colours textbook pseudocode."""

    name = "Pseudo"
    aliases = ["pseudo"]  # noqa: RUF012
    filenames = ["*.pseudo"]  # noqa: RUF012
    mimetypes = ["text/x-pseudo"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        position, previous = 0, ""
        for token in tokens_of(text):
            yield from _gap(text, position, token.start)
            is_name = token.role == "name"
            token_type = _type_of_name(token, previous, text) if is_name else _TOKEN_TYPES[token.role]
            yield token.start, token_type, text[token.start : token.end]
            position, previous = token.end, token.key if token.role == "keyword" else ""
        yield from _gap(text, position, len(text))


def _gap(text: str, start: int, end: int) -> Iterator[tuple[int, _TokenType, str]]:
    if gap := text[start:end]:
        yield start, Text.Whitespace if gap.isspace() else Text, gap


def _type_of_name(name: Lexeme, previous_keyword: str, text: str) -> _TokenType:
    if previous_keyword in keywords.DEFINITIONS:
        return Name.Function
    is_called = text.startswith("(", name.end)
    if name.key in BUILTINS and (is_called or name.key in keywords.BRACKETLESS or name.key == "length"):
        return Name.Builtin
    return Name.Function if is_called and len(name.key) > 2 and name.key[0].isascii() else Name
