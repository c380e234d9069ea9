"""Finds each `/` that can only mean `div`, from what becomes of its result."""

from collections.abc import Iterator
from typing import NamedTuple

from pseudo.analysis.paths import Paths
from pseudo.analysis.uses import Found, Use, Uses
from pseudo.catalogue import Words, words
from pseudo.core import tree
from pseudo.core.build import integer_value, number_value
from pseudo.core.kinds import ANY, INTEGER, NUMBER, REAL, Kind, Trait, is_number, is_table
from pseudo.diagnostics import Diagnostic
from pseudo.source import Span

ROUNDINGS = ("floor", "ceil", "int", "round")
_CARRIERS = ("+", "-", "negate", "min", "max", "abs", "whole", "exact")


class Quotients(NamedTuple):
    reasons: dict[Span, Words]  # Why each of them is `div`.
    refusals: list[Diagnostic]


def find(uses: Uses) -> Quotients:
    found = Quotients({}, [])
    forms: dict[Span, list[Found]] = {}  # One `/` is in each form of its procedure.
    for quotient in uses.operations("/"):
        if _may_divide_integers(quotient.value):
            forms.setdefault(quotient.value.span, []).append(quotient)
    for span, quotients in forms.items():
        evidence = _Evidence(quotients, uses)
        if any(map(_expects_fraction, evidence.all_uses)):
            continue
        if reason := evidence.reason_for_div():
            found.reasons[span] = reason
        elif evidence.has_integers and (doubt := next(evidence.doubts(), None)):
            found.refusals.append(Diagnostic("readings.quotient-or-fraction", span, detail=doubt))
    return found


def _may_divide_integers(quotient: tree.Expression) -> bool:
    """An operand may seem to be a real only because it comes from another such `/`."""
    top, bottom = map(number_value, quotient.operands)
    if isinstance(top, float) or isinstance(bottom, float):
        return False
    if top == 1 or (top is not None and bottom is not None and abs(top) < abs(bottom)):
        return False  # Nobody writes 0 as 1/n or 2/3.
    return all(is_number(operand.kind) or operand.kind is ANY for operand in quotient.operands)


class _Evidence:
    """All that the program does with one quotient."""

    def __init__(self, forms: list[Found], uses: Uses) -> None:
        self.quotient, self.function = forms[0]
        self.uses = uses
        self.all_uses = [use for form in forms for use in uses.of(form, _carries)]
        self.has_integers = all(operand.kind in (INTEGER, NUMBER) for operand in self.quotient.operands)
        self.repeats = any(map(self._divides_again, self.all_uses))
        self.needs = [(use, reason) for use in self.all_uses if (reason := self._need(use))]

    def reason_for_div(self) -> Words | None:
        needy_calls = {use.trail.left_by for use, _ in self.needs}
        # A function that halves for one caller's index may halve exactly for another.
        if None not in needy_calls and needy_calls < {use.trail.left_by for use in self.all_uses} - {None}:
            return None
        is_also_real = any(map(self._shows_fraction, self.all_uses))
        return next(
            (reason for use, reason in self.needs if not is_also_real or self._is_pressing(use)), None
        )

    def doubts(self) -> Iterator[Words]:
        """The signs that `div` was meant, where they are too weak to act on and a real would go unnoticed."""
        top, _ = self.quotient.operands
        for use, reason in self.needs:
            if not _is_index(use):  # A fraction there is a fault by itself.
                yield words("readings.other-uses", reason=reason)
        for use in self.all_uses:
            line = use.user.span.line
            if _undeclared_key(use) is REAL:
                yield words("readings.index-or-key", line=line)
            if self._is_taken_apart(use):
                yield words("readings.finds-remainder", line=line)
            if self.repeats and isinstance(top, tree.Read) and _waits_for_zero(use, self._paths(use)):
                yield words("readings.waits-for-zero", line=line)
            if self.repeats and _is_midpoint(self.quotient) and self._steps_past(use):
                yield words("readings.steps-past-midpoint", line=line)
        if remainder := self._matching_remainder():
            yield words("readings.finds-remainder", line=remainder.span.line)

    def _paths(self, use: Use) -> Paths:
        return self.uses.paths(use.trail.function)

    def _divides_again(self, use: Use) -> bool:
        return use.is_operation("/") and use.user.span == self.quotient.span and use.is_operand(0)

    def _need(self, use: Use) -> Words | None:
        """Why this use needs a whole number, if it does."""
        user, line = use.user, use.user.span.line
        if _is_index(use):
            return words("readings.becomes-index", line=line)
        if isinstance(user, tree.Allocate) and user.fill is not use.trail.value:
            return words("readings.becomes-bound", line=line)
        if isinstance(user, tree.Steps) and use.is_operand(0) and user.operands[2].kind is INTEGER:
            return words("readings.becomes-first-value", line=line)
        if isinstance(user, tree.Operation) and use.is_operation("random"):
            return words("readings.becomes-random-bound", line=line)
        if self.repeats and _meets_remainder(use):
            return words("readings.meets-remainder", line=line)
        return None

    def _shows_fraction(self, use: Use) -> bool:
        """Whether this use would make sense of a fraction, and come out differently without it."""
        if isinstance(use.user, tree.Operation) and use.is_operation("random"):
            return use.user.operands[0].span.text[0] in "-−"  # A range about 0 is as likely to be of reals.
        return isinstance(use.user, tree.Print) or (
            use.is_operation("*", "/") and not self._divides_again(use)
        )

    def _is_pressing(self, use: Use) -> bool:
        """Whether a fraction would be nonsense here, whatever else is done with it."""
        if isinstance(use.user, tree.Steps) or use.is_operation("random"):
            return False
        # Under `if n is odd`, an index may well be whole as it stands.
        statement = self._paths(use).statement_of(use.user)
        tests = (each for each in tree.statements(use.trail.function.body) if isinstance(each, tree.If))
        parities = (test for test in tests if any(map(_tests_parity, test.condition.walk())))
        return not _is_index(use) or not any(statement in tree.statements([test]) for test in parities)

    def _steps_past(self, use: Use) -> bool:
        if not isinstance(use.user, tree.Operation) or use.trail.value.span == self.quotient.span:
            return False
        return use.is_operation("+", "-") and integer_value(use.user.operands[1]) == 1

    def _is_taken_apart(self, use: Use) -> bool:
        """As in `(n / 10) mod 10`, and in `a − q * b` after `q ← a / b`."""
        top, bottom = self.quotient.operands
        if not isinstance(use.user, tree.Operation):
            return False
        if _meets_remainder(use):
            return use.trail.value.span == self.quotient.span and not isinstance(top, tree.Literal)
        whole = self._paths(use).parents[use.user]
        if not use.is_operation("*") or not isinstance(whole, tree.Compare | tree.Operation):
            return False
        is_undone = any(tree.same_place(factor, bottom) for factor in use.user.operands)
        is_compared = isinstance(whole, tree.Compare) or whole.form.name == "-"
        return is_undone and is_compared and any(tree.same_place(each, top) for each in whole.operands)

    def _matching_remainder(self) -> tree.Expression | None:
        """The `t mod 60` beside `t / 60`, unless the program also says `div`, or only tests the remainder."""
        paths, (top, bottom) = self.uses.paths(self.function), self.quotient.operands
        is_shown_off = isinstance(paths.parents[self.quotient], tree.Print) and not isinstance(
            bottom, tree.Literal
        )
        if is_shown_off or not isinstance(top, tree.Read) or self.uses.operations("div", "⌊/⌋"):
            return None
        for remainder, function in self.uses.operations("mod"):
            if function is self.function and all(map(tree.same_place, remainder.operands, (top, bottom))):
                if not isinstance(paths.parents[remainder], tree.Compare) and not self.repeats:
                    return remainder
        return None


def _carries(use: Use) -> bool:
    """Whether the use gives a whole number just when the quotient is one. Two halves may make a whole."""
    if not isinstance(use.user, tree.Operation) or use.user.form.name not in _CARRIERS:
        return False
    return not any(tree.is_operation(each, "/") for each in use.user.operands if each is not use.trail.value)


def _expects_fraction(use: Use) -> bool:
    if not isinstance(use.user, tree.Operation):
        return False
    others = [number_value(each) for each in use.user.operands if each is not use.trail.value]
    if use.is_operation("+", "-", "mod", "random"):
        return any(isinstance(each, float) for each in others) or (_meets_remainder(use) and others == [1])
    return use.is_operation(*ROUNDINGS)


def _meets_remainder(use: Use) -> bool:
    return use.is_operation("odd", "even", "&") or (use.is_operation("mod") and use.is_operand(0))


def _tests_parity(part: tree.Expression) -> bool:
    return tree.is_operation(part, "odd", "even", "mod")


def _is_index(use: Use) -> bool:
    if not isinstance(use.user, tree.Entry | tree.Slice) or use.is_operand(0):
        return False
    return not is_table(use.user.operands[0].kind) or _undeclared_key(use) in (INTEGER, NUMBER)


def _undeclared_key(use: Use) -> Kind | None:
    """If the value is looked up in a table that may be meant as an array, the kind of that table's keys."""
    if not isinstance(use.user, tree.Entry) or use.is_operand(0):
        return None
    table = use.user.operands[0].kind
    return table.store.key if is_table(table) and table.has(Trait.UNDECLARED) else None


def _waits_for_zero(use: Use, paths: Paths) -> bool:
    test = use.user
    if not isinstance(test, tree.Compare) or 0 not in map(integer_value, test.operands):
        return False
    if "≥" in test.operators or (test.operators == ("<",) and use.is_operand(0)):
        return False  # It tests the sign.
    statement = paths.parents[test]
    return isinstance(statement, tree.Loop) or (isinstance(statement, tree.If) and bool(use.trail.open_calls))


def _is_midpoint(quotient: tree.Expression) -> bool:
    top, bottom = quotient.operands
    variables = sum(isinstance(part, tree.Read) for part in top.walk())
    return integer_value(bottom) == 2 and tree.is_operation(top, "+", "-") and variables == 2
