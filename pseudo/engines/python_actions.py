"""Finds whether a Python environment that lists its actions takes one of them, or its place in the list."""

import copy
import random
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from pseudo.diagnostics import fault
from pseudo.engines.python_conventions import ACTION_DECLARATIONS, declared

TRIED_STEPS = 3


def takes_places(env: Any, name: str, listed: list[Any]) -> bool:
    """Both are tried on copies. The wrong one fails, or makes actions alike that should differ."""
    by_member, by_place = _variety(env, listed), _variety(env, range(len(listed)))
    is_also_counted = any(isinstance(declared(env, [each]), range) for each in ACTION_DECLARATIONS)
    if by_member == by_place and is_also_counted:
        raise fault("python.action-or-place", name=name)
    return by_place > by_member


def _variety(env: Any, actions: Iterable[Any]) -> int:
    """Counts the different courses that the actions take from the start, with the same random numbers."""
    streams = random.getstate(), np.random.get_state()

    def rewind() -> None:
        random.setstate(streams[0])
        np.random.set_state(streams[1])

    courses = set()
    with suppress(Exception):
        start = copy.deepcopy(env)
        start.reset()
        for action in actions:
            rewind()
            courses.add(_course(copy.deepcopy(start), action))
    rewind()
    return len(courses - {()})


def _course(env: Any, action: Any) -> tuple[str, ...]:
    course = []
    with suppress(Exception):
        for _ in range(TRIED_STEPS):
            course.append(repr(env.step(action)[:3]))
    return tuple(course)
