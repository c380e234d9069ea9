"""The kind of a gradient, and what it is taken with respect to."""

from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.syntax import nodes


def gradient(cx: Context, node: nodes.Gradient) -> tree.Expression:
    return cx.refuse("∇ cannot be run yet", node.span)
