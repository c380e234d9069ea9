"""What follows from who calls whom."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from pseudo.analysis.conversions import AS_ARRAY
from pseudo.core import tree
from pseudo.core.kinds import Container, Kind, Store, Trait
from pseudo.core.program import Function, Program

# None stands for every container whose kind has been lost.
Written = set[Store | None]


class CallGraph:
    def __init__(self, program: Program) -> None:
        self.functions = program.functions
        self._general = [function for function in self.functions if function.general]
        self.callees = {
            function: list(dict.fromkeys(self.called_in(function.body))) for function in self.functions
        }

    def called_in(self, block: Iterable[tree.Statement]) -> Iterator[Function]:
        for expression in tree.expressions(block):
            yield from self.called_by(expression)

    def called_by(self, expression: tree.Expression) -> list[Function]:
        if isinstance(expression, tree.DynamicCall) and not expression.method:
            return self._general
        return [expression.function] if isinstance(expression, tree.Invoke) else []

    @cached_property
    def components(self) -> list[list[Function]]:
        """Groups of functions that reach each other, callees before callers (Tarjan's algorithm)."""
        order: dict[Function, int] = {}
        open_functions: dict[Function, None] = {}
        found: list[list[Function]] = []

        def visit(function: Function) -> int:
            lowest = order[function] = len(order)
            open_functions[function] = None
            for callee in self.callees[function]:
                if callee not in order:
                    lowest = min(lowest, visit(callee))
                elif callee in open_functions:
                    lowest = min(lowest, order[callee])
            if lowest == order[function]:
                found.append([])
                while function in open_functions:
                    found[-1].append(open_functions.popitem()[0])
            return lowest

        for function in self.functions:
            if function not in order:
                visit(function)
        return found

    @cached_property
    def cycles(self) -> dict[Function, frozenset[Function]]:
        """For each recursive function, all those that its recursion goes through."""
        groups = [frozenset(g) for g in self.components if len(g) > 1 or g[0] in self.callees[g[0]]]
        return {function: group for group in groups for function in group}

    @cached_property
    def _writes(self) -> dict[Function, Written]:
        writes: dict[Function, Written] = {}
        for group in self.components:
            stores: Written = set()
            for function in group:
                stores |= _written_directly(function.body)
                for callee in self.callees[function]:
                    stores |= writes.get(callee, set())
            writes |= dict.fromkeys(group, stores)
        return writes

    def may_write(self, functions: Iterable[Function], kind: Kind) -> bool:
        """Whether a call of one of these may change a container of this kind."""
        return any(_store_of(kind) in self._writes[function] for function in functions)

    def block_may_write(self, block: tree.Block, kind: Kind) -> bool:
        return _store_of(kind) in _written_directly(block) or self.may_write(self.called_in(block), kind)


def _store_of(kind: Kind) -> Store | None:
    return kind.store if isinstance(kind, Container) and not kind.has(Trait.ESCAPED) else None


def _written_directly(block: tree.Block) -> Written:
    places = (place for statement in tree.statements(block) for place in tree.written_places(statement))
    changed = [place for place in places if isinstance(place, tree.Entry | tree.Slice)]
    calls = [
        each for each in tree.expressions(block) if isinstance(each, tree.Operation) and each.form.mutates
    ]
    # What a call does to its copy of a table's entries is written back.
    copies = [
        argument
        for call in tree.expressions(block)
        if isinstance(call, tree.Invoke)
        for argument in call.operands
        if isinstance(argument, tree.Operation) and argument.form is AS_ARRAY
    ]
    return {_store_of(each.operands[0].kind) for each in (*changed, *calls, *copies)}
