"""What a procedure stores in a caller's containers, or keeps of them, means the same on both sides."""

import gc
import pickle
import weakref
from collections import deque
from fractions import Fraction

import numpy as np
import pytest

import pseudo
from tests.cases import source

PROGRAM = source("""
function Squares(n)
    let T[0…n] be a new array
    for i ← 0 to n do T[i] ← i * i
    return T
procedure Add-Squares(R)
    append(R, Squares(3))
procedure Put-Squares(R)
    R[1] ← Squares(3)
procedure Add-Row(R)
    append(R, [1, 2])
procedure Add-Set(R)
    append(R, {1, 2})
procedure Add-Unset(R)
    let T[1…2] be a new array
    append(R, T)
function Get(R, i, j)
    return R[i][j]
procedure Reset(D, k)
    D[k] ← [0, 0]
procedure Bump(D, k)
    D[k] ← D[k] + 1
procedure Halve(M)
    for i ← 1 to length(M) do M[i] ← M[i] / 2
procedure Eliminate(M, r)
    for i ← 2 to length(M) do M[i] ← M[i] − M[i, 1] * r
procedure Add-To(M, i, v)
    M[i] ← M[i] + 0.5 * v
procedure Replace-Then-Write(M, v)
    M[1] ← [5.0, 6.0]
    v[1] ← 9
function Holder(A)
    h ← new object
    h.items ← A
    return h
function Own-Holder()
    return Holder(Squares(2))
function Items(h)
    return h.items
procedure Put(h, i, x)
    h.items[i] ← x
procedure Put-In-Row(h, i, x)
    h.items[i][1] ← x
function Read(h, i)
    return h.items[i]
function Put-And-Read(h, A)
    h.items[1] ← 40
    A[2] ← 2
    return A[1] + h.items[2]
""")
every_engine = pytest.mark.parametrize("engine", ["python", "auto", "native"])
CONTAINERS = [list, np.array, deque, lambda items: dict(enumerate(items, 1))]


def entries(container):
    return list(container.values() if isinstance(container, dict) else container)


@pytest.fixture
def library():
    return pseudo.load(PROGRAM)


@every_engine
def test_an_appended_row_keeps_its_first_index(engine):
    library, rows = pseudo.load(PROGRAM, engine=engine), []
    library.add_squares(rows)
    library.add_squares(rows)
    assert rows == [[0, 1, 4, 9], [0, 1, 4, 9]]
    assert [library.get(rows, i, 2) for i in (1, 2)] == [4, 4]


@pytest.mark.parametrize("make", [lambda row: [row], lambda row: {1: row}])
def test_a_row_that_replaces_another_keeps_its_first_index(library, make):
    rows = make([7, 7, 7, 7])
    library.put_squares(rows)
    assert library.get(rows, 1, 2) == 4


@pytest.mark.parametrize(
    ("name", "expected"), [("add_row", [1, 2]), ("add_set", {1, 2}), ("add_unset", [None, None])]
)
def test_a_list_receives_pythons_own_types(library, name, expected):
    rows = []
    getattr(library, name)(rows)
    assert (type(rows[0]), rows) == (type(expected), [expected])


def test_a_list_that_is_replaced_in_a_dict_is_left_alone(library):
    row = [5, 6]
    table = {"a": row}
    library.reset(table, "a")
    assert (row, table) == ([5, 6], {"a": [0, 0]})


def test_a_fraction_that_is_not_touched_stays_one(library):
    third = Fraction(1, 3)
    numbers, table = [third, 1], {"a": third, third: 1, "b": 1}
    library.bump(numbers, 2)
    library.bump(table, "b")
    assert (numbers, table) == ([third, 2], {"a": third, third: 1, "b": 2})


def test_rows_of_lists_stay_lists(library):
    matrix = [[1.0, 2.0], [3.0, 4.0]]
    held = matrix[0]
    library.halve(matrix)
    assert (held, [type(row) for row in matrix], matrix) == ([1, 2], [list, list], [[0.5, 1], [1.5, 2]])


@pytest.mark.parametrize("make", [list, np.array])
def test_row_operations_on_a_matrix_given_with_its_own_row(library, make):
    matrix = make([[1.0, 2.0], [3.0, 4.0]])
    library.eliminate(matrix, matrix[0])
    library.add_to(matrix, 2, matrix[1])
    assert [(type(row), list(row)) for row in matrix] == [(type(make([])), row) for row in ([1, 2], [0, -3])]


def test_a_view_of_a_replaced_row_cannot_be_written(library):
    matrix = np.zeros((2, 2))
    with pytest.raises(pseudo.PseudoError, match="overlap"):
        library.replace_then_write(matrix, matrix[0])
    assert not matrix.any()


@pytest.mark.parametrize("make", CONTAINERS)
def test_a_container_that_an_object_keeps_is_shared(library, make):
    numbers = make([1, 5])
    holder = library.holder(numbers)
    library.put(holder, 1, 77)
    assert entries(numbers) == [77, 5]
    numbers[2 if isinstance(numbers, dict) else 1] = 8
    assert library.read(holder, 2) == 8
    assert library.put_and_read(holder, numbers) == 42
    assert entries(numbers) == [40, 2]


@pytest.mark.parametrize("make", CONTAINERS)
def test_rows_that_an_object_keeps_are_shared(library, make):
    rows = make([[1, 2], [3, 4]])
    holder = library.holder(rows)
    library.put_in_row(holder, 2, 30)
    assert [list(row) for row in entries(rows)] == [[1, 2], [30, 4]]
    entries(rows)[0][1] = 20
    assert list(library.read(holder, 1)) == [1, 20]


def test_an_array_from_0_that_an_object_hands_back_is_shared(library):
    holder = library.own_holder()
    items = library.items(holder)
    library.bump(items, 2)
    assert library.read(holder, 2) == 5
    library.put(holder, 0, 7)
    assert items == [7, 1, 5] and library.items(holder) is items


def test_an_array_is_let_go_with_the_object_that_kept_it(library):
    numbers = np.zeros(2)
    watcher = weakref.ref(numbers)
    library.holder(numbers)
    del numbers
    for _ in range(3):
        library.read(library.own_holder(), 1)
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    "passed_on",
    [
        lambda edges: edges,
        lambda edges: edges.copy(),
        lambda edges: edges[:2],
        lambda edges: edges[edges[:, 0] < 3],
        lambda edges: edges.tolist(),
        lambda edges: pickle.loads(pickle.dumps(edges)),
    ],
)
def test_an_array_of_tuples_is_tuples_when_given_back(engine, passed_on):
    making = source("E ← []\nfor i ← 1 to 2 do append(E, (i, i + 0.5))\nreturn E")
    edges = passed_on(pseudo.run(making, engine=engine)["E"])
    first = pseudo.run(source("x ← E[1]\nreturn x"), {"E": edges})["x"]
    assert (first, type(first[0])) == ((1, 1.5), int)


def test_a_column_of_tuples_is_an_array():
    edges = pseudo.run(source("E ← [(1, 2), (3, 4)]\nreturn E"))["E"]
    for column in (edges[:, 0], edges.T[0], edges.min(axis=1)):
        assert pseudo.run(source("return A"), {"A": column})["A"].tolist() == [1, 3]


def test_a_call_that_only_links_objects_looks_at_no_kept_container(library, monkeypatch):
    looks = []
    monkeypatch.setattr("pseudo.api.kept_copies.KeptCopies.after_call", lambda *_: looks.append(1))
    arrays = [np.zeros(2) for _ in range(200)]
    holders = [library.holder(each) for each in arrays]
    assert len(looks) < 10
    arrays[5][0] = 3
    assert library.read(holders[5], 1) == 3
