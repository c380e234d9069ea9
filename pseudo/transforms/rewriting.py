"""These are small tools for reading and rebuilding the typed tree."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import TypeVar

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import TupleKind
from pseudo.core.program import Variable
from pseudo.source import Span

E = TypeVar("E", bound=tree.Expression)
S = TypeVar("S", bound=tree.Statement)


def with_operands(expression: E, operands: Iterable[tree.Expression]) -> E:
    twin = copy(expression)
    twin.operands = list(operands)
    return twin


def pack(span: Span, items: list[tree.Expression]) -> tree.Pack:
    return tree.Pack(span, TupleKind(tuple(item.kind for item in items)), items)


def changed(statement: S, **fields: object) -> S:
    twin = copy(statement)
    vars(twin).update(fields)
    return twin


def substituted(expression: tree.Expression, values: Mapping[Variable, tree.Expression]) -> tree.Expression:
    if isinstance(expression, tree.Read) and expression.variable in values:
        return clone(values[expression.variable])
    if isinstance(expression, tree.Reduce) and expression.index in values:
        items, body = expression.operands
        inside = {variable: value for variable, value in values.items() if variable is not expression.index}
        return with_operands(expression, [substituted(items, values), substituted(body, inside)])
    return with_operands(expression, (substituted(operand, values) for operand in expression.operands))


def rebuilt(
    statement: tree.Statement, change: Callable[[tree.Expression], tree.Expression]
) -> tree.Statement:
    """Returns a copy with `change` applied to each of its expressions, and those of its blocks."""

    def field(value: object) -> object:
        if isinstance(value, list):
            return [field(item) for item in value]
        if isinstance(value, tree.Statement):
            return rebuilt(value, change)
        return change(value) if isinstance(value, tree.Expression) else value

    fields = {name: field(value) for name, value in vars(statement).items()}
    return changed(statement, **{**fields, "written": False, "comment": ""})


def rewrite_expressions(
    statement: tree.Statement, change: Callable[[tree.Expression], tree.Expression]
) -> None:
    """Applies `change` to each of the statement's own expressions, where it stands."""
    for name, value in vars(statement).items():
        if isinstance(value, tree.Expression):
            setattr(statement, name, change(value))
        elif name in ("targets", "values"):
            value[:] = map(change, value)


def base(place: tree.Expression) -> tree.Expression:
    """Returns the array that an entry or a subarray is part of."""
    while isinstance(place, tree.Entry | tree.Slice):
        place = place.operands[0]
    return place


def variable_of(expression: tree.Expression | None) -> Variable | None:
    """Returns the variable that the expression names, if it names one."""
    return expression.variable if isinstance(expression, tree.Read | tree.Member) else None


def local(expression: tree.Expression) -> Variable | None:
    return expression.variable if isinstance(expression, tree.Read) and not expression.variable.unit else None


def variables_in(expressions: Iterable[tree.Expression]) -> list[Variable]:
    """Returns the local variables mentioned, once for each mention."""
    return [variable for each in expressions for part in each.walk() if (variable := local(part))]


def mentioned(block: tree.Block) -> list[Variable]:
    return [variable for part in tree.expressions(block) if (variable := local(part))]


def rebound(block: tree.Block) -> list[Variable]:
    """Returns the local variables that are given a new value, once for each assignment."""
    places = (place for statement in tree.statements(block) for place in tree.written_places(statement))
    return [variable for place in places if (variable := local(place))]


def mutation(statement: tree.Statement) -> tree.Operation | None:
    """Returns the `append(A, x)`, or the like, that this statement is."""
    return (
        statement.value
        if isinstance(statement, tree.Evaluate) and tree.is_mutation(statement.value)
        else None
    )


def resized(block: tree.Block) -> list[Variable]:
    calls = filter(None, map(mutation, tree.statements(block)))
    return [variable for call in calls if (variable := local(base(call.operands[0])))]


def altered(block: tree.Block) -> list[Variable]:
    """Returns the local variables whose arrays are written into."""
    places = (place for statement in tree.statements(block) for place in tree.written_places(statement))
    parts = (base(place) for place in places if isinstance(place, tree.Entry | tree.Slice))
    return [*filter(None, map(local, parts)), *resized(block)]
