"""Decides which of the tables in a value print with their keys: those that the program declared as tables.

Every table is a plain dict, since a subclass would be slower. So only a value's kind can tell.
"""

from collections.abc import Callable

from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    MOST_DIMENSIONS,
    OBJECT,
    Container,
    Kind,
    Trait,
    TupleKind,
    containers_in,
    is_table,
)
from pseudo.core.program import Program

# This is the `where` of the runtime's `with_keys`.
KeyPlaces = bool | tuple["KeyPlaces", ...]


def is_declared_table(kind: Kind) -> bool:
    return is_table(kind) and not kind.has(Trait.UNDECLARED)


def declares_hidden_tables(program: Program) -> bool:
    """Says whether some tables lie in fields or in places of unknown kind, and all of those were declared."""
    earlier = (each for kind in program.earlier_fields for each in containers_in(kind))
    answers = {is_declared_table(each) for each in earlier if is_table(each)}
    for part in (part for function in program.functions for part in tree.expressions(function.body)):
        if isinstance(part, tree.Attribute) or tree.is_operation(part, "field table"):
            answers |= {is_declared_table(each) for each in containers_in(part.kind) if is_table(each)}
        elif is_table(part.kind) and part.kind.has(Trait.ESCAPED):
            answers.add(is_declared_table(part.kind))
    return answers == {True}


def key_places(kind: Kind, are_all_declared: Callable[[], bool]) -> KeyPlaces:
    """`are_all_declared` answers for the parts whose kinds are not known, if there are any."""

    def places(kind: Kind, depth: int) -> KeyPlaces | None:
        """The answer is None where there can be no table."""
        if kind is ANY or kind is OBJECT:
            return are_all_declared()
        if not (isinstance(kind, Container | TupleKind) and depth):
            return None
        parts = kind.items if isinstance(kind, TupleKind) else (kind.element,)
        inner = {part: places(part, depth - 1) for part in dict.fromkeys(parts)}
        answers = [is_declared_table(kind) if is_table(kind) else None, *(inner[part] for part in parts)]
        distinct = set(answers) - {None}
        if distinct in (set(), {True}, {False}):
            return next(iter(distinct), None)
        return tuple(answer or False for answer in answers)

    return places(kind, MOST_DIMENSIONS) or False
