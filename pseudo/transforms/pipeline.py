"""The passes that every engine needs, in order."""

from pseudo.core.program import Program
from pseudo.transforms import flow, ownership
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.statements import Expander


def prepare(program: Program) -> Program:
    graph = CallGraph(program)
    for function in program.functions:
        function.body = Expander(function, graph).block(function.body)
    ownership.annotate(program)
    for function in program.functions:
        flow.annotate(function)
    return program
