"""Reduces a collection to one value. Terms are added in order, as the Python engine adds those of a list."""

import math
from typing import Any

from pseudo.engines.native.emitter.primitives import cast, is_a, layout_of, select
from pseudo.engines.native.layouts import NUMBER, REAL, Layout, block_of
from pseudo.engines.native.runtime import arithmetic, arrays, comparisons, lists, sets
from pseudo.engines.native.runtime.marks import inline, known_as


@inline
def _zero_for(entry: Layout) -> Any:
    if is_a(entry, "real"):
        return 0.0
    return cast(0.0, NUMBER) if is_a(entry, "number", "mixed") else 0


@known_as("sum")
def total_of(collection: Any) -> Any:
    total = _zero_for(layout_of(collection).entry)
    for entry in collection:
        total = arithmetic.add(total, entry)
    return total


def total_of_rows(rows: Any) -> Any:
    total = _zero_for(layout_of(rows).entry.entry)
    for row in rows:
        total = arithmetic.add(total, total_of(row))
    return total


def deviation(values: Any) -> float:
    centre, total = arithmetic.divide(total_of(values), len(values)), 0.0
    for value in values:
        total += (float(value) - centre) * (float(value) - centre)
    return math.sqrt(total / len(values))


def place_of_max(values: Any) -> int:
    best = 0
    for place in range(1, len(lists.not_empty(values))):
        best = select(comparisons.greater(values[place], values[best]), place, best)
    return best


def place_of_min(values: Any) -> int:
    best = 0
    for place in range(1, len(lists.not_empty(values))):
        best = select(comparisons.less(values[place], values[best]), place, best)
    return best


@inline
def max_of(collection: Any) -> Any:
    values = sets.in_any_order(collection)
    return values[place_of_max(values)]


@inline
def min_of(collection: Any) -> Any:
    values = sets.in_any_order(collection)
    return values[place_of_min(values)]


def softmax(preferences: Any) -> Any:
    values = arrays.in_order(preferences)
    top, total = max_of(values), 0.0
    weights = arrays.new_array(block_of(REAL), len(values))
    for place in range(len(values)):
        weights[place] = math.exp(arithmetic.subtract(values[place], top))
        total += weights[place]
    for place in range(len(values)):
        weights[place] /= total
    return weights
