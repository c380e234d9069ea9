"""Equality and order of values, as Python has them."""

from collections.abc import Iterator
from functools import reduce

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.arithmetic import is_beyond_reals
from pseudo.engines.native.machine.code import BOOLEAN, INTEGER, REAL, WORD, Code, Raw, Value, primitive
from pseudo.engines.native.machine.storage import Array, as_set, is_array
from pseudo.engines.native.machine.strings import text_order


@primitive(REAL)
def gap(code: Code, site: Value, a: Value, b: Value) -> Raw:
    """`a − b`, for an integer and a real, with the right sign even where the integer must be rounded."""
    difference = code.fsub(code.cast(a, REAL), code.cast(b, REAL))
    is_rounded = is_beyond_reals(code, (a if a.type == INTEGER else b).raw)
    code.halt_if(code.and_(is_rounded, code.is_(difference, "==", 0)), site, Reason.INEXACT)
    return difference


@primitive(BOOLEAN)
def equal(code: Code, site: Value, a: Value, b: Value) -> Raw:
    """By value, all the way down."""
    if isinstance(a.type, types.BaseTuple):
        pairs = zip(code.items(a), code.items(b), strict=True)
        return reduce(code.and_, (equal(code, site, *pair) for pair in pairs), cgutils.true_bit)
    if not is_array(a.type):
        return code.is_(*((a.raw, "==", b.raw) if a.type == b.type else (gap(code, site, a, b), "==", 0)))
    left, right = Array(code, a), Array(code, b)
    result = code.cell(code.is_(left.length, "==", right.length))
    with code.counting(code.select(code.load(result), left.length, WORD(0))) as position:
        entries = (as_set(code, site, each.get(position), True) for each in (left, right))
        code.store(code.and_(code.load(result), equal(code, site, *entries)), result)
    return code.load(result)


def _scalars(code: Code, value: Value) -> Iterator[Value]:
    if not isinstance(value.type, types.BaseTuple):
        yield value
        return
    for item in code.items(value):
        yield from _scalars(code, item)


@primitive(INTEGER)
def order(code: Code, a: Value, b: Value, texts: Value) -> Raw:
    """Below zero if `a` comes first. A bit of `texts` is set for each scalar in them that is a string."""
    result = WORD(0)
    for place, (x, y) in enumerate(zip(_scalars(code, a), _scalars(code, b), strict=True)):
        above, below = (code.zext(code.is_(x.raw, sign, y.raw), WORD) for sign in "><")
        here = code.cell(code.sub(above, below))
        if x.type == REAL:
            code.halt_if(code.fcmp_unordered("uno", x.raw, y.raw), None, Reason.NO_ORDER)
        else:
            with code.if_then(code.is_(code.and_(texts.raw, WORD(1 << place)), "!=", 0)):
                code.store(text_order(code, x, y), here)
        result = code.select(code.is_(result, "==", 0), code.load(here), result)
    return result
