"""Leaves `v = 0` for the run to check, where only the run can tell whether v is a vector."""

from pseudo.analysis.context import Context
from pseudo.analysis.headers import constant
from pseudo.analysis.mentions import Mention, Role
from pseudo.building import conversions
from pseudo.core import tree
from pseudo.core.build import number_value
from pseudo.core.kinds import ANY
from pseudo.core.lattice import Blurred
from pseudo.syntax import nodes


def checked(cx: Context, value: tree.Expression, other: tree.Expression) -> tree.Expression:
    if value.kind is ANY and number_value(other) == 0 and _may_be_vector(cx, value):
        return conversions.applied(conversions.AGAINST_ZERO, ANY, value)
    return value


def _may_be_vector(cx: Context, value: tree.Expression) -> bool:
    if isinstance(value, tree.Entry | tree.Attribute):
        return False  # There a 0 marks an empty slot, as among the buckets of a hash table.
    if Blurred.CONTAINER in cx.lattice.blurred:
        return True
    # A procedure that nothing calls may be passed anything from Python.
    binding = cx.scope.find(value.variable.name) if isinstance(value, tree.Read) else None
    if not (cx.inference.entries and binding and Role.PARAMETER in binding.roles):
        return False
    return not any(map(_is_used_as_number, binding.mentions))


def _is_used_as_number(mention: Mention) -> bool:
    match mention.parent:
        case nodes.Binary(operator="+" | "-", left=left, right=right):
            return constant(left) is not None or constant(right) is not None
        case nodes.Binary(operator="/" | "^", right=right):
            return right is mention.name
        case nodes.Binary(operator=operator):
            return operator in ("div", "mod", "&", "<<", ">>")
        case nodes.Comparison(operators=operators):
            return operators[0] in "<≤>≥"
    return False
