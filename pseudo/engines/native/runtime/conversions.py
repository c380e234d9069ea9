"""Turns a value of one layout into the same value in another."""

import math
from typing import Any

from pseudo.engines.native.emitter.primitives import (
    as_real,
    blank,
    cast,
    instruction,
    is_a,
    is_below,
    layout_of,
    select,
    state,
)
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import (
    BOOLEAN,
    INTEGER,
    MIXED,
    NUMBER,
    REAL,
    TEXT,
    Layout,
    item_count,
    set_of,
)
from pseudo.engines.native.runtime import arithmetic, counts, mathematics, sets, tables
from pseudo.engines.native.runtime.marks import apart, inline, known_as
from pseudo.engines.native.state import BOX_BASE, EXACT_BELOW, PAYLOAD_BITS, Box, Halt, Reason
from pseudo.runtime.values import Fault

_EXACT_INTEGERS = int(EXACT_BELOW)
_EXACT_REALS = 2**53
_PAYLOAD_MASK = (1 << PAYLOAD_BITS) - 1


@inline
def converted(value: Any, wanted: Layout) -> Any:
    if layout_of(value) == wanted:
        return value
    if is_a(value, "never") or is_a(wanted, "never"):
        return blank(wanted)
    if is_a(wanted, "mixed"):
        return _boxed(value)
    if is_a(value, "mixed"):
        return _unboxed(value, wanted)
    if is_a(value, "tuple") and is_a(wanted, "tuple") and len(value) == item_count(wanted):
        return tuple(converted(item, part) for item, part in zip(value, wanted.parts, strict=True))
    if not (is_a(value, "integer", "real", "number") and is_a(wanted, "integer", "real", "number")):
        raise Mismatch
    if is_a(wanted, "integer"):
        return whole(value)
    if is_a(value, "integer") and is_a(wanted, "number"):
        if not is_below(value + _EXACT_INTEGERS - 1, 2 * _EXACT_INTEGERS - 1):
            raise Halt(Reason.INEXACT)
    return cast(float(value), wanted)


@inline
def as_number(value: Any) -> Any:
    if is_a(value, "mixed"):
        if tag_of(value) > 0:
            raise Halt(Reason.KIND)
        return cast(value, NUMBER)
    if is_a(value, "never"):
        return cast(value, INTEGER)
    if not is_a(value, "integer", "real", "number"):
        raise Mismatch
    return value


@known_as("float")
@inline
def to_real(value: Any) -> float:
    if is_a(value, "boolean"):  # Only a template multiplies by a comparison.
        return select(value, 1.0, 0.0)
    number = as_number(value)
    if is_a(number, "integer"):
        return as_real(number)
    return number if is_a(number, "real") else cast(number, REAL)


@inline
def is_beyond_reals(integer: int) -> bool:
    return not is_below(integer + _EXACT_REALS, 2 * _EXACT_REALS + 1)


@inline
def unrounded(number: Any) -> float:
    if is_a(number, "integer") and is_beyond_reals(number):
        raise Halt(Reason.INEXACT)
    return float(number)


@inline
def whole(value: Any) -> int:
    number = as_number(value)
    if is_a(number, "integer"):
        return number
    integer = mathematics.whole_part(number)
    if integer != number:
        raise Halt(Reason.FAULT)
    return integer


@inline
def truth(condition: Any) -> bool:
    return converted(condition, BOOLEAN)


@inline
def could_be_key(value: Any, wanted: Layout) -> bool:
    """Says whether a table whose keys have this layout might hold the value. A fraction is no integer."""
    if is_a(value, "tuple") and is_a(wanted, "tuple"):
        could_be = len(value) == item_count(wanted)
        if len(value) == item_count(wanted):
            for item, part in zip(value, wanted.parts, strict=True):
                could_be = could_be and could_be_key(item, part)
        return could_be
    if is_a(wanted, "integer") and is_a(value, "real", "number"):
        return arithmetic.is_whole(value) and abs(value) < math.inf
    is_unknown = is_a(value, "mixed", "never") or is_a(wanted, "mixed", "never")
    return is_unknown or (
        is_a(value, "text") == is_a(wanted, "text") and is_a(value, "tuple") == is_a(wanted, "tuple")
    )


@inline
def key_for(value: Any, wanted: Layout) -> Any:
    """Converts something to look for among keys, where a value that does not fit is no fault."""
    if layout_of(value) == wanted:
        return value
    if is_a(value, "tuple") and is_a(wanted, "tuple") and len(value) == item_count(wanted):
        return tuple(key_for(item, part) for item, part in zip(value, wanted.parts, strict=True))
    if is_a(wanted, "integer") and is_a(value, "real", "number", "mixed"):
        if not arithmetic.is_whole(as_number(value)):
            raise Halt(Reason.KIND)
    return converted(unrounded(value) if is_a(value, "integer") and is_a(wanted, "real") else value, wanted)


# Values of mixed kinds


@inline
def tag_of(value: Any) -> int:
    """It is zero or less for a number."""
    return instruction("lshr", cast(value, INTEGER), PAYLOAD_BITS) - BOX_BASE


@inline
def _tag_for(layout: Layout) -> int:
    if is_a(layout, "boolean"):
        return Box.BOOLEAN
    if is_a(layout, "object"):
        return Box.OBJECT
    if is_a(layout, "symbol"):
        return Box.SYMBOL
    if is_a(layout, "text"):
        return Box.TEXT
    if is_a(layout, "procedure") and layout.number > 0:
        return Box.PROCEDURE
    raise Mismatch


@inline
def _boxed(value: Any) -> Any:
    if is_a(value, "integer", "real", "number"):
        return cast(converted(value, NUMBER), MIXED)
    tag = _tag_for(layout_of(value))
    if is_a(value, "text"):
        payload = number_of_text(value)
    else:
        payload = layout_of(value).number if is_a(value, "procedure") else cast(value, INTEGER)
    return cast((BOX_BASE + tag) << PAYLOAD_BITS | payload, MIXED)


@inline
def _unboxed(value: Any, wanted: Layout) -> Any:
    if is_a(wanted, "integer", "real", "number"):
        return converted(as_number(value), wanted)
    payload = payload_of(value, _tag_for(wanted))
    if is_a(wanted, "text"):
        return cast(state.boxed_texts, set_of(TEXT)).pairs[payload][0]
    return blank(wanted) if is_a(wanted, "procedure") else cast(payload, wanted)


@inline
def payload_of(value: Any, tag: int) -> int:
    if tag_of(value) != tag:
        raise Halt(Reason.KIND)
    return cast(value, INTEGER) & _PAYLOAD_MASK


@apart
def number_of_text(text: Any) -> int:
    """Equal strings get one number, and stay until the run ends, so a box needs no count."""
    if state.boxed_texts == 0:
        made = tables.new_table(set_of(TEXT))
        counts.retain(made)
        state.boxed_texts = cast(made, INTEGER)
    boxed = cast(state.boxed_texts, set_of(TEXT))
    sets.include(boxed, text)
    return tables.find(boxed, text)


@inline
def has_fields(value: Any) -> bool:
    if not is_a(value, "mixed"):
        raise Mismatch
    return tag_of(value) == Box.OBJECT


@inline
def as_key(value: Any) -> Any:
    if tag_of(value) == Box.BOOLEAN:
        raise Fault("faults.boolean-key")
    return value
