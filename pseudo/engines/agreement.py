"""Finds, from a program alone, where the two engines may not give the very same reals."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.kinds import INTEGER, NUMBER, HostKind, is_ndarray, levels, scalar_of
from pseudo.core.program import Program

# Entry by entry, these have one right result. NumPy works out the others, such as `exp`, in its own way.
_EXACT_ON_VECTORS = (
    *("+", "-", "*", "⊙", "/", "div", "mod", "negate", "²", "^ a small literal"),
    *("abs", "sign", "min", "max", "clip", "sqrt", "relu", "positive"),
    *(f"1 if {sign}" for sign in "=≠<≤>≥"),
)


def may_round_differently(program: Program) -> bool:
    """Says whether a result's last digits may depend on the engine.

    A loop can make much of such a difference.
    """
    if any(isinstance(parameter.kind, HostKind) for parameter in program.main.parameters):
        return False  # Only the Python engine can run it.
    return any(map(_rounds_differently, _parts(program)))


def may_sign_zeros_differently(program: Program) -> bool:
    """Says whether one engine may have −0 where the other has 0. The two are equal, and print alike.

    An integer among reals is natively a real, whose zero has a sign. NumPy's `min` and `max` pick either.
    """
    return any(
        (part.kind is NUMBER and tree.is_operation(part, "negate", "*", "⊙", "div", "mod"))
        or (isinstance(part, tree.Elementwise) and part.form.name in ("min", "max", "clip", "relu"))
        for part in _parts(program)
    )


def _parts(program: Program) -> Iterator[tree.Expression]:
    return (part for function in program.functions for part in tree.expressions(function.body))


def _rounds_differently(part: tree.Expression) -> bool:
    if not isinstance(part, tree.Operation | tree.Elementwise) or scalar_of(part.kind) is INTEGER:
        return False
    if isinstance(part, tree.Elementwise):
        return part.form.name not in _EXACT_ON_VECTORS
    # NumPy adds up the terms of these in whatever order is quickest.
    if part.form.name == "sum":
        return is_ndarray(terms := part.operands[0].kind) or len(levels(terms)) > 1
    return part.form.name in ("norm", "inverse", "solve") or (
        part.form.sums_products and part.form.name != "outer"
    )
