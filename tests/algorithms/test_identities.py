"""What theory says must hold exactly, of the shipped files themselves."""

import itertools

import numpy as np
import pytest

from tests import references
from tests.algorithms.harness import LONG, assert_close, random_mdp, random_policy, run, run_on, takes

TARGET, BEHAVIOUR = random_policy(1), random_policy(2)
POLICIES = {"target": TARGET, "behaviour": BEHAVIOUR}
FEATURES = np.random.default_rng(3).uniform(-0.7, 0.7, size=(4, 3))
ANY_LIMIT = (LONG, 4, 1)


def case(first, second, limits=ANY_LIMIT, mdp=None, **shared):
    """Each side is a name, or a name and its own inputs."""
    sides = [(side, {}) if isinstance(side, str) else side for side in (first, second)]
    label = "=".join(f"{name}({','.join(inputs)})" for name, inputs in sides)
    return pytest.param(sides, limits, mdp or {}, shared, id=label)


NO_LOOPS = {"self_loops": False}  # Methods that choose A′ at different moments differ in a self-loop.
EQUIVALENCES = [
    # A cut after each step compares the weights at that step.
    case("true_online_td_lambda", "online_lambda_return", (LONG, *range(1, 7)), λ=0.7, features=FEATURES),
    case(("true_online_td_lambda", {"λ": 0}), "td0"),
    case(("td_lambda", {"λ": 0}), "td0"),
    case(("truncated_td_lambda", {"n": 1}), "td0"),
    case(("true_online_td_lambda", {"λ": 1}), "mc_constant_alpha", [LONG]),
    case(("offline_lambda_return", {"λ": 1}), "mc_constant_alpha"),
    case(("n_step_td", {"n": LONG}), "mc_constant_alpha", [LONG]),
    case(("truncated_td_lambda", {"λ": 1}), "n_step_td", [LONG], n=3),
    case(("truncated_td_lambda", {"n": LONG}), "offline_lambda_return", λ=0.7, features=FEATURES),
    case("dutch_mc", ("gradient_mc", {"γ": 1}), features=FEATURES),
    case(("q_sigma", {"σ": 0}), "tree_backup", n=3, **POLICIES),
    case(("q_sigma", {"σ": 1}), "control_variate_sarsa", n=3, **POLICIES),
    case(("q_sigma", {"n": 1, "target": "ε-greedy"}), "expected_sarsa", [LONG], NO_LOOPS),
    case(("tree_backup", {"n": 1}), "q_learning", [LONG], NO_LOOPS),
    case(("off_policy_n_step_sarsa", {"target": "ε-greedy"}), "n_step_sarsa", n=3, ε=1),
    case(("off_policy_n_step_td", {"behaviour": TARGET}), "n_step_td", n=3, target=TARGET),
    case(("sarsa_lambda", {"λ": 0}), "sarsa", ε=0.2),
    case(("true_online_sarsa_lambda", {"λ": 0}), "sarsa", ε=0.2),
]


def learn(name, mdp, seed=0, **inputs):
    discount = {"γ": 0.9} if takes(name, "γ") else {}
    return run_on(name, mdp, seed, **{"episodes": 12, "α": 0.23, "initial": 0.37, **discount, **inputs})


@pytest.mark.parametrize(("sides", "limits", "mdp", "shared"), EQUIVALENCES)
def test_equivalence(sides, limits, mdp, shared):
    for seed, limit in itertools.product(range(3), limits):
        a, b = (
            learn(name, random_mdp(seed, **mdp), seed, limit=limit, **shared, **own) for name, own in sides
        )
        for key in ("V" if "V" in a else "Q", "returns"):
            assert_close(a[key], b[key], rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("key", "first", "inputs", "second", "others"),
    [
        ("Q", "q_sigma", {"σ": 1, "target": "uniform", "ε": 1}, "n_step_sarsa", {"ε": 1}),
        ("V", "td_lambda", {"λ": 1}, "mc_constant_alpha", {}),
        ("V", "offline_lambda_return", {"λ": 0}, "td0", {}),
    ],
)
def test_lookalikes_differ(key, first, inputs, second, others):
    a, b = learn(first, random_mdp(0), **inputs), learn(second, random_mdp(0), **others)
    assert list(a["steps"]) == list(b["steps"])
    assert np.abs(a[key] - b[key]).max() > 1e-3


REWARDS = np.random.default_rng(1).normal(size=(3, 2))
CHAIN = references.MDP([1], [[[(1, r, min(s + 1, 2), s == 2)] for r in REWARDS[s]] for s in range(3)])
PI, B = random_policy(4, 3, 2), random_policy(5, 3, 2)
TRUE_V = references.policy_evaluation(env=CHAIN, gamma=0.9, theta=1e-15, target=PI)["V"]
TRUE_Q = np.array([references.action_values(CHAIN, s, TRUE_V, 0.9) for s in range(3)])


def every_path(policy):
    """A seed for each sequence of actions along the chain, and the sequence's probability."""
    found = {}
    for seed in itertools.count():
        stream, path = references.Stream(seed), []
        for state in range(3):
            stream.uniform()  # The environment's draw.
            path.append(stream.sample(policy[state]))
        found.setdefault(tuple(path), (seed, policy[range(3), path].prod()))
        if len(found) == 8:
            return found.values()
    raise AssertionError


@pytest.mark.parametrize(
    "name",
    [
        "off_policy_n_step_td",
        "control_variate_td",
        "off_policy_n_step_sarsa",
        "off_policy_n_step_expected_sarsa",
        "control_variate_sarsa",
        "tree_backup",
        "q_sigma",
    ],
)
def test_expected_update_is_zero_at_the_true_values(name):
    key, truth = ("V", TRUE_V) if name.endswith("td") else ("Q", TRUE_Q)
    for n, limit in itertools.product([1, 2, 4], [2, 3]):
        inputs = {"episodes": 1, "n": n, "limit": limit, "initial": truth, "target": PI, "behaviour": B}
        updates = [p * (learn(name, CHAIN, seed, **inputs)[key] - truth) for seed, p in every_path(B)]
        assert np.abs(updates).max() > 1e-4 or name not in ("off_policy_n_step_td", "off_policy_n_step_sarsa")
        assert_close(sum(updates), 0, atol=1e-13)


def test_ordinary_importance_sampling_is_unbiased():
    inputs = {"episodes": 1, "γ": 0.9, "sampling": "ordinary", "target": PI, "behaviour": B}
    means = sum(
        p * run_on("off_policy_mc_prediction", CHAIN, seed, **inputs)["V"] for seed, p in every_path(B)
    )
    assert_close(means, TRUE_V, atol=1e-13)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_expected_n_step_return_shrinks_the_error_by_gamma_to_the_n(n):
    start = TRUE_V + np.array([0.4, -1, 1])
    inputs = {"episodes": 1, "α": 1, "n": n, "initial": start, "target": PI}
    expected = sum(p * learn("n_step_td", CHAIN, seed, **inputs)["V"] for seed, p in every_path(PI))
    assert np.abs(expected - TRUE_V).max() == pytest.approx(0.9**n if n < 3 else 0, abs=1e-13)


def test_control_variates_leave_v_alone_when_the_ratio_is_zero():
    policies = {"target": [[1, 0]] * 19, "behaviour": [[1e-12, 1 - 1e-12]] * 19}
    assert_close(run("control_variate_td", initial=0.3, episodes=3, **policies)["V"], 0.3, atol=0)
