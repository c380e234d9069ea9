"""Helpers written as Python: the runtime's own where Numba takes them as they are, and the matrix products."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable

from pseudo.engines.native.machine.code import EXPORTS
from pseudo.runtime import chance, numbers, vectors
from pseudo.runtime.values import Fault

F = TypeVar("F", bound=Callable[..., Any])

# Sums of products may be taken in any order, as NumPy's are.
_REORDER = {"reassoc", "contract"}


def compiled(function: F, **options: Any) -> F:
    EXPORTS[function.__name__] = register_jitable(no_cfunc_wrapper=True, **options)(function)
    return function


def inlined(function: F) -> F:
    return compiled(function, forceinline=True)


def summing(function: F) -> F:
    return compiled(function, fastmath=_REORDER)


EXPORTS.update(math=math, np=np)
for shared in (
    numbers.exp,
    numbers.sigmoid,
    numbers.rounded,
    chance.random_real,
    chance.normal,
    chance.sample,
):
    inlined(shared)
compiled(chance.shuffle)
compiled(vectors.reshaped)


@inlined
def random_integer(rng: Any, low: int, high: int) -> int:
    choices = float(high) - float(low) + 1
    if choices <= 0:
        raise Fault("there is no number between these bounds")
    if choices > 2**40 or abs(low) > 2**52:
        raise OverflowError
    return low + int(rng.random() * choices)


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
    total = 0.0
    for value in values:
        total += value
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
        raise Fault("this collection is empty")
    top, total, weights = preferences[place_of_max(preferences)], 0.0, np.empty(len(preferences))
    for place in range(len(preferences)):
        weights[place] = math.exp(preferences[place] - top)
        total += weights[place]
    for place in range(len(preferences)):
        weights[place] /= total
    return weights


@compiled
def small_enough(array: np.ndarray) -> np.ndarray:
    """Integers whose products add up exactly as reals."""
    for value in array.flat:
        if float(value) * value * max(array.shape) >= 2.0**53:
            raise OverflowError
    return array


@inlined
def require_lengths(a: int, b: int) -> None:
    if a != b:
        raise Fault("these have different lengths, so they cannot be combined")


@summing
def inner(u: np.ndarray, v: np.ndarray) -> float:
    require_lengths(len(u), len(v))
    total = 0.0
    for k in range(len(u)):
        total += u[k] * v[k]
    return total


@summing
def matrix_vector(matrix: np.ndarray, x: np.ndarray) -> np.ndarray:
    rows, columns = matrix.shape
    require_lengths(columns, len(x))
    result = np.empty(rows)
    for i in range(rows):
        total = 0.0
        for j in range(columns):
            total += matrix[i, j] * x[j]
        result[i] = total
    return result


@summing
def vector_matrix(x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    rows, columns = matrix.shape
    require_lengths(rows, len(x))
    result = np.zeros(columns)
    for i in range(rows):
        factor = x[i]
        for j in range(columns):
            result[j] += factor * matrix[i, j]
    return result


@summing
def matrix_matrix(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    (rows, shared), columns = a.shape, b.shape[1]
    require_lengths(shared, len(b))
    result = np.zeros((rows, columns))
    fours = shared - shared % 4
    for i in range(rows):
        # Four rows of b at a time, so that the result is loaded and stored a quarter as often.
        for k in range(0, fours, 4):
            p, q, r, s = a[i, k], a[i, k + 1], a[i, k + 2], a[i, k + 3]
            for j in range(columns):
                result[i, j] += p * b[k, j] + q * b[k + 1, j] + r * b[k + 2, j] + s * b[k + 3, j]
        for k in range(fours, shared):
            p = a[i, k]
            for j in range(columns):
                result[i, j] += p * b[k, j]
    return result


@compiled
def outer(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    result = np.empty((len(u), len(v)))
    for i in range(len(u)):
        for j in range(len(v)):
            result[i, j] = u[i] * v[j]
    return result
