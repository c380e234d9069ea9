"""All that passes between compiled code and Python: values, progress and the order to stop."""

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason, Service, Word
from pseudo.engines.native.machine.code import DOUBLE, INTEGER, REAL, WORD, Code, Raw, Type, Value, primitive
from pseudo.engines.native.machine.keys import Keyed, is_keyed
from pseudo.engines.native.machine.storage import Array, is_array, is_block
from pseudo.engines.native.thread import STACK_BYTES
from pseudo.engines.running import MOST_CALL_DEPTH


def _words_in(entry: Type) -> int:
    """For an entry that is stored just as it is sent; otherwise 0."""
    if isinstance(entry, types.BaseTuple):
        words = [_words_in(item) for item in entry]
        return sum(words) if all(words) else 0
    return int(entry in (INTEGER, REAL))


def _claim_output(code: Code, words: Raw) -> Raw:
    size = code.shl(words, WORD(3))
    return code.at(code.claim(Word.OUTPUT, size, lambda: code.ask(Service.ROOM_FOR_OUTPUT, size)))


def _claim_input(code: Code, words: Raw) -> Raw:
    address = code.load(code.word(Word.INPUT))
    code.store(code.add(address, code.shl(words, WORD(3))), code.word(Word.INPUT))
    return code.at(address)


def _send(code: Code, value: Value) -> None:
    """An array is its address, shape and entries. An entry that may be unset is led by whether it is set."""
    if is_array(value.type):
        array = Array(code, value)
        pointer = array.parts.data if is_block(value.type) else code.extract_value(value.raw, 0)
        _send(code, Value(INTEGER, code.ptrtoint(pointer, WORD)))
        for size in array.shape if is_block(value.type) else [array.length, array.first]:
            _send(code, Value(INTEGER, size))
        if words := _words_in(value.type.dtype):
            count = code.mul(array.count, WORD(words))
            cgutils.raw_memcpy(code.builder, _claim_output(code, count), array.parts.data, count, 8)
            return
        with code.counting(array.count) as position:
            _send(code, array.load(position))
    elif is_keyed(value.type):
        table = Keyed(code, value)
        table.tidy()
        for each in table.lists:
            _send(code, each)
    elif isinstance(value.type, types.BaseTuple):
        for item in code.items(value):
            _send(code, item)
    elif isinstance(value.type, types.Optional):
        parts = code.context.make_helper(code.builder, value.type, value.raw)
        is_set = cgutils.as_bool_bit(code.builder, parts.valid)
        _send(code, Value(INTEGER, code.zext(is_set, WORD)))
        with code.if_then(is_set):
            _send(code, Value(value.type.type, parts.data))
    else:
        word = code.bitcast(value.raw, WORD) if value.type == REAL else code.cast(value, INTEGER)
        code.store(word, _claim_output(code, WORD(1)))


@primitive(types.none)
def send(code: Code, site: Value, *values: Value) -> None:
    for value in values:
        _send(code, value)
    code.store(site.raw, code.word(Word.SITE))
    code.ask(Service.PRINT, site.raw)


def _receive(code: Code, wanted: Type) -> Raw:
    if is_array(wanted):
        dimensions = wanted.ndim if is_block(wanted) else 1
        array = Array.new(code, wanted, *(_receive(code, INTEGER) for _ in range(dimensions)))
        stored = wanted.dtype.type if isinstance(wanted.dtype, types.Optional) else wanted.dtype
        if words := _words_in(wanted.dtype):
            count = code.mul(array.count, WORD(words))
            cgutils.raw_memcpy(code.builder, array.parts.data, _claim_input(code, count), count, 8)
            return array.raw
        with code.counting(array.count) as position:
            array.initialise(position, Value(stored, _receive(code, stored)))
        return array.raw
    if is_keyed(wanted):
        table = Keyed.of_lists(code, wanted, [_receive(code, each) for each in wanted.types[:-1]])
        table.rebuild()
        return table.table.raw
    if isinstance(wanted, types.BaseTuple):
        return code.context.make_tuple(code.builder, wanted, [_receive(code, item) for item in wanted])
    word = code.load(_claim_input(code, WORD(1)))
    return code.bitcast(word, DOUBLE) if wanted == REAL else code.cast(Value(INTEGER, word), wanted)


@primitive(lambda wanted: wanted)
def receive(code: Code, wanted: Value) -> Raw:
    address = code.load(code.word(Word.INPUTS))
    code.store(code.add(address, WORD(8)), code.word(Word.INPUTS))
    code.store(code.load(code.at(address)), code.word(Word.INPUT))
    return _receive(code, wanted.type)


@primitive(types.none)
def poll(code: Code, site: Value) -> None:
    code.halt_if(
        code.is_(code.among(code.load_atomic(code.word(Word.STOP), "monotonic", 8), "stop"), "!=", 0),
        site,
        Reason.STOPPED,
    )


def _stack_address(code: Code) -> Raw:
    return code.ptrtoint(code.cell(WORD(0)), WORD)


@primitive(types.none)
def mark_stack(code: Code) -> None:
    code.store(code.sub(_stack_address(code), WORD(STACK_BYTES - (4 << 20))), code.word(Word.STACK_END))


@primitive(types.none)
def enter(code: Code, site: Value, depth: Value) -> None:
    """The start of a recursive procedure."""
    code.halt_if(code.is_(depth.raw, ">", MOST_CALL_DEPTH), site, Reason.DEPTH)
    code.halt_if(
        code.is_(_stack_address(code), "<", code.load(code.word(Word.STACK_END))), site, Reason.STACK
    )
    poll(code, site)


@primitive(types.none)
def progress(code: Code, done: Value, total: Value) -> None:
    for index, value in ((Word.DONE, done), (Word.TOTAL, total)):
        code.deposit(Value(INTEGER, code.bitcast(code.cast(value, REAL), WORD)), code.word(index), "control")
