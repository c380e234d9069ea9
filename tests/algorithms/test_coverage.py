"""Off-policy methods refuse a behaviour that cannot teach them the target."""

import numpy as np
import pytest

import pseudo
from tests.algorithms.harness import LEARNERS, random_mdp, run, run_on, takes

OFF_POLICY = [name for name in LEARNERS if takes(name, "behaviour")]
WITH_TARGET = [name for name in OFF_POLICY if takes(name, "target")]
ON_Q = [name for name in OFF_POLICY if takes(name, "ε")]
GAPPED = np.array([[0.2, 0.3, 0.5], [0.2, 0.3, 0.5], [0.5, 0, 0.5], [0.2, 0.3, 0.5]])


def learn(name, **inputs):
    return run_on(name, random_mdp(0), episodes=20, **inputs)


def test_every_off_policy_method_is_tried():
    assert (len(OFF_POLICY), len(WITH_TARGET), len(ON_Q)) == (9, 8, 6)


@pytest.mark.parametrize("name", OFF_POLICY)
def test_a_gap_in_the_behaviour_is_named(name):
    with pytest.raises(pseudo.PseudoError, match=r"never takes action 1 in state 2 .*behaviour=uniform"):
        learn(name, behaviour=GAPPED)


@pytest.mark.parametrize("name", WITH_TARGET)
def test_a_gap_that_the_target_shares_is_harmless(name):
    assert len(learn(name, behaviour=GAPPED, target=GAPPED[:, ::-1])["returns"]) == 20


@pytest.mark.parametrize("name", sorted(set(ON_Q) & set(WITH_TARGET)))
@pytest.mark.parametrize(
    ("inputs", "action"),
    [
        ({"behaviour": "greedy", "target": "ε-greedy"}, 0),
        ({"behaviour": "greedy", "target": "uniform"}, 0),
        ({"ε": 0, "target": np.eye(3)[[2, 0, 0, 0]]}, 2),
    ],
)
def test_a_greedy_behaviour_covers_no_other_target(name, inputs, action):
    with pytest.raises(pseudo.PseudoError, match=f"drops action {action} in state 0 .*ε above 0"):
        learn(name, **inputs)


@pytest.mark.parametrize("name", ON_Q)
def test_a_greedy_behaviour_is_its_own_greedy_target(name):
    assert np.array_equal(learn(name, ε=0)["Q"], learn(name, behaviour="greedy")["Q"])


def test_the_native_engine_refuses_too():
    with pytest.raises(pseudo.PseudoError, match="never takes action 0 in state 0"):
        run("off_policy_mc_prediction", engine="native", behaviour="stick-on-20")


def test_the_procedure_refuses_inside_another_program():
    program = """use off_policy_n_step_td
use random_walk
use task
π(a | s) ≐ 0.5
b(a | s) ≐ a
Off-Policy-N-Step-TD(task(random_walk(5), 9, 99), π, b, filled(0.0, 0…4), 0.1, 1, 2, 9)
"""
    with pytest.raises(pseudo.PseudoError, match="never takes action 0 in state 0"):
        pseudo.run(pseudo.Source(program, "mine"))
