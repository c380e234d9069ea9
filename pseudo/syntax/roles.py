"""Says what part each token plays, as the parser read it. Highlighting and the REPL rely on this."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pseudo.source import Source, Span
from pseudo.syntax import declarations, keywords
from pseudo.syntax.clause_parser import ClauseParser
from pseudo.syntax.clauses import Clause
from pseudo.syntax.rewording import starts_with_name
from pseudo.syntax.scanner import HEADING, Row, Scanner
from pseudo.syntax.tokens import Token, key_at

Role = Literal[
    "keyword", "name", "field", "constant", "number", "text", "operator", "word operator", "punctuation",
    "label", "comment", "heading", "unknown",
]  # fmt: skip

_PUNCTUATION = frozenset({*keywords.BRACKETS, *keywords.BRACKETS.values(), ",", ";", ":", "."})
_BY_KIND: dict[str, Role] = {
    "field": "field",
    "number": "number",
    "superscript": "number",
    "text": "text",
    "label": "label",
    "comment": "comment",
}
# A run of letters may hold several of these terminals, as `n-1` and `γλ` do.
_BY_TERMINAL: dict[str, Role] = {
    "NAME": "name",
    "BRACKETLESS": "name",
    "CONSTANT": "constant",
    "BIG": "word operator",
    "∇": "word operator",
    "∇_": "word operator",
    "NUMBER": "number",
    "-": "operator",
}


class Lexeme(NamedTuple):
    """A lexeme is the token at `text[start:end]`. Its `key` is a folded word, or a sign's base spelling."""

    start: int
    end: int
    role: Role
    key: str


def lexemes(source: Source, rows: list[Row], clauses: list[Clause], parser: ClauseParser) -> list[Lexeme]:
    words: dict[Token, list[Lexeme]] = {}
    for clause in clauses:
        words.update(_words_of(clause, parser))
    found: list[Lexeme] = []
    for row in rows:
        for token in (*filter(None, [row.label]), *row.tokens, *row.comments):
            found += words.get(token) or [Lexeme(token.start, token.end, _role(token, row), token.key)]
        if row.tokens and row.tokens[-1].text == "/*":
            found[-1 - len(row.comments)] = Lexeme(row.tokens[-1].start, len(source.text), "comment", "/*")
    # Each line of a `/* */` comment is a token with the span of the whole.
    return sorted(set(found))


def lexemes_of_definitions(definitions: list[Span]) -> Iterator[Lexeme]:
    """A phrasebook's lines are not parsed with the rest, so their words are told by their look.

    A pattern's own words are keywords, and its slots are names.
    """
    for span in definitions:
        rows = list(Scanner(Source(span.text)).rows(listing=False))
        is_pattern = rows[0].tokens[0].key in ("phrase", "otherwise")
        in_slot = False
        for row in rows:
            for token in (*row.tokens, *row.comments):
                in_slot = token.key == "<" or (in_slot and token.key != ">")
                is_pattern &= token.key != "≐"
                role = "operator" if token.kind == "unknown" else _role(token, row)
                is_keyword = token.key in keywords.RESERVED or (is_pattern and not in_slot)
                if token.kind == "word" and (is_keyword or token is rows[0].tokens[0]):
                    role = "keyword"
                yield Lexeme(span.start + token.start, span.start + token.end, role, token.key)
            is_pattern = False


def _role(token: Token, row: Row) -> Role:
    """Gives the role of a token that is no word, or of a word that is in no clause."""
    if token.kind == "sign":
        return (
            "constant"
            if token.key in ("∞", "∅")
            else "punctuation"
            if token.key in _PUNCTUATION
            else "operator"
        )
    if token.kind == "word":
        is_type = token is row.tokens[0] and token.key in keywords.TYPES
        return "keyword" if is_type or token.key in keywords.STATEMENT_WORDS else "name"
    if token.kind == "unclosed":
        return "text"
    return "heading" if token.key == HEADING else _BY_KIND.get(token.kind, "unknown")


def _words_of(clause: Clause, parser: ClauseParser) -> Iterator[tuple[Token, list[Lexeme]]]:
    """A word is a keyword unless it came through rewording, and then the terminals, as something else."""
    is_parsed = clause in parser.statements
    is_keywords_only = clause.kind in ("end", "else", "repeat", "loop", *keywords.OPENERS)
    kept = parser.base_forms.get(clause, [] if is_keywords_only else clause.tokens)
    unchanged = {token.start for token in kept if token.kind == "word" or token.key == "NAME"}
    pieces: dict[int, Token] = {}
    for terminal in parser.terminals.get(clause, ()) if is_parsed else ():
        if terminal.key in _BY_TERMINAL:
            pieces.setdefault(terminal.start, terminal)
    first = declarations.without_types(clause.tokens)[1] if clause.kind == "statement" else clause.tokens
    is_verb = first[0].key in keywords.STATEMENT_WORDS and not starts_with_name(
        first, parser.names.procedures
    )
    for index, token in enumerate(clause.tokens):
        if token.kind != "word" or token.start == token.end:  # A type that two clauses share is written once.
            continue
        role: Role = "keyword"
        if token.key in keywords.WORD_OPERATORS or token.key == "not":
            role = "word operator"
        if token is first[0] and is_verb and not (clause.kind == "procedure" and token.start in unchanged):
            role = "keyword"
        elif token.start in pieces and token.start in unchanged:
            yield token, list(_pieces_of(token, pieces))
            continue
        elif not is_parsed and token.start in unchanged and token.key not in keywords.RESERVED:
            role = _role_of_unread(token, key_at(clause.tokens, index + 1))
        yield token, [Lexeme(token.start, token.end, role, token.key)]


def _role_of_unread(word: Token, following: str) -> Role:
    """A line with a fault has no terminals to go by, as while it is still being typed."""
    if word.key in keywords.CONSTANTS:
        return "constant"
    return "word operator" if word.key.endswith("_") and following == "{" else "name"


def _pieces_of(word: Token, pieces: dict[int, Token]) -> Iterator[Lexeme]:
    starts = [start for start in range(word.start, word.end) if start in pieces]
    for start, end in zip(starts, [*starts[1:], word.end], strict=True):
        piece = pieces[start]
        yield Lexeme(start, end, _BY_TERMINAL[piece.key], word.key if len(starts) == 1 else piece.text)
