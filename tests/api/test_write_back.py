"""What a loaded procedure writes reaches the caller's own values, whatever they are and whoever runs it."""

import gc
import weakref
from array import array
from collections import deque

import numpy as np
import pytest

import pseudo
from pseudo.api.holdings import containers_among
from pseudo.api.snapshots import Snapshot

SOURCE = """
procedure Put(A, x)
    A[1] ← x
function Size(A)
    return length[A]
function Bump(A, B)
    A[1] ← A[1] + 1
    B[1] ← B[1] + 1
    return A
procedure Bump-First(pair)
    A, k ← pair
    A[1] ← A[1] + k
procedure Start(S)
    top[S] ← 0
function Next(S)
    if top[S] = length[S] + 1 then top[S] ← 0
    top[S] ← top[S] + 1
    return top[S]
"""
both_engines = pytest.mark.parametrize("engine", ["python", "native"])


def load(engine="python"):
    return pseudo.load(pseudo.Source(SOURCE), engine=engine)


@both_engines
@pytest.mark.parametrize("make", [list, np.array, deque, lambda items: array("i", items)])
def test_one_array_given_twice_is_one_array(engine, make):
    numbers = make([1, 5])
    result = load(engine).bump(numbers, numbers)
    assert list(numbers) == [3, 5]
    assert result is numbers or make is not list


@both_engines
def test_a_list_inside_a_tuple(engine):
    numbers = [1]
    load(engine).bump_first((numbers, 2))
    assert numbers == [3]


@both_engines
def test_fields_last_between_calls(engine):
    library, stack = load(engine), [1]
    library.start(stack)
    assert [library.next(stack), library.next(stack)] == [1, 2]


def test_a_list_with_fields_is_let_go():
    library, member = load(), lambda: None
    watcher = weakref.ref(member)
    library.start([member])
    del member
    for _ in range(20):
        library.start([1])
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize(
    ("numbers", "value"),
    [
        (np.array([1], np.uint8), 300),
        (np.array([1]), 2**70),
        (np.array(["ab"]), "abc"),
        (array("i", [1]), 0.5),
    ],
)
def test_a_value_that_does_not_fit_is_refused(numbers, value):
    before = list(numbers)
    with pytest.raises(pseudo.PseudoError, match="cannot hold"):
        load().put(numbers, value)
    assert list(numbers) == before


@pytest.mark.parametrize("numbers", [np.array([np.nan]), np.zeros((0, 3)), np.ones(2, np.longdouble)])
def test_an_array_that_is_only_read_may_be_read_only(numbers):
    numbers.flags.writeable = False
    assert load().size(numbers) == len(numbers)


def test_a_restart_finds_the_rows_as_they_were():
    first, second = [1], [2]
    values = [[first, second], ({"k": first},)]
    before = Snapshot(containers_among(values))
    values[0].reverse()
    first.append(9)
    assert before.as_it_was(values) == [[[1], [2]], ({"k": [1]},)]
    before.restore()
    assert values[0][0] is first and first == [1]


INDIRECT = """
procedure Raise(A)
    A[1] ← A[1] + 90
procedure Raise-Column(M)
    Raise(M[·, 1])
procedure Raise-First(A[1..n])
    A[1] ← A[1] + 90
procedure Raise-Table(T)
    Raise-First(T)
procedure Swap-Rows(M)
    exchange M[1] ↔ M[2]
procedure Put-Row(M, A)
    M[1] ← A
"""


@both_engines
def test_writes_through_a_column_and_through_a_table_taken_as_an_array(engine):
    library, matrix, table = (
        pseudo.load(pseudo.Source(INDIRECT), engine=engine),
        [[1, 2], [3, 4]],
        {1: 5, 2: 6},
    )
    library.raise_column(matrix)
    library.raise_table(table)
    assert (matrix, table) == ([[91, 2], [3, 4]], {1: 95, 2: 6})


def test_a_dict_for_a_header_with_bounds_is_refused():
    with pytest.raises(pseudo.PseudoError, match="pass a list"):
        pseudo.load(pseudo.Source(INDIRECT)).raise_first({1: 5, 2: 6})


def test_rows_move_natively_only_where_nothing_could_tell_them_apart():
    library, matrix = pseudo.load(pseudo.Source(INDIRECT), engine="native"), [[1, 2], [3]]
    library.swap_rows(matrix)
    assert matrix == [[3], [1, 2]]
    library.put_row(matrix, row := [3])
    assert matrix[0] is row
    with pytest.raises(pseudo.PseudoError, match="moving rows"):
        library.swap_rows(matrix)
    assert row == [3]


@both_engines
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Raise(B)", [1, 2]),
        ("Raise(A)", [91, 2]),
        ("B ← A; Raise(B)", [91, 2]),
        ("Raise(if n > 0 then A else B)", [91, 2]),
        ("Raise(A[2…2])", [1, 92]),
        ("exchange A[1] ↔ A[2]", [2, 1]),
        ("n ← Pop(A)", [1]),
    ],
)
def test_a_list_is_sent_back_unless_only_its_copy_is_written(engine, line, expected):
    text = f"{INDIRECT}procedure P(A, n)\n    B ← copy(A)\n    B[1] ← 0\n    {line}\n"
    numbers = [1, 2]
    pseudo.load(pseudo.Source(text), engine=engine).p(numbers, 1)
    assert numbers == expected
