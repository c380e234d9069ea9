"""What the hosts of environments share: the members that a program sees, vectors, and trials."""

import copy
import warnings
from abc import abstractmethod
from typing import Any

import numpy as np

from pseudo.core.kinds import ANY, BOOLEAN, INTEGER, REAL, Kind, TupleKind
from pseudo.engines.hosts import Host

DEFAULT_LIMIT = 10_000
MOST_STATES = 10_000_000

FIELDS: tuple[tuple[str, Kind], ...] = tuple(
    (name, INTEGER) for name in ("states", "dimensions", "actions", "action_dimensions", "limit")
)
METHODS: tuple[tuple[str, int, Kind], ...] = (
    ("Reset", 0, INTEGER),
    ("Step", 1, TupleKind((REAL, INTEGER, BOOLEAN, BOOLEAN))),
    ("Entry", 1, REAL),
    ("Bounds", 1, TupleKind((REAL, REAL))),
    ("Action-Bounds", 1, TupleKind((REAL, REAL))),
    ("State", 1, ANY),
    ("Action", 1, ANY),
    ("Begin-Trial", 0, BOOLEAN),
    ("End-Trial", 0, BOOLEAN),
)

Step = tuple[float, int, bool, bool]  # The reward, the state, and whether it ended or was cut off.


class EnvironmentHost(Host):
    """States and actions count from 0. A vector is read entry by entry, from 1.

    A *trial* tries a learned policy. It runs on a copy, so that the user's object sees only the learning.
    """

    def __init__(self, env: Any, name: str) -> None:
        self.env, self.name = env, name
        self.limit = DEFAULT_LIMIT
        self.states = self.dimensions = self.actions = self.action_dimensions = 0
        self._seed: int | None = None
        self._entries: list[float] = []
        self._state_bounds: list[tuple[float, float]] = []
        self._action_box: Any = None
        self._original: Any = None  # The user's object, while a trial runs on its copy.
        self._has_trial_failed = False

    @abstractmethod
    def _reset(self) -> int: ...

    @abstractmethod
    def _step(self, action: Any) -> Step: ...

    @abstractmethod
    def state(self, number: int) -> Any:
        """Returns a numbered state as the environment has it."""

    @abstractmethod
    def action(self, number: int) -> Any:
        """Returns a numbered action as the environment has it."""

    def begin_run(self, seed: int) -> None:
        self._seed = seed
        self.end_trial()

    def reset(self) -> int:
        try:
            return 0 if self._has_trial_failed else self._reset()
        except Exception:
            if self._original is None:
                raise
            self._has_trial_failed = True
            return 0

    def step(self, action: Any) -> Step:
        try:
            if not self._has_trial_failed:
                return self._step(self.action(action) if self.actions else self._within_box(action))
        except Exception:
            if self._original is None:
                raise
            self._has_trial_failed = True
        return 0.0, 0, False, True

    def entry(self, place: int) -> float:
        return self._entries[place - 1]

    def bounds(self, place: int) -> tuple[float, float]:
        return self._state_bounds[place - 1]

    def action_bounds(self, place: int) -> tuple[float, float]:
        return float(self._action_box.low.flat[place - 1]), float(self._action_box.high.flat[place - 1])

    def begin_trial(self) -> bool:
        """An environment that cannot be copied gets no trial, and a copy that fails ends its own."""
        try:
            with warnings.catch_warnings(action="ignore"):
                self.env, self._original = copy.deepcopy(self.env), self.env
        except Exception:
            return False
        return True

    def end_trial(self) -> bool:
        has_succeeded = not self._has_trial_failed
        if self._original is not None:
            self.env, self._original = self._original, None
        self._has_trial_failed = False
        return has_succeeded

    def _vector_file(self) -> str:
        """Names the shipped file that wraps an environment whose states are vectors."""
        if self.actions:
            return "gym_continuous"
        return "gym_continuous_action" if self.action_dimensions == 1 else "gym_vector_action"

    def _within_box(self, action: Any) -> Any:
        box = self._action_box
        entries = [action] if isinstance(action, int | float) else list(action)
        return np.clip(np.reshape(entries, box.low.shape), box.low, box.high).astype(box.low.dtype)
