"""Products of vectors and matrices."""

import numpy as np

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.helpers import F, compiled, inlined, new_block, stop
from pseudo.runtime.values import Fault

# Sums of products may be taken in any order, as NumPy's are.
_REORDER = {"reassoc", "contract"}


def summing(function: F) -> F:
    return compiled(function, fastmath=_REORDER)


@compiled
def small_enough(array: np.ndarray) -> np.ndarray:
    """Integers whose products add up exactly as reals."""
    for value in array.flat:
        if float(value) * value * max(array.shape) >= 2.0**53:
            stop(Reason.INEXACT)
    return array


@inlined
def require_lengths(a: int, b: int) -> None:
    if a != b:
        raise Fault("run.different-lengths")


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
    result: np.ndarray = new_block(0.0, rows)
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
    result: np.ndarray = new_block(0.0, columns)
    for i in range(rows):
        factor = x[i]
        for j in range(columns):
            result[j] += factor * matrix[i, j]
    return result


@summing
def matrix_matrix(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    (rows, shared), columns = a.shape, b.shape[1]
    require_lengths(shared, len(b))
    result: np.ndarray = new_block(0.0, rows, columns)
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
    result: np.ndarray = new_block(0.0, len(u), len(v))
    for i in range(len(u)):
        for j in range(len(v)):
            result[i, j] = u[i] * v[j]
    return result


@compiled
def transposed(matrix: np.ndarray) -> np.ndarray:
    rows, columns = matrix.shape
    result: np.ndarray = new_block(matrix.dtype.type(0), columns, rows)
    for i in range(rows):
        for j in range(columns):
            result[j, i] = matrix[i, j]
    return result
