"""Keeps integers exact in an array that only a later line makes one of reals, or else stops the run."""

from functools import partial

from pseudo.analysis import reductions
from pseudo.analysis.context import Context
from pseudo.building import conversions
from pseudo.core import tree
from pseudo.core.build import clone, compare, literal, number_value
from pseudo.core.kinds import BOOLEAN, INTEGER, NUMBER, REAL, is_array, levels
from pseudo.syntax import nodes

# From here up, a real no longer prints as the integer does.
MOST_EXACT = 1e14
# These can make an integer that no real holds, from entries that reals do hold.
_TOTALS = ("dot", "sum", "product")


def kept_whole(cx: Context, node: nodes.Expression, value: tree.Expression) -> tree.Expression:
    """`value`, as an integer again if it is a number that was worked out from such an array."""
    integers = cx.inference.findings.integers
    if not isinstance(value, tree.Entry | tree.Operation):
        return value
    if value.kind is not REAL and not (integers.is_watching and value.kind is INTEGER):
        return value
    if not integers.is_early(node, [each.kind for each in value.operands if is_array(each.kind)]):
        return value
    whole = conversions.applied(conversions.INTEGER_AGAIN, NUMBER, value)
    if not tree.is_operation(value, *_TOTALS) or tree.has_effects(value):
        return whole
    if any(len(levels(each.kind)) != 1 for each in value.operands):
        return whole
    span = value.span
    exact = cx.operate(span, value.form.name, *(_as_integers(cx, clone(each)) for each in value.operands))
    keeps_real: tree.Expression = compare(
        cx.operate(span, "abs", clone(value)), "<", literal(span, MOST_EXACT)
    )
    # The first walk cannot see every way that a real may come in, so the run makes sure.
    for vector in value.operands:
        keeps_real = tree.Logical(span, BOOLEAN, [keeps_real, _has_fraction(cx, clone(vector))], "or")
    return tree.Choice(span, NUMBER, [keeps_real, whole, exact])


def _has_fraction(cx: Context, vector: tree.Expression) -> tree.Expression:
    span = vector.span

    def is_no_integer(entry: tree.Expression) -> tree.Expression:
        is_fraction = compare(cx.operate(span, "floor", clone(entry)), "≠", clone(entry))
        return tree.Logical(span, BOOLEAN, [_is_large(cx, clone(entry)), is_fraction], "or")

    return compare(reductions.count_entries(cx, vector, is_no_integer), ">", literal(span, 0))


def _is_large(cx: Context, number: tree.Expression) -> tree.Expression:
    return compare(cx.operate(number.span, "abs", number), "≥", literal(number.span, MOST_EXACT))


def _as_integers(cx: Context, vector: tree.Expression) -> tree.Expression:
    entry = cx.temporary(vector.span, "entry", levels(vector.kind)[0].element)
    return reductions.collect(cx, vector.span, entry, vector, cx.whole(clone(entry)))


def guard(
    cx: Context, target: nodes.Expression, written: tree.Expression, value: tree.Expression
) -> tree.Block:
    """What must follow the assignment of `value` to the place `written`."""
    span, array = written.span, written.operands[0] if isinstance(written, tree.Entry) else written
    if not is_array(array.kind) or _is_plainly_small(value) or tree.has_effects(written):
        return []
    if not cx.inference.findings.integers.is_early(target, [array.kind]):
        return []
    if is_array(written.kind):
        count = reductions.count_entries(cx, clone(written), partial(_is_large, cx))
        test: tree.Expression = compare(count, ">", literal(span, 0))
    else:
        test = _is_large(cx, clone(written))
    name = array.span.text.partition("[")[0]
    return [tree.If(span, test, [tree.failure("faults.integer-rounded", span, name=name)], [])]


def _is_plainly_small(value: tree.Expression) -> bool:
    if isinstance(value, tree.Allocate):
        return value.fill is None or _is_plainly_small(value.fill)
    if isinstance(value, tree.Display):
        return all(map(_is_plainly_small, value.operands))
    if is_array(value.kind) and (
        isinstance(value, tree.Read | tree.Invoke) or tree.is_operation(value, "copy")
    ):
        return True  # Its entries were checked where they were made.
    return (number := number_value(value)) is not None and abs(number) < MOST_EXACT
