"""Recognises the lines that give a place its own set again, with some members added or taken out."""

from functools import cached_property

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import (
    INTEGER,
    NEVER,
    Container,
    Kind,
    TextKind,
    TupleKind,
    containers_in,
    is_plain_set,
    is_set,
)
from pseudo.core.program import Program
from pseudo.library import BUILTINS
from pseudo.library.declaration import Form
from pseudo.transforms.rewriting import local


def _with_all(name: str, helper: str) -> Form:
    form = Form("a: set, b: entries", NEVER, f"{helper}(a, b)", name=name)
    return form._replace(effect=True, mutates=True, gives_value=False)


# Each operator has two forms that change a set likewise: by one member, and by many.
_UPDATES = {
    "∪": (BUILTINS["insert"].forms[0], _with_all("insert all", "include_all")),
    "-": (BUILTINS["remove"].forms[0], _with_all("remove all", "exclude_all")),
}


def has_one_order(kind: Kind) -> bool:
    """Says whether any two such values can be sorted, and are just alike if they are equal."""
    if isinstance(kind, TupleKind):
        return all(map(has_one_order, kind.items))
    return kind is INTEGER or isinstance(kind, TextKind)


def reads_back(value: tree.Expression, target: tree.Expression) -> bool:
    """Says whether `value` reads the place that `target` writes."""
    if tree.is_operation(target, "field table"):
        owner, name = target.operands
        if not (isinstance(value, tree.Attribute) and isinstance(name, tree.Literal)):
            return False
        return value.name == name.value and reads_back(value.operands[0], owner)
    if isinstance(target, tree.Entry | tree.Pack) and type(value) is type(target):
        pairs = zip(value.operands, target.operands, strict=False)
        return len(value.operands) == len(target.operands) and all(reads_back(*pair) for pair in pairs)
    return tree.same_place(value, target) and not tree.has_effects(target)


def may_disturb(change: tree.Expression, target: tree.Expression) -> bool:
    """Says whether working out `change` may give the target another value, or pass its own on."""
    assert isinstance(target.kind, Container)
    if isinstance(change.kind, Container):
        if any(each.store is target.kind.store for each in containers_in(change.kind.element)):
            return True
    parts = list(change.walk())
    if not any(isinstance(part, tree.Invoke | tree.DynamicCall) or tree.is_mutation(part) for part in parts):
        return False
    return not local(target) or local(target) in map(local, parts)


class SetUpdates:
    def __init__(self, program: Program) -> None:
        self.program = program

    def in_place(self, statement: tree.Assign) -> tree.Block:
        """Returns the lines that would change the target's set likewise, if there are any."""
        target, span = statement.targets[0], statement.span
        if len(statement.targets) > 1 or not is_plain_set(target.kind):
            return []
        calls = self._calls(statement.value, target)
        lines: tree.Block = [tree.Evaluate(span, call, inlined=statement.inlined) for call in calls]
        if lines:
            lines[0].comment, lines[0].written = statement.comment, statement.written
        return lines

    def _calls(self, value: tree.Expression, target: tree.Expression) -> list[tree.Operation]:
        if not (tree.is_operation(value, *_UPDATES) and is_set(value.kind)):
            return []
        old, change = value.operands
        if value.form.name == "∪" and reads_back(change, target) and self._order_never_shows:
            old, change = change, old
        if may_disturb(change, target):
            return []
        if reads_back(old, target):
            return [_call(value, old, change)]
        # In `(S − A) ∪ B`, B would see what had been done to S so far.
        stores = {each.store for part in change.walk() for each in containers_in(part.kind)}
        is_apart = is_set(target.kind) and target.kind.store not in stores and not tree.has_effects(change)
        earlier = self._calls(old, target) if is_apart else []
        return [*earlier, _call(value, earlier[0].operands[0], change)] if earlier else []

    @cached_property
    def _order_never_shows(self) -> bool:
        """A set that cannot be sorted is walked as it was built, and a union passes that order on."""
        parts = (part for function in self.program.functions for part in tree.expressions(function.body))
        unions = (part for part in parts if tree.is_operation(part, "∪"))
        return all(is_plain_set(each.kind) and has_one_order(each.kind.element) for each in unions)


def _call(operation: tree.Operation, old: tree.Expression, change: tree.Expression) -> tree.Operation:
    by_one, by_many = _UPDATES[operation.form.name]
    is_one = isinstance(change, tree.Display) and len(change.operands) == 1 and is_set(change.kind)
    operands = [clone(old), clone(change.operands[0] if is_one else change)]
    form = by_one if is_one else by_many
    return tree.Operation(operation.span, NEVER, operands, form, inlined=operation.inlined)
