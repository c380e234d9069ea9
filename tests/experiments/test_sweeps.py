"""What a sweep measures, and how it tells of runs that go wrong."""

import csv
import io
import json
import math
import random
import statistics

import numpy as np
import pytest

import pseudo
from pseudo.analysis import pipeline
from pseudo.api import batch
from pseudo.experiments.input_grids import typed_values
from pseudo.experiments.sweep_plots import plots_of

NOISY = pseudo.Source("parameter a ← 1.0\nparameter b ← 0\nx ← a · random() + b\nreturn x", "noisy.pseudo")
# It fails when its draw is below p, and otherwise diverges when the draw is above q.
RISKY = pseudo.Source(
    """parameter p ← 0.0
parameter q ← 1.0
u ← random()
A ← [u, u]
x ← A[if u < p then 3 else 1]
if u > q
   then x ← ∞
return x
""",
    "risky.pseudo",
)


def draws(runs, seed=0):
    return [random.Random((seed << 32) + run).random() for run in range(runs)]


def means(text, inputs=None, **options):
    return [row.mean for row in pseudo.sweep(pseudo.Source(text), inputs, **options)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1,0.2", ["0.1", "0.2"]),
        ("0:0.3:0.1", ["0.0", "0.1", "0.2", "0.3"]),
        ("1:3, 10", ["1", "2", "3", "10"]),
        ("1:−1:-1", ["1", "0", "-1"]),
        ("0:1:0.4", ["0.0", "0.4", "0.8"]),
        ('[1, 2],f(3, 4)，"a,b"', ["[1, 2]", "f(3, 4)", '"a,b"']),
        ("gym:FrozenLake-v1", ["gym:FrozenLake-v1"]),
    ],
)
def test_typed_values(text, values):
    assert typed_values("x", text) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1:0:1", "never reach"),
        ("0:1:0", "never reach"),
        ("0:0.5", "needs a step"),
        ("1,", "empty"),
        ("0:1e99", "at most"),
    ],
)
def test_values_that_make_no_sense(text, message):
    with pytest.raises(pseudo.PseudoError, match=message):
        typed_values("x", text)


def test_settings_share_their_draws():
    swept = pseudo.sweep(NOISY, {"a": np.array([1, 2]), "b": range(2)}, runs=20, seed=3)
    assert [row.inputs for row in swept] == [{"a": a, "b": b} for a in (1, 2) for b in (0, 1)]
    for row in swept:
        expected = [row.inputs["a"] * u + row.inputs["b"] for u in draws(20, seed=3)]
        assert list(row.values) == expected
        assert row.mean == pytest.approx(statistics.mean(expected))
        assert row.se == pytest.approx(statistics.stdev(expected) / math.sqrt(20))
    assert swept.where(a=2, b=1) == [swept[3]]


def test_a_run_can_be_repeated_alone():
    row = pseudo.sweep("td0", {"alpha": 0.3, "episodes": 5}, runs=3)[0]
    assert row.measure == "mean(errors)"
    assert row.values[2] == pytest.approx(
        pseudo.run("td0", {"α": 0.3, "episodes": 5}, seed=2)["errors"].mean()
    )


def test_a_program_compiles_once(monkeypatch):
    made, analyse = [], pipeline.analyse
    monkeypatch.setattr(pipeline, "analyse", lambda *given: made.append(1) or analyse(*given))
    pseudo.sweep(NOISY, {"a": [1, 2.5, 3], "b": [0, 1]}, runs=2, measure="x", engine="python")
    assert len(made) == 1


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ('x ← 2\ny ← 3\ns ← "a"', {}, [2, 3]),
        ("x ← 2\nprint x", {"measure": "x²"}, [4]),
        ("F(n) ≐ 2n\nreturn F(4)", {}, [8]),
        ("x ← 2\nif x > 1\n   then return x\nx ← 5\nreturn x", {"measure": ["x + 1", "x > 2"]}, [3, 0]),
        ("θ ← 2\nreturn θ", {"measure": "theta + 2θ"}, [6]),
        ('o ← new object\no.x ← 4\nx ← "text"\nreturn o.x', {"measure": "x + o.x"}, [8]),
        ("A ← [1, 2, 3]\nreturn A", {"measure": "Σ_{i=2}^{3} A[i]"}, [5]),
    ],
)
def test_measures(text, options, expected):
    assert means(text, **options) == expected


@pytest.mark.parametrize(
    ("program", "inputs", "options", "message"),
    [
        ("td0", {}, {"measure": "mean(erors)"}, "did you mean errors"),
        ("sarsa", {}, {"measure": "Q"}, r"flatten\(Q\)"),
        ("td0", {"alhpa": 1}, {}, "no input named alhpa"),
        ("td0", {"α": 1, "alpha": 1}, {}, "given twice"),
        ("td0", {"α": []}, {}, "no values"),
        (NOISY, {"a": range(1000), "b": range(1000)}, {}, "at most 100,000 settings"),
        (NOISY, {}, {"runs": 10**12}, "number of runs"),
        (NOISY, {}, {"seed": -1}, "seed"),
        (pseudo.Source('print "hello"'), {}, {}, "no number among"),
    ],
)
def test_refusals(program, inputs, options, message):
    with pytest.raises(pseudo.PseudoError, match=message):
        pseudo.sweep(program, inputs, **options)


def test_inputs_are_not_measured():
    assert means("x ← 2n", {"n": [1, 2]}) == [2, 4]


def test_vectors_keep_their_indices_and_lengths():
    text = "A ← filled(1.0, 0…random(0, 1))\nreturn A"
    (row,) = pseudo.sweep(pseudo.Source(text), runs=30)
    assert row.index == range(2)
    assert list(row.mean) == [1, 1]
    assert list(row.counts) == [30, sum(u >= 0.5 for u in draws(30))]
    assert row.diverged == 0


def test_several_files_take_the_inputs_that_they_have():
    swept = pseudo.sweep(["td0", "n_step_td"], {"α": 0.2, "n": [1, 3], "episodes": 4}, runs=3)
    assert [(row.program, row.inputs.get("n")) for row in swept] == [
        ("td0", None),
        ("n_step_td", 1),
        ("n_step_td", 3),
    ]
    assert swept[0].mean == pytest.approx(swept[1].mean)


def test_files_as_values():
    swept = pseudo.sweep(
        "td0", {"env": ["random_walk(3)", "random_walk(5)"], "episodes": 1}, runs=1, measure="length[V]"
    )
    assert [row.mean for row in swept] == [3, 5]


def test_gymnasium_runs_are_seeded():
    def steps():
        return list(
            pseudo.sweep("sarsa", {"env": "gym:FrozenLake-v1", "episodes": 5}, runs=4, measure="sum(steps)")[
                0
            ].values
        )

    assert steps() == steps()
    assert len(set(steps())) > 1


@pytest.mark.parametrize("engine", ["python", "native"])
def test_failed_and_diverged_runs_are_counted_and_spoil_the_mean(engine):
    sound, failing, diverging = pseudo.sweep(RISKY, [{}, {"p": 0.3}, {"q": 0.6}], runs=50, engine=engine)
    assert (sound.failed, sound.diverged, sound.mean) == (0, 0, pytest.approx(statistics.mean(draws(50))))
    assert (failing.failed, failing.diverged) == (sum(u < 0.3 for u in draws(50)), 0)
    assert math.isnan(failing.mean)
    assert failing.mean_of_rest == pytest.approx(statistics.mean(u for u in draws(50) if u >= 0.3))
    assert (diverging.failed, diverging.diverged) == (0, sum(u > 0.6 for u in draws(50)))
    assert diverging.mean == math.inf


def test_a_fault_is_explained_once(monkeypatch):
    replays, run_on = [], batch.run_on
    monkeypatch.setattr(batch, "run_on", lambda *given: replays.append(1) or run_on(*given))
    (fault,) = pseudo.sweep(RISKY, {"p": 0.3}, runs=500, engine="native").faults
    assert (fault.runs, fault.seed) == (sum(u < 0.3 for u in draws(500)), 1)
    with pytest.raises(pseudo.PseudoError) as alone:
        pseudo.run(RISKY, fault.inputs, seed=fault.seed)
    assert fault.message == str(alone.value)
    assert len(replays) == 1


def test_a_run_too_big_for_machine_integers_moves_to_python(monkeypatch):
    monkeypatch.setattr("pseudo.api.promotion.LONG_RUN", 0)
    text = "parameter n ← 1\nx ← 1\nfor i ← 1 to n\n    do x ← 3x\nreturn x mod 1000"
    swept = pseudo.sweep(pseudo.Source(text), {"n": [5, 100]})
    assert swept.engines == ["native"]
    assert [row.mean for row in swept] == [243, 3**100 % 1000]


def test_a_short_sweep_stays_on_python():
    assert pseudo.sweep(NOISY, runs=2).engines == ["python"]


def test_the_time_limit_ends_only_the_run():
    text = "parameter n ← 0\nwhile n > 0\n    do x ← 1\nreturn n"
    ending, endless = pseudo.sweep(
        pseudo.Source(text), {"n": [0, 1]}, runs=2, time_limit=0.2, engine="python"
    )
    assert (ending.mean, endless.failed) == (0, 2)


def test_csv_and_json():
    program = pseudo.Source('parameter s ← "a"\nparameter runs ← 1\nx ← −runs\nreturn x', "=cmd.pseudo")
    swept = pseudo.sweep(program, {"s": ["=1+1", "@x,\ny"], "runs": -2}, measure="−x")
    rows = list(csv.DictReader(io.StringIO(swept.csv())))
    assert [row["s"] for row in rows] == ["'=1+1", "'@x,\ny"]
    assert [rows[0][name] for name in ("program", "input runs", "runs", "mean", "se")] == [
        "'=cmd",
        "-2",
        "1",
        "-2.0",
        "",
    ]
    assert json.loads(swept.json())["rows"][0]["s"] == "=1+1"
    risky = json.loads(pseudo.sweep(RISKY, {"p": 0.3, "q": 0.6}, runs=9).json(), parse_constant=pytest.fail)
    assert risky["rows"][0]["mean"] is None
    assert risky["faults"][0]["runs"] == risky["rows"][0]["failed"] > 0


def test_the_plot_has_a_line_for_each_other_setting():
    swept = pseudo.sweep(NOISY, {"b": [0, 1], "a": [3, 1, 2]}, runs=2)
    (plot,) = plots_of(swept)
    assert (plot.x_label, [(line.label, line.x) for line in plot.series]) == (
        "a",
        [("b = 0", (1, 2, 3)), ("b = 1", (1, 2, 3))],
    )
    assert plots_of(swept, "b")[0].x_label == "b"


def test_a_mean_that_blew_up_goes_off_the_scale():
    text = "parameter a ← 1\nx ← if a = 4 and random() < 0.2 then 1e30 else a\nreturn x"
    swept = pseudo.sweep(pseudo.Source(text), {"a": range(1, 5)}, runs=10)
    assert str(swept).endswith("some runs are diverging; the median is 4")
    (plot,) = plots_of(swept)
    assert plot.y_limits == pytest.approx((0.8, 3.2))


def test_the_command(pseudo_main, tmp_path):
    (tmp_path / "risky.pseudo").write_text(RISKY.text, encoding="utf-8")
    done = pseudo_main(
        "sweep", "risky.pseudo", "p=0,", "0.3", "--runs", 10, "--csv", "out.csv", "-o", "out.svg"
    )
    assert done.returncode == 0
    assert "4 failed; the rest average" in done.stdout
    assert "risky with p = 0.3 and --seed 1" in done.stderr
    assert "risky.pseudo:5:" in done.stderr
    assert (
        (tmp_path / "out.csv").read_text(encoding="utf-8").startswith("program,p,measure,mean,se,runs,failed")
    )
    assert "<svg" in (tmp_path / "out.svg").read_text(encoding="utf-8")
    assert json.loads(pseudo_main("sweep", "risky", "--runs", 2, "--json").stdout)["runs"] == 2


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("α=1", 2),
        ("td0 α=", 2),
        ("td0 --runs 0", 2),
        ("td0 α=2 --runs 2", 1),
        ("td0 -o a.bmp", 2),
        ("td0 --x β", 1),
        ("td0 --csv a --save a", 1),
    ],
)
def test_the_exit_status(pseudo_main, words, status):
    assert pseudo_main("sweep", *words.split()).returncode == status
