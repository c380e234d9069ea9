"""Applies the time limit to the work that a run leaves to be done after it has ended."""

import time
from collections.abc import Callable
from typing import TypeVar

from pseudo.catalogue import Words, words
from pseudo.diagnostics import fault
from pseudo.engines.running import Interrupter, TimeIsUp, deep_recursion

T = TypeVar("T")


class Allowance:
    """This is as long again as the run had, and is shared among all such work.

    What the run left over would not do, since a run that only just ended in time would lose its results.
    """

    def __init__(self, time_limit: float | None, activity: Words, least: float = 0) -> None:
        """`activity` completes "Time ran out while …". It has `least` seconds, however short the limit."""
        self._time_limit = time_limit
        self._activity = activity
        self._left = None if time_limit is None else max(time_limit, least)

    def spend(self, work: Callable[[], T]) -> T:
        """`work` must import nothing, since an import cannot survive being interrupted."""
        began = time.monotonic()
        try:
            with deep_recursion(), Interrupter() as interrupter:
                if self._left is not None:
                    interrupter.limit(self._left)
                return work()
        except TimeIsUp:
            detail, fix = (
                words("run.time-ran-out-while", activity=self._activity),
                words("run.make-it-smaller"),
            )
            raise fault("run.time-limit", detail=detail, fix=fix, seconds=self._time_limit) from None
        except RecursionError:
            raise fault("run.value-too-deep", activity=self._activity) from None
        finally:
            if self._left is not None:
                self._left -= time.monotonic() - began
