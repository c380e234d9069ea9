"""The memory of arrays. All of it is on one chain, since Numba frees nothing when a run halts."""

from collections.abc import Callable
from enum import IntEnum, auto

from llvmlite import ir
from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason, Word
from pseudo.engines.native.machine.code import WORD, Code, Raw, primitive

_DESTRUCTOR = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, WORD, cgutils.voidptr_t])


class Part(IntEnum):
    """The words that lead an array's memory. A list has more after them."""

    OLDER = 0
    LINK = auto()  # The address of the word that points here.
    MEMINFO = auto()
    SIZE = auto()  # How many entries to release with it.
    END = auto()


def get(code: Code, address: Raw, part: int = 0) -> Raw:
    return code.among(code.load(code.at(address, part)), "headers")


def put(code: Code, address: Raw, part: int, value: Raw) -> None:
    code.among(code.store(value, code.at(address, part)), "headers")


def _control(code: Code, word: Word) -> Raw:
    return code.ptrtoint(code.word(word), WORD)


def give_back(code: Code, size: Raw) -> Raw:
    """Counts so many bytes as free, and returns how many are."""
    room = _control(code, Word.ROOM)
    put(code, room, 0, left := code.add(get(code, room), size))
    return left


def take_room(code: Code, size: Raw) -> None:
    code.halt_if(code.is_(give_back(code, code.neg(size)), "<", 0), None, Reason.MANY_OBJECTS)


def allocate(code: Code, size: Raw, name: str, clear: Callable[[Code, Raw], None]) -> tuple[Raw, Raw]:
    """The reference count and the address of new memory. `clear` runs before it is freed."""

    def destroy(inner: Code, data: Raw, taken: Raw, _: Raw) -> None:
        header = inner.ptrtoint(data, WORD)
        clear(inner, header)
        older, link = get(inner, header, Part.OLDER), get(inner, header, Part.LINK)
        put(inner, link, 0, older)
        with inner.if_then(inner.is_(older, "!=", 0)):
            put(inner, older, Part.LINK, link)
        give_back(inner, taken)
        inner.ret_void()

    take_room(code, size)
    nrt, newest = code.context.nrt, _control(code, Word.NEWEST)
    meminfo = nrt.meminfo_alloc_dtor(
        code.builder, size, code.routine(f"destroy.{name}", _DESTRUCTOR, destroy)
    )
    header, older = code.ptrtoint(nrt.meminfo_data(code.builder, meminfo), WORD), get(code, newest)
    for part, value in enumerate((older, newest, code.ptrtoint(meminfo, WORD), WORD(0))):
        put(code, header, part, value)
    with code.if_then(code.is_(older, "!=", 0)):
        put(code, older, Part.LINK, header)
    put(code, newest, 0, header)
    return meminfo, header


@primitive(types.none)
def free_all(code: Code) -> None:
    newest = _control(code, Word.NEWEST)
    with code.repeating(lambda: code.is_(get(code, newest), "!=", 0)):
        header = get(code, newest)
        put(code, header, Part.SIZE, WORD(0))
        meminfo = code.inttoptr(get(code, header, Part.MEMINFO), cgutils.voidptr_t)
        code.external("NRT_MemInfo_call_dtor", ir.VoidType(), meminfo)
