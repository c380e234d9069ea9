"""`pseudo.load`: procedures as Python functions."""

from fractions import Fraction

import numpy as np
import pytest

import pseudo
from tests.cases import source

PROGRAM = source("""
procedure Scale(M, k)
    for i ← 1 to length[M]
        do M[i, ·] ← k * M[i, ·]
function First(A)
    return A[1]
function Twice(f, x)
    return f(f(x))
function Next()
    global count
    count ← count + 1
    return count
function Node(key, rest)
    node ← new object
    node.key ← key
    node.next ← rest
    return node
function Total(node)
    return if node = nil then 0 else node.key + Total(node.next)
procedure Both(A, B)
    A[1] ← 1
    B[2] ← A[1] + 1
function Toss()
    return random()
count ← 10
error "the main program ran"
""")
HEAP = source("""
procedure Start(A)
    heap-size[A] ← length[A]
function Take(A, afresh)
    if afresh then Start(A)
    heap-size[A] ← heap-size[A] − 1
    return A[heap-size[A] + 1]
""")


@pytest.fixture(params=["python", "auto", "native"])
def engine(request):
    return request.param


@pytest.mark.parametrize("items", [[3, 1, 2], [2.5, -1, 7], ["b", "a"], []])
def test_a_list_is_sorted_in_place(engine, items):
    expected = sorted(items)
    assert pseudo.load("insertion_sort", engine=engine).insertion_sort(items) is None
    assert items == expected


def test_a_numpy_array_is_sorted_in_place(engine):
    items = np.array([3, 1, 2])
    pseudo.load("insertion_sort", engine=engine).insertion_sort(items)
    assert items.tolist() == [1, 2, 3]


def test_entries_that_are_only_compared_keep_their_types():
    items = [Fraction(1, 2), Fraction(1, 3)]
    pseudo.load("insertion_sort").insertion_sort(items)
    assert items == [Fraction(1, 3), Fraction(1, 2)]


def test_rows_are_changed_in_place(engine):
    row = [1.0, 2.0]
    pseudo.load(PROGRAM, engine=engine).scale([row, [3.0, 4.0]], 0.5)
    assert row == [0.5, 1]


def test_reals_are_not_cut_to_fit_an_integer_array():
    with pytest.raises(pseudo.PseudoError, match="cannot hold"):
        pseudo.load(PROGRAM).scale(np.array([[1, 2]]), 0.5)


def test_one_list_as_two_arguments_is_one_array():
    items = [0, 0]
    pseudo.load(PROGRAM).both(items, items)
    assert items == [1, 2]


def test_globals_objects_and_functions_last_between_calls():
    library = pseudo.load(PROGRAM)
    assert [library.next(), library.next()] == [11, 12]
    assert library.total(library.node(1, library.node(2.5, None))) == 3.5
    assert library.twice(lambda x: x * x, x=3) == 81


def test_an_arrays_fields_last_between_calls(engine):
    heap, items = pseudo.load(HEAP, engine=engine), [4, 5, 6]
    heap.start(items)
    assert [heap.take(items, False), heap.take(items, False), heap.take(items, True)] == [6, 5, 6]


def test_draws_differ_between_calls_and_repeat_with_the_seed(engine):
    ours, reference = (
        pseudo.load(PROGRAM, seed=5, engine=engine),
        pseudo.load(PROGRAM, seed=5, engine="python"),
    )
    draws = [ours.toss() for _ in range(3)]
    assert draws == [reference.toss() for _ in range(3)] and len(set(draws)) == 3


def test_a_fault_speaks_of_the_pseudocode(engine):
    with pytest.raises(pseudo.PseudoError, match=r"case\.pseudo:6:"):
        pseudo.load(PROGRAM, engine=engine).first([])


def test_wrong_use_is_explained():
    library = pseudo.load(PROGRAM)
    with pytest.raises(pseudo.PseudoError, match=r"takes the arguments \(f, x\)"):
        library.twice(1)
    with pytest.raises(AttributeError, match="did you mean twice"):
        library.twise  # noqa: B018
