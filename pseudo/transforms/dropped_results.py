"""Warns of a function that is called for nothing but its result, where the result is then dropped."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.program import Function
from pseudo.diagnostics import Diagnostic, warning
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.pointers import Pointers


def dropped_results(graph: CallGraph) -> Iterator[Diagnostic]:
    statements = (each for function in graph.functions for each in tree.statements(function.body))
    calls = (each.value for each in statements if isinstance(each, tree.Evaluate) and each.written)
    pointers, is_idle = Pointers(), dict[Function, bool]()
    for call in {call.span: call for call in calls}.values():
        if not isinstance(call, tree.Invoke) or not call.function.returns_value:
            continue
        function = call.function
        if function not in is_idle:
            acts = any(map(_acts, graph.reached_from([function])))
            is_idle[function] = not acts and not pointers.summary(function).written
        if is_idle[function] and not any(map(tree.has_effects, call.arguments)):
            yield warning("slips.result-dropped", call.span, name=function.name, call=call.span.text)


def _acts(function: Function) -> bool:
    """Says whether it does anything that a caller could notice, apart from changing entries."""
    for statement in tree.statements(function.body):
        if isinstance(statement, tree.Print | tree.Fail):
            return True
        for place in tree.written_places(statement):
            if isinstance(place, tree.Attribute | tree.Member) or (
                isinstance(place, tree.Read) and place.variable.unit
            ):
                return True
    parts = tree.expressions(function.body)
    return any(
        isinstance(part, tree.DynamicCall) or tree.is_operation(part, "progress", "input") for part in parts
    )
