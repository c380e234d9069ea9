"""Arguments that share entries lose no write, and threads lose no draw."""

import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pseudo
from tests.cases import source

PROGRAM = source("""
procedure Raise-Both(A, B)
    for i ← 1 to length[A] do A[i] ← A[i] + 1
    for i ← 1 to length[B] do B[i] ← B[i] + 10
procedure Shift(A, B)
    for i ← 1 to length[A] do A[i] ← B[i]
procedure Spread(A, B)
    for i ← 1 to length[A] do A[i] ← A[i] + B[1]
procedure Corner(M, row)
    M[1, 1] ← M[1, 1] + 1
    row[1] ← row[1] + 10
procedure Halve-Rows(M)
    for i ← 1 to length[M] do M[i, ·] ← 0.5 * M[i, ·]
procedure Grow(A, B)
    Append(A, B[1])
procedure Mark(sets)
    Insert(sets[1], 1)
procedure Put(A, x)
    A[1] ← x
procedure Raise-And-Swap(M)
    M[1][1] ← M[1][1] + 1
    exchange M[1] ↔ M[2]
function Total()
    s ← 0.0
    for i ← 1 to 300 do s ← s + random()
    return s
function Next()
    global count
    for i ← 1 to 300 do count ← count + 1
    return count
count ← 0
""")


@pytest.fixture(scope="module", params=["python", "auto", "native"])
def library(request):
    return pseudo.load(PROGRAM, engine=request.param)


@pytest.mark.parametrize(
    ("views", "expected"),
    [
        (lambda a: (a[:3], a[1:]), [1, 11, 11, 10]),
        (lambda a: (a, a[:]), [11, 11, 11, 11]),
        (lambda a: (a[::2], a[::-1]), [11, 10, 11, 10]),
        (lambda a: (a[::2], a[1::2]), [1, 10, 1, 10]),
    ],
)
def test_views_of_one_array(library, views, expected):
    numbers = np.zeros(4)
    library.raise_both(*views(numbers))
    assert numbers.tolist() == expected


def test_a_write_through_one_view_is_read_through_the_other(library):
    numbers = np.arange(4)
    library.shift(numbers[1:], numbers[:-1])
    assert numbers.tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize("make", [list, np.array])
def test_a_matrix_and_its_own_row(library, make):
    matrix = make([[0, 0], [0, 0]])
    library.corner(matrix, matrix[0])
    assert np.array(matrix).tolist() == [[11, 0], [0, 0]]


def test_one_list_twice_is_read_as_it_changes(library):
    numbers = [1, 1, 1]
    library.spread(numbers, numbers)
    assert numbers == [2, 3, 3]


@pytest.mark.parametrize("make", [list, np.array, deque])
def test_one_row_twice_in_vector_arithmetic(library, make):
    row = make([8.0, 4.0])
    matrix = [row, row]
    library.halve_rows(matrix)
    assert list(row) == [2, 1] and matrix[0] is matrix[1] is row


@pytest.mark.parametrize("make", [np.array, deque, lambda items: {1: items[0]}])
def test_rows_that_move_are_still_the_callers_own(library, make):
    first, second = make([10]), make([20])
    matrix = [first, second]
    library.raise_and_swap(matrix)
    assert matrix[0] is second and matrix[1] is first
    assert (first, second) == (make([11]), make([20]))


def test_views_that_overlap_cannot_grow():
    numbers = np.zeros(3)
    with pytest.raises(pseudo.PseudoError, match="overlap"):
        pseudo.load(PROGRAM).grow(numbers[1:], numbers)


def test_a_set_inside_a_list_is_the_callers_own():
    members = {2}
    pseudo.load(PROGRAM).mark([members])
    assert members == {1, 2}


@pytest.mark.parametrize(
    ("dtype", "value"), [(float, 2**60 + 1), (np.float32, 1e300), (float, None), (float, "1")]
)
def test_an_array_of_reals_refuses_what_it_would_change(dtype, value):
    with pytest.raises(pseudo.PseudoError, match="cannot hold"):
        pseudo.load(PROGRAM).put(np.zeros(1, dtype), value)


def test_a_dict_that_is_filled_as_a_list_is_refused():
    with pytest.raises(pseudo.PseudoError, match="pass a list"):
        pseudo.load(PROGRAM).grow({}, [1])


@pytest.mark.parametrize("name", ["total", "next"])
def test_threads_get_what_serial_calls_do(name):
    alone, together = (getattr(pseudo.load(PROGRAM, seed=3), name) for _ in range(2))
    expected, usual = [alone() for _ in range(200)], sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda _: together(), range(200)))
    finally:
        sys.setswitchinterval(usual)
    assert sorted(found) == sorted(expected)
