"""What every engine is given for a run, and how a run is stopped from outside."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import NamedTuple

MOST_CALL_DEPTH = 200_000


class Settings(NamedTuple):
    seed: int
    output: Callable[[str], None]  # Takes each printed line.
    progress: Callable[[float, float], None] | None = None
    time_limit: float | None = None
    began: float | None = None  # When the clock started, if before this attempt.
    wants_arrays: bool = False  # Results may stay NumPy arrays where the Python engine would have lists.

    def seconds_left(self) -> float | None:
        if self.time_limit is None or self.began is None:
            return self.time_limit
        return self.time_limit - (time.monotonic() - self.began)


class Stop(BaseException):
    """Ends a run from outside."""


class TimeIsUp(Stop):
    pass


class _Withdrawn(Stop):
    pass


_depth_lock = threading.Lock()
_limits_before: list[int] = []


class deep_recursion:
    """The limit belongs to the whole process, so the last run to end restores it."""

    def __enter__(self) -> None:
        depth, frame = 0, sys._getframe().f_back
        while frame and depth < 5000:
            depth, frame = depth + 1, frame.f_back
        with _depth_lock:
            _limits_before.append(sys.getrecursionlimit())
            sys.setrecursionlimit(max(MOST_CALL_DEPTH + depth + 10, _limits_before[-1]))

    def __exit__(self, *_: object) -> None:
        with _depth_lock:
            sys.setrecursionlimit(_limits_before.pop())


class _Clock:
    """One thread for all alarms, since starting a thread would cost more than a short run does."""

    TICK = 0.01

    def __init__(self) -> None:
        self.alarms: dict[object, tuple[float, Callable[[], None]]] = {}
        self._lock = threading.Lock()
        self._ticking_in: int | None = None  # A process: a fork keeps no threads.

    def set(self, seconds: float, action: Callable[[], None]) -> object:
        with self._lock:
            self.alarms[alarm := object()] = time.monotonic() + seconds, action
            if self._ticking_in != os.getpid():
                threading.Thread(target=self._tick, name="pseudo clock", daemon=True).start()
                self._ticking_in = os.getpid()
        return alarm

    def _tick(self) -> None:
        while True:
            time.sleep(self.TICK)
            for alarm, (due, action) in self.alarms.copy().items():
                if due <= time.monotonic() and self.alarms.pop(alarm, None) is not None:
                    action()
            with self._lock:
                if not self.alarms:
                    self._ticking_in = None
                    return


_CLOCK = _Clock()


class Interrupter:
    """Lets other threads raise an exception in this one, but only within the `with` block."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.has_ended = self._has_timer = False
        self._alarms: list[object] = []
        self._wanted: list[tuple[float, Callable[[], None]]] = []
        self.raised: type[Stop] | None = None
        self._thread = threading.get_ident()

    def __enter__(self) -> "Interrupter":
        self._alarms += [_CLOCK.set(*each) for each in self._wanted]
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """It may be called again, in case the exception came just as the block was ending."""
        with self.lock:
            self.has_ended = True
            for alarm in self._alarms:
                _CLOCK.alarms.pop(alarm, None)
            if self.raised:
                self._withdraw()
            if self._has_timer:
                self._has_timer = False
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def interrupt(self, stop: type[Stop]) -> None:
        with self.lock:
            if not self.has_ended and not self.raised:
                self.raised = stop
                self._send(stop)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """Calls `action` from another thread, so long after the block begins, unless it has ended by then.

        What comes before the block, such as an import of NumPy, could not survive being interrupted.
        """
        self._wanted.append((seconds, action))

    def limit(self, seconds: float) -> None:
        """One long multiplication keeps other threads out, but it does see a signal."""
        is_free = hasattr(signal, "setitimer") and signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
        if not (is_free and threading.current_thread() is threading.main_thread() and seconds < 1e8):
            self._alarms.append(_CLOCK.set(seconds, lambda: self.interrupt(TimeIsUp)))
            return

        def time_is_up(_: int, frame: FrameType | None) -> None:
            # A signal that comes as calls unwind is seen as the block closes, which must go on.
            closing = (Interrupter.__exit__.__code__, Interrupter.close.__code__)
            is_closing = any(each and each.f_code in closing for each in (frame, frame and frame.f_back))
            if not (self.has_ended or is_closing):
                raise TimeIsUp

        self._has_timer = True
        signal.signal(signal.SIGALRM, time_is_up)
        # Again and again, since a finaliser would swallow it.
        signal.setitimer(signal.ITIMER_REAL, max(seconds, 1e-3), 0.1)

    def _withdraw(self) -> None:
        """Replaces the exception, in case it is still on its way, with one that is caught here.

        Sending none leaves CPython 3.11 for ever looking for one, which hangs it under a profiler.
        """
        with suppress(_Withdrawn):
            self._send(_Withdrawn)
            for _ in range(3):  # It looks at each turn of a loop.
                pass

    def _send(self, stop: type[Stop]) -> None:
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(stop))
