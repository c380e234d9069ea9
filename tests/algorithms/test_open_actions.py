"""Environments whose actions depend on the state."""

from pathlib import Path

import numpy as np
import pytest

import pseudo
from tests.algorithms.harness import assert_close, run

# Every open action costs something, so the 0 of an untried closed action would look best.
TOLLS = """
states ← 3
actions ← 3
Actions(S) ≐ if S = 0 then {1, 2} else if S = 1 then {2} else ∅
Start() ≐ 0
function Step(S, A)
    if A = 0 or (S = 1 and A = 1)
       then error "a closed action reached the environment"
    return −1.0 · A, S + A, S + A > 2
function Model(S, A)
    R, S′, ended ← Step(S, A)
    return [(1.0, R, S′, ended)]
"""
RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def tolls(tmp_path):
    path = tmp_path / "tolls.pseudo"
    path.write_text(TOLLS, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "name", ["value_iteration", "policy_iteration", "exhaustive_search", RELEASED / "value_iteration.pseudo"]
)
def test_planners_take_open_actions(name, tolls):
    result = run(name, env=tolls)
    assert_close(result["V"], [-2, -2, 0])
    assert list(result["policy"][:2]) == [2, 2]


def test_the_uniform_policy_is_over_the_open_actions(tolls):
    assert_close(run("policy_evaluation", env=tolls)["V"], [-2.5, -2, 0])
    np.testing.assert_allclose(run("mc_prediction", env=tolls)["V"], [-2.5, -2, 0], atol=0.05)


def test_a_policy_table_may_not_take_a_closed_action(tolls):
    with pytest.raises(pseudo.PseudoError, match=r"action 1 in state 1 where the open ones are \[2\]"):
        run("policy_evaluation", env=tolls, target=[[0, 1, 0], [0, 0.5, 0.5], [0, 0, 1]])


@pytest.mark.parametrize("name", ["sarsa_lambda", "tree_backup", RELEASED / "q_sigma.pseudo"])
def test_learners_take_open_actions(name, tolls):
    result = run(name, env=tolls, episodes=500, ε=0.5)
    assert_close(result["Q"][0, 1:], [-3, -2], atol=1e-3)
    assert list(result["policy"][:2]) == [2, 2]


def test_the_softmax_is_over_the_open_actions(tolls):
    chances = run("actor_critic", env=tolls)["probabilities"]
    assert_close(chances[1], [0, 0, 1])
    assert chances[0, 0] == 0 and chances[0, 2] > 0.9


def test_a_released_copy_that_takes_a_closed_action_is_stopped(tolls):
    with pytest.raises(pseudo.PseudoError, match="is not open in state"):
        run(RELEASED / "q_learning.pseudo", env=tolls)


def test_actions_must_be_among_the_numbered_ones(tolls):
    tolls.write_text(TOLLS.replace("{1, 2}", "{1, 3}"), encoding="utf-8")
    with pytest.raises(pseudo.PseudoError, match="gives 3 in state 0"):
        run("value_iteration", env=tolls)
