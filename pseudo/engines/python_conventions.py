"""Reads what a Python environment declares, and what its `reset` and `step` return, in the common styles."""

import inspect
import numbers
import re
from collections.abc import Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

import numpy as np

from pseudo.diagnostics import fault
from pseudo.engines.hosts import brief

STATE_DECLARATIONS = ("nS", "n_states", "num_states", "states", "state_space", "observation_space")
ACTION_DECLARATIONS = ("nA", "n_actions", "num_actions", "actions", "action_space")
_CURRENT_STATE = ("current_state", "state", "_state", "s", "position", "pos")


class Outcome(NamedTuple):
    state: Any
    reward: Any
    terminated: Any
    truncated: Any = False


class Box(NamedTuple):
    low: np.ndarray
    high: np.ndarray


def declared(env: Any, names: Sequence[str]) -> list[Any] | range | Box | None:
    """Returns the states or actions that are listed, counted or bounded under one of these names.

    A list says more than a count does, so it wins.
    """
    found = [each for name in names if hasattr(env, name) and (each := _space(getattr(env, name)))]
    return next((each for each in found if isinstance(each, list)), found[0] if found else None)


def _space(value: Any) -> list[Any] | range | Box | None:
    if is_whole(value):
        return range(value)
    if hasattr(value, "low") and hasattr(value, "high"):
        return Box(np.atleast_1d(value.low) * 1.0, np.atleast_1d(value.high) * 1.0)
    if hasattr(value, "n") and not (hasattr(value, "shape") and value.shape):
        start = int(value.start) if hasattr(value, "start") else 0
        return list(range(start, start + value.n)) if start else range(value.n)
    if isinstance(value, AbstractSet):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if isinstance(value, list | tuple | range | dict | np.ndarray):
        return list(value)
    return None


def is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def is_flag(value: Any) -> bool:
    return type(value) in (bool, np.bool_)


def is_continuous(state: Any) -> bool:
    """A real, or numbers of which any is a real."""
    if isinstance(state, np.ndarray):
        return bool(state.dtype.kind == "f")
    entries = state if isinstance(state, list | tuple) else [state]
    are_numbers = all(isinstance(entry, numbers.Real) for entry in entries)
    return are_numbers and any(isinstance(entry, float | np.floating) for entry in entries)


def frozen(state: Any) -> Any:
    """Returns a key for a state, which stays as it is even if the environment then changes its own."""
    if type(state) in (int, str):
        return state
    if isinstance(state, np.ndarray | np.generic):
        return frozen(state.tolist())
    if isinstance(state, list | tuple):
        return tuple(map(frozen, state))
    if isinstance(state, Mapping):
        return frozenset((key, frozen(value)) for key, value in state.items())
    if isinstance(state, set):
        return frozenset(state)
    if not isinstance(state, Hashable):
        raise fault("python.unhashable-state", state=brief(state))
    return state


def is_flagged_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and is_flag(value[1])


class Conventions:
    """Three values from `step` may have the reward first or the state first, so it waits for evidence."""

    def __init__(self, env: Any, name: str, states: list[Any] | range | Box | None) -> None:
        self.name, self.states = name, states
        self.is_reward_first = _annotated_order(env.step)
        self._first_state: Any = None
        self._has_dropped_flag = False

    def opening(self, env: Any, returned: Any) -> tuple[Any, bool]:
        """Returns the state that `reset` gave, and whether it is terminal already."""
        state, is_terminal = returned, False
        if isinstance(returned, tuple) and len(returned) == 2 and isinstance(returned[1], dict):
            state = returned[0]
        elif is_flagged_pair(returned) and not self._is_whole_state(env, returned):
            state, is_terminal, self._has_dropped_flag = returned[0], bool(returned[1]), True
        elif returned is None:
            raise fault("python.reset-gives-nothing", name=self.name)
        self._first_state = state
        return state, is_terminal

    def outcome(self, env: Any, returned: Any) -> Outcome:
        match returned:
            case (state, reward, terminated, truncated, _):
                outcome = Outcome(state, reward, terminated, truncated)
            case (state, reward, terminated, truncated) if is_flag(truncated):
                outcome = Outcome(state, reward, terminated, truncated)
            case (state, reward, done, info):
                is_cut = isinstance(info, dict) and bool(info.get("TimeLimit.truncated"))
                outcome = Outcome(state, reward, done and not is_cut, is_cut)
            case (one, other, done):
                is_swapped = self._is_swapped(env, one, other, returned)
                outcome = Outcome(other, one, done) if is_swapped else Outcome(one, other, done)
            case _:
                raise fault("python.step-shape", name=self.name, returned=brief(returned))
        if not (_is_reward(outcome.reward) and _is_end_mark(outcome.terminated)):
            raise fault("python.step-shape", name=self.name, returned=brief(returned))
        if (
            self._has_dropped_flag
            and is_flagged_pair(outcome.state)
            and not is_flagged_pair(self._first_state)
        ):
            raise fault("python.state-or-flag", name=self.name, state=brief(outcome.state))
        return outcome

    def _is_whole_state(self, env: Any, pair: tuple[Any, Any]) -> bool:
        listed = self.states if isinstance(self.states, list) else []
        return frozen(pair) in map(frozen, [*listed, *_current_states(env)])

    def _is_swapped(self, env: Any, one: Any, other: Any, returned: Any) -> bool:
        if self.is_reward_first is None:
            state_first = self._may_be_state(one) and _is_reward(other)
            reward_first = self._may_be_state(other) and _is_reward(one)
            if state_first and reward_first:
                if one == other:
                    return False
                current = [each for each in _current_states(env) if _is_reward(each)]
                state_first, reward_first = one in current, other in current
                if state_first == reward_first:
                    raise fault("python.step-order", name=self.name, returned=brief(returned))
            elif not (state_first or reward_first):
                raise fault("python.step-shape", name=self.name, returned=brief(returned))
            self.is_reward_first = reward_first
        return self.is_reward_first

    def _may_be_state(self, value: Any) -> bool:
        """Only a number could be taken for the reward."""
        if not _is_reward(value):
            return True
        if isinstance(self.states, list):
            return value in self.states and is_whole(value) == is_whole(self._first_state)
        if not is_whole(self._first_state):
            return _is_reward(self._first_state) and not is_whole(value)
        return is_whole(value) and (not isinstance(self.states, range) or 0 <= value <= len(self.states))


def _is_reward(value: Any) -> bool:
    return type(value) in (float, int) or isinstance(value, numbers.Real)


def _is_end_mark(value: Any) -> bool:
    return is_flag(value) or (is_whole(value) and value in (0, 1))


def _current_states(env: Any) -> list[Any]:
    return [getattr(env, name) for name in _CURRENT_STATE if hasattr(env, name)]


def _annotated_order(step: Any) -> bool | None:
    annotation = str(inspect.signature(step).return_annotation)
    order = re.search(r"\[(float, ?int|int, ?float), ?bool\]", annotation)
    return order[1].startswith("float") if order else None
