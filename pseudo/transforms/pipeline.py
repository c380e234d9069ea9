"""Runs the passes that every engine needs, in order."""

from pseudo.core import tree
from pseudo.core.gradients import Gradient, Unsettled
from pseudo.core.program import Program
from pseudo.syntax.gc_pause import collection_paused
from pseudo.transforms import flow, ownership
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.dropped_results import dropped_results
from pseudo.transforms.expander import Expander
from pseudo.transforms.overlaps import find_overlaps
from pseudo.transforms.sets import update_sets_in_place


@collection_paused()
def prepare(program: Program, is_resumed: bool = False) -> Program:
    """With `is_resumed`, the main program's variables come from earlier lines, and go on to later ones."""
    parts = (part for function in program.functions for part in tree.expressions(function.body))
    if not {Gradient, Unsettled}.isdisjoint(map(type, parts)):
        from pseudo.transforms.gradients import differentiate  # Few programs need it, and start-up counts.

        differentiate(program)
    update_sets_in_place(program, is_resumed)
    graph = CallGraph(program)
    program.notices += dropped_results(graph)
    overlaps = find_overlaps(program, graph, is_resumed)
    for function in program.functions:
        function.body = Expander(function, graph, overlaps).block(function.body)
    ownership.annotate(program)
    for function in program.functions:
        flow.annotate(function)
    return program
