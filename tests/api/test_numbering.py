"""A result that is given back as an input keeps its indices."""

import copy
import pickle

import numpy as np
import pytest

import pseudo
from pseudo.api.inputs import Typed
from tests.cases import source

GREEDY = """
use cliff
function Greedy-Return(Q)
    env ← cliff()
    S ← env.Start()
    G ← 0
    for t ← 1 to 100
        R, S, terminal ← env.Step(S, argmax_a Q[S, a])
        G ← G + R
        if terminal then break
    return G
"""
FIRSTS = source("return first_index(M), first_index(M[first_index(M)])")
FIRST = source("return first_index(M)")
KEEPING = [
    lambda M: M,
    lambda M: M.copy(),
    copy.copy,
    copy.deepcopy,
    lambda M: pickle.loads(pickle.dumps(M)),
    lambda M: M[:],
    lambda M: M[:1],
]
KEEPING_IN_NUMPY = [
    lambda M: 2 * M + 1,
    lambda M: np.ones(M.shape) - M,
    lambda M: np.maximum(M, M[0]),
    lambda M: np.where(M > 0, M, 0),
    lambda M: M.astype(np.float32),
    lambda M: M[:, :1],
    lambda M: M.tolist(),
    lambda M: M.round(2),
    np.copy,
]


def matrix(first, second):
    return pseudo.run(source(f"M ← filled(0.5, {first}…{first + 1}, {second}…{second + 1})"))


def firsts(value, program=FIRSTS, **options):
    return list(pseudo.run(program, {"M": value}, **options).values())


@pytest.fixture(scope="module")
def learned():
    return pseudo.run("q_learning", seed=0, engine="python")


@pytest.mark.parametrize("engine", ["python", "auto", "native"])
def test_a_learned_table_walks_the_cliff(learned, engine):
    for Q in (learned["Q"], learned.plain("Q")):
        assert pseudo.run(source(GREEDY + "G ← Greedy-Return(Q)"), {"Q": Q}, engine=engine)["G"] == -13
        assert pseudo.load(source(GREEDY), engine=engine).greedy_return(Q) == -13


@pytest.mark.parametrize("start", [(0, 0), (0, 1), (1, -2)])
@pytest.mark.parametrize("change", KEEPING + KEEPING_IN_NUMPY)
def test_what_numpy_makes_from_a_result(start, change):
    assert firsts(change(matrix(*start)["M"])) == list(start)


@pytest.mark.parametrize("start", [(0, 0), (0, 1), (1, -2)])
@pytest.mark.parametrize("change", KEEPING)
def test_what_python_makes_from_a_plain_result(start, change):
    assert firsts(change(matrix(*start).plain("M"))) == list(start)


def test_rows_columns_and_reductions():
    alike, unlike = matrix(0, 0)["M"], matrix(0, 5)["M"]
    for vector in (alike.max(axis=1), alike.argmax(axis=1), np.mean(alike, 0), np.concatenate(list(alike))):
        assert firsts(vector, FIRST) == [0]
    assert firsts(alike.T) == [0, 0]
    assert (firsts(unlike[1], FIRST), firsts(unlike[:, 1], FIRST)) == ([5], [0])
    assert type(alike.sum()) is type(np.mean(alike)) is type(alike[0, 0]) is np.float64


def test_indices_that_cannot_be_followed_are_asked_for():
    unlike = matrix(0, 1)["M"]
    for unclear in (unlike.T, unlike + matrix(2, 1)["M"]):
        with pytest.raises(pseudo.PseudoError, match="not clear where the indices"):
            firsts(unclear)
    assert firsts(pseudo.numbered(unlike.T, 1, 0)) == [1, 0]


def test_any_array_can_be_given_indices_or_lose_them():
    assert firsts(pseudo.numbered(np.zeros((2, 2)), 0, 3)) == firsts(pseudo.numbered([[1]], 0, 3)) == [0, 3]
    assert firsts(np.asarray(matrix(0, 0)["M"])) == [1, 1]
    assert firsts(Typed("zeros(0…1, 2…3)")) == [0, 2]
    with pytest.raises(pseudo.PseudoError, match="a dimension for each"):
        pseudo.numbered([1, 2], 0, 0)


def test_indices_that_only_the_run_can_tell():
    made = pseudo.run(source("M ← filled(7, n…n + 1)\nreturn M"), {"n": 4})["M"]
    program = source("x ← M[4] + first_index(M)\nM ← [1]\nreturn x")
    assert firsts(made, program) == [11]
    module = {}
    exec(pseudo.transpile(program, {"M": made}), module)
    assert module["main"]() == {"x": 11}


def test_an_array_from_a_procedure_keeps_its_indices_and_fields_and_takes_writes():
    library = pseudo.load(
        source("""
function Make()
    S ← zeros(0…2)
    top[S] ← 0
    return S
procedure Put(S, x)
    S[top[S]] ← x
    top[S] ← top[S] + 1
""")
    )
    stack = library.make()
    library.put(stack, 5)
    library.put(stack, 6)
    assert stack == [5, 6, 0]


def test_the_empty_index_gives_the_whole_array():
    assert pseudo.numbered(np.ones((2, 2)), 0, 0)[()].tolist() == [[1, 1], [1, 1]]
