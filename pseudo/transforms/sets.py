"""Makes `S ← S ∪ T` and `S ← S − T` change S where it lies, if nothing else ever points at its set."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.kinds import is_plain_set
from pseudo.core.program import Function, Program, Variable
from pseudo.transforms.container_origins import Origins
from pseudo.transforms.held_sets import copies_objects, stores_with_shared_sets
from pseudo.transforms.pointers import Pointers
from pseudo.transforms.set_updates import SetUpdates

# Each line that could be done in place has its function, its target, and the lines that would do so.
_Updates = dict[tree.Statement, tuple[Function, tree.Expression, tree.Block]]


def update_sets_in_place(program: Program, is_resumed: bool) -> None:
    """With `is_resumed`, the sets in entries and fields may have names that this program does not show."""
    finder = SetUpdates(program)
    updates: _Updates = {
        statement: (function, statement.targets[0], lines)
        for function in program.functions
        for statement in tree.statements(function.body)
        if isinstance(statement, tree.Assign) and (lines := finder.in_place(statement))
    }
    if not updates:
        return
    pointers = Pointers()
    safe = set(_of_lone_variables(program, updates, pointers))
    if not is_resumed:
        safe.update(_of_lone_entries(program, updates, pointers))
    for function in dict.fromkeys(updates[statement][0] for statement in safe):
        for block in tree.blocks(function.body):
            block[:] = [line for old in block for line in (updates[old][2] if old in safe else [old])]


def _of_lone_variables(program: Program, updates: _Updates, pointers: Pointers) -> Iterator[tree.Statement]:
    updated = {
        statement: target.variable
        for statement, (_, target, _) in updates.items()
        if isinstance(target, tree.Read)
    }
    # Only its own function can share the set of a local variable.
    are_local = not any(variable.unit for variable in updated.values())
    functions = dict.fromkeys(updates[each][0] for each in updated) if are_local else program.functions
    shared = {parameter for function in program.functions for parameter in function.parameters}
    for function in functions:
        for statement in tree.statements(function.body):
            shared.update(_shared_by(statement, pointers))
    return (statement for statement, variable in updated.items() if variable not in shared)


def _of_lone_entries(program: Program, updates: _Updates, pointers: Pointers) -> Iterator[tree.Statement]:
    places = {
        statement: target
        for statement, (_, target, _) in updates.items()
        if isinstance(target, tree.Entry | tree.Attribute)
    }
    if places:
        shared, are_fields_shared = stores_with_shared_sets(program, pointers), copies_objects(program)
        for statement, place in places.items():
            is_in_a_copy = are_fields_shared and isinstance(place, tree.Attribute)
            if is_plain_set(place.kind) and place.kind.store not in shared and not is_in_a_copy:
                yield statement


def _shared_by(statement: tree.Statement, pointers: Pointers) -> Iterator[Variable]:
    """Yields the variables whose sets something else may point at, because of this statement."""
    yield from _whole(pointers.kept_by(statement) | pointers.bound_by(statement))
    if not pointers.gives_fresh(statement):
        places = tree.written_places(statement)
        yield from (place.variable for place in places if isinstance(place, tree.Read))
    for value in _held_during_calls(statement):
        yield from (variable for variable in _whole(pointers.trace(value).reached) if variable.unit)


def _held_during_calls(statement: tree.Statement) -> Iterator[tree.Expression]:
    """Yields the values in hand while another procedure runs, which may update a shared variable's set."""
    values = statement.expressions()
    if isinstance(statement, tree.Return) or (
        isinstance(statement, tree.Output) and any(map(tree.has_effects, values))
    ):
        yield from values
    for user in (part for value in values for part in value.walk()):
        if isinstance(user, tree.Invoke) or any(map(tree.has_effects, user.operands)):
            yield from user.operands


def _whole(origins: Origins) -> list[Variable]:
    return [origin.variable for origin in origins if origin.variable and not origin.is_row]
