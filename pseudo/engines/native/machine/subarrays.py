"""Parts of arrays: views, copies, and writing them back."""

from functools import reduce

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.arrays import within_bounds
from pseudo.engines.native.machine.code import INTEGER, WORD, Borrowed, Code, Raw, Value, primitive
from pseudo.engines.native.machine.storage import Array, converted, is_block


def _range_of(code: Code, site: Value, array: Array, start: Raw, stop: Raw) -> tuple[Raw, Raw]:
    """The start and size of a subarray, by the rule of `runtime.arrays.between`."""
    is_empty = code.is_(start, "==", stop)
    limit = code.add(array.length, code.zext(is_empty, WORD))
    is_outside = code.or_(code.icmp_unsigned(">", stop, limit), code.icmp_unsigned(">", start, stop))
    code.halt_if(is_outside, site, Reason.FAULT)
    return code.select(is_empty, WORD(0), start), code.sub(stop, start)


@primitive(lambda site, array, *_: array)
def subarray(code: Code, site: Value, array: Value, start: Value, stop: Value) -> Raw:
    """A view of a block; a new list of a list's entries."""
    whole = Array(code, array)
    first, size = _range_of(code, site, whole, start.raw, stop.raw)
    if is_block(array.type):
        return code.share(whole.view(first, [size, *whole.shape[1:]])._replace(is_borrowed=array.is_borrowed))
    part = Array.new(code, array.type, size)
    with code.counting(size) as position:
        value = whole.load(code.add(first, position))
        part.store(position, Value(value.type, code.keep(value)))
    return part.raw


@primitive(lambda site, array: array)
def snapshot(code: Code, site: Value, array: Value) -> Raw:
    """A copy that shares the rows of a list."""
    if is_block(array.type):
        return converted(code, site, array, array.type)
    whole = Array(code, array)
    part = subarray(code, site, array, Value(INTEGER, WORD(0)), Value(INTEGER, whole.length))
    return Array(code, Value(array.type, part)).numbered(whole.first)


@primitive(lambda site, array, *_: Borrowed(array))
def peek_subarray(code: Code, site: Value, array: Value, start: Value, stop: Value) -> Raw:
    whole = Array(code, array)
    first, size = _range_of(code, site, whole, start.raw, stop.raw)
    return whole.view(first, [size, *whole.shape[1:]]).raw


@primitive(types.none)
def overwrite(code: Code, site: Value, values: Value, array: Value, start: Value, stop: Value) -> None:
    """`values` is stored as `array` is, and is no part of it."""
    source, target = Array(code, values), Array(code, array)
    first, size = _range_of(code, site, target, start.raw, stop.raw)
    code.halt_if(code.is_(size, "!=", source.length), site, Reason.FAULT)
    with code.counting(size) as position:
        value = source.load(position)
        target.store(code.add(first, position), Value(value.type, code.keep(value)))


@primitive(types.none)
def write_back(code: Code, site: Value, array: Value, start: Value, before: Value, after: Value) -> None:
    old, new = Array(code, before), Array(code, after)
    code.halt_if(code.is_(old.length, "!=", new.length), site, Reason.FAULT)
    with code.counting(new.length) as position:
        was, now = old.load(position), new.load(position)
        with code.if_then(code.not_(same_bits(code, was.raw, now.raw))):
            place = Value(INTEGER, code.add(start.raw, position))
            within_bounds(code, site, array, place).store(place.raw, Value(now.type, code.keep(now)))


def same_bits(code: Code, a: Raw, b: Raw) -> Raw:
    if isinstance(a.type, ir.Aggregate):
        tests = (
            same_bits(code, code.extract_value(a, k), code.extract_value(b, k))
            for k in range(len(a.type.elements))
        )
        return reduce(code.and_, tests, cgutils.true_bit)
    a, b = (code.bitcast(each, WORD) if str(each.type) == "double" else each for each in (a, b))
    return code.icmp_unsigned("==", a, b)
