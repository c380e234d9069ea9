"""Rewrites a procedure's body to run in its caller, where it cannot leave by `return`."""

from collections.abc import Callable

from pseudo.analysis.statements import falls_through
from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, temporary
from pseudo.core.kinds import BOOLEAN
from pseudo.source import Span
from pseudo.transforms.hoisting import negated

Deliver = Callable[[tree.Expression | None], tree.Block]


def without_returns(body: tree.Block, deliver: Deliver, span: Span) -> tree.Block:
    """`deliver` gives the statements that hand a value to the caller. It changes `body`."""
    running = temporary(span, "running", BOOLEAN)
    is_used = False

    def outside_loops(block: tree.Block, must_tell: bool) -> tree.Block:
        """With `must_tell`, later lines need to know whether this has returned."""
        nonlocal is_used
        for place, statement in enumerate(block):
            before, rest = block[:place], block[place + 1 :]
            if isinstance(statement, tree.Return):
                return before + returning(statement, must_tell)
            if not _returns([statement]):
                continue
            going_on = [side for side in statement.blocks() if falls_through(side)]
            if isinstance(statement, tree.If) and len(going_on) < 2:
                for side in going_on:
                    side += rest
                rest = []
            for inner in statement.blocks():
                rewrite = outside_loops if isinstance(statement, tree.If) else in_loop
                inner[:] = rewrite(inner, must_tell or bool(rest))
            is_used |= bool(rest)
            after = [tree.If(span, clone(running), outside_loops(rest, must_tell), [])] if rest else []
            return [*before, statement, *after]
        return block

    def in_loop(block: tree.Block, must_tell: bool) -> tree.Block:
        nonlocal is_used
        result: tree.Block = []
        for statement in block:
            if isinstance(statement, tree.Return):
                return [*result, *returning(statement, must_tell), tree.Jump(span, "break")]
            is_nested = isinstance(statement, tree.Loop) and _returns([statement])
            for inner in statement.blocks():
                inner[:] = in_loop(inner, must_tell or is_nested)
            result.append(statement)
            if is_nested:
                is_used = True
                result.append(tree.If(span, negated(clone(running)), [tree.Jump(span, "break")], []))
        return result

    def returning(statement: tree.Return, must_tell: bool) -> tree.Block:
        return deliver(statement.value) + ([assign(running, literal(span, False))] if must_tell else [])

    rewritten = outside_loops(body, False)
    return [assign(running, literal(span, True)), *rewritten] if is_used else rewritten


def _returns(block: tree.Block) -> bool:
    return any(isinstance(statement, tree.Return) for statement in tree.statements(block))
