"""Lets `S ← S ∪ {u}` and `S ← S − T` change S where it lies, if no two places can point at one such set."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.kinds import NEVER, Container, Store, is_set
from pseudo.core.program import Function, Program
from pseudo.library import BUILTINS, OPERATORS
from pseudo.library.declaration import Form


def _update(native: str, takes: str) -> Form:
    return Form(
        "a: set, b: any", NEVER, "", native, native_takes=takes, effect=True, mutates=True, gives_value=False
    )


_UNION, _DIFFERENCE = OPERATORS["∪"].forms[0], next(f for f in OPERATORS["-"].forms if f.patterns[0] == "set")
_WITH_ALL = {
    _UNION: _update("include_all(site, a, b)", "set members"),
    _DIFFERENCE: _update("exclude_all(site, a, b)", "set members"),
}
_WITH_ONE = {_UNION: BUILTINS["insert"].forms[0], _DIFFERENCE: BUILTINS["remove"].forms[0]}


def update_sets_in_place(program: Program) -> None:
    if not any(_is_update(each) for f in program.functions for each in tree.statements(f.body)):
        return
    shared: set[Store] = set()
    lent: set[Store] = set()
    for function in program.functions:
        for value, is_lent in _pointers_taken(function):
            if is_set(value.kind) and not _is_fresh(value):
                (lent if is_lent else shared).add(value.kind.store)
    for function in program.functions:
        for block in (function.body, *(b for each in tree.statements(function.body) for b in each.blocks())):
            for place, statement in enumerate(block):
                if isinstance(statement, tree.Assign) and _is_update(statement):
                    (target,) = statement.targets
                    assert isinstance(target, tree.Read) and isinstance(target.kind, Container)
                    # While a set is lent, only a parameter or a shared variable can be assigned.
                    is_exposed = target.variable.unit or target.variable in function.parameters
                    if target.kind.store not in shared and not (is_exposed and target.kind.store in lent):
                        block[place] = _in_place(statement.value)


def _is_update(statement: tree.Statement) -> bool:
    if not (isinstance(statement, tree.Assign) and len(statement.targets) == 1):
        return False
    target, value = statement.targets[0], statement.value
    if not (isinstance(target, tree.Read) and is_set(target.kind) and isinstance(value, tree.Operation)):
        return False
    return (
        value.form in _WITH_ALL
        and getattr(value.operands[0], "variable", None) is target.variable
        and isinstance(value.operands[0], tree.Read)
    )


def _in_place(value: tree.Expression) -> tree.Statement:
    assert isinstance(value, tree.Operation)
    members, others = value.operands
    if isinstance(others, tree.Display) and len(others.operands) == 1 and is_set(others.kind):
        update = tree.Operation(value.span, NEVER, [members, others.operands[0]], _WITH_ONE[value.form])
    else:
        update = tree.Operation(value.span, NEVER, value.operands, _WITH_ALL[value.form])
    return tree.Evaluate(value.span, update)


def _is_fresh(value: tree.Expression) -> bool:
    """What a call returns is either fresh, or has been counted as shared where it was returned."""
    if isinstance(value, tree.Operation):
        return value.form in BUILTINS["copy"].forms or value.form.native_patterns == ["members", "members"]
    return isinstance(value, tree.Display | tree.Invoke)


def _pointers_taken(function: Function) -> Iterator[tuple[tree.Expression, bool]]:
    """Each value that something may go on pointing at, and whether that is only until a call returns."""
    for statement in tree.statements(function.body):
        if isinstance(statement, tree.Assign):
            yield statement.value, False
            if len(statement.targets) > 1 or isinstance(statement.targets[0], tree.Pack):
                yield from ((place, False) for place in tree.written_places(statement))
        elif isinstance(statement, tree.Return) and (value := statement.value):
            if (
                not isinstance(value, tree.Read)
                or value.variable.unit
                or value.variable in function.parameters
            ):
                yield value, False
        is_calling = any(
            isinstance(p, tree.Invoke | tree.DynamicCall) for e in statement.expressions() for p in e.walk()
        )
        for whole in statement.expressions():
            for part in whole.walk():
                if isinstance(part, tree.Allocate):  # Its entries all point at one value, however fresh.
                    yield from ((tree.Expression(part.span, each.kind, []), False) for each in part.operands)
                elif isinstance(part, tree.Operation):
                    pairs = zip(part.operands, part.form.patterns, strict=True)
                    yield from ((each, False) for each, pattern in pairs if pattern == "element")
                elif not isinstance(part, tree.Invoke):
                    yield from ((each, False) for each in part.operands)
                if is_calling and part not in tree.written_places(statement):
                    yield part, True
