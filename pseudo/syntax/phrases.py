"""Rewrites the ways of wording a statement into the one that the grammar reads.

Keywords come out as signs, so that the same word elsewhere in the clause can still be a name.
"""

from collections.abc import Collection

from pseudo.diagnostics import fault
from pseudo.source import Source
from pseudo.syntax import declarations, keywords, signatures
from pseudo.syntax.clauses import Clause, is_assigned
from pseudo.syntax.messages import prose
from pseudo.syntax.nouns import ARTICLES, STRUCTURES, only_names_items, singular, structure_named
from pseudo.syntax.tokens import (
    ARROWS,
    Token,
    after_bracket,
    after_place,
    after_target,
    ends_operand,
    find,
    is_word,
    key_at,
    outermost,
    span_of,
    split,
)

_FILLING = frozenset({"of", "initialized", "initialised", "filled", "with", "to", "all"})
_TRANSFERS = {
    **dict.fromkeys(("append", "add"), ("to",)),
    **dict.fromkeys(("push", "enqueue"), ("on", "onto", "to", "in", "into")),
    **dict.fromkeys(("remove", "delete"), ("from",)),
    "copy": ("to", "into"),
}
_MEMBERS = frozenset({"element", "item", "member", "entry", "character"})


def reword(clause: Clause, source: Source, procedures: Collection[str], made: Collection[str]) -> list[Token]:
    """`made` are the words that follow `new` anywhere in the file."""
    tokens, kind = list(clause.tokens), clause.kind
    if kind == "procedure":
        return signatures.reduce(tokens).tokens
    if kind == "loop":
        return [tokens[0].as_sign(kind)]
    if kind == "for":
        return [tokens[0].as_sign(kind), *_for(tokens[1:], source, made)]
    if kind != "statement":
        return [tokens[0].as_sign("if" if kind == "elseif" else kind), *tokens[1:]]
    _, tokens = declarations.without_types(tokens)
    if rewritten := _new_array(tokens) or _transfer(tokens, procedures):
        return rewritten
    command = keywords.COMMANDS.get(tokens[0].key)
    is_call = key_at(tokens, 1) == "(" and tokens[0].key in procedures and command != "return"
    if command is None or is_call or key_at(tokens, 1) == "." or is_assigned(tokens, 0):
        return _assignment(tokens)
    return _command(command, tokens[0], tokens[1:])


def _new_array(tokens: list[Token]) -> list[Token]:
    """`A ← new array[1..n]` and `A ← array of size n`, as `let` would say them."""
    if key_at(tokens, 1) not in ARROWS or not is_word(tokens, 0):
        return []
    at = next((index for index in range(2, len(tokens)) if tokens[index].key not in ARTICLES), 0)
    if tokens[at].key not in keywords.ARRAY_NOUNS:
        return []
    head, tail = [tokens[0].as_sign("create"), tokens[0]], tokens[at + 1 :]
    noun = [tokens[1].as_sign("be"), _noun(tokens[at : at + 1])]
    if key_at(tail, 0) == "of":
        return [*head, *noun, *_size(tail)] if key_at(tail, 1) in ("size", "length") else []
    has_bounds = key_at(tail, 0) == "[" and any(token.key == "…" for token in tail)
    return [*head, *tail, *noun] if has_bounds and tokens[at - 1].key == "new" else []


def _transfer(tokens: list[Token], procedures: Collection[str]) -> list[Token]:
    """`append x to L` as `append(L, x)`, and `copy A[1…k] to B[1…k]` as an assignment."""
    verb = tokens[0]
    if verb.key not in _TRANSFERS or verb.key in procedures or is_assigned(tokens, 0):
        return []
    joint = find(tokens, _TRANSFERS[verb.key], 2)
    if joint is None or not is_word(tokens, joint + 1) or after_place(tokens, joint + 1) != len(tokens):
        return []
    item, place, last = tokens[1:joint], tokens[joint + 1 :], tokens[-1]
    if verb.key == "copy":
        return [*place, tokens[joint].as_sign("←"), *item] if last.key == "]" else []
    return [verb, verb.as_sign("("), *place, tokens[joint].as_sign(","), *item, last.as_sign(")")]


def _printed(tokens: list[Token]) -> list[Token]:
    """`print "from" s "to" v` needs no commas, since a string is never a factor."""
    result: list[Token] = []
    outer = set(outermost(tokens))
    for index, token in enumerate(tokens):
        if index and index in outer and ends_operand(before := tokens[index - 1]) and before.key != "|":
            is_value = token.kind in ("word", "number") and token.key not in keywords.RESERVED
            if token.kind == "text" or (before.kind == "text" and is_value):
                result.append(token.as_sign(","))
        result.append(token)
    return result


def _inclusive_colons(tokens: list[Token]) -> list[Token]:
    """In the bounds of a new array, `0 : n` can only include both ends."""
    return [token.as_sign("…") if token.key == ":" else token for token in tokens]


def _command(command: str, word: Token, rest: list[Token]) -> list[Token]:
    if command in ("break", "continue"):
        return [word.as_terminal("JUMP", command), *rest]
    if command == "exchange":
        return _exchange(word, rest)
    if command in ("increment", "decrement") and is_word(rest, 0):
        update = word.as_terminal("UPDATE", "+" if command == "increment" else "-")
        end = after_place(rest, 0)
        amount = (
            rest[end + 1 :]
            if key_at(rest, end) == "by"
            else [rest[-1].as_terminal("NUMBER", "1"), *rest[end:]]
        )
        return [*rest[:end], update, *amount]
    if command == "set" and key_at(rest, end := after_target(rest, 0)) in ("to", *ARROWS):
        return [*rest[:end], rest[end].as_sign("←"), *rest[end + 1 :]]
    if command == "let":
        tokens = _let(rest)
        if any(token.key == "NOUN" for token in tokens):
            return [word.as_sign("create"), *_inclusive_colons(tokens)]
        return [word.as_sign("let"), *tokens]
    if command == "create" and (created := _create(word, rest)):
        return created
    if command == "parameter":
        return [word.as_sign(command), *_parameter(rest)]
    if command in ("use", "global"):
        return [
            word.as_sign(command),
            *(token.as_terminal("NAME") if token.kind == "word" else token for token in rest),
        ]
    if command in ("print", "error"):
        return [word.as_sign(command), *_printed(rest)]
    if command in ("return", "call"):
        return [word.as_sign(command), *rest]
    return [word, *rest]


def _assignment(tokens: list[Token]) -> list[Token]:
    """Settles which of `=` and `<-` assign: the first, and any spelt like it after a further target."""
    end = after_target(tokens, 0)
    key = key_at(tokens, end)
    if key in keywords.UPDATES:
        tokens[end] = tokens[end].as_terminal("UPDATE", keywords.UPDATES[key])
    elif key in ("++", "--") and end == len(tokens) - 1:
        tokens[end:] = [tokens[end].as_terminal("UPDATE", key[0]), tokens[end].as_terminal("NUMBER", "1")]
    elif key in ("++", "--") and end == 0 and len(tokens) > 1 and not _is_spaced(tokens, 0):
        return [*tokens[1:], tokens[0].as_terminal("UPDATE", key[0]), tokens[-1].as_terminal("NUMBER", "1")]
    elif end and key in ("=", "<-"):
        is_spaced = _is_spaced(tokens, end)
        while key_at(tokens, end) == key and (key == "=" or _is_spaced(tokens, end) or not is_spaced):
            tokens[end] = tokens[end].as_sign("←")
            end = after_target(tokens, end + 1)
    if key in ARROWS:
        for index in outermost(tokens):
            if tokens[index].key == "<-" and _is_spaced(tokens, index):
                tokens[index] = tokens[index].as_sign("←")
    return tokens


def _is_spaced(tokens: list[Token], index: int) -> bool:
    return index + 1 < len(tokens) and tokens[index].end < tokens[index + 1].start


def _exchange(word: Token, rest: list[Token]) -> list[Token]:
    if key_at(rest, 0) == "(" and after_bracket(rest, 0) == len(rest):
        parts = split(rest[1:-1])
        if len(parts) == 3 and len(parts[0]) == 1 and all(parts):  # `swap(A, i, j)`
            array, *indices = parts
            left, right = ([*array, at[0].as_sign("["), *at, at[-1].as_sign("]")] for at in indices)
            return [*left, word.as_sign("↔"), *right]
        if len(parts) != 2:
            return [word, *rest]
        rest = rest[1:-1]
    joint = find(rest, ("↔", "with", "and", ","))
    return [word, *rest] if joint is None else [*rest[:joint], rest[joint].as_sign("↔"), *rest[joint + 1 :]]


def _listed(tokens: list[Token]) -> list[Token]:
    """`L, M, and R` as `L, M, R`."""
    joints = {index for index in outermost(tokens) if tokens[index].key == "and"}
    kept = (index for index in range(len(tokens)) if not (tokens[index].key == "," and index + 1 in joints))
    return [tokens[index].as_sign(",") if index in joints else tokens[index] for index in kept]


def _let(rest: list[Token]) -> list[Token]:
    be = find(rest, ("be",), 1)
    if be is None:
        return _assignment(rest) if rest else rest
    if matrix := _matrix(rest[be + 1 :]):
        return [*_listed(rest[:be]), rest[be].as_sign("be"), *matrix]
    end = be + 1
    while is_word(rest, end) and rest[end].key not in _FILLING:
        end += 1
    words, tail = rest[be + 1 : end], rest[end:]
    is_new = any(word.key in ("new", "empty") for word in words[:-1])
    nouns = keywords.ARRAY_NOUNS | keywords.COLLECTION_NOUNS
    is_zeroed = bool(tail) and tail[-1].text in ("0", "zero", "zeros", "zeroes")
    if (
        is_zeroed
        and words
        and singular(words[-1].key) in keywords.ARRAY_NOUNS
        and all(t.key in _FILLING for t in tail[:-1])
    ):
        return [*_listed(rest[:be]), rest[be].as_sign("be"), tail[-1].as_terminal("NOUN", "zeros")]
    if (
        not is_new
        and not (len(words) > 1 and singular(words[-1].key) in nouns)
        and [w.key for w in words] != ["arrays"]
    ):
        return [*rest[:be], rest[be].as_sign("←"), *rest[be + 1 :]]
    return [*_listed(rest[:be]), rest[be].as_sign("be"), _noun(words), *_size(tail)]


def _matrix(tail: list[Token]) -> list[Token]:
    """`a new m × n matrix` as `matrix of m, n`."""
    if len(tail) < 4 or singular(tail[-1].key) not in keywords.ARRAY_NOUNS:
        return []
    start = next(index for index, token in enumerate(tail) if token.key not in ARTICLES)
    sizes = tail[start:-1]
    if not any(token.text == "×" for token in sizes):
        return []
    return [_noun(tail[-1:]), tail[-1].as_sign("of"), *_dimensions(sizes)]


def _dimensions(tokens: list[Token]) -> list[Token]:
    """In a size, `×` parts the dimensions."""
    crosses = {index for index in outermost(tokens) if tokens[index].text == "×"}
    return [token.as_sign(",") if index in crosses else token for index, token in enumerate(tokens)]


def _noun(words: list[Token]) -> Token:
    return Token("terminal", structure_named(words), "NOUN", words[0].start, words[-1].end)


def _size(tail: list[Token]) -> list[Token]:
    if key_at(tail, 0) == "of" and key_at(tail, 1) in ("size", "length"):
        return [tail[0].as_sign("of"), *_dimensions(tail[2:])]
    if len(tail) == 2 and tail[0].key == "of" and singular(tail[1].key) in keywords.TYPES | {"number"}:
        return []
    return tail


def _create(word: Token, rest: list[Token]) -> list[Token] | None:
    """`create arrays L[1..m] and R[1..n]`, `create an empty stack S`."""
    at = next(
        (n for n, token in enumerate(rest) if singular(token.key) in STRUCTURES | {"object"}), len(rest)
    )
    if not all(is_word(rest, index) for index in range(at + 2)):
        return None
    end = find(rest, ("of",), at + 1) or len(rest)
    be = [rest[end - 1].as_sign("be"), _noun(rest[: at + 1])]
    return [word.as_sign("create"), *_listed(rest[at + 1 : end]), *be, *_size(rest[end:])]


def _parameter(rest: list[Token]) -> list[Token]:
    if (arrow := find(rest, ARROWS)) is not None:
        rest[arrow] = rest[arrow].as_sign("←")
    if key_at(rest, 1) in ("∈", "in") and key_at(rest, 2) in ("(", "["):
        last = after_bracket(rest, 2) - 1
        if len(split(rest[3:last])) == 2:
            rest[2], rest[last] = rest[2].as_terminal("INTERVAL_END"), rest[last].as_terminal("INTERVAL_END")
    return rest


def _for(rest: list[Token], source: Source, made: Collection[str]) -> list[Token]:
    if key_at(rest, 0) == "(" and after_bracket(rest, 0) == len(rest):
        if find(rest[1:-1], (";",)) is not None:
            fix = "give the first and last values, as in `for i ← 0 to n − 1`, or use `while`"
            raise fault("this `for` is written as in C", span_of(source, rest), fix=fix)
        rest = rest[1:-1]
    if len(rest) > 1 and rest[-1].key == "inclusive" and ends_operand(rest[-2]):
        rest = rest[:-1]
    joint = find(rest, ("∈", "in", "from", "of", *ARROWS), 1)
    if joint is None:
        return rest
    if rest[joint].key == "of" and not any(word.key in _MEMBERS for word in rest[:joint]):
        raise prose(span_of(source, rest))  # The neighbours of `u` are not what `u` holds.
    # `each vertex u`, `each edge (u, v)`: the words before the target only describe it.
    start = 0
    while start < joint - 1 and is_word(rest, start) and rest[start + 1].key != ",":
        start += 1
    described = [word for word in rest[:start] if word.key not in keywords.QUANTIFIERS]
    if described and (len(described) > 1 or not only_names_items(described[0].key, rest[joint + 1 :], made)):
        fix = "to take only some, remove it, and test each item with `if` inside the loop\n"
        fix += "if it only says what the items are, remove it"
        title = f"`{described[0].text}` may pick out only some of the items, and a loop takes them all"
        raise fault(title, span_of(source, described[:1]), fix=fix)
    target, tail = rest[start:joint], _loop_words(rest[joint + 1 :])
    if find(tail, ("by",)) is not None and (dots := find(tail, ("…",))) is not None:
        tail[dots] = tail[dots].as_sign("to")
    counts = rest[joint].key in ARROWS or any(
        token.kind == "sign" and token.key in ("to", "downto") for token in tail
    )
    if counts:
        return [*target, rest[joint].as_sign("←"), *tail]
    return [
        *(word.as_terminal("ITEM_NOUN", word.key) for word in described),
        *target,
        rest[joint].as_sign("∈"),
        *tail,
    ]


def _loop_words(tokens: list[Token]) -> list[Token]:
    outer = set(outermost(tokens))
    result: list[Token] = []
    for index, token in enumerate(tokens):
        word = keywords.LOOP_WORDS.get(token.key) if index in outer and result else None
        if word == "to" and len(result) > 1 and result[-1].key in ("down", "up") and ends_operand(result[-2]):
            word = "downto" if result.pop().key == "down" else "to"
        result.append(token.as_sign(word) if word and ends_operand(result[-1]) else token)
    return result
