"""Writes small procedures and big operators out where they are run again and again."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property

from pseudo.analysis.operations import Builder
from pseudo.core import tree
from pseudo.core.build import assign, clone, read, temporary
from pseudo.core.kinds import BOOLEAN, ProcedureKind, TupleKind, UnitKind, is_number
from pseudo.core.lattice import Lattice
from pseudo.core.program import Function, Program, Variable
from pseudo.engines.optimiser.returns import without_returns
from pseudo.library.declaration import Form
from pseudo.lowering.walks import whole_list
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.loops import as_loop
from pseudo.transforms.rewriting import (
    local,
    rebound,
    rebuilt,
    rewrite_expressions,
    variables_in,
    with_operands,
)

# In nodes: of a procedure that is worth inlining, and of all that one caller takes in.
MOST_SIZE, MOST_GROWTH = 300, 2000
# CPython refuses 21 nested loops, and a formula much deeper than `statements.MOST_DEPTH`.
_MOST_LOOPS, _MOST_HEIGHT = 12, 25

OWNER = Form("a: any", BOOLEAN, "a.__self__", False)


def inline_calls(program: Program) -> None:
    graph = CallGraph(program)
    repeated = _repeated_functions(graph)
    callees: dict[Function, _Callee] = {}
    for group in graph.components:
        for function in group:
            function.body = _Inliner(callees).rewritten(function.body, function in repeated)
            if function.procedure and function not in graph.cycles and (callee := _Callee(function)).is_fit:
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


def _loop_depth(block: tree.Block) -> int:
    depths = (isinstance(each, tree.Loop) + _loop_depth(inner) for each in block for inner in each.blocks())
    return max(depths, default=0)


def _height(expression: tree.Expression) -> int:
    return 1 + max(map(_height, expression.operands), default=0)


class _Callee:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.body = [each for each in function.body if not isinstance(each, tree.Comment)]
        parts = list(tree.expressions(self.body))
        self.size = len(parts)
        # Written out in a loop, a variable would keep its value from the call before.
        is_sure = not any(isinstance(p, tree.Read) and p.maybe_unset and local(p) for p in parts)
        self.is_fit = is_sure and self.size <= MOST_SIZE

    @cached_property
    def loops(self) -> int:
        return _loop_depth(self.body)

    @cached_property
    def assigned(self) -> set[Variable]:
        return set(rebound(self.body))

    @cached_property
    def last_value(self) -> tree.Expression | None:
        """What it returns, if it does so only on its last line."""
        returns = [each for each in tree.statements(self.body) if isinstance(each, tree.Return)]
        value = returns[0].value if returns and returns == self.body[-1:] else None
        is_plain = value and value.kind == self.function.result and _height(value) <= _MOST_HEIGHT
        return value if is_plain else None

    def takes_as_it_is(self, parameter: Variable, argument: tree.Expression) -> bool:
        """Whether the argument can stand wherever the parameter does."""
        if parameter in self.assigned:
            return False
        if isinstance(argument, tree.Literal):
            return is_number(parameter.kind) or parameter.kind is BOOLEAN
        return _is_steady(argument)

    def is_formula_for(self, call: tree.Invoke) -> bool:
        if len(self.body) > 1 or not self.last_value or (call.through and not _is_steady(call.operands[0])):
            return False
        return all(map(self.takes_as_it_is, self.function.parameters, call.arguments))


def _is_steady(value: tree.Expression) -> bool:
    """Whether reading it cannot fail, and no callee can change it."""
    if isinstance(value, tree.ProcedureValue):
        return all(map(_is_steady, value.operands))
    is_sure = isinstance(value, tree.Read) and not value.maybe_unset and not value.variable.unit
    return is_sure or isinstance(value, tree.This)


class _Copier:
    """Copies a callee's lines for one call, with variables of their own."""

    def __init__(self, call: tree.Invoke) -> None:
        self.note = (tree.Inlined(call.function, call.span),)
        self.values: dict[Variable, tree.Expression] = {}
        self.owner: tree.Expression | None = None
        self._variables: dict[Variable, Variable] = {}

    def variable(self, variable: Variable) -> Variable:
        if variable not in self._variables:
            self._variables[variable] = variable if variable.unit else copy(variable)
        return self._variables[variable]

    def expression(self, node: tree.Expression) -> tree.Expression:
        given = self.values.get(node.variable) if isinstance(node, tree.Read) else None
        if given := self.owner if isinstance(node, tree.This) else given:
            twin = clone(given)
            twin.span, twin.kind = node.span, node.kind
        else:
            twin = with_operands(node, map(self.expression, node.operands))
            if isinstance(twin, tree.Read):
                twin.variable = self.variable(twin.variable)
            elif isinstance(twin, tree.Reduce):
                twin.index = self.variable(twin.index)
        twin.inlined = node.inlined + self.note
        return twin

    def block(self, block: tree.Block) -> tree.Block:
        twins = [rebuilt(statement, self.expression) for statement in block]
        for statement in tree.statements(twins):
            statement.inlined += self.note
        return twins


class _Inliner(Hoister):
    def __init__(self, callees: dict[Function, _Callee]) -> None:
        super().__init__()
        self.callees = callees
        self.build = Builder(Lattice(), [])
        self._wanted: set[tree.Expression] = set()
        self._room = MOST_GROWTH

    def rewritten(self, body: tree.Block, is_repeated: bool) -> tree.Block:
        # The deepest loops come first, in case the room runs out.
        for statement, depth in sorted(_with_depths(body, 0), key=lambda pair: -pair[1]):
            self._choose_in(statement, depth, is_repeated)
        return list(_one_target_each(self.block(body) if self._wanted else body))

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
            self._wanted.update([node] * is_loop)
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

    def _inline(
        self, call: tree.Invoke, deliver: Callable[[tree.Expression | None], tree.Block], out: tree.Block
    ) -> None:
        copier = self._bound(call, out)
        out += without_returns(copier.block(self.callees[call.function].body), deliver, call.span)

    def _bound(self, call: tree.Invoke, out: tree.Block) -> _Copier:
        """Evaluates the call's operands, in order."""
        callee, copier = self.callees[call.function], _Copier(call)
        self.mark(*call.operands)
        if call.through:
            route = self.value(call.operands[0], out)
            if isinstance(route, tree.ProcedureValue) and route.operands:
                route = route.operands[0]
            route = self._held(route, out)
            if isinstance(route.kind, ProcedureKind):
                route = tree.Operation(route.span, UnitKind(call.function.unit), [route], OWNER)
            copier.owner = route
        for parameter, operand in zip(call.function.parameters, call.arguments, strict=True):
            argument = self.value(operand, out)
            if callee.takes_as_it_is(parameter, argument):
                copier.values[parameter] = argument
            else:
                out.append(assign(read(operand.span, copier.variable(parameter)), argument))
        return copier

    def _held(self, route: tree.Expression, out: tree.Block) -> tree.Expression:
        if _is_steady(route):
            return route
        out.append(assign(held := temporary(route.span, "owner", route.kind), route))
        return held


def _with_depths(block: tree.Block, depth: int) -> Iterator[tuple[tree.Statement, int]]:
    for statement in block:
        yield statement, depth
        for inner in statement.blocks():
            yield from _with_depths(inner, depth + isinstance(statement, tree.Loop))


def _takes(target: tree.Expression, call: tree.Invoke) -> bool:
    """Whether `target` is assigned alike, whichever of the values returned it is given."""
    if isinstance(target, tree.Pack) and not isinstance(call.kind, TupleKind):
        return False
    return not any(isinstance(part, tree.Slice) for part in target.walk()) and not tree.has_effects(target)


def _assigning(targets: list[tree.Expression]) -> Callable[[tree.Expression | None], tree.Block]:
    return lambda value: [tree.Assign(targets[0].span, list(map(clone, targets)), value)] if value else []


def _one_target_each(block: tree.Block) -> Iterator[tree.Statement]:
    """`a, b ← x, y` and `a ← b ← 0` as a line for each variable, where that comes to the same."""
    for statement in block:
        for inner in statement.blocks():
            inner[:] = _one_target_each(inner)
        pairs = _pairs(statement) if isinstance(statement, tree.Assign) else []
        for target, value in pairs:
            yield tree.Assign(statement.span, [target], value, inlined=statement.inlined)
        if not pairs:
            yield statement


def _pairs(statement: tree.Assign) -> list[tuple[tree.Expression, tree.Expression]]:
    (target, *others), value = statement.targets, statement.value
    if others and isinstance(value, tree.Literal) and all(map(local, statement.targets)):
        return [(each, clone(value)) for each in statement.targets]
    if others or not (isinstance(target, tree.Pack) and isinstance(value, tree.Pack)):
        return []
    places, values = target.operands, value.operands
    if len(places) != len(values) or any(isinstance(place, tree.Pack | tree.Slice) for place in places):
        return []
    for count, place in enumerate(places, 1):
        later, variable = values[count:], local(place)
        if variable in variables_in(later):
            return []
        if not variable and not all(isinstance(each, tree.Literal) or _is_steady(each) for each in later):
            return []
    return list(zip(places, values, strict=True))
