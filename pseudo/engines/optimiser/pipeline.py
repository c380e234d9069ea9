"""Runs the optimiser's passes, in order."""

from copy import copy
from functools import partial
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import ProcedureKind
from pseudo.core.program import Function, Program
from pseudo.engines.optimiser.inlining import inline_calls
from pseudo.engines.optimiser.sole_holders import update_where_held_once
from pseudo.engines.optimiser.table_views import view_tables
from pseudo.engines.optimiser.view_lowering import ViewLowering
from pseudo.lowering.module import Lowering
from pseudo.syntax.gc_pause import collection_paused
from pseudo.transforms.bounds import annotate_across_calls
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.rewriting import rebuilt, with_operands
from pseudo.transforms.shortcuts import take_shortcuts
from pseudo.transforms.storage import choose_storage
from pseudo.transforms.writes import Writes


class Optimised(NamedTuple):
    program: Program
    lowering: Lowering
    twins: dict[Function, Function]  # What each function of the original has become.


@collection_paused()
def optimise(original: Program, entry: Function | None) -> Optimised:
    """Optimises a copy of the program. `entry` may be called from Python, as well as the main program."""
    program, twins = _copied(original)
    entries = [twins[entry]] if entry else []
    views = view_tables(program, [each for each in program.functions if each.general] + entries)
    inline_calls(program)
    program.functions = _still_needed(program, entries)
    annotate_across_calls(program, entries)
    update_where_held_once(program)
    take_shortcuts(program)
    choose_storage(program, [each for each in program.functions if each.general] + entries)
    shared_inputs = [parameter.kind for parameter in program.main.parameters] if entry else []
    writes = Writes(CallGraph(program), shared_inputs)
    return Optimised(program, partial(ViewLowering, writes=writes, views=views), twins)


def _copied(original: Program) -> tuple[Program, dict[Function, Function]]:
    twins = {function: copy(function) for function in original.functions}

    def copied(node: tree.Expression) -> tree.Expression:
        twin = with_operands(node, map(copied, node.operands))
        if isinstance(twin, tree.Invoke):
            twin.function = twins[twin.function]
        return twin

    for function in twins.values():
        function.body = [rebuilt(statement, copied) for statement in function.body]
    program = copy(original)
    program.main, program.functions = twins[original.main], list(twins.values())
    return program, twins


def _still_needed(program: Program, entries: list[Function]) -> list[Function]:
    parts = (part for function in program.functions for part in tree.expressions(function.body))
    values = {part.kind for part in parts if isinstance(part.kind, ProcedureKind)}
    pending = [program.main, *entries]
    pending += (f for f in program.functions if f.general or (f.procedure, f.unit) in values)
    needed, callees = set(pending), CallGraph(program).callees
    while pending:
        pending += (fresh := set(callees[pending.pop()]) - needed)
        needed |= fresh
    return [function for function in program.functions if function in needed]
