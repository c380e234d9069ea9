"""Calls between the program's procedures. Each has one signature, and is compiled when first called for."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target

from pseudo.engines.native.control import Word
from pseudo.engines.native.machine.code import (
    BOOLEAN,
    EXPORTS,
    INTEGER,
    REAL,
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
    """Numba's function is inlined into one that takes scalars, and returns its value and whether it halted.

    So nothing passes through memory, and LLVM drops the parts of an array that go unused.
    """

    def __init__(self, result: Type, *parameters: Type, inline: bool = False) -> None:
        self.signature = result(*parameters)
        self.inline = inline
        self.is_started = False

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.function = function
        return make_primitive(function.__name__, lambda *_: self.signature.return_type, self._call)

    def _declared(self, context: Any, module: Any) -> Raw:
        result, *parameters = map(context.get_value_type, (self.signature.return_type, *self.signature.args))
        scalars = [scalar for each in parameters for scalar in _scalar_types(each)]
        shape = ir.FunctionType(ir.LiteralStructType([result, cgutils.bool_t]), scalars)
        return cgutils.get_or_insert_function(module, shape, f"pseudo.call.{self.function.__name__}")

    def _compile(self, context: Any) -> None:
        """Every procedure goes into the entry point's library. In one each, as Numba would have it, a
        procedure is optimised again for each caller above it.
        """
        library, result, parameters = (
            context.active_code_library,
            self.signature.return_type,
            self.signature.args,
        )
        flags = Flags()
        flags.nrt = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.no_rewrites = flags.forceinline = True
        flags.error_model = "numpy"
        target = cpu_target.target_context
        compiled = compile_extra(
            context.typing_context, target, self.function, parameters, result, flags, {}, library
        )
        module = library.create_ir_module(self.function.__name__)
        outer, inner = self._declared(context, module), context.declare_function(module, compiled.fndesc)
        if self.inline:
            outer.attributes.add("alwaysinline")
        code, scalars = Code(context, ir.IRBuilder(outer.append_basic_block())), iter(outer.args)
        arguments = [_assembled(code, context.get_value_type(each), scalars) for each in parameters]
        status, value = context.call_conv.call_function(code.builder, inner, result, parameters, arguments)
        with code.if_then(status.is_error, likely=False):
            code.store(status.excinfoptr, _exception(code))
            code.ret(outer.ftype.return_type([ir.Undefined, cgutils.true_bit]))
        code.ret(code.insert_value(outer.ftype.return_type(None), value, 0))
        library.add_ir_module(module)

    def _call(self, code: Code, *values: Value) -> Raw:
        if not self.is_started:
            self.is_started = True
            self._compile(code.context)
        pairs = zip(values, self.signature.args, strict=True)
        scalars = [
            each for value, wanted in pairs for each in _scalars(code, code.cast(value, plain(wanted)))
        ]
        outcome = code.call(self._declared(code.context, code.module), scalars)
        with code.if_then(code.extract_value(outcome, 1), likely=False):
            exception = code.context.call_conv._get_excinfo_argument(code.builder.function)
            code.store(code.load(_exception(code)), exception)
            code.ret(callconv.RETCODE_USEREXC)
        return None if self.signature.return_type == types.none else code.extract_value(outcome, 0)


def _exception(code: Code) -> Raw:
    return code.bitcast(code.word(Word.EXCEPTION), callconv.excinfo_ptr_t.as_pointer())


def _scalar_types(whole: Any) -> list[Any]:
    if not isinstance(whole, ir.Aggregate):
        return [whole]
    return [scalar for part in whole.elements for scalar in _scalar_types(part)]


def _scalars(code: Code, whole: Raw) -> list[Raw]:
    if not isinstance(whole.type, ir.Aggregate):
        return [whole]
    parts = (code.extract_value(whole, k) for k in range(len(whole.type.elements)))
    return [scalar for part in parts for scalar in _scalars(code, part)]


def _assembled(code: Code, wanted: Any, scalars: Iterator[Raw]) -> Raw:
    if not isinstance(wanted, ir.Aggregate):
        return next(scalars)
    whole = wanted(ir.Undefined)
    for k, part in enumerate(wanted.elements):
        whole = code.insert_value(whole, _assembled(code, part, scalars), k)
    return whole


EXPORTS["Procedure"] = Procedure
