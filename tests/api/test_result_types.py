"""The Python type of a result follows from the program, and never from the data."""

import json

import numpy as np
import pytest

import pseudo
from tests.cases import source

COUNTING = """for each x ∈ A
    if x ∈ count then count[x] ← count[x] + 1 else count[x] ← 1
return count
"""
STARTS = ["", "count ← ∅\n", "count ← {}\n", "count ← new table\n"]
COUNTS = [([1, 3, 3], {1: 1, 3: 2}), ([1, 2, 2], {1: 1, 2: 2}), ([7], {7: 1}), ([], {}), (["a"], {"a": 1})]
both_engines = pytest.mark.parametrize("engine", ["python", "native"])


def counter(start):
    return source(
        "function Count(A)\n" + "".join(f"    {line}\n" for line in (start + COUNTING).splitlines())
    )


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize(("items", "counts"), COUNTS)
def test_a_counter_is_a_dict_by_every_route(start, items, counts, pseudo_main, tmp_path):
    result = pseudo.run(source(start + COUNTING), {"A": items})
    called = pseudo.run(counter(start), call=f"Count({json.dumps(items)})")
    for found in (
        result["count"],
        result.plain("count"),
        called["result"],
        pseudo.load(counter(start)).count(items),
    ):
        assert (type(found), found) == (dict, counts)
    (tmp_path / "count.pseudo").write_text(start + COUNTING, encoding="utf-8")
    written = pseudo_main("run", "count.pseudo", f"A={json.dumps(items)}", "--json").stdout
    assert json.loads(written) == {"count": {str(key): count for key, count in counts.items()}}


@pytest.mark.parametrize(("items", "counts"), COUNTS[:4])
def test_a_counter_is_a_dict_natively(items, counts):
    assert pseudo.run(source(STARTS[1] + COUNTING), {"A": items}, engine="native")["count"] == counts
    assert pseudo.load(counter(""), engine="native").count(items) == counts


def test_a_counter_of_an_empty_default_or_of_empty_words_is_a_dict():
    assert pseudo.run(source("parameter A ← []\n" + COUNTING))["count"] == {}
    initials = 'first ← ∅\nfor each word ∈ A do first[word[1] + "."] ← word\nreturn first'
    assert pseudo.run(source(initials), {"A": []})["first"] == {}


@pytest.mark.parametrize("table", [{}, {1: 5, 2: 6}, {(1, 1): 2}])
def test_a_dict_comes_back_a_dict(table):
    found = pseudo.run(source("return T"), {"T": table})["T"]
    assert (type(found), found) == (dict, table)


@pytest.mark.parametrize(
    ("program", "entries", "firsts"),
    [
        ("for i ← 1 to n do T[i] ← i", [1, 2, 3], [1]),
        ("for i ← n downto 0 do T[i + 2] ← i", [0, 1, 2, 3], [2]),
        ("T[0] ← 0\nT[1] ← 1\nfor i ← 2 to n do T[i] ← T[i − 1] + T[i − 2]", [0, 1, 1, 2], [0]),
        (
            "for i ← 1 to n\n  if i = 2 then T[i] ← 0 else T[i] ← 1\nif n > 0 then T[n] ← T[n] + 4",
            [1, 0, 5],
            [1],
        ),
        ("for j ← 1 to n\n  T[j] ← 0\n  for i ← 1 to j do T[j] ← i", [1, 2, 3], [1]),
        ("k ← 1\nfor i ← 1 to n\n  if i ≠ 2\n    T[k] ← i\n    k ← k + 1", [1, 3], [1]),
        ("k ← 0\nwhile k < n\n  k ← k + 1\n  T[k] ← k", [1, 2, 3], [1]),
        (
            "for i ← 1 to n − 2 do T[i, 0] ← 0\nfor j ← 0 to n do T[0, j] ← 0\n"
            "for i ← 1 to n − 2\n  for j ← 1 to n do T[i, j] ← j",
            [[0, 0, 0, 0], [0, 1, 2, 3]],
            [0, 0],
        ),
    ],
)
def test_a_table_that_the_program_shows_to_be_dense_is_an_array(program, entries, firsts):
    script = pseudo.Script(source(program + "\nreturn T"))
    result = script.run({"n": 3})
    assert (result["T"].tolist(), result.plain("T"), result.first_indices("T")) == (entries, entries, firsts)
    assert type(script.run({"n": 0})["T"]) is type(result["T"])


@pytest.mark.parametrize(
    "program",
    [
        "for i ← 1 to n\n  if i ≠ 7 then T[i] ← 1",
        "for i ← 1 to n\n  if i = 7 then continue\n  T[i] ← 1",
        "T[1] ← 1\nT[n] ← 1",
        "T[1] ← 1\nfor i ← n to 3 do T[i] ← 1",
        "for i ← 1 to n do T[i * i − 2 * (i − 1)] ← 1",
        "for i ← 1 to n do T[i, 1] ← 1\nremove(T, (7, 1))",
        "for i ← 1 to n − 1\n  for j ← i to n do T[i, j] ← 1",
        "for i ← 1 to n − 1 do T[i, i] ← 1",
        "for i ← 1 to n do T[i] ← 1\nn ← n − 1\nT[n + 1] ← 1",
        "k ← 1\nwhile k ≤ n\n  if k ≠ 7 then T[k] ← 1\n  k ← k + 1",
        "procedure Put(U, k)\n  U[k] ← 1\nT[1] ← 1\nPut(T, n)",
    ],
)
def test_a_table_that_only_happens_to_be_dense_is_a_dict(program):
    assert type(pseudo.run(source(program + "\nreturn T"), {"n": 2})["T"]) is dict


def test_a_dense_table_is_a_list_from_a_procedure_and_in_json(pseudo_main, tmp_path):
    text = "function Squares(n)\n    for i ← 0 to n do T[i] ← i²\n    return T\n"
    assert pseudo.load(source(text)).squares(2) == [0, 1, 4]
    (tmp_path / "squares.pseudo").write_text(text, encoding="utf-8")
    assert json.loads(pseudo_main("run", "squares", "--call", "Squares(2)", "--json").stdout)["result"] == [
        0,
        1,
        4,
    ]


@both_engines
@pytest.mark.parametrize(
    ("program", "dtype", "entries"),
    [
        ("A ← []\nfor i ← 1 to n do Append(A, i)", int, [1, 2]),
        ("A ← ∅\nfor i ← 1 to n do Append(A, i / 2)", float, [0.5, 1]),
        ("A ← filled(∞, n)\nfor i ← 1 to n do A[i] ← i", float, [1, 2]),
        ("A ← filled(true, n)", bool, [True, True]),
        ("A ← []\nfor i ← 1 to n do Append(A, (i, 5))", int, [[1, 5], [2, 5]]),
        ("A ← filled(1, n, 1)", int, [[1], [1]]),
    ],
)
def test_an_array_of_numbers_has_one_type_however_long(engine, program, dtype, entries):
    script = pseudo.Script(source(program + "\nreturn A"))
    full, empty = (script.run({"n": n}, engine=engine)["A"] for n in (2, 0))
    assert isinstance(full, np.ndarray) and (full.dtype, full.tolist()) == (dtype, entries)
    assert (type(empty), empty.dtype, empty.ndim, empty.size) == (type(full), dtype, full.ndim, 0)


@pytest.mark.parametrize(
    ("program", "entries"),
    [
        ("A ← [1, 1 << 40n]", [1, 2**80]),
        ("A ← [0.5, (1 << 30n) + 1]", [0.5, 2**60 + 1]),
        ("let A[1…2] be a new array\nA[1] ← 5\nif n < 2 then A[2] ← 6", [5, None]),
    ],
)
def test_entries_that_numpy_has_no_number_for_are_kept_as_objects(program, entries):
    usual, unusual = (pseudo.run(source(program + "\nreturn A"), {"n": n})["A"] for n in (1, 2))
    assert type(usual) is type(unusual) is np.ndarray and usual.dtype != object
    assert unusual.tolist() == entries


@pytest.mark.parametrize(
    ("program", "values"),
    [
        ("A ← []\nfor i ← 1 to n do Append(A, filled(0, i))", [[], [[0]], [[0], [0, 0]]]),
        ('A ← filled("a", n)', [[], ["a"], ["a", "a"]]),
        ("A ← ∅\nfor i ← 1 to n do A ← A ∪ {i}", [set(), {1}, {1, 2}]),
        ("A ← nil\nA ← ∅\nfor i ← 1 to n do A ← A ∪ {i}", [set(), {1}, {1, 2}]),
        ("A ← (n, filled(1, n))", [(0, []), (1, [1]), (2, [1, 1])]),
        ('A ← [1, 2]\nif n = 2 then A[2] ← "b"', [[1, 2], [1, 2], [1, "b"]]),
        ("A ← nil\nA ← filled(1, n)", [[], [1], [1, 1]]),
        ("A ← nil\nA ← ∅\nfor i ← 1 to n do Append(A, i)", [[], [1], [1, 2]]),
        ("T[1] ← 1\nT[n + 1] ← 1\nA ← nil\nA ← T", [{1: 1}, {1: 1, 2: 1}, {1: 1, 3: 1}]),
        ("A ← {({n}, 1)}", [{(frozenset([n]), 1)} for n in range(3)]),
    ],
)
def test_other_values_have_one_type(program, values):
    for n, expected in enumerate(values):
        found = pseudo.run(source(program + "\nreturn A"), {"n": n})["A"]
        assert (type(found), found) == (type(expected), expected)


@pytest.mark.parametrize(
    ("line", "empty"), [("Append(B, x)", np.ndarray), ("Append(B, str(x))", list), ("B ← B ∪ {x}", set)]
)
def test_an_empty_input_gives_the_type_that_a_full_one_does(line, empty):
    program = source(f"B ← ∅\nfor each x ∈ A do {line}\nreturn B")
    assert {type(pseudo.run(program, {"A": items})["B"]) for items in ([], [1])} == {empty}


def test_the_shipped_results_are_numpy_arrays():
    result = pseudo.run("td0", {"episodes": 2}, seed=0)
    assert all(
        isinstance(result[name], np.ndarray) and result[name].dtype == float for name in ("V", "errors")
    )
