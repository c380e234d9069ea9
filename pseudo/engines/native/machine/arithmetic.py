"""Arithmetic that stops the run rather than give an answer that Python would not."""

from collections.abc import Callable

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
    code.halt_if(code.extract_value(outcome, 1), site, Reason.LIMIT)
    return code.extract_value(outcome, 0)


def _real_function(code: Code, name: str, *arguments: Raw) -> Raw:
    return code.call(code.module.declare_intrinsic(f"llvm.{name}", [DOUBLE]), arguments)


def _is_whole(code: Code, x: Raw) -> Raw:
    return code.is_(_real_function(code, "floor", x), "==", x)


def _is_small(code: Code, x: Raw) -> Raw:
    return code.is_(_real_function(code, "fabs", x), "<", EXACT_BELOW)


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
    code.halt_if(code.is_(b, "==", 0), site, Reason.FAULT)
    code.halt_if(code.and_(code.is_(a, "==", -(2**63)), code.is_(b, "==", -1)), site, Reason.LIMIT)
    whole_part, rest = code.sdiv(a, b), code.srem(a, b)
    too_high = code.and_(code.is_(rest, "!=", 0), code.is_(code.xor(rest, b), "<", 0))
    return code.sub(whole_part, code.zext(too_high, WORD)), code.select(too_high, code.add(rest, b), rest)


@primitive(INTEGER)
def quotient(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _divide(code, site, a.raw, b.raw)[0]


@primitive(INTEGER)
def remainder(code: Code, site: Value, a: Value, b: Value) -> Raw:
    return _divide(code, site, a.raw, b.raw)[1]


@primitive(INTEGER)
def integer_power(code: Code, site: Value, base: Value, exponent: Value) -> Raw:
    result = code.cell(WORD(1))
    with code.counting(exponent.raw):
        code.store(_checked(code, site, code.smul_with_overflow, code.load(result), base.raw), result)
    return code.load(result)


@primitive(INTEGER)
def shift_left(code: Code, site: Value, a: Value, places: Value) -> Raw:
    code.halt_if(code.is_(places.raw, "<", 0), site, Reason.FAULT)
    code.halt_if(code.is_(places.raw, ">", 62), site, Reason.LIMIT)
    return _checked(code, site, code.smul_with_overflow, a.raw, code.shl(WORD(1), places.raw))


@primitive(REAL)
def power(code: Code, site: Value, base: Value, exponent: Value) -> Raw:
    a, b = code.cast(base, REAL), code.cast(exponent, REAL)
    with code.if_then(code.is_(a, "<=", 0), likely=False):
        has_none = code.select(code.is_(a, "==", 0), code.is_(b, "<", 0), code.not_(_is_whole(code, b)))
        code.halt_if(has_none, site, Reason.FAULT)
    return _real_function(code, "pow", a, b)


@primitive(INTEGER)
def floor_root(code: Code, site: Value, value: Value) -> Raw:
    x = code.cast(value, REAL)
    code.halt_if(code.not_(code.is_(x, ">=", 0)), site, Reason.FAULT)
    code.halt_if(code.is_(x, ">", 9e18 if value.type == INTEGER else EXACT_BELOW), site, Reason.LIMIT)
    root = code.fptosi(_real_function(code, "sqrt", x), WORD)
    if value.type != INTEGER:
        return root
    return code.sub(root, code.zext(code.is_(code.mul(root, root), ">", value.raw), WORD))


@primitive(INTEGER)
def whole(code: Code, site: Value, value: Value) -> Raw:
    if value.type == INTEGER:
        return value.raw
    with code.if_then(code.not_(code.is_(_real_function(code, "fabs", value.raw), "<", 9e18)), likely=False):
        code.halt(site, Reason.LIMIT)
    number = code.fptosi(value.raw, WORD)
    code.halt_if(code.is_(code.sitofp(number, DOUBLE), "!=", value.raw), site, Reason.FAULT)
    return number


@primitive(INTEGER)
def last_count(code: Code, site: Value, bound: Value) -> Raw:
    """The greatest integer that a loop up to a real bound reaches."""
    code.halt_if(code.fcmp_unordered("uno", bound.raw, bound.raw), site, Reason.FAULT)
    above = code.select(code.is_(bound.raw, ">", -4e18), bound.raw, DOUBLE(-4e18))
    return code.fptosi(
        _real_function(code, "floor", code.select(code.is_(above, "<", 4e18), above, DOUBLE(4e18))), WORD
    )


@primitive(REAL)
def widen(code: Code, site: Value, integer: Value) -> Raw:
    """An integer in a place that also holds reals."""
    limit = int(EXACT_BELOW) - 1
    code.halt_if(
        code.icmp_unsigned(">", code.add(integer.raw, WORD(limit)), WORD(2 * limit)), site, Reason.LIMIT
    )
    return code.sitofp(integer.raw, DOUBLE)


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
        code.halt_if(suspect, site, Reason.LIMIT)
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


def _extreme(operator: str) -> Callable[[Code, Value, Value], Raw]:
    def choose(code: Code, a: Value, b: Value) -> Raw:
        """As Python's: the first wins unless the second is strictly better, even where one is NaN."""
        first, second = (each.raw if a.type == b.type else code.cast(each, REAL) for each in (a, b))
        return code.select(code.is_(second, operator, first), second, first)

    return choose


primitive(lambda a, b: a if a == b else REAL, "min")(_extreme("<"))
primitive(lambda a, b: a if a == b else REAL, "max")(_extreme(">"))


@primitive(BOOLEAN)
def within(code: Code, site: Value, value: Value, last: Value, step: Value) -> Raw:
    """The test of `runtime.numbers.Counter`."""
    x, bound, size = (code.cast(each, REAL) for each in (value, last, step))
    code.halt_if(code.is_(size, "==", 0), site, Reason.FAULT)
    slack = code.select(_is_whole(code, size), DOUBLE(0), code.fmul(size, DOUBLE(1e-9)))
    bound = code.fadd(bound, slack)
    return code.select(code.is_(size, ">", 0), code.is_(x, "<=", bound), code.is_(x, ">=", bound))


@primitive(types.none)
def halt_unless(code: Code, site: Value, condition: Value, reason: Value) -> None:
    code.halt_if(code.not_(condition.raw), site, reason.raw)
