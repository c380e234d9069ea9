"""Making arrays, and reaching their entries. Positions count from 0."""

from functools import reduce

from numba import types

from pseudo.engines.native.control import UNSET_INTEGER, Reason
from pseudo.engines.native.machine.code import (
    EXPORTS,
    INTEGER,
    WORD,
    Borrowed,
    Code,
    Raw,
    Type,
    Value,
    primitive,
)
from pseudo.engines.native.machine.keys import Keyed, is_keyed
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
from pseudo.engines.native.machine.strings import text_length
from pseudo.runtime.arrays import MOST_ENTRIES

EXPORTS["Block"] = lambda scalar, dimensions: types.Array(scalar, dimensions, "C")
EXPORTS["List"] = List


def within_bounds(code: Code, site: Value, array: Value, position: Value) -> Array:
    parts = Array(code, array)
    is_outside = code.icmp_unsigned(">=", position.raw, parts.length)
    code.halt_if(is_outside, site, Reason.INDEX, position.raw, parts.length)
    return parts


def _follow(code: Code, site: Value, array: Value, positions: tuple[Value, ...]) -> Value:
    for position in positions:
        array = as_set(code, site, within_bounds(code, site, array, position).get(position.raw), False)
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


@primitive(INTEGER)
def unmarked(code: Code, site: Value, value: Value) -> Raw:
    """An integer for an array or a field, where one number stands for none."""
    code.halt_if(code.is_(value.raw, "==", UNSET_INTEGER), site, Reason.OVERFLOW)
    return value.raw


@primitive(types.none)
def set_entry(code: Code, site: Value, value: Value, array: Value, *positions: Value) -> None:
    row = within_bounds(code, site, _follow(code, site, array, positions[:-1]), positions[-1])
    code.keep(value)
    row.store(positions[-1].raw, value)


@primitive(types.none)
def has_place(code: Code, site: Value, array: Value, *positions: Value) -> None:
    within_bounds(code, site, _follow(code, site, array, positions[:-1]), positions[-1])


@primitive(INTEGER, "len")
def length(code: Code, array: Value) -> Raw:
    if array.type == INTEGER:
        return text_length(code, array)
    return Keyed(code, array).size if is_keyed(array.type) else Array(code, array).length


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


@primitive(lambda site, value: value)
def copied(code: Code, site: Value, value: Value) -> Raw:
    """Of an array, a table or a set."""
    if is_array(value.type):
        return converted(code, site, value, value.type)
    original = Keyed(code, value)
    original.tidy()
    twin = Keyed.of_lists(
        code, value.type, [converted(code, site, each, each.type) for each in original.lists]
    )
    twin.rebuild()
    return twin.table.raw


@primitive(lambda site, value, wanted: wanted)
def convert(code: Code, site: Value, value: Value, wanted: Value) -> Raw:
    return converted(code, site, value, wanted.type)
