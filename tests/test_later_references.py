"""The references for the book's later algorithms, against its values and against the earlier references."""

import numpy as np
import pytest

from tests import references as ref
from tests.test_references import FEATURES, assert_close, learn, random_mdp

GROUPS = np.repeat(np.eye(10), 100, axis=0)


def runs(algorithm, env, count, **inputs):
    return [algorithm(env=env, rng=ref.Stream(seed), **inputs) for seed in range(count)]


def assert_mean(samples, expected):
    assert abs(np.mean(samples) - expected) < 4 * np.std(samples) / np.sqrt(len(samples))


def pulls(algorithm, count, centre=0.0, **inputs):
    """Yields each run's best mean, and its mean reward over the last 100 of 1,000 steps."""
    for seed in range(count):
        env = ref.Testbed(rng := ref.Stream(seed), centre=centre)
        yield max(env.means), algorithm(env=env, rng=rng, steps=1000, **inputs)["rewards"][900:].mean()


@pytest.mark.parametrize(
    ("inputs", "reward"),
    [({"epsilon": 0}, 1.033), ({"epsilon": 0.1}, 1.365), ({"epsilon": 0, "c": 2}, 1.489)],
)
def test_figures_2_2_and_2_4(inputs, reward):
    # The best of ten normal means averages 1.5388, and the shortfall from it varies less than the reward.
    assert_mean([best - got for best, got in pulls(ref.bandit, 50, **inputs)], 1.5388 - reward)


def test_a_gradient_bandit_needs_its_baseline():
    with_it, without = (
        np.mean(
            [best - got for best, got in pulls(ref.gradient_bandit, 15, 4.0, alpha=0.1, baseline=baseline)]
        )
        for baseline in (True, False)
    )
    assert with_it < 0.1 < without


def test_exploring_starts_find_the_optimal_values():
    env = random_mdp(3)
    found = learn(ref.mc_exploring_starts, env, episodes=6000, gamma=0.5)["Q"].max(axis=1)
    np.testing.assert_allclose(found, ref.value_iteration(env=env, gamma=0.5, theta=1e-9)["V"], atol=0.12)


@pytest.mark.parametrize(("algorithm", "left"), [(ref.q_learning, 0.932), (ref.double_q_learning, 0.241)])
def test_figure_6_5(algorithm, left):
    results = runs(algorithm, ref.MaximizationBias(), 300, episodes=30, limit=9, alpha=0.1)
    assert_mean([np.mean(each["steps"][19:] == 2) for each in results], left)


def test_figure_8_2():
    results = runs(ref.dyna_q, ref.DynaMaze(), 20, episodes=10, limit=10**5, alpha=0.1, gamma=0.95, n=5)
    for episode, steps in ((1, 869), (2, 149), (3, 61), (10, 17.1)):
        assert_mean([each["steps"][episode - 1] for each in results], steps)


def test_prioritized_sweeping_finds_the_shortest_path():
    inputs = {"alpha": 1, "gamma": 0.95, "n": 5, "theta": 1e-9, "epsilon": 0.5, "episodes": 60}
    assert_close(learn(ref.prioritized_sweeping, ref.DynaMaze(), **inputs)["Q"][18].max(), 0.95**13)


def test_figure_9_1():
    w = learn(ref.lstd, ref.LongWalk(), episodes=1000, epsilon=1e-3, features=GROUPS)["w"]
    np.testing.assert_allclose(w[[0, -1]], [-0.6932, 0.7305], atol=0.06)


def test_differential_sarsa_nears_the_rate_of_figure_10_5():
    inputs = {"steps": 30_000, "alpha": 0.01, "beta": 0.01}
    result = ref.differential_sarsa(env=ref.AccessControl(), rng=ref.Stream(0), **inputs)
    # Accepting at random earns under 2.1, and exploring keeps the earnings below the optimum.
    assert 2.3 < result["rewards"][15_000:].mean() < 2.7476
    assert np.isneginf(result["Q"][:4, 1]).all()


@pytest.mark.parametrize("limit", [1000, 3])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((ref.semi_gradient_td0, {"features": FEATURES}), (ref.td_lambda, {"features": FEATURES, "lam": 0})),
        ((ref.n_step_semi_gradient_td, {"n": 3}), (ref.n_step_td, {"n": 3})),
        ((ref.semi_gradient_sarsa, {}), (ref.sarsa, {})),
        ((ref.n_step_semi_gradient_sarsa, {"n": 3}), (ref.n_step_sarsa, {"n": 3})),
        ((ref.dyna_q, {"n": 0}), (ref.q_learning, {})),
        ((ref.watkins_q_lambda, {"lam": 0}), (ref.tree_backup, {"n": 1})),
        (
            (ref.watkins_q_lambda, {"lam": 0.7, "epsilon": 0}),
            (ref.sarsa_lambda, {"lam": 0.7, "epsilon": 0, "trace": "accumulating"}),
        ),
    ],
)
def test_equivalences(first, second, limit):
    one, other = (
        learn(algorithm, random_mdp(1), alpha=0.137, gamma=0.913, limit=limit, **inputs)
        for algorithm, inputs in (first, second)
    )
    for name in one.keys() & other.keys():
        assert_close(one[name], other[name])


def test_one_differential_step_is_differential_sarsa():
    inputs = {"env": random_mdp(1), "steps": 200, "alpha": 0.137, "beta": 0.071}
    one = ref.differential_n_step_sarsa(rng=ref.Stream(0), n=1, **inputs)
    assert_close(one["w"], ref.differential_sarsa(rng=ref.Stream(0), **inputs)["w"])


def test_a_critic_with_a_still_actor_is_td_lambda():
    shared = {"gamma": 0.913, "features": FEATURES}
    critic = learn(
        ref.actor_critic_traces, random_mdp(1), alpha=0, alpha_w=0.137, lam=0.2, lam_w=0.7, **shared
    )
    assert_close(critic["w"], learn(ref.td_lambda, random_mdp(1), alpha=0.137, lam=0.7, **shared)["w"])


def test_the_actors_learn_to_go_right():
    inputs = {"alpha": 0.2, "alpha_w": 0.1, "lam": 0.8, "lam_w": 0.8}
    walk = ref.RandomWalk(5)
    assert (
        learn(ref.actor_critic_traces, walk, episodes=300, gamma=0.9, **inputs)["returns"][-50:].mean() > 0.9
    )
    endless = ref.actor_critic_continuing(env=walk, rng=ref.Stream(0), steps=5000, beta=0.01, **inputs)
    assert endless["average_reward"] == pytest.approx(1 / 3, abs=0.03)
