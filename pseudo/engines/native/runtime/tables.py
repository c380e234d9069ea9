"""Holds tables, and so sets, in the order that their keys came.

`pairs` has the first `used` keys with their values, of room for `capacity`. A pair that was removed has an
unset key, and `length` counts the others. `slots` is a hash table twice as long, of places in `pairs`.
Integer keys all lie from `lowest` to `highest`, which tells at once whether they fill a range.
"""

from typing import Any

from pseudo.engines.native.emitter.primitives import (
    adopted,
    cast,
    initialise,
    instruction,
    is_a,
    is_unset,
    layout_of,
    move_entries,
    put,
    select,
    truncated,
    unset,
)
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import HALF, INTEGER, Layout, block_of, header_size, pointer_to, size_of
from pseudo.engines.native.runtime import (
    arrays,
    comparisons,
    conversions,
    counts,
    heap,
    runs,
    sets,
    statistics,
    texts,
)
from pseudo.engines.native.runtime.marks import apart, hot, inline
from pseudo.engines.native.state import Halt, Reason

# A slot holds one of the first two, or a place in `pairs` plus the third.
_EMPTY, _REMOVED, _FIRST_PLACE = 0, 1, 2
_LEAST_CAPACITY = 4
_GOLDEN = 0x9E37_79B9_7F4A_7C15


@inline
def _scrambled(number: int) -> int:
    product = number * _GOLDEN
    return product ^ instruction("lshr", product, 32)


@inline
def _hash(key: Any) -> int:
    """Neighbouring integers get neighbouring slots, which the processor's cache favours."""
    if is_a(key, "tuple"):
        combined = _hash(key[0])
        for part in key[1:]:
            combined = _scrambled(combined) + _hash(part)
        return combined
    if is_a(key, "text"):
        return texts.text_hash(key)
    if is_a(key, "real", "number", "mixed"):
        is_box = is_a(key, "mixed") and conversions.tag_of(key) > 0
        if key != key and not is_box:
            raise Halt(Reason.KIND)
        return select(truncated(key) == key, truncated(key), _scrambled(_scrambled(cast(key, INTEGER))))
    if layout_of(key).is_container:
        raise Mismatch
    return _scrambled(cast(key, INTEGER)) if is_a(key, "object", "file") else cast(key, INTEGER)


@inline
def _next_slot(table: Any, slot: int, hashed: int) -> int:
    """An odd stride visits every slot."""
    return (slot + (instruction("lshr", hashed * _GOLDEN, 32) | 1)) & table.mask


@hot
def _search(table: Any, key: Any) -> tuple[int, int]:
    """Returns the key's slot and place; or else the empty slot where it would go, and −1."""
    hashed = _hash(key)
    slot = hashed & table.mask
    while True:
        held = table.slots[slot]
        if held == _EMPTY:
            return slot, -1
        if held != _REMOVED and comparisons.equal(table.pairs[held - _FIRST_PLACE][0], key):
            return slot, held - _FIRST_PLACE
        slot = _next_slot(table, slot, hashed)


def find(table: Any, key: Any) -> int:
    return _search(table, key)[1]


@inline
def look_up(table: Any, key: Any) -> Any:
    place = find(table, conversions.key_for(key, layout_of(table).entry))
    if place < 0:
        raise Halt(Reason.FAULT)
    return table.pairs[place][1]


@inline
def set_key(table: Any, key: Any, value: Any) -> None:
    layouts = layout_of(table).parts
    _set_pair(table, conversions.key_for(key, layouts[0]), conversions.converted(value, layouts[1]))


def _set_pair(table: Any, key: Any, value: Any) -> None:
    slot, place = _search(table, key)
    if place < 0:
        _add_pair(table, slot, key, value)
    elif is_a(table, "table"):
        old = table.pairs[place]
        counts.retain(value)
        put(table.pairs + place, (old[0], value))
        counts.release(old[1])


@apart
def _add_pair(table: Any, slot: int, key: Any, value: Any) -> None:
    if table.used == table.capacity:
        _rebuild(table)
        slot = _free_slot(table, key)
    table.slots[slot] = table.used + _FIRST_PLACE
    initialise(table.pairs + table.used, (runs.unmarked(key), value))
    if is_a(key, "integer"):
        is_first = table.length == 0
        table.lowest = select(is_first, key, min(table.lowest, key))
        table.highest = select(is_first, key, max(table.highest, key))
    table.used += 1
    table.length += 1


@hot
def _free_slot(table: Any, key: Any) -> int:
    hashed = _hash(key)
    slot = hashed & table.mask
    while table.slots[slot] != _EMPTY:
        slot = _next_slot(table, slot, hashed)
    return slot


def remove_key(table: Any, key: Any) -> None:
    slot, place = _search(table, key)
    if place >= 0:
        table.slots[slot] = _REMOVED
        table.pairs[place] = unset(layout_of(table.pairs).entry)
        table.length -= 1
        if is_a(key, "integer"):
            table.lowest += int(key == table.lowest)
            table.highest -= int(key == table.highest)
        if 4 * table.length + 16 < table.used:  # A walk would mostly meet gaps.
            _rebuild(table)


@inline
def _bytes_for(pairs: Layout, capacity: int) -> int:
    return capacity * (size_of(pairs.entry) + 2 * size_of(HALF))


@inline
def _give_room(table: Any, capacity: int) -> None:
    pairs = layout_of(table.pairs)
    table.pairs = cast(heap.allocate(_bytes_for(pairs, capacity)), pairs)
    table.slots = cast(table.pairs + capacity, pointer_to(HALF))
    table.capacity, table.mask = capacity, 2 * capacity - 1
    slots = table.slots
    for slot in range(2 * capacity):
        put(slots + slot, _EMPTY)


@inline
def free_pairs(pairs: Any, capacity: int) -> None:
    heap.deallocate(cast(pairs, INTEGER), _bytes_for(layout_of(pairs), capacity))


@apart
def _rebuild(table: Any) -> None:
    """Closes the gaps, and leaves room for half as many keys again."""
    pairs, used, capacity, wanted = table.pairs, table.used, table.capacity, _LEAST_CAPACITY
    while 2 * wanted < 3 * table.length:
        wanted *= 2
    if wanted > 1 << 31:
        raise Halt(Reason.MEMORY)
    _give_room(table, wanted)
    kept = 0
    for place in range(used):
        if not is_unset(pairs[place]):
            table.slots[_free_slot(table, pairs[place][0])] = kept + _FIRST_PLACE
            put(table.pairs + kept, pairs[place])
            kept += 1
    table.used = kept
    free_pairs(pairs, capacity)


@apart
def new_table(layout: Layout, capacity: int = _LEAST_CAPACITY) -> Any:
    made = counts.new_header(layout, header_size(layout))
    made.length, made.used, made.lowest, made.highest = 0, 0, 0, 0
    _give_room(made, capacity)
    return adopted(made)


@apart
def copied_table(table: Any) -> Any:
    made = new_table(layout_of(table), table.capacity)
    made.length, made.used, made.lowest, made.highest = table.length, table.used, table.lowest, table.highest
    move_entries(made.slots, table.slots, 2 * table.capacity)
    counts.copy_entries(made.pairs, table.pairs, table.used)
    if layout_of(table).parts[1].is_container:
        for place in range(table.used):
            if not is_unset(table.pairs[place]):
                made.pairs[place] = (table.pairs[place][0], arrays.copied(table.pairs[place][1]))
    return made


@apart
def keys_as_built(table: Any) -> Any:
    made, count = arrays.new_array(block_of(layout_of(table).entry), len(table)), 0
    for place in range(table.used):
        if not is_unset(table.pairs[place]):
            initialise(made.data + count, table.pairs[place][0])
            count += 1
    return made


@inline
def ordered_keys(table: Any) -> Any:
    return sets.sorted_members(table)


@apart
def values_in_order(table: Any) -> Any:
    keys = ordered_keys(table)
    made = arrays.new_array(block_of(layout_of(table).parts[1]), len(keys))
    for position in range(len(keys)):
        initialise(made.data + position, look_up(table, keys[position]))
    return made


def has_all_pairs(table: Any, wanted: Any) -> bool:
    for key in keys_as_built(wanted):
        if not comparisons.contains(table, key):
            return False
        if is_a(table, "table") and not comparisons.equal_entries(look_up(table, key), look_up(wanted, key)):
            return False
    return True


def extreme_key(table: Any, is_greatest: bool) -> int:
    """The keys must be integers."""
    bound = table.highest if is_greatest else table.lowest
    if find(table, bound) >= 0:
        return bound
    keys = keys_as_built(table)
    table.lowest, table.highest = statistics.min_of(keys), statistics.max_of(keys)
    return table.highest if is_greatest else table.lowest
