"""Python receives the same types and the same objects from either engine."""

import math
from fractions import Fraction

import numpy as np
import pytest

import pseudo
from pseudo.api.script import Script
from pseudo.engines.native.refusals import Unsupported
from pseudo.source import Source
from tests import cases
from tests.native.exactly import described

LIBRARY = """
parameter stock ← [5]
function Total(n)
    s ← 0
    for i ← 1 to n do s ← s + 0.5
    return s
function Least(A)
    infinity ← ∞
    best ← infinity
    for each a ∈ A do best ← min(best, a + 1)
    return best
function Pair(n)
    best ← nil
    mean ← 0
    for i ← 1 to n
        best ← i
        mean ← mean + 2 / n
    return best, mean
function Powers(n)
    return Σ_{k=0}^{n} 2^k
function Median(A)
    m ← length[A] div 2
    for i ← 1 to 2 do m ← m + 0
    return if odd(length[A]) then A[m + 1] else (A[m] + A[m + 1]) / 2
procedure Sort(A)
    for i ← 2 to length[A]
        for j ← i downto 2
            if A[j] < A[j - 1] then exchange A[j] ↔ A[j - 1]
procedure Halve-First(A)
    for i ← 1 to 1 do A[i] ← A[i] / 2
function Longer(A, B)
    return (if length[A] > length[B] then A else B), length[A]
function Row(M, i)
    M[i, 1] ← 0
    return M[i]
function Twice(n)
    row ← range(n)
    rows ← []
    append(rows, row)
    append(rows, row)
    return rows, row
function Copy-Unless-Short(A)
    return if length[A] < 2 then A else copy(A)
function Colour(n)
    return if n > 0 then RED else BLACK
function Take()
    for i ← 1 to 1 do stock[1] ← stock[1] - 1
    return stock[1]
function Heap(n)
    A ← range(n)
    for i ← 1 to n do heap-size[A] ← i
    return A
function Size(A)
    return heap-size[A]
"""
both_engines = pytest.mark.parametrize("engine", ["python", "native"])


def load(engine):
    return pseudo.load(cases.source(LIBRARY), engine=engine)


@pytest.fixture
def eager(monkeypatch):
    """A library on `auto` that tries the native engine first, as it does after a few long calls."""
    monkeypatch.setattr("pseudo.api.promotion.Promotion.allowance", lambda *_: 0)
    return load("auto")


@both_engines
def test_whole_numbers_keep_their_types(engine):
    library = load(engine)
    assert repr([library.total(1_000_000), library.total(0)]) == "[500000.0, 0.0]"
    assert repr([library.least([4, 2]), library.least([4.0, 2.0])]) == "[3, 3.0]"
    assert repr([library.pair(4), library.pair(0)]) == "[(4, 2.0), (None, 0.0)]"
    assert repr(library.powers(10)) == "2047"
    assert repr(library.median([1, 2])) == "1.5"


@both_engines
def test_entries_that_are_moved_keep_their_types(engine):
    numbers = [3, 2.0, math.inf, 1.5, 1]
    load(engine).sort(numbers)
    assert repr(numbers) == "[1, 1.5, 2.0, 3, inf]"


def test_a_type_that_native_code_cannot_tell_is_left_to_python(eager):
    numbers, twos, fractions = [4, 6], [2.0, 1, 2], [Fraction(1, 2), Fraction(1, 3)]
    eager.halve_first(numbers)
    eager.sort(twos)
    eager.sort(fractions)
    assert (
        repr([eager.median([1, 2, 3]), eager.median([1, 3]), numbers, twos])
        == "[2, 2.0, [2.0, 6], [1, 2.0, 2]]"
    )
    assert fractions == [Fraction(1, 3), Fraction(1, 2)]


def test_a_type_that_native_code_cannot_tell_is_refused():
    numbers = [4, 6]
    with pytest.raises(Unsupported, match="a result of 2 that might be an integer or a real"):
        load("native").halve_first(numbers)
    assert repr(numbers) == "[4, 6]"
    with pytest.raises(Unsupported, match="entries that are not of Python's own types"):
        load("native").sort([Fraction(1, 2), Fraction(1, 3)])


@both_engines
def test_the_callers_own_lists_come_back(engine):
    library, short, long, matrix = load(engine), [1], [1, 2], [[1, 2], [3, 4]]
    assert library.longer(short, long)[0] is long
    assert library.copy_unless_short(short) is short
    assert library.copy_unless_short(long) is not long
    rows = list(matrix)
    assert library.row(matrix, 2) is rows[1] is matrix[1]
    assert rows == [[1, 2], [0, 4]]
    ragged = [[1], [2, 3]]
    assert library.row(ragged, 1) is ragged[0]


@both_engines
def test_one_list_in_two_places_is_one_list(engine):
    rows, row = load(engine).twice(2)
    assert rows[0] is rows[1] is row == [0, 1]


@both_engines
def test_a_symbol_is_the_same_in_every_call(engine):
    library = load(engine)
    assert library.colour(1) is library.colour(2) is not library.colour(0)


def test_what_lasts_between_calls_keeps_them_in_python(eager):
    assert [eager.take(), eager.take()] == [4, 3]
    assert eager.size(eager.heap(3)) == 3
    with pytest.raises(Unsupported, match="may change or hand back an input of its file"):
        load("native").take()


def test_an_input_that_was_drawn_is_not_drawn_again(monkeypatch):
    program = cases.source("parameter x ← random()\nfunction Get()\n    return Σ_{i=1}^{2} x")
    monkeypatch.setattr("pseudo.api.promotion.Promotion.allowance", lambda *_: 0)
    library = pseudo.load(program, seed=1)
    assert library.get() == library.get() == pseudo.load(program, seed=1, engine="python").get()


def test_a_late_fault_leaves_the_callers_list_as_it_was_given(monkeypatch):
    monkeypatch.setattr("pseudo.api.engine_choice.REPLAY_SECONDS", 0.05)
    program = "procedure Fill(A)\n    for i ← 1 to 300000000 do A[1 + i div 100000000] ← i"
    numbers = [0, 0, 0]
    with pytest.raises(pseudo.PseudoError, match="out of bounds"):
        pseudo.load(cases.source(program), engine="native").fill(numbers)
    assert numbers == [0, 0, 0]


RESULTS = """
total ← 0
for i ← 1 to 4 do total ← total + 0.5
T[1] ← 0
T[7] ← total
distance ← filled(∞, 2)
distance[1] ← i
written ← [1, 2.5]
zero ← 0
if i < 0 then zero ← 0.5
product ← -zero * 2.5
same ← distance
M ← [[1, 2], [3, 4]]
row ← M[2]
part ← relu(i)
return total, T, distance, written, product, same, M, row, part
"""


@both_engines
def test_the_results_of_a_run(engine):
    result = pseudo.run(cases.source(RESULTS), engine=engine)
    distance, row = [5, math.inf], [3, 4]
    expected = [2.0, {1: 0.0, 7: 2.0}, distance, [1, 2.5], 0.0, distance, [[1, 2], row], row, 5.0]
    assert described([result.plain(name) for name in result]) == described(expected)


@both_engines
def test_a_given_matrix_of_integers_and_infinities_gives_integers(engine):
    script = pseudo.Script(cases.source("d ← ∞\nfor each w ∈ W do d ← min(d, w + 1)\nreturn d"))
    found = [script.run({"W": weights}, engine=engine)["d"] for weights in ([math.inf, 2], [2, 7.5])]
    assert repr(found) == "[3, 3.0]"


@pytest.mark.parametrize("length", [0, 3, 1000])
def test_a_vector_is_one_array_however_it_is_asked_for(length):
    script = Script(
        Source(f"v ← -1.0 * filled(0.0, {length})\nw ← 0.5 + v\nsame ← w\nu ← w * 3\nreturn v, w, same, u")
    )
    python, native = (script.run(engine=engine) for engine in ("python", "native"))
    for name in python:
        assert described(native.raw[name]) == described(python.raw[name])
        assert described(native[name]) == described(python[name])
        assert native.text(name) == python.text(name)
        assert np.shares_memory(native[name], native.raw[name]) == bool(length)
    assert native.raw["w"] is native.raw["same"]
