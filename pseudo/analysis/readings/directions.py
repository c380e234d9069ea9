"""Refuses a loop such as `for i ← n to 1`, which counts down in some books and runs no turn in others."""

import re
from collections.abc import Iterator

from pseudo.analysis.headers import constant
from pseudo.catalogue import words
from pseudo.diagnostics import Diagnostic
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_HIGH_AND_LOW = {("hi", "lo"), ("high", "low"), ("right", "left"), ("last", "first"), ("end", "start")}
_SIZE = re.compile(r"n$|\||.*\b(len|length|size)\b")


def check(statements: list[nodes.Statement]) -> Iterator[Diagnostic]:
    counters = {fold(each.counter.text): each for each in statements if isinstance(each, nodes.For)}
    for loop in statements:
        if isinstance(loop, nodes.ForEach) and isinstance(loop.items, nodes.Range):
            first, last, step, downward = loop.items.first, loop.items.last, None, False
        elif isinstance(loop, nodes.For):
            first, last, step, downward = loop.first, loop.last, loop.step, loop.downward
        else:
            continue
        if step and (constant(step) or 0) <= 1:
            continue  # `by 1` says that the direction is meant.
        low, high = (last, first) if downward else (first, last)
        is_doubtful = not step and (_seems_reversed(low, high, counters) or _subtracts_its_end(loop))
        if is_doubtful or _is_reversed(low, high):
            code = "readings.up-or-empty" if downward else "readings.down-or-empty"
            fix = words("readings.with-its-step") if step else ""
            yield Diagnostic(
                code, first.span.to(last.span), first=first.span.text, last=last.span.text, fix=fix
            )


def _is_reversed(low: nodes.Expression, high: nodes.Expression) -> bool:
    """`2 to 1` is how a loop over no entries comes out."""
    start, end = constant(low), constant(high)
    return start is not None and end is not None and start > end + 1


def _seems_reversed(low: nodes.Expression, high: nodes.Expression, counters: dict[str, nodes.For]) -> bool:
    start, end = _varying_part(low), constant(high)
    is_negated = isinstance(start, nodes.Unary) and start.operator == "-"
    if (
        constant(start) is not None
        or is_negated
        or (isinstance(start, nodes.Binary) and constant(start.left) is not None)
    ):
        return False
    names = fold(start.span.text), fold(_varying_part(high).span.text)
    if end in (0, 1) or names in _HIGH_AND_LOW:
        return True
    outer, is_size = counters.get(names[1]), bool(_SIZE.match(names[0]))
    # In `for i ← 1 to n − 1`, `for j ← n to i + 1` starts where i ends.
    ends_there = (
        outer is not None
        and not outer.downward
        and (fold(_varying_part(outer.last).span.text) == names[0] or is_size)
    )
    return ends_there or (end == 2 and is_size)


def _varying_part(bound: nodes.Expression) -> nodes.Expression:
    """The `n` of `(n − 1)`."""
    while isinstance(bound, nodes.Group) or (
        isinstance(bound, nodes.Binary) and constant(bound.right) is not None
    ):
        bound = bound.inner if isinstance(bound, nodes.Group) else bound.left
    return bound


def _subtracts_its_end(loop: nodes.Statement) -> bool:
    """In `for c ← W to w[i]`, the index `c − w[i]` shows that the counter stays above the last value."""
    if (
        not isinstance(loop, nodes.For)
        or loop.downward
        or {constant(loop.first), constant(loop.last)} != {None}
    ):
        return False
    indices = (
        index
        for part in loop.walk()
        if isinstance(part, nodes.Apply) and part.bracket == "["
        for index in part.arguments
    )
    differences = (index for index in indices if isinstance(index, nodes.Binary) and index.operator == "-")
    return any(
        (each.left.span.text, each.right.span.text) == (loop.counter.text, loop.last.span.text)
        for each in differences
    )
