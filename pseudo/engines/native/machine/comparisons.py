"""Equality and order of values, as Python has them."""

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


@primitive(types.none)
def remove_first(code: Code, site: Value, array: Value, value: Value) -> None:
    """From a list whose entries hold no arrays."""
    entries, place = Array(code, array), code.cell(WORD(0))

    def is_another() -> Raw:
        code.halt_if(code.is_(code.load(place), "==", entries.length), site, Reason.FAULT)
        return code.not_(equal(code, site, entries.load(code.load(place)), value))

    with code.repeating(is_another):
        code.store(code.add(code.load(place), WORD(1)), place)
    found, last = code.load(place), code.sub(entries.length, WORD(1))
    onward = entries.pointer(code.add(found, WORD(1)))
    cgutils.raw_memmove(
        code.builder, entries.pointer(found), onward, code.sub(last, found), entries.parts.width
    )
    entries.parts.cut_to(last)


@primitive(INTEGER)
def order(code: Code, a: Value, b: Value, texts: Value) -> Raw:
    """Below zero if `a` comes first. A bit of `texts` is set for each scalar in them that is a string."""
    result = WORD(0)
    for place, (x, y) in enumerate(zip(code.scalars(a), code.scalars(b), strict=True)):
        above, below = (code.zext(code.is_(x.raw, sign, y.raw), WORD) for sign in "><")
        here = code.cell(code.sub(above, below))
        if x.type == REAL:
            code.halt_if(code.fcmp_unordered("uno", x.raw, y.raw), None, Reason.NO_ORDER)
        else:
            with code.if_then(code.is_(code.and_(texts.raw, WORD(1 << place)), "!=", 0)):
                code.store(text_order(code, x, y), here)
        result = code.select(code.is_(result, "==", 0), code.load(here), result)
    return result
