"""Arithmetic that stops the run rather than give an answer that Python would not."""

import math
from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import EXACT_BELOW, Reason, Word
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


def _checked(code: Code, site: Value, instruction: Callable[[Raw, Raw], Raw], a: Raw, b: Raw) -> Raw:
    outcome = instruction(a, b)
    code.halt_if(code.extract_value(outcome, 1), site, Reason.OVERFLOW)
    return code.extract_value(outcome, 0)


def _real_function(code: Code, name: str, *arguments: Raw) -> Raw:
    return code.call(code.module.declare_intrinsic(f"llvm.{name}", [DOUBLE]), arguments)


def _is_whole(code: Code, x: Raw) -> Raw:
    return code.is_(_real_function(code, "floor", x), "==", x)


def _is_small(code: Code, x: Raw) -> Raw:
    return code.is_(_real_function(code, "fabs", x), "<", EXACT_BELOW)


def _is_beyond(code: Code, integer: Raw, limit: int) -> Raw:
    return code.icmp_unsigned(">", code.add(integer, WORD(limit)), WORD(2 * limit))


def is_beyond_reals(code: Code, integer: Raw) -> Raw:
    return _is_beyond(code, integer, 2**53)


@primitive(INTEGER)
def add(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _checked(code, site, code.sadd_with_overflow, a.raw, b.raw)


@primitive(INTEGER)
def subtract(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _checked(code, site, code.ssub_with_overflow, a.raw, b.raw)


@primitive(INTEGER)
def multiply(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _checked(code, site, code.smul_with_overflow, a.raw, b.raw)


def _divide(code: Code, site: Value, a: Raw, b: Raw) -> tuple[Raw, Raw]:
    """Quotient and remainder, rounded down."""
    parts = code.cell(WORD(0)), code.cell(WORD(0))

    def settle(*results: Raw) -> None:
        for result, part in zip(results, parts, strict=True):
            code.store(result, part)

    is_known = code.external("llvm.is.constant.i64", cgutils.bool_t, b)
    is_shift = code.and_(is_known, code.and_(code.is_(b, ">", 0), code.is_(code.ctpop(b), "==", 1)))
    with code.if_else(is_shift) as (shift, division):
        with shift:
            settle(code.ashr(a, code.cttz(b, cgutils.true_bit)), code.and_(a, code.sub(b, WORD(1))))
        with (
            division,
            code.if_else(code.and_(code.is_(a, ">=", 0), code.is_(b, ">", 0)), likely=True) as ways,
        ):
            with ways[0]:
                settle(code.udiv(a, b), code.urem(a, b))
            with ways[1]:
                settle(*_divide_signed(code, site, a, b))
    return code.load(parts[0]), code.load(parts[1])


def _divide_signed(code: Code, site: Value, a: Raw, b: Raw) -> tuple[Raw, Raw]:
    code.halt_if(code.is_(b, "==", 0), site, Reason.FAULT)
    code.halt_if(code.and_(code.is_(a, "==", -(2**63)), code.is_(b, "==", -1)), site, Reason.OVERFLOW)
    whole_part, rest = code.sdiv(a, b), code.srem(a, b)
    too_high = code.and_(code.is_(rest, "!=", 0), code.is_(code.xor(rest, b), "<", 0))
    return code.sub(whole_part, code.zext(too_high, WORD)), code.select(too_high, code.add(rest, b), rest)


@primitive(INTEGER)
def quotient(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _divide(code, site, a.raw, b.raw)[0]


@primitive(INTEGER)
def remainder(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _divide(code, site, a.raw, b.raw)[1]


@primitive(REAL)
def ratio(code: Code, a: Value, b: Value) -> Raw:
    """`a / b`. Two integers are rounded once, after the division."""
    result = code.fdiv(code.cast(a, REAL), code.cast(b, REAL))
    if not a.type == b.type == INTEGER:
        return result
    held = code.cell(result)
    with code.if_then(code.or_(is_beyond_reals(code, a.raw), is_beyond_reals(code, b.raw)), likely=False):
        divide = code.routine("long_division", ir.FunctionType(DOUBLE, [WORD, WORD]), _long_division)
        size = code.call(divide, [code.select(code.is_(x, "<", 0), code.neg(x), x) for x in (a.raw, b.raw)])
        code.store(code.select(code.is_(code.bitcast(result, WORD), "<", 0), code.fneg(size), size), held)
    return code.load(held)


def _long_division(code: Code, a: Raw, b: Raw) -> None:
    """Of integers with no sign, to 62 bits. The last bit tells of any remainder."""
    bits, rest, scale = map(code.cell, (code.udiv(a, b), code.urem(a, b), DOUBLE(1)))

    def has_rest() -> Raw:
        return code.is_(code.load(rest), "!=", 0)

    with code.repeating(lambda: code.and_(has_rest(), code.icmp_unsigned("<", code.load(bits), WORD(2**61)))):
        doubled = code.shl(code.load(rest), WORD(1))
        fits = code.icmp_unsigned(">=", doubled, b)
        code.store(code.select(fits, code.sub(doubled, b), doubled), rest)
        code.store(code.or_(code.shl(code.load(bits), WORD(1)), code.zext(fits, WORD)), bits)
        code.store(code.fmul(code.load(scale), DOUBLE(0.5)), scale)
    marked = code.or_(code.load(bits), code.zext(has_rest(), WORD))
    code.ret(code.fmul(code.uitofp(marked, DOUBLE), code.load(scale)))


@primitive(INTEGER)
def integer_power(code: Code, site: Value, base: Value, exponent: Value) -> Raw:
    code.halt_if(code.is_(exponent.raw, "<", 0), site, Reason.NEGATIVE_POWER)
    result = code.cell(WORD(1))
    # Only 0, 1 and −1 have higher powers that fit, and those depend on nothing but the parity.
    capped = code.or_(WORD(64), code.and_(exponent.raw, WORD(1)))
    with code.counting(code.select(code.is_(exponent.raw, ">", 64), capped, exponent.raw)):
        code.store(_checked(code, site, code.smul_with_overflow, code.load(result), base.raw), result)
    return code.load(result)


@primitive(INTEGER)
def shift_left(code: Code, site: Value, a: Value, places: Value) -> Raw:
    code.halt_if(code.is_(places.raw, "<", 0), site, Reason.FAULT)
    code.halt_if(code.is_(places.raw, ">", 62), site, Reason.OVERFLOW)
    return _checked(code, site, code.smul_with_overflow, a.raw, code.shl(WORD(1), places.raw))


@primitive(REAL)
def power(code: Code, site: Value, base: Value, exponent: Value) -> Raw:
    a, b = code.cast(base, REAL), code.cast(exponent, REAL)
    with code.if_then(code.is_(a, "<=", 0), likely=False):
        has_none = code.select(code.is_(a, "==", 0), code.is_(b, "<", 0), code.not_(_is_whole(code, b)))
        is_endless = code.and_(code.is_(a, "<", 0), code.is_(_real_function(code, "fabs", b), "==", math.inf))
        code.halt_if(code.or_(has_none, is_endless), site, Reason.FAULT)
        if exponent.type == INTEGER:
            unrounded(code, site, exponent)  # The sign depends on its last digit.
    return real_power(code, Value(REAL, a), Value(REAL, b))


@primitive(REAL)
def real_power(code: Code, base: Value, exponent: Value) -> Raw:
    """The C library's, as in Python. LLVM would write `x ^ 0.5` as a root, which rounds differently."""
    power = code.external("pow", DOUBLE, base.raw, exponent.raw)
    power.callee.attributes.add("nobuiltin")
    return power


@primitive(REAL)
def product_plus(code: Code, a: Value, b: Value, c: Value) -> Raw:
    """`a × b + c`, rounded only once, so that its sign is exact."""
    return code.fma(a.raw, b.raw, c.raw)


@primitive(INTEGER)
def floor_root(code: Code, site: Value, value: Value) -> Raw:
    x = code.cast(value, REAL)
    code.halt_if(code.not_(code.is_(x, ">=", 0)), site, Reason.FAULT)
    code.halt_if(code.is_(x, ">", 9e18), site, Reason.OVERFLOW)
    root = code.fptosi(_real_function(code, "sqrt", x), WORD)
    if value.type != INTEGER:
        return root
    return code.sub(root, code.zext(code.is_(code.mul(root, root), ">", value.raw), WORD))


@primitive(INTEGER)
def whole(code: Code, site: Value, value: Value) -> Raw:
    if value.type == INTEGER:
        return value.raw
    size = _real_function(code, "fabs", value.raw)
    with code.if_then(code.not_(code.is_(size, "<", 2.0**63)), likely=False):
        reasons = WORD(int(Reason.OVERFLOW)), WORD(int(Reason.FAULT))
        code.halt(site, code.select(code.is_(size, "<", math.inf), *reasons))
    number = code.fptosi(value.raw, WORD)
    code.halt_if(code.is_(code.sitofp(number, DOUBLE), "!=", value.raw), site, Reason.FAULT)
    return number


@primitive(INTEGER)
def whole_key(code: Code, site: Value, value: Value) -> Raw:
    """A real to look for among integer keys, where a fraction is no fault."""
    code.halt_if(code.not_(_is_whole(code, value.raw)), site, Reason.KIND)
    return whole(code, site, value)


@primitive(INTEGER)
def bound(code: Code, site: Value, integer: Value) -> Raw:
    """Numba counts a loop's turns with no check."""
    code.halt_if(_is_beyond(code, integer.raw, 2**61), site, Reason.LONG_LOOP)
    return integer.raw


@primitive(INTEGER)
def last_count(code: Code, site: Value, last: Value) -> Raw:
    """The greatest integer that a loop up to a real bound reaches."""
    code.halt_if(code.fcmp_unordered("uno", last.raw, last.raw), site, Reason.FAULT)
    above = code.select(code.is_(last.raw, ">", -4e18), last.raw, DOUBLE(-4e18))
    return code.fptosi(
        _real_function(code, "floor", code.select(code.is_(above, "<", 4e18), above, DOUBLE(4e18))), WORD
    )


@primitive(REAL)
def widen(code: Code, site: Value, integer: Value) -> Raw:
    """An integer in a place that also holds reals."""
    code.halt_if(_is_beyond(code, integer.raw, int(EXACT_BELOW) - 1), site, Reason.INEXACT)
    return code.sitofp(integer.raw, DOUBLE)


@primitive(REAL)
def unrounded(code: Code, site: Value, integer: Value) -> Raw:
    code.halt_if(is_beyond_reals(code, integer.raw), site, Reason.INEXACT)
    return code.sitofp(integer.raw, DOUBLE)


@primitive(REAL)
def signed(code: Code, site: Value, number: Value) -> Raw:
    """For where −0 differs from 0. As an integer, it would have been 0."""
    code.halt_if(code.is_(code.bitcast(number.raw, WORD), "==", -(2**63)), site, Reason.KIND)
    return number.raw


@primitive(lambda site, value, wanted: wanted)
def coerced(code: Code, site: Value, value: Value, wanted: Value) -> Raw:
    """A tuple with each item as `wanted` has it."""
    if value.type == wanted.type:
        return code.share(value)
    if not isinstance(value.type, types.BaseTuple):
        return widen(code, site, value) if wanted.type == REAL else whole(code, site, value)
    items = [
        coerced(code, site, item, Value(each, None))
        for item, each in zip(code.items(value), wanted.type, strict=True)
    ]
    return code.context.make_tuple(code.builder, wanted.type, items)


@primitive(REAL)
def exact(code: Code, site: Value, result: Value, *operands: Value) -> Raw:
    """The result of arithmetic on what may have been integers, which must not have outgrown a real."""
    with code.if_then(code.not_(_is_small(code, result.raw)), likely=False):
        suspect = cgutils.true_bit
        for operand in (code.cast(each, REAL) for each in operands if each.type == REAL):
            suspect = code.and_(suspect, code.and_(_is_small(code, operand), _is_whole(code, operand)))
        code.halt_if(suspect, site, Reason.INEXACT)
    return result.raw


@primitive(lambda site, condition, value: value)
def unless(code: Code, site: Value, condition: Value, value: Value) -> Raw:
    code.halt_if(condition.raw, site, Reason.FAULT)
    return code.share(value)


@primitive(lambda site, value: value)
def at(code: Code, site: Value, value: Value) -> Raw:
    """Notes where the run is, before a helper that may raise Fault."""
    code.deposit(site, code.word(Word.SITE), "control")
    return code.share(value)


def _extreme(operator: str, spreads_nan: bool) -> Callable[[Code, Value, Value], Raw]:
    def choose(code: Code, a: Value, b: Value) -> Raw:
        """As in Python, the first wins unless the second is strictly better. In NumPy, NaN always wins."""
        first, second = (each.raw if a.type == b.type else code.cast(each, REAL) for each in (a, b))
        wins = code.is_(second, operator, first)
        if spreads_nan and second.type == DOUBLE:
            wins = code.or_(wins, code.fcmp_unordered("uno", second, second))
        return code.select(wins, second, first)

    return choose


for _name, _operator in {"min": "<", "max": ">", "minimum": "<", "maximum": ">"}.items():
    primitive(lambda a, b: a if a == b else REAL, _name)(_extreme(_operator, _name.endswith("imum")))


@primitive(BOOLEAN)
def within(code: Code, site: Value, value: Value, last: Value, step: Value) -> Raw:
    """The test of `runtime.numbers.Counter`."""
    if value.type == INTEGER:
        unrounded(code, site, value)
    x, end, size = (code.cast(each, REAL) for each in (value, last, step))
    code.halt_if(code.is_(size, "==", 0), site, Reason.FAULT)
    slack = code.select(_is_whole(code, size), DOUBLE(0), code.fmul(size, DOUBLE(1e-9)))
    end = code.fadd(end, slack)
    return code.select(code.is_(size, ">", 0), code.is_(x, "<=", end), code.is_(x, ">=", end))


@primitive(types.none)
def halt_unless(code: Code, site: Value, condition: Value, reason: Value) -> None:
    code.halt_if(code.not_(condition.raw), site, reason.raw)
