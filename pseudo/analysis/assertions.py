"""Turns `assert c` into tests that stop the run, and show the values that were tested."""

from collections.abc import Iterator
from functools import reduce

from pseudo.analysis import comparisons
from pseudo.analysis.context import Context
from pseudo.building.builder import stuck
from pseudo.core import tree
from pseudo.core.build import assign, clone, literal
from pseudo.core.kinds import OBJECT, ProcedureKind, TextKind, UnitKind, containers_in
from pseudo.syntax import nodes


def checks(cx: Context, node: nodes.Assert) -> tree.Block:
    """Each side of an `and` is tested by itself, so that no value is shown which was never reached."""
    block: tree.Block = []
    for claim in _conjuncts(node.condition):
        condition = cx.condition(cx.expression(claim))
        remark = [cx.expression(each) for each in node.as_written()[1][1:]]
        if waiting := stuck([condition, *remark]):
            return [*block, tree.Evaluate(node.span, waiting)]
        shown = {each.span.text: each for each in _shown(cx, claim, condition, block)}
        facts = [
            _joined(cx, [literal(value.span, f"\n{text} = "), _as_written(cx, clone(value))])
            for text, value in shown.items()
        ]
        words = [
            part for each in remark for part in (literal(each.span, " "), cx.operate(each.span, "str", each))
        ]
        start = literal(claim.span, " ".join(claim.span.text.split()))
        account = _joined(cx, [start, *([literal(claim.span, ":"), *words] if words else []), *facts])
        failure = tree.failure("faults.assertion", node.span, account=account)
        block.append(tree.If(node.span, comparisons.negation(cx, claim.span, condition), [failure], []))
    return block


def _conjuncts(claim: nodes.Expression) -> list[nodes.Expression]:
    if isinstance(claim, nodes.Group):
        return _conjuncts(claim.inner)
    if isinstance(claim, nodes.Binary) and claim.operator == "and":
        return [*_conjuncts(claim.left), *_conjuncts(claim.right)]
    return [claim]


def _shown(
    cx: Context, claim: nodes.Expression, condition: tree.Expression, block: tree.Block
) -> Iterator[tree.Expression]:
    """Gives the sides of a comparison, and then the variables. A side that calls something is kept first."""
    sides = [each.span for each in claim.operands] if isinstance(claim, nodes.Comparison) else []
    reached = tree.always_reached(condition)
    keeps_sides = tree.has_effects(condition)
    for span in sides[:2] if keeps_sides else sides:
        parts = reached if keeps_sides else condition.walk()
        for user in parts:
            if side := next((each for each in user.operands if each.span == span), None):
                if keeps_sides and not isinstance(side, tree.Literal):
                    block.append(assign(kept := cx.temporary(span, "side", side.kind), side))
                    user.operands[user.operands.index(side)] = side = clone(kept)
                if _tells_something(side):
                    yield side
                break
    for part in _evaluated(condition) if not sides else reached:
        if (
            isinstance(part, tree.Read | tree.Member)
            and not part.variable.temporary
            and _tells_something(part)
        ):
            if not (sides and containers_in(part.kind)):  # The entry says more than its whole array.
                yield part


def _evaluated(condition: tree.Expression) -> list[tree.Expression]:
    """Both sides of an `or` that fails have been worked out."""
    if isinstance(condition, tree.Logical) and condition.operator == "or":
        return [part for side in condition.operands for part in _evaluated(side)]
    return tree.always_reached(condition)


def _tells_something(value: tree.Expression) -> bool:
    """Objects are left out, since machine code cannot show them."""
    if all(isinstance(part, tree.Literal | tree.Symbol | tree.Display | tree.Pack) for part in value.walk()):
        return False
    held = [each.element for each in containers_in(value.kind)]
    return not isinstance(value.kind, ProcedureKind | UnitKind) and OBJECT not in (value.kind, *held)


def _as_written(cx: Context, value: tree.Expression) -> tree.Expression:
    if isinstance(value.kind, TextKind):
        return _joined(cx, [literal(value.span, '"'), value, literal(value.span, '"')])
    return cx.operate(value.span, "str", value)


def _joined(cx: Context, texts: list[tree.Expression]) -> tree.Expression:
    return reduce(lambda left, right: cx.operate(left.span, "+", left, right), texts)
