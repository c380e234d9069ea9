"""Calls between the program's procedures. Each has one signature, and is compiled when first called for."""

from collections.abc import Callable
from typing import Any

from numba import njit, types
from numba.core import cgutils
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target

from pseudo.engines.native.machine.code import (
    BOOLEAN,
    EXPORTS,
    INTEGER,
    REAL,
    WORD,
    Borrowed,
    Code,
    Raw,
    Type,
    Value,
    make_primitive,
    plain,
)

EXPORTS.update(Borrowed=Borrowed, Optional=types.Optional, Nothing=types.none)
EXPORTS.update(Integer=INTEGER, Real=REAL, Boolean=BOOLEAN, Byte=types.int8)


class Procedure:
    """Procedures that call each other cannot each be compiled before the other, so they go through `slot`."""

    def __init__(self, result: Type, *parameters: Type, inline: bool = False, slot: int = 0) -> None:
        self.signature = result(*parameters)
        self.inline = inline
        self.slot = slot
        self.is_compiling = False
        self.description: Any = None

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.function = function
        call = make_primitive(function.__name__, lambda *_: self.signature.return_type, self._call)
        call.publish = make_primitive("publish", lambda: types.none, self._publish)  # type: ignore[attr-defined]
        return call

    def _declared(self, code: Code) -> Raw:
        """Every procedure goes into the entry point's library. In one each, as Numba would have it, a
        procedure is optimised again for each caller above it.
        """
        context, library = code.context, code.context.active_code_library
        if not self.description:
            flags = Flags()
            flags.nrt = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = (
                flags.no_rewrites
            ) = True
            flags.error_model, flags.forceinline = "numpy", self.inline
            self.is_compiling = True
            signature, target = self.signature, cpu_target.target_context
            self.description = compile_extra(
                context.typing_context,
                target,
                self.function,
                signature.args,
                signature.return_type,
                flags,
                {},
                library,
            ).fndesc
            self.is_compiling = False
            # Once it has been inlined everywhere, it need not be kept.
            library._final_module.get_function(self.description.llvm_func_name).linkage = "linkonce_odr"
        return context.declare_function(code.module, self.description)

    def _publish(self, code: Code) -> None:
        code.store(code.ptrtoint(self._declared(code), WORD), code.word(self.slot))

    def _call(self, code: Code, *values: Value) -> Raw:
        context, result, parameters = code.context, self.signature.return_type, self.signature.args
        if self.slot:
            shape = context.call_conv.get_function_type(result, parameters)
            callee = code.inttoptr(code.load(code.word(self.slot)), shape.as_pointer())
        else:
            callee = code.builder.function if self.is_compiling else self._declared(code)
        arguments = [
            code.cast(value, plain(wanted)) for value, wanted in zip(values, parameters, strict=True)
        ]
        status, value = context.call_conv.call_function(code.builder, callee, result, parameters, arguments)
        with cgutils.if_unlikely(code.builder, status.is_error):
            context.call_conv.return_status_propagate(code.builder, status)
        return None if result == types.none else value


def entry_point(function: Callable[[bool], None], cache: bool) -> Callable[[bool], None]:
    """Compiles the whole program, or loads it."""
    compiled: Callable[[bool], None] = njit(
        types.none(BOOLEAN), cache=cache, nogil=True, no_cfunc_wrapper=True
    )(function)
    return compiled


EXPORTS["Procedure"] = Procedure
