"""Finds the sets in entries and fields that have no other name, such as each `Adj[u]` of a graph.

`pointers` never takes a row for fresh, so this goes by Stores: it looks at every place where a set of the
Store could gain a second holder.
"""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.kinds import ANY, OBJECT, Container, Kind, Store, containers_in, is_set
from pseudo.core.program import Program
from pseudo.transforms.container_origins import holds_pointers
from pseudo.transforms.pointers import Pointers, only_carries

# These take a container, and make no second pointer to anything that it holds.
_LEAVE_ENTRIES_ALONE = ("length", "first_index", "keys", "∈", "append", *tree.EMPTINESS_TESTS)


def stores_with_shared_sets(program: Program, pointers: Pointers) -> set[Store]:
    """Any Store of sets that is not among them has one holder for each set, all through the run."""
    kinds = [parameter.kind for function in program.functions for parameter in function.parameters]
    kinds = [*filter(is_set, kinds), *(parameter.kind for parameter in program.main.parameters)]
    for function in program.functions:
        for statement in tree.statements(function.body):
            kinds += _shared_by_statement(statement, pointers)
        for user in tree.expressions(function.body):
            kinds += _shared_by_expression(user, pointers)
    return {each.store for kind in kinds for each in containers_in(kind)}


def copies_objects(program: Program) -> bool:
    """A copy of an object points at the same sets as its original."""
    parts = (part for function in program.functions for part in tree.expressions(function.body))
    return any(tree.is_operation(part, "copy") and part.kind in (OBJECT, ANY) for part in parts)


def _named_again(value: tree.Expression, pointers: Pointers) -> Iterator[Kind]:
    """A second name for a table or an array leads to the same entries, so only a set itself counts."""
    if is_set(value.kind) and pointers.trace(value).may_be:
        yield value.kind


def _shared_by_statement(statement: tree.Statement, pointers: Pointers) -> Iterator[Kind]:
    if isinstance(statement, tree.Assign):
        target, *more = statement.targets
        if more or isinstance(target, tree.Pack | tree.Slice):
            yield statement.value.kind
        yield from _named_again(statement.value, pointers)
    elif isinstance(statement, tree.For):
        yield statement.target.kind
    elif isinstance(statement, tree.Return) and statement.value:
        yield from _named_again(statement.value, pointers)
    elif isinstance(statement, tree.Output) and any(map(tree.has_effects, statement.values)):
        yield from (value.kind for value in statement.values)


def _shared_by_expression(user: tree.Expression, pointers: Pointers) -> Iterator[Kind]:
    given = [each for each in user.operands if holds_pointers(each.kind)]
    if not given:
        return
    # A set in hand is a holder too, while a call that may update it runs.
    if only_carries(user) or any(map(tree.has_effects, user.operands)):
        yield from (kind for each in given for kind in _named_again(each, pointers))
    if isinstance(user, tree.Pack | tree.Allocate | tree.Reduce | tree.DynamicCall):
        yield user.kind
    if tree.is_mutation(user):
        yield from (kind for each in user.operands[1:] for kind in _named_again(each, pointers))
    if isinstance(user, tree.Entry):
        yield from (key.kind for key in user.operands[1:])
    elif not (only_carries(user) or tree.is_operation(user, *_LEAVE_ENTRIES_ALONE)):
        yield from (each.kind.element if isinstance(each.kind, Container) else each.kind for each in given)
    if isinstance(user, tree.Attribute) or tree.is_operation(user, "field table"):
        yield from (each.kind for each in given if is_set(each.kind))  # Its fields go by its identity.
