"""Measures and copies a procedure, so that it can be written out in place of its calls."""

from copy import copy
from functools import cached_property

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.core.kinds import BOOLEAN, is_number
from pseudo.core.program import Function, Variable
from pseudo.transforms.rewriting import local, rebound, rebuilt, with_operands

_MOST_NODES = 300
_MOST_HEIGHT = 25  # A taller formula is not put inside another, since CPython gives up on very deep ones.


class Callee:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.body = [each for each in function.body if not isinstance(each, tree.Comment)]
        parts = list(tree.expressions(self.body))
        self.size = len(parts)
        # Written out in a loop, a variable would keep its value from the call before.
        is_sure = not any(isinstance(p, tree.Read) and p.maybe_unset and local(p) for p in parts)
        self.is_fit = is_sure and self.size <= _MOST_NODES

    @cached_property
    def loops(self) -> int:
        pairs = tree.with_loop_depths(self.body)
        return max((depth + 1 for each, depth in pairs if isinstance(each, tree.Loop)), default=0)

    @cached_property
    def assigned(self) -> set[Variable]:
        return set(rebound(self.body))

    @cached_property
    def last_value(self) -> tree.Expression | None:
        """This is what it returns, if it does so only on its last line."""
        returns = [each for each in tree.statements(self.body) if isinstance(each, tree.Return)]
        value = returns[0].value if returns and returns == self.body[-1:] else None
        is_plain = value and value.kind == self.function.result and _height(value) <= _MOST_HEIGHT
        return value if is_plain else None

    def takes_as_it_is(self, parameter: Variable, argument: tree.Expression) -> bool:
        """Says whether the argument can stand wherever the parameter does."""
        if parameter in self.assigned:
            return False
        if isinstance(argument, tree.Literal):
            return is_number(parameter.kind) or parameter.kind is BOOLEAN
        # A header may number an array differently.
        return is_steady(argument) and (argument.kind == parameter.kind or is_number(argument.kind))

    def is_formula_for(self, call: tree.Invoke) -> bool:
        if len(self.body) > 1 or not self.last_value or (call.through and not is_steady(call.operands[0])):
            return False
        return all(map(self.takes_as_it_is, self.function.parameters, call.arguments))


class Copier:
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


def is_steady(value: tree.Expression) -> bool:
    """Says whether reading it cannot fail, and no callee can change it."""
    if isinstance(value, tree.ProcedureValue):
        return all(map(is_steady, value.operands))
    is_sure = isinstance(value, tree.Read) and not value.maybe_unset and not value.variable.unit
    return is_sure or isinstance(value, tree.This)


def _height(expression: tree.Expression) -> int:
    return 1 + max(map(_height, expression.operands), default=0)
