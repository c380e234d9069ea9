"""The memory of a run. A freed piece waits for the next request of its size, and all goes when the run ends.

Pieces are cut from a region that outlasts the run, whose pages are already mapped. Beyond that they come from
the C library, on a chain, since nothing is released one by one when a run halts.
"""

from enum import IntEnum, auto

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason, Word
from pseudo.engines.native.machine.code import WORD, Code, Raw, primitive

ALIGNMENT = 32
# Pieces up to this size are cut from chunks once the region is full. Larger ones go back to the C library.
_SMALL, _CHUNK = 1 << 15, 1 << 20


class _Link(IntEnum):
    """The words just before memory from the C library."""

    OLDER = -4
    POINTED_FROM = auto()
    START = auto()


def _get(code: Code, address: Raw, part: int = 0) -> Raw:
    return code.load(code.at(address, part))


def _put(code: Code, address: Raw, part: int, value: Raw) -> None:
    code.store(value, code.at(address, part))


def _size_class(code: Code, size: Raw) -> tuple[Raw, Raw]:
    """Where freed pieces of about this size wait, and their size. There are four sizes to each doubling."""
    last = code.sub(size, WORD(1))
    shift = code.sub(WORD(61), code.ctlz(code.or_(last, WORD(4 * ALIGNMENT)), cgutils.true_bit))
    steps = code.lshr(last, shift)
    waiting = code.gep(code.word(Word.FREED), [code.add(code.shl(shift, WORD(2)), steps)])
    return waiting, code.shl(code.add(steps, WORD(1)), shift)


def _change_room(code: Code, change: Raw) -> Raw:
    code.store(left := code.add(code.load(code.word(Word.ROOM)), change), code.word(Word.ROOM))
    return left


def _from_the_system(code: Code, size: Raw) -> Raw:
    """Returns 0 from the routine if there is none to be had."""
    with code.if_then(code.is_(_change_room(code, code.neg(size)), "<", 0)):
        code.ret(WORD(0))
    memory = code.external("malloc", cgutils.voidptr_t, code.add(size, WORD(2 * ALIGNMENT)))
    with code.if_then(cgutils.is_null(code.builder, memory)):
        code.ret(WORD(0))
    start, newest = code.ptrtoint(memory, WORD), code.word(Word.NEWEST)
    address, older = code.and_(code.add(start, WORD(2 * ALIGNMENT)), WORD(-ALIGNMENT)), code.load(newest)
    for part, value in zip(_Link, (older, code.ptrtoint(newest, WORD), start), strict=True):
        _put(code, address, part, value)
    with code.if_then(code.is_(older, "!=", 0)):
        _put(code, older, _Link.POINTED_FROM, code.add(address, WORD(8 * _Link.OLDER)))
    code.store(address, newest)
    return address


def _to_the_system(code: Code, address: Raw) -> None:
    older, pointed_from = _get(code, address, _Link.OLDER), _get(code, address, _Link.POINTED_FROM)
    _put(code, pointed_from, 0, older)
    with code.if_then(code.is_(older, "!=", 0)):
        _put(code, older, _Link.POINTED_FROM, pointed_from)
    code.external("free", ir.VoidType(), code.inttoptr(_get(code, address, _Link.START), cgutils.voidptr_t))


def _is_pooled(code: Code, address: Raw, size: Raw) -> Raw:
    start, end = (code.load(code.word(each)) for each in (Word.REGION, Word.REGION_END))
    is_in_region = code.and_(code.is_(start, "<=", address), code.is_(address, "<", end))
    return code.or_(code.is_(size, "<=", _SMALL), is_in_region)


def _obtain(code: Code, wanted: Raw) -> None:
    waiting, size = _size_class(code, wanted)
    with code.if_then(code.is_(freed := code.load(waiting), "!=", 0)):
        code.store(_get(code, freed), waiting)
        code.ret(freed)
    fresh, end = code.word(Word.FRESH), code.word(Word.FRESH_END)
    fits = code.is_(code.add(code.load(fresh), size), "<=", code.load(end))
    with code.if_then(code.not_(code.and_(fits, _is_pooled(code, code.load(fresh), wanted))), likely=False):
        with code.if_then(code.is_(wanted, ">", _SMALL)):
            code.ret(_from_the_system(code, wanted))
        chunk = _from_the_system(code, WORD(_CHUNK))
        code.store(chunk, fresh)
        code.store(code.add(chunk, WORD(_CHUNK)), end)
    address = code.load(fresh)
    code.store(code.add(address, size), fresh)
    code.ret(address)


def _give_back(code: Code, address: Raw, size: Raw) -> None:
    with code.if_else(_is_pooled(code, address, size), likely=True) as (pooled, apart):
        with pooled:
            waiting = _size_class(code, size)[0]
            _put(code, address, 0, code.load(waiting))
            code.store(address, waiting)
        with apart:
            _change_room(code, size)
            _to_the_system(code, address)
    code.ret_void()


def obtain(code: Code, size: Raw) -> Raw:
    """The address of `size` bytes, which must be more than none. They hold anything."""
    address = code.call(code.routine("obtain", ir.FunctionType(WORD, [WORD]), _obtain, inline=False), [size])
    with code.if_then(code.is_(address, "==", 0), likely=False):
        is_full = code.is_(code.load(code.word(Word.ROOM)), "<", 0)
        code.halt(None, code.select(is_full, WORD(int(Reason.MANY_OBJECTS)), WORD(int(Reason.MEMORY))))
    return address


def give_back(code: Code, address: Raw, size: Raw) -> None:
    shape = ir.FunctionType(ir.VoidType(), [WORD, WORD])
    code.call(code.routine("give_back", shape, _give_back, inline=False), [address, size])


@primitive(types.none)
def free_all(code: Code) -> None:
    newest = code.word(Word.NEWEST)
    with code.repeating(lambda: code.is_(code.load(newest), "!=", 0)):
        _to_the_system(code, code.load(newest))
