"""Matches a call's arguments with the procedure's parameters: by place, by name, or from their defaults."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from pseudo.analysis import passing
from pseudo.analysis.context import Context
from pseudo.analysis.rules import CONSTANTS
from pseudo.core import tree
from pseudo.core.build import literal
from pseudo.source import Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold


class Arguments(NamedTuple):
    """Each list has one item for each parameter."""

    values: list[tree.Expression]
    written: list[nodes.Expression | None]
    # The procedure sets these parameters itself, from a default or by its own lines. They are passed as nil.
    left_out: frozenset[int]


def matched(
    cx: Context, span: Span, procedure: nodes.Procedure, given: Sequence[nodes.Expression]
) -> Arguments | tree.Expression:
    """Gives the arguments, or else what stands for a call that has been refused."""
    parameters, name = procedure.parameters, procedure.name.text
    places = [passing.named_place(procedure, argument) for argument in given]
    if refusal := _name_or_comparison(cx, procedure, given, places):
        return refusal
    by_place: dict[int, nodes.Expression] = {}
    for position, (place, argument) in enumerate(zip(places, given, strict=True)):
        if place is not None and (pair := nodes.setting(argument)):
            argument = pair[1]
        elif any(each not in (None, index) for index, each in enumerate(places[:position])):
            return cx.refuse("kinds.unnamed-after-named", argument.span)
        if (place := position if place is None else place) in by_place:
            return cx.refuse("kinds.argument-twice", argument.span, name=parameters[place].name.text)
        by_place[place] = argument
    missing = [each for place, each in enumerate(parameters) if place not in by_place and not each.default]
    if (
        len(given) <= len(parameters)
        and missing
        and (any(each.default for each in parameters) or set(places) - {None})
    ):
        return cx.refuse("kinds.argument-missing", span, procedure=name, name=missing[0].name.text)
    if missing or len(given) > len(parameters):
        for argument in given:
            cx.expression(argument)  # It may have faults of its own to report.
        return cx.refuse(
            "kinds.argument-count",
            span,
            name=name,
            wanted=len(parameters),
            given=len(given),
            parameters=", ".join(each.name.text for each in parameters),
            place=str(procedure.span),
        )
    references = [] if cx.inference.is_outside_call(span) else cx.module.passing.references(procedure)
    left_out = frozenset(
        place
        for place, each in enumerate(parameters)
        if (place in references and passing.is_only_set(procedure, place))
        or (place not in by_place and not is_constant(each))
    )
    sources = {place: each.default for place, each in enumerate(parameters) if each.default} | by_place
    values = {
        place: literal(span, None) if place in left_out else cx.expression(each)
        for place, each in sources.items()
    }
    acting = [place for place in by_place if tree.has_effects(values[place])]
    if any(earlier > later for earlier, later in combinations(acting, 2)):
        return cx.refuse(
            "kinds.calls-out-of-order", span, parameters=", ".join(each.name.text for each in parameters)
        )
    order = range(len(parameters))
    return Arguments([values[place] for place in order], [by_place.get(place) for place in order], left_out)


def is_constant(parameter: nodes.Declared) -> bool:
    """Whether it has a default that names nothing, and so means the same wherever it is worked out."""
    return bool(parameter.default) and not any(
        isinstance(each, nodes.Name) for each in (parameter.default or parameter).walk()
    )


def _name_or_comparison(
    cx: Context, procedure: nodes.Procedure, given: Sequence[nodes.Expression], places: list[int | None]
) -> tree.Expression | None:
    """`F(n = 0)` may compare the caller's own `n`, unless a default or another name shows that it names."""
    named = [argument for argument, place in zip(given, places, strict=True) if place is not None]
    pairs = list(filter(None, map(nodes.setting, named)))
    for argument, (name, value) in zip(named, pairs, strict=True):
        if argument.span.text.removeprefix(name.span.text).lstrip().startswith("=="):
            return cx.refuse(
                "readings.name-or-comparison", argument.span, name=name.text, value=value.span.text
            )
    if not pairs or any(each.default for each in procedure.parameters):
        return None
    if not all(_has_value(cx, name) for name, _ in pairs):
        return None
    name, value = pairs[0]
    return cx.refuse("readings.name-or-comparison", named[0].span, name=name.text, value=value.span.text)


def _has_value(cx: Context, name: nodes.Name) -> bool:
    key = fold(name.text)
    return name in cx.scope.bindings or key in CONSTANTS or key in cx.module.symbols or cx.module.defines(key)
