"""`pseudo.run`, its inputs and its results."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pseudo
from pseudo.api.inputs import Typed
from tests.cases import source

DECLARED = source('parameter α ∈ (0, 1] ← 0.5\nparameter n ← 2\nparameter mode ← "a"\nreturn α, n, mode')


@pytest.mark.parametrize("name", ["α", "alpha", "\\alpha"])
def test_a_greek_input_has_an_english_name(name):
    assert pseudo.run(DECLARED, {name: 0.25})["alpha"] == 0.25


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("α", "2^-2", 0.25),
        ("α", "1", 1.0),
        ("n", "1e3", 1000),
        ("mode", "12", "12"),
        ("mode", "two words", "two words"),
    ],
)
def test_an_input_as_typed(name, typed, value):
    result = pseudo.run(DECLARED, {name: Typed(typed)})
    assert (result[name], type(result[name])) == (value, type(value))


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"alpah": 1}, "did you mean alpha"),
        ({"α": 2}, r"must be in \(0, 1\], but it is 2"),
        ({"α": "fast"}, "must be a number"),
        ({"α": 0.1, "alpha": 0.2}, "given twice"),
        ({"n": object()}, "cannot take a Python object"),
        ({"n": Typed("__import__('os')")}, "error"),
    ],
)
def test_a_bad_input(inputs, words):
    with pytest.raises(pseudo.PseudoError, match=words):
        pseudo.run(DECLARED, inputs)


def test_a_variable_that_is_read_first_can_be_supplied_and_no_other():
    program = source("x ← 1\nprint N + x\nN ← 0")
    lines = []
    pseudo.run(program, {"N": 2}, output=lines.append)
    assert lines == ["3"]
    with pytest.raises(pseudo.PseudoError, match="no input named x"):
        pseudo.run(program, {"x": 2})


def test_a_run_leaves_its_inputs_as_they_were():
    rows = [[1, 2], [3, 4]]
    assert pseudo.run(source("M[1, 1] ← M[2, 2]\nreturn M"), {"M": rows})["M"].tolist() == [[4, 2], [3, 4]]
    assert rows == [[1, 2], [3, 4]]


def test_results_are_numpy_arrays_that_lose_nothing():
    program = (
        'A ← [1, 2]\nbig ← [2^64, 1]\nmixed ← [2^60 + 1, 0.5]\nT[0] ← 1.5\nT[1] ← 2\nage["Li"] ← 3\nS ← {1}'
    )
    result = pseudo.run(source(program))
    assert isinstance(result["A"], np.ndarray) and result["T"].tolist() == [1.5, 2]
    assert (result["big"].tolist(), result["mixed"].tolist()) == ([2**64, 1], [2**60 + 1, 0.5])
    assert (result["age"], result["S"]) == ({"Li": 3}, {1})


def test_a_call_gives_the_value_and_the_arguments():
    program = source('function Take(A)\n    A[1] ← 0\n    return A[2]\nerror "not run"')
    result = pseudo.run(program, call="Take([5, 6])")
    assert (result["result"], result["A"].tolist()) == (6, [0, 6])


def test_the_chosen_seed_repeats_the_run():
    program = source("x ← random()")
    first = pseudo.run(program)
    assert pseudo.run(program, seed=first.seed)["x"] == first["x"]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_runs_in_threads_do_not_disturb_each_other(engine):
    script = pseudo.Script(source("s ← 0.0\nfor i ← 1 to 20000 do s ← s + random()\nreturn s"))
    alone = [script.run(seed=seed, engine=engine)["s"] for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda seed: script.run(seed=seed, engine=engine)["s"], range(8))) == alone


def test_a_local_file_wins_and_an_edit_is_seen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in (1, 2):
        (tmp_path / "part.pseudo").write_text(f"Value() ≐ {number}\n", encoding="utf-8")
        (tmp_path / "euclid.pseudo").write_text("use part\nx ← Value()\n", encoding="utf-8")
        assert dict(pseudo.run("euclid.pseudo")) == {"x": number}


@pytest.mark.parametrize(
    ("inputs", "fix"),
    [
        ({"env": "Taxi-v4"}, "env=gym:Taxi-v4"),
        ({"env": "maze.pseudo", "slip": 0.1}, "'maze.pseudo(slip = 0.1)'"),
    ],
)
def test_an_input_meant_for_an_environment(inputs, fix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.pseudo").write_text("parameter slip ← 0.0\n", encoding="utf-8")
    with pytest.raises(pseudo.PseudoError) as caught:
        pseudo.run("q_learning", inputs)
    assert fix in caught.value.diagnostics[0].fix


def test_a_repeated_run_sees_a_file_that_now_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.pseudo").write_text("use random_walk\nn ← random_walk(5).states\n", encoding="utf-8")
    assert pseudo.run("main")["n"] == 5
    (tmp_path / "random_walk.pseudo").write_text("parameter n ← 1\nstates ← 2n\n", encoding="utf-8")
    assert pseudo.run("main")["n"] == 10


def test_a_broken_environment_is_refused_every_time(tmp_path):
    (maze := tmp_path / "maze.pseudo").write_text("states ← (1\n", encoding="utf-8")
    script = pseudo.Script("td0")
    for _ in range(2):
        with pytest.raises(pseudo.PseudoError, match=r"maze\.pseudo:1:"):
            script.run({"env": maze})


def test_the_name_of_a_used_files_input_is_no_input():
    with pytest.raises(pseudo.PseudoError, match="no input named successors"):
        pseudo.run("q_learning", {"successors": 1})
