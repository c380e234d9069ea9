"""Primitives on arrays. Positions count from 0."""

from collections.abc import Callable
from functools import reduce

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.channel import text_length
from pseudo.engines.native.machine.code import (
    BOOLEAN,
    EXPORTS,
    INTEGER,
    REAL,
    WORD,
    Borrowed,
    Code,
    Raw,
    Type,
    Value,
    primitive,
)
from pseudo.engines.native.machine.lists import List
from pseudo.engines.native.machine.storage import (
    Array,
    as_set,
    converted,
    entry_type,
    is_array,
    is_block,
    unset_value,
)
from pseudo.runtime.arrays import MOST_ENTRIES

EXPORTS["Block"] = lambda scalar, dimensions: types.Array(scalar, dimensions, "C")
EXPORTS["List"] = List


def _checked(code: Code, site: Value, array: Value, position: Value) -> Array:
    parts = Array(code, array)
    is_outside = code.icmp_unsigned(">=", position.raw, parts.length)
    code.halt_if(is_outside, site, Reason.INDEX, position.raw, parts.length)
    return parts


def _follow(code: Code, site: Value, array: Value, positions: tuple[Value, ...]) -> Value:
    for position in positions:
        array = as_set(code, site, _checked(code, site, array, position).get(position.raw), False)
    return array


def _entry_type(site: Type, array: Type, *positions: Type) -> Type:
    return reduce(lambda rows, _: entry_type(rows), positions, array)


@primitive(_entry_type)
def entry(code: Code, site: Value, array: Value, *positions: Value) -> Raw:
    found = _follow(code, site, array, positions)
    return code.share(found._replace(is_borrowed=array.is_borrowed or not is_block(array.type)))


@primitive(lambda *given: Borrowed(_entry_type(*given)))
def peek_entry(code: Code, site: Value, array: Value, *positions: Value) -> Raw:
    return _follow(code, site, array, positions).raw


@primitive(lambda site, value: value)
def known(code: Code, site: Value, value: Value) -> Raw:
    return code.share(as_set(code, site, value, True))


@primitive(types.none)
def set_entry(code: Code, site: Value, value: Value, array: Value, *positions: Value) -> None:
    row = _checked(code, site, _follow(code, site, array, positions[:-1]), positions[-1])
    code.keep(value)
    row.store(positions[-1].raw, value)


@primitive(INTEGER, "len")
def length(code: Code, array: Value) -> Raw:
    if array.type == INTEGER:
        return text_length(code, array)
    if not isinstance(array.type, types.BaseTuple):
        return Array(code, array).length
    return Array(code, code.items(array)[0]).length  # A table's keys.


@primitive(lambda site, wanted, *_: wanted)
def allocate(code: Code, site: Value, wanted: Value, fill: Value, firsts: Value, *sizes: Value) -> Raw:
    """With None for `fill`, the entries start out unset."""
    entries = WORD(1)
    for size in sizes:
        code.halt_if(code.icmp_unsigned(">", size.raw, WORD(MOST_ENTRIES)), site, Reason.FAULT)
        counted = code.select(code.is_(size.raw, "<", 8), WORD(8), size.raw)
        code.halt_if(code.is_(code.mul(entries, counted), ">", MOST_ENTRIES), site, Reason.FAULT)
        entries = code.mul(entries, size.raw)
    return _filled(code, wanted.type, fill, [size.raw for size in sizes], code.items(firsts))


def _filled(code: Code, wanted: Type, fill: Value, sizes: list[Raw], firsts: list[Value]) -> Raw:
    array, is_unset = Array.new(code, wanted, *sizes), fill.type == types.none
    if is_block(wanted):
        with code.counting(array.parts.nitems) as position:
            array.store(position, Value(wanted.dtype, unset_value(code, wanted.dtype)) if is_unset else fill)
    elif len(sizes) > 1 or not is_unset:
        with code.counting(sizes[0]) as position:
            row = entry_type(wanted)
            array.store(
                position,
                Value(row, _filled(code, row, fill, sizes[1:], firsts[1:]) if sizes[1:] else code.keep(fill)),
            )
    return array.numbered(firsts[0].raw)


@primitive(lambda array, first: array)
def numbered(code: Code, array: Value, first: Value) -> Raw:
    code.share(array)
    return Array(code, array).numbered(first.raw)


@primitive(INTEGER)
def first_index(code: Code, array: Value) -> Raw:
    return Array(code, array).first


@primitive(lambda wanted, *_: wanted)
def array_of(code: Code, wanted: Value, shape: Value, *entries: Value) -> Raw:
    """A block takes all its scalars, row after row."""
    array = Array.new(code, wanted.type, *(size.raw for size in code.items(shape)))
    for position, value in enumerate(entries):
        code.keep(value)
        array.store(WORD(position), value)
    return array.raw


@primitive(lambda site, value, wanted: wanted)
def convert(code: Code, site: Value, value: Value, wanted: Value) -> Raw:
    return converted(code, site, value, wanted.type)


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
        with code.if_then(code.not_(_same_bits(code, was.raw, now.raw))):
            place = Value(INTEGER, code.add(start.raw, position))
            _checked(code, site, array, place).store(place.raw, Value(now.type, code.keep(now)))


def _same_bits(code: Code, a: Raw, b: Raw) -> Raw:
    if (parts := getattr(a.type, "elements", None)) is not None:
        tests = (
            _same_bits(code, code.extract_value(a, k), code.extract_value(b, k)) for k in range(len(parts))
        )
        return reduce(code.and_, tests, cgutils.true_bit)
    a, b = (code.bitcast(each, WORD) if str(each.type) == "double" else each for each in (a, b))
    return code.icmp_unsigned("==", a, b)


@primitive(BOOLEAN)
def equal(code: Code, site: Value, a: Value, b: Value) -> Raw:
    """By value, all the way down."""
    if isinstance(a.type, types.BaseTuple):
        pairs = zip(code.items(a), code.items(b), strict=True)
        return reduce(code.and_, (equal(code, site, *pair) for pair in pairs), cgutils.true_bit)
    if not is_array(a.type):
        return code.is_(
            *((a.raw, "==", b.raw) if a.type == b.type else (code.cast(a, REAL), "==", code.cast(b, REAL)))
        )
    left, right = Array(code, a), Array(code, b)
    result = code.cell(code.is_(left.length, "==", right.length))
    with code.counting(code.select(code.load(result), left.length, WORD(0))) as position:
        entries = (as_set(code, site, each.get(position), True) for each in (left, right))
        code.store(code.and_(code.load(result), equal(code, site, *entries)), result)
    return code.load(result)


@primitive(types.none)
def append(code: Code, site: Value, array: Value, value: Value) -> None:
    parts = Array(code, array)
    size = parts.length
    code.halt_if(code.is_(size, ">=", MOST_ENTRIES), site, Reason.LIMIT)
    parts.parts.lengthen()
    parts.initialise(size, Value(value.type, code.keep(value)))


def _taker(from_front: bool) -> Callable[[Code, Value, Value], Raw]:
    def take(code: Code, site: Value, array: Value) -> Raw:
        parts = Array(code, array)
        code.halt_if(code.is_(parts.length, "==", 0), site, Reason.FAULT)
        last = code.sub(parts.length, WORD(1))
        value = as_set(code, site, parts.load(WORD(0) if from_front else last), False)
        parts.parts.shorten(from_front)
        return value.raw

    return take


primitive(lambda site, array: entry_type(array), "pop")(_taker(from_front=False))
primitive(lambda site, array: entry_type(array), "dequeue")(_taker(from_front=True))


def _dense_type(site: Type, array: Type) -> Type:
    dimensions = 0
    while is_array(array) and not is_block(array):
        array, dimensions = entry_type(array), dimensions + 1
    return (
        array.copy(ndim=array.ndim + dimensions) if is_block(array) else types.Array(array, dimensions, "C")
    )


@primitive(_dense_type)
def dense(code: Code, site: Value, array: Value) -> Raw:
    """The array as a block that a helper can take."""
    if not is_block(array.type):
        return converted(code, site, array, _dense_type(None, array.type))
    if not array.is_borrowed:
        return code.share(array)
    parts = Array(code, array).parts
    parts.meminfo = parts.meminfo.type(None)
    return parts._getvalue()


@primitive(lambda site, array: array)
def all_known(code: Code, site: Value, array: Value) -> Raw:
    block = Array(code, array)
    with code.counting(block.parts.nitems) as position:
        as_set(code, site, block.load(position), True)
    return code.share(array)


# A fused loop over whole blocks uses these. They check nothing, and count through all rows as one.


@primitive(INTEGER)
def entry_count(code: Code, block: Value) -> Raw:
    return Array(code, block).parts.nitems


@primitive(lambda block, position: block.dtype)
def take(code: Code, block: Value, position: Value) -> Raw:
    return Array(code, block).load(position.raw).raw


@primitive(types.none)
def put(code: Code, block: Value, position: Value, value: Value) -> None:
    Array(code, block).store(position.raw, value)


@primitive(BOOLEAN)
def same_shape(code: Code, model: Value, *others: Value) -> Raw:
    shape = Array(code, model).shape
    pairs = (pair for other in others for pair in zip(shape, Array(code, other).shape, strict=True))
    return reduce(code.and_, (code.is_(a, "==", b) for a, b in pairs), cgutils.true_bit)


@primitive(lambda wanted, model: wanted)
def shaped_like(code: Code, wanted: Value, model: Value) -> Raw:
    return Array.new(code, wanted.type, *Array(code, model).shape).raw
