"""Makes `S ← S ∪ T` and `S ← S − T` change S where it lies, if nothing else ever points at its set."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import NEVER, Shape, Trait, is_set
from pseudo.core.program import Program, Variable
from pseudo.library import BUILTINS
from pseudo.library.declaration import Form
from pseudo.transforms.container_origins import Origins
from pseudo.transforms.pointers import Pointers


def _with_all(name: str, helper: str) -> Form:
    form = Form("a: set, b: entries", NEVER, f"{helper}(a, b)", f"{helper}(site, a, b)", name=name)
    return form._replace(native_takes="set members", effect=True, mutates=True, gives_value=False)


# Each operator has two forms that change a set likewise: by one member, and by many.
_UPDATES = {
    "∪": (BUILTINS["insert"].forms[0], _with_all("insert all", "include_all")),
    "-": (BUILTINS["remove"].forms[0], _with_all("remove all", "exclude_all")),
}


def update_sets_in_place(program: Program) -> None:
    updated = {
        update[0].variable: function
        for function in program.functions
        for update in filter(None, map(_update, tree.statements(function.body)))
    }
    # Only its own function can share the set of a local variable.
    functions = program.functions if any(each.unit for each in updated) else dict.fromkeys(updated.values())
    lines = [each for function in functions for each in tree.statements(function.body)]
    pointers = Pointers()
    shared = {parameter for function in program.functions for parameter in function.parameters}
    for statement in lines:
        shared.update(_shared_by(statement, pointers))
    for function in functions:
        for block in tree.blocks(function.body):
            block[:] = [_in_place(statement, shared) for statement in block]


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


def _update(statement: tree.Statement) -> tuple[tree.Read, tree.Operation] | None:
    """Returns the variable, and the call that would change its set likewise."""
    if not (isinstance(statement, tree.Assign) and isinstance(value := statement.value, tree.Operation)):
        return None
    target, kind = statement.targets[0], statement.targets[0].kind
    if not (isinstance(target, tree.Read) and is_set(kind) and value.form.name in _UPDATES):
        return None
    old, change = value.operands
    if not is_set(value.kind):
        return None
    if kind.shape is not Shape.SET or kind.has(Trait.ESCAPED) or not tree.same_place(old, target):
        return None
    if target.variable.unit and tree.has_effects(change):  # The call may give the variable another set.
        return None
    by_one, by_many = _UPDATES[value.form.name]
    if isinstance(change, tree.Display) and len(change.operands) == 1 and is_set(change.kind):
        return target, tree.Operation(value.span, NEVER, [clone(old), *change.operands], by_one)
    return target, tree.Operation(value.span, NEVER, [clone(old), change], by_many)


def _in_place(statement: tree.Statement, shared: set[Variable]) -> tree.Statement:
    update = _update(statement)
    if not update or update[0].variable in shared:
        return statement
    return tree.Evaluate(statement.span, update[1], comment=statement.comment, written=statement.written)
