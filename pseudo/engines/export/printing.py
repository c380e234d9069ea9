"""Finds what a program shows, and so how much of `written` its module needs."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.kinds import (
    BOOLEAN,
    INTEGER,
    MOST_DIMENSIONS,
    NEVER,
    NIL,
    NUMBER,
    REAL,
    SYMBOL,
    Container,
    Kind,
    Shape,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_number,
)
from pseudo.core.program import Program

# Each switch in `written` is for one sort of value. Only a value of "any" sort may hold itself.
SWITCHES = {
    "SHOWS_NIL": "nil",
    "SHOWS_BOOLEANS": "boolean",
    "SHOWS_REALS": "real",
    "SHOWS_STRINGS": "text",
    "SHOWS_NUMPY": "numpy",
    "SHOWS_TABLES": "table",
    "SHOWS_SETS": "set",
    "SHOWS_TUPLES": "tuple",
    "SHOWS_ARRAYS": "array",
    "SHOWS_ANYTHING": "any",
}
_EVERY_SORT = frozenset([*SWITCHES.values(), "integer"])
_SIMPLE: dict[Kind, set[str]] = {
    BOOLEAN: {"boolean"},
    INTEGER: {"integer"},
    REAL: {"real"},
    NUMBER: {"real", "integer"},
    NIL: {"nil"},
    SYMBOL: set(),
    NEVER: set(),
}
_SHAPES = {
    Shape.ARRAY: {"array"},
    Shape.TABLE: {"table", "array"},
    Shape.SET: {"set"},
    Shape.PRIORITY_QUEUE: {"array"},
}


def is_written_alike(kind: Kind, depth: int = MOST_DIMENSIONS) -> bool:
    """Says whether Python writes such a value just as the pseudocode does."""
    if isinstance(kind, TupleKind):
        return len(kind.items) > 1 and all(is_written_alike(item, depth) for item in kind.items)
    if is_array(kind) and depth and not kind.has(Trait.BOUNDED | Trait.ESCAPED):
        return is_written_alike(kind.element, depth - 1)
    return kind in (INTEGER, SYMBOL, NEVER)


def prints_alike(kind: Kind) -> bool:
    return isinstance(kind, TextKind) or is_written_alike(kind)


def results(program: Program) -> list[tree.Finish]:
    return [each for each in tree.statements(program.main.body) if isinstance(each, tree.Finish)]


def sorts_shown(program: Program) -> set[str]:
    """Returns the sorts of value that are turned into text, but for strings that are printed as they are."""
    kinds: list[Kind] = [value.kind for value in _printed(program) if not isinstance(value.kind, TextKind)]
    kinds += [value.kind for end in results(program) for value in end.values]
    return {sort for kind in dict.fromkeys(kinds) for sort in _sorts(kind, MOST_DIMENSIONS)}


def may_leave_ascii(program: Program) -> bool:
    """Says whether anything that the program shows may hold a character such as `∞`."""
    texts = [name for end in results(program) for name in end.names]
    for part in (part for function in program.functions for part in tree.expressions(function.body)):
        if tree.is_operation(part, "chr", "input", "format"):
            return True
        if isinstance(part, tree.Literal) and isinstance(part.value, str):
            texts.append(part.value)
        elif isinstance(part, tree.Symbol):
            texts.append(part.name)
    takes_text = any("text" in _sorts(each.kind, MOST_DIMENSIONS) for each in program.main.parameters)
    return takes_text or "real" in sorts_shown(program) or not all(map(str.isascii, texts))


def _printed(program: Program) -> Iterator[tree.Expression]:
    for function in program.functions:
        for statement in tree.statements(function.body):
            if isinstance(statement, tree.Print):
                yield from statement.values
            elif isinstance(statement, tree.Fail):
                # Python's own text for a number will do in a message, and spares the module a helper.
                yield from (value for value in statement.values if not is_number(value.kind))
        for part in tree.expressions(function.body):
            if tree.is_operation(part, "str", "number", "only text"):
                yield from part.operands


def _sorts(kind: Kind, depth: int) -> set[str]:
    if isinstance(kind, TupleKind) and depth:
        return {"tuple"}.union(*(_sorts(item, depth - 1) for item in dict.fromkeys(kind.items)))
    if isinstance(kind, Container) and depth and kind.shape in _SHAPES and not kind.has(Trait.ESCAPED):
        return _SHAPES[kind.shape] | _sorts(kind.element, depth - 1) | _sorts(kind.store.key, depth - 1)
    return {"text"} if isinstance(kind, TextKind) else _SIMPLE.get(kind, set(_EVERY_SORT))
