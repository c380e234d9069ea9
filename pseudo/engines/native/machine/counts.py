"""Arrays are counted by reference. A run has one thread, so plain sums stand in for Numba's atomic ones."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from pseudo.engines.native.control import Word
from pseudo.engines.native.machine import heap
from pseudo.engines.native.machine.code import WORD, Code, Raw

_DESTRUCTOR = ir.FunctionType(ir.VoidType(), [WORD])


class Part(IntEnum):
    """The words that lead an array's memory, which Numba takes for its `meminfo`."""

    COUNT = 0
    DESTRUCTOR = auto()
    BYTES = auto()
    FIELDS = auto()  # What `records.record_of` last found for it.
    END = auto()


def allocate(code: Code, size: Raw, name: str, clear: Callable[[Code, Raw], None]) -> Raw:
    """The address of a header with `size` bytes after it. `clear` runs before they are freed."""

    def destroy(inner: Code, header: Raw) -> None:
        clear(inner, header)
        heap.give_back(inner, header, inner.load(inner.at(header, Part.BYTES)))
        inner.ret_void()

    size = code.add(size, WORD(8 * Part.END))
    header = heap.obtain(code, size)
    destructor = code.ptrtoint(code.routine(f"destroy.{name}", _DESTRUCTOR, destroy, inline=False), WORD)
    for part, value in enumerate((WORD(1), destructor, size, code.ptrtoint(code.word(Word.ZERO), WORD))):
        code.store(value, code.at(header, part))
    return header


def counting_module(context: Any, library: Any) -> Any:
    """Definitions of the two functions that Numba's code calls."""
    module = library.create_ir_module("counts")
    for name, change in (("NRT_incref", 1), ("NRT_decref", -1)):
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t]), name)
        function.attributes.add("alwaysinline")
        code = Code(context, ir.IRBuilder(function.append_basic_block()))
        with code.if_then(cgutils.is_not_null(code.builder, function.args[0]), likely=True):
            count = code.recount(function.args[0], change)
            if change < 0:
                with code.if_then(code.is_(count, "==", 0), likely=False):
                    header = code.ptrtoint(function.args[0], WORD)
                    code.call(code.load(code.at(header, Part.DESTRUCTOR, _DESTRUCTOR.as_pointer())), [header])
        code.ret_void()
    return module
