"""Finds the big operators that only walk one list, such as `max_a Q[s, a]`, which Python can take whole."""

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import Trait, is_list, is_number


def whole_list(node: tree.Reduce) -> tree.Expression | None:
    items, body = node.operands
    if node.operator not in ("Σ", "max", "min") or tree.has_effects(node):
        return None
    if not (isinstance(items, tree.Steps) and isinstance(body, tree.Entry) and is_number(body.kind)):
        return None
    array, index = body.operands[:2]
    kind, (first, last, step) = array.kind, items.operands
    if not is_list(kind) or kind.has(Trait.UNSET) or kind.first is None:
        return None
    if not (isinstance(index, tree.Read) and index.variable is node.index) or integer_value(step) != 1:
        return None
    return array if integer_value(first) == kind.first and _is_length(last, array, kind.first - 1) else None


def _is_length(value: tree.Expression, array: tree.Expression, more: int) -> bool:
    """Says whether `value` is the array's length, and so much `more`."""
    if tree.is_operation(value, "+", "-") and (amount := integer_value(value.operands[1])) is not None:
        return _is_length(value.operands[0], array, more - (amount if value.form.name == "+" else -amount))
    return tree.is_operation(value, "length") and not more and tree.same_place(value.operands[0], array)
