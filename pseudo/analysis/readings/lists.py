"""Tells a list, which `+` might be meant to lengthen, from a vector, which it adds to."""

from collections.abc import Iterator

from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import INTEGER, Trait, is_array
from pseudo.core.program import Function
from pseudo.diagnostics import Diagnostic


def may_be_joined(left: tree.Expression, right: tree.Expression, function: Function) -> bool:
    """Whether two arrays look like lists, or like pieces of one, more than like vectors."""
    pair = left, right
    if any(isinstance(each, tree.Elementwise) for each in pair):
        return False
    if any(isinstance(each, tree.Display) and len(each.operands) < 2 for each in pair):
        return True
    if isinstance(left, tree.Slice) and isinstance(right, tree.Slice):
        return len(left.operands) > 1 and tree.same_place(left.operands[0], right.operands[0])
    if any(_recurs_on_a_piece(each, function) for each in pair):
        return True
    is_list = [_is_list(each) for each in pair]
    return all(is_list) or (any(is_list) and any(isinstance(each, tree.Display) for each in pair))


def _recurs_on_a_piece(call: tree.Expression, function: Function) -> bool:
    if not isinstance(call, tree.Invoke) or call.function.procedure is not function.procedure:
        return False
    return any(isinstance(each, tree.Slice) or _is_list(each) for each in call.arguments)


def _is_list(array: tree.Expression) -> bool:
    is_rebuilt = tree.is_operation(array, "concat", "rest", "reversed", "sorted")
    return is_rebuilt or (is_array(array.kind) and array.kind.has(Trait.GROWS | Trait.STARTS_EMPTY))


def changed_by_a_number(uses: Uses) -> Iterator[Diagnostic]:
    """`L ← L + x` changes every entry, but on a list it is often meant to add one."""
    for value, function in uses.parts:
        if not isinstance(value, tree.Elementwise) or value.form.name not in ("+", "-"):
            continue
        (array, item), statement = value.operands, uses.paths(function).parents[value]
        if item.kind is INTEGER and _is_list(array) and isinstance(statement, tree.Assign):
            if tree.same_place(statement.targets[0], array):
                name, sign = array.span.text, value.form.name
                yield Diagnostic(
                    "readings.add-or-append", value.span, name=name, sign=sign, item=item.span.text
                )
