"""Comparisons, membership and logic."""

from functools import reduce

from pseudo.analysis import reductions
from pseudo.analysis.context import Context
from pseudo.analysis.operations import stuck
from pseudo.core import tree
from pseudo.core.build import clone, compare, integer_value, literal
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NEVER,
    NIL,
    Container,
    Kind,
    TextKind,
    TupleKind,
    describe,
    is_number,
)
from pseudo.source import Span
from pseudo.syntax import nodes


def chain(cx: Context, node: nodes.Comparison) -> tree.Expression:
    span = node.span
    if node.operators in (("∈",), ("∉",)):
        inside = membership(cx, span, cx.expression(node.operands[0]), node.operands[1])
        return inside if node.operators == ("∈",) else negation(cx, span, inside)
    operands = [cx.expression(operand) for operand in node.operands]
    if waiting := stuck(operands):
        return waiting
    links = [_link(cx, span, *triple) for triple in zip(operands, node.operators, operands[1:], strict=False)]
    if all(isinstance(link, tree.Compare) for link in links):
        return tree.Compare(span, BOOLEAN, operands, node.operators)
    if any(map(tree.has_effects, operands[1:-1])):
        return cx.refuse("this chain would make its call twice", span, fix="assign the middle value first")
    return reduce(lambda left, right: logical(span, "and", left, clone(right)), links)


def membership(
    cx: Context, span: Span, item: tree.Expression, collection: nodes.Expression
) -> tree.Expression:
    members = reductions.items(cx, collection, walking=False)
    if isinstance(members, tree.Steps):
        first, last, step = members.operands
        if (
            is_number(item.kind)
            and first.kind is INTEGER
            and integer_value(step) == 1
            and not tree.has_effects(item)
        ):
            test: tree.Expression = tree.Compare(span, BOOLEAN, [first, item, last], ("≤", "≤"))
            if isinstance(last, tree.Literal) and last.value == float("inf"):
                test = compare(item, "≥", first)
            if item.kind is INTEGER:
                return test
            fraction = cx.operate(span, "mod", clone(item), literal(span, 1))
            return logical(span, "and", test, compare(fraction, "=", literal(span, 0)))
        members = reductions.array_of(cx, span, members)
    elif isinstance(members, tree.Display) and 0 < len(members.operands) < 9 and not tree.has_effects(item):
        if all(isinstance(member, tree.Literal | tree.Symbol) for member in members.operands):
            tests = [_link(cx, span, clone(item), "=", member) for member in members.operands]
            return stuck([item]) or reduce(lambda left, right: logical(span, "or", left, right), tests)
    return cx.operate(span, "∈", item, members)


def logical(span: Span, operator: str, left: tree.Expression, right: tree.Expression) -> tree.Expression:
    if left.kind is NEVER:
        return left
    if isinstance(left, tree.Literal):
        return left if left.value is (operator == "or") else right
    return tree.Logical(span, BOOLEAN, [left, right], operator)


def negation(cx: Context, span: Span, condition: tree.Expression) -> tree.Expression:
    if isinstance(condition, tree.Literal) and condition.kind is BOOLEAN:
        return literal(span, not condition.value)
    return cx.operate(span, "not", condition)


def _link(
    cx: Context, span: Span, left: tree.Expression, operator: str, right: tree.Expression
) -> tree.Expression:
    a, b = left.kind, right.kind
    if operator in ("∈", "∉", "⊆"):
        test = cx.operate(span, "⊆" if operator == "⊆" else "∈", left, right)
        return negation(cx, span, test) if operator == "∉" else test
    if operator not in ("=", "≠"):
        if _ordered(a, b):
            return compare(left, operator, right)
        detail = f"{left.span.text} is {describe(a)}, and {right.span.text} is {describe(b)}."
        return cx.refuse(f"`{operator}` cannot compare these", span, detail)
    if (a is BOOLEAN and is_number(b)) or (b is BOOLEAN and is_number(a)):
        return cx.refuse("true and false are not numbers", span, fix="compare with `true` or `false`")
    if NIL in (a, b) or not (_holds_container(a) or _holds_container(b)):
        return compare(left, operator, right)
    if _is_empty(left) or _is_empty(right):
        test = cx.operate(span, "= ∅", right if _is_empty(left) else left)
    else:
        test = cx.operate(span, "equal", left, right)
    return test if operator == "=" else negation(cx, span, test)


def _ordered(a: Kind, b: Kind) -> bool:
    if a is ANY or b is ANY:
        other = b if a is ANY else a
        return other is ANY or _ordered(other, other)
    return (is_number(a) and is_number(b)) or (type(a) is type(b) and isinstance(a, TextKind | TupleKind))


def _holds_container(kind: Kind) -> bool:
    return isinstance(kind, Container) or (
        isinstance(kind, TupleKind) and any(map(_holds_container, kind.items))
    )


def _is_empty(value: tree.Expression) -> bool:
    return isinstance(value, tree.Display) and not value.operands
