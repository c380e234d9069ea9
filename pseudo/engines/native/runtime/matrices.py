"""Multiplies vectors and matrices. Sums of reals are taken in whatever order is quickest, as NumPy's are."""

from typing import Any

from pseudo.engines.native.emitter.primitives import (
    exactly,
    in_every_lane,
    is_a,
    lane_count,
    lanes_at,
    layout_of,
    make,
    put_lanes,
    select,
    sum_of_lanes,
)
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import REAL, block_of
from pseudo.engines.native.runtime import arithmetic, arrays, lists, runs, statistics, vectors
from pseudo.engines.native.runtime.marks import apart, hot, inline, known_as
from pseudo.engines.native.state import Halt, Reason
from pseudo.runtime.values import Fault

# A tile of the product stays in registers while its sums are made. A processor with four lanes has fewer.
_SHORT_TILE, _TALL_TILE = tuple(range(4)), tuple(range(8))
_WELL_CONDITIONED = 1e14


@inline
def _check_lengths(a: int, b: int) -> None:
    if a != b:
        raise Fault("run.different-lengths")


@inline
def inner(u: Any, v: Any) -> Any:
    _check_lengths(len(u), len(v))
    return _sum_of_products(u.data, v.data, len(u))


def _sum_of_products(u: Any, v: Any, count: int) -> Any:
    if is_a(u[0], "integer"):
        total = 0
        for k in range(count):
            total = arithmetic.add(total, arithmetic.multiply(u[k], v[k]))
        return total
    sums, whole_lanes = in_every_lane(0.0), count & -lane_count()
    for k in range(0, whole_lanes, lane_count()):
        sums = exactly("fmuladd", lanes_at(u + k), lanes_at(v + k), sums)
    rest = 0.0
    for k in range(whole_lanes, count):
        rest = exactly("fmuladd", u[k], v[k], rest)
    return sum_of_lanes(sums) + rest


def total_in_any_order(block: Any) -> Any:
    entries = vectors.flattened(block)
    if is_a(entries[0], "integer"):
        return statistics.total_of(entries)
    sums = in_every_lane(0.0)
    for k in range(0, len(entries), lane_count()):
        sums += lanes_at(entries.data + k, len(entries) - k)
    return sum_of_lanes(sums)


@apart
def matrix_vector(matrix: Any, x: Any) -> Any:
    rows, columns = matrix.shape
    _check_lengths(columns, len(x))
    made = arrays.new_array(layout_of(x), rows)
    for row in range(rows):
        made[row] = _sum_of_products(matrix[row].data, x.data, columns)
    return made


@inline
def vector_matrix(x: Any, matrix: Any) -> Any:
    return vectors.flattened(matrix_matrix(make(layout_of(matrix), x.owner, x.data, (1, len(x))), matrix))


@inline
def matrix_matrix(a: Any, b: Any) -> Any:
    rows, shared = a.shape
    _check_lengths(shared, len(b))
    return _product(a.data, rows, shared, 1, b)


@inline
def transposed_times(a: Any, b: Any) -> Any:
    """Returns `aᵀ · b`, with no copy of `a`."""
    shared, rows = a.shape
    _check_lengths(shared, len(b))
    return _product(a.data, rows, 1, rows, b)


@inline
def _tile_rows() -> Any:
    return _SHORT_TILE if lane_count() == 4 else _TALL_TILE


@apart
def _product(a: Any, rows: int, row_stride: int, stride: int, b: Any) -> Any:
    """The left factor's entry in row `i` and column `k` is `a[i * row_stride + k * stride]`."""
    shared, columns = b.shape
    made = arrays.new_array(layout_of(b), rows, columns)
    if is_a(a[0], "integer"):
        for i in range(rows):
            runs.poll()
            for j in range(columns):
                total = 0
                for k in range(shared):
                    total = arithmetic.add(
                        total, arithmetic.multiply(a[i * row_stride + k * stride], b[k][j])
                    )
                made[i][j] = total
        return made
    tiled = rows - rows % len(_tile_rows())
    for i in range(0, tiled, len(_tile_rows())):
        _rows_of_product(made[i].data, a + i * row_stride, row_stride, stride, b, _tile_rows())
    for i in range(tiled, rows):
        _rows_of_product(made[i].data, a + i * row_stride, row_stride, stride, b, (0,))
    return made


@hot
def _rows_of_product(out: Any, a: Any, row_stride: int, stride: int, b: Any, rows: Any) -> None:
    runs.poll()
    columns, width = b.shape[1], lane_count()
    paired = columns & -2 * width
    for j in range(0, paired, 2 * lane_count()):
        _tile(out + j, a, row_stride, stride, b, j, rows, (0, width), None)
    for j in range(paired, columns, lane_count()):
        _tile(out + j, a, row_stride, stride, b, j, rows, (0,), columns - j)


@hot
def _tile(
    out: Any, a: Any, row_stride: int, stride: int, b: Any, start: int, rows: Any, offsets: Any, count: Any
) -> None:
    """Works out some `rows`, in the lanes at some `offsets` from a column. A `count` cuts the lanes short."""
    shared, columns = b.shape
    sums = tuple(tuple(in_every_lane(0.0) for _ in offsets) for _ in rows)
    for k in range(shared):
        strips = tuple(lanes_at(b.data + (k * columns + start + offset), count) for offset in offsets)
        sums = tuple(
            _with_products(a[row * row_stride + k * stride], strips, earlier)
            for row, earlier in zip(rows, sums, strict=True)
        )
    for row, row_sums in zip(rows, sums, strict=True):
        for offset, lanes in zip(offsets, row_sums, strict=True):
            put_lanes(out + (row * columns + offset), lanes, count)


@inline
def _with_products(factor: float, strips: Any, sums: Any) -> Any:
    factors = in_every_lane(factor)
    return tuple(
        exactly("fmuladd", factors, strip, earlier) for strip, earlier in zip(strips, sums, strict=True)
    )


@known_as("np.outer")
@apart
def outer(u: Any, v: Any) -> Any:
    made = arrays.new_array(block_of(layout_of(u).entry, 2), len(u), len(v))
    for i in range(len(u)):
        factor, row = u[i], made[i].data
        for j in range(len(v)):
            row[j] = arithmetic.multiply(factor, v[j])
    return made


@apart
def transposed(matrix: Any) -> Any:
    if layout_of(matrix).dimensions != 2:
        raise Mismatch
    rows, columns = matrix.shape
    made = arrays.new_array(layout_of(matrix), columns, rows)
    for j in range(columns):
        for i in range(rows):
            made.data[j * rows + i] = matrix.data[i * columns + j]
    return made


@apart
def inverse(matrix: Any) -> Any:
    """Eliminates by Gauss and Jordan's method. Python judges a matrix that is nearly singular."""
    size = len(lists.not_empty(matrix))
    if size != matrix.shape[1]:
        raise Fault("faults.not-square")
    left = arrays.snapshot(vectors.dense(matrix, REAL))
    right = arrays.allocated(block_of(REAL, 2), 0.0, (1, 1), (size, size))
    for i in range(size):
        right[i][i] = 1.0
    for k in range(size):
        runs.poll()
        pivot = k
        for i in range(k + 1, size):
            pivot = select(abs(left[i][k]) > abs(left[pivot][k]), i, pivot)
        _clear_column(left, right, k, pivot)
    for j in range(size):
        scale = max(abs(statistics.max_of(matrix[j])), abs(statistics.min_of(matrix[j])))
        for i in range(size):
            if not abs(right[i][j] * scale) * size**2 < _WELL_CONDITIONED:
                raise Halt(Reason.NEARLY_SINGULAR)
    return right


def _clear_column(left: Any, right: Any, k: int, pivot: int) -> None:
    divisor = left[pivot][k]
    for half in (left, right):
        for j in range(len(left)):
            half[pivot][j], half[k][j] = half[k][j], half[pivot][j] / divisor
    for i in range(len(left)):
        factor = left[i][k]
        if i != k:
            for half in (left, right):
                for j in range(len(left)):
                    half[i][j] -= factor * half[k][j]


def solution(matrix: Any, vector: Any) -> Any:
    return matrix_vector(inverse(matrix), vectors.dense(vector, REAL))
