"""Warns where two names point at one array, but are used as if each had its own."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import Container, is_array
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import Diagnostic, warning


class Sharing:
    """What one function does to its arrays. Each part is worked out once, when a line first needs it."""

    def __init__(self, function: Function, uses: Uses) -> None:
        self.function = function
        self.uses = uses

    def check(self, assignment: tree.Assign, variables: list[Variable]) -> Iterator[Diagnostic]:
        value, span = assignment.value, assignment.span
        if len(assignment.targets) > 1 and isinstance(value, tree.Display | tree.Allocate):
            if isinstance(value.kind, Container) and self._changed.issuperset(variables):
                second, first = variables[-2:]
                yield warning("slips.chained-array", span, first=first.name, second=second.name)
        elif isinstance(value, tree.Read) and is_array(value.kind) and len(variables) == 1:
            if self._shares_then_changes(assignment, variables[0], value.variable):
                yield warning("slips.same-array", span, old=variables[0].name, new=value.variable.name)

    @cached_property
    def _changed(self) -> set[Variable]:
        body = self.function.body
        changed = {array for statement in tree.statements(body) for array in _written_by(statement)}
        for part in filter(tree.is_mutation, tree.expressions(body)):
            if isinstance(part.operands[0], tree.Read):
                changed.add(part.operands[0].variable)
        return changed

    @cached_property
    def _loops(self) -> tuple[dict[Variable, set[tree.Loop]], dict[Variable, set[tree.Loop]]]:
        """For each array, the loops that write its entries, and those that read them."""
        writing, reading = defaultdict(set), defaultdict(set)
        for loop in tree.statements(self.function.body):
            if isinstance(loop, tree.Loop):
                for statement in tree.statements(loop.body):
                    for array in _written_by(statement):
                        writing[array].add(loop)
                    for array in _read_by(statement):
                        reading[array].add(loop)
        return writing, reading

    @cached_property
    def _places(self) -> dict[tree.Statement, int]:
        """The number of the outermost statement round each. A run never goes back to a lower one."""
        body = self.function.body
        return {each: place for place, outer in enumerate(body) for each in tree.statements([outer])}

    def _shares_then_changes(self, assignment: tree.Assign, old: Variable, new: Variable) -> bool:
        if new.temporary or new is old:
            return False
        writing, reading = self._loops
        loops = (writing[old] & reading[new]) | (writing[new] & reading[old])
        loops = {loop for loop in loops if self._places[loop] >= self._places[assignment]}
        if not loops:
            return False
        paths, last = self.uses.paths(self.function), max(self._places[loop] for loop in loops)

        def ends_search(statement: tree.Statement) -> bool:
            parts_them = paths.assigns(statement, old) or paths.assigns(statement, new)
            return self._places[statement] > last or (parts_them and statement is not assignment)

        shared = set(paths.reached(paths.successors[assignment], ends_search))
        for loop in loops.intersection(shared):
            inside = [each for each in tree.statements(loop.body) if each in shared]
            changed = {array for each in inside for array in _written_by(each)}
            read = {array for each in inside for array in _read_by(each)}
            if (old in changed and new in read) or (new in changed and old in read):
                return True
        return False


def _written_by(statement: tree.Statement) -> Iterator[Variable]:
    return filter(None, map(_array_of, tree.written_places(statement)))


def _read_by(statement: tree.Statement) -> Iterator[Variable]:
    written = {part for place in tree.written_places(statement) for part in place.walk()}
    parts = (part for value in statement.expressions() for part in value.walk() if part not in written)
    return filter(None, map(_array_of, parts))


def _array_of(entry: tree.Expression) -> Variable | None:
    """The `A` of `A[i, j]`."""
    if not isinstance(entry, tree.Entry):
        return None
    array = entry.operands[0]
    return array.variable if isinstance(array, tree.Read) else _array_of(array)
