"""The report on a learning or planning run."""

import json
import re
from pathlib import Path

import pytest

import pseudo


@pytest.fixture
def report(pseudo_main):
    def report(*words):
        done = pseudo_main("run", *words, "--seed", 1, "--engine", "python")
        assert (done.returncode, done.stderr) == (0, "")
        assert max(map(len, done.stdout.splitlines())) <= 80
        assert "\x1b" not in done.stdout
        return done.stdout

    return report


def test_only_a_tolerance_that_is_set_is_shown(report):
    assert "tolerance" not in report("td0", "episodes=2")
    assert "tolerance = 0.5" in report("td0", "episodes=2", "tolerance=0.5")


def test_prediction_shows_inputs_values_error_and_curve(report):
    text = report("td_lambda", "episodes=10", "alpha=0.1")
    result = pseudo.run("td_lambda", {"episodes": 10, "alpha": 0.1}, seed=1, engine="python")
    for setting in ("env = random_walk(19)", "α = 0.1", "λ = 0.8", "seed = 1"):
        assert setting in text
    rows = re.findall(r"^ +(\d+) +(\S+) +(\S+) +\S+$", text, re.M)
    assert [int(state) for state, _, _ in rows] == list(range(19))
    assert [float(value) for _, value, _ in rows] == pytest.approx(result["V"], abs=5e-4)
    assert [float(true) for _, _, true in rows] == pytest.approx(result["true_V"], abs=5e-4)
    assert f"RMS error after 10 episodes: {result['errors'][-1]:.4g}" in text
    assert re.search("[⠁-⣿]", text)
    assert "No episode was cut off" in text
    assert "diverged" not in text


def test_a_grid_world_shows_values_and_arrows_on_its_map(report, tmp_path):
    text = report("value_iteration", "--plot", "out.svg")
    assert "\n      G -1.000 -2.000 -3.000\n" in text
    arrows = [line.split() for line in text.partition("\npolicy\n")[2].splitlines()[:4]]
    assert arrows == [
        ["G", "←", "←", "↓←"],
        ["↑", "↑←", "↑→↓←", "↓"],
        ["↑", "↑→↓←", "→↓", "↓"],
        ["↑→", "→", "→", "G"],
    ]
    assert "Of tied actions, the policy's comes first." in text
    assert "<!-- policy -->" in (tmp_path / "out.svg").read_text(encoding="utf-8")


def test_tied_stakes_are_listed_after_the_one_taken(report):
    gambler = Path(__file__).parents[1] / "algorithms" / "gambler.pseudo"
    text = report("policy_iteration", f"env={gambler}")
    assert re.search(r"^ +53 +0\.4\d+ +47, 0, 3, 48…50$", text, re.M)
    assert re.search(r"^ +0 +0\.0+ +0, 1…50$", text, re.M)


@pytest.mark.parametrize(
    ("row", "action", "shown"),
    [
        ("[0.3, 0.1, 0.1 + 0.2]", 3, "3, 1"),
        ("[0.3, 0.1, 0.3001]", 3, "3"),
        ("[0.3, 0.1, 0.3]", 2, "2"),
        (str([1, 0] * 40), 1, "1, 3, 5, 7, .* and more"),
    ],
)
def test_ties_in_learned_values_are_shown(report, tmp_path, row, action, shown):
    program = f"Q ← [{row}]\npolicy ← [{action}]\nreturn Q, policy"
    (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
    assert re.search(f"  {shown}$", report("p.pseudo"), re.M)


def test_cut_off_episodes_are_counted_and_a_large_table_is_sampled(report):
    text = report("td0", "env=random_walk(1000)", "episodes=3", "limit=7")
    assert "3 of 3 episodes were cut off at limit = 7 steps." in text
    assert "This is 16 of 1,000 states" in text
    assert re.search(r"^ +999 ", text, re.M)


def test_exploding_values_are_called_divergence(report, pseudo_main):
    words = ["td_lambda", "alpha=1", "lambda=1", "episodes=10"]
    assert "The run diverged: V has grown to" in report(*words)
    done = pseudo_main("run", *words, "--seed", 1, "--engine", "python", "--json")
    assert len(json.loads(done.stdout)["V"]) == 19
    assert "The run diverged" in done.stderr


@pytest.mark.parametrize(
    ("program", "phrases"),
    [
        ("V ← [1, ∞, ∞ − ∞]\nerrors ← [1, ∞]\nreturn V, errors", ["V is ∞ or NaN in 2 of 3 entries"]),
        ("V ← [1, 3]\ntrue_V ← [2, 2]\nnote ← 7\nreturn V, true_V, note", ["RMS error: 1\n", "note = 7"]),
        ("Q ← zeros(2, 30)\nreturns ← [1, 2]\nreturn Q, returns", ["Q[·, 1]", "of 30 actions"]),
        ('V ← [1, 2]\npolicy ← [9, 0.5]\nmap ← ["..."]\nreturn V, policy, map', ["  policy\n", "0.5\n"]),
        ("returns ← [1, 10^400]\nsteps ← [1, 1]\nV ← 3\nreturn V, returns, steps", ["V = 3", ": ∞"]),
    ],
)
def test_any_program_with_such_results_gets_a_report(report, tmp_path, program, phrases):
    (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
    text = report("p.pseudo")
    for phrase in phrases:
        assert phrase in text


def test_a_declared_table_shows_its_keys(report, tmp_path):
    lines = ["use random_walk", "parameter env ← random_walk(5)", "V ← filled(0.5, 0…4)", "seen ← new table"]
    text = "\n".join([*lines, "seen[1] ← 5", "seen[2] ← 6", "errors ← [0.5, 0.25]", "return V, errors, seen"])
    (tmp_path / "mine.pseudo").write_text(text, encoding="utf-8")
    shown = report("mine.pseudo")
    assert "seen = {1: 5, 2: 6}" in shown and "RMS" in shown
