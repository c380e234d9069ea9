"""Tables that serve where an array is expected, as `runtime.tables` has them."""

from functools import reduce

from numba import types

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.arithmetic import coerced
from pseudo.engines.native.machine.code import DOUBLE, INTEGER, WORD, Code, Raw, Type, Value, primitive
from pseudo.engines.native.machine.keys import Keyed
from pseudo.engines.native.machine.storage import Array, as_set, entry_type
from pseudo.engines.native.machine.subarrays import same_bits
from pseudo.engines.native.machine.tables import find


@primitive(lambda site, wanted, table: wanted)
def array_from(code: Code, site: Value, wanted: Value, table: Value) -> Raw:
    parts = Keyed(code, table)
    parts.tidy()
    is_empty = code.is_(parts.size, "==", 0)
    firsts, sizes = [], []
    for low, high in parts.key_ranges():
        firsts.append(code.select(is_empty, WORD(1), low))
        sizes.append(code.select(is_empty, WORD(0), code.add(code.sub(high, low), WORD(1))))
    volume = reduce(code.fmul, (code.sitofp(size, DOUBLE) for size in sizes))
    code.halt_if(code.is_(volume, "!=", code.sitofp(parts.size, DOUBLE)), site, Reason.FAULT)

    def entries(held: Type, outer: list[Raw]) -> Raw:
        if len(outer) == len(sizes):
            shape = parts.keys.type.dtype
            key = outer[0] if shape == INTEGER else code.context.make_tuple(code.builder, shape, outer)
            found = find(code, site, table, Value(shape, key))._replace(is_borrowed=True)
            return coerced(code, site, found, Value(held, None))
        array, first = Array.new(code, held, sizes[len(outer)]), firsts[len(outer)]
        with code.counting(array.length) as position:
            entry = entries(entry_type(held), [*outer, code.add(first, position)])
            array.initialise(position, Value(entry_type(held), entry))
        return array.numbered(first)

    return entries(wanted.type, [])


@primitive(types.none)
def write_table(code: Code, site: Value, table: Value, before: Value, after: Value) -> None:
    parts = Keyed(code, table)
    parts.tidy()

    def entry_in(array: Value, key: Value) -> Value:
        for index in code.scalars(key):
            rows = Array(code, array)
            position = code.sub(index.raw, rows.first)
            code.halt_if(code.icmp_unsigned(">=", position, rows.length), site, Reason.FAULT)
            array = as_set(code, site, rows.get(position), False)
        return array

    code.halt_if(code.is_(Array(code, before).length, "!=", Array(code, after).length), site, Reason.FAULT)
    with code.counting(parts.keys.length) as place:
        old, new = (entry_in(each, parts.keys.load(place)) for each in (before, after))
        with code.if_then(code.not_(same_bits(code, old.raw, new.raw))):
            parts.columns[0].store(place, Value(new.type, code.keep(new)))
