"""Turns into statements what Python cannot, or should not, do within an expression."""

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.kinds import is_array
from pseudo.core.lattice import Lattice
from pseudo.core.program import Function
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.loops import as_loop
from pseudo.transforms.overlaps import Overlap
from pseudo.transforms.part_arguments import PartArguments
from pseudo.transforms.parts import is_part

# Python's parser and compiler give up on expressions much deeper than this.
MOST_DEPTH = 60


class Expander(Hoister):
    def __init__(
        self, function: Function, graph: CallGraph, overlaps: dict[tree.Expression, Overlap]
    ) -> None:
        super().__init__()
        self.function = function
        self.graph = graph
        self.overlaps = overlaps
        self.build = TreeBuilder(Lattice(), [])
        self._depths: dict[tree.Expression, int] = {}

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        if isinstance(statement, tree.For) and is_array(statement.items.kind):
            # A loop walks the entries as they were when it began.
            if self.graph.writes.by_block(statement.body, statement.items.kind):
                statement.items = self.build.operate(statement.span, "snapshot", statement.items)
        super().statement(statement, out)

    def wants(self, expression: tree.Expression) -> bool:
        if not expression.operands:
            return False
        if expression not in self._depths:
            below = max([self._depths.get(operand, 1) for operand in expression.operands])
            self._depths[expression] = below % MOST_DEPTH + 1
        if isinstance(expression, tree.Reduce):
            return self._needs_a_loop(expression)
        return self._is_too_deep(expression) or bool(self._changed_parts(expression))

    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        if isinstance(expression, tree.Reduce):
            return as_loop(self, self.build, expression, out)
        if parts := self._changed_parts(expression):
            return PartArguments(self, self.build, out).spell_out(expression, parts)
        self.operands(expression.operands, out)
        return self.hold(expression, out, "part")

    def _is_too_deep(self, expression: tree.Expression) -> bool:
        return self._depths[expression] == MOST_DEPTH

    def _needs_a_loop(self, reduce: tree.Reduce) -> bool:
        if reduce.operator in "ΣΠ" and is_array(reduce.kind):
            return True
        # Recursion through a generator would use up the C stack.
        cycle = self.graph.cycles.get(self.function, frozenset())
        return any(
            callee in cycle for part in reduce.operands[1].walk() for callee in self.graph.called_by(part)
        )

    def _changed_parts(self, call: tree.Expression) -> dict[tree.Expression, Overlap | None]:
        """Returns the parts that `call` is given for which a mere copy would not do."""
        if tree.is_mutation(call):
            return dict.fromkeys(filter(is_part, call.operands[:1]))
        if not (callees := self.graph.called_by(call)):
            return {}
        return {
            part: self.overlaps.get(part)
            for part in filter(is_part, call.operands)
            if part in self.overlaps or self.graph.may_write(callees, part.kind)
        }
