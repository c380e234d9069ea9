"""Says how a value of each kind is stored in compiled code."""

from __future__ import annotations

from typing import Any, NamedTuple

from pseudo.catalogue import words
from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    MOST_DIMENSIONS,
    NIL,
    NUMBER,
    OBJECT,
    REAL,
    SYMBOL,
    Container,
    HostKind,
    Kind,
    ProcedureKind,
    Shape,
    TextKind,
    Trait,
    TupleKind,
    describe,
    is_block,
    is_set,
    levels,
)
from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.engines.native.control import UNSET_INTEGER, UNSET_REAL_BITS, Box
from pseudo.source import Span


class Unsupported(PseudoError):
    """The program may be right, but only the Python engine can run it."""


def unsupported(code: str, span: Span | None, /, **arguments: Any) -> Unsupported:
    return Unsupported(Diagnostic(code, span, fix=words("native.use-python"), **arguments))


class Layout(NamedTuple):
    """Its text is the expression for its Numba type."""

    sort: str
    parts: tuple[Layout, ...] = ()
    dimensions: int = 0  # For a field, its offset.

    def __str__(self) -> str:
        arguments = [*map(str, self.parts), *([str(self.dimensions)] if self.dimensions else [])]
        return f"{self.sort}({', '.join(arguments)})" if arguments or self.sort == "Tuple" else self.sort

    @property
    def is_container(self) -> bool:
        return self.sort in ("Block", "List", "Table", "Set")

    @property
    def is_keyed(self) -> bool:
        return self.sort in ("Table", "Set")

    @property
    def holds_keyed(self) -> bool:
        return any(part.is_keyed or part.holds_keyed for part in self.parts)

    @property
    def references(self) -> int:
        """Returns how many reference counts a value of it holds."""
        if self.is_container:
            return len(self.parts) + 1 if self.is_keyed else 1
        return sum(part.references for part in self.parts)

    @property
    def words(self) -> int:
        """Says how many words a value of it needs."""
        if self.is_container:
            return 5 + 2 * self.dimensions if self.sort == "Block" else 2 * self.references
        return sum(part.words for part in self.parts) or 1

    @property
    def unset_field(self) -> list[int]:
        """Returns the words of a field of it that has no value yet."""
        if self in (WORD, FLAG, DOUBLE):
            return [UNSET_REAL_BITS if self == DOUBLE else UNSET_INTEGER]
        return [0] * (1 + self.words)


# Strings, symbols, objects and procedures are integers too: a place in a pool, or an address.
WORD, DOUBLE, FLAG, BYTE, NOTHING = map(Layout, ("Integer", "Real", "Boolean", "Byte", "Nothing"))


def layout(node: tree.Expression) -> Layout:
    return layout_of(node.kind, node.span)


def box_for(kind: Kind) -> Box | None:
    if isinstance(kind, TextKind):
        return Box.TEXT
    if isinstance(kind, ProcedureKind):
        return None if kind.unit.is_object else Box.PROCEDURE
    return {BOOLEAN: Box.BOOLEAN, NIL: Box.OBJECT, OBJECT: Box.OBJECT, SYMBOL: Box.SYMBOL}.get(kind)  # type: ignore[arg-type]


def member_kind(kind: Container) -> Kind:
    """A set that might hold anything must hold numbers, which the run checks."""
    return NUMBER if kind.element is ANY and is_set(kind) else kind.element


def scalars_in(kind: Kind) -> list[Kind]:
    return (
        [part for item in kind.items for part in scalars_in(item)] if isinstance(kind, TupleKind) else [kind]
    )


def block_of(scalar: Layout, dimensions: int) -> Layout:
    return Layout("Block", (scalar,), dimensions)


def layout_of(kind: Kind, span: Span | None, depth: int = 0) -> Layout:
    if depth > MOST_DIMENSIONS:
        raise unsupported("native.endless-nesting", span)
    if isinstance(kind, Container) and kind.has(Trait.ESCAPED):
        raise unsupported("native.mixed-container", span)
    if isinstance(kind, HostKind):
        raise unsupported("native.host", span, name=describe(kind))
    if kind == TupleKind(()):
        raise unsupported("native.empty-tuple", span)
    if isinstance(kind, TupleKind):
        return Layout("Tuple", tuple(layout_of(item, span, depth + 1) for item in kind.items))
    if not isinstance(kind, Container):
        return DOUBLE if kind in (REAL, NUMBER, ANY) else FLAG if kind is BOOLEAN else WORD
    element = layout_of(kind.element, span, depth + 1)
    if kind.shape is Shape.TABLE:
        return Layout("Table", (layout_of(kind.store.key, span, depth + 1), element))
    if kind.shape is not Shape.ARRAY:
        if element.references or (element.parts and ANY in scalars_in(kind.element)):
            raise unsupported("native.set-members", span)
        return Layout("Set", (element,))
    if is_block(kind) and element.sort == "Block":
        return element._replace(dimensions=len(levels(kind)))
    if is_block(kind) and not element.parts:
        return block_of(BYTE if element == FLAG and kind.has(Trait.UNSET) else element, 1)
    return Layout("List", (Layout("Optional", (element,)) if kind.has(Trait.UNSET) else element,))
