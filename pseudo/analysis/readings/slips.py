"""Finds the lines that the notation defines, but that almost surely do not do what their author meant."""

from collections.abc import Iterator

from pseudo.analysis.context import Context
from pseudo.analysis.mentions import READING, Role
from pseudo.analysis.paths import Paths
from pseudo.analysis.scopes import Binding
from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import is_array
from pseudo.core.program import Variable
from pseudo.diagnostics import Diagnostic, warning
from pseudo.syntax import nodes


def check(cx: Context, uses: Uses) -> Iterator[Diagnostic]:
    """Gives warnings, and an error where a lost write has a second reading."""
    bindings = {variable: key for key, variable in cx.locals.items() if isinstance(key, Binding)}
    for statement in tree.statements(cx.function.body):
        if not isinstance(statement, tree.Assign):
            continue
        variables = [
            place.variable for place in tree.written_places(statement) if isinstance(place, tree.Read)
        ]
        for variable in variables:
            if variable in bindings and (slip := _lost_write(cx, statement, bindings[variable], uses)):
                if all(_is_lost(statement, each, uses.paths(cx.function)) for each in variables):
                    yield slip
        if isinstance(statement.value, tree.Read) and is_array(statement.value.kind) and len(variables) == 1:
            if variables[0] in bindings and _shares_then_changes(
                statement, variables[0], uses.paths(cx.function)
            ):
                old, new = variables[0].name, statement.value.variable.name
                detail = "A loop then changes entries through one name, and reads them through the other."
                fix = f"for a copy, write `{old} ← copy({new})`"
                yield warning(
                    f"after this line, {old} and {new} are the same array", statement.span, detail, fix
                )


def _lost_write(cx: Context, assignment: tree.Assign, binding: Binding, uses: Uses) -> Diagnostic | None:
    """What to say if nothing reads the value, where the author seems to expect an effect elsewhere."""
    name, span, variable = binding.name, assignment.span, cx.variable(binding)
    writes = [m.parent for m in binding.mentions if m.role is Role.ASSIGN and m.name.span.line == span.line]
    if not writes:
        return None  # The compiler made this assignment, or `let` did.
    if Role.PARAMETER in binding.roles:
        if not is_array(variable.kind):
            detail = f"Arguments pass by value, so the caller never sees a new value of {name}."
            fix = f"end with `return {name}`, and have the caller assign the result"
            return warning(f"this changes only a copy of {name}, which nothing reads", span, detail, fix)
        fix = f"to change the caller's array, assign its entries, as in `{name}[1…length({name})] ← …`\n"
        fix += f"or end with `return {name}`, and have the caller assign the result"
        if isinstance(writes[0], nodes.Update):
            return Diagnostic(
                f"this could change the caller's {name}, or make a new one that is lost", span, fix=fix
            )
        detail = f"The caller still points at the old {name}."
        return warning(f"this points {name} at another array, which nothing reads", span, detail, fix)
    if any(m.role is Role.COUNTER and isinstance(m.parent, nodes.ForEach) for m in binding.mentions):
        fix = "to change the entries, count with an index, and assign `A[i]`"
        return warning(f"this changes only the loop's own {name}, which nothing reads", span, "", fix)
    outside = cx.module.top.find(name) if cx.function.procedure else None
    if outside and outside.roles & READING and outside.roles & {Role.ASSIGN, Role.LET}:
        paths = uses.paths(cx.function)
        if None in paths.reached(paths.successors[assignment], lambda each: paths.assigns(each, variable)):
            detail = f"The main program has its own {name}, but variables are local to their procedure."
            fix = f"to change that one, write `global {name}` at the top of this procedure"
            return warning(f"this assigns a local {name}, which nothing reads", span, detail, fix)
    return None


def _is_lost(assignment: tree.Statement, variable: Variable, paths: Paths) -> bool:
    """Whether the value reaches nothing but other local variables that are lost too."""
    pending = [(assignment, variable)]
    seen = set(pending)
    while pending:
        after, held = pending.pop()
        for read in paths.readers(held, after):
            reader = paths.statement_of(read)
            if isinstance(reader, tree.If) and _only_steers(reader, assignment):
                continue
            places = tree.written_places(reader)
            onward = [
                (reader, each.variable)
                for each in places
                if isinstance(each, tree.Read) and not each.variable.unit
            ]
            if (
                not isinstance(reader, tree.Assign)
                or len(onward) < len(places)
                or tree.has_effects(reader.value)
            ):
                return False
            pending += (each for each in onward if each not in seen)
            seen.update(onward)
    return True


def _only_steers(test: tree.If, assignment: tree.Statement) -> bool:
    """Whether the `if` decides nothing but this assignment, as in `if x > best then best ← x`."""
    body = [each for each in (*test.then, *test.otherwise) if not isinstance(each, tree.Comment)]
    return body == [assignment] and not tree.has_effects(test.condition)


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
