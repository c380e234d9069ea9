"""The kind of a gradient, and what it is taken with respect to."""

from collections.abc import Iterator

from pseudo.analysis import indexing
from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import clone, read
from pseudo.core.gradients import Gradient, Unsettled, is_differentiable
from pseudo.core.kinds import ANY, NEVER, REAL, describe, is_number, levels, scalar_of
from pseudo.core.program import Variable
from pseudo.library.vectors import vector_of
from pseudo.syntax import nodes


def gradient(cx: Context, node: nodes.Gradient) -> tree.Expression:
    body = cx.expression(node.body)
    call, *brackets = cx.factors.get(node.body, [body])
    is_indexed = isinstance(node.body, nodes.Apply) and node.body.bracket == "["
    if len(brackets) == 1 and is_indexed and isinstance(call, tree.Invoke):
        # f(w) is a number, so `∇f(w)[i]` is an entry of its gradient.
        return indexing.index(cx, node.span, _gradient(cx, node, call), [brackets])
    return _gradient(cx, node, body)


def _gradient(cx: Context, node: nodes.Gradient, body: tree.Expression) -> tree.Expression:
    span = node.span
    if body.kind is NEVER:
        return body
    point = cx.expression(node.variable) if node.variable else _last_argument(body)
    if cx.inference.entries and any(scalar_of(part.kind) is ANY for part in (*body.walk(), point or body)):
        return Unsettled(span, ANY, [])
    if point is None:
        return cx.refuse("kinds.gradient-by-what", span)
    if scalar_of(point.kind) is NEVER:
        return cx.refuse("kinds.gradient-by-nothing", point.span, name=point.span.text)
    if not is_differentiable(point.kind):
        return cx.refuse(
            "kinds.gradient-by-wrong-kind", point.span, name=point.span.text, kind=describe(point.kind)
        )
    if not is_number(body.kind) and body.kind is not ANY:
        return cx.refuse("kinds.gradient-of-wrong-kind", body.span, kind=describe(body.kind))
    is_named = bool(node.variable) or not _is_one_call(body)
    uses = [part for part in body.walk() if _same_variable(part, point)]
    if is_named and not uses:
        name = point.span.text
        return cx.refuse("kinds.gradient-by-absent", span, name=name)
    if isinstance(point, tree.Read) and not point.variable.unit and (is_named or len(uses) == 1):
        variable = point.variable
    else:
        variable = Variable("point", point.kind, temporary=True)
        body = _replaced(body, uses if is_named else [point], variable)
    kind = vector_of(cx.at(span, "gradient"), REAL, *(array.first for array in levels(point.kind)))
    return Gradient(span, kind, [clone(point), body], variable, is_named)


def _same_variable(a: tree.Expression, b: tree.Expression) -> bool:
    if not isinstance(a, tree.Read | tree.Member) or not isinstance(b, tree.Read | tree.Member):
        return isinstance(a, tree.This) and isinstance(b, tree.This)
    return a.variable is b.variable and all(map(_same_variable, a.operands, b.operands))


def _inside_built_ins(body: tree.Expression) -> tree.Expression:
    """The `π(a | s, θ)` of `ln π(a | s, θ)`."""
    while isinstance(body, tree.Operation | tree.Elementwise) and len(body.operands) == 1:
        body = body.operands[0]
    return body


def _is_one_call(body: tree.Expression) -> bool:
    return isinstance(_inside_built_ins(body), tree.Invoke)


def _outer_calls(body: tree.Expression) -> Iterator[tree.Invoke]:
    if isinstance(body, tree.Invoke):
        yield body
    else:
        for operand in body.operands:
            yield from _outer_calls(operand)


def _last_argument(body: tree.Expression) -> tree.Expression | None:
    """That of the one call; or the variable that every call ends with."""
    inner = _inside_built_ins(body)
    if isinstance(inner, tree.Read | tree.Member) and inner is not body:
        return inner
    lasts = [call.arguments[-1] for call in _outer_calls(inner) if call.arguments]
    agree = isinstance(inner, tree.Invoke) or all(_same_variable(last, lasts[0]) for last in lasts)
    return lasts[0] if lasts and agree else None


def _replaced(body: tree.Expression, uses: list[tree.Expression], variable: Variable) -> tree.Expression:
    if body in uses:
        return read(body.span, variable)
    body.operands = [_replaced(operand, uses, variable) for operand in body.operands]
    return body
