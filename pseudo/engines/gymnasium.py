"""Adapts Gymnasium environments, so that they can be inputs.

A program reaches one only through the numbers that `GymnasiumHost` gives, which the files `gym_*.pseudo`
turn into an environment like any other.
"""

import math
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from pseudo.core.kinds import BOOLEAN, INTEGER, REAL, HostKind, TupleKind
from pseudo.diagnostics import PseudoError, fault
from pseudo.engines.hosts import Host

DEFAULT_LIMIT = 10_000
MOST_STATES = 10_000_000
# Any other wrapper may change what the environment does, so that `P` no longer describes it.
_PASSIVE_WRAPPERS = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"}

_COUNTS = ("states", "dimensions", "actions", "limit", "rows", "columns")
_KIND = HostKind(
    "a Gymnasium environment",
    (
        *((name, INTEGER) for name in _COUNTS),
        ("least_action", REAL),
        ("greatest_action", REAL),
        ("has_model", BOOLEAN),
    ),
    (
        ("Reset", 0, INTEGER),
        ("Step", 1, TupleKind((REAL, INTEGER, BOOLEAN, BOOLEAN))),
        ("Entry", 1, REAL),
        ("Bounds", 1, TupleKind((REAL, REAL))),
        ("Outcomes", 2, INTEGER),
        ("Outcome", 3, TupleKind((REAL, REAL, INTEGER, BOOLEAN))),
        ("Cell", 2, INTEGER),
        ("Arrow", 1, INTEGER),
    ),
)

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


def adapt(value: Any) -> "GymnasiumHost":
    """`value` is "gym:ID" or a `gymnasium.Env`."""
    if not isinstance(value, str):
        return GymnasiumHost(value, value.spec.id if value.spec else type(value.unwrapped).__name__)
    name = value.removeprefix("gym:")
    if ":" in name:
        raise fault("gymnasium.id-with-module", name=name)
    try:
        import gymnasium
    except ImportError:
        raise fault("gymnasium.not-installed", name=value) from None
    try:
        # An id that is out of date is refused too, in plainer words.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            env = gymnasium.make(name)
    except Exception as error:
        raise fault("gymnasium.cannot-make", name=name, reason=str(error)) from error
    host = GymnasiumHost(env, name)
    if isinstance(env, gymnasium.wrappers.TimeLimit):
        host.env = env.env  # The input `limit` takes its place, so that it can be raised too.
    return host


def _guarded(
    method: Callable[Concatenate["GymnasiumHost", _Arguments], _Value],
) -> Callable[Concatenate["GymnasiumHost", _Arguments], _Value]:
    @wraps(method)
    def guarded(
        host: "GymnasiumHost", /, *arguments: _Arguments.args, **by_name: _Arguments.kwargs
    ) -> _Value:
        try:
            return method(host, *arguments, **by_name)
        except PseudoError:
            raise
        except Exception as error:
            raise fault(
                "gymnasium.failed", name=host.name, exception=type(error).__name__, reason=str(error)
            ) from error

    return guarded


class GymnasiumHost(Host):
    """States and actions count from 0. A continuous state is read entry by entry, from 1."""

    pseudo_kind = _KIND

    def __init__(self, env: Any, name: str) -> None:
        self.env, self.name = env, name
        self.limit: int = (env.spec and env.spec.max_episode_steps) or DEFAULT_LIMIT
        self.states = self.dimensions = self.actions = 0
        self.least_action = self.greatest_action = 0.0
        self._seed: int | None = None
        self._entries: list[float] = []
        self._box: Any = None
        self._read_spaces()
        self.has_model = bool(self.states) and _has_model(env)
        self._map, self._arrows = _picture(env.unwrapped) if self.has_model else ([], "")
        self.rows, self.columns = len(self._map), len(self._map[0]) if self._map else 0
        self.pseudo_file = (
            "gym_discrete" if self.states else "gym_continuous" if self.actions else "gym_continuous_action"
        )

    def __repr__(self) -> str:
        return f"gym:{self.name}"

    @_guarded
    def _read_spaces(self) -> None:
        from gymnasium import spaces

        seen, action = self.env.observation_space, self.env.action_space
        self._digits = _digits(seen)
        if self._digits:
            self.states = math.prod(count for _, count in self._digits)
            if self.states > MOST_STATES:
                raise fault("gymnasium.too-many-states", name=self.name, count=self.states, most=MOST_STATES)
        elif seen.is_np_flattenable:
            self._box = spaces.flatten_space(seen)
            self.dimensions = spaces.flatdim(seen)
        else:
            raise fault("gymnasium.unsized-observations", name=self.name, space=str(seen))
        if isinstance(action, spaces.Discrete):
            self.actions, self._first_action = int(action.n), int(action.start)
        elif isinstance(action, spaces.Box) and action.low.size == 1 and self.dimensions:
            self.least_action, self.greatest_action = float(action.low.item()), float(action.high.item())
        else:
            raise fault("gymnasium.unusable-actions", name=self.name, space=str(action))

    def begin_run(self, seed: int) -> None:
        self._seed = seed

    @_guarded
    def reset(self) -> int:
        observation, _ = self.env.reset(seed=self._seed)
        self._seed = None  # Later episodes go on with the same stream.
        return self._observe(observation)

    @_guarded
    def step(self, action: float) -> tuple[float, int, bool, bool]:
        if self.actions:
            given = action + self._first_action
        else:
            given = self.env.action_space.low.copy()
            given.fill(min(max(action, self.least_action), self.greatest_action))
        observation, reward, terminated, truncated, _ = self.env.step(given)
        return float(reward), self._observe(observation), bool(terminated), bool(truncated)

    def entry(self, place: int) -> float:
        return self._entries[place - 1]

    def bounds(self, place: int) -> tuple[float, float]:
        return float(self._box.low[place - 1]), float(self._box.high[place - 1])

    @_guarded
    def outcomes(self, state: int, action: int) -> int:
        return len(self._listed(state, action))

    @_guarded
    def outcome(self, state: int, action: int, place: int) -> tuple[float, float, int, bool]:
        chance, successor, reward, terminated = self._listed(state, action)[place - 1]
        return float(chance), float(reward), self._observe(successor), bool(terminated)

    def cell(self, row: int, column: int) -> int:
        return ord(self._map[row - 1][column - 1])

    def arrow(self, action: int) -> int:
        return ord(self._arrows[action])

    def _listed(self, state: int, action: int) -> Any:
        return self.env.unwrapped.P[state + self._digits[0][0]][action + self._first_action]

    def _observe(self, observation: Any) -> int:
        """Returns the state's number. For a continuous state, it keeps the entries and returns 0."""
        if not self.states:
            from gymnasium.spaces import flatten

            entries: Any = flatten(self.env.observation_space, observation)
            self._entries = entries.astype(float).tolist()
            return 0
        state = 0
        for digit, (start, count) in zip(_flat(observation), self._digits, strict=True):
            if not 0 <= digit - start < count:
                raise fault(
                    "gymnasium.observation-outside-space",
                    name=self.name,
                    observation=str(observation),
                    space=str(self.env.observation_space),
                )
            state = state * count + digit - start
        return state


def _digits(space: Any) -> list[tuple[int, int]]:
    """Gives the start and count of each part of a finite space, most significant first. Others have none."""
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return list(zip(_flat(space.start), _flat(space.nvec), strict=True))
    if isinstance(space, spaces.Tuple) and all(parts := [_digits(part) for part in space.spaces]):
        return [digit for part in parts for digit in part]
    return []


def _flat(observation: Any) -> list[int]:
    if isinstance(observation, tuple | list) or (
        isinstance(observation, np.ndarray) and observation.ndim > 0
    ):
        return [digit for part in observation for digit in _flat(part)]
    return [int(observation)]


def _has_model(env: Any) -> bool:
    from gymnasium import Wrapper, spaces

    while isinstance(env, Wrapper) and type(env).__name__ in _PASSIVE_WRAPPERS:
        env = env.env
    is_bare = not isinstance(env, Wrapper) and isinstance(env.observation_space, spaces.Discrete)
    # Taxi's fickle passenger changes the destination outside `P`.
    is_fickle = hasattr(env, "fickle_passenger") and env.fickle_passenger
    return is_bare and hasattr(env, "P") and not is_fickle


def _picture(env: Any) -> tuple[list[str], str]:
    """Returns the map and arrows of Gymnasium's grid worlds."""
    match type(env).__name__:
        case "FrozenLakeEnv":
            return [b"".join(row).decode().replace("F", ".") for row in env.desc], "←↓→↑"
        case "CliffWalkingEnv":
            return ["." * 12] * 3 + ["S" + "C" * 10 + "G"], "↑→↓←"
    return [], ""
