"""Holds a variable, a parameter or a result to the type that was written for it."""

import math

from pseudo.analysis.context import Context
from pseudo.analysis.mentions import Role
from pseudo.analysis.scopes import Binding
from pseudo.building import conversions
from pseudo.catalogue import Words, words
from pseudo.core import tree
from pseudo.core.build import assign, integer_value, number_value
from pseudo.core.kinds import ANY, INTEGER, NUMBER, REAL, Container, Kind, Trait, is_number
from pseudo.syntax import nodes

DECLARED_ENDS: dict[nodes.TypeWord | None, Trait] = {"queue": Trait.QUEUE, "stack": Trait.STACK}
_UNFIT: dict[nodes.TypeWord | None, tuple[Kind, ...]] = {
    "integer": (REAL, NUMBER, ANY),
    "real": (INTEGER, NUMBER),
}


def for_target(cx: Context, target: nodes.Expression, value: tree.Expression) -> tree.Expression:
    """`value`, as `target` may hold it. The type of an array is that of its entries."""
    if isinstance(target, nodes.Collection) and isinstance(value, tree.Pack):
        if len(target.items) == len(value.operands):
            items = [for_target(cx, *pair) for pair in zip(target.items, value.operands, strict=True)]
            return tree.Pack(value.span, cx.lattice.tuple_of(item.kind for item in items), items)
    binding = _typed_variable(cx, target)
    return held_as(cx, binding.type, binding.name, value) if binding else value


def may_change(cx: Context, target: nodes.Expression, given: Kind) -> bool:
    """Whether the type of `target` may convert or reject a value of this kind."""
    binding = _typed_variable(cx, target)
    return binding is not None and given in _UNFIT.get(binding.type, ())


def on_entry(cx: Context, parameter: nodes.Declared) -> tree.Block:
    """Holds a parameter to its type where the caller may be Python, which has not done so."""
    binding = cx.scope.bindings[parameter.name]
    if not binding.type or Role.READ not in binding.roles:
        return []
    place = cx.place(parameter.name.span, binding)
    is_guessed = any(callee.procedure is cx.function.procedure for callee in cx.inference.entries)
    if binding.type == "integer" and is_guessed and place.kind is INTEGER:
        return [assign(place, conversions.applied(conversions.NO_FRACTION, INTEGER, place))]
    if not may_change(cx, parameter.name, place.kind):
        return []
    value = held_as(cx, binding.type, binding.name, place)
    cx.hold(cx.variable(binding), value.kind)
    return [assign(cx.place(place.span, binding), value)]


def _typed_variable(cx: Context, target: nodes.Expression) -> Binding | None:
    name = nodes.before_brackets(target)
    binding = cx.scope.bindings.get(name) if isinstance(name, nodes.Name) else None
    if not binding or not binding.type:
        return None
    # A number has no entries, so `size[x]` beside `int size` is a field.
    return None if name is not target and is_number(cx.variable(binding).kind) else binding


def held_as(
    cx: Context, word: nodes.TypeWord | None, holder: str | Words, value: tree.Expression
) -> tree.Expression:
    if word == "integer":
        return _as_integer(cx, holder, value)
    if word == "real" and value.kind in (INTEGER, NUMBER):
        return cx.operate(value.span, "as real", value)
    if word in DECLARED_ENDS and isinstance(value, tree.Display) and isinstance(value.kind, Container):
        # Only a new array becomes one. Any other stays what it is to its other holders.
        value.made_as |= DECLARED_ENDS[word]
        cx.lattice.mark(value.kind, DECLARED_ENDS[word])
    return value


def _as_integer(cx: Context, holder: str | Words, value: tree.Expression) -> tree.Expression:
    value = _with_div(cx, holder, value)
    if inner := _inner_quotient(value):
        return cx.refuse("readings.inner-quotient", inner.span, holder=holder)
    if value.kind not in (REAL, NUMBER, ANY) or number_value(value) in (math.inf, -math.inf):
        return value
    if value.kind is REAL:
        return cx.whole(value)
    return conversions.applied(conversions.NO_FRACTION, value.kind, value)


def _with_div(cx: Context, holder: str | Words, value: tree.Expression) -> tree.Expression:
    if tree.is_operation(value, "/"):
        top, bottom = value.operands
        if not _inner_quotient(top):
            return (
                cx.whole_quotient(value.span, words("readings.holds-integers", holder=holder), top, bottom)
                or value
            )
    elif tree.is_operation(value, "+", "-", "negate", "min", "max") and value.kind in (REAL, NUMBER, ANY):
        return cx.operate(
            value.span, value.form.name, *(_with_div(cx, holder, each) for each in value.operands)
        )
    elif isinstance(value, tree.Choice):
        condition, *branches = value.operands
        branches = [_with_div(cx, holder, branch) for branch in branches]
        return tree.Choice(
            value.span, cx.lattice.join_all(each.kind for each in branches), [condition, *branches]
        )
    return value


def _inner_quotient(value: tree.Expression) -> tree.Expression | None:
    """A `/` of what may be two integers, from which only arithmetic leads to `value`."""
    if tree.is_operation(value, "/") and all(each.kind in (INTEGER, NUMBER, ANY) for each in value.operands):
        top, bottom = map(integer_value, value.operands)
        return value if top is None or not bottom or top % bottom else None
    operands = value.operands if tree.is_operation(value, "+", "-", "*", "/", "negate") else []
    return next(filter(None, map(_inner_quotient, operands)), None)
