"""What every engine is given for a run, and how a run is stopped from outside."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

MOST_CALL_DEPTH = 200_000


class Settings(NamedTuple):
    seed: int
    output: Callable[[str], None]  # Takes each printed line.
    progress: Callable[[float, float], None] | None = None
    time_limit: float | None = None


class Stop(BaseException):
    """Ends a run from outside."""


class TimeIsUp(Stop):
    pass


_depth_lock = threading.Lock()
_limits_before: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """The limit belongs to the whole process, so the last run to end restores it."""
    with _depth_lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(MOST_CALL_DEPTH + 1000, _limits_before[-1]))
    try:
        yield
    finally:
        with _depth_lock:
            sys.setrecursionlimit(_limits_before.pop())


class Interrupter:
    """Lets other threads raise an exception in this one, but only within the `with` block."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.ended = threading.Event()
        self.raised: type[Stop] | None = None
        self._thread = threading.get_ident()

    def __enter__(self) -> "Interrupter":
        return self

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.ended.set()
            if self.raised:
                self._send(None)

    def interrupt(self, stop: type[Stop]) -> None:
        with self.lock:
            if not self.ended.is_set() and not self.raised:
                self.raised = stop
                self._send(stop)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        def wait() -> None:
            if not self.ended.wait(min(seconds, threading.TIMEOUT_MAX)):
                action()

        threading.Thread(target=wait, daemon=True).start()

    def _send(self, stop: type[Stop] | None) -> None:
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._thread), stop and ctypes.py_object(stop)
        )
