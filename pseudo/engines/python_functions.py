"""Adapts Python functions, so that they can be features and policies."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pseudo.core.kinds import BOOLEAN, INTEGER, REAL, HostKind
from pseudo.diagnostics import fault
from pseudo.engines.hosts import Host, brief, call_theirs
from pseudo.engines.python_conventions import frozen
from pseudo.runtime.values import Array

# A policy that names an action is asked so many times, to see that it does not draw it at random.
ASKINGS = 8
_ACTION_NAMES = ("a", "action")


class _FunctionHost(Host):
    """The function takes a state, or a state and an action. Their names tell which is which."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function, self.name = function, name
        wanted = _required_parameters(function)
        places = [place for place, each in enumerate(wanted) if each.lower() in _ACTION_NAMES]
        if len(wanted) != 1 and (len(wanted), len(places)) != (2, 1):
            raise fault("python.function-arguments", name=name, parameters=", ".join(wanted))
        self._action_place = places[0] if len(wanted) == 2 else None

    def __repr__(self) -> str:
        return self.function.__name__ if hasattr(self.function, "__name__") else repr(self.function)

    def begin_run(self, seed: int) -> None:
        """A function draws nothing."""

    def _call(self, state: Any, action: Any) -> Any:
        # A vector is handed over as a new array, however the engine stores it.
        arguments = [np.array(list(state)) if isinstance(state, list | Array | np.ndarray) else state]
        if self._action_place is not None:
            arguments.insert(self._action_place, action)
        return call_theirs(self.function, *arguments)


class PythonFeatures(_FunctionHost):
    pseudo_kind = HostKind(
        "a Python function",
        (),
        (("Measure", 2, INTEGER), ("Fill", 3, BOOLEAN), ("Count-Ones", 2, INTEGER), ("One", 1, INTEGER)),
    )

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        super().__init__(function, name)
        self.pseudo_file = "python_features" if self._action_place is None else "python_pair_features"
        self._size = 0
        self._ones: list[int] = []

    def measure(self, state: Any, action: Any) -> int:
        self._size = 0
        self._size = len(self._features(state, action))
        return self._size

    def fill(self, vector: Any, state: Any, action: Any) -> bool:
        features = self._features(state, action)
        vector[:] = features if isinstance(vector, np.ndarray) else features.tolist()
        return True

    def count_ones(self, state: Any, action: Any) -> int:
        features = self._features(state, action)
        places = np.flatnonzero(features)
        if (features[places] != 1).any():
            raise fault("python.features-not-binary", state=brief(state))
        self._ones = (places + 1).tolist()
        return len(self._ones)

    def one(self, place: int) -> int:
        return self._ones[place - 1]

    def _features(self, state: Any, action: Any) -> np.ndarray:
        returned = self._call(state, action)
        features = _reals(returned)
        if features is None or not np.isfinite(features).all():
            raise fault("python.not-features", state=brief(state), returned=brief(returned))
        if self._size and len(features) != self._size:
            raise fault("python.features-resized", state=brief(state), count=len(features), size=self._size)
        return features


class PythonPolicy(_FunctionHost):
    """It is asked once about each numbered state. The latest continuous one has the number 0."""

    pseudo_file = "python_policy"
    pseudo_kind = HostKind(
        "a Python function",
        (),
        (
            ("Begin", 1, BOOLEAN),
            ("Add-Action", 1, BOOLEAN),
            ("Knows", 1, BOOLEAN),
            ("Ask", 2, BOOLEAN),
            ("Probability", 2, REAL),
        ),
    )

    def begin(self, is_coverage_unchecked: bool) -> bool:
        """Coverage is checked before learning, which cannot be done for states that are not yet known."""
        self._must_take_all = is_coverage_unchecked and self.name == "behaviour"
        self._actions: list[Any] = []
        self._rows: dict[int, list[float]] = {}
        return True

    def add_action(self, action: Any) -> bool:
        self._actions.append(action)
        return True

    def knows(self, number: int) -> bool:
        return number in self._rows

    def ask(self, number: int, state: Any) -> bool:
        if self._action_place is None:
            returned = self._call(state, None)
            row = self._as_row(state, returned)
        else:
            returned = [self._call(state, action) for action in self._actions]
            row = _reals(returned)
        if row is None or len(row) != len(self._actions) or row.min() < 0 or not abs(row.sum() - 1) <= 1e-6:
            count = len(self._actions)
            raise fault(
                "python.not-a-policy",
                name=self.name,
                state=brief(state),
                returned=brief(returned),
                count=count,
            )
        if self._must_take_all and row.min() == 0:
            raise fault("python.behaviour-has-gap", state=brief(state))
        self._rows[number] = (row / row.sum()).tolist()
        return True

    def probability(self, action: int, number: int) -> float:
        return self._rows[number][action]

    def _as_row(self, state: Any, returned: Any) -> np.ndarray | None:
        keys = list(map(frozen, self._actions))
        if isinstance(returned, Mapping):
            return _reals([returned.get(key, 0.0) for key in keys]) if returned.keys() <= set(keys) else None
        if isinstance(returned, list) or np.ndim(returned if isinstance(returned, np.ndarray) else 0):
            return _reals(returned)
        if (chosen := frozen(returned)) not in keys:
            return _reals(returned)
        if any(frozen(self._call(state, None)) != chosen for _ in range(ASKINGS - 1)):
            raise fault("python.policy-draws", name=self.name, state=brief(state))
        return np.array([float(key == chosen) for key in keys])


def _reals(returned: Any) -> np.ndarray | None:
    try:
        entries = np.asarray(returned, dtype=float)
    except (TypeError, ValueError):
        return None
    return entries.ravel() if entries.ndim and entries.size else None


def _required_parameters(function: Callable[..., Any]) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some functions that are written in C do not say.
        return ["state"]
    return [
        each.name for each in parameters if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    ]
