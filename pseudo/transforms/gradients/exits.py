"""Puts each `return`, `break` and `continue` last in its block, so that the way back can start from it."""

from pseudo.core import tree
from pseudo.diagnostics import fault

# What follows an `if` is repeated in each side that reaches it, which can double it again and again.
MOST_COPIES = 256


def nested(block: tree.Block, copies: int = 1) -> tree.Block:
    """Moves what follows an `if` that may leave into its sides. `copies` says how often that repeats it."""
    for place, statement in enumerate(block):
        if isinstance(statement, tree.Return | tree.Jump | tree.Fail):
            return block[: place + 1]
        if isinstance(statement, tree.If) and _may_leave([statement]):
            copies *= 2 if all(map(_may_go_on, statement.blocks())) else 1
            if copies > MOST_COPIES:
                raise fault("gradients.too-many-exits", statement.span)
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
