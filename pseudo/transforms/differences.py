"""Keeps lower bounds on differences, such as `i − gap ≥ 1` after the test `i > gap`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.program import Variable
from pseudo.transforms.rewriting import local, rebound
from pseudo.transforms.sums import ZERO, Lookup, Sum, Terms, as_sum, sources

_MOST_KNOWN = 24


class Differences(NamedTuple):
    """Holds the least value of some sums. It is never changed, so branches can share one."""

    least: Mapping[Terms, int]

    def meet(self, other: Differences, falling: bool) -> Differences:
        """Keeps what both know. With `falling`, it drops a bound that `other` lowers, so loops settle."""
        if self.least is other.least:
            return self
        shared = (terms for terms in self.least if terms in other.least)
        kept = (terms for terms in shared if not falling or other.least[terms] >= self.least[terms])
        return Differences({terms: min(self.least[terms], other.least[terms]) for terms in kept})

    def without(self, source: Hashable) -> Differences:
        if not self.least:
            return self
        return Differences(
            {terms: least for terms, least in self.least.items() if source not in sources(terms)}
        )

    def knowing(
        self, high: tree.Expression, low: tree.Expression | None, least: int, wanted: set[Hashable]
    ) -> Differences:
        """Adds the fact that `high − low ≥ least`, if that subtracts something that is `wanted`."""
        if not wanted or len(self.least) >= _MOST_KNOWN:
            return self
        above, below = as_sum(high), as_sum(low) if low else ZERO
        if above is None or below is None:
            return self
        terms, constant = above.plus(below, -1)
        if not any(factor < 0 and term in wanted for term, factor in terms):
            return self
        return Differences(
            {**self.least, terms: max(least - constant, self.least.get(terms, least - constant))}
        )

    def bound(self, value: tree.Expression, variables: Mapping[Variable, int]) -> int | None:
        """Finds a lower bound from one known difference, and the bounds of the `variables` left over."""
        total, found = as_sum(value), []
        if total and any(factor < 0 for _, factor in total.terms):
            for terms, least in self.least.items():
                rest = total.plus(Sum(terms), -1)
                known = [(variables.get(t), k) for t, k in rest.terms if k > 0 and isinstance(t, Variable)]
                parts = [bound * factor for bound, factor in known if bound is not None]
                if len(parts) == len(rest.terms):
                    found.append(least + rest.constant + sum(parts))
        return max(found, default=None)


def counter_order(loop: tree.For) -> Iterator[tuple[tree.Expression, tree.Expression]]:
    """Yields the pairs of a loop's counter and a bound, greater first, that are in order at each turn."""
    if not (isinstance(loop.items, tree.Steps) and local(loop.target)):
        return
    first, last, step = loop.items.operands
    if not (size := integer_value(step)):
        return
    changed = set(rebound([loop]))
    for bound, is_below in ((first, size > 0), (last, size < 0)):
        total = as_sum(bound)
        if total and sources(total.terms).isdisjoint({*changed, Lookup}):
            yield (loop.target, bound) if is_below else (bound, loop.target)
