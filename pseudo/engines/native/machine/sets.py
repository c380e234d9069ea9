"""Sets, which are tables with no values. The other operand of each operation may be an array."""

from collections.abc import Iterator
from contextlib import contextmanager

from numba import types
from numba.core import cgutils

from pseudo.engines.native.machine.arithmetic import coerced, whole_key
from pseudo.engines.native.machine.arrays import copied
from pseudo.engines.native.machine.code import BOOLEAN, EXPORTS, INTEGER, REAL, Code, Raw, Value, primitive
from pseudo.engines.native.machine.keys import Index, Keyed, is_keyed
from pseudo.engines.native.machine.lists import List
from pseudo.engines.native.machine.storage import Array, as_set
from pseudo.engines.native.machine.tables import has_key, new_table, put_key

EXPORTS["Set"] = lambda member: types.Tuple([List(member), Index(member)])


@contextmanager
def _each_of(code: Code, site: Value, items: Value, members: Value) -> Iterator[Value]:
    """A loop over `items` in the order that they came, each stored as the set `members` would have it."""
    if is_keyed(items.type):
        Keyed(code, items).tidy()
    entries, wanted = (
        Keyed(code, items).keys if is_keyed(items.type) else Array(code, items),
        members.type[0].dtype,
    )
    with code.counting(entries.length) as position:
        entry = as_set(code, site, entries.load(position), False)
        if (entry.type, wanted) == (REAL, INTEGER):
            yield Value(wanted, whole_key(code, site, entry))
        else:
            yield Value(wanted, coerced(code, site, entry, Value(wanted, None)))


@primitive(types.none)
def include(code: Code, site: Value, members: Value, *items: Value) -> None:
    for item in items:
        put_key(code, site, members, item)


@primitive(lambda site, wanted, *items: wanted)
def set_with(code: Code, site: Value, wanted: Value, *items: Value) -> Raw:
    members = Value(wanted.type, new_table(code, wanted))
    include(code, site, members, *items)
    return members.raw


@primitive(lambda site, wanted, items: wanted)
def set_of(code: Code, site: Value, wanted: Value, items: Value) -> Raw:
    """A new one."""
    if items.type == wanted.type:
        return copied(code, site, items)
    members = Value(wanted.type, new_table(code, wanted))
    with _each_of(code, site, items, members) as item:
        put_key(code, site, members, item)
    return members.raw


@primitive(lambda site, members, items: members)
def include_all(code: Code, site: Value, members: Value, items: Value) -> Raw:
    with _each_of(code, site, items, members) as item:
        put_key(code, site, members, item)
    return code.share(members)


@primitive(lambda site, members, items: members)
def exclude_all(code: Code, site: Value, members: Value, items: Value) -> Raw:
    parts = Keyed(code, members)
    with _each_of(code, site, items, members) as item:
        parts.remove(item)
    parts.tidy(only_if_worthwhile=True)
    return code.share(members)


@primitive(lambda site, wanted, *_: wanted)
def intersection(code: Code, site: Value, wanted: Value, items: Value, others: Value) -> Raw:
    members = Value(wanted.type, new_table(code, wanted))
    is_ready = others.type == wanted.type
    allowed = others if is_ready else Value(wanted.type, set_of(code, site, wanted, others))
    with _each_of(code, site, items, members) as item, code.if_then(has_key(code, site, item, allowed)):
        put_key(code, site, members, item)
    if not is_ready:
        code.release(allowed)
    return members.raw


@primitive(BOOLEAN)
def is_subset(code: Code, site: Value, items: Value, members: Value) -> Raw:
    result = code.cell(cgutils.true_bit)
    with _each_of(code, site, items, members) as item:
        code.store(code.and_(code.load(result), has_key(code, site, item, members)), result)
    return code.load(result)


@primitive(BOOLEAN)
def same_set(code: Code, site: Value, a: Value, b: Value) -> Raw:
    result = code.cell(code.is_(Keyed(code, a).size, "==", Keyed(code, b).size))
    with code.if_then(code.load(result)):
        code.store(is_subset(code, site, a, b), result)
    return code.load(result)
