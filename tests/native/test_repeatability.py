"""Under `auto`, neither the clock nor the cache changes what a program gives."""

import pytest

import pseudo
from pseudo.engines.agreement import may_round_differently
from tests import cases
from tests.native.exactly import results_of

# The least difference in a last digit grows until it shows in the first.
CHAOS = """
parameter n ← 1
function Churn(n)
    W ← zeros(24, 24)
    for i ← 1 to 24
        for j ← 1 to 24 do W[i, j] ← normal(0, 1)
    x ← ones(24)
    for t ← 1 to n
        x ← tanh(W · x)
        if t mod 250 = 0 and t ≤ 1000 then print x[1]
    return x[1]
last ← Churn(n)
return last
"""
SHORT, LONG = 1000, 1_000_000


def differs(program):
    return may_round_differently(
        pseudo.Script(cases.source(f"v ← [0.5, 2.0]\n{program}")).compile()[0].program
    )


@pytest.mark.parametrize(
    "line",
    ["v · v", "outer(v, v) · v", "‖v‖", "sum(2v)", "exp(v)", "tanh(v)", "sigmoid(v)", "ln(v)", "v ^ 0.3"],
)
def test_what_numpy_works_out_in_its_own_way(line):
    assert differs(f"print {line}")


@pytest.mark.parametrize(
    "line", ["[1, 2] · [3, 4]", "outer(v, v)", "v / 3 + sqrt(v)", "softmax(v)", "exp(v[1])"]
)
def test_what_has_one_right_result(line):
    assert not differs(f"print {line}")


def test_arithmetic_that_is_held_to_agree_does_so_to_the_last_bit():
    program = """
v ← zeros(3000)
for i ← 1 to 3000 do v[i] ← uniform(0.01, 9)
u ← sqrt(v) / 3 + v ⊙ v - (v mod 0.3) + (v div 0.7) + clip(v, 1, 2) + relu(2 - v) + abs(1 - v)
R ← []
for each x ∈ v
    append(R, (x ^ 0.5, x ^ -1, x ^ 2.0, x ^ 3, 2 ^ x, 10 ^ x, exp(x), ln(x), lg(x), log10(x), log(x, 3)))
    append(R, (sin(x), cos(x), tan(x), atan(x), asin(x / 9), acos(x / 9), tanh(x), sigmoid(x), atan2(x, 2),
               x mod 0.3, normal(x, 1)))
return u, R, mean(v), std(v), softmax(v), Σ_{x ∈ v} x
"""
    script = pseudo.Script(cases.source(program))
    assert not may_round_differently(script.compile()[0].program)
    assert results_of(script.run(seed=1, engine="native")) == results_of(script.run(seed=1, engine="python"))


def run(script, n, engine="auto"):
    lines = []
    result = script.run({"n": n}, seed=1, engine=engine, output=lines.append)
    return result.engine, lines, result["last"]


def test_a_run_goes_by_its_work_and_is_wholly_one_engines(tmp_path, monkeypatch):
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path))
    script = pseudo.Script(cases.source(CHAOS))
    short_and_cold, long_and_cold = run(script, SHORT), run(script, LONG)
    assert short_and_cold == run(script, SHORT) == run(script, SHORT, "python")
    assert long_and_cold == run(script, LONG) == run(script, LONG, "native")
    assert len(long_and_cold[1]) == 4


def test_the_command_prints_the_same_cold_and_warm(pseudo_command, tmp_path):
    (tmp_path / "chaos.pseudo").write_text(CHAOS, encoding="utf-8")
    words, cache = (
        ("run", "chaos.pseudo", "n=400000", "--seed", "1"),
        {"PSEUDO_CACHE": str(tmp_path / "cache")},
    )
    cold, warm = (pseudo_command(*words, env=cache) for _ in range(2))
    assert (cold.returncode, cold.stdout) == (0, warm.stdout)


def test_a_call_goes_by_its_work_and_not_by_the_calls_before_it():
    def calls(engine):
        library = pseudo.load(cases.source(CHAOS), engine=engine, seed=1, output=lambda _: None)
        return [library.churn(n) for n in (SHORT, SHORT if engine == "python" else LONG, SHORT)]

    python, native = calls("python"), calls("native")
    assert calls("auto") == [python[0], native[1], python[2]]


def test_a_sweep_goes_by_its_work_though_the_program_is_compiled():
    def sweep(runs):
        return pseudo.sweep(cases.source(CHAOS), {"n": SHORT}, runs=runs, measure="last", workers=1).engines

    assert [sweep(2), sweep(2000), sweep(2)] == [["python"], ["native"], ["python"]]


def test_lines_that_were_held_back_come_before_a_fault():
    lines = []
    with pytest.raises(pseudo.PseudoError, match=r"case\.pseudo:4:.*v\[3\] is out of bounds"):
        program = "v ← [0.5, 2.0]\nfor i ← 1 to 3\n    print v · v\n    x ← v[i]"
        pseudo.run(cases.source(program), output=lines.append)
    assert lines == ["4.25", "4.25", "4.25"]


@pytest.mark.parametrize("line", ["s ← {{i}}", "s ← f(i)"])
def test_a_long_run_that_only_python_can_take_does_everything_once(line, monkeypatch):
    monkeypatch.setattr("pseudo.api.promotion.LONG_RUN", 200)
    program, lines, calls = f"parameter f\nv ← [0.5]\nfor i ← 1 to 20\n    print i, v · v\n    {line}", [], []
    result = pseudo.run(cases.source(program), {"f": calls.append}, output=lines.append)
    assert (result.engine, lines) == ("python", [f"{i} 0.25" for i in range(1, 21)])
    assert calls == (list(range(1, 21)) if "f(" in line else [])


@pytest.mark.parametrize(
    "work",
    [
        "i ← 0\nwhile i < 500 do i ← i + 1",
        "s ← Σ_{i=1}^{500} i",
        "function F(n)\n    return if n = 0 then 0 else F(n - 1)\ns ← F(500)",
        "A ← range(500)\nfor i ← 1 to 2 do B ← sorted(A)",
    ],
)
def test_every_way_to_repeat_is_counted(work, monkeypatch):
    script = pseudo.Script(cases.source(f"v ← [0.5]\nx ← v · v\n{work}"))
    assert script.run().engine == "python"
    monkeypatch.setattr("pseudo.api.promotion.LONG_RUN", 400)
    assert pseudo.Script(script.file.source).run().engine == "native"
