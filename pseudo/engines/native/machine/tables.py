"""Tables: a list of keys, a list of values, and an open-addressed list of slots that point into them.

Numba's own dictionary takes seconds to compile, and is hardly faster than Python's.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import count

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason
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
from pseudo.engines.native.machine.sequences import append
from pseudo.engines.native.machine.storage import Array

_GOLDEN = 0x9E3779B97F4A7C15

EXPORTS["Table"] = lambda key, value: types.Tuple([List(key), List(value), List(INTEGER)])
EXPORTS["Tuple"] = lambda *items: types.Tuple(items)


def _factors() -> Iterator[int]:
    return ((pow(_GOLDEN, exponent, 2**64) + 2**63) % 2**64 - 2**63 for exponent in count(1))


def _words(code: Code, key: Value) -> Iterator[Raw]:
    if isinstance(key.type, types.BaseTuple):
        for part in code.items(key):
            yield from _words(code, part)
    elif key.type == REAL:
        bits = code.select(code.is_(key.raw, "==", 0), WORD(0), code.bitcast(key.raw, WORD))  # −0 is 0.
        yield code.xor(bits, code.lshr(bits, WORD(32)))  # A whole real's low bits are all zero.
    else:
        yield code.cast(key, INTEGER)


class _Table:
    def __init__(self, code: Code, table: Value) -> None:
        self.code = code
        self.lists = code.items(table)
        self.keys, self.values, self.slots = (Array(code, each) for each in self.lists)

    def slot_for(self, key: Value) -> Raw:
        """The slot that holds the key's position plus one, or the empty slot where that would go."""
        code, words = self.code, list(_words(self.code, key))
        # Fibonacci hashing: the top bits of the product spread runs of integers evenly.
        mixed = reduce(
            code.add, (code.mul(word, WORD(factor)) for word, factor in zip(words, _factors(), strict=False))
        )
        mask = code.sub(self.slots.length, WORD(1))
        slot = code.cell(code.lshr(mixed, code.ctlz(mask, cgutils.true_bit)))

        def is_taken_by_another() -> Raw:
            held = self.slots.load(code.load(slot)).raw
            differs = code.cell(code.is_(held, "!=", 0))
            with code.if_then(code.load(differs)):
                others = _words(code, self.keys.load(code.sub(held, WORD(1))))
                tests = (code.is_(a, "!=", b) for a, b in zip(words, others, strict=True))
                code.store(reduce(code.or_, tests), differs)
            return code.load(differs)

        with code.repeating(is_taken_by_another):
            code.store(code.and_(code.add(code.load(slot), WORD(1)), mask), slot)
        return code.load(slot)

    def position_of(self, key: Value) -> Raw:
        """−1 if the key is missing."""
        return self.code.sub(self.slots.load(self.slot_for(key)).raw, WORD(1))

    def make_room(self) -> None:
        """Keeps the slots at most half full."""
        code = self.code
        needed = code.shl(code.add(self.keys.length, WORD(1)), WORD(1))
        with code.if_then(code.is_(self.slots.length, "<", needed), likely=False):
            size = code.cell(WORD(16))
            with code.repeating(lambda: code.is_(code.load(size), "<", code.shl(needed, WORD(1)))):
                code.store(code.shl(code.load(size), WORD(1)), size)
            self.slots.parts.reset(code.load(size))
            with code.counting(self.keys.length) as position:
                self.slots.store(
                    self.slot_for(self.keys.load(position)), Value(INTEGER, code.add(position, WORD(1)))
                )


@primitive(lambda wanted: wanted)
def new_table(code: Code, wanted: Value) -> Raw:
    lists = [
        Array.new(code, each, WORD(size)).raw for each, size in zip(wanted.type, (0, 0, 16), strict=True)
    ]
    return code.context.make_tuple(code.builder, wanted.type, lists)


@primitive(lambda table: table)
def indexed(code: Code, table: Value) -> Raw:
    """A table from outside comes with no slots."""
    _Table(code, table).make_room()
    return code.keep(table)


def _find(code: Code, site: Value, table: Value, key: Value) -> Value:
    parts = _Table(code, table)
    position = parts.position_of(key)
    code.halt_if(code.is_(position, "<", 0), site, Reason.UNSET)
    return parts.values.load(position)


def _value_type(site: Type, table: Type, key: Type) -> Type:
    return table[1].dtype


@primitive(_value_type)
def look_up(code: Code, site: Value, table: Value, key: Value) -> Raw:
    return code.keep(_find(code, site, table, key))


@primitive(lambda *given: Borrowed(_value_type(*given)))
def peek_look_up(code: Code, site: Value, table: Value, key: Value) -> Raw:
    return _find(code, site, table, key).raw


@primitive(BOOLEAN)
def has_key(code: Code, key: Value, table: Value) -> Raw:
    return code.is_(_Table(code, table).position_of(key), ">=", 0)


@primitive(lambda table: table[0])
def key_list(code: Code, table: Value) -> Raw:
    """The table's own, in the order that they came."""
    return code.keep(code.items(table)[0])


@primitive(lambda site, wanted, table, keys: wanted)
def values_at(code: Code, site: Value, wanted: Value, table: Value, keys: Value) -> Raw:
    order = Array(code, keys)
    result = Array.new(code, wanted.type, order.length)
    with code.counting(order.length) as position:
        value = _find(code, site, table, order.load(position))
        result.initialise(position, Value(value.type, code.keep(value)))
    return result.raw


@primitive(types.none)
def set_key(code: Code, site: Value, value: Value, table: Value, key: Value) -> None:
    parts = _Table(code, table)
    slot = parts.slot_for(key)
    held = parts.slots.load(slot).raw
    with code.if_else(code.is_(held, "!=", 0)) as (present, missing):
        with present:
            parts.values.store(code.sub(held, WORD(1)), Value(value.type, code.keep(value)))
        with missing:
            append(code, site, parts.lists[0], key)
            append(code, site, parts.lists[1], value)
            parts.slots.store(slot, Value(INTEGER, parts.keys.length))
            parts.make_room()
