"""The book's results that take moments. `benchmarks/results.py` has the rest."""

import numpy as np
import pytest

from tests.algorithms.harness import assert_close, run


def mean_of(measure, name, runs, **inputs):
    return np.mean([measure(run(name, seed, **inputs)) for seed in range(runs)], axis=0)


def test_figure_4_1():
    top = [0, -14, -20, -22, -14, -18, -20, -20]
    assert_close(run("policy_evaluation")["V"], top + top[::-1], atol=1e-6)


@pytest.mark.parametrize("name", ["value_iteration", "policy_iteration", "exhaustive_search"])
def test_optimal_values_of_the_gridworld(name):
    top = [0, -1, -2, -3, -1, -2, -3, -2]
    assert list(run(name)["V"]) == top + top[::-1]


def test_policy_iteration_stops_among_tied_actions():
    # Without discounting, every action that can still reach the goal is worth 1.
    assert run("policy_iteration", env="open_grid", sweeps=500)["V"][41] == 1


@pytest.mark.parametrize(("sampling", "error"), [("ordinary", 0.102), ("weighted", 0.091)])
def test_example_5_4(sampling, error):
    inputs = {"env": "blackjack(13, 2)", "target": "stick-on-20", "sampling": sampling, "episodes": 100}
    assert run("off_policy_mc_prediction", **inputs)["true_V"][111] == pytest.approx(-0.277204, abs=1e-6)
    squared = mean_of(lambda r: r["errors"][-1] ** 2, "off_policy_mc_prediction", 150, **inputs)
    assert squared == pytest.approx(error, rel=0.35)


@pytest.mark.parametrize(
    ("name", "alpha", "error"),
    [
        ("td0", 0.05, 0.0354),
        ("td0", 0.1, 0.0556),
        ("td0", 0.15, 0.0706),
        ("mc_constant_alpha", 0.01, 0.0974),
        ("mc_constant_alpha", 0.02, 0.0822),
        ("mc_constant_alpha", 0.04, 0.1076),
    ],
)
def test_example_6_2(name, alpha, error):
    inputs = {"env": "random_walk(5, 0, 1)", "initial": 0.5, "α": alpha, "episodes": 100}
    assert mean_of(lambda r: r["errors"][-1], name, 200, **inputs) == pytest.approx(error, rel=0.12)


@pytest.mark.parametrize(("name", "value_of_a"), [("batch_td", 0.75), ("batch_mc", 0)])
def test_example_6_4(name, value_of_a):
    assert_close(run(name, env="ab_batch", episodes=8)["V"], [value_of_a, 0.75])


def test_example_6_5():
    assert run("value_iteration", env="windy_gridworld")["V"][30] == -15
    late = mean_of(lambda r: r["steps"][400:].mean(), "sarsa", 20, env="windy_gridworld")
    assert late == pytest.approx(20.3, abs=1.5)


@pytest.mark.parametrize(
    ("name", "late"), [("sarsa", -26.8), ("q_learning", -50.1), ("expected_sarsa", -20.7)]
)
def test_example_6_6(name, late):
    assert mean_of(lambda r: r["returns"][400:].mean(), name, 20) == pytest.approx(late, rel=0.12)


def test_q_learning_walks_along_the_cliff():
    policy = run("q_learning")["policy"]
    assert [policy[36], *policy[24:36]] == [0] + [1] * 11 + [2]


@pytest.mark.parametrize(
    ("name", "inputs", "error"),
    [
        ("n_step_td", {"n": 4, "α": 0.38}, 0.264),
        ("offline_lambda_return", {"λ": 0.8, "α": 0.38}, 0.263),
        ("td_lambda", {"λ": 0.8, "α": 0.32}, 0.262),
        ("true_online_td_lambda", {"λ": 0.8, "α": 0.4}, 0.255),
    ],
)
def test_the_best_setting_on_the_walk(name, inputs, error):
    assert mean_of(lambda r: r["errors"].mean(), name, 100, episodes=10, **inputs) == pytest.approx(
        error, abs=0.02
    )
