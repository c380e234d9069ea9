"""All that passes between compiled code and Python: values, draws, progress and the order to stop."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr
from numba.extending import lower_builtin, models, register_model

from pseudo.engines.native.control import Reason, Request, Word
from pseudo.engines.native.machine.code import DOUBLE, INTEGER, REAL, WORD, Code, Raw, Type, Value, primitive
from pseudo.engines.native.machine.storage import Array, is_array, is_block
from pseudo.engines.native.thread import STACK_BYTES
from pseudo.engines.running import MOST_CALL_DEPTH


def _send(code: Code, value: Value) -> None:
    """An array is its shape and then its entries; an entry that may be unset is led by whether it is set."""
    if is_array(value.type):
        array = Array(code, value)
        for size in array.shape if is_block(value.type) else [array.length, array.first]:
            _send(code, Value(INTEGER, size))
        with code.counting(array.parts.nitems if is_block(value.type) else array.length) as position:
            _send(code, array.load(position))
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
        code.store(word, code.at(code.claim(Word.OUTPUT, Request.ROOM_FOR_OUTPUT, WORD(8))))


@primitive(types.none)
def send(code: Code, site: Value, *values: Value) -> None:
    for value in values:
        _send(code, value)
    code.store(site.raw, code.word(Word.SITE))
    code.ask(Request.PRINT, site.raw)


def _receive(code: Code, wanted: Type) -> Raw:
    if is_array(wanted):
        array = Array.new(code, wanted, *(_receive(code, INTEGER) for _ in range(getattr(wanted, "ndim", 1))))
        stored = getattr(wanted.dtype, "type", wanted.dtype)
        with code.counting(array.parts.nitems if is_block(wanted) else array.length) as position:
            array.store(position, Value(stored, _receive(code, stored)))
        return array.raw
    if isinstance(wanted, types.BaseTuple):
        return code.context.make_tuple(code.builder, wanted, [_receive(code, item) for item in wanted])
    address = code.load(code.word(Word.INPUT))
    code.store(code.add(address, WORD(8)), code.word(Word.INPUT))
    word = code.load(code.at(address))
    return code.bitcast(word, DOUBLE) if wanted == REAL else code.cast(Value(INTEGER, word), wanted)


@primitive(lambda wanted: wanted)
def receive(code: Code, wanted: Value) -> Raw:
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


class _Stream(types.Type):  # type: ignore[misc]
    """Stands in for `random.Random`, so that the runtime's own helpers compile as they are."""


STREAM = _Stream("Stream")
register_model(_Stream)(models.OpaqueModel)


@primitive(STREAM)
def stream(code: Code) -> Raw:
    return code.context.get_dummy_value()


@infer_getattr
class _StreamMethods(AttributeTemplate):  # type: ignore[misc]
    key = _Stream

    @bound_function("stream.random")  # type: ignore[untyped-decorator]
    def resolve_random(self, owner: Type, arguments: Any, keywords: Any) -> Any:
        return REAL()


@lower_builtin("stream.random", _Stream)  # type: ignore[untyped-decorator]
def _draw(context: Any, builder: Any, signature: Any, arguments: Any) -> Raw:
    code = Code(context, builder)
    return code.fetch(REAL, code.at(code.claim(Word.DRAW, Request.DRAWS, WORD(8)), 0, DOUBLE), "draws").raw
