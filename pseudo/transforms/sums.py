"""Integer expressions as sums of multiples, so that `n − i + 1` and `1 + (n − i)` are seen to be the same."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER
from pseudo.core.program import Variable


class Lookup(NamedTuple):
    """An entry of a local array; with no `index`, its length."""

    array: Variable
    index: Sum | None  # type: ignore[assignment]


Terms = frozenset[tuple[Variable | Lookup, int]]


class Sum(NamedTuple):
    terms: Terms
    constant: int = 0

    def plus(self, other: Sum, times: int = 1) -> Sum:
        factors = dict(self.terms)
        for term, factor in other.terms:
            factors[term] = factors.get(term, 0) + times * factor
        terms = frozenset(pair for pair in factors.items() if pair[1])
        return Sum(terms, self.constant + times * other.constant)


ZERO, ONE = Sum(frozenset()), Sum(frozenset(), 1)


def as_sum(value: tree.Expression) -> Sum | None:
    """None unless it is made of literals, local variables and lookups, by +, − and literal factors."""
    if value.kind is not INTEGER:
        return None
    if (number := integer_value(value)) is not None:
        return Sum(frozenset(), number)
    template = value.form.python if isinstance(value, tree.Operation) else ""
    if template not in ("a + b", "a - b", "a * b"):
        term = _term(value, template)
        return Sum(frozenset([(term, 1)])) if term else None
    left, right = map(as_sum, value.operands)
    if left is None or right is None:
        return None
    if template == "a * b":
        return None if left.terms else ZERO.plus(right, left.constant)
    return left.plus(right, 1 if template == "a + b" else -1)


def _term(value: tree.Expression, template: str) -> Variable | Lookup | None:
    is_lookup = template == "len(A)" or (isinstance(value, tree.Entry) and len(value.operands) == 2)
    named = value.operands[0] if is_lookup else value
    if not isinstance(named, tree.Read) or named.variable.unit:
        return None
    if not isinstance(value, tree.Entry):
        return Lookup(named.variable, None) if is_lookup else named.variable
    index = as_sum(value.operands[1]) if is_lookup else None
    return Lookup(named.variable, index) if index else None


def sources(terms: Terms) -> set[Hashable]:
    """The variables that they depend on, and `Lookup` itself if they depend on any array's contents."""
    found: set[Hashable] = set()
    for term, _ in terms:
        if isinstance(term, Lookup):
            found |= {Lookup, term.array, *(sources(term.index.terms) if term.index else ())}
        else:
            found.add(term)
    return found
