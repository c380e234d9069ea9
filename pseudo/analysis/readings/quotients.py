"""Finds each `/` that can only mean `div`, from what becomes of its result."""

from collections.abc import Iterator
from typing import NamedTuple

from pseudo.analysis.uses import Found, Use, Uses
from pseudo.core import tree
from pseudo.core.build import integer_value, number_value
from pseudo.core.kinds import ANY, INTEGER, NUMBER, REAL, Kind, Trait, is_number, is_table
from pseudo.diagnostics import Diagnostic
from pseudo.source import Span

ROUNDINGS = ("floor", "ceil", "int", "round")
_CARRIERS = ("+", "-", "negate", "min", "max", "abs", "whole", "exact")
_INDEX = "becomes an index"


class Quotients(NamedTuple):
    reasons: dict[Span, str]  # Why each of them is `div`.
    refusals: list[Diagnostic]


def find(uses: Uses) -> Quotients:
    found = Quotients({}, [])
    forms: dict[Span, list[Found]] = {}  # One `/` is in each form of its procedure.
    for quotient in uses.operations("/"):
        if _may_divide_integers(quotient.value):
            forms.setdefault(quotient.value.span, []).append(quotient)
    for quotients in forms.values():
        all_uses = [use for quotient in quotients for use in uses.of(quotient, _carries)]
        _judge(quotients[0], all_uses, uses, found)
    return found


def _may_divide_integers(quotient: tree.Expression) -> bool:
    """An operand may seem to be a real only because it comes from another such `/`."""
    top, bottom = map(number_value, quotient.operands)
    if isinstance(top, float) or isinstance(bottom, float):
        return False
    if top is not None and bottom is not None and abs(top) < abs(bottom):
        return False  # Nobody writes 0 as 1/2.
    return all(is_number(operand.kind) or operand.kind is ANY for operand in quotient.operands)


def _judge(quotient: Found, all_uses: list[Use], uses: Uses, found: Quotients) -> None:
    span = quotient.value.span
    if any(map(_expects_fraction, all_uses)):
        return
    repeats = any(use.is_operation("/") and use.user.span == span and use.is_operand(0) for use in all_uses)
    needs = [(use, reason) for use in all_uses if (reason := _need(use, repeats))]
    needy_calls = {use.trail.left_by for use, _ in needs}
    # A function that halves for one caller's index may halve exactly for another.
    serves_all = None in needy_calls or needy_calls >= {use.trail.left_by for use in all_uses} - {None}
    has_integers = all(operand.kind in (INTEGER, NUMBER) for operand in quotient.value.operands)
    if needs and serves_all:
        use, reason = needs[0]
        found.reasons.setdefault(span, f"its result {reason} on line {use.user.span.line}")
    elif has_integers and (doubt := next(_doubts(quotient, all_uses, needs, repeats, uses), None)):
        fix = (
            "to drop the remainder, write `div` in place of `/`\nto keep it, divide by a real, such as `2.0`"
        )
        found.refusals.append(Diagnostic("this `/` could keep the fraction, or drop it", span, doubt, fix))


def _carries(use: Use) -> bool:
    """Whether the use gives a whole number whenever the quotient is one."""
    if not isinstance(use.user, tree.Operation) or use.user.form.name not in _CARRIERS:
        return False
    return not any(isinstance(each, tree.Literal) and each.kind is REAL for each in use.user.operands)


def _expects_fraction(use: Use) -> bool:
    if isinstance(use.user, tree.Operation) and use.is_operation("mod"):
        divisor = number_value(use.user.operands[1])
        return use.is_operand(0) and (divisor == 1 or isinstance(divisor, float))
    return use.is_operation(*ROUNDINGS)


def _need(use: Use, repeats: bool) -> str | None:
    """Why this use needs a whole number, if it does."""
    user = use.user
    if isinstance(user, tree.Entry | tree.Slice) and not use.is_operand(0):
        indexed = user.operands[0].kind
        return _INDEX if not is_table(indexed) or _undeclared_key(use) in (INTEGER, NUMBER) else None
    if isinstance(user, tree.Allocate) and user.fill is not use.trail.value:
        return "becomes a bound of an array"
    if isinstance(user, tree.Steps) and use.is_operand(0) and user.operands[2].kind is INTEGER:
        return "becomes the first value of a loop"
    if isinstance(user, tree.Operation) and use.is_operation("random"):
        is_drawn_as_real = any(isinstance(number_value(bound), float) for bound in user.operands)
        return None if is_drawn_as_real else "becomes a bound of random"
    if repeats and (use.is_operation("odd", "even", "&") or (use.is_operation("mod") and use.is_operand(0))):
        return "is divided again, and meets a remainder or a parity test"
    return None


def _undeclared_key(use: Use) -> Kind | None:
    """If the value is looked up in a table that may be meant as an array, the kind of that table's keys."""
    if not isinstance(use.user, tree.Entry) or use.is_operand(0):
        return None
    table = use.user.operands[0].kind
    return table.store.key if is_table(table) and table.has(Trait.UNDECLARED) else None


def _doubts(
    quotient: Found, all_uses: list[Use], needs: list[tuple[Use, str]], repeats: bool, uses: Uses
) -> Iterator[str]:
    """The signs that `div` was meant, where they are too weak to act on and a real would go unnoticed."""
    for use, reason in needs:
        if reason != _INDEX:
            yield f"Its result {reason} on line {use.user.span.line}, but other calls use it otherwise."
    for use in all_uses:
        if _undeclared_key(use) is REAL:
            yield f"Line {use.user.span.line} could use it as an array's index, or as a table's key."
    for use in all_uses if repeats else ():
        if isinstance(quotient.value.operands[0], tree.Read) and _waits_for_zero(use, uses):
            yield f"Line {use.user.span.line} waits for it to reach 0, which a fraction never should."
        if _is_midpoint(quotient.value) and _steps_past(use, quotient.value):
            yield f"Line {use.user.span.line} steps past this midpoint by 1, as if it were whole."


def _waits_for_zero(use: Use, uses: Uses) -> bool:
    test = use.user
    if not isinstance(test, tree.Compare) or 0 not in map(integer_value, test.operands):
        return False
    statement = uses.paths(use.trail.function).parents[test]
    if "≥" in test.operators or (test.operators == ("<",) and use.is_operand(0)):
        return False  # It tests the sign.
    return isinstance(statement, tree.Loop) or (isinstance(statement, tree.If) and bool(use.trail.open_calls))


def _is_midpoint(quotient: tree.Expression) -> bool:
    top, bottom = quotient.operands
    variables = sum(isinstance(part, tree.Read) for part in top.walk())
    return integer_value(bottom) == 2 and tree.is_operation(top, "+", "-") and variables == 2


def _steps_past(use: Use, quotient: tree.Expression) -> bool:
    if not isinstance(use.user, tree.Operation) or use.trail.value.span == quotient.span:
        return False
    return use.is_operation("+", "-") and integer_value(use.user.operands[1]) == 1
