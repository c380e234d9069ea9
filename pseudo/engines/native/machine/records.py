"""Objects, files made into objects, and globals: records that last until the run ends.

A scalar field that was never set holds what an unset entry does. Any other is led by a word that is nonzero
once it is set.
"""

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import BUCKETS, Reason, Word
from pseudo.engines.native.machine import heap
from pseudo.engines.native.machine.code import (
    BOOLEAN,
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
from pseudo.engines.native.machine.counts import Part
from pseudo.engines.native.machine.storage import unset_value
from pseudo.engines.native.machine.tables import new_table

_ARENA_BYTES = 1 << 15


class Field(types.Dummy):  # type: ignore[misc]
    """What a field holds, and how many words into its record it lies."""

    def __init__(self, held: Type, offset: int = 0) -> None:
        self.held, self.offset = held, offset
        super().__init__(f"Field({held}, {offset})")


EXPORTS["Field"] = Field


class _Place:
    def __init__(self, code: Code, site: Value | None, record: Raw, field: Field) -> None:
        code.halt_if(code.is_(record, "==", 0), site, Reason.FAULT)
        self.code, self.site, self.held = code, site, field.held
        self.has_mark = not isinstance(field.held, types.Number | types.Boolean)
        self.stored = INTEGER if field.held == BOOLEAN else field.held
        self.region = f"field {field.offset}"
        self.first_word = code.at(record, field.offset)
        self.pointer = code.at(record, field.offset + self.has_mark, code.context.get_data_type(self.stored))

    def is_unset(self) -> Raw:
        code = self.code
        word = code.fetch(INTEGER, self.first_word, self.region).raw
        if self.has_mark:
            return code.is_(word, "==", 0)
        return code.is_(word, "==", code.bitcast(unset_value(code, self.stored), WORD))

    def load(self) -> Value:
        code = self.code
        code.halt_if(self.is_unset(), self.site, Reason.UNSET)
        return Value(self.held, code.cast(code.fetch(self.stored, self.pointer, self.region), self.held))

    def store(self, value: Value) -> None:
        code = self.code
        old = code.fetch(self.stored, self.pointer, self.region)
        code.keep(value)
        code.deposit(Value(self.stored, code.cast(value, self.stored)), self.pointer, self.region)
        if self.has_mark:
            code.deposit(Value(INTEGER, WORD(1)), self.first_word, self.region)
        code.release(old)


@primitive(lambda site, record, which: which.held)
def field(code: Code, site: Value, record: Value, which: Value) -> Raw:
    return code.keep(_Place(code, site, record.raw, which.type).load())


@primitive(lambda site, record, which: Borrowed(which.held))
def peek_field(code: Code, site: Value, record: Value, which: Value) -> Raw:
    return _Place(code, site, record.raw, which.type).load().raw


@primitive(BOOLEAN)
def is_set(code: Code, record: Value, which: Value) -> Raw:
    return code.not_(_Place(code, None, record.raw, which.type).is_unset())


@primitive(types.none)
def set_field(code: Code, site: Value, value: Value, record: Value, which: Value) -> None:
    _Place(code, site, record.raw, which.type).store(value)


@primitive(lambda site, record, which: which.held)
def table_in(code: Code, site: Value, record: Value, which: Value) -> Raw:
    place = _Place(code, site, record.raw, which.type)
    with code.if_then(place.is_unset(), likely=False):
        place.store(table := Value(place.held, new_table(code, Value(place.held, None))))
        code.release(table)
    return code.keep(place.load())


def _new_record(code: Code, words: list[Raw]) -> Raw:
    size, arena_size = WORD(8 * max(len(words), 1)), WORD(max(_ARENA_BYTES, 8 * len(words)))

    def renew() -> None:
        start = heap.obtain(code, arena_size)
        code.store(start, code.word(Word.ARENA))
        code.store(code.add(start, arena_size), code.word(Word.ARENA_END))

    record = code.claim(Word.ARENA, size, renew)
    for offset, word in enumerate(words):
        code.store(word, code.at(record, offset))
    return record


@primitive(INTEGER)
def new_record(code: Code, blank: Value) -> Raw:
    return _new_record(code, [word.raw for word in code.items(blank)])


@primitive(INTEGER)
def globals_record(code: Code) -> Raw:
    return code.ptrtoint(code.word(Word.GLOBALS), WORD)


@primitive(INTEGER)
def record_of(code: Code, array: Value, blank: Value, buckets: Value) -> Raw:
    """The record for an array's fields. Before it lie an identity, a link to the next, and the array."""
    header = code.ptrtoint(code.context.nrt.get_meminfos(code.builder, array.type, array.raw)[0][1], WORD)
    identity = header
    if isinstance(array.type, types.Array):  # The rows of one block share a header.
        data = code.context.make_array(array.type)(code.context, code.builder, array.raw).data
        identity = code.add(code.ptrtoint(data, WORD), WORD(array.type.ndim))
    array_words = code.context.get_abi_sizeof(code.context.get_data_type(array.type)) // 8

    def linked(address: Raw, words: int = 0) -> Raw:
        return code.fetch(INTEGER, code.at(address, words), "links").raw

    link = code.cell(linked(header, Part.FIELDS))

    def is_another() -> Raw:
        more = code.cell(cgutils.false_bit)
        with code.if_then(code.is_(code.load(link), "!=", 0)):
            code.store(code.is_(linked(code.load(link)), "!=", identity), more)
        return code.load(more)

    with code.if_then(code.is_(linked(code.load(link)), "!=", identity), likely=False):
        hashed = code.xor(code.lshr(identity, WORD(5)), code.lshr(identity, WORD(15)))
        place = code.add(buckets.raw, code.and_(hashed, WORD(BUCKETS - 1)))
        bucket = code.gep(code.word(Word.GLOBALS), [place])
        code.store(newest := code.load(bucket), link)
        with code.repeating(is_another):
            code.store(linked(code.load(link), 1), link)
        with code.if_then(code.is_(code.load(link), "==", 0)):
            lead = [identity, newest, *[WORD(0)] * (1 + array_words)]
            start = _new_record(code, lead + [word.raw for word in code.items(blank)])
            _Place(code, None, start, Field(array.type, 2)).store(array)
            code.store(start, bucket)
            code.store(start, link)
        code.store(code.load(link), code.at(header, Part.FIELDS))
    return code.add(code.load(link), WORD(8 * (3 + array_words)))
