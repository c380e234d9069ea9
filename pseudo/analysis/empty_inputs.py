"""Gives an empty input entries of some kind, so that its results have the kinds that a full one gives.

An empty list says nothing of its entries, so the lines that use them are never typed. A table that those
lines fill would then stay an undecided ∅, or never be made at all.
"""

from collections.abc import Callable

from pseudo.analysis.inference import Inference
from pseudo.core.kinds import INTEGER, NEVER, TEXT, Container, Shape, containers_in, is_array, is_table
from pseudo.core.sketches import Holder, Sketch, kind_of
from pseudo.syntax import nodes

# The first that the program can take is assumed. No run can tell, since there are no such entries.
_LIKELY_ENTRIES: tuple[Sketch, ...] = (INTEGER, Holder(Shape.ARRAY, (INTEGER,)), TEXT)


def with_entries_assumed(infer: Callable[[], Inference]) -> Inference:
    """`infer` starts afresh each time, since kinds that have been widened cannot be narrowed again."""
    as_given = infer()
    for entry in _LIKELY_ENTRIES if not as_given.is_too_deep and _empty_inputs(as_given) else ():
        trial = infer()
        for container in _empty_inputs(trial):
            _assume(trial, container, entry)
        trial.solve()
        if not trial.faults:
            return trial
    return as_given


def _empty_inputs(inference: Inference) -> list[Container]:
    """Returns the containers among the inputs and an outside call's arguments that are never filled."""
    cx, call = inference.main, inference.optional_result
    arguments = call.arguments if isinstance(call, nodes.Apply) else ()
    names = [each for each in arguments if isinstance(each, nodes.Name)]
    bindings = [*cx.given, *cx.scope.inputs.values(), *(cx.scope.bindings[name] for name in names)]
    return [
        container
        for binding in bindings
        for container in containers_in(cx.variable(binding).kind)
        # An ∅ that comes from outside is an empty dict. One that is written in the program stays as it is.
        if container.element is NEVER and (container.shape is not Shape.BLANK or binding in cx.given)
    ]


def _assume(inference: Inference, container: Container, entry: Sketch) -> None:
    lattice, scalar = inference.lattice, INTEGER if isinstance(entry, Holder) else entry
    lattice.decide(container, Shape.TABLE)
    if is_table(container) and container.store.key is NEVER:
        lattice.put_key(container, scalar)
    if container.element is NEVER:
        lattice.put(container, kind_of(entry if is_array(container) else scalar, lattice))
