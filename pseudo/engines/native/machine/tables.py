"""Tables. Numba's own dictionary takes seconds to compile, and is hardly faster than Python's."""

from numba import types

from pseudo.engines.native.control import Box, Reason
from pseudo.engines.native.machine.boxes import tag_of
from pseudo.engines.native.machine.code import (
    BOOLEAN,
    EXPORTS,
    REAL,
    WORD,
    Borrowed,
    Code,
    Raw,
    Type,
    Value,
    primitive,
)
from pseudo.engines.native.machine.keys import Index, Keyed
from pseudo.engines.native.machine.lists import List
from pseudo.engines.native.machine.sequences import append
from pseudo.engines.native.machine.storage import Array

EXPORTS["Table"] = lambda key, value: types.Tuple([List(key), List(value), Index(key)])
EXPORTS["Tuple"] = lambda *items: types.Tuple(items)


@primitive(lambda wanted: wanted)
def new_table(code: Code, wanted: Value) -> Raw:
    """Or set."""
    lists = [Array.new(code, each, WORD(0)).raw for each in wanted.type.types[:-1]]
    return Keyed.of_lists(code, wanted.type, lists).table.raw


def _halt_if_doubtful(code: Code, site: Value, key: Value) -> None:
    """Python tells one NaN from another by its address, and takes true for 1."""
    for real in (each for each in code.scalars(key) if each.type == REAL):
        with code.if_then(code.fcmp_unordered("uno", real.raw, real.raw), likely=False):
            code.halt_if(code.is_(tag_of(code, real), "<=", int(Box.BOOLEAN)), site, Reason.KIND)


def find(code: Code, site: Value, table: Value, key: Value) -> Value:
    parts = Keyed(code, table)
    position = parts.position_of(key)
    code.halt_if(code.is_(position, "<", 0), site, Reason.UNSET)
    return parts.columns[0].load(position)


def _value_type(site: Type, table: Type, key: Type) -> Type:
    return table[1].dtype


@primitive(_value_type)
def look_up(code: Code, site: Value, table: Value, key: Value) -> Raw:
    return code.keep(find(code, site, table, key))


@primitive(lambda *given: Borrowed(_value_type(*given)))
def peek_look_up(code: Code, site: Value, table: Value, key: Value) -> Raw:
    return find(code, site, table, key).raw


@primitive(BOOLEAN)
def has_key(code: Code, site: Value, key: Value, table: Value) -> Raw:
    _halt_if_doubtful(code, site, key)
    return code.is_(Keyed(code, table).position_of(key), ">=", 0)


@primitive(lambda table: table[0])
def key_list(code: Code, table: Value) -> Raw:
    """The table's own, in the order that they came."""
    parts = Keyed(code, table)
    parts.tidy()
    return code.keep(parts.lists[0])


@primitive(lambda site, wanted, table, keys: wanted)
def values_at(code: Code, site: Value, wanted: Value, table: Value, keys: Value) -> Raw:
    order = Array(code, keys)
    result = Array.new(code, wanted.type, order.length)
    with code.counting(order.length) as position:
        value = find(code, site, table, order.load(position))
        result.initialise(position, Value(value.type, code.keep(value)))
    return result.raw


def put_key(code: Code, site: Value, table: Value, key: Value, *values: Value) -> None:
    """A set takes no value."""
    parts = Keyed(code, table)
    slot = parts.slot_for(key)
    held = parts.held(slot)
    with code.if_else(code.is_(held, "!=", 0)) as (present, missing):
        with present:
            for column, value in zip(parts.columns, values, strict=True):
                column.store(code.sub(held, WORD(1)), Value(value.type, code.keep(value)))
        with missing:
            _halt_if_doubtful(code, site, key)
            if not values:  # A set of mixed kinds has no order here.
                for real in (each.raw for each in code.scalars(key) if each.type == REAL):
                    code.halt_if(code.fcmp_unordered("uno", real, real), site, Reason.KIND)
            for entries, value in zip(parts.lists, (key, *values), strict=True):
                append(code, site, entries, value)
            parts.note_last_key(slot)


@primitive(types.none)
def set_key(code: Code, site: Value, value: Value, table: Value, key: Value) -> None:
    put_key(code, site, table, key, value)


@primitive(types.none)
def remove_key(code: Code, site: Value, table: Value, key: Value) -> None:
    _halt_if_doubtful(code, site, key)
    parts = Keyed(code, table)
    parts.remove(key)
    parts.tidy(only_if_worthwhile=True)
