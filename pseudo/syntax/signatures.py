"""Procedure headers: finding those with no keyword, and reducing each to `procedure Name(a, b)`."""

import re
from itertools import pairwise

from pseudo.syntax import keywords
from pseudo.syntax.clauses import Clause
from pseudo.syntax.tokens import ARROWS, Token, after_bracket, find, is_word, key_at, split


def mark_definitions(clauses: list[Clause]) -> None:
    """Turns each `Name(a, b)` that has a body into a procedure's header."""
    doubtful: list[Clause] = []  # These are calls if something else defines the name.
    uses = any(clause.tokens[0].key == "use" for clause in clauses)
    for clause, following in pairwise(clauses):
        if (
            clause.kind != "statement"
            or not clause.first
            or not following.first
            or not is_signature(clause.tokens)
        ):
            continue
        is_outermost = clause.column <= clauses[0].column
        starts_numbering = not clause.line.label and following.line.restarts
        is_indented = following.column > clause.column and following.kind not in (
            "else",
            "elseif",
            "until",
            "end",
        )
        has_body = is_indented or starts_numbering or following.kind == "begin"
        stands_apart = clause.line.after_blank or clause is clauses[0]
        if clause.tokens[-1].key == ":" or (has_body and is_outermost):
            clause.kind = "procedure"
        elif has_body or (is_outermost and stands_apart and _has_bounds(clause.tokens) and not uses):
            doubtful.append(clause)
    defined = {name_of(clause) for clause in clauses if clause.kind == "procedure"}
    for clause in doubtful:
        if name_of(clause) not in defined:
            clause.kind = "procedure"
            defined.add(name_of(clause))


def is_signature(tokens: list[Token]) -> bool:
    is_reserved = tokens[0].key in keywords.RESERVED and tokens[0].text not in ("Print", "PRINT")
    if not is_word(tokens, 0) or is_reserved or key_at(tokens, 1) != "(":
        return False
    end = after_bracket(tokens, 1)
    if [token.key for token in tokens[end:]] not in ([], [":"]):
        return False
    return end == 3 or all(
        is_word(formal, 0) and not find(formal, ("+", "-", "*", "/", "("))
        for formal in split(tokens[2 : end - 1])
    )


def _has_bounds(tokens: list[Token]) -> bool:
    return any(token.key == "…" and is_word(tokens, index + 1) for index, token in enumerate(tokens))


def is_caption(clause: Clause) -> bool:
    """Whether this is a title such as `Algorithm 2: Binary search`, which defines nothing."""
    tokens = clause.tokens
    if re.fullmatch(r"算法\d+", tokens[0].key) or [token.key for token in tokens] in (
        ["algorithm"],
        ["算法"],
    ):
        return find(tokens, ("(", "[", *ARROWS)) is None
    is_titled = tokens[0].key in ("algorithm", "算法") and key_at(tokens, 1) in ("<number>", ":")
    return clause.kind == "procedure" and is_titled and key_at(tokens, _name_index(tokens) + 1) != "("


def is_declaration(clause: Clause) -> bool:
    """Whether this only gives variables a type, as `integer i, j` and `DECLARE n : INTEGER` do."""
    word, *rest = clause.tokens
    if word.key not in _DECLARING or len(clause.line.tokens) > len(rest) + 2:
        return False
    colon = find(rest, (":", "as"))
    has_plain_type = colon is None or (len(rest) == colon + 2 and rest[-1].key in _DECLARING)
    return has_plain_type and all(len(name) == 1 and is_word(name, 0) for name in split(rest[:colon]))


def _name_index(tokens: list[Token]) -> int:
    if tokens[0].key not in keywords.DEFINITIONS or key_at(tokens, 1) == "(":
        return 0
    index = 1
    while index < len(tokens) - 1 and tokens[index].key in ("<number>", ":", "."):
        index += 1
    return index


def name_of(clause: Clause) -> str:
    token = clause.tokens[_name_index(clause.tokens)]
    return token.text.lower() if token.kind == "field" else token.key


def may_have_level_body(clause: Clause) -> bool:
    return _name_index(clause.tokens) > 0 or clause.tokens[-1].key == ":" or _has_bounds(clause.tokens)


def reduce(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """The header in base form, and any remark after it, such as `returns a solution`."""
    index = _name_index(tokens)
    name = tokens[index]
    keyword = tokens[0].as_sign(keywords.DEFINITIONS[tokens[0].key] if index else "procedure")
    head = [keyword, name.as_terminal("NAME") if name.kind in ("word", "field") else name]
    if key_at(tokens, index + 1) == "(":
        end = after_bracket(tokens, index + 1)
        head += [tokens[index + 1], *_formals(tokens[index + 2 : end - 1]), tokens[end - 1]]
    else:
        end = index + 1
        head += [name.as_sign("("), name.as_sign(")")]
    rest = tokens[end:]
    while rest and rest[-1].key in (":", ";", "is"):
        rest.pop()
    if key_at(rest, 0) in ("returns", ":", ".", "as"):
        return head, rest[rest[0].key != "returns" :]
    return head + rest, []


def _formals(tokens: list[Token]) -> list[Token]:
    """Parameters without their types: `A : list of items`, `int n`."""
    result: list[Token] = []
    position = 0
    for formal in split(tokens, (",", ";", "|")):
        position += len(formal) + 1
        formal = formal[: find(formal, (":", "as"))]
        while is_word(formal, 0) and is_word(formal, 1) and formal[0].key in _FORMAL_TYPES:
            formal = formal[1:]
        if [token.key for token in formal[1:]] == ["[", "]"]:
            formal = formal[:1]
        result += [formal[0].as_terminal("NAME"), *formal[1:]] if is_word(formal, 0) else formal
        if position <= len(tokens):
            separator = tokens[position - 1]
            result.append(separator.as_terminal("GIVEN") if separator.key == "|" else separator.as_sign(","))
    return result


_DECLARING = (keywords.TYPES - {"const", "initialize", "initialise"}) | {"declare", "char"}
# `var` is left out: it would promise that the caller sees an assignment.
_FORMAL_TYPES = (keywords.TYPES - {"var"}).union(
    keywords.ARRAY_NOUNS, keywords.COLLECTION_NOUNS, ("graph", "node", "vertex", "edge", "tree", "char")
)
