"""Among tied actions, planning ends the episode, and its policy earns the values that it gives."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import pseudo
from tests import references
from tests.algorithms.harness import assert_close, run, run_on

GAMBLER = Path(__file__).with_name("gambler.pseudo")
SWEEPERS = ["value_iteration", "policy_iteration"]
CHOOSERS = [*SWEEPERS, "exhaustive_search"]


def wait(state):
    return [(1, 0, state, False)]


def go(state, reward=0):
    return [(1, reward, state, False)]


def end(reward):
    return [(1, reward, 0, True)]


def plan(name, outcomes, **inputs):
    return run_on(name, references.MDP([1], outcomes), **inputs)


def chances_of_winning(stakes, heads):
    """Solved exactly. The equations are singular if some capital never ends the game."""
    equations, wins = np.eye(101), np.eye(101)[100]
    for capital in range(1, 100):
        stake = min(stakes[capital], capital, 100 - capital)
        equations[capital, capital + stake] -= heads
        equations[capital, capital - stake] -= 1 - heads
    return np.linalg.solve(equations, wins)[1:100]


@pytest.mark.parametrize("name", SWEEPERS)
@pytest.mark.parametrize(("heads", "theta"), [(0.4, 1e-9), (0.4, 1e-4), (0.25, 1e-15), (0.55, 1e-6)])
def test_the_gambler_stakes_something_and_wins_as_often_as_promised(name, heads, theta):
    result = run(name, env=f"{GAMBLER}({heads})", θ=theta)
    assert min(result["policy"][1:100]) > 0
    assert_close(chances_of_winning(result["policy"], heads), result["V"][1:100], atol=1000 * theta)


@pytest.mark.parametrize("name", SWEEPERS)
@pytest.mark.parametrize("engine", ["python", "native"])
def test_figure_4_3_with_every_tied_stake(name, engine):
    result = run(name, env=GAMBLER, engine=engine)
    book = [0.002066, 0.16, 0.4, 0.403098, 0.64, 0.964333]
    assert_close(result["V"][[1, 25, 50, 51, 75, 99]], book, atol=1e-6)
    exact = np.array([0, *chances_of_winning([50] * 101, 0.4), 1])  # Bold play is optimal.
    for capital in range(1, 100):
        stakes = np.minimum(np.arange(51), min(capital, 100 - capital))
        worth = 0.4 * exact[capital + stakes] + 0.6 * exact[capital - stakes]
        assert list(result["ties"][capital]) == list(worth > exact[capital] - 1e-13)


def test_a_shallow_search_stakes_something():
    assert min(run("exhaustive_search", env=GAMBLER, depth=2)["policy"][1:100]) > 0


@pytest.mark.parametrize("name", CHOOSERS)
def test_the_open_grid_is_crossed_by_a_shortest_path(name):
    assert list(run(name, env="open_grid")["policy"][41:46]) == [1] * 5


@pytest.mark.parametrize("name", CHOOSERS)
def test_a_tie_that_rounding_breaks(name):
    # The second action is worth 0.3 − 0.1 − 0.2, which rounds to just below the 0 of waiting.
    gamble = [(0.5, 0.6, 0, True), (0.25, -0.4, 0, True), (0.25, -0.8, 0, True)]
    result = plan(name, [[wait(0), gamble, end(-1e-6), end(-np.inf)]])
    assert (result["policy"][0], list(result["ties"][0])) == (1, [True, True, False, False])


@pytest.mark.parametrize("name", SWEEPERS)
def test_a_tie_that_stopping_early_breaks(name):
    # State 1 is worth exactly 1, which its value only approaches.
    slow = [(0.01, 1, 0, True), (0.99, 0, 1, False)]
    assert list(plan(name, [[go(1), end(1), end(0.9999)], [slow] * 3])["ties"][0]) == [True, True, False]


@pytest.mark.parametrize("name", CHOOSERS)
def test_a_sure_end_is_preferred_to_a_likely_one(name):
    risky = [(0.9, 0, 0, True), (0.1, 0, 1, False)]
    assert plan(name, [[risky, go(2)], [wait(1)] * 2, [wait(2), end(0)]])["policy"].tolist() == [1, 0, 1]


@pytest.mark.parametrize("name", SWEEPERS)
def test_a_goal_that_absorbs_without_ending_is_reached(name):
    result = plan(name, [[wait(0), go(1, 1)], [wait(1)] * 2])
    assert (list(result["V"]), result["policy"][0]) == ([1, 0], 1)


@pytest.mark.parametrize("name", CHOOSERS)
def test_waiting_is_kept_where_it_is_better(name):
    result = plan(name, [[end(-1), wait(0)]])
    assert (result["V"][0], result["policy"][0]) == (0, 1)


@pytest.mark.parametrize(
    ("outcomes", "initial"),
    [
        ([[wait(0), end(1)]], 5),
        ([[wait(0), end(-1)]], -5),
        ([[wait(0), go(1, 1)], [end(-2)] * 2], 0),
    ],
)
def test_a_value_that_no_policy_earns_is_refused(outcomes, initial):
    with pytest.raises(pseudo.PseudoError, match=r"is not what state 0 can earn.*γ a little below 1"):
        plan("value_iteration", outcomes, initial=initial)


def test_a_policy_that_waits_for_ever_is_worth_nothing_whatever_the_first_estimate():
    outcomes = [[wait(0)], [go(0, 2)], [end(3)]]
    assert list(plan("policy_evaluation", outcomes, initial=5)["V"]) == [0, 2, 3]


@pytest.mark.parametrize(("name", "episodes"), [("q_learning", 3000), ("mc_control", 100)])
def test_a_learned_policy_reaches_the_goal_though_circling_is_worth_as_much(name, episodes):
    result = run(name, env="open_grid", episodes=episodes)
    assert list(result["Q"][range(80), result["policy"]]) == list(result["Q"].max(axis=1))
    row, column = 4, 1
    for _ in range(80):
        down, across = [(-1, 0), (0, 1), (1, 0), (0, -1)][result["policy"][10 * row + column]]
        row, column = np.clip(row + down, 0, 7), np.clip(column + across, 0, 9)
        if (row, column) == (4, 6):
            break
    assert (row, column) == (4, 6)


def earned(outcomes, policy):
    """What the policy collects in 4,096 steps, and the chance that it is still going then."""
    step = np.zeros((len(outcomes) + 1,) * 2)
    step[-1, -1] = 1
    for state, action in enumerate(policy):
        for p, reward, successor, terminal in outcomes[state][action]:
            step[state, -1] += p * reward
            step[state, successor] += 0 if terminal else p
    far = np.linalg.matrix_power(step, 4096)
    return far[:-1, -1], far[:-1, :-1].sum(axis=1)


@pytest.mark.parametrize("name", SWEEPERS)
def test_against_every_policy_of_small_problems_full_of_ties(name):
    for seed in range(150):
        draw = np.random.default_rng(seed)

        def outcome(p, draw=draw):
            terminal = draw.random() < 0.2
            return p, draw.integers(-1, 2) if terminal else 0, draw.integers(4), terminal

        outcomes = [
            [[outcome(p) for p in ([1], [0.3, 0.7])[draw.integers(2)]] for _ in range(2)] for _ in range(4)
        ]
        tried = [earned(outcomes, policy) for policy in itertools.product(range(2), repeat=4)]
        best = np.max([values for values, _ in tried], axis=0)
        can_end = np.any([going < 1e-9 for values, going in tried if np.allclose(values, best)], axis=0)
        result = plan(name, outcomes)
        values, going = earned(outcomes, result["policy"])
        assert_close([result["V"], values], [best, best], atol=1e-6, err_msg=seed)
        assert (going[can_end] < 1e-9).all(), seed
