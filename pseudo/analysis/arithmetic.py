"""The signs between two values, where what they mean depends on more than the kinds."""

from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.kinds import Trait, is_array
from pseudo.source import Span


def combine(
    cx: Context, span: Span, sign: str, left: tree.Expression, right: tree.Expression
) -> tree.Expression:
    if sign == "/":
        return cx.divide(span, left, right)
    if sign == "+" and is_array(left.kind) and is_array(right.kind) and _may_join(left, right):
        a, b = left.span.text, right.span.text
        fix = f"to join them, write `concat({a}, {b})`\nto add them, write `1 * {a} + {b}`"
        return cx.refuse("`+` adds arrays entry by entry, and does not join them", span, fix=fix)
    return cx.operate(span, sign, left, right)


def _may_join(left: tree.Expression, right: tree.Expression) -> bool:
    """Whether the two look like lists, or like pieces of one, more than like vectors."""
    if any(isinstance(each, tree.Elementwise) for each in (left, right)):
        return False
    if any(isinstance(each, tree.Display) and len(each.operands) < 2 for each in (left, right)):
        return True
    if isinstance(left, tree.Slice) and isinstance(right, tree.Slice):
        return len(left.operands) > 1 and tree.same_place(left.operands[0], right.operands[0])
    is_list = [_is_list(each) for each in (left, right)]
    return all(is_list) or (any(is_list) and any(isinstance(each, tree.Display) for each in (left, right)))


def _is_list(array: tree.Expression) -> bool:
    is_rebuilt = tree.is_operation(array, "concat", "rest", "reversed", "sorted")
    return is_rebuilt or (is_array(array.kind) and array.kind.has(Trait.GROWS))
