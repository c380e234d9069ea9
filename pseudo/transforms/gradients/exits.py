"""Puts each `return`, `break` and `continue` last in its block, so that the way back can start from it."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import assign, literal, temporary
from pseudo.core.kinds import BOOLEAN
from pseudo.core.program import Function
from pseudo.diagnostics import fault
from pseudo.transforms.rewriting import changed

# What follows an `if` is repeated in each side that reaches it, which can double it again and again.
MOST_COPIES = 256


def with_returns_outside_loops(function: Function) -> tree.Block:
    """Its body, in which a loop keeps the result and breaks. An ending with no result is an error."""
    span = function.span
    result, returned = temporary(span, "result", function.result), temporary(span, "returned", BOOLEAN)
    no_result = tree.Fail(span, [literal(span, f"{function.name} ended without returning a value")])

    def rewritten(block: tree.Block, in_loop: bool) -> Iterator[tree.Statement]:
        for statement in block:
            leave = tree.Jump(statement.span, "break") if in_loop else tree.Return(statement.span, result)
            match statement:
                case tree.Return(value=None):
                    yield no_result
                case tree.Return(value=tree.Expression() as value) if in_loop:
                    yield from (assign(result, value), assign(returned, literal(span, True)), leave)
                case tree.If():
                    sides = (list(rewritten(side, in_loop)) for side in statement.blocks())
                    yield tree.If(statement.span, statement.condition, *sides)
                case tree.Loop():
                    yield changed(statement, body=list(rewritten(statement.body, True)))
                    if any(isinstance(each, tree.Return) for each in tree.statements(statement.body)):
                        yield tree.If(statement.span, returned, [leave], [])
                case _:
                    yield statement

    ending = [no_result] if function.may_return_nothing else []
    return [assign(returned, literal(span, False)), *rewritten(function.body, False), *ending]


def nested(block: tree.Block, copies: int = 1) -> tree.Block:
    for place, statement in enumerate(block):
        if isinstance(statement, tree.Return | tree.Jump | tree.Fail):
            return block[: place + 1]
        if isinstance(statement, tree.If) and _may_leave([statement]):
            copies *= 2 if all(map(_may_go_on, statement.blocks())) else 1
            if copies > MOST_COPIES:
                fix = "move some of them into functions of their own"
                raise fault(
                    "∇ cannot follow so many nested ways out of one function", statement.span, fix=fix
                )
            sides = (nested(side + block[place + 1 :], copies) for side in statement.blocks())
            return [*block[:place], tree.If(statement.span, statement.condition, *sides)]
    return block


def _may_leave(block: tree.Block) -> bool:
    return any(
        any(map(_may_leave, each.blocks()))
        if isinstance(each, tree.If)
        else isinstance(each, tree.Return | tree.Jump)
        for each in block
    )


def _may_go_on(block: tree.Block) -> bool:
    last = block[-1] if block else None
    if isinstance(last, tree.If):
        return any(map(_may_go_on, last.blocks()))
    return not isinstance(last, tree.Return | tree.Jump | tree.Fail)
