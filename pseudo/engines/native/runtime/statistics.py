"""Reduces a collection to one value. Terms are added in order, as the Python engine adds those of a list."""

from typing import Any
from pseudo.engines.native.layouts import Layout
from pseudo.engines.native.layouts import NUMBER
from pseudo.engines.native.layouts import REAL
from pseudo.engines.native.runtime import arithmetic
from pseudo.engines.native.runtime import arrays
from pseudo.engines.native.layouts import block_of
from pseudo.engines.native.emitter.primitives import cast
from pseudo.engines.native.runtime import comparisons
from pseudo.engines.native.runtime.marks import inline
from pseudo.engines.native.emitter.primitives import is_a
from pseudo.engines.native.runtime.marks import known_as
from pseudo.engines.native.emitter.primitives import layout_of
from pseudo.engines.native.runtime import lists
import math
from pseudo.engines.native.emitter.primitives import select
from pseudo.engines.native.runtime import sets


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
