"""An environment's mistakes are told in its own terms, not in those of the shipped files that meet them."""

import pytest

GOOD = "states ← 3\nactions ← 2\nStart() ≐ 0\nfunction Step(S, A)\n    return 0.5, S + 1, S = 1\n"


@pytest.fixture
def learn(pseudo_main, tmp_path):
    def run(text, algorithm="q_learning", *words):
        (tmp_path / "maze.pseudo").write_text(text, encoding="utf-8")
        return pseudo_main("run", algorithm, "env=maze.pseudo", *words)

    return run


@pytest.mark.parametrize(
    ("right", "wrong", "opening", "phrase"),
    [
        ("Start() ≐ 0", "", "error: maze.pseudo has no function Start()", "the first state"),
        ("states ← 3", "states ← 2.5", "error: in maze.pseudo, states is 2.5", "the number of"),
        ("≐ 0", "≐ [1, 1]", "maze.pseudo:3:1: error: Start() returns [1, 1]", "a tuple"),
        (", S = 1", "", "maze.pseudo:4:10: error: Step(0, 0) returns (0.5, 1)", "three values"),
        ("0.5, S + 1", "S + 1, 0.5", "maze.pseudo:4:10:", "0.5 is no state"),
        ("S = 1", "0", "maze.pseudo:4:10:", "true or false"),
        ("S = 1", "S = 5", "maze.pseudo:4:10: error: Step(2, ", "they are 0…2"),
    ],
)
def test_a_breach_of_the_protocol_is_named(learn, right, wrong, opening, phrase):
    done = learn(GOOD.replace(right, wrong))
    assert done.returncode == 1
    assert done.stderr.startswith(opening) and phrase in done.stderr


def test_a_sound_environment_is_not_blamed(learn):
    assert learn(GOOD).returncode == 0
    assert "planning needs a model" in learn(GOOD, "value_iteration").stderr.partition("\n")[0]
    assert "must be in (0, 1]" in learn(GOOD, "q_learning", "alpha=2").stderr.partition("\n")[0]


def test_single_quotes_that_cmd_exe_leaves_are_dropped(pseudo_main, monkeypatch):
    monkeypatch.setattr("pseudo.cli.options.IS_WINDOWS", True)
    assert "env = random_walk(5)," in pseudo_main("run", "td0", "env='random_walk(5)'").stdout


def test_an_input_of_the_environment_is_shown_its_place(pseudo_main):
    assert 'env="random_walk(n=5)"' in pseudo_main("run", "td0", "env=random_walk", "n=5").stderr
    assert pseudo_main("run", "td0", "env=random_walk(n=5)").returncode == 0
    assert "declare it" in pseudo_main("run", "td0", "env=random_walk", "height=5").stderr


def test_a_gymnasium_id_is_shown_its_prefix(pseudo_main):
    assert "env=gym:Taxi-v4" in pseudo_main("run", "q_learning", "env=Taxi-v4").stderr
