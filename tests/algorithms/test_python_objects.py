"""Python objects as environments, and Python functions as features and policies."""

import random
import traceback
from dataclasses import dataclass
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import pseudo
from tests.algorithms.harness import assert_close, run


class Walk:
    """The five-state walk of `random_walk(5, 0, 1)`, in the style that its arguments give it."""

    def __init__(self, opening=None, outcome=None, name=int, **declared):
        self.opening, self.name = opening or (lambda s: s), name
        self.outcome = outcome or (lambda s, r, done: (s, r, done, {}))
        self.steps_taken = 0
        vars(self).update(declared or {"nS": 5, "nA": 2})

    def reset(self):
        self.place = 2
        return self.opening(self.name(2))

    def step(self, action):
        self.steps_taken += 1
        place = self.place + (-1, 1)[action]
        self.place = min(max(place, 0), 4)
        return self.outcome(self.name(self.place), float(place == 5), place != self.place)


class Lecture(Walk):
    """Its rewards are integers, and come first."""

    def reset(self):
        self.current_state = super().reset()
        return self.current_state, False

    def step(self, action):
        self.current_state, reward, done, _ = super().step(action)
        return int(reward), self.current_state, done


class Annotated(Walk):
    def step(self, action) -> tuple[float, int, bool]:
        state, reward, done, _ = super().step(action)
        return int(reward), state, done


@dataclass(frozen=True)
class Cell:
    place: int


def walk_of(name, **inputs):
    return run(name, env="random_walk(5, 0, 1)", episodes=30, **inputs)


@pytest.mark.parametrize(
    "env",
    [
        Walk(),
        Walk(nA=2),
        Walk(lambda s: (s, {}), lambda s, r, done: (s, r, done, False, {}), n_states=5, n_actions=2),
        Walk(lambda s: (s, False), lambda s, r, done: (r, s, done)),
        Walk(outcome=lambda s, r, done: (s, r, done), actions=[0, 1]),
        Walk(name=np.int64, observation_space=SimpleNamespace(n=5), action_space=SimpleNamespace(n=2)),
        Walk(nS=5, n_actions=2, action_space=["left", "right"]),
        Lecture(),
        Annotated(),
    ],
)
def test_every_style_learns_what_the_shipped_walk_does(env):
    result, expected = run("q_learning", env=env, episodes=30), walk_of("q_learning")
    for name in ("Q", "returns", "steps", "greedy_return"):
        assert_close(result[name], expected[name])
    assert env.steps_taken == sum(result["steps"])


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    "name", [lambda s: (s, "x"), "ABCDE".__getitem__, Cell, lambda s: s - 3, lambda s: frozenset([s])]
)
def test_states_of_any_hashable_sort(name, listed):
    env = Walk(name=name, nA=2, **({"states": list(map(name, range(5)))} if listed else {}))
    values = run("td0", env=env, episodes=30).by_state("V")
    assert_close([values[name(s)] for s in range(5)], walk_of("td0")["V"])


def test_an_array_of_integers_is_a_state_like_a_tuple():
    values = run("td0", env=Walk(name=lambda s: np.array([s, 7]), nA=2), episodes=30).by_state("V")
    assert_close(values[4, 7], walk_of("td0")["V"][4])


def test_listed_actions_are_given_as_they_are():
    class Named(Walk):
        def step(self, action):
            return super().step(int(action == "right"))

    result = run("q_learning", env=Named(nS=5, actions=["left", "right"]), episodes=30)
    assert result.by_state("policy")[4] == "right"


def test_old_gyms_time_limit_is_a_cut_off():
    env = Walk(outcome=lambda s, r, done: (s, r, True, {"TimeLimit.truncated": True}))
    result = run("td0", env=env, episodes=1, initial=3, α=1)
    assert (result["cut_off"], result["V"][2]) == (1, 3)


def test_a_script_is_played_once_from_its_start():
    class Script:
        nA = 1
        plays = iter([0, (1, 1.0, False), (1, 2.0, True), 1, (1, 4.0, True)])

        def reset(self):
            return next(self.plays)

        def step(self, action):
            return next(self.plays)

    result = run("q_learning", env=Script(), episodes=2)
    assert list(result["returns"]) == [3, 4] and np.isnan(result["greedy_return"])


def test_the_seed_reaches_reset():
    class Seeded(Walk):
        def reset(self, seed=None):
            if seed is not None:
                self.seen = seed
            return super().reset()

    run("td0", 7, env=(env := Seeded()), episodes=3)
    assert env.seen == 7


def test_an_exception_keeps_its_type_and_its_traceback():
    def my_own(*_):
        return {}["missing"]

    def fails_later(state):
        return [1.0] if state < 10 else my_own()

    for inputs in ({"env": Walk(outcome=my_own)}, {"features": fails_later}, {"target": my_own}):
        with pytest.raises(KeyError, match="missing") as raised:
            run("td_lambda", **inputs)
        assert traceback.extract_tb(raised.tb)[-1].name == "my_own"


@pytest.mark.parametrize(
    ("inputs", "code"),
    [
        ({"env": Walk}, "class-as-environment"),
        ({"env": Walk(nS=5)}, "no-actions"),
        ({"env": Walk(outcome=lambda s, r, done: (int(r), s, done))}, "step-order"),
        ({"env": Walk(outcome=lambda s, r, done: (s, r))}, "step-shape"),
        ({"env": Walk(outcome=lambda s, r, done: (s, done, {}))}, "step-shape"),
        ({"env": Walk(name=lambda s: s + 1)}, "state-not-counted"),
        ({"env": Walk(name=lambda s: (s, False), nA=2)}, "state-or-flag"),
        ({"env": Walk(name=str, nA=2, states=["2"])}, "state-not-listed"),
        ({"env": Walk(name=str, nA=2, nS=2)}, "no-room"),
        ({"env": Walk(name=bytearray, nA=2)}, "unhashable-state"),
        ({"env": Walk(lambda s: None)}, "reset-gives-nothing"),
        ({"features": lambda s: [1.0] * (s + 1)}, "features-resized"),
        ({"features": lambda s: "wide"}, "not-features"),
        ({"target": lambda x, y: 0.5}, "function-arguments"),
        ({"target": lambda s: [0.5, 0.6]}, "not-a-policy"),
        ({"target": lambda s, draw=random.Random(0): draw.randrange(2)}, "policy-draws"),  # noqa: B008
    ],
)
def test_what_is_unclear_is_refused(inputs, code):
    with pytest.raises(pseudo.PseudoError) as raised:
        run("td_lambda", **inputs)
    assert raised.value.diagnostics[0].code == f"python.{code}"


TABLE = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1.0]])


@pytest.mark.parametrize(
    "name", ["td_lambda", "true_online_td_lambda", "sarsa_lambda", "true_online_sarsa_lambda", "actor_critic"]
)
def test_a_function_gives_the_features_that_a_table_does(name):
    expected = walk_of(name, features=TABLE)["w"]
    assert_close(walk_of(name, features=lambda s: TABLE[s])["w"], expected)
    named = {"env": Walk(name="ABCDE".__getitem__, nA=2), "features": lambda s: TABLE["ABCDE".index(s)]}
    assert_close(run(name, episodes=30, **named)["w"], expected)


@pytest.mark.parametrize("name", ["sarsa_lambda", "true_online_sarsa_lambda"])
def test_features_of_a_state_and_an_action(name):
    result = walk_of(name, features=lambda s, a: np.outer(np.eye(2)[a], TABLE[s]))
    assert_close(result["w"], walk_of(name, features=TABLE)["w"])


@pytest.mark.parametrize(
    "function",
    [
        lambda s: [0.25, 0.75],
        lambda s: {1: 0.75, 0: 0.25},
        lambda a, s: (0.25, 0.75)[a],
        lambda state, action: (0.25, 0.75)[action],
    ],
)
def test_a_function_gives_the_policy_that_a_table_does(function):
    table = [[0.25, 0.75]] * 5
    assert_close(walk_of("td0", target=function)["V"], walk_of("td0", target=table)["V"])
    assert_close(walk_of("q_sigma", behaviour=function)["Q"], walk_of("q_sigma", behaviour=table)["Q"])


def test_a_policy_sees_gymnasiums_own_states():
    result = run("td0", env="gym:Blackjack-v1", target=lambda s: int(s[0] < 20), episodes=3000, α=0.3)
    assert result["V"].reshape(32, 11, 2)[21, 2:, 0].mean() > 0.7


def test_functions_see_a_continuous_state_as_an_array():
    inputs = {"target": lambda s: 2 if s[1] >= 0 else 0, "features": lambda s: [1, *s * 2], "α": 0.001}
    for env in ("mountain_car", "gym:MountainCar-v0"):
        result = run("td_lambda", env=env, episodes=3, **inputs)
        assert result["cut_off"] == 0 and result["w"][0] < 0


class Aim:
    """One step, which pays more the nearer the action is to (0.5, −0.5)."""

    observation_space = gymnasium.spaces.Box(-1, 1, (1,))
    action_space = gymnasium.spaces.Box(-2, 2, (2,))

    def reset(self, seed=None, options=None):
        return np.zeros(1, np.float32), {}

    def step(self, action):
        assert self.action_space.contains(action)
        return np.zeros(1, np.float32), -float(((action - [0.5, -0.5]) ** 2).sum()), True, False, {}


class GymnasiumAim(Aim, gymnasium.Env):
    pass


AIM = """
low, high ← [−1.0], [1.0]
least_action, greatest_action ← [−2.0, −2.0], [2.0, 2.0]
Start() ≐ [0.0]
Step(S, A) ≐ (−(A[1] − 0.5)² − (A[2] + 0.5)², [0.0], true)
"""


@pytest.mark.parametrize(
    ("name", "inputs"),
    [("actor_critic_gaussian", {"α": 0.001}), ("ppo", {"horizon": 64, "hidden": 8, "α": 0.01})],
)
@pytest.mark.parametrize("env", [Aim(), GymnasiumAim(), "python", "native"])
def test_vector_actions(name, inputs, env, tmp_path):
    if isinstance(env, str):
        inputs, env = inputs | {"engine": env}, tmp_path / "aim.pseudo"
        env.write_text(AIM, encoding="utf-8")
    returns = run(name, env=env, episodes=2000, **inputs)["returns"]
    assert returns[:50].mean() < -1 and returns[-100:].mean() > -0.2


@pytest.mark.parametrize("workers", [1, 2])
def test_a_sweep_takes_them(workers):
    given, shipped = (
        pseudo.sweep("td_lambda", inputs | {"α": [0.1, 0.2]}, runs=2, measure="V[2]", workers=workers)
        for inputs in (
            {"env": Walk(), "features": lambda s: np.eye(5)[s]},
            {"env": "random_walk(5, 0, 1)"},
        )
    )
    assert_close([row.mean for row in given], [row.mean for row in shipped])
