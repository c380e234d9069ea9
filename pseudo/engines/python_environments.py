"""Adapts any Python object with `reset` and `step`, so that it can be an environment."""

import inspect
import math
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from pseudo.core.kinds import INTEGER, HostKind
from pseudo.diagnostics import fault
from pseudo.engines.environment_host import FIELDS, METHODS, MOST_STATES, EnvironmentHost, Step
from pseudo.engines.hosts import brief, call_theirs
from pseudo.engines.python_actions import takes_places
from pseudo.engines.python_conventions import (
    ACTION_DECLARATIONS,
    STATE_DECLARATIONS,
    Box,
    Conventions,
    declared,
    frozen,
    is_continuous,
    is_whole,
)

ROOM = 10_000  # For so many states, where the object does not say how many it has.
MOST_RESETS = 1000
# A sweep has a host for each program, all of one object. This has its last user, by its id.
_LAST_USERS: "WeakValueDictionary[int, PythonEnvironment]" = WeakValueDictionary()

_KIND = HostKind(
    "a Python environment",
    (*FIELDS, ("named_actions", INTEGER)),
    (*METHODS, ("Named-States", 0, INTEGER), ("Example", 0, INTEGER)),
)


class PythonEnvironment(EnvironmentHost):
    """States that it neither lists nor counts as integers from 0 are *found*: numbered as they are met."""

    pseudo_kind = _KIND

    def __init__(self, env: Any) -> None:
        if isinstance(env, type):
            raise fault("python.class-as-environment", name=env.__name__)
        super().__init__(env, type(env).__name__)
        space = declared(env, STATE_DECLARATIONS)
        self._conventions = Conventions(env, self.name, space)
        self._takes_seed = "seed" in inspect.signature(env.reset).parameters
        self._is_finding = False
        self._names: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._read_actions()
        # A first state that was asked for early, to see its kind. It then starts the first episode.
        self._waiting: list[Any] = [] if isinstance(space, list | Box) else [self._opening()]
        _LAST_USERS[id(env)] = self
        self._example = frozen(self._waiting[0]) if self._waiting else None
        self._read_states(space)

    def __repr__(self) -> str:
        return f"{self.name}()"

    def _read_actions(self) -> None:
        space = declared(self.env, ACTION_DECLARATIONS)
        if space is None:
            raise fault("python.no-actions", name=self.name)
        if isinstance(space, list):
            if list(map(frozen, space)) == list(range(len(space))) or takes_places(
                self.env, self.name, space
            ):
                space = range(len(space))
        if isinstance(space, Box):
            self._action_box, self.action_dimensions = space, space.low.size
        self._actions = [] if isinstance(space, Box) else list(space)
        self.actions = len(self._actions)
        self.named_actions = self.actions if isinstance(space, list) else 0

    def _read_states(self, space: list[Any] | range | Box | None) -> None:
        if isinstance(space, list):
            self._names, self.states = space, len(space)
            self._numbers = {frozen(state): number for number, state in enumerate(space)}
        elif isinstance(space, range):
            self.states, self._is_finding = len(space), not is_whole(self._waiting[0])
            if is_continuous(self._waiting[0]) and np.size(self._waiting[0]) == len(space):
                self.states, self._is_finding = 0, False  # What it counts is the vector's entries.
                self._read_bounds(None)
        elif space or is_continuous(self._waiting[0]):
            self._read_bounds(space)
        else:
            self.states, self._is_finding = ROOM, True
        if self.states > MOST_STATES:
            raise fault("gymnasium.too-many-states", name=self.name, count=self.states, most=MOST_STATES)
        if self.states and not self.actions:
            raise fault("python.real-action-needs-vectors", name=self.name)
        numbered_file = "python_found" if self._is_finding else "python_discrete"
        self.pseudo_file = numbered_file if self.states else self._vector_file()

    def _read_bounds(self, box: Box | None) -> None:
        if box is None and hasattr(self.env, "low") and hasattr(self.env, "high"):
            box = Box(np.asarray(self.env.low, float), np.asarray(self.env.high, float))
        if box is None:
            self._state_bounds = [(-math.inf, math.inf) for _ in np.ravel(self._waiting[0])]
        else:
            self._state_bounds = list(zip(box.low.ravel().tolist(), box.high.ravel().tolist(), strict=True))
        self.dimensions = len(self._state_bounds)

    def begin_run(self, seed: int) -> None:
        super().begin_run(seed)
        if self._is_finding:
            self._names, self._numbers = [], {}
        has_seeder = not self._takes_seed and hasattr(self.env, "seed") and callable(self.env.seed)
        if has_seeder:
            call_theirs(self.env.seed, seed)
        if self._takes_seed or has_seeder or _LAST_USERS.get(id(self.env)) is not self:
            self._waiting = []
        _LAST_USERS[id(self.env)] = self

    def _opening(self) -> Any:
        """An episode that is over before it begins has no step to learn from, so another is asked for."""
        for _ in range(MOST_RESETS):
            seeding = {"seed": self._seed} if self._takes_seed and self._seed is not None else {}
            self._seed = None  # Later episodes go on with the same stream.
            state, is_terminal = self._conventions.opening(self.env, call_theirs(self.env.reset, **seeding))
            if not is_terminal:
                return state
        raise fault("python.always-terminal", name=self.name, count=MOST_RESETS)

    def _reset(self) -> int:
        return self._observe(self._waiting.pop() if self._waiting else self._opening())

    def _step(self, action: Any) -> Step:
        state, reward, terminated, truncated = self._conventions.outcome(
            self.env, call_theirs(self.env.step, action)
        )
        if not terminated:
            return float(reward), self._observe(state), False, bool(truncated)
        # Nothing is learned about the last state, which may be anything. A found one still gets its row.
        if self._is_finding and is_whole(state) and 0 <= state < self.states:
            self._observe(state)
        return float(reward), 0, True, bool(truncated)

    def state(self, number: int) -> Any:
        return self._names[number] if self._names else number

    def action(self, number: int) -> Any:
        return self._actions[number]

    def named_states(self) -> int:
        return len(self._names)

    def example(self) -> int:
        return self._observe(self._example)

    def _observe(self, state: Any) -> int:
        """Returns the state's number. For a continuous state, it keeps the entries and returns 0."""
        if not self.states:
            self._entries = self._vector(state)
            return 0
        if not (self._is_finding or self._names):
            if is_whole(state) and 0 <= state < self.states:
                return int(state)
            raise fault("python.state-not-counted", name=self.name, state=brief(state), last=self.states - 1)
        if (number := self._numbers.get(key := frozen(state))) is not None:
            return number
        if not self._is_finding:
            raise fault("python.state-not-listed", name=self.name, state=brief(state))
        # One that is first met in a trial has no estimates, and is left out of the results.
        return self._enrol(state, key) if self._original is None else self.states

    def _enrol(self, state: Any, key: Any) -> int:
        """An integer keeps its own number where it can, and so do those that it skips."""
        if is_whole(state) and len(self._names) < state < self.states:
            for skipped in range(len(self._names), state):
                self._enrol(skipped, skipped)
        if len(self._names) == self.states:
            raise fault("python.no-room", name=self.name, count=self.states)
        self._numbers.setdefault(key, len(self._names))
        self._names.append(
            dict(state) if isinstance(state, dict) else state if isinstance(state, tuple) else key
        )
        return self._numbers[key]

    def _vector(self, state: Any) -> list[float]:
        try:
            entries: list[float] = np.asarray(state, float).reshape(self.dimensions).tolist()
        except (TypeError, ValueError):
            raise fault(
                "python.wrong-vector", name=self.name, state=brief(state), count=self.dimensions
            ) from None
        return entries
