"""Gives the rows of a box their line numbers."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal

from pseudo.teaching.typesetting.markup import BoxRow

Numbering = Literal["through", "clrs"]
_UNSEEN = ("gap", "deeper", "end")
_HEADERS = ("procedure", "function")


def numbered(rows: Iterable[BoxRow], numbering: Numbering) -> list[BoxRow]:
    return list(_by_procedure(_with_else_joined(rows)) if numbering == "clrs" else _through(rows))


def _through(rows: Iterable[BoxRow]) -> Iterator[BoxRow]:
    numbers = count(1)
    for row in rows:
        yield row if row.construct in (*_UNSEEN, "note") else row._replace(number=next(numbers))


def _by_procedure(rows: Iterable[BoxRow]) -> Iterator[BoxRow]:
    """The main program has a count of its own, which goes on after a procedure."""
    counts = [count(1)]
    for row in rows:
        if row.construct in _HEADERS:
            counts.append(count(1))
        elif row.construct == "end" and row.code in _HEADERS:
            counts.pop()
        elif row.construct not in _UNSEEN and (row.construct != "note" or row.depth):
            row = row._replace(number=next(counts[-1]))
        yield row


def _with_else_joined(rows: Iterable[BoxRow]) -> list[BoxRow]:
    """The book sets `else` and the statement after it as one line, which so has one number."""
    joined: list[BoxRow] = []
    for row in rows:
        if row.construct == "statement" and joined and joined[-1] == BoxRow("else", row.depth - 1):
            joined[-1] = row._replace(construct="else", depth=row.depth - 1)
        else:
            joined.append(row)
    return joined
