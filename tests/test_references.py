"""The references against each other and against known values, before anything is judged by them."""

import itertools
import math
import random
from functools import partial

import numpy as np
import pytest

from tests import references as ref
from tests.references.experience import Experience
from tests.references.policies import epsilon_greedy

STATES, ACTIONS, LONG = 4, 3, 1000
generator = np.random.default_rng(0)
TARGET, BEHAVIOUR = generator.dirichlet([4] * ACTIONS, size=(2, STATES))
FEATURES = generator.uniform(-0.7, 0.7, size=(STATES, 3))
POLICIES = {"target": TARGET, "behaviour": BEHAVIOUR}
assert_close = partial(np.testing.assert_allclose, rtol=0, atol=1e-12)


def random_mdp(seed, *, self_loops=True):
    """Every pair can terminate, in a state that is an ordinary one at other times."""
    draw = np.random.default_rng(seed)

    def outcomes(state):
        successors = draw.choice([s for s in range(STATES) if self_loops or s != state], size=3)
        rewards = draw.normal(size=3)
        return list(zip([0.5, 0.3, 0.2], rewards, successors, [False, False, True], strict=True))

    return ref.MDP([1 / STATES] * STATES, [[outcomes(s) for _ in range(ACTIONS)] for s in range(STATES)])


def learn(algorithm, env, seed=0, **inputs):
    return algorithm(env=env, rng=ref.Stream(seed), **{"episodes": 12, "limit": LONG, **inputs})


def case(first, second, *, cut_offs=True, mdp=None, **shared):
    """Two (algorithm, inputs) pairs that must agree; `cut_offs` says whether on cut-off episodes too."""
    name = "=".join(f"{f.__name__}({','.join(inputs)})" for f, inputs in (first, second))
    return pytest.param(first, second, [LONG, 4, 1] if cut_offs else [LONG], mdp or {}, shared, id=name)


EQUIVALENCES = [
    case((ref.true_online_td_lambda, {}), (ref.online_lambda_return, {}), lam=0.7, features=FEATURES),
    case((ref.true_online_td_lambda, {"lam": 0}), (ref.td0, {})),
    case((ref.td_lambda, {"lam": 0}), (ref.td0, {})),
    case((ref.truncated_td_lambda, {"lam": 0.7, "n": 1}), (ref.td0, {})),
    case((ref.n_step_td, {"n": 1}), (ref.td0, {})),
    case((ref.true_online_td_lambda, {"lam": 1}), (ref.mc_constant_alpha, {}), cut_offs=False),
    case((ref.offline_lambda_return, {"lam": 1}), (ref.mc_constant_alpha, {})),
    case((ref.offline_lambda_return, {"lam": 1}), (ref.gradient_mc, {}), features=FEATURES),
    case((ref.n_step_td, {"n": LONG}), (ref.mc_constant_alpha, {}), cut_offs=False),
    case((ref.truncated_td_lambda, {"lam": 1}), (ref.n_step_td, {}), n=3, cut_offs=False),
    case((ref.truncated_td_lambda, {"n": LONG}), (ref.offline_lambda_return, {}), lam=0.7, features=FEATURES),
    case((ref.dutch_mc, {}), (ref.gradient_mc, {}), features=FEATURES),
    case((ref.q_sigma, {"sigma": 0}), (ref.tree_backup, {}), n=3, **POLICIES),
    case((ref.q_sigma, {"sigma": 1}), (ref.control_variate_sarsa, {}), n=3, **POLICIES),
    case((ref.q_sigma, {"sigma": 0.4}), (ref.off_policy_n_step_expected_sarsa, {}), n=1, **POLICIES),
    # These two choose A′ at different moments, which shows only in a self-loop or at a cut-off.
    case(
        (ref.q_sigma, {"sigma": 0.4, "n": 1, "target": "ε-greedy"}),
        (ref.expected_sarsa, {}),
        mdp={"self_loops": False},
        cut_offs=False,
    ),
    case((ref.tree_backup, {"n": 1}), (ref.q_learning, {}), mdp={"self_loops": False}, cut_offs=False),
    case((ref.off_policy_n_step_sarsa, {"target": "ε-greedy"}), (ref.n_step_sarsa, {}), n=3, epsilon=1),
    case(
        (ref.off_policy_n_step_expected_sarsa, {"target": "ε-greedy"}),
        (ref.n_step_expected_sarsa, {}),
        n=3,
        epsilon=1,
    ),
    case((ref.off_policy_n_step_td, {"behaviour": TARGET}), (ref.n_step_td, {}), n=3, target=TARGET),
    case((ref.control_variate_td, {"behaviour": TARGET}), (ref.n_step_td, {}), n=3, target=TARGET),
    case((ref.n_step_sarsa, {"n": 1}), (ref.sarsa, {})),
    case((ref.sarsa_lambda, {"lam": 0}), (ref.sarsa, {})),
    case((ref.true_online_sarsa_lambda, {"lam": 0}), (ref.sarsa, {})),
    case(
        (ref.true_online_sarsa_lambda, {"lam": 1}), (ref.n_step_sarsa, {"n": LONG}), epsilon=1, cut_offs=False
    ),
]


@pytest.mark.parametrize(("first", "second", "limits", "mdp", "shared"), EQUIVALENCES)
def test_exact_equivalence(first, second, limits, mdp, shared):
    discount = {} if first[0] is ref.dutch_mc else {"gamma": 0.9}
    for seed, limit in itertools.product(range(3), limits):
        common = {"limit": limit, "alpha": 0.23, "initial": 0.37, **discount, **shared}
        a, b = (learn(f, random_mdp(seed, **mdp), seed, **common, **own) for f, own in (first, second))
        assert len(a.keys() & b.keys()) > 2
        for key in a.keys() & b.keys():
            assert_close(a[key], b[key], atol=1e-13)


@pytest.mark.parametrize(
    ("key", "first", "second"),
    [
        (
            "Q",
            partial(ref.q_sigma, sigma=1, n=3, target="uniform", epsilon=1),
            partial(ref.n_step_sarsa, n=3, epsilon=1),
        ),
        ("V", partial(ref.td_lambda, lam=1), ref.mc_constant_alpha),
        ("V", partial(ref.offline_lambda_return, lam=0), ref.td0),
    ],
)
def test_lookalikes_differ(key, first, second):
    a, b = (learn(f, random_mdp(0), alpha=0.23) for f in (first, second))
    assert_close(a["steps"], b["steps"])
    assert np.abs(a[key] - b[key]).max() > 1e-3


class Script:
    """Stands in for a Stream: it makes the given choices, and keeps their probability."""

    def __init__(self, choices):
        self.choices, self.probability = iter(choices), 1.0

    def sample(self, probabilities):
        choice = next(self.choices)
        self.probability *= probabilities[choice]
        return choice


@pytest.mark.parametrize("limit", [2, 3])
@pytest.mark.parametrize("n", [1, 2, 4])
@pytest.mark.parametrize(
    "algorithm",
    [
        ref.off_policy_n_step_td,
        ref.control_variate_td,
        ref.off_policy_n_step_sarsa,
        ref.off_policy_n_step_expected_sarsa,
        ref.control_variate_sarsa,
        ref.tree_backup,
        partial(ref.q_sigma, sigma=0.4),
    ],
)
def test_expected_update_is_zero_at_the_true_values(algorithm, n, limit):
    rewards = np.random.default_rng(1).normal(size=(3, ACTIONS))
    chain = ref.MDP([1], [[[(1, r, min(s + 1, 2), s == 2)] for r in rewards[s]] for s in range(3)])
    V = ref.policy_evaluation(env=chain, gamma=0.9, theta=1e-15, target=TARGET)["V"]
    Q = np.array([ref.action_values(chain, s, V, 0.9) for s in range(3)])
    key, truth = ("V", V) if algorithm in (ref.off_policy_n_step_td, ref.control_variate_td) else ("Q", Q)
    updates, weights = [], []
    for a, b, c in itertools.product(range(ACTIONS), repeat=3):
        rng = Script([0, a, 0, b, 0, c, 0])
        inputs = {"alpha": 0.5, "gamma": 0.9, "n": n, "initial": truth, **POLICIES}
        updates.append(algorithm(env=chain, rng=rng, episodes=1, limit=limit, **inputs)[key] - truth)
        weights.append(rng.probability)
    assert_close(np.average(updates, axis=0, weights=weights), 0)


def test_control_variate_leaves_v_alone_when_the_ratio_is_zero():
    policies = {"target": [[1, 0]] * 5, "behaviour": [[0, 1]] * 5}
    result = learn(ref.control_variate_td, ref.RandomWalk(5), alpha=0.5, n=2, initial=0.3, **policies)
    assert_close(result["V"], 0.3)


def loop():
    """One state. Action 0 pays 1 and stays; action 1 pays 4 and terminates."""
    return ref.MDP([1], [[[(1, 1, 0, False)], [(1, 4, 0, True)]]])


OFF = {"target": [[0.25, 0.75]]}
TRACE = {"alpha": 0.5, "lam": 1}


@pytest.mark.parametrize(
    ("algorithm", "inputs", "key", "expected"),
    [
        (ref.mc_prediction, {}, "V", [6]),
        (ref.mc_prediction, {"limit": 2, "initial": 8, "gamma": 0.5}, "V", [3.5]),
        (ref.mc_constant_alpha, {"alpha": 0.5}, "V", [4]),
        (ref.batch_mc, {"alpha": 1, "theta": 1e-9}, "V", [5]),
        (ref.mc_control, {}, "Q", [[6, 4]]),
        (ref.mc_control, {"limit": 2, "initial": [0, 8], "epsilon": 0.5}, "Q", [[8, 8]]),
        # The ratios are ½, ½ and 1½.
        (ref.off_policy_mc_prediction, OFF, "Q", [[12 / 2.25, 4]]),
        (ref.off_policy_mc_prediction, OFF, "V", [12 / 2.625]),
        (ref.off_policy_mc_prediction, {**OFF, "sampling": "ordinary"}, "Q", [[6, 4]]),
        (ref.off_policy_mc_prediction, {**OFF, "sampling": "ordinary"}, "V", [4]),
        (ref.off_policy_mc_control, {"behaviour": "uniform"}, "Q", [[(2 * 5 + 4 * 6) / 6, 4]]),
        (ref.off_policy_mc_control, {"behaviour": "uniform", "gamma": 0.5}, "Q", [[3, 4]]),
        (ref.td_lambda, TRACE, "V", [5.25]),
        (ref.n_step_td, {"alpha": 0.5, "n": 2, "limit": 2}, "V", [1.5]),
        (ref.sarsa_lambda, TRACE, "w", [2.75, 2]),
        (ref.sarsa_lambda, {**TRACE, "trace": "accumulating"}, "w", [5, 2]),
    ],
)
def test_one_episode_worked_out(algorithm, inputs, key, expected):
    """The actions are 0, 0, 1, so the returns are 6, 5 and 4."""
    result = algorithm(env=loop(), rng=Script([0, 0, 0, 0, 0, 1, 0]), episodes=1, **{"limit": 9, **inputs})
    assert_close(result[key], expected)


def test_mc_control_stops_exploring_when_epsilon_decays_to_zero():
    bandit = ref.MDP([1], [[[(1, 1, 0, True)], [(1, 2, 0, True)]]])
    assert set(learn(ref.mc_control, bandit, epsilon=1)["returns"]) == {1, 2}
    assert len(set(learn(ref.mc_control, bandit, epsilon=1, decay=0)["returns"])) == 1


@pytest.mark.parametrize(("algorithm", "value_of_a"), [(ref.batch_td, 0.75), (ref.batch_mc, 0)])
def test_example_6_4(algorithm, value_of_a):
    env = ref.MDP([0.5, 0.5], [[[(1, 0, 1, False)]], [[(0.5, 0, 1, True), (0.5, 1, 1, True)]]])
    rng = Script([0, 0, 0, 0, 0] + [1, 0, 1] * 6 + [1, 0, 0])
    result = algorithm(env=env, rng=rng, episodes=8, limit=9, alpha=0.5, theta=1e-14)
    assert_close(result["V"], [value_of_a, 0.75])


def gridworld():
    def move(state, down, right):
        if state in (0, 15):
            return [(1, 0, state, True)]
        successor = 4 * min(max(state // 4 + down, 0), 3) + min(max(state % 4 + right, 0), 3)
        return [(1, -1, successor, successor in (0, 15))]

    return ref.MDP([1], [[move(s, *d) for d in [(-1, 0), (1, 0), (0, -1), (0, 1)]] for s in range(16)])


def test_figure_4_1():
    top = [0, -14, -20, -22, -14, -18, -20, -20]
    assert_close(ref.policy_evaluation(env=gridworld(), gamma=1, theta=1e-8)["V"], top + top[::-1], atol=1e-6)


@pytest.mark.parametrize(
    "plan",
    [
        partial(ref.value_iteration, theta=1e-10),
        partial(ref.policy_iteration, theta=1e-10),
        partial(ref.exhaustive_search, depth=80),
    ],
)
def test_planning_is_optimal(plan):
    top = [0, -1, -2, -3, -1, -2, -3, -2]
    assert_close(plan(env=gridworld(), gamma=1)["V"], top + top[::-1])
    env = random_mdp(0)
    result = plan(env=env, gamma=0.9)
    Q = np.array([ref.action_values(env, s, result["V"], 0.9) for s in range(STATES)])
    assert_close(result["V"], Q.max(axis=1), atol=1e-8)
    assert_close(result["policy"], Q.argmax(axis=1))


def test_exhaustive_search_counts_depth_in_rewards():
    assert [ref.exhaustive_search(env=loop(), gamma=1, depth=d)["V"][0] for d in (1, 2, 3)] == [4, 5, 6]


def test_random_walk_has_the_books_values():
    V = ref.policy_evaluation(env=ref.RandomWalk(5, left=0), gamma=1, theta=1e-14)["V"]
    assert_close(V, np.arange(1, 6) / 6)


def test_stream_follows_the_protocol():
    source, stream = random.Random(7), ref.Stream(7)
    u = [source.random() for _ in range(6)]
    assert stream.random(3, 12) == 3 + int(10 * u[0])
    assert stream.sample([u[1], 0, 1 - u[1]]) == 2
    assert stream.sample([1e-9, 1e-9, 0]) == 1
    assert stream.normal(1, 2) == 1 + 2 * math.sqrt(-2 * math.log(1 - u[3])) * math.cos(2 * math.pi * u[4])
    assert stream.uniform() == u[5]


def test_tied_maxima_share_the_greedy_probability():
    assert_close(epsilon_greedy(np.array([1, 0, 1]), 0.3), [0.45, 0.1, 0.45])


@pytest.mark.parametrize(("ahead", "limit", "chosen"), [(False, 2, 2), (True, 2, 3), (True, 3, 3)])
def test_an_extra_action_is_chosen_only_ahead_of_a_cut_off(ahead, limit, chosen):
    (episode,) = Experience(
        ref.RandomWalk(5), ref.Stream(0), 1, limit, lambda s: [0, 1], ahead
    ).each_episode()
    assert len(episode.A) == chosen
