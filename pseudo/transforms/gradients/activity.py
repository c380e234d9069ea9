"""Finds the *active* values, which change smoothly with what a gradient is taken by."""

from __future__ import annotations

from collections.abc import Iterable

from pseudo.core import tree
from pseudo.core.kinds import ANY, BOOLEAN, is_set, is_table, scalar_of
from pseudo.core.program import Function, Variable
from pseudo.transforms.gradients.algebra import not_differentiable
from pseudo.transforms.rewriting import base, local, mutation

Positions = tuple[int, ...]
_SIZES = ("length", "first_index")


class Activity:
    """A variable is active if it is on any line. `callees` is shared by all the functions of a program."""

    def __init__(
        self, active: Iterable[Variable], callees: dict[tuple[Function, Positions], Activity]
    ) -> None:
        self.active = set(active)
        self.callees = callees
        self.has_active_result = True  # What a recursive call must assume.
        self.jump: tree.Expression | None = None  # A place where an active value is rounded, or the like.

    def spread(self, block: tree.Block) -> None:
        count = -1
        while count != len(self.active):
            count = len(self.active)
            for statement in tree.statements(block):
                self._follow(statement)

    def _follow(self, statement: tree.Statement) -> None:
        if call := mutation(statement):
            places, values = call.operands[:1], call.operands[1:]
        else:
            places, values = tree.written_places(statement), statement.expressions()[:1]
        if any(map(self.varies, values)):
            for whole in map(base, places):
                if scalar_of(whole.kind) is ANY or is_table(whole.kind) or is_set(whole.kind):
                    raise not_differentiable(whole)
                self.active.update(filter(None, [local(whole)]))

    def positions(self, call: tree.Invoke) -> Positions:
        return tuple(place for place, argument in enumerate(call.arguments) if self.varies(argument))

    def callee(self, function: Function, positions: Positions) -> Activity:
        if (function, positions) not in self.callees:
            inner = Activity((function.parameters[place] for place in positions), self.callees)
            self.callees[function, positions] = inner
            inner.spread(function.body)
            returns = (each for each in tree.statements(function.body) if isinstance(each, tree.Return))
            inner.has_active_result = any(each.value and inner.varies(each.value) for each in returns)
        return self.callees[function, positions]

    def varies(self, value: tree.Expression) -> bool:
        operands = value.operands
        match value:
            case _ if value.kind is BOOLEAN:
                return False
            case tree.Read():
                return value.variable in self.active
            case tree.Entry() | tree.Slice():
                operands = operands[:1]
            case tree.Steps():
                operands = operands[::2]
            case tree.Allocate():
                operands = [value.fill] if value.fill else []
            case tree.Reduce():
                if self.varies(operands[0]):
                    self.active.add(value.index)
                operands = operands[:1] if value.operator.startswith("arg") else operands[1:]
            case tree.Invoke() if value.function.procedure:
                if not (positions := self.positions(value)):
                    return False
                inner = self.callee(value.function, positions)
                self.jump = self.jump or inner.jump
                return inner.has_active_result
            case tree.Operation() | tree.Elementwise() if rules := value.form.derivatives:
                if not any(rules) and value.form.name not in _SIZES and any(map(self.varies, operands)):
                    self.jump = self.jump or value
                operands = [operand for operand, rule in zip(operands, rules, strict=True) if rule]
        return any(map(self.varies, operands))
