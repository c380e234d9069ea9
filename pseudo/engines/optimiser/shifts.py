"""Chooses the integer variables to keep less a constant, so that `A[i]` need not subtract from `i`.

Adding a constant costs CPython about as much as finding the entry does.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeGuard

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, is_table
from pseudo.core.program import Function, Variable
from pseudo.engines.optimiser.invariants import Invariants
from pseudo.lowering.arrays import first_of, may_be_unset
from pseudo.lowering.statements import squares_itself
from pseudo.transforms.rewriting import local, variables_in
from pseudo.transforms.sums import ONE, Sum, combined, is_linear, sum_of

Shifts = dict[Variable, int]

_TURNS = 6  # A loop is taken to make this many turns.
# For `a ? b + k`: each `k` that needs no addition, and the comparison of `a` with `b` that it comes to.
FREE_COMPARISONS = {
    "=": {0: "="},
    "≠": {0: "≠"},
    "<": {0: "<", 1: "≤"},
    "≥": {0: "≥", 1: ">"},
    ">": {0: ">", -1: "≥"},
    "≤": {0: "≤", -1: "<"},
}


def is_sum(node: tree.Expression) -> TypeGuard[tree.Operation]:
    """Says whether it adds or subtracts integers, or takes a literal multiple of one."""
    if not is_linear(node) or any(each.kind is not INTEGER for each in node.operands):
        return False
    if any(isinstance(each, tree.Entry) and may_be_unset(each.operands[0].kind) for each in node.operands):
        # Arithmetic is what finds an unset entry, so it must not all be folded away.
        if not all(isinstance(each, tree.Read | tree.Entry) for each in node.operands):
            return False
    return node.form.name not in tree.PRODUCTS or integer_value(node.operands[0]) is not None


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


class _Use(NamedTuple):
    """A use costs an addition, unless the constant part of its sum is among the `free`."""

    total: Sum
    weight: float
    free: Iterable[int] = (0,)

    def cost(self, shifts: Shifts) -> float:
        """Each variable counts as what is kept plus its shift, and the shifts join the constant."""
        shifted = (k * shifts.get(term, 0) for term, k in self.total.terms if isinstance(term, Variable))
        return 0 if self.total.constant + sum(shifted) in self.free else self.weight


def choose_shifts(function: Function, invariants: Invariants) -> Shifts:
    survey = _Survey(function, invariants)
    firsts = {v: first for v, first in survey.firsts.items() if v not in survey.fixed}
    uses: dict[Variable, list[_Use]] = {variable: [] for variable in firsts}
    for use in survey.uses:
        for term, _ in use.total.terms:
            if isinstance(term, Variable) and term in uses:
                uses[term].append(use)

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
        self._weights = [1.0]  # The function has the first, and each open loop another.
        self._copies: list[tuple[Variable, Iterable[Variable]]] = []
        self.uses += [_Use(sum_of(parameter), 1) for parameter in function.parameters]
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
            if total.terms:
                self.uses.append(_Use(total.plus(sum_of(variable), -1), weight))
                self._copies.append((variable, _variables_in(total, statement.value)))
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
        """Notes a place that needs the true value."""
        weight = self._at_home(node, weight)
        if _integer(node) or is_sum(node):
            self.uses.append(_Use(self._sum(node, weight, is_whole=True), weight))
        elif isinstance(node, tree.Compare) and compares_integers(node):
            sums = [self._sum(each, weight) for each in node.operands]
            for left, operator, right in zip(sums, node.operators, sums[1:], strict=False):
                if left.terms and right.terms:
                    self.uses.append(_Use(right.plus(left, -1), weight, FREE_COMPARISONS[operator]))
        elif indexes_a_list(node):
            self._value(node.operands[0], weight)
            first, weight = first_of(node.operands[0].kind) or 0, self._at_home(node.operands[1], weight)
            total = self._sum(node.operands[1], weight, is_whole=True)
            self.uses.append(_Use(total.plus(ONE, -first), weight))
            if first:
                self.firsts = dict.fromkeys(_variables_in(total, node.operands[1]), first) | self.firsts
        else:
            for operand in node.operands:
                self._value(operand, weight)

    def _at_home(self, node: tree.Expression, weight: float) -> float:
        is_moved = self.invariants.moves(node)
        return min(weight, self._weights[self.invariants.homes[node]]) if is_moved else weight

    def _sum(self, node: tree.Expression, weight: float, is_whole: bool = False) -> Sum:
        """Any part that no shift can reach becomes a term of its own."""
        if (value := integer_value(node)) is not None:
            return Sum(frozenset(), value)
        if variable := _integer(node):
            return sum_of(variable)
        if is_sum(node) and (is_whole or self._at_home(node, weight) >= weight):
            left, right = (self._sum(each, weight) for each in node.operands)
            # A constant that something is taken from absorbs any shift, at no cost.
            if (left.terms or node.form.name != "-") and (total := combined(node, left, right)):
                return total
        else:
            self._value(node, weight)
        return sum_of(Variable("opaque"))


def _variables_in(total: Sum, node: tree.Expression) -> list[Variable]:
    """Returns the variables among the terms in the order written, so that ties always fall alike."""
    terms = {term for term, _ in total.terms}
    return [variable for variable in reversed(variables_in([node])) if variable in terms]


def _integer(node: tree.Expression) -> Variable | None:
    variable = local(node)
    return variable if variable and variable.kind is INTEGER else None
