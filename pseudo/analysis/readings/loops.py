"""Refuses a `for each` whose words ask for other items than those that it would walk."""

from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, TextKind, is_array, levels
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_GRIDS = ("grid", "board", "matrix", "maze", "table", "m")


def refusal(cx: Context, loop: nodes.ForEach, items: tree.Expression) -> tree.Expression | None:
    span = items.span
    if isinstance(items, tree.Display) and is_array(items.kind) and len(items.operands) == 2:
        low, high = items.operands
        if integer_value(low) in (0, 1) and high.kind is INTEGER and integer_value(high) is None:
            a, b = low.span.text, high.span.text
            return cx.refuse("readings.loop-over-interval", span, a=a, b=b)
    noun, name = loop.noun or fold(loop.target.span.text), loop.items.span.text
    if noun == "value" and tree.is_operation(items, "keys") and span == items.operands[0].span:
        return cx.refuse("readings.loop-over-keys", span, name=name)
    if noun in ("word", "line", "sentence") and isinstance(items.kind, TextKind):
        return cx.refuse("readings.loop-over-characters", span, name=name, noun=noun)
    if noun in ("column", "col", "cell") and len(levels(items.kind)) == 2 and _may_be_grid(name, noun):
        return cx.refuse("readings.loop-over-rows", span, name=name, noun=noun)
    return None


def _may_be_grid(name: str, noun: str) -> bool:
    """`cells` may well be an array of pairs, and `transpose(M)` has the columns for its rows."""
    return name.isidentifier() and noun not in name.lower() and (noun != "cell" or name.lower() in _GRIDS)
