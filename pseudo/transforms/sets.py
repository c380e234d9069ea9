"""Makes `S ← S ∪ T` and `S ← S − T` change S where it lies, if nothing else ever points at its set."""

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import NEVER, Shape, Trait, is_set
from pseudo.core.program import Function, Program, Variable
from pseudo.library import BUILTINS, OPERATORS
from pseudo.library.declaration import Form
from pseudo.transforms.rewriting import local


def _with_all(helper: str) -> Form:
    form = Form("a: set, b: entries", NEVER, f"{helper}(a, b)", f"{helper}(site, a, b)")
    return form._replace(native_takes="set members", effect=True, mutates=True, gives_value=False)


_UNION = OPERATORS["∪"].forms
_DIFFERENCE = [form for form in OPERATORS["-"].forms if "set" in form.patterns]
_MAKERS = (*_UNION, *_DIFFERENCE, *OPERATORS["∩"].forms, *BUILTINS["copy"].forms)
# What changes a set likewise: by one member, and by many.
_UPDATES = dict.fromkeys(_UNION, (BUILTINS["insert"].forms[0], _with_all("include_all")))
_UPDATES |= dict.fromkeys(_DIFFERENCE, (BUILTINS["remove"].forms[0], _with_all("exclude_all")))


def update_sets_in_place(program: Program) -> None:
    lines = [each for function in program.functions for each in tree.statements(function.body)]
    if not any(map(_update, lines)):
        return
    shared = _kept(lines) | {parameter for function in program.functions for parameter in function.parameters}
    count = -1
    while count < (count := len(shared)):
        for statement in lines:
            places = tree.written_places(statement)
            is_alone = isinstance(statement, tree.Assign) and statement.targets == places == places[:1]
            if not (is_alone and _is_fresh(statement.expressions()[0], shared, set())):
                shared.update(place.variable for place in places if isinstance(place, tree.Read))
    for function in program.functions:
        for block in tree.blocks(function.body):
            block[:] = [_in_place(statement, shared) for statement in block]


def _is_fresh(value: tree.Expression, shared: set[Variable], seen: set[Function]) -> bool:
    if not isinstance(value, tree.Invoke):
        return isinstance(value, tree.Display) or getattr(value, "form", None) in _MAKERS
    if not is_set(value.kind) or value.function in seen:
        return value.function in seen
    seen.add(value.function)
    returns = (each for each in tree.statements(value.function.body) if isinstance(each, tree.Return))
    results = [result for each in returns for result in each.expressions()]
    return all(
        local(each) not in shared if local(each) else _is_fresh(each, shared, seen) for each in results
    )


def _update(statement: tree.Statement) -> tuple[tree.Read, tree.Operation] | None:
    """The variable, and the call that would change its set likewise."""
    if not (isinstance(statement, tree.Assign) and isinstance(value := statement.value, tree.Operation)):
        return None
    target, kind = statement.targets[0], statement.targets[0].kind
    if not (isinstance(target, tree.Read) and is_set(kind) and value.form in _UPDATES):
        return None
    old, change = value.operands
    if kind.shape is not Shape.SET or kind.has(Trait.ESCAPED) or not tree.same_place(old, target):
        return None
    if target.variable.unit and tree.has_effects(change):  # The call may give the variable another set.
        return None
    by_one, by_many = _UPDATES[value.form]
    if isinstance(change, tree.Display) and len(change.operands) == 1 and is_set(change.kind):
        return target, tree.Operation(value.span, NEVER, [clone(old), *change.operands], by_one)
    return target, tree.Operation(value.span, NEVER, [clone(old), change], by_many)


def _in_place(statement: tree.Statement, shared: set[Variable]) -> tree.Statement:
    update = _update(statement)
    if not update or update[0].variable in shared:
        return statement
    return tree.Evaluate(statement.span, update[1], comment=statement.comment, written=statement.written)


def _kept(lines: list[tree.Statement]) -> set[Variable]:
    """The variables whose sets may come to be pointed at from elsewhere."""
    kept: set[Variable] = set()
    passed: list[tuple[Variable, Variable]] = []
    for statement in lines:
        for read, user in _reads(statement):
            if isinstance(user, tree.Invoke) and read in user.arguments and not read.variable.unit:
                passed.append((read.variable, user.function.parameters[user.arguments.index(read)]))
            elif not _only_looks(user, read):
                kept.add(read.variable)
    parameters = {parameter for _, parameter in passed}
    returned = (each.value for each in lines if isinstance(each, tree.Return))
    kept.update(
        each.variable for each in returned if isinstance(each, tree.Read) and each.variable in parameters
    )
    while more := {argument for argument, parameter in passed if parameter in kept} - kept:
        kept |= more
    return kept


def _reads(statement: tree.Statement) -> list[tuple[tree.Read, tree.Statement | tree.Expression]]:
    """Each read of a variable, and what uses its value."""
    targets = tree.written_places(statement)
    uses: list[tuple[tree.Expression, tree.Statement | tree.Expression]] = []
    for expression in statement.expressions():
        uses += [
            (expression, statement),
            *((each, part) for part in expression.walk() for each in part.operands),
        ]
    return [(value, user) for value, user in uses if isinstance(value, tree.Read) and value not in targets]


def _only_looks(user: tree.Statement | tree.Expression, read: tree.Read) -> bool:
    if isinstance(user, tree.Return):
        return not read.variable.unit
    others = user.expressions() if isinstance(user, tree.Statement) else user.operands
    if read.variable.unit and any(map(tree.has_effects, others)):
        return False
    if isinstance(user, tree.Operation):
        return user.form in _MAKERS or _keeps_no_set(user, read)
    if isinstance(user, tree.Reduce):
        return read is user.operands[0]
    return isinstance(user, tree.For | tree.Output | tree.Compare)


def _keeps_no_set(operation: tree.Operation, read: tree.Read) -> bool:
    pattern = operation.form.patterns[operation.operands.index(read)]
    return pattern in ("set", "sized", "entries", "numbers") or operation.form in OPERATORS["equal"].forms
