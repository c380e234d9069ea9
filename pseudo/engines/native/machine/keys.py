"""How a key is found. A table is a list of keys, a list of values, and an index. A set has no values.

Each slot of the index holds a key's position plus one, or 0. Where the keys are integers, or tuples of them,
that fill enough of a box, there is a slot for each point in it. Otherwise they are hashed and probed for.
A removed key loses its slot at once, but stays in the lists until they are tidied, which keeps their order.
"""

from collections.abc import Iterator
from functools import reduce

from numba import types
from numba.core import cgutils
from numba.extending import register_model

from pseudo.engines.native.machine.code import DOUBLE, INTEGER, REAL, WORD, Code, Raw, Type, Value
from pseudo.engines.native.machine.lists import List, ListModel
from pseudo.engines.native.machine.storage import Array

_GOLDEN = 0x9E3779B97F4A7C15
_FIRST_SLOTS = 32
# A box may have so many slots, and so many more for each key.
_FREE_SLOTS, _SLOTS_PER_KEY = 256, 32


class Index(List):
    """Its header also has the number of removed keys, then each side of the box: its start and its extent."""

    def __init__(self, key: Type) -> None:
        self.dtype = types.int32
        self.extra_words = 1 + 2 * len(_scalar_types(key))
        types.Type.__init__(self, f"Index({key})")


register_model(Index)(ListModel)


def is_keyed(given: Type) -> bool:
    return isinstance(given, types.BaseTuple) and len(given) > 1 and isinstance(given[-1], Index)


def _scalar_types(key: Type) -> list[Type]:
    return (
        [part for item in key for part in _scalar_types(item)] if isinstance(key, types.BaseTuple) else [key]
    )


def _words(code: Code, key: Value) -> Iterator[Raw]:
    for part in code.scalars(key):
        if part.type == REAL:
            bits = code.select(code.is_(part.raw, "==", 0), WORD(0), code.bitcast(part.raw, WORD))  # −0 is 0.
            yield code.xor(bits, code.lshr(bits, WORD(32)))  # A whole real's low bits are all zero.
        else:
            yield code.cast(part, INTEGER)


class Keyed:
    def __init__(self, code: Code, table: Value) -> None:
        self.code, self.table = code, table
        self.lists = code.items(table)[:-1]
        self.keys, *self.columns, self.slots = (Array(code, each) for each in code.items(table))
        scalars = _scalar_types(self.keys.type.dtype)
        self.sides = 0 if REAL in scalars else len(scalars)

    @classmethod
    def of_lists(cls, code: Code, wanted: Type, lists: list[Raw]) -> "Keyed":
        """Takes over the lists. If they have any keys, it must then be rebuilt."""
        index = Array.new(code, wanted[-1], WORD(_FIRST_SLOTS)).raw
        return cls(code, Value(wanted, code.context.make_tuple(code.builder, wanted, [*lists, index])))

    @property
    def size(self) -> Raw:
        return self.code.sub(self.keys.length, self._removed)

    @property
    def _removed(self) -> Raw:
        return self.slots.parts.extra(0)

    @property
    def _box(self) -> list[tuple[Raw, Raw]]:
        """With extents of 0 if the keys are hashed."""
        return [
            (self.slots.parts.extra(1 + 2 * k), self.slots.parts.extra(2 + 2 * k)) for k in range(self.sides)
        ]

    @property
    def _is_hashed(self) -> Raw:
        return self.code.is_(self._box[0][1], "==", 0) if self.sides else cgutils.true_bit

    def held(self, slot: Raw) -> Raw:
        return self.code.zext(self.slots.load(slot).raw, WORD)

    def _hold(self, slot: Raw, held: Raw) -> None:
        self.slots.initialise(slot, Value(INTEGER, held))

    def position_of(self, key: Value) -> Raw:
        """−1 if the key is missing."""
        return self.code.sub(self.held(self.slot_for(key)), WORD(1))

    def slot_for(self, key: Value) -> Raw:
        """The key's slot, or the empty one where it would go. A box's last slot stands for all outside it."""
        code, words = self.code, list(_words(self.code, key))
        is_inside, point = cgutils.true_bit if self.sides else cgutils.false_bit, WORD(0)
        for word, (start, extent) in zip(words, self._box, strict=False):
            is_inside = code.and_(is_inside, code.icmp_unsigned("<", offset := code.sub(word, start), extent))
            point = code.add(code.mul(point, extent), offset)
        slot = code.cell(point)
        with code.if_then(code.not_(is_inside), likely=False if self.sides else None):
            code.store(code.sub(self.slots.length, WORD(1)), slot)
            with code.if_then(self._is_hashed):
                code.store(self._probed(words), slot)
        return code.load(slot)

    def _home(self, words: list[Raw]) -> Raw:
        """Fibonacci hashing: the top bits of the product spread runs of integers evenly."""
        code = self.code
        terms = (code.mul(word, WORD(pow(_GOLDEN, k, 2**64))) for k, word in enumerate(words, 1))
        return code.lshr(reduce(code.add, terms), code.ctlz(self._mask, cgutils.true_bit))

    @property
    def _mask(self) -> Raw:
        return self.code.sub(self.slots.length, WORD(1))

    def _after(self, slot: Raw) -> Raw:
        return self.code.and_(self.code.add(slot, WORD(1)), self._mask)

    def _words_in(self, slot: Raw) -> list[Raw]:
        return list(_words(self.code, self.keys.load(self.code.sub(self.held(slot), WORD(1)))))

    def _probed(self, words: list[Raw]) -> Raw:
        code = self.code
        slot = code.cell(self._home(words))

        def is_taken_by_another() -> Raw:
            differs = code.cell(code.is_(self.held(code.load(slot)), "!=", 0))
            with code.if_then(code.load(differs)):
                pairs = zip(words, self._words_in(code.load(slot)), strict=True)
                code.store(reduce(code.or_, (code.is_(a, "!=", b) for a, b in pairs)), differs)
            return code.load(differs)

        with code.repeating(is_taken_by_another):
            code.store(self._after(code.load(slot)), slot)
        return code.load(slot)

    def note_last_key(self, slot: Raw) -> None:
        """Hashed slots stay at most half full."""
        code, count = self.code, self.keys.length
        self._hold(slot, count)
        is_crowded = code.is_(code.shl(count, WORD(1)), ">", self.slots.length)
        with code.if_then(
            code.select(self._is_hashed, is_crowded, code.is_(slot, "==", self._mask)), likely=False
        ):
            self.rebuild()

    def remove(self, key: Value) -> None:
        code = self.code
        gap = code.cell(self.slot_for(key))
        with code.if_then(code.is_(self.held(code.load(gap)), "!=", 0)):
            with code.if_then(self._is_hashed):
                self._close(gap)
            self._hold(code.load(gap), WORD(0))
            self.slots.parts.set_extra(0, code.add(self._removed, WORD(1)))

    def _close(self, gap: Raw) -> None:
        """Moves back each later key whose probes would stop at the gap, and so moves the gap on."""
        code = self.code
        later = code.cell(self._after(code.load(gap)))
        with code.repeating(lambda: code.is_(self.held(code.load(later)), "!=", 0)):
            slot = code.load(later)
            starts = self._home(self._words_in(slot)), code.load(gap)
            from_home, from_gap = (code.and_(code.sub(slot, start), self._mask) for start in starts)
            with code.if_then(code.is_(from_home, ">=", from_gap)):
                self._hold(code.load(gap), self.held(slot))
                code.store(slot, gap)
            code.store(self._after(slot), later)

    def tidy(self, only_if_worthwhile: bool = False) -> None:
        """Drops the removed keys from the lists."""
        allowed = self.code.add(self.size, WORD(8)) if only_if_worthwhile else WORD(0)
        with self.code.if_then(self.code.is_(self._removed, ">", allowed), likely=False):
            self.code.apart("tidy", lambda code, table: Keyed(code, table)._tidy(), self.table)

    def _tidy(self) -> None:
        code, lists = self.code, [self.keys, *self.columns]
        kept = code.cell(WORD(0))
        with code.counting(self.keys.length) as position:
            slot = self.slot_for(self.keys.load(position))
            with code.if_else(code.is_(self.held(slot), "==", code.add(position, WORD(1)))) as (there, gone):
                with there:
                    for each in lists:
                        each.initialise(code.load(kept), each.load(position))
                    code.store(code.add(code.load(kept), WORD(1)), kept)
                    self._hold(slot, code.load(kept))
                with gone:
                    for each in lists:
                        code.release(each.load(position))
        for each in lists:
            each.parts.cut_to(code.load(kept))
        self.slots.parts.set_extra(0, WORD(0))

    def rebuild(self) -> None:
        self.code.apart("rebuild", lambda code, table: Keyed(code, table)._rebuild(), self.table)

    def _rebuild(self) -> None:
        code = self.code
        # Keys that come and go beyond each side in turn would have a box rebuilt for every one.
        only_grows = code.is_(self._removed, "==", 0)
        self.tidy()
        count, box = self.keys.length, self._box_with_room()
        volume = reduce(code.fmul, (code.sitofp(extent, DOUBLE) for _, extent in box), DOUBLE(1))
        most = code.sitofp(code.add(code.mul(count, WORD(_SLOTS_PER_KEY)), WORD(_FREE_SLOTS)), DOUBLE)
        is_dense = code.and_(only_grows, code.is_(volume, "<=", most)) if box else cgutils.false_bit
        for k, (start, extent) in enumerate(box):
            self.slots.parts.set_extra(1 + 2 * k, start)
            self.slots.parts.set_extra(2 + 2 * k, code.select(is_dense, extent, WORD(0)))
        needed = code.or_(code.mul(count, WORD(3)), WORD(_FIRST_SLOTS - 1))
        hashed = code.shl(WORD(1), code.sub(WORD(64), code.ctlz(needed, cgutils.true_bit)))
        self.slots.parts.reset(code.select(is_dense, code.add(code.fptosi(volume, WORD), WORD(1)), hashed))
        with code.counting(count) as position:
            self._hold(self.slot_for(self.keys.load(position)), code.add(position, WORD(1)))

    def key_ranges(self) -> list[tuple[Raw, Raw]]:
        """The least and the greatest of each part of the keys."""
        code = self.code
        ends = [(code.cell(WORD(2**63 - 1)), code.cell(WORD(-(2**63)))) for _ in range(self.sides)]
        with code.counting(self.keys.length) as position:
            for word, cells in zip(_words(code, self.keys.load(position)), ends, strict=False):
                for name, cell in zip(("llvm.smin.i64", "llvm.smax.i64"), cells, strict=True):
                    code.store(code.external(name, WORD, code.load(cell), word), cell)
        return [(code.load(low), code.load(high)) for low, high in ends]

    def _box_with_room(self) -> list[tuple[Raw, Raw]]:
        """Half as much again on each side, but not below 0 unless some key is."""
        code, box = self.code, []
        for low, high in self.key_ranges():
            is_usable = code.and_(code.is_(low, ">", -(2**60)), code.is_(high, "<", 2**60))
            is_usable = code.and_(is_usable, code.is_(low, "<=", high))
            room = code.add(code.ashr(code.sub(high, low), WORD(1)), WORD(2))
            start = code.sub(low, code.select(code.icmp_unsigned("<", low, room), low, room))
            box.append((start, code.select(is_usable, code.sub(code.add(high, room), start), WORD(2**62))))
        return box
