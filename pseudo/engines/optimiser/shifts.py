"""Chooses the integer variables to keep less a constant, so that `A[i]` need not subtract from `i`.

Adding a constant costs CPython about as much as finding the entry does.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, is_table
from pseudo.core.program import Function, Variable
from pseudo.engines.optimiser.invariants import Invariants
from pseudo.lowering.arrays import first_of, may_be_unset
from pseudo.lowering.statements import squares_itself
from pseudo.transforms.rewriting import local

Shifts = dict[Variable, int]

_TURNS = 6  # That a loop is taken to make.
# For `a ? b + k`: each `k` that needs no addition, and the comparison of `a` with `b` that it comes to.
FREE_COMPARISONS = {
    "=": {0: "="},
    "≠": {0: "≠"},
    "<": {0: "<", 1: "≤"},
    "≥": {0: "≥", 1: ">"},
    ">": {0: ">", -1: "≥"},
    "≤": {0: "≤", -1: "<"},
}


def is_sum(node: tree.Expression) -> bool:
    """Whether it adds or subtracts integers, or takes a literal multiple of one."""
    if not (isinstance(node, tree.Operation) and node.form.python in ("a + b", "a - b", "a * b")):
        return False
    if any(each.kind is not INTEGER for each in (node, *node.operands)):
        return False
    if any(isinstance(each, tree.Entry) and may_be_unset(each.operands[0].kind) for each in node.operands):
        # Arithmetic is what finds an unset entry, so it must not all be folded away.
        if not all(isinstance(each, tree.Read | tree.Entry) for each in node.operands):
            return False
    return node.form.python != "a * b" or integer_value(node.operands[0]) is not None


def compares_integers(node: tree.Expression) -> bool:
    if not isinstance(node, tree.Compare) or any(each.kind is not INTEGER for each in node.operands):
        return False
    return all(isinstance(each, tree.Read) for each in node.operands[1:-1])


def indexes_a_list(node: tree.Expression) -> bool:
    if not isinstance(node, tree.Entry) or is_table(node.operands[0].kind):
        return False
    return first_of(node.operands[0].kind) is not None and node.operands[1].kind is INTEGER


def counts_integers(steps: tree.Expression) -> bool:
    return isinstance(steps, tree.Steps) and steps.kind is steps.operands[1].kind is INTEGER


class _Sum(NamedTuple):
    """Its constant part, once each variable is written as what is kept plus its shift."""

    factors: dict[Variable, int]
    constant: int
    is_literal: bool = False

    def plus(self, other: "_Sum", sign: int = 1) -> "_Sum":
        factors = {v: self.factors.get(v, 0) + sign * factor for v, factor in other.factors.items()}
        return _Sum(
            self.factors | factors,
            self.constant + sign * other.constant,
            self.is_literal and other.is_literal,
        )


class _Use(NamedTuple):
    """A place that costs an addition, unless the constant part of its sum is among the `free`."""

    total: _Sum
    weight: float
    free: Iterable[int] = (0,)

    def cost(self, shifts: Shifts) -> float:
        rest = self.total.constant + sum(k * shifts.get(v, 0) for v, k in self.total.factors.items())
        return 0 if rest in self.free else self.weight


def choose_shifts(function: Function, invariants: Invariants) -> Shifts:
    survey = _Survey(function, invariants)
    firsts = {v: first for v, first in survey.firsts.items() if v not in survey.fixed}
    uses: dict[Variable, list[_Use]] = {variable: [] for variable in firsts}
    for use in survey.uses:
        for variable in use.total.factors.keys() & uses.keys():
            uses[variable].append(use)

    def improved(shifts: Shifts) -> Shifts:
        for _ in range(4):
            for variable, first in firsts.items():
                costs = {}
                for shifts[variable] in (0, first):
                    costs[shifts[variable]] = sum(use.cost(shifts) for use in uses[variable])
                shifts[variable] = min(costs, key=costs.__getitem__)
        return shifts

    # Variables that are copied to each other gain only if they move together, so it starts from both ends.
    best = min(improved({}), improved(dict(firsts)), key=lambda each: sum(u.cost(each) for u in survey.uses))
    return {variable: shift for variable, shift in best.items() if shift}


class _Survey:
    def __init__(self, function: Function, invariants: Invariants) -> None:
        self.invariants = invariants
        self.uses: list[_Use] = []
        self.firsts: Shifts = {}  # The shift that each variable might gain by.
        self.fixed = {read.variable for read in invariants.stands_for if isinstance(read, tree.Read)}
        self.fixed |= {p.index for p in tree.expressions(function.body) if isinstance(p, tree.Reduce)}
        self._weights = [1.0]  # Of the function itself, and then of each loop that is open.
        self._copies: list[tuple[Variable, Iterable[Variable]]] = []
        self.uses += [_Use(_Sum({parameter: 1}, 0), 1) for parameter in function.parameters]
        self._block(function.body, 1)
        for target, sources in self._copies * 2:
            group = [target, *sources]
            if first := next(filter(None, map(self.firsts.get, group)), None):
                self.firsts = dict.fromkeys(group, first) | self.firsts

    def _block(self, block: tree.Block, weight: float) -> None:
        for statement in block:
            if isinstance(statement, tree.Loop):
                self._loop(statement, weight)
            elif isinstance(statement, tree.Assign):
                self._assign(statement, weight)
            else:
                for expression in statement.expressions():
                    self._value(expression, weight)
                for inner in statement.blocks():
                    self._block(inner, weight / 2)

    def _loop(self, loop: tree.Loop, weight: float) -> None:
        inside = weight * _TURNS
        if isinstance(loop, tree.For):
            self._value(loop.items, weight)
            if not counts_integers(loop.items):
                self._places(loop, inside)
            if isinstance(loop.items, tree.Steps) and not counts_integers(loop.items):
                self.fixed.update(filter(None, [local(loop.target)]))
        self._weights.append(inside)
        if isinstance(loop, tree.While | tree.Repeat):
            self._value(loop.condition, inside)
        self._block(loop.body, inside)
        self._weights.pop()

    def _assign(self, statement: tree.Assign, weight: float) -> None:
        variable = _integer(statement.targets[0])
        if variable and len(statement.targets) == 1 and not squares_itself(statement):
            total = self._sum(statement.value, weight)
            if not total.is_literal:
                self.uses.append(_Use(total.plus(_Sum({variable: 1}, 0), -1), weight))
                self._copies.append((variable, list(total.factors)))
        else:
            self._value(statement.value, weight)
            self._places(statement, weight)

    def _places(self, statement: tree.Statement, weight: float) -> None:
        places = tree.written_places(statement)
        for place in places:
            self._value(place, weight)
        # A shift is taken off only when all the places have been written.
        if len(places) > 1 and not all(map(local, places)):
            self.fixed.update(filter(None, map(local, places)))

    def _value(self, node: tree.Expression, weight: float) -> None:
        """A place that needs the true value."""
        weight = self._at_home(node, weight)
        if _integer(node) or is_sum(node):
            self.uses.append(_Use(self._sum(node, weight, is_whole=True), weight))
        elif isinstance(node, tree.Compare) and compares_integers(node):
            sums = [self._sum(each, weight) for each in node.operands]
            for left, operator, right in zip(sums, node.operators, sums[1:], strict=False):
                if not (left.is_literal or right.is_literal):
                    self.uses.append(_Use(right.plus(left, -1), weight, FREE_COMPARISONS[operator]))
        elif indexes_a_list(node):
            self._value(node.operands[0], weight)
            first, weight = first_of(node.operands[0].kind) or 0, self._at_home(node.operands[1], weight)
            total = self._sum(node.operands[1], weight, is_whole=True)
            self.uses.append(_Use(total.plus(_Sum({}, first), -1), weight))
            self.firsts = dict.fromkeys(total.factors if first else (), first) | self.firsts
        else:
            for operand in node.operands:
                self._value(operand, weight)

    def _at_home(self, node: tree.Expression, weight: float) -> float:
        is_moved = self.invariants.moves(node)
        return min(weight, self._weights[self.invariants.homes[node]]) if is_moved else weight

    def _sum(self, node: tree.Expression, weight: float, is_whole: bool = False) -> _Sum:
        if (value := integer_value(node)) is not None:
            return _Sum({}, value, True)
        if variable := _integer(node):
            return _Sum({variable: 1}, 0)
        if not is_sum(node) or (not is_whole and self._at_home(node, weight) < weight):
            self._value(node, weight)
            return _Sum({}, 0)
        assert isinstance(node, tree.Operation)
        left, right = (self._sum(each, weight) for each in node.operands)
        if node.form.python == "a * b":
            return _Sum({}, 0, True).plus(right, left.constant)
        total = left.plus(right, 1 if node.form.python == "a + b" else -1)
        return _Sum({}, 0) if left.is_literal and node.form.python == "a - b" else total


def _integer(node: tree.Expression) -> Variable | None:
    variable = local(node)
    return variable if variable and variable.kind is INTEGER else None
