"""Lowers integer arithmetic with its constants folded, and the chosen variables kept less their shifts."""

import ast

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import is_list
from pseudo.core.program import Function
from pseudo.engines.optimiser.callees import is_steady
from pseudo.engines.optimiser.invariant_lowering import InvariantLowering
from pseudo.engines.optimiser.invariants import Invariants
from pseudo.engines.optimiser.shifts import (
    FREE_COMPARISONS,
    choose_shifts,
    compares_integers,
    counts_integers,
    indexes_a_list,
    is_sum,
)
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of
from pseudo.lowering.expressions import COMPARISONS
from pseudo.lowering.linking import Linker
from pseudo.lowering.statements import Code, squares_itself
from pseudo.transforms.rewriting import local
from pseudo.transforms.writes import Writes

# This is some code, if there is any, and a constant that has yet to be added to it.
Offset = tuple[ast.expr | None, int]


def _added(code: ast.expr | None, amount: int) -> ast.expr:
    """Adds a constant. Unlike `python.offset`, it takes no arithmetic out of `code`."""
    if code is None:
        return python.constant(amount)
    return (
        ast.BinOp(code, ast.Add() if amount > 0 else ast.Sub(), ast.Constant(abs(amount))) if amount else code
    )


class OptimisedLowering(InvariantLowering):
    def __init__(self, linker: Linker, function: Function, writes: Writes) -> None:
        super().__init__(linker, function, Invariants(function, writes))
        self.shifts = choose_shifts(function, self.invariants)
        self.counter_shifts: dict[tree.Expression, int] = {}

    def shift_of(self, node: tree.Expression) -> int:
        variable = local(node)
        return self.shifts.get(variable, 0) if variable else 0

    def read(self, node: tree.Read) -> ast.expr:
        return _added(super().read(node), self.shift_of(node))

    def place(self, node: tree.Expression) -> ast.expr:
        if isinstance(node, tree.Read):
            return self.located(node, super().read(node))
        return super().place(node)

    def operation(self, node: tree.Operation) -> ast.expr:
        return _added(*self._sum(node)) if is_sum(node) else super().operation(node)

    def _sum(self, node: tree.Expression, checked: bool = True) -> Offset:
        """Unless `checked`, the code goes into something that fails by itself on an entry never set."""
        if (value := integer_value(node)) is not None:
            self.linker.code_of[node] = python.constant(value)
            return None, value
        if isinstance(node, tree.Read) and (shift := self.shift_of(node)):
            code, amount = super().read(node), shift
        elif is_sum(node) and not self.is_moved(node):
            left, right = (self._sum(each, checked=False) for each in node.operands)
            made, amount = _combined(left, node.form.name, right)
            if made is None:
                return None, amount
            code = made
        else:
            return self.expression(node) if checked else self.number(node), 0
        self.located(node, code)
        self.linker.code_of[node] = _added(code, amount)
        return code, amount

    def compare(self, node: tree.Compare) -> ast.expr:
        if not compares_integers(node):
            return super().compare(node)
        pairs = zip(node.operands, node.operators, node.operands[1:], strict=False)
        tests = [self._compared(*each) for each in pairs]
        return tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)

    def _compared(self, left: tree.Expression, operator: str, right: tree.Expression) -> ast.expr:
        checked = operator in "=≠"
        if self.is_moved(left):
            b, high = self._sum(right, checked)
            return ast.Compare(self._less(left, high), [COMPARISONS[operator]], [_added(b, 0)])
        a, low = self._sum(left, checked)
        if self.is_moved(right):
            return ast.Compare(_added(a, 0), [COMPARISONS[operator]], [self._less(right, low)])
        b, high = self._sum(right, checked)
        if a and b and high - low in FREE_COMPARISONS[operator]:
            operator = FREE_COMPARISONS[operator][high - low]
        elif not a:
            a, b = _added(a, low - high), _added(b, 0)
        else:
            b = self._less(right, low) if self.is_known_earlier(right) else _added(b, high - low)
        return ast.Compare(a, [COMPARISONS[operator]], [b])

    def _less(self, node: tree.Expression, amount: int) -> ast.expr:
        def make() -> ast.expr:
            code, more = self._sum(node)
            return _added(code, more - amount)

        return self.earlier(node, node, make)

    def body(self) -> Code:
        code = super().body()
        entering = self._taking_off(
            [tree.Read(self.function.span, p.kind, [], p) for p in self.function.parameters]
        )
        start = int(bool(code) and isinstance(code[0], ast.Global))
        return [*code[:start], *entering, *code[start:]]

    def _taking_off(self, places: list[tree.Expression]) -> Code:
        """Takes their shifts off variables that have just been given their true values."""
        shifted = {local(place): place for place in places if self.shift_of(place)}
        return [
            python.assign(self.place(place), _added(self.place(place), -self.shift_of(place)))
            for place in shifted.values()
        ]

    def assign(self, node: tree.Assign) -> Code:
        shift = self.shift_of(node.targets[0])
        if not shift or len(node.targets) > 1 or squares_itself(node):
            return super().assign(node) + self._taking_off(tree.written_places(node))
        return [python.assign(self.place(node.targets[0]), self._less(node.value, shift))]

    def loop(self, node: tree.Loop) -> Code:
        if isinstance(node, tree.For) and counts_integers(node.items):
            self.counter_shifts[node.items] = self.shift_of(node.target)
        code = super().loop(node)
        if isinstance(node, tree.For) and (filling := _filling(node)):
            array, value = filling
            first = python.constant((first_of(array.kind) or 0) - self.shift_of(node.target))
            given = self.expression(array), self.walked(node.items), first, self.expression(value)
            is_done = self.helper("filled_at_once", *given)
            return [ast.If(is_done, [ast.Pass()], code)]
        return code

    def loop_body(self, node: tree.Loop) -> Code:
        is_walk = isinstance(node, tree.For) and not counts_integers(node.items)
        return (self._taking_off(tree.written_places(node)) if is_walk else []) + super().loop_body(node)

    def steps(self, node: tree.Steps) -> ast.expr:
        steps = super().steps
        return self.earlier(node, node, lambda: steps(node))

    def loop_bound(self, steps: tree.Steps, place: int) -> ast.expr:
        return python.offset(super().loop_bound(steps, place), -self.counter_shifts.get(steps, 0))


def _filling(loop: tree.For) -> tuple[tree.Expression, tree.Expression] | None:
    """Returns the list and the constant, if the loop is `for i ← … do A[i] ← c`."""
    lines = [each for each in loop.body if not isinstance(each, tree.Comment)]
    if not counts_integers(loop.items) or loop.leaves_counter or tree.has_effects(loop.items):
        return None
    match lines:
        case [tree.Assign(targets=[entry], value=tree.Literal() | tree.Symbol() as value)] if indexes_a_list(
            entry
        ):
            array, index = entry.operands
            is_counted = local(index) and tree.same_place(index, loop.target)
            return (array, value) if is_counted and is_steady(array) and is_list(array.kind) else None
    return None


def _combined(left: Offset, name: str, right: Offset) -> Offset:
    (a, low), (b, high) = left, right
    if name in tree.PRODUCTS:
        return b and ast.BinOp(python.constant(low), ast.Mult(), b), low * high
    if name == "+":
        return ast.BinOp(a, ast.Add(), b) if a and b else a or b, low + high
    if b and not a:
        return ast.BinOp(python.constant(low - high), ast.Sub(), b), 0
    return ast.BinOp(a, ast.Sub(), b) if a and b else a, low - high
