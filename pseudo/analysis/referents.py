"""Lets a `var` parameter stand for the caller's field or entry itself, where a copy of it could go stale.

The procedure is then given what holds the place: the object, or a tuple of the container and the key.
"""

from pseudo.analysis import fields, indexing
from pseudo.analysis.arguments import Arguments
from pseudo.analysis.context import Context, Referents
from pseudo.core import tree
from pseudo.core.build import literal, read
from pseudo.core.kinds import ANY, Container, TupleKind, containers_in
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_MAY_REACH_FIELDS = nodes.Field | nodes.Apply | nodes.Call | nodes.Print | nodes.Error


def chosen(cx: Context, procedure: nodes.Procedure, arguments: Arguments) -> dict[int, tree.Expression]:
    """Gives the places that the call must not copy. Two arguments may be one place, so it is all or none."""
    places = {
        k: cx.expression(written) if k in arguments.left_out else arguments.values[k]
        for k in cx.module.passing.references(procedure)
        if (written := arguments.written[k])
    }
    parts: dict[int, tree.Expression] = {
        k: place
        for k, place in places.items()
        if isinstance(place, tree.Attribute) or (isinstance(place, tree.Entry) and _is_in_a_field(cx, place))
    }
    if not any(isinstance(node, _MAY_REACH_FIELDS) for each in procedure.body for node in each.walk()):
        return {}
    return parts if any(_may_go_stale(cx, procedure, k, place) for k, place in parts.items()) else {}


def described(places: dict[int, tree.Expression]) -> Referents:
    return tuple(
        (k, place.name if isinstance(place, tree.Attribute) else len(place.operands) - 1)
        for k, place in places.items()
    )


def holder(place: tree.Expression) -> tree.Expression:
    if isinstance(place, tree.Attribute):
        return place.operands[0]
    return tree.Pack(place.span, TupleKind(tuple(each.kind for each in place.operands)), place.operands)


def stand_in(cx: Context, procedure: nodes.Procedure) -> None:
    """Makes each such parameter mean its place, for one walk of the procedure."""
    for k, part in cx.referents:
        name = procedure.parameters[k].name
        span, variable = name.span, cx.function.parameters[k]
        if isinstance(part, str):
            place = fields.read(cx, span, read(span, variable), fields.Unspelt(span, part))
        else:
            container, *keys = (
                indexing.index(cx, span, read(span, variable), [[literal(span, position + 1)]])
                for position in range(part + 1)
            )
            place = indexing.index(cx, span, container, [[key] for key in keys])
        cx.stand_ins[binding := cx.scope.bindings[name]] = place
        cx.hold(cx.variable(binding), place.kind)


def _is_in_a_field(cx: Context, entry: tree.Entry) -> bool:
    kind = entry.operands[0].kind
    if not isinstance(kind, Container):
        return kind is ANY
    stores = (each.store for field in cx.inference.fields.values() for each in containers_in(field))
    return any(store is kind.store for store in stores)


def _may_go_stale(cx: Context, procedure: nodes.Procedure, k: int, place: tree.Expression) -> bool:
    """A copy serves for a plain field, if nothing can look at the field once the parameter is assigned."""
    if not isinstance(place, tree.Attribute) or isinstance(place.kind, Container):
        return True
    key = fold(procedure.parameters[k].name.text)
    later = cx.module.passing.lines_after_assigning(procedure, key)
    return any(_may_look_at(line, place.name, key) for line in later)


def _may_look_at(line: nodes.Node, field: str, parameter: str) -> bool:
    """`t.left ← nil` does not: it sets a field of what the parameter `t` now points at."""
    targets = line.targets if isinstance(line, nodes.Assign) else ()
    own = [
        each
        for target in targets
        for each in (target.items if isinstance(target, nodes.Collection) else [target])
        if isinstance(each, nodes.Field) and fold(each.owner.span.text) == parameter
    ]
    return any(
        fold(part.name.text) == field
        if isinstance(part, nodes.Field)
        else isinstance(part, _MAY_REACH_FIELDS)
        for part in line.walk()
        if part not in own
    )
