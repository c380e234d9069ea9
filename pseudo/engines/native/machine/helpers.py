"""Helpers written as Python: the runtime's own where Numba takes them as they are, and the rest."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine import arithmetic, blocks, comparisons, sequences, subarrays  # noqa: F401
from pseudo.engines.native.machine.code import EXPORTS
from pseudo.runtime import chance, numbers, vectors
from pseudo.runtime.arrays import MOST_ENTRIES
from pseudo.runtime.values import Fault

F = TypeVar("F", bound=Callable[..., Any])

# Within a helper, a primitive is called through its export.
stop, new_block, take, put = (EXPORTS[name] for name in ("stop", "new_block", "take", "put"))
exchange, length, real_power = EXPORTS["exchange"], EXPORTS["len"], EXPORTS["real_power"]


def compiled(function: F, **options: Any) -> F:
    EXPORTS[function.__name__] = register_jitable(no_cfunc_wrapper=True, **options)(function)
    return function


def inlined(function: F) -> F:
    return compiled(function, forceinline=True)


EXPORTS.update(math=math, np=np)
for shared in (
    numbers.exp,
    numbers.sigmoid,
    chance.random_real,
    chance.normal,
    chance.sample,
):
    inlined(shared)
compiled(vectors.reshaped)


@inlined
def random_integer(rng: Any, low: int, high: int) -> int:
    if high < low:
        raise Fault("faults.empty-range")
    if not 0 <= high - low < 2**40:
        stop(Reason.WIDE_DRAW)
    return low + int(rng.random() * (high - low + 1))


@inlined
def place_of_max(values: np.ndarray) -> int:
    best = 0
    for place in range(1, len(values)):
        best = place if values[place] > values[best] else best
    return best


@inlined
def place_of_min(values: np.ndarray) -> int:
    best = 0
    for place in range(1, len(values)):
        best = place if values[place] < values[best] else best
    return best


@compiled
def mean(values: np.ndarray) -> float:
    total, are_whole = 0.0, values.dtype.type(0.5) == 0
    for value in values:
        total += value
        if are_whole and max(abs(total), abs(float(value))) >= 2.0**53:
            stop(Reason.INEXACT)
    return total / len(values)


@compiled
def deviation(values: np.ndarray) -> float:
    centre, total = mean(values), 0.0
    for value in values:
        total += (value - centre) * (value - centre)
    return math.sqrt(total / len(values))


@compiled
def softmax(preferences: np.ndarray) -> np.ndarray:
    if len(preferences) == 0:
        raise Fault("faults.empty-collection")
    top, total = preferences[place_of_max(preferences)], 0.0
    weights: np.ndarray = new_block(0.0, len(preferences))
    for place in range(len(preferences)):
        weights[place] = math.exp(preferences[place] - top)
        total += weights[place]
    for place in range(len(preferences)):
        weights[place] /= total
    return weights


@compiled
def logarithm(x: float, base: float) -> float:
    if x <= 0 or base <= 0 or base == 1:
        raise Fault("faults.no-logarithm")
    estimate = math.log(x) / math.log(base)
    nearest = float(np.rint(estimate))
    is_power = math.isfinite(estimate) and real_power(float(base), nearest) == x
    if is_power and nearest != estimate and x > 2.0**53:
        stop(Reason.INEXACT)
    return nearest + 0.0 if is_power else estimate


@compiled
def factorial(number: int) -> int:
    if number < 0:
        raise Fault("faults.negative-factorial")
    if number > 20:
        stop(Reason.OVERFLOW)
    product = 1
    for factor in range(2, number + 1):
        product *= factor
    return product


@compiled
def integers(start: int, end: int, step: int) -> np.ndarray:
    if step == 0:
        raise Fault("faults.zero-step")
    if (end - start) // step > MOST_ENTRIES:
        raise Fault("faults.array-too-large")
    result: np.ndarray = new_block(0, max(-((start - end) // step), 0))
    for place in range(len(result)):
        result[place] = start + place * step
    return result


@compiled
def shuffle(rng: Any, array: Any) -> None:
    for last in range(length(array) - 1, 0, -1):
        exchange(array, last, int(rng.random() * (last + 1)))
