"""Finds, from what a program does with a line of input, whether it is a number or a string."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Literal

from pseudo.analysis.uses import Found, Kept, Stage, Trail, Use, Uses
from pseudo.core import tree
from pseudo.core.kinds import ANY, NEVER, Container, Kind, TextKind, is_number
from pseudo.core.program import Function
from pseudo.runtime.texts import is_numeral
from pseudo.source import Span

# These only check a value of unknown kind, and hand it on.
_CHECKS = ("operand", "addend", "against zero", "shallow", "as key", "comparable", "no fraction", "copy")
_ON_TEXT = ("only text", "length", "empty", "= ∅", "ord", "members", "reversed", "length field", "concat")
_ON_NUMBERS = ("number", "whole", "scalar", "numeric")


class _Sign(Enum):
    TEXT = auto()
    NUMBER = auto()
    MAY_BE_TEXT = auto()  # As in `x = "quit"`, which a number only fails.
    CONVERTED = auto()  # As in `int(x)`, which takes either.


def find(uses: Uses) -> dict[Span, Literal["text", "number"]]:
    signs: dict[Span, set[_Sign]] = {}
    for line in uses.operations("number or text"):
        signs.setdefault(line.value.span, set()).update(_signs(line, uses))
    readings: dict[Span, Literal["text", "number"]] = {}
    for span, found in signs.items():
        if found and found <= {_Sign.NUMBER, _Sign.CONVERTED}:
            readings[span] = "number"
        elif _Sign.TEXT in found and _Sign.NUMBER not in found:
            readings[span] = "text"
    return readings


def _signs(line: Found, uses: Uses) -> Iterator[_Sign]:
    pending: list[Stage] = [Trail(*line)]
    seen = set(pending)
    while pending:
        use, onward = uses.step(stage := pending.pop(), _carries)
        if use:
            yield from _signs_of_use(use)
        if isinstance(stage, Kept):
            yield from _signs_of_holder(stage, uses)
        pending += (each for each in onward if each not in seen)
        seen.update(onward)


def _carries(use: Use) -> bool:
    is_unknown = isinstance(use.user, tree.Expression) and use.user.kind is ANY
    return is_unknown and use.is_operation(*_CHECKS, "+", "min", "max")


def _signs_of_use(use: Use) -> Iterator[_Sign]:
    user, (value, function, _) = use
    if isinstance(user, tree.For | tree.Reduce | tree.Entry | tree.Slice | tree.DynamicCall):
        if isinstance(user, tree.For) or use.is_operand(0):
            yield _Sign.TEXT
        elif not isinstance(user, tree.DynamicCall) and isinstance(table := user.operands[0].kind, Container):
            yield from _signs_of_kind(table.store.key)
    elif isinstance(user, tree.Steps | tree.Allocate):
        yield _Sign.NUMBER
    elif isinstance(user, tree.Compare) or use.is_operation("equal", "+", "min", "max", "∈", "contains"):
        assert isinstance(user, tree.Expression)
        for other in user.operands:
            if other is not value:
                yield from _signs_of_partner(user, other, function)
    elif use.is_operation(*_ON_TEXT, "first", "last", "rest") or is_joined_as_text(user):
        yield _Sign.TEXT
    elif isinstance(user, tree.Assign):
        yield from _signs_of_array(user.targets[0], function)
    elif use.is_operation("int"):
        yield _Sign.CONVERTED
    elif use.is_operation("is-number", "number"):
        yield _Sign.MAY_BE_TEXT
    elif isinstance(user, tree.Operation | tree.Elementwise):
        if user.form.patterns[user.operands.index(value)] in _ON_NUMBERS:
            yield _Sign.NUMBER


def _signs_of_partner(user: tree.Expression, other: tree.Expression, function: Function) -> Iterator[_Sign]:
    """What the line is compared with, added to or sought in is of its own kind."""
    other = _unchecked(other)
    is_equality = tree.is_operation(user, "equal") or (
        isinstance(user, tree.Compare) and set(user.operators) <= {"=", "≠"}
    )
    if is_equality and isinstance(other, tree.Literal) and isinstance(other.value, str):
        yield _Sign.TEXT if is_numeral(other.value) else _Sign.MAY_BE_TEXT
    elif isinstance(other.kind, Container):
        yield from _signs_of_kind(other.kind.store.key)
        yield from _signs_of_kind(other.kind.element if other.kind.store.key is NEVER else NEVER)
    elif isinstance(other, tree.Read) and other.kind is ANY:
        # A running total is of unknown kind only because of the line, so its first value tells.
        for statement in tree.statements(function.body):
            if isinstance(statement, tree.Assign) and tree.same_place(statement.targets[0], other):
                yield from _signs_of_kind(statement.value.kind)
    else:
        yield from _signs_of_kind(other.kind)


def _signs_of_array(place: tree.Expression, function: Function) -> Iterator[_Sign]:
    """A matrix that holds lines is of unknown kind as yet, so only its variable shows what it is for."""
    array = place
    while isinstance(array, tree.Entry):
        array = array.operands[0]
    for part in tree.expressions(function.body) if array is not place else ():
        if tree.is_operation(part, "sum", "mean", "std", "dot", "transpose", "+", "-", "*"):
            if any(tree.same_place(_unchecked(each), array) for each in part.operands):
                yield _Sign.NUMBER


def _unchecked(value: tree.Expression) -> tree.Expression:
    while tree.is_operation(value, *_CHECKS):
        value = value.operands[0]
    return value


def _signs_of_holder(kept: Kept, uses: Uses) -> Iterator[_Sign]:
    """An array of lines may be used as a whole, as in `mean(marks)`."""
    for part, _ in uses.parts:
        if isinstance(part, tree.Operation):
            for operand, pattern in zip(part.operands, part.form.patterns, strict=True):
                is_holder = isinstance(operand.kind, Container) and operand.kind.store is kept.holder
                if is_holder and part.form.name not in ("min", "max") and pattern in ("numbers", "numeric"):
                    yield _Sign.NUMBER


def _signs_of_kind(kind: Kind) -> Iterator[_Sign]:
    if is_number(kind):
        yield _Sign.NUMBER
    elif isinstance(kind, TextKind):
        yield _Sign.TEXT


def is_joined_as_text(part: object) -> bool:
    """Finds the `str` that nobody wrote, in `"You are " + age`."""
    return isinstance(part, tree.Operation) and part.form.name == "str" and part.span == part.operands[0].span
