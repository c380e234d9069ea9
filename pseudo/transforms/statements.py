"""Turns into statements what Python cannot, or should not, do within an expression."""

from pseudo.analysis.conversions import AS_ARRAY, WRITE_TABLE, applied
from pseudo.analysis.indexing import is_cross_section
from pseudo.analysis.operations import Builder
from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, temporary
from pseudo.core.kinds import ANY, Container, is_array, levels
from pseudo.core.lattice import Lattice
from pseudo.core.program import Function
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.loops import as_loop
from pseudo.transforms.subarrays import hold_subscripts, write_back

# Python's parser and compiler give up on expressions much deeper than this.
MOST_DEPTH = 60


class Expander(Hoister):
    def __init__(self, function: Function, graph: CallGraph) -> None:
        super().__init__()
        self.function = function
        self.graph = graph
        self.build = Builder(Lattice(), [])
        self._depths: dict[tree.Expression, int] = {}

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        if isinstance(statement, tree.For) and is_array(statement.items.kind):
            # A loop walks the entries as they were when it began.
            if self.graph.writes.by_block(statement.body, statement.items.kind):
                statement.items = self.build.operate(statement.span, "snapshot", statement.items)
        super().statement(statement, out)

    def wants(self, expression: tree.Expression) -> bool:
        if expression not in self._depths:
            below = max((self._depths.get(operand, 0) for operand in expression.operands), default=0)
            self._depths[expression] = below % MOST_DEPTH + 1
        if isinstance(expression, tree.Reduce):
            return self._needs_a_loop(expression)
        return self._is_too_deep(expression) or bool(self._changed_parts(expression))

    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        if isinstance(expression, tree.Reduce):
            return as_loop(self, self.build, expression, out)
        if self._changed_parts(expression):
            return self._call_with_subarrays(expression, out)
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

    def _changed_parts(self, call: tree.Expression) -> list[tree.Expression]:
        """The subarrays, and tables taken as arrays, that `call` is given and may write to."""
        parts = [each for each in call.operands if isinstance(each, tree.Slice) or _is_deep_copy(each)]
        parts = [part for part in parts if isinstance(part.kind, Container) or part.kind is ANY]
        if isinstance(call, tree.Operation):
            return [part for part in parts if call.form.mutates and part is call.operands[0]]
        callees = self.graph.called_by(call)
        return [
            part
            for part in parts
            if any(
                self.graph.may_write(callees, kind)
                for kind in (part.kind, *levels(part.kind)[1:] * _is_deep_copy(part))
            )
        ]

    def _call_with_subarrays(self, call: tree.Expression, out: tree.Block) -> tree.Expression:
        """The procedure gets a copy of each subarray, and what it changes there is written back."""
        changed, after = self._changed_parts(call), list[tree.Statement]()
        for place, operand in enumerate(call.operands):
            if operand in changed:
                call.operands[place], returning = self._lend(operand, out)
                after += returning
            else:
                call.operands[place] = self.hold(self.value(operand, out), out, "argument")
        gives_value = call.function.returns_value if isinstance(call, tree.Invoke) else True
        result = temporary(call.span, "result", call.kind)
        out += [assign(result, call) if gives_value else tree.Evaluate(call.span, call), *after]
        return result if gives_value else literal(call.span, None)

    def _lend(self, part: tree.Expression, out: tree.Block) -> tuple[tree.Expression, tree.Block]:
        """What stands for `part` in a call, and the statements that then write its changes back."""
        span, onward = part.span, list[tree.Statement]()
        if is_cross_section(part):
            hold_subscripts(self, part, out)
            before, copy = (self.hold(clone(part), out, hint) for hint in ("before", "part"))
            return copy, write_back(self.build, part, before, copy)
        if isinstance(part.operands[0], tree.Slice):
            part.operands[0], onward = self._lend(part.operands[0], out)
        self.operands(part.operands, out, hold_all=True)
        array, *ends = map(clone, part.operands)
        if not isinstance(part, tree.Slice):
            before, copy = self.hold(clone(part), out, "before"), self.hold(part, out, "entries")
            return copy, [tree.Evaluate(span, applied(WRITE_TABLE, ANY, array, before, clone(copy)))]
        if not ends:
            return array, onward
        part.borrowed = False
        copy = self.hold(part, out, "part")
        before = self.hold(self.build.operate(span, "snapshot", clone(copy)), out, "before")
        return copy, write_back(self.build, part, before, clone(copy)) + onward


def _is_deep_copy(value: tree.Expression) -> bool:
    return is_cross_section(value) or (isinstance(value, tree.Operation) and value.form is AS_ARRAY)
