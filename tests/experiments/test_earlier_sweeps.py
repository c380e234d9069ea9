"""Sweeps that the first release saved. Each `.txt` in `released` is what that release showed."""

import shutil
from pathlib import Path

import pytest

from pseudo.analysis.files import shipped

RELEASED = Path(__file__).with_name("released")
COMMANDS = {
    "planning": "sweep value_iteration policy_iteration gamma=0.9,1",
    "two_defaults": "sweep td0 q_learning episodes=3 alpha=0.1,0.5 --runs 2",
    "own_variable": "sweep q_learning episodes=3 initial=0,1 --runs 2 --measure returns --measure run.time",
    "own_file": "sweep mine episodes=3 env=cliff,windy_gridworld --runs 2",
    "figure": "figure example-6.4",
}


@pytest.fixture
def reopen(pseudo_main, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)

    def reopen(name, *more, command=None):
        done = pseudo_main(*(command or COMMANDS[name]).split(), "--save", f"{name}.sweep", *more)
        assert (tmp_path / f"{name}.sweep").read_bytes() == (RELEASED / f"{name}.sweep").read_bytes()
        return done

    return reopen


@pytest.fixture
def rewrite(monkeypatch, tmp_path):
    """Puts another text in the place of a shipped file, as a later release may."""

    def rewrite(name, text):
        (folder := tmp_path / "later").mkdir(exist_ok=True)
        (path := folder / f"{name}.pseudo").write_text(text, encoding="utf-8")
        monkeypatch.setitem(shipped(), name, path)

    return rewrite


def shown_by_the_release(name):
    return (RELEASED / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_it_shows_the_table_and_plot_that_the_release_did(reopen, name):
    done = reopen(name)
    assert (done.returncode, done.stdout) == (0, shown_by_the_release(name))


def test_it_saves_a_picture_and_numbers(reopen, tmp_path):
    assert reopen("two_defaults", "-o", "a.svg", "--csv", "a.csv").returncode == 0
    assert "<!-- mean(returns) -->" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "q_learning,3,0.5,mean(returns),-751" in (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_a_measure_may_name_a_variable_that_is_gone(reopen, rewrite):
    rewrite("q_learning", "parameter episodes ← 1\nparameter initial ← 0.0\nparameter more ← 1\nreturn 0")
    assert reopen("own_variable").stdout == shown_by_the_release("own_variable")


def test_the_default_measures_and_number_of_runs_are_those_that_were_saved(reopen, rewrite):
    for name in ("value_iteration", "policy_iteration"):
        rewrite(name, "parameter γ ← 1.0\nV, policy ← [1.0], [1]\nscore ← random()\nreturn V, policy, score")
    assert reopen("planning").stdout == shown_by_the_release("planning")


def test_no_run_is_added(reopen):
    done = reopen("two_defaults", "--runs", 3)
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot add runs to two_defaults.sweep" in done.stderr
    assert "give --runs 2" in done.stderr


def test_fewer_runs_can_be_drawn(reopen):
    assert "4 runs had been saved" in reopen("two_defaults", "--runs", 1).stderr


def test_an_interrupted_sweep_shows_the_runs_that_every_setting_has(pseudo_main, tmp_path):
    header, first, *_ = (RELEASED / "own_file.sweep").read_text(encoding="utf-8").splitlines(keepends=True)
    shutil.copy(RELEASED / "mine.pseudo", tmp_path)
    words = *COMMANDS["own_file"].split(), "--save", "a.sweep"
    (tmp_path / "a.sweep").write_text(header + first, encoding="utf-8")
    assert "fix: save under another name" in pseudo_main(*words).stderr
    (tmp_path / "a.sweep").write_text(header + '{"first":0,"runs":[[-5.0],[-7.0],[-9.0]]}', encoding="utf-8")
    assert "give --runs 1" in pseudo_main(*words).stderr
    assert "windy_gridworld             -7" in pseudo_main(*words, "--runs", 1).stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("episodes=3", "episodes=4", "inputs have changed"),
        ("--runs", "--seed 1 --runs", "seed was 0"),
        ("--runs", "--measure steps --runs", "measure was mean(returns)"),
    ],
)
def test_another_sweep_does_not_get_its_runs(reopen, old, new, message):
    assert message in reopen("own_file", command=COMMANDS["own_file"].replace(old, new)).stderr


def test_an_edit_to_ones_own_file_is_no_upgrade(reopen, tmp_path):
    with (tmp_path / "mine.pseudo").open("a", encoding="utf-8") as file:
        file.write("△ edited\n")
    assert "program has changed" in reopen("own_file").stderr
