"""Does vector arithmetic on NumPy arrays."""

from typing import Any

import numpy as np

from pseudo.runtime.arrays import MOST_ENTRIES, checked_sizes
from pseudo.runtime.values import Fault


def new_vector(fill: float, *sizes: int) -> np.ndarray:
    shape = sizes if len(sizes) == 1 and 0 <= sizes[0] <= MOST_ENTRIES else checked_sizes(*sizes)
    return np.full(shape, float(fill)) if fill else np.zeros(shape)


def like(model: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """`vector`, which must be as long as `model`: NumPy would stretch one of length 1."""
    if vector.shape != model.shape:
        raise Fault("faults.different-shapes", first=model.shape, second=vector.shape)
    return vector


def nonzero(divisor: Any) -> Any:
    if not (divisor.all() if isinstance(divisor, np.ndarray) else divisor):
        raise ZeroDivisionError
    return divisor


def positive(vector: np.ndarray) -> np.ndarray:
    if (vector <= 0).any():
        raise Fault("faults.logarithm-of-entries")
    return vector


def not_negative(vector: np.ndarray) -> np.ndarray:
    if (vector < 0).any():
        raise Fault("faults.root-of-entries")
    return vector


def vector_power(base: Any, exponent: Any) -> Any:
    if np.any((base < 0) & (exponent % 1 != 0)):
        raise Fault("faults.power-of-entries")
    if np.any((base == 0) & (exponent < 0)):
        raise ZeroDivisionError
    return base**exponent


def inner(u: np.ndarray, v: np.ndarray) -> Any:
    product = u.dot(v)
    return float(product) if isinstance(product, float) else product


def reshaped(vector: np.ndarray, rows: int, columns: int) -> np.ndarray:
    if min(rows, columns) < 0 or rows * columns != len(vector):
        raise Fault("faults.wrong-size-for-matrix")
    return vector.reshape(rows, columns)


def invertible(matrix: np.ndarray) -> np.ndarray:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise Fault("faults.not-square")
    # NumPy would give huge entries, not a fault, where rounding hides that the rows depend on each other.
    matrix = matrix.astype(float)
    scales = np.abs(matrix).max(axis=1, keepdims=True)
    if not scales.all() or np.linalg.matrix_rank(matrix / scales) < len(matrix):
        raise Fault("faults.no-inverse")
    return matrix


def inverse(matrix: np.ndarray) -> np.ndarray:
    return np.linalg.inv(invertible(matrix))


def solution(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    if len(vector) != len(matrix):
        raise Fault("faults.different-bounds")
    return np.linalg.solve(invertible(matrix), vector.astype(float))
