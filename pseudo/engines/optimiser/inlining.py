"""Writes small procedures and big operators out where they are run again and again."""

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.build import assign, clone, read, temporary
from pseudo.core.kinds import BOOLEAN, ProcedureKind, TupleKind, UnitKind, is_number
from pseudo.core.lattice import Lattice
from pseudo.core.program import Function, Program
from pseudo.engines.optimiser.callees import Callee, Copier, is_steady
from pseudo.engines.optimiser.parallel_assignments import one_target_each
from pseudo.library.declaration import Form
from pseudo.lowering.whole_lists import whole_list
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.loops import as_loop
from pseudo.transforms.returns import Deliver, without_returns
from pseudo.transforms.rewriting import rewrite_expressions

_MOST_GROWTH = 2000  # One caller may gain this many nodes.
_MOST_LOOPS = 12  # CPython refuses 21 nested ones.

_OWNER = Form("a: any", BOOLEAN, "a.__self__", False, name="owner")


def inline_calls(program: Program) -> None:
    graph = CallGraph(program)
    repeated = _repeated_functions(graph)
    callees: dict[Function, Callee] = {}
    for group in graph.components:
        for function in group:
            function.body = _Inliner(callees).rewritten(function.body, function in repeated)
            if function.procedure and function not in graph.cycles and (callee := Callee(function)).is_fit:
                callees[function] = callee


def _repeated_functions(graph: CallGraph) -> set[Function]:
    found = set(graph.cycles)
    for group in reversed(graph.components):
        for function in group:
            found.update(graph.callees[function] if function in found else ())
            for statement in tree.statements(function.body):
                found.update(graph.called_in([statement]) if isinstance(statement, tree.Loop) else ())
            for part in tree.expressions(function.body):
                inside = part.walk() if isinstance(part, tree.Reduce) else ()
                found.update(callee for each in inside for callee in graph.called_by(each))
    return found


class _Inliner(Hoister):
    def __init__(self, callees: dict[Function, Callee]) -> None:
        super().__init__()
        self.callees = callees
        self.build = TreeBuilder(Lattice(), [])
        self._wanted: set[tree.Expression] = set()
        self._room = _MOST_GROWTH

    def rewritten(self, body: tree.Block, is_repeated: bool) -> tree.Block:
        # The deepest loops come first, in case the room runs out.
        for statement, depth in sorted(tree.with_loop_depths(body), key=lambda pair: -pair[1]):
            self._choose_in(statement, depth, is_repeated)
        return list(one_target_each(self.block(body) if self._wanted else body))

    def _choose_in(self, statement: tree.Statement, depth: int, is_repeated: bool) -> None:
        is_hot = is_repeated or depth > 0 or isinstance(statement, tree.While | tree.Repeat)
        dropped = statement.value if isinstance(statement, tree.Evaluate) else None
        # Targets are found one after another, so no line can be put before them.
        targets = statement.expressions()[1:] if isinstance(statement, tree.Assign | tree.For) else []
        rewrite_expressions(
            statement, lambda node: self._chosen(node, depth, is_hot, node not in targets, node is dropped)
        )

    def _chosen(
        self, node: tree.Expression, depth: int, is_hot: bool, may_move: bool, is_dropped: bool = False
    ) -> tree.Expression:
        """Notes the parts that are to become statements. A call of a mere formula is replaced at once."""
        if isinstance(node, tree.Reduce):
            if whole_list(node):
                return node
            items, body = node.operands
            is_loop = may_move and node.operator != "[" and is_number(body.kind) and depth < _MOST_LOOPS
            node.operands = [
                self._chosen(items, depth, is_hot, is_loop),
                self._chosen(body, depth + 1, True, is_loop),
            ]
            if is_loop:
                self._wanted.add(node)
            return node
        node.operands = [self._chosen(operand, depth, is_hot, may_move) for operand in node.operands]
        if not (is_hot and isinstance(node, tree.Invoke) and (callee := self.callees.get(node.function))):
            return node
        has_value = callee.function.returns_value and not callee.function.may_return_nothing
        if callee.size > self._room or depth + callee.loops > _MOST_LOOPS or not (has_value or is_dropped):
            return node
        if callee.last_value and callee.is_formula_for(node):
            self._room -= callee.size
            return self._bound(node, []).expression(callee.last_value)
        if may_move:
            self._room -= callee.size
            self._wanted.add(node)
        return node

    def wants(self, expression: tree.Expression) -> bool:
        return expression in self._wanted

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        """A call that is a whole line, or all that it assigns, needs no variable for its result."""
        call = statement.value if isinstance(statement, tree.Assign | tree.Evaluate) else None
        if not (isinstance(call, tree.Invoke) and call in self._wanted):
            super().statement(statement, out)
        elif isinstance(statement, tree.Evaluate):
            self._inline(call, lambda value: [tree.Evaluate(call.span, value)] if value else [], out)
        elif isinstance(statement, tree.Assign) and all(_takes(each, call) for each in statement.targets):
            self._inline(call, _assigning(statement.targets), out)
        else:
            super().statement(statement, out)

    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        if isinstance(expression, tree.Reduce):
            return as_loop(self, self.build, expression, out)
        assert isinstance(expression, tree.Invoke)
        callee = self.callees[expression.function]
        if callee.last_value:
            copier = self._bound(expression, out)
            out += copier.block(callee.body[:-1])
            return copier.expression(callee.last_value)
        result = temporary(expression.span, "result", expression.kind)
        self._inline(expression, _assigning([result]), out)
        return result

    def _inline(self, call: tree.Invoke, deliver: Deliver, out: tree.Block) -> None:
        copier = self._bound(call, out)
        out += without_returns(copier.block(self.callees[call.function].body), deliver, call.span)

    def _bound(self, call: tree.Invoke, out: tree.Block) -> Copier:
        """Evaluates the call's operands, in order."""
        callee, copier = self.callees[call.function], Copier(call)
        self.mark(*call.operands)
        if call.through:
            route = self.value(call.operands[0], out)
            if isinstance(route, tree.ProcedureValue) and route.operands:
                route = route.operands[0]
            route = self._held(route, out)
            if isinstance(route.kind, ProcedureKind):
                route = tree.Operation(route.span, UnitKind(call.function.unit), [route], _OWNER)
            copier.owner = route
        for parameter, operand in zip(call.function.parameters, call.arguments, strict=True):
            argument = self.value(operand, out)
            if callee.takes_as_it_is(parameter, argument):
                copier.values[parameter] = argument
            else:
                out.append(assign(read(operand.span, copier.variable(parameter)), argument))
        return copier

    def _held(self, route: tree.Expression, out: tree.Block) -> tree.Expression:
        if is_steady(route):
            return route
        out.append(assign(held := temporary(route.span, "owner", route.kind), route))
        return held


def _takes(target: tree.Expression, call: tree.Invoke) -> bool:
    """Says whether `target` is assigned alike, whichever of the values returned it is given."""
    if isinstance(target, tree.Pack) and not isinstance(call.kind, TupleKind):
        return False
    return not any(isinstance(part, tree.Slice) for part in target.walk()) and not tree.has_effects(target)


def _assigning(targets: list[tree.Expression]) -> Deliver:
    return lambda value: [tree.Assign(targets[0].span, list(map(clone, targets)), value)] if value else []
