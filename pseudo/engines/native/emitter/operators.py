"""Writes Python's operators for the runtime, as single instructions with no checks."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from pseudo.engines.native.emitter.routine import Routine
from pseudo.engines.native.emitter.values import Mismatch, Value, constant, llvm_type
from pseudo.engines.native.layouts import BOOLEAN, INTEGER, REAL

# Each has its meaning for constants, its instruction for integers, and that for reals.
_ARITHMETIC: dict[type[ast.AST], tuple[Callable[[Any, Any], Any] | None, str, str]] = {
    ast.Add: (operator.add, "add", "fadd"),
    ast.Sub: (operator.sub, "sub", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (None, "", "fdiv"),
    ast.BitAnd: (operator.and_, "and", ""),
    ast.BitOr: (operator.or_, "or", ""),
    ast.BitXor: (operator.xor, "xor", ""),
    ast.LShift: (operator.lshift, "shl", ""),
    ast.RShift: (operator.rshift, "ashr", ""),
}
_COMPARISONS: dict[type[ast.AST], tuple[Callable[[Any, Any], Any], str, str]] = {
    ast.Eq: (operator.eq, "eq", "oeq"),
    ast.NotEq: (operator.ne, "ne", "une"),
    ast.Lt: (operator.lt, "slt", "olt"),
    ast.LtE: (operator.le, "sle", "ole"),
    ast.Gt: (operator.gt, "sgt", "ogt"),
    ast.GtE: (operator.ge, "sge", "oge"),
}


def _are_constants(a: Any, b: Any) -> bool:
    return not isinstance(a, Value) and not isinstance(b, Value)


def _alike(code: Routine, a: Any, b: Any) -> tuple[Value, Value, str]:
    """An integer beside a real becomes a real."""
    first, second = code.lifted(a), code.lifted(b)
    types = {llvm_type(first.layout), llvm_type(second.layout)}
    if types == {"i64", "double"}:
        return _as_real(code, first), _as_real(code, second), "double"
    if len(types) > 1:
        raise Mismatch
    return first, second, types.pop()


def _as_real(code: Routine, number: Value) -> Value:
    if llvm_type(number.layout) == "double":
        return number
    if number.known is not None:
        return constant(float(number.known))
    return code.emit(REAL, f"sitofp {number} to double")


def arithmetic(code: Routine, sign: ast.operator, a: Any, b: Any) -> Any:
    """A pointer moves by whole entries."""
    fold, for_integers, for_reals = _ARITHMETIC[type(sign)]
    if fold and _are_constants(a, b):
        return fold(a, b)
    if isinstance(a, Value) and a.layout.sort == "pointer" and isinstance(sign, ast.Add):
        return code.emit(a.layout, f"getelementptr {llvm_type(a.layout.entry)}, {a}, {code.lifted(b)}")
    if isinstance(a, Value) and type(b) is int and b == 0 and for_integers in ("add", "sub"):
        if a.layout == INTEGER:
            return a
    first, second, spelt = _alike(code, a, b)
    if first.layout == BOOLEAN and for_integers in ("and", "or", "xor"):
        return code.boolean(f"{for_integers} i1 {code.bit(first)}, {code.bit(second)}")
    if spelt == "i64" and for_integers:
        return code.emit(INTEGER, f"{for_integers} {first}, {second.text}")
    if (spelt == "double" or first.layout.sort == "lanes") and for_reals:
        return code.emit(REAL if spelt == "double" else first.layout, f"{for_reals} {first}, {second.text}")
    raise Mismatch


def negative(code: Routine, a: Any) -> Any:
    if not isinstance(a, Value):
        return -a
    if llvm_type(a.layout) == "double":
        return code.emit(REAL, f"fneg {a}")
    return arithmetic(code, ast.Sub(), 0, a)


def comparison(code: Routine, sign: ast.cmpop, a: Any, b: Any) -> Any:
    fold, for_integers, for_reals = _COMPARISONS[type(sign)]
    if _are_constants(a, b):
        return fold(a, b)
    first, second, spelt = _alike(code, a, b)
    if spelt == "double":
        return code.boolean(f"fcmp {for_reals} {first}, {second.text}")
    if spelt not in ("i64", "i8", "ptr"):
        raise Mismatch
    return code.boolean(f"icmp {for_integers} {first}, {second.text}")
