"""Replaces each ∇ by ordinary code that computes it, in reverse mode.

`sites` finds each ∇, and `functions` writes a gradient function for each procedure that it reaches. Both
run a `sweep` over the statements, which hands each expression to `chain`. The sweep is generous: it saves
whatever is overwritten and recomputes whatever might be wanted. `pruning` and `inlining` then take away
all that proves needless.
"""

from pseudo.core.program import Program
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.gradients.functions import GradientFunctions
from pseudo.transforms.gradients.sites import Sites


def differentiate(program: Program) -> None:
    graph = CallGraph(program)
    gradients = GradientFunctions(graph)
    # Callees come first, so that a ∇ meets no other ∇ in what it calls.
    for group in graph.components:
        for function in group:
            function.body = Sites(gradients).block(function.body)
    known = set(program.functions)
    for function in program.functions:
        called = [callee for callee in dict.fromkeys(graph.called_in(function.body)) if callee not in known]
        known.update(called)
        program.functions += called
