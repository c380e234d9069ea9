"""An array as a list of items: adding, taking and rearranging them."""

from collections.abc import Callable
from functools import reduce

from numba import types

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.arithmetic import coerced
from pseudo.engines.native.machine.code import INTEGER, WORD, Code, Raw, Value, primitive
from pseudo.engines.native.machine.storage import Array, as_set, entry_type
from pseudo.runtime.arrays import MOST_ENTRIES


@primitive(types.none)
def append(code: Code, site: Value, array: Value, value: Value) -> None:
    parts = Array(code, array)
    size = parts.length
    code.halt_if(code.is_(size, ">=", MOST_ENTRIES), site, Reason.MEMORY)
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


@primitive(lambda site, wanted, *arrays: wanted)
def listed(code: Code, site: Value, wanted: Value, *arrays: Value) -> Raw:
    """A new array of the entries of each in turn, which must all be set. Rows are shared."""
    sources = [Array(code, each) for each in arrays]
    size = reduce(code.add, (each.length for each in sources))
    code.halt_if(code.is_(size, ">", MOST_ENTRIES), site, Reason.MEMORY)
    result, start, held = Array.new(code, wanted.type, size), WORD(0), entry_type(wanted.type)
    for source in sources:
        with code.counting(source.length) as position:
            entry = as_set(code, site, source.get(position), False)._replace(is_borrowed=True)
            made = coerced(code, site, entry, Value(held, None))
            result.initialise(code.add(start, position), Value(held, made))
        start = code.add(start, source.length)
    return result.raw


@primitive(types.none)
def exchange(code: Code, array: Value, first: Value, second: Value) -> None:
    parts = Array(code, array)
    a, b = parts.load(first.raw), parts.load(second.raw)
    parts.initialise(first.raw, b)
    parts.initialise(second.raw, a)


@primitive(lambda array: array)
def reverse(code: Code, array: Value) -> Raw:
    size = Array(code, array).length
    with code.counting(code.lshr(size, WORD(1))) as position:
        mirror = code.sub(code.sub(size, WORD(1)), position)
        exchange(code, array, Value(INTEGER, position), Value(INTEGER, mirror))
    return code.share(array)
