"""Defines the types that a phrase may give its slots, as in `<x: place>`."""

from collections.abc import Sequence

from pseudo.syntax import keywords
from pseudo.syntax.arrows import with_arrows_settled
from pseudo.syntax.nouns import STRUCTURES, singular, structure_named
from pseudo.syntax.patterns import SlotType
from pseudo.syntax.tokens import (
    Token,
    after_bracket,
    after_place,
    after_target,
    ends_operand,
    find,
    is_word,
    key_at,
    outermost,
    split,
)
from pseudo.syntax.wordings import WORDINGS

_FILLING = WORDINGS.words("filling")
_LONGEST_SIZE = 100  # Looking no further keeps the search of a long line quick.
_LOOP_JOINTS = WORDINGS.words("loop-joint")


def _after_token(row: Sequence[Token], start: int) -> int:
    return min(start + 1, len(row))


def _after_word(row: Sequence[Token], start: int) -> int:
    return start + 1 if is_word(row, start) else start


def _after_brackets(row: Sequence[Token], start: int) -> int:
    return after_bracket(row, start) if key_at(row, start) in ("(", "[") else start


def _after_description(row: Sequence[Token], start: int) -> int:
    """A description is a run of words, up to one such as `of` that says what the thing is filled with."""
    while is_word(row, start) and row[start].key not in _FILLING:
        start += 1
    return start


def _after_structure(row: Sequence[Token], start: int) -> int:
    """In `an empty stack S`, the description ends at its noun, and a name follows."""
    index = start
    while is_word(row, index) and is_word(row, index + 1):
        if singular(row[index].key) in STRUCTURES or singular(row[index].key) == "object":
            return index + 1
        index += 1
    return start


def _after_dimensions(row: Sequence[Token], start: int) -> int:
    """The `m × n` of `an m × n matrix` runs up to the line's last word."""
    first_size = row[start : min(start + _LONGEST_SIZE, len(row) - 1)]
    return len(row) - 1 if any(token.text == "×" for token in first_size) else start


def _after_loop_variable(row: Sequence[Token], start: int) -> int:
    after_first = after_bracket(row, start) if key_at(row, start) in keywords.BRACKETS else start + 1
    return find(row, _LOOP_JOINTS, after_first) or start


def _is_new_thing(words: list[Token]) -> bool:
    *adjectives, noun = (word.key for word in words)
    if not adjectives:
        return noun == "arrays"
    is_collection = singular(noun) in keywords.ARRAY_NOUNS or singular(noun) in keywords.COLLECTION_NOUNS
    return is_collection or "new" in adjectives or "empty" in adjectives


def _names_arrays(words: list[Token]) -> bool:
    return singular(words[-1].key) in keywords.ARRAY_NOUNS


def _as_noun(words: list[Token]) -> list[Token]:
    return [Token("terminal", structure_named(words), "NOUN", words[0].start, words[-1].end)]


def _as_declared(tokens: list[Token]) -> list[Token]:
    """Writes `L, M, and R` as `L, M, R`. In the bounds of a new array, `0 : n` can only include both ends."""
    joints = {index for index in outermost(tokens) if tokens[index].key == "and"}
    listed = []
    for index, token in enumerate(tokens):
        if token.key != "," or index + 1 not in joints:
            listed.append(token.as_sign(",") if index in joints else token)
    return [token.as_sign("…") if token.key == ":" else token for token in listed]


def _as_sizes(tokens: list[Token]) -> list[Token]:
    """In a size, `×` parts the dimensions."""
    crosses = {index for index in outermost(tokens) if tokens[index].text == "×"}
    return [token.as_sign(",") if index in crosses else token for index, token in enumerate(tokens)]


def _as_printed(tokens: list[Token]) -> list[Token]:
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


def _is_asked_for(tokens: list[Token]) -> bool:
    """The last thing that `input` names is a place, unless there is only a prompt."""
    if tokens[0].key == "(" and after_bracket(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    last = split(_as_printed(tokens))[-1]
    return after_place(last, 0) == len(last) or last[0].kind == "text"


def _as_names(tokens: list[Token]) -> list[Token]:
    return [token.as_terminal("NAME") if token.kind == "word" else token for token in tokens]


def _as_interval(tokens: list[Token]) -> list[Token]:
    return [tokens[0].as_terminal("INTERVAL_END"), *tokens[1:-1], tokens[-1].as_terminal("INTERVAL_END")]


def _after_line(row: Sequence[Token], start: int) -> int:
    return len(row)


SLOT_TYPES = {
    # These suit any phrase.
    "value": SlotType(stops=frozenset({","})),
    "name": SlotType(_after_word),
    "number": SlotType(_after_token, allows=lambda tokens: tokens[0].kind == "number"),
    "text": SlotType(_after_token, allows=lambda tokens: tokens[0].kind == "text"),
    "constant": SlotType(
        _after_token, allows=lambda tokens: tokens[0].key in {*keywords.CONSTANTS, "∅", "∞"}
    ),
    "place": SlotType(after_place),
    "entries": SlotType(after_place, allows=lambda tokens: tokens[-1].key == "]"),
    "target": SlotType(after_target),
    "loop-variable": SlotType(_after_loop_variable),
    # These take the rest of a statement.
    "assignment": SlotType(_after_line, in_base_form=with_arrows_settled),
    "printed": SlotType(_after_line, in_base_form=_as_printed),
    "unended": SlotType(stops=frozenset({"without", "with"}), in_base_form=_as_printed),
    "asked": SlotType(_after_line, allows=_is_asked_for, in_base_form=_as_printed),
    "names": SlotType(_after_line, in_base_form=_as_names),
    "sizes": SlotType(_after_line, in_base_form=_as_sizes),
    "bounds": SlotType(
        _after_line, allows=lambda tokens: tokens[0].key == "[" and any(each.key == "…" for each in tokens)
    ),
    # These describe what a statement makes.
    "declared": SlotType(stops=frozenset({"be"}), in_base_form=_as_declared),
    "dimensions": SlotType(_after_dimensions, in_base_form=_as_sizes),
    "array-noun": SlotType(
        _after_word, allows=lambda words: words[0].key in keywords.ARRAY_NOUNS, in_base_form=_as_noun
    ),
    "array-nouns": SlotType(_after_word, allows=_names_arrays, in_base_form=_as_noun),
    "described-arrays": SlotType(_after_description, allows=_names_arrays, in_base_form=_as_noun),
    "new-thing": SlotType(_after_description, allows=_is_new_thing, in_base_form=_as_noun),
    "structure": SlotType(_after_structure, in_base_form=_as_noun),
    "type": SlotType(_after_word, allows=lambda words: singular(words[0].key) in {*keywords.TYPES, "number"}),
    "interval": SlotType(
        _after_brackets, allows=lambda tokens: len(split(tokens[1:-1])) == 2, in_base_form=_as_interval
    ),
}
