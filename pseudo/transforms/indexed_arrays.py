"""Finds the arrays that a program only indexes, measures and passes on, so that a stand-in would serve."""

from collections.abc import Callable, Iterable, Iterator

from pseudo.core import tree
from pseudo.core.kinds import Container, Kind, Store, containers_in
from pseudo.core.program import Function
from pseudo.transforms.rewriting import local

MEASURES = ("length", "first_index", *tree.EMPTINESS_TESTS)

# Says whether an expression may make, or be given, an array of these, beside the uses that always serve.
Allowance = Callable[[tree.Expression], bool]


def used_otherwise(functions: Iterable[Function], allows: Allowance, may_be_walked: bool) -> set[Store]:
    """Returns the Stores whose containers are made, stored, returned or used in any other way."""
    kinds: list[Kind] = []
    for function in functions:
        for statement in tree.statements(function.body):
            kinds += _by_statement(statement, may_be_walked)
        for part in tree.expressions(function.body):
            if not (isinstance(part, tree.Invoke) or allows(part)):
                kinds += _by_expression(part)
    return {each.store for kind in kinds for each in containers_in(kind)}


def _by_statement(statement: tree.Statement, may_be_walked: bool) -> Iterator[Kind]:
    if isinstance(statement, tree.Assign):
        yield from (target.kind for target in statement.targets if not local(target))
        if any(isinstance(target, tree.Pack) for target in statement.targets):
            yield statement.value.kind
    elif may_be_walked and isinstance(statement, tree.For):
        yield from () if local(statement.target) else [statement.target.kind]
    else:
        yield from (value.kind for value in statement.expressions())


def _by_expression(part: tree.Expression) -> Iterator[Kind]:
    if isinstance(part, tree.Entry) and isinstance(part.operands[0].kind, Container):
        yield from (index.kind for index in part.operands[1:])
    elif not (local(part) or tree.is_operation(part, *MEASURES)):
        yield from (each.kind for each in (part, *part.operands))
