"""The gradient methods against their references, and their environments against Gymnasium's."""

import math
from functools import cache

import gymnasium
import numpy as np
import pytest

import pseudo
from pseudo.api.inputs import Typed
from tests.gradients import references as ref

script = cache(pseudo.Script)
GREEK = {"alpha": "α", "alpha_w": "α_w", "gamma": "γ", "lam": "λ", "epsilon": "ε"}
ENVIRONMENTS = {"short_corridor": ref.ShortCorridor, "cart_pole": ref.CartPole, "pendulum": ref.Pendulum}

# The limits are low enough that some episodes are cut off.
STEPS = {"episodes": 8, "limit": 18, "alpha": 0.004, "gamma": 0.93}
CRITIC = STEPS | {"alpha_w": 0.007}
DQN = STEPS | {"epsilon": 0.2, "exploration": 40, "hidden": 6, "capacity": 50, "batch": 7}
DQN |= {"warm_up": 10, "period": 3, "refresh": 20}
PPO = STEPS | {"alpha": 0.03, "lam": 0.8, "objective": "clipped", "epsilon": 0.05, "kl_target": 0.004}
PPO |= {"hidden": 6, "horizon": 25, "epochs": 3, "batch": 10}
KL = PPO | {"objective": "kl"}
RUNS = [
    ("reinforce", ref.reinforce, "short_corridor", ref.OneHot, STEPS),
    ("reinforce", ref.reinforce, "cart_pole", ref.Perceptron, STEPS),
    ("reinforce_baseline", ref.reinforce, "short_corridor", ref.OneHot, CRITIC | {"limit": 40}),
    ("reinforce_baseline", ref.reinforce, "cart_pole", ref.Perceptron, CRITIC),
    ("actor_critic", ref.actor_critic, "short_corridor", ref.OneHot, CRITIC | {"limit": 40}),
    ("actor_critic", ref.actor_critic, "cart_pole", ref.Perceptron, CRITIC),
    ("actor_critic_gaussian", ref.actor_critic, "pendulum", ref.Perceptron, CRITIC | {"alpha": 0.0005}),
    ("td_lambda", ref.td_lambda, "cart_pole", ref.Perceptron, STEPS | {"lam": 0.7}),
    ("gradient_mc", ref.gradient_mc, "cart_pole", ref.Perceptron, STEPS),
    ("dqn", ref.dqn, "cart_pole", None, DQN),
    ("dqn", ref.dqn, "short_corridor", None, DQN),
    *(("ppo", ref.ppo, env, None, settings) for env in ("cart_pole", "pendulum") for settings in (PPO, KL)),
]


def check(name, reference, env_name, features, settings, engine):
    inputs = {GREEK.get(key, key): value for key, value in settings.items()} | {"env": Typed(env_name)}
    if features is ref.Perceptron:
        inputs["features"] = Typed("mlp")
    for seed in (1, 2):
        env = ENVIRONMENTS[env_name]()
        expected = reference(env, *([features(env)] if features else []), seed, **settings)
        result = script(name).run(inputs, seed=seed, engine=engine)
        for key, weights in expected.items():
            np.testing.assert_allclose(result[key], weights, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run[0]}-{run[2]}-{run[4].get('objective', '')}")
def test_first_updates_match_the_reference(run):
    check(*run, "python")


@pytest.mark.parametrize("run", [RUNS[2], RUNS[9]], ids=lambda run: run[0])
def test_first_updates_match_on_the_native_engine(run):
    check(*run, "native")


def test_a_baseline_finds_the_corridors_best_policy():
    results = [script("reinforce_baseline").run({"episodes": 300}, seed=s, engine="python") for s in range(5)]
    assert np.mean([result["probabilities"][0, 1] for result in results]) == pytest.approx(
        2 - 2**0.5, abs=0.1
    )


@pytest.mark.parametrize(
    ("name", "task"),
    [
        *((name, "CartPole-v1") for name in ("reinforce", "reinforce_baseline", "dqn", "ppo")),
        *((name, "FrozenLake-v1") for name in ("actor_critic", "dqn", "ppo")),
        *((name, "Pendulum-v1") for name in ("actor_critic_gaussian", "ppo")),
    ],
)
def test_learns_from_gymnasium(name, task):
    soon = {"dqn": {"warm_up": 0}, "ppo": {"horizon": 8, "epochs": 1}}.get(name, {})
    inputs = {"env": gymnasium.make(task), "limit": 30, **soon} | ({"initial": 1} if "actor" in name else {})
    short, long = (script(name).run(inputs | {"episodes": n}, seed=0, engine="python") for n in (1, 6))
    weights = "w" if name == "dqn" else "θ"
    assert np.isfinite(long[weights]).all()
    assert not np.array_equal(short[weights], long[weights])


@pytest.mark.parametrize(
    ("name", "env", "message"),
    [("actor_critic_gaussian", "cliff", "continuous action"), ("dqn", "pendulum", "numbered actions")],
)
def test_the_wrong_sort_of_action_is_named(name, env, message):
    with pytest.raises(pseudo.PseudoError, match=message):
        script(name).run({"env": Typed(env)}, engine="python")


def stepper(name):
    text = f"use {name}\nparameter S ← [0.5]\nparameter A ← 0\nenv ← {name}()\n"
    program = pseudo.Script(
        pseudo.Source(text + "R, next, terminal ← env.Step(S, A)\nreturn R, next, terminal")
    )
    return lambda state, action: program.run({"S": list(map(float, state)), "A": action}, engine="python")


def test_cart_pole_matches_gymnasium_step_for_step():
    step, env, generator = stepper("cart_pole"), gymnasium.make("CartPole-v1"), np.random.default_rng(0)
    ways_out = set()
    for seed in range(12):
        env.reset(seed=seed)
        state, ended, cut_off = env.unwrapped.state, False, False
        while not (ended or cut_off):
            # Balancing about a slight lean drives the cart off the track.
            action = int(state[2] + state[3] > 0.05) if seed % 4 == 0 else int(generator.integers(2))
            _, reward, ended, cut_off, _ = env.step(action)
            ours, state = step(state, action), env.unwrapped.state
            np.testing.assert_allclose(ours["next"], state, rtol=0, atol=1e-13)
            assert (ours["R"], ours["terminal"]) == (reward, ended)
        ways_out.add("track" if abs(state[0]) > 2.4 else "angle")
    assert ways_out == {"track", "angle"}


def test_pendulum_matches_gymnasium_step_for_step():
    step, env, generator = stepper("pendulum"), gymnasium.make("Pendulum-v1"), np.random.default_rng(0)
    env.reset(seed=0)
    for _ in range(200):
        (angle, rate), action = env.unwrapped.state, float(generator.uniform(-3, 3))
        ours = step([math.remainder(angle, math.tau), rate], action)
        reward = env.step(np.array([action]))[1]
        angle, rate = env.unwrapped.state
        np.testing.assert_allclose(
            [*ours["next"], ours["R"]], [math.remainder(angle, math.tau), rate, reward], atol=1e-9
        )
