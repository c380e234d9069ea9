"""Holds a variable, a parameter or a result to the type that was written for it."""

import math

from pseudo.analysis import conversions
from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import number_value
from pseudo.core.kinds import ANY, INTEGER, NUMBER, REAL, Container, Trait
from pseudo.syntax import nodes


def for_target(cx: Context, target: nodes.Expression, value: tree.Expression) -> tree.Expression:
    """`value`, as `target` may hold it. The type of an array is that of its entries."""
    if isinstance(target, nodes.Collection) and isinstance(value, tree.Pack):
        if len(target.items) == len(value.operands):
            items = [for_target(cx, *pair) for pair in zip(target.items, value.operands, strict=True)]
            return tree.Pack(value.span, cx.lattice.tuple_of(item.kind for item in items), items)
    while isinstance(target, nodes.Apply):
        target = target.head
    binding = cx.scope.bindings.get(target) if isinstance(target, nodes.Name) else None
    return held_as(cx, binding.type, binding.name, value) if binding else value


def held_as(cx: Context, word: nodes.TypeWord | None, holder: str, value: tree.Expression) -> tree.Expression:
    if word == "integer":
        return _as_integer(cx, holder, value)
    if word == "real" and value.kind in (INTEGER, NUMBER):
        return cx.operate(value.span, "as real", value)
    if word in ("queue", "stack") and isinstance(value.kind, Container):
        cx.lattice.mark(value.kind, Trait.QUEUE if word == "queue" else Trait.STACK)
    return value


def _as_integer(cx: Context, holder: str, value: tree.Expression) -> tree.Expression:
    value = _with_div(cx, holder, value)
    if inner := _inner_quotient(value):
        fix = "to drop the remainder at once, write `div`\nto drop it last, put `⌊ ⌋` round the value"
        detail = f"{holder} holds integers, but more is done to this quotient first."
        return cx.refuse("this `/` could keep the fraction, or drop it", inner.span, detail, fix)
    if value.kind not in (REAL, NUMBER, ANY) or number_value(value) in (math.inf, -math.inf):
        return value
    if value.kind is REAL:
        return cx.whole(value)
    return conversions.applied(conversions.NO_FRACTION, value.kind, value)


def _with_div(cx: Context, holder: str, value: tree.Expression) -> tree.Expression:
    if tree.is_operation(value, "/"):
        top, bottom = value.operands
        if not _inner_quotient(top):
            return cx.whole_quotient(value.span, f"{holder} holds integers", top, bottom) or value
    elif tree.is_operation(value, "+", "-", "negate", "min", "max") and value.kind in (REAL, ANY):
        return cx.operate(
            value.span, value.form.name, *(_with_div(cx, holder, each) for each in value.operands)
        )
    elif isinstance(value, tree.Choice):
        condition, *branches = value.operands
        branches = [_with_div(cx, holder, branch) for branch in branches]
        return tree.Choice(
            value.span, cx.lattice.join_all(each.kind for each in branches), [condition, *branches]
        )
    return value


def _inner_quotient(value: tree.Expression) -> tree.Expression | None:
    """A `/` of two integers, from which only arithmetic leads to `value`."""
    if tree.is_operation(value, "/") and all(operand.kind is INTEGER for operand in value.operands):
        return value
    operands = value.operands if tree.is_operation(value, "+", "-", "*", "/", "negate") else []
    return next(filter(None, map(_inner_quotient, operands)), None)
