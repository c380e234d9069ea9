"""Carries lower bounds through calls, in a program whose every call is known.

An exported procedure can be called with anything, so it keeps the guards that this removes.
"""

from collections.abc import Collection

from pseudo.core import tree
from pseudo.core.program import Function, Program
from pseudo.transforms import flow
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.flow import HIGHEST, Bound, lowered
from pseudo.transforms.interests import Interests, interests_of


def annotate_across_calls(program: Program, open_to: Collection[Function] = ()) -> None:
    """Marks the indices that need no guard. Functions that it is `open_to` may be called with anything."""
    entries = (
        part
        for each in program.functions
        for part in tree.expressions(each.body)
        if isinstance(part, tree.Entry)
    )
    if not all(entry.above_first for entry in entries):
        _Solver(program, open_to).solve()


class _Solver:
    """Starts from the best bounds, and lowers them until every call and return respects them."""

    def __init__(self, program: Program, open_to: Collection[Function]) -> None:
        self.parameters: dict[Function, list[Bound]] = {}
        self.interests: dict[Function, Interests] = {}
        self.results: dict[Function, Bound] = {}
        self.pending: dict[Function, None] = {}
        self.callers: dict[Function, list[Function]] = {function: [] for function in program.functions}
        for caller, callees in CallGraph(program).callees.items():
            for callee in callees:
                self.callers[callee].append(caller)
        for function in program.functions:
            if function is program.main or function.general or function in open_to:
                self._lower_parameters(function, [None] * len(function.parameters))

    def solve(self) -> None:
        while self.pending:
            batch, self.pending = self.pending, {}
            for function in batch:
                flow.annotate(function, self)

    def interests_of(self, function: Function) -> Interests:
        if function not in self.interests:
            self.interests[function] = interests_of(function, across_calls=True)
        return self.interests[function]

    def parameters_of(self, function: Function) -> list[Bound]:
        return self.parameters[function]

    def call(self, function: Function, arguments: list[Bound]) -> None:
        self._lower_parameters(function, arguments)

    def result_of(self, function: Function) -> Bound:
        return self.results.get(function, HIGHEST)  # It has not yet been seen to return.

    def returns(self, function: Function, least: Bound) -> None:
        new = lowered(self.results[function], least) if function in self.results else least
        if function not in self.results or new != self.results[function]:
            self.results[function] = new
            self.pending |= dict.fromkeys(
                caller for caller in self.callers[function] if caller in self.parameters
            )

    def _lower_parameters(self, function: Function, arguments: list[Bound]) -> None:
        old = self.parameters.get(function)
        new = arguments if old is None else list(map(lowered, old, arguments))
        if new != old:
            self.parameters[function] = new
            self.pending[function] = None
