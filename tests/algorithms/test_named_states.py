"""A user's `.pseudo` environment whose states are tuples or strings."""

import json

import pytest

import pseudo
from tests.algorithms.harness import assert_close, run

RULES = """
actions ← ["right", "down"]
Start() ≐ (0, 0)
function Step(S, A)
    row, column ← S
    S′ ← if A = "down" then (min(row + 1, 5), column) else (row, min(column + 1, 4))
    return −1.0, S′, S′ = (5, 4)
"""
LIST = "states ← ∅\nfor i ← 0 to 5\n    do for j ← 0 to 4\n           do Insert(states, (i, j))\n"
MODEL = "function Model(S, A)\n    R, S′, ended ← Step(S, A)\n    return [(1.0, R, S′, ended)]\n"
WEATHER = """
states ← ["sun", "rain"]
actions ← ["stay", "go"]
Actions(S) ≐ if S = "sun" then ["go"] else ["stay", "go"]
Start() ≐ "sun"
Step(S, A) ≐ if S = "sun" then (1.0, "rain", false) else ((if A = "go" then 2.0 else 5.0), "home", true)
"""


@pytest.fixture
def write(tmp_path):
    def written(text):
        (tmp_path / "mine.pseudo").write_text(text, encoding="utf-8")
        return tmp_path / "mine.pseudo"

    return written


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("states", [LIST, "states ← 30\n", ""], ids=["listed", "counted", "unsaid"])
def test_learning_with_tuples(states, engine, write):
    result = run("q_learning", engine=engine, env=write(states + RULES), α=1)
    assert result.by_state("Q")[0, 0].max() == result["greedy_return"] == -9
    assert result.by_state("policy")[5, 2] == "right"
    assert len(result["Q"]) == (30 if states == LIST else 29)


def test_planning_and_export_with_tuples(write):
    env = write(LIST + RULES + MODEL)
    result = run("value_iteration", env=env)
    assert result.by_state("V")[2, 1] == -6
    module = {"__name__": "exported"}
    exec(pseudo.Script("value_iteration").transpile({"env": env}), module)
    assert_close(module["main"]()["V"], result["V"])


def test_strings_with_open_actions(write):
    result = run("sarsa", env=write(WEATHER), ε=0.5)
    assert result.by_state("policy") == {"sun": "go", "rain": "stay"}
    assert result["greedy_return"] == 6


def test_the_report_and_json_name_the_states(write, pseudo_main):
    write(LIST + RULES + MODEL)
    rows = [
        line.split() for line in pseudo_main("run", "value_iteration", "env=mine.pseudo").stdout.split("\n")
    ]
    assert ["2", "-7.000", "-6.000", "-5.000", "-4.000", "-3.000"] in rows
    results = json.loads(pseudo_main("run", "value_iteration", "env=mine.pseudo", "--json").stdout)
    assert results["V"][results["state_names"].index([2, 1])] == -6
    write(WEATHER)
    report = pseudo_main("run", "sarsa", "env=mine.pseudo").stdout
    assert "Q[·, stay]" in report and "rain" in report and "state_names" not in report


def test_a_users_own_features_still_get_the_tuple(write, tmp_path):
    features = tmp_path / "distance.pseudo"
    features.write_text("size ← 1\nv̂(S, w) ≐ w[1] · (9 − S[1] − S[2])\n", encoding="utf-8")
    env = write(RULES.replace('["right", "down"]', "2").replace('"down"', "1"))
    assert -2 < run("td_lambda", env=env, features=features, α=0.001)["w"][0] < -1


@pytest.mark.parametrize(
    ("name", "text", "inputs", "said"),
    [
        ("sarsa", "states ← [(0, 0), (0, 1)]" + RULES, {}, "not among its states"),
        ("sarsa", "states ← [(0, 0), (0, 0)]" + RULES, {}, "listed twice"),
        ("sarsa", "states ← 4" + RULES, {}, "more than 4 states"),
        ("value_iteration", RULES + MODEL, {}, "list them"),
        ("value_iteration", LIST + RULES, {}, "needs a model"),
        ("td0", "states ← 30" + RULES, {"initial": [0.0] * 30}, "beforehand"),
        ("td0", "states ← 30" + RULES, {"target": [0] * 30}, "beforehand"),
    ],
)
def test_a_mismatch_is_named(name, text, inputs, said, write):
    with pytest.raises(pseudo.PseudoError, match=said):
        run(name, env=write(text), **inputs)


def test_a_page_in_phrases_takes_named_states_and_the_other_inputs(write):
    page = pseudo.Source(
        "use sutton_barto\nInitialize V(s) arbitrarily\nLoop for each episode:\n    Initialize S\n"
        "    Loop for each step of episode:\n        A ← action given by π for S\n"
        "        Take action A, observe R, S′\n        V(S) ← V(S) + α[R + γV(S′) − V(S)]\n"
        "        S ← S′\n    until S is terminal\n",
        "page",
    )
    inputs = {"target": lambda s: "down" if s[0] < 5 else "right", "initial": "random", "α": 1}
    values = pseudo.run(page, {"env": write(LIST + RULES), **inputs}, engine="python").by_state("V")
    assert values[0, 0] == -9 and 0 < abs(values[0, 4]) <= 0.1
