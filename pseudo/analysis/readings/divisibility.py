"""Finds the tests of a remainder that a run has passed by the time it comes to an expression."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pseudo.analysis.paths import Parent, Paths
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.program import Function, Variable

# The compiler wraps a number in these, and they leave it as it is.
CHECKS = ("whole", "exact", "addend", "operand", "comparable")
_REMAINDER_TESTS = ("mod", "odd", "even")
_EXITS = (tree.Return, tree.Jump, tree.Fail, tree.Finish)


class _Passed(NamedTuple):
    condition: tree.Expression
    outcome: bool
    earlier: "_Passed | None"


class Divisibility:
    def __init__(self, function: Function, paths: Paths) -> None:
        self._paths = paths
        self._passed: dict[tree.Statement, _Passed | None] = {}
        self._named: dict[Variable, tree.Expression] = {}  # As after `is-even ← n mod 2 = 0`.
        self._survey(function.body, None)

    def last_test(self, part: tree.Expression) -> tree.Expression | None:
        """The nearest test of a remainder that decides whether `part` is worked out."""
        return next((condition for condition, _ in self._tests_before(part)), None)

    def is_exact(self, quotient: tree.Expression) -> bool:
        """Whether this division is seen to leave no remainder, from its numbers or from a test."""
        top, bottom = map(integer_value, quotient.operands)
        if top is not None and bottom:
            return top % bottom == 0
        division = tuple(map(shape, quotient.operands))
        return any(division in self._shown_exact(*test) for test in self._tests_before(quotient))

    def _tests_before(self, part: Parent) -> Iterator[tuple[tree.Expression, bool]]:
        while isinstance(part, tree.Expression):
            whole = self._paths.parents[part]
            if isinstance(whole, tree.Choice | tree.Logical):
                place = whole.operands.index(part)
                is_choice = isinstance(whole, tree.Choice)
                outcome = whole.operator == "and" if isinstance(whole, tree.Logical) else place == 1
                for condition in whole.operands[: min(place, 1) if is_choice else place]:
                    if self._tests_remainder(condition):
                        yield condition, outcome
            part = whole
        passed = self._passed[part]
        while passed:
            yield passed.condition, passed.outcome
            passed = passed.earlier

    def _survey(self, block: tree.Block, passed: _Passed | None) -> None:
        for statement in block:
            self._passed[statement] = passed
            if isinstance(statement, tree.If) and self._tests_remainder(statement.condition):
                held, failed = (_Passed(statement.condition, outcome, passed) for outcome in (True, False))
                self._survey(statement.then, held)
                self._survey(statement.otherwise, failed)
                if _leaves(statement.then):
                    passed = failed
                elif _leaves(statement.otherwise):
                    passed = held
            elif isinstance(statement, tree.While) and self._tests_remainder(statement.condition):
                self._survey(statement.body, _Passed(statement.condition, True, passed))
            elif isinstance(statement, tree.Assign):
                self._note_name(statement)
            else:
                for inner in statement.blocks():
                    self._survey(inner, passed)

    def _note_name(self, assignment: tree.Assign) -> None:
        target, value = assignment.targets[0], assignment.value
        if isinstance(target, tree.Read | tree.Member):
            self._named.pop(target.variable, None)
            test = value.operands[0] if isinstance(value, tree.Compare) else value
            if tree.is_operation(test, *_REMAINDER_TESTS):
                self._named[target.variable] = value

    def _meaning(self, part: tree.Expression) -> tree.Expression:
        return self._named.get(part.variable, part) if isinstance(part, tree.Read | tree.Member) else part

    def _tests_remainder(self, condition: tree.Expression) -> bool:
        return any(
            tree.is_operation(part, *_REMAINDER_TESTS) or self._meaning(part) is not part
            for part in condition.walk()
        )

    def _shown_exact(self, condition: tree.Expression, outcome: bool) -> Iterator[tuple[Hashable, ...]]:
        """The divisions that leave no remainder, given this outcome of a condition."""
        condition = self._meaning(condition)
        operands = condition.operands
        if isinstance(condition, tree.Logical) and outcome == (condition.operator == "and"):
            for each in operands:
                yield from self._shown_exact(each, outcome)
        elif tree.is_operation(condition, "not"):
            yield from self._shown_exact(operands[0], not outcome)
        elif tree.is_operation(condition, "even" if outcome else "odd"):
            yield shape(operands[0]), 2
        elif isinstance(condition, tree.Compare) and condition.operators in (("=",), ("≠",), (">",)):
            is_equal = outcome == (condition.operators == ("=",))
            remainder, number = self._meaning(operands[0]), integer_value(operands[1])
            if tree.is_operation(remainder, "mod"):
                top, bottom = map(shape, remainder.operands)
                is_not_odd = (bottom, number, is_equal) == (2, 1, False) and condition.operators != (">",)
                if (is_equal and number == 0) or is_not_odd:
                    yield top, bottom


def _leaves(block: tree.Block) -> bool:
    return any(isinstance(statement, _EXITS) for statement in block)


def shape(value: tree.Expression) -> Hashable:
    """A key that is the same for expressions that are written alike, whatever checks they have gained."""
    if tree.is_operation(value, *CHECKS):
        return shape(value.operands[0])
    match value:
        case tree.Literal():
            return value.value
        case tree.Read() | tree.Member():
            return value.variable
        case tree.Attribute():
            head: Hashable = value.name
        case tree.Operation():
            head = value.form.name
        case tree.Entry():
            head = tree.Entry
        case _:
            return value
    return head, *map(shape, value.operands)
