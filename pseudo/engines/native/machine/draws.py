"""The stream of `random.Random(seed).random()`: the Mersenne Twister, from the state that Python seeds.

Made a whole state at a time, in loops that vectorise, a draw costs a quarter of one of NumPy's.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr
from numba.extending import lower_builtin, models, register_model

from pseudo.engines.native.control import DRAWS_AT_ONCE, Word
from pseudo.engines.native.machine.code import DOUBLE, INTEGER, REAL, WORD, Code, Raw, Type, Value, primitive

_HALF = ir.IntType(32)
_SIZE, _REACH, _TWIST = 2 * DRAWS_AT_ONCE, 397, 0x9908B0DF


def _state(code: Code, place: Raw, beyond: int = 0) -> Raw:
    state = code.bitcast(code.word(Word.TWISTER), _HALF.as_pointer())
    return code.gep(state, [code.add(place, WORD(beyond))], inbounds=True)


def _twist(code: Code, start: int, stop: int) -> None:
    """A stretch of the state within which neither of the other two words that are read wraps round."""
    with code.counting(WORD(stop - start)) as turn:
        own, following, far = (code.load(_state(code, turn, (start + k) % _SIZE)) for k in (0, 1, _REACH))
        joined = code.or_(code.and_(own, _HALF(1 << 31)), code.and_(following, _HALF((1 << 31) - 1)))
        odd = code.and_(code.neg(code.and_(joined, _HALF(1))), _HALF(_TWIST))
        code.store(code.xor(code.xor(far, code.lshr(joined, _HALF(1))), odd), _state(code, turn, start))


def _tempered(code: Code, bits: Raw) -> Raw:
    bits = code.xor(bits, code.lshr(bits, _HALF(11)))
    bits = code.xor(bits, code.and_(code.shl(bits, _HALF(7)), _HALF(0x9D2C5680)))
    bits = code.xor(bits, code.and_(code.shl(bits, _HALF(15)), _HALF(0xEFC60000)))
    return code.xor(bits, code.lshr(bits, _HALF(18)))


def _drawn(code: Code, place: Raw) -> Raw:
    return code.gep(code.bitcast(code.word(Word.DRAWS), DOUBLE.as_pointer()), [place], inbounds=True)


def _refill(code: Code) -> None:
    for start, stop in ((0, _SIZE - _REACH), (_SIZE - _REACH, _SIZE - 1), (_SIZE - 1, _SIZE)):
        _twist(code, start, stop)
    with code.counting(WORD(DRAWS_AT_ONCE)) as place:
        first, second = (_tempered(code, code.load(_state(code, code.add(place, place), k))) for k in (0, 1))
        high = code.fmul(code.sitofp(code.lshr(first, _HALF(5)), DOUBLE), DOUBLE(2.0**-27))
        low = code.fmul(code.sitofp(code.lshr(second, _HALF(6)), DOUBLE), DOUBLE(2.0**-53))
        code.store(code.fadd(high, low), _drawn(code, place))
    code.ret_void()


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
    used = code.cell(code.fetch(INTEGER, code.word(Word.DRAWS_USED), "draws used").raw)
    with code.if_then(code.is_(code.load(used), "==", DRAWS_AT_ONCE), likely=False):
        refill = code.routine("refill", ir.FunctionType(ir.VoidType(), []), _refill, inline=False)
        code.among(code.call(refill, []), "draws")
        code.store(WORD(0), used)
    place = code.load(used)
    code.deposit(Value(INTEGER, code.add(place, WORD(1))), code.word(Word.DRAWS_USED), "draws used")
    return code.fetch(REAL, _drawn(code, place), "draws").raw
