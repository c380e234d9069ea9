"""Makes `S ← S ∪ {x}` and `S ← S − {x}` change S where it lies, if nothing else ever points at its set."""

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import NEVER, Shape, Trait, is_set
from pseudo.core.program import Program, Variable
from pseudo.library import BUILTINS, OPERATORS

_UNION = OPERATORS["∪"].forms
_DIFFERENCE = [form for form in OPERATORS["-"].forms if "set" in form.patterns]
_MAKERS = (*_UNION, *_DIFFERENCE, *OPERATORS["∩"].forms, *BUILTINS["copy"].forms)
_INSERT, _REMOVE = BUILTINS["insert"].forms[0], BUILTINS["remove"].forms[0]


def update_sets_in_place(program: Program) -> None:
    lines = [each for function in program.functions for each in tree.statements(function.body)]
    if not any(map(_update, lines)):
        return
    kept = _kept(lines)
    shared = kept | {parameter for function in program.functions for parameter in function.parameters}
    for statement in lines:
        value = statement.value if isinstance(statement, tree.Assign) else None
        is_fresh = isinstance(value, tree.Display) or getattr(value, "form", None) in _MAKERS
        places = tree.written_places(statement)
        if not (is_fresh and places == statement.expressions()[1:] and len(places) == 1):
            shared.update(place.variable for place in places if isinstance(place, tree.Read))
    for block in (*(each.body for each in program.functions), *(b for each in lines for b in each.blocks())):
        block[:] = [_in_place(statement, shared) for statement in block]


def _update(statement: tree.Statement) -> tuple[tree.Read, tree.Operation] | None:
    """The variable, and the call that would change its set likewise."""
    if not (isinstance(statement, tree.Assign) and isinstance(value := statement.value, tree.Operation)):
        return None
    target, kind = statement.targets[0], statement.targets[0].kind
    if not (isinstance(target, tree.Read) and is_set(kind) and value.form in (*_UNION, *_DIFFERENCE)):
        return None
    old, change = value.operands
    is_single = isinstance(change, tree.Display) and len(change.operands) == 1 and is_set(change.kind)
    is_plain = kind.shape is Shape.SET and not kind.has(Trait.ESCAPED)
    if not (is_single and is_plain and getattr(old, "variable", None) is target.variable):
        return None
    if target.variable.unit and tree.has_effects(change):  # The call may give the variable another set.
        return None
    form = _INSERT if value.form in _UNION else _REMOVE
    return target, tree.Operation(value.span, NEVER, [clone(old), *change.operands], form)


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
