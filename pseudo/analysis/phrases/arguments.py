"""Decides which slots of a phrase can simply be put in its place, and which must be worked out beforehand."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from pseudo.syntax import nodes as n
from pseudo.syntax.names import fold
from pseudo.syntax.phrases import slot_types
from pseudo.syntax.phrases.templates import Template, directive_of

Hold = Callable[[str, n.Expression], n.Name]  # It works a value out now, and gives a variable that holds it.


def is_deferred(template: Template, slot: str) -> bool:
    """A formula is worked out wherever the phrase uses it, and as often."""
    return template.definition.slots[slot] in (slot_types.FORMULA, slot_types.TERM)


def for_step(
    template: Template, slots: dict[str, n.Expression], changing: Collection[str], hold: Hold
) -> dict[str, n.Expression]:
    """`changing` are the keys of the variables that may get a new value while the step runs."""

    def is_steady(value: n.Expression) -> bool:
        parts = list(value.walk())
        has_entries = any(isinstance(part, n.Apply | n.Field | n.Collection) for part in parts)
        names = (fold(part.text) for part in parts if isinstance(part, n.Name))
        return _is_pure(value) and not has_entries and not any(name in changing for name in names)

    def pinned(place: n.Expression) -> n.Expression:
        match place:
            case n.Apply(head=head, arguments=indices):
                head = pinned(head)
                held = [
                    each if is_steady(each) or isinstance(each, n.Range) else hold("index", each)
                    for each in indices
                ]
                return replace(place, head=head, arguments=tuple(held))
            case n.Field(owner=owner):
                return replace(place, owner=owner if is_steady(owner) else hold("owner", owner))
            case n.Collection():
                return n.rebuilt(place, pinned)
        return place

    arguments = {}
    for name, value in slots.items():
        if name in template.places or name in _entries_written(template):
            is_made_in_place = (
                isinstance(value, n.Apply) and value.bracket == "(" and name not in template.places
            )
            arguments[name] = hold(name, value) if is_made_in_place else pinned(value)
        elif (
            is_deferred(template, name)
            or (is_steady(value) and not _may_read_entries(template, name, value))
            or _is_used_at_once(template, name, value)
        ):
            arguments[name] = value
        else:
            arguments[name] = hold(name, value)
    return arguments


def fit_in_value(template: Template, slots: dict[str, n.Expression]) -> bool:
    """Tells whether the slots of a value, once put in place, would each take effect once and in order."""
    assert template.value
    effectful = [
        name for name, value in slots.items() if not (is_deferred(template, name) or _is_pure(value))
    ]
    uses = [name for name in _slots_in(template, template.value.walk()) if name in effectful]
    certain = [name for name in _slots_in(template, _always_reached(template.value)) if name in effectful]
    return uses == certain == effectful


def _is_pure(value: n.Expression) -> bool:
    """Round brackets may be a call, which could do anything."""
    return not any(
        isinstance(part, n.WordedValue | n.New | n.Table)
        or (isinstance(part, n.Apply) and part.bracket == "(")
        for part in value.walk()
    )


def _may_read_entries(template: Template, slot: str, value: n.Expression) -> bool:
    """`2v` and `x ∈ S` depend on what an array holds, which may change while its name stands still."""
    # A word of a list, such as `left-most`, may look like an operation.
    is_operation = bool(template.definition.slots[slot].stops) and not isinstance(value, n.Name)
    return is_operation and any(isinstance(part, n.Name) for part in value.walk())


def _slots_in(template: Template, nodes: Iterator[n.Node]) -> list[str]:
    return [slot for node in nodes if isinstance(node, n.Name) and (slot := template.slot_named(node.text))]


def _always_reached(value: n.Node) -> Iterator[n.Node]:
    yield value
    parts = list(value.children())
    if isinstance(value, n.Conditional) or (isinstance(value, n.Binary) and value.operator in ("and", "or")):
        del parts[1:]
    elif isinstance(value, n.BigOperator):
        del parts[-1]
    for part in parts:
        yield from _always_reached(part)


def _entries_written(template: Template) -> set[str | None]:
    targets = [target for node in template.nodes if isinstance(node, n.Assign) for target in node.targets]
    targets += (node.target for node in template.nodes if isinstance(node, n.Update))
    roots = (n.before_brackets(target) for target in targets)
    return {template.slot_named(root.text) for root in roots if isinstance(root, n.Name)}


def _is_used_at_once(template: Template, slot: str, value: n.Expression) -> bool:
    """Tells whether the step's one use of a value comes before anything that could change it."""
    uses = _slots_in(template, iter(template.nodes)).count(slot)
    if not _is_pure(value) or uses != 1:
        return _is_pure(value) and not uses
    for statement in template.body:
        if isinstance(statement, n.Use) or directive_of(statement) in ("marks", "shared"):
            continue
        calls = (part for part in statement.walk() if isinstance(part, n.Apply) and part.bracket == "(")
        is_simple = isinstance(statement, n.Assign | n.Call | n.Print)
        is_first = all(slot in _slots_in(template, call.walk()) for call in calls)
        return is_simple and is_first and slot in _slots_in(template, statement.walk())
    return True
