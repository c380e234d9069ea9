"""Tells a `//` comment from a `//` that was meant to divide."""

from pseudo.source import Source
from pseudo.syntax.clauses import Clause
from pseudo.syntax.names import fold
from pseudo.syntax.scanner import Scanner
from pseudo.syntax.tokens import CLOSING, Token, ends_operand, key_at
from pseudo.syntax.vocabulary import Vocabulary
from pseudo.syntax.wordings import WORDINGS

_ARITHMETIC = frozenset(
    {"+", "-", "*", "/", "^", "·", "mod", "div", ",", "to", "downto", "by", "…", "<<", ">>"}
)
_LOGIC = frozenset({"=", "==", "≠", "<", "≤", ">", "≥", "and", "or"})


def divides(clause: Clause, comment: Token, names: Vocabulary) -> bool:
    """Tells whether the comment would continue the clause's expression, using only numbers and variables."""
    before = [token for token in clause.tokens if token.start < comment.start]
    if comment.key != "//" or len(before) < 2 or not ends_operand(before[-1]) or before[-1].kind == "text":
        return False
    if any(
        token.key == ";" and before[-1].end <= token.start < comment.start for token in clause.line.tokens
    ):
        return False
    is_condition = clause.kind != "statement" or clause.tokens[0].key == "return"
    tokens = next(Scanner(Source(comment.text.replace("//", "/"))).rows(listing=False)).tokens
    wants_operand = True
    for index, token in enumerate(tokens):
        key = token.key
        if not wants_operand and key in ("do", "then", ":", ";") and (key != ":" or index == len(tokens) - 1):
            return True
        if key in ("(", "[", ".") or (wants_operand and key in ("-", "⌊", "⌈")):
            wants_operand = True
        elif wants_operand:
            if token.kind not in ("number", "field") and not _is_value(
                token, key_at(tokens, index + 1), names
            ):
                return False
            wants_operand = False
        elif key in _ARITHMETIC or (is_condition and key in _LOGIC):
            wants_operand = True
        elif key not in CLOSING and token.kind != "superscript":
            return False
    return not wants_operand


def _is_value(token: Token, following: str, names: Vocabulary) -> bool:
    if token.kind != "word":
        return False
    if following in ("(", "[") and token.key in WORDINGS.lists["numeric-function"]:
        return True
    return names.is_value(token.key) or all(
        part.isdecimal() or names.is_value(fold(part)) for part in token.text.split("-")
    )
