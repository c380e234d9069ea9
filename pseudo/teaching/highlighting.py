"""A Pygments lexer, fed from the grammar's own tables. It takes any text, however broken."""

import re
from collections.abc import Iterable, Iterator

from pygments.lexer import Lexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    _TokenType,
    is_token_subtype,
)

from pseudo.library import BUILTINS
from pseudo.syntax import keywords
from pseudo.syntax.names import MARKS
from pseudo.syntax.scanner import SUPERSCRIPTS


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_LETTER = rf"[^\W\d{''.join(SUPERSCRIPTS)}ᵀ]"
_WORD = rf"{_LETTER}(?:{_LETTER}|[\d{MARKS}'’′″])*"
_HEADINGS = f"(?i:{_any_of(keywords.COMMENT_HEADINGS)})|{_any_of(keywords.CAPITAL_HEADINGS)}"
_TOKEN = re.compile(
    rf"""(?P<heading>^[ \t]*(?:{_HEADINGS})[ ]?[:：](?!=).*)
    |(?P<label>^[ \t]*(?:\d+[.:)]?|[a-z][.)])(?=[ \t]+(?:{_LETTER}|△)))
    |(?P<space>\n|[^\S\n]+)
    |(?P<comment>(?:{_any_of(keywords.COMMENT_MARKS)}).*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<big>(?:{_any_of(keywords.BIG_OPERATORS)})_(?=\{{|\w′?\s))
    |(?P<word>{_WORD}(?:(?:-{_WORD}){{1,8}}(?=[(\[])|(?=-)(?i:-(?:if|for|each|while|loop|to)\b))?)
    |(?P<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[{"".join(SUPERSCRIPTS)}]+)
    |(?P<text>"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|“[^”\n]*”?|‘[^’\n]*’?)
    |(?P<backslash>\\[A-Za-z]+)
    |(?P<sign>{_any_of(keywords.SIGNS)}|.)""",
    re.VERBOSE | re.MULTILINE,
)
_FIXED = {
    "heading": Comment.Special,
    "label": Name.Label,
    "space": Text.Whitespace,
    "comment": Comment,
    "big": Operator.Word,
    "number": Number,
    "text": String,
}
_ARROWS = [spelling for spelling, sign in keywords.SIGNS.items() if sign == "←"]
# After one of these a word such as `end` or `error` is a variable.
_AS_VARIABLE = re.compile(rf"[ \t]*(?:{_any_of([*_ARROWS, *keywords.UPDATES, '<-', '=', ','])})|[.\[]")
_OPERAND = re.compile(r"[ \t]+(?:[\w(⌊⌈|]|[-−]\S)")
_NEW_WORD = re.compile(rf"[ \t]+(?!(?:{_any_of(keywords.RESERVED)})\b){_LETTER}")
_STARTERS = keywords.OPENERS.union(
    keywords.DEFINITIONS, keywords.HEADERS, keywords.CLOSERS, keywords.COMMANDS
)
_BEFORE_STATEMENT = keywords.OPENERS | {"\n", ";", ":", "else", "repeat"}
_PUNCTUATION = {*keywords.BRACKETS, *keywords.BRACKETS.values(), ",", ";", ":", "."}


class PseudoLexer(Lexer):
    """Textbook pseudocode."""

    name = "Pseudo"
    aliases = ["pseudo"]  # noqa: RUF012
    filenames = ["*.pseudo"]  # noqa: RUF012
    mimetypes = ["text/x-pseudo"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        previous, statement = "\n", ""
        for match in _TOKEN.finditer(text):
            group, key = str(match.lastgroup), match[0].lower()
            if previous in _BEFORE_STATEMENT:
                statement = key
            if group == "word":
                token = _word(match, previous, statement)
            else:
                token = _FIXED.get(group) or _sign(match[0])
            yield match.start(), token, match[0]
            if key == "\n" or group not in ("space", "label", "comment"):
                previous = "name" if is_token_subtype(token, Name) else key


def _word(match: re.Match[str], previous: str, statement: str) -> _TokenType:
    key = match[0].lower()
    if keywords.SIGNS.get(previous) == ".":
        return Name.Attribute
    if key in keywords.WORD_OPERATORS or key == "not":
        return Operator.Word
    if key in keywords.RESERVED or _is_soft_keyword(match, previous, statement):
        return Keyword
    if key in keywords.CONSTANTS:
        return Keyword.Constant
    is_called = match.string.startswith("(", match.end())
    if key in BUILTINS and (is_called or key in keywords.BRACKETLESS or key == "length"):
        return Name.Builtin
    is_procedure = is_called and len(key) > 2 and key[0].isascii()
    return Name.Function if is_procedure or previous in keywords.DEFINITIONS else Name


def _is_soft_keyword(match: re.Match[str], previous: str, statement: str) -> bool:
    """These words are keywords only in their place, and variables elsewhere."""
    key, text, end = match[0].lower(), match.string, match.end()
    if _AS_VARIABLE.match(text, end):
        return False
    if key == "new":
        return bool(_NEW_WORD.match(text, end))
    if previous in _BEFORE_STATEMENT:
        return key in _STARTERS
    if previous == "end":
        return key in _STARTERS
    if keywords.HEADERS.get(statement) in ("for", "loop"):
        if previous == statement:
            return key in keywords.QUANTIFIERS or key == "forever"
        follows_operand = previous == "name" or previous[-1] in "0123456789)]⌋⌉"
        is_loop_word = key in keywords.LOOP_WORDS or key in ("from", "down")
        return is_loop_word and follows_operand and bool(_OPERAND.match(text, end))
    return statement == "let" and (key == "be" or previous == "be")


def _sign(text: str) -> _TokenType:
    symbol = keywords.BACKSLASH_SYMBOLS.get(text[1:], text) if text.startswith("\\") else text
    sign = keywords.SIGNS.get(keywords.LOOKALIKES.get(symbol, symbol))
    if sign is None:
        return Name if text.startswith("\\") else Text
    return Keyword.Constant if sign in "∞∅" else Punctuation if sign in _PUNCTUATION else Operator
