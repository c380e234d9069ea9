"""Users keep copies of the released files, and programs that call their procedures."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import pseudo
from pseudo.analysis.files import shipped
from pseudo.experiments import upgrades
from pseudo.experiments.design import digest
from tests.algorithms.harness import assert_close, run, takes

RELEASED = Path(__file__).with_name("released")
ALGORITHMS = sorted(path.stem for path in RELEASED.glob("*.pseudo"))
INPUTS = sorted(path.stem for path in (RELEASED / "inputs").glob("*.pseudo"))

# These learn within a few episodes only if their rounds are short.
_SOONER = {"dqn": {"warm_up": 20}, "ppo": {"horizon": 32, "epochs": 1}}

# For each environment and features file: an algorithm that takes it, and the input that it is.
_USERS = {
    **dict.fromkeys(["cart_pole", "short_corridor"], ("reinforce", "env")),
    **dict.fromkeys(["mlp", "one_hot", "state_aggregation"], ("td_lambda", "features")),
    "mountain_car": ("sarsa_lambda", "env"),
    "pendulum": ("actor_critic_gaussian", "env"),
    "tile_coding": ("sarsa_lambda", "features"),
}


def brief_inputs(name):
    """The limit cuts some episodes off."""
    return {"episodes": 12, "limit": 40, **_SOONER.get(name, {})} if takes(name, "episodes") else {}


@cache
def by_copy(name):
    return pseudo.run(RELEASED / f"{name}.pseudo", brief_inputs(name), seed=0, engine="python")


def assert_holds(result, expected):
    """Today's files may give more results."""
    for key in expected:
        if key in ("map", "arrows", "state_names", "action_names"):
            assert list(result[key]) == list(expected[key])
        elif key != "policy":  # Among tied actions, it is now one that ends the episode.
            assert_close(result[key], expected[key], err_msg=key)
            assert isinstance(result[key], np.ndarray) == isinstance(expected[key], np.ndarray), key


def test_the_copies_are_those_of_the_release():
    listed = Path(upgrades.__file__).with_name("released_files.txt").read_text(encoding="utf-8").splitlines()
    copies = list(RELEASED.rglob("*.pseudo"))
    assert copies
    for copy in copies:
        assert f"{copy.name} {digest(copy.read_text(encoding='utf-8'))}" in listed


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_copy_of_an_algorithm_learns_what_todays_does(name):
    assert_holds(run(name, **brief_inputs(name)), by_copy(name))


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_released_main_program_can_call_todays_procedure(name):
    text = (RELEASED / f"{name}.pseudo").read_text(encoding="utf-8")
    own_procedure = re.compile(r"^(procedure|function) .*\n( .*\n)+", re.MULTILINE)
    caller, count = own_procedure.subn("", text, count=1)
    assert count == 1
    source = pseudo.Source(f"use {name}\n{caller}")
    assert_holds(pseudo.run(source, brief_inputs(name), seed=0, engine="python"), by_copy(name))


@pytest.mark.parametrize("name", INPUTS)
def test_a_copy_of_an_environment_or_of_features_serves_todays_algorithms(name):
    algorithm, symbol = _USERS.get(name, ("q_learning", "env"))
    by_old, by_new = (
        run(algorithm, **brief_inputs(algorithm), **{symbol: path})
        for path in (RELEASED / "inputs" / f"{name}.pseudo", shipped()[name])
    )
    assert_holds(by_old, by_new)
