"""Scalars of mixed kinds, such as an index or nil. A number is itself; anything else hides in a NaN."""

from pseudo.engines.native.control import BOX_BASE, PAYLOAD_BITS, Box, Reason
from pseudo.engines.native.machine.code import (
    BOOLEAN,
    DOUBLE,
    INTEGER,
    REAL,
    WORD,
    Code,
    Raw,
    Value,
    primitive,
)


def tag_of(code: Code, value: Value) -> Raw:
    """Zero or less for a number."""
    return code.sub(code.lshr(code.bitcast(value.raw, WORD), WORD(PAYLOAD_BITS)), WORD(BOX_BASE))


@primitive(REAL)
def box(code: Code, value: Value, tag: Value) -> Raw:
    high = code.shl(code.add(tag.raw, WORD(BOX_BASE)), WORD(PAYLOAD_BITS))
    return code.bitcast(
        code.or_(high, code.and_(code.cast(value, INTEGER), WORD(2**PAYLOAD_BITS - 1))), DOUBLE
    )


@primitive(BOOLEAN)
def holds(code: Code, value: Value, tag: Value) -> Raw:
    return code.is_(tag_of(code, value), "==", tag.raw)


@primitive(INTEGER)
def unbox(code: Code, site: Value, value: Value, tag: Value) -> Raw:
    code.halt_if(code.not_(holds(code, value, tag)), site, Reason.KIND)
    spare = WORD(64 - PAYLOAD_BITS)
    high = code.shl(code.bitcast(value.raw, WORD), spare)
    # A string's number has a sign. An address has none, and on some processors needs every bit.
    return code.select(code.is_(tag.raw, "==", int(Box.TEXT)), code.ashr(high, spare), code.lshr(high, spare))


@primitive(REAL)
def as_number(code: Code, site: Value, value: Value) -> Raw:
    code.halt_if(code.is_(tag_of(code, value), ">", 0), site, Reason.KIND)
    return value.raw


@primitive(BOOLEAN)
def same_scalar(code: Code, site: Value, a: Value, b: Value) -> Raw:
    tags = tag_of(code, a), tag_of(code, b)
    for first, second in (tags, tags[::-1]):
        code.halt_if(
            code.and_(code.is_(first, "==", int(Box.BOOLEAN)), code.is_(second, "<=", 0)), site, Reason.KIND
        )
    is_same_box = code.and_(
        code.is_(tags[0], ">", 0), code.is_(code.bitcast(a.raw, WORD), "==", code.bitcast(b.raw, WORD))
    )
    return code.or_(is_same_box, code.is_(a.raw, "==", b.raw))
