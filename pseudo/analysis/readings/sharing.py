"""Warns where two names point at one array, but are used as if each had its own."""

from collections.abc import Iterator

from pseudo.analysis.paths import Paths
from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import Container, is_array
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import Diagnostic, warning


def check(
    assignment: tree.Assign, variables: list[Variable], function: Function, uses: Uses
) -> Iterator[Diagnostic]:
    value = assignment.value
    if len(assignment.targets) > 1 and isinstance(value, tree.Display | tree.Allocate):
        changed = {_changed_by(part, uses.paths(function)) for part in tree.expressions(function.body)}
        if isinstance(value.kind, Container) and changed.issuperset(variables):
            second, first = variables[-2:]
            yield warning("slips.chained-array", assignment.span, first=first.name, second=second.name)
    elif isinstance(value, tree.Read) and is_array(value.kind) and len(variables) == 1:
        if _shares_then_changes(assignment, variables[0], uses.paths(function)):
            yield warning("slips.same-array", assignment.span, old=variables[0].name, new=value.variable.name)


def _changed_by(part: tree.Expression, paths: Paths) -> Variable | None:
    if isinstance(part, tree.Operation) and part.form.mutates and isinstance(part.operands[0], tree.Read):
        return part.operands[0].variable
    return _array_of(part) if part in tree.written_places(paths.statement_of(part)) else None


def _shares_then_changes(assignment: tree.Assign, old: Variable, paths: Paths) -> bool:
    assert isinstance(assignment.value, tree.Read)
    new = assignment.value.variable
    if new.temporary or new is old:
        return False

    def parts_them(statement: tree.Statement) -> bool:
        return statement is not assignment and (
            paths.assigns(statement, old) or paths.assigns(statement, new)
        )

    shared = set(paths.reached(paths.successors[assignment], parts_them))
    for loop in (each for each in shared if isinstance(each, tree.Loop)):
        inside = [each for each in tree.statements(loop.body) if each in shared]
        places = [place for each in inside for place in tree.written_places(each)]
        entries = [part for each in inside for value in each.expressions() for part in value.walk()]
        changed = {_array_of(place) for place in places}
        read = {_array_of(entry) for entry in entries if not any(entry in place.walk() for place in places)}
        if (old in changed and new in read) or (new in changed and old in read):
            return True
    return False


def _array_of(entry: tree.Expression) -> Variable | None:
    """The `A` of `A[i, j]`."""
    if not isinstance(entry, tree.Entry):
        return None
    array = entry.operands[0]
    return array.variable if isinstance(array, tree.Read) else _array_of(array)
