"""The signs between two values, where what they mean depends on more than the kinds."""

from pseudo.analysis.context import Context
from pseudo.analysis.readings import lists
from pseudo.core import tree
from pseudo.core.kinds import is_array
from pseudo.source import Span


def combine(
    cx: Context, span: Span, sign: str, left: tree.Expression, right: tree.Expression
) -> tree.Expression:
    if sign == "/":
        return cx.divide(span, left, right)
    if (
        sign == "+"
        and is_array(left.kind)
        and is_array(right.kind)
        and lists.may_be_joined(left, right, cx.function)
    ):
        a, b = left.span.text, right.span.text
        return cx.refuse("readings.sum-or-join", span, a=a, b=b)
    return cx.operate(span, sign, left, right)
