"""Says which sums are whole just when a quotient in them is. Two halves may make a whole."""

from functools import cached_property

from pseudo.analysis.readings.divisibility import CHECKS
from pseudo.analysis.uses import Found, Use, Uses
from pseudo.core import tree
from pseudo.core.kinds import NUMBER, REAL
from pseudo.core.program import Function, Variable

SUMS = ("+", "-")
CARRIERS = (*SUMS, "negate", "min", "max", "abs", *CHECKS)


class Halves:
    def __init__(self, uses: Uses, quotients: list[Found]) -> None:
        """`quotients` are those that are not known to be `div`."""
        self._uses, self._quotients = uses, quotients
        self.added: set[tree.Expression] = set()  # The halves that a sum has been found to add.
        self._other_reads: dict[Variable, set[tree.Expression]] = {}

    def carries(self, use: Use) -> bool:
        """Whether the use gives a whole number just when the value is one."""
        if not isinstance(use.user, tree.Operation) or use.user.form.name not in SUMS:
            return _is_carrier(use)
        others = (each for each in use.user.operands if each is not use.trail.value)
        halves = [each for each in others if self._is_half(each, use.trail.function)]
        self.added.update(halves)
        return not halves

    @cached_property
    def fractions(self) -> set[tree.Expression]:
        """All that may hold one of the quotients, or a sum with one."""
        return {use.trail.value for use in self._uses.of_all(self._quotients, _is_carrier)}

    def _is_half(self, value: tree.Expression, function: Function) -> bool:
        """Whether this always comes from a quotient. The `lo` of `lo + (hi − lo) / 2` starts otherwise."""
        if not tree.is_operation(value, "/") and value.kind not in (REAL, NUMBER):
            return False
        if value not in self.fractions:
            return False
        if isinstance(value, tree.Read) and not value.variable.unit:
            return value not in self._reads_of_others(value.variable, function)
        return value.kind is REAL or tree.is_operation(value, "/")

    def _reads_of_others(self, variable: Variable, function: Function) -> set[tree.Expression]:
        """The reads of the variable that may find something other than a quotient."""
        if variable not in self._other_reads:
            paths = self._uses.paths(function)
            starts = [paths.entry] if variable in function.parameters and variable.kind is not REAL else []
            for statement in paths.writers.get(variable, ()):
                if not (isinstance(statement, tree.Assign) and self._is_fraction(statement.value)):
                    starts += paths.successors[statement]
            self._other_reads[variable] = set(paths.readers_from(variable, starts))
        return self._other_reads[variable]

    def _is_fraction(self, value: tree.Expression) -> bool:
        if isinstance(value, tree.Pack):
            return all(map(self._is_fraction, value.operands))
        return value.kind is REAL and value in self.fractions


def _is_carrier(use: Use) -> bool:
    return use.is_operation(*CARRIERS)
