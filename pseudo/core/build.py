"""Short ways to make the commonest nodes."""

from copy import copy
from typing import TypeVar

from pseudo.core import tree
from pseudo.core.kinds import BOOLEAN, INTEGER, NIL, REAL, TEXT, Kind
from pseudo.core.program import Variable
from pseudo.source import Span

E = TypeVar("E", bound=tree.Expression)

_KINDS: dict[type, Kind] = {bool: BOOLEAN, int: INTEGER, float: REAL, str: TEXT, type(None): NIL}


def literal(span: Span, value: float | bool | str | None) -> tree.Literal:
    return tree.Literal(span, _KINDS[type(value)], [], value)


def read(span: Span, variable: Variable) -> tree.Read:
    return tree.Read(span, variable.kind, [], variable)


def temporary(span: Span, hint: str, kind: Kind) -> tree.Read:
    return read(span, Variable(hint, kind, temporary=True))


def assign(target: tree.Expression, value: tree.Expression) -> tree.Assign:
    return tree.Assign(value.span, [clone(target)], value)


def compare(left: tree.Expression, operator: str, right: tree.Expression) -> tree.Compare:
    return tree.Compare(left.span, BOOLEAN, [left, right], (operator,))


def clone(expression: E) -> E:
    """Later passes write facts on nodes, so a node may stand in only one place."""
    twin = copy(expression)
    twin.operands = [clone(operand) for operand in expression.operands]
    return twin


def integer_value(expression: tree.Expression) -> int | None:
    if isinstance(expression, tree.Literal) and type(expression.value) is int:
        return expression.value
    return None


def number_value(expression: tree.Expression) -> float | None:
    if isinstance(expression, tree.Literal) and isinstance(expression.value, float):
        return expression.value
    return integer_value(expression)
