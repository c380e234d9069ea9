"""Stops a run where an integer is too large for an array that only a later line makes one of reals."""

from pseudo.analysis import reductions
from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import clone, compare, literal, number_value
from pseudo.core.kinds import is_array
from pseudo.syntax import nodes

# From here up, a real no longer prints as the integer does.
MOST_EXACT = 1e14


def guard(
    cx: Context, target: nodes.Expression, written: tree.Expression, value: tree.Expression
) -> tree.Block:
    """What must follow the assignment of `value` to the place `written`."""
    span, array = written.span, written.operands[0] if isinstance(written, tree.Entry) else written
    if not is_array(array.kind) or _is_plainly_small(value) or tree.has_effects(written):
        return []
    if not cx.inference.findings.integers.is_early(target, [array.kind]):
        return []

    def is_large(entry: tree.Expression) -> tree.Expression:
        return compare(cx.operate(span, "abs", entry), "≥", literal(span, MOST_EXACT))

    if is_array(written.kind):
        count = reductions.count_entries(cx, clone(written), is_large)
        test: tree.Expression = compare(count, ">", literal(span, 0))
    else:
        test = is_large(clone(written))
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
