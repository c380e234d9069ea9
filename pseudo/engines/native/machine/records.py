"""Objects, files made into objects, and globals: zeroed records that last until the run ends.

A field is a word that is nonzero once it is set, and then its value.
"""

from numba import types

from pseudo.engines.native.control import BUCKETS, Reason, Request, Word
from pseudo.engines.native.machine.code import INTEGER, WORD, Borrowed, Code, Raw, Value, primitive


def _field(code: Code, site: Value, record: Value, offset: Value) -> Raw:
    code.halt_if(code.is_(record.raw, "==", 0), site, Reason.FAULT)
    return code.add(record.raw, code.shl(offset.raw, WORD(3)))


def _load(code: Code, site: Value, record: Value, offset: Value, wanted: Value) -> Value:
    field = _field(code, site, record, offset)
    code.halt_if(code.is_(code.fetch(INTEGER, code.at(field), "marks").raw, "==", 0), site, Reason.UNSET)
    pointer = code.at(field, 1, code.context.get_data_type(wanted.type))
    return code.fetch(wanted.type, pointer, f"fields of {wanted.type}")


@primitive(lambda site, record, offset, wanted: wanted)
def field(code: Code, site: Value, record: Value, offset: Value, wanted: Value) -> Raw:
    return code.keep(_load(code, site, record, offset, wanted))


@primitive(lambda site, record, offset, wanted: Borrowed(wanted))
def peek_field(code: Code, site: Value, record: Value, offset: Value, wanted: Value) -> Raw:
    return _load(code, site, record, offset, wanted).raw


@primitive(types.boolean)
def is_set(code: Code, record: Value, offset: Value) -> Raw:
    return code.is_(code.load(code.gep(code.at(record.raw), [offset.raw])), "!=", 0)


@primitive(types.none)
def set_field(code: Code, site: Value, value: Value, record: Value, offset: Value) -> None:
    _store(code, _field(code, site, record, offset), value)


def _store(code: Code, field: Raw, value: Value) -> None:
    pointer = code.at(field, 1, code.context.get_data_type(value.type))
    old = code.fetch(value.type, pointer, f"fields of {value.type}")
    code.keep(value)
    code.deposit(value, pointer, f"fields of {value.type}")
    code.deposit(Value(INTEGER, WORD(1)), code.at(field), "marks")
    code.release(old)


@primitive(INTEGER)
def new_record(code: Code, words: Value) -> Raw:
    return code.claim(Word.ARENA, Request.ARENA, code.shl(words.raw, WORD(3)))


@primitive(INTEGER)
def globals_record(code: Code) -> Raw:
    return code.ptrtoint(code.word(Word.GLOBALS), WORD)


@primitive(INTEGER)
def record_of(code: Code, array: Value, words: Value, buckets: Value) -> Raw:
    """The record for an array's fields. Before it lie a link to the next, an identity, and the array."""
    identity = code.ptrtoint(code.context.nrt.get_meminfos(code.builder, array.type, array.raw)[0][1], WORD)
    if isinstance(array.type, types.Array):  # The rows of one block share a reference count.
        data = code.context.make_array(array.type)(code.context, code.builder, array.raw).data
        identity = code.add(code.ptrtoint(data, WORD), WORD(array.type.ndim))
    header = 3 + code.context.get_abi_sizeof(code.context.get_data_type(array.type)) // 8
    hashed = code.and_(
        code.xor(code.lshr(identity, WORD(5)), code.lshr(identity, WORD(15))), WORD(BUCKETS - 1)
    )
    bucket = code.gep(code.word(Word.GLOBALS), [code.add(buckets.raw, hashed)])

    def linked(pointer: Raw) -> Raw:
        return code.fetch(INTEGER, pointer, "links").raw

    link = code.cell(linked(bucket))

    def is_another() -> Raw:
        more = code.cell(code.is_(code.load(link), "!=", 0))
        with code.if_then(code.load(more)):
            code.store(code.is_(linked(code.at(code.load(link), 1)), "!=", identity), more)
        return code.load(more)

    with code.repeating(is_another):
        code.store(linked(code.at(code.load(link))), link)
    with code.if_then(code.is_(code.load(link), "==", 0), likely=False):
        start = new_record(code, Value(INTEGER, code.add(words.raw, WORD(header))))
        code.store(linked(bucket), code.at(start))
        code.store(identity, code.at(start, 1))
        _store(code, code.add(start, WORD(16)), array)
        code.store(start, bucket)
        code.store(start, link)
    return code.add(code.load(link), WORD(8 * header))
