"""Settles `remembers`: whether calling an object's procedure may change the object."""

from collections.abc import Iterator

from pseudo.analysis.context import Context
from pseudo.analysis.files import File
from pseudo.analysis.mentions import READING, Mention, Role, mentions_in
from pseudo.core.kinds import HostKind, Kind, UnitKind
from pseudo.library import BUILTINS
from pseudo.syntax import nodes
from pseudo.syntax.names import fold


def remembers(cx: Context, owner: Kind, names: list[str]) -> bool:
    """`names` are a procedure and, optionally, another that starts the object afresh.

    The objects that it holds are asked the same, since it may pass the call on to them.
    """
    if not isinstance(owner, UnitKind):
        return isinstance(owner, HostKind)
    file = cx.inference.module_of[owner.unit].file
    procedures = _reached(file, names)
    changed = {name for procedure in procedures for name in _changed(file, procedure)}
    if len(names) > 1:
        if any(isinstance(part, nodes.Print) for procedure in procedures for part in procedure.walk()):
            return True
        changed -= _reset(file, names[1], changed)
    held = [variable.kind for variable in owner.unit.variables.values() if variable.kind != owner]
    return bool(changed) or any(remembers(cx, kind, names) for kind in held)


def _reached(file: File, names: list[str]) -> list[nodes.Procedure]:
    unseen = {fold(procedure.name.text): procedure for procedure in file.procedures}
    reached = [unseen.pop(key) for key in map(fold, names) if key in unseen]
    for procedure in reached:
        mentioned = (fold(mention.name.text) for mention in mentions_in(procedure.body))
        reached.extend(unseen.pop(key) for key in mentioned if key in unseen)
    return reached


def _changed(file: File, procedure: nodes.Procedure) -> set[str]:
    mentions = mentions_in(procedure.body)
    shared = {mention.name.text for mention in mentions if mention.role is Role.GLOBAL}
    shared |= {parameter.name.text for parameter in file.inputs}
    places = (place for part in procedure.walk() for place in _places_written(part))
    return shared & {name for place in places for name in _roots(place)}


def _places_written(node: nodes.Node) -> Iterator[nodes.Expression]:
    match node:
        case nodes.Assign():
            yield from node.targets
        case nodes.Update():
            yield node.target
        case nodes.Exchange():
            yield from (node.left, node.right)
        case nodes.Call(call=nodes.Apply(arguments=arguments)):
            yield from (each for each in arguments if isinstance(each, nodes.Name))
            if isinstance(node.call, nodes.Apply) and isinstance(node.call.head, nodes.Field):
                yield node.call.head.owner
        case nodes.Apply(head=nodes.Name() as name) if _mutates(name):
            yield from node.arguments[:1]
        case nodes.Apply(head=nodes.Field() as field) if _mutates(field.name):
            yield field.owner


def _mutates(name: nodes.Name) -> bool:
    builtin = BUILTINS.get(fold(name.text))
    return builtin is not None and any(form.mutates for form in builtin.forms)


def _roots(place: nodes.Node) -> Iterator[str]:
    match place:
        case nodes.Name():
            yield place.text
        case nodes.Apply():
            yield from _roots(place.head)
        case nodes.Field():
            yield from _roots(place.owner)
        case nodes.Collection():
            for item in place.items:
                yield from _roots(item)


def _reset(file: File, name: str, changed: set[str]) -> set[str]:
    """Finds the variables that a procedure always assigns, before it has read any that it has not."""
    body = next((each.body for each in file.procedures if fold(each.name.text) == fold(name)), ())
    reset: set[str] = set()
    for statement in body:
        mentions = mentions_in([statement])
        if _named(mentions, READING) & (changed - reset):
            break
        if isinstance(statement, nodes.Assign):
            reset |= _named(mentions, {Role.ASSIGN})
    return reset


def _named(mentions: list[Mention], roles: set[Role]) -> set[str]:
    return {mention.name.text for mention in mentions if mention.role in roles}
