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
            fix = f"to count, write `{a}…{b}`; for just the two values, write `({a}, {b})`"
            return cx.refuse("this could mean an interval, or an array of two entries", span, fix=fix)
    noun, name = loop.noun or fold(loop.target.span.text), loop.items.span.text
    if noun == "value" and tree.is_operation(items, "keys") and span == items.operands[0].span:
        fix = f"write `values({name})` or `keys({name})`"
        return cx.refuse(f"this loop would walk the keys of {name}, and not its values", span, fix=fix)
    if noun in ("word", "line", "sentence") and isinstance(items.kind, TextKind):
        fix = f"keep the {noun}s in an array; for the characters, call each one `c`"
        return cx.refuse(f"this loop would walk the characters of {name}, and not its {noun}s", span, fix=fix)
    if noun in ("column", "col", "cell") and len(levels(items.kind)) == 2 and _may_be_grid(name, noun):
        fix = f"for its columns, walk `{name}ᵀ`\nfor its entries, walk `flatten({name})`"
        return cx.refuse(f"this loop would walk the rows of {name}, and not its {noun}s", span, fix=fix)
    return None


def _may_be_grid(name: str, noun: str) -> bool:
    """`cells` may well be an array of pairs, and `transpose(M)` has the columns for its rows."""
    return name.isidentifier() and noun not in name.lower() and (noun != "cell" or name.lower() in _GRIDS)
