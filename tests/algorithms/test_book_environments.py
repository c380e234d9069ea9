"""The environments of the book's later examples land on its values."""

import numpy as np
import pytest

import pseudo
from tests import references
from tests.algorithms.harness import assert_close, run


def model_of(env):
    """Returns the chance of each successor, with the end last, and the mean reward."""
    text = "use cliff\nuse models\nparameter env ← cliff()\nP ← Model-Table(env)\nreturn P"
    table = pseudo.run(pseudo.Source(text, "test"), {"env": env}, seed=0, engine="python").plain("P")
    chances = np.zeros((len(table), len(table[0]), len(table) + 1))
    rewards = np.zeros(chances.shape[:2])
    for s, a in np.ndindex(rewards.shape):
        for p, r, following, ended in table[s][a]:
            chances[s, a, -1 if ended else following] += p
            rewards[s, a] += p * r
    return chances, rewards


def test_car_rental():
    result = run("policy_iteration", engine="native", env="car_rental", γ=0.9)
    values, moves = result["V"].reshape(21, 21), result["policy"].reshape(21, 21) - 5
    np.testing.assert_allclose(values.diagonal()[::10], [421.414, 574.948, 636.990], atol=5e-4)
    assert (moves[20, 0], moves[0, 20]) == (5, -4)


def test_a_task_that_never_ends_is_not_planned_without_discounting():
    with pytest.raises(pseudo.PseudoError, match=r"γ=0\.9"):
        run("policy_iteration", env="car_rental")


@pytest.mark.parametrize("name", ["value_iteration", "policy_iteration"])
def test_gambler(name):
    result = run(name, env="gambler")
    expected = [0, 0.002066, 0.16, 0.4, 0.403098, 0.64, 0.964333, 0]
    np.testing.assert_allclose(result["V"][[0, 1, 25, 50, 51, 75, 99, 100]], expected, atol=1e-6)
    assert all(1 <= result["policy"][s] <= min(s, 100 - s) for s in range(1, 100))
    assert list(np.flatnonzero(result["ties"][51])) == [1, 49]


def test_the_maze_takes_fourteen_steps():
    assert_close(run("value_iteration", env="dyna_maze", γ=0.95)["V"][18], 0.95**13)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_true_values_of_the_long_walk(gamma):
    chances, rewards = model_of("long_walk(60, 7)")
    expected = np.linalg.solve(np.eye(60) - gamma * chances.mean(axis=1)[:, :-1], rewards.mean(axis=1))
    assert_close(run("td0", env="long_walk(60, 7)", γ=gamma, episodes=1)["true_V"], expected)


def test_the_long_walk_has_the_books_first_value():
    assert run("td0", env="long_walk", episodes=1)["true_V"][0] == pytest.approx(-0.92196, abs=1e-5)


def test_the_best_reward_rate_of_access_control():
    chances, rewards = model_of("access_control")
    values = np.zeros(44)
    for _ in range(2000):
        values = (rewards + chances[..., :-1] @ (values - values[0])).max(axis=1)
    assert values[0] == pytest.approx(2.7476, abs=1e-4)


def test_bairds_weights_diverge_as_in_the_book():
    text = (
        "use baird\nenv ← baird()\nf ← env.Features()\nw ← f.Initial-Weights()\nfor sweep ← 1 to 1000\n"
        "    do change ← filled(0.0, 8)\n       for s ← 0 to 6\n"
        "           do R, s′, ended ← env.Step(s, 1)\n"
        "              change ← change + (R + 0.99 f.v̂(s′, w) − f.v̂(s, w)) · ∇f.v̂(s, w)\n"
        "       w ← w + (0.01 / 7) · change\nreturn w"
    )
    weights = pseudo.run(pseudo.Source(text, "test"), engine="python")["w"]
    np.testing.assert_allclose(weights, [114.4337] * 6 + [6.85, 335.0012], atol=1e-4)
    assert len(run("td_lambda", env="baird", episodes=1)["w"]) == 8


@pytest.mark.parametrize(
    ("env", "state", "action"),
    [
        ("car_rental(4, 2)", 16, 3),
        ("gambler(0.4, 10)", 7, 3),
        ("maximization_bias", 1, 4),
        ("long_walk(9, 4)", 2, 0),
        ("access_control(3, 0.3)", 6, 1),
        ("baird", 2, 0),
        ("testbed", 0, 3),
    ],
)
def test_steps_follow_the_model(env, state, action):
    text = (
        "use cliff\nparameter env ← cliff()\nseen ← filled(0.0, 0…env.states)\npaid ← []\n"
        f"for k ← 1 to 20000\n    do R, S′, ended ← env.Step({state}, {action})\n"
        "       S′ ← if ended then env.states else S′\n"
        "       seen[S′] ← seen[S′] + 1 / 20000\n       append(paid, R)\nreturn seen, paid"
    )
    result = pseudo.run(pseudo.Source(text, "test"), {"env": env}, seed=0, engine="python")
    chances, rewards = model_of(env)
    np.testing.assert_allclose(result["seen"], chances[state, action], atol=0.015)
    assert abs(np.mean(result["paid"]) - rewards[state, action]) <= 4 * np.std(result["paid"]) / 141 + 1e-9


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("maximization_bias", references.MaximizationBias()),
        ("dyna_maze", references.DynaMaze()),
        ("long_walk", references.LongWalk()),
        ("access_control", references.AccessControl()),
    ],
)
def test_q_learning_replays_on_the_references_environment(name, reference):
    inputs = {"episodes": 20, "limit": 300, "alpha": 0.137, "gamma": 0.913, "initial": 0.319}
    expected = references.q_learning(env=reference, rng=references.Stream(0), **inputs)
    assert_close(run("q_learning", env=name, **inputs)["Q"], expected["Q"])
