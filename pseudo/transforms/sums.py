"""Writes integers as sums of multiples, so that `n − i + 1` and `1 + (n − i)` are seen to be the same."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple, TypeGuard

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER
from pseudo.core.program import Variable
from pseudo.transforms.rewriting import local


class Lookup(NamedTuple):
    """A lookup is an entry of a local array or, with no `index`, its length."""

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


def sum_of(term: Variable | Lookup) -> Sum:
    return Sum(frozenset([(term, 1)]))


def is_linear(value: tree.Expression) -> TypeGuard[tree.Operation]:
    """Says whether the node itself adds, subtracts or multiplies integers, and so may be part of a sum."""
    return value.kind is INTEGER and tree.is_operation(value, "+", "-", *tree.PRODUCTS)


def combined(operation: tree.Operation, left: Sum, right: Sum) -> Sum | None:
    """Returns the sum for a linear node, from its operands' sums. A product needs a constant on its left."""
    if operation.form.name in tree.PRODUCTS:
        return None if left.terms else ZERO.plus(right, left.constant)
    return left.plus(right, 1 if operation.form.name == "+" else -1)


def as_sum(value: tree.Expression) -> Sum | None:
    """Returns None unless it is made of literals, locals and lookups, by +, − and literal factors."""
    if value.kind is not INTEGER:
        return None
    if (number := integer_value(value)) is not None:
        return Sum(frozenset(), number)
    if not is_linear(value):
        return sum_of(term) if (term := _term(value)) else None
    left, right = map(as_sum, value.operands)
    return combined(value, left, right) if left and right else None


def _term(value: tree.Expression) -> Variable | Lookup | None:
    if tree.is_operation(value, "length"):
        return Lookup(array, None) if (array := local(value.operands[0])) else None
    if isinstance(value, tree.Entry) and len(value.operands) == 2:
        array, index = local(value.operands[0]), as_sum(value.operands[1])
        return Lookup(array, index) if array and index else None
    return local(value)


def sources(terms: Terms) -> set[Hashable]:
    """Returns the variables that they depend on, and `Lookup` itself if any array's contents count."""
    found: set[Hashable] = set()
    for term, _ in terms:
        if isinstance(term, Lookup):
            found |= {Lookup, term.array, *(sources(term.index.terms) if term.index else ())}
        else:
            found.add(term)
    return found
