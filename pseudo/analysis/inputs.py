"""`parameter` lines: an input's value, and the check that it lies in its range."""

import math

from pseudo.analysis import comparisons
from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import assign, clone, compare, integer_value, literal, read
from pseudo.core.kinds import ANY, BOOLEAN, INTEGER, NEVER, NUMBER, describe, is_number
from pseudo.syntax import nodes


def declaration(cx: Context, node: nodes.Parameter) -> tree.Block:
    span, binding = node.span, cx.scope.bindings[node.name]
    given = cx.given.get(binding)
    if given:
        value: tree.Expression = read(node.name.span, given)
    elif node.default:
        value = cx.expression(node.default)
    else:
        value = cx.refuse("names.input-needs-value", span, name=binding.name)
    if value.kind is NEVER:
        return [tree.Evaluate(span, value)]
    if isinstance(node.allowed, nodes.Interval) and value.kind in (INTEGER, NUMBER):
        whole = integer_value(value)
        is_small = whole is not None and abs(whole) < 2**53
        value = literal(value.span, float(whole or 0)) if is_small else cx.operate(span, "as real", value)
    variable = cx.variable(binding)
    cx.hold(variable, value.kind)
    place = cx.place(node.name.span, binding)
    block: tree.Block = [] if variable is given else [assign(place, value)]
    if node.allowed and (test := _in_range(cx, node, node.allowed, clone(place))):
        failure = tree.failure(
            "faults.input-out-of-range",
            span,
            name=binding.name,
            allowed=node.allowed.span.text,
            value=clone(place),
        )
        block.append(tree.If(span, comparisons.negation(cx, span, test), [failure], []))
    return block


def _in_range(
    cx: Context, node: nodes.Parameter, allowed: nodes.Interval | nodes.Expression, value: tree.Expression
) -> tree.Expression | None:
    counts = any(isinstance(part, nodes.Interval | nodes.Range | nodes.Ellipsis) for part in allowed.walk())
    if counts and not is_number(value.kind) and value.kind is not ANY:
        return cx.refuse(
            "kinds.input-not-a-number",
            node.span,
            name=node.name.text,
            allowed=allowed.span.text,
            kind=describe(value.kind),
        )
    if not isinstance(allowed, nodes.Interval):
        return comparisons.membership(cx, node.span, value, allowed)
    low, high = cx.expression(allowed.low), cx.expression(allowed.high)
    for bound in (low, high):
        if not is_number(bound.kind) and bound.kind not in (ANY, NEVER):
            return cx.refuse("kinds.range-needs-numbers", bound.span, kind=describe(bound.kind))
    signs = ("≤" if allowed.includes_low else "<", "≤" if allowed.includes_high else "<")
    if isinstance(high, tree.Literal) and high.value == math.inf and allowed.includes_high:
        return compare(low, signs[0], value)
    return tree.Compare(node.span, BOOLEAN, [low, value, high], signs)
