"""Gets a program ready for the native engine, in the background."""

from __future__ import annotations

import atexit
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pseudo.engines.native.engine import NativeEngine

# Many runs of at least this many seconds add up to one long one.
_COUNTS_FROM = 0.002
_QUICK_TURN = 5e-5
_turns_lock = threading.Lock()


class Promotion:
    def __init__(self, at_once: bool = False) -> None:
        """With `at_once`, a long run waits for the compile, so that it ends natively whatever is cached."""
        self._at_once = at_once
        self._lock = threading.Lock()
        self._has_started = False
        self._waiting: list[Callable[[], None]] = []
        self.is_ready = False
        self.last_run = self.long_runs = 0.0

    def note_run(self, seconds: float) -> None:
        self.last_run = seconds
        self.long_runs += seconds if seconds > _COUNTS_FROM else 0

    def prepare(self, make_engine: Callable[[], NativeEngine], action: Callable[[], None]) -> None:
        """Calls `action` once the engine is ready: never, for a program that it cannot take."""
        with self._lock:
            self._waiting = [*self._waiting[-15:], action]
            starts, self._has_started = not self._has_started, True
        if starts:
            with suppress(RuntimeError):  # No room for a thread.
                threading.Thread(target=self._prepare, args=(make_engine,), daemon=True).start()
        elif self.is_ready:
            action()

    def _prepare(self, make_engine: Callable[[], NativeEngine]) -> None:
        try:
            with _taking_turns_quickly():
                engine = make_engine()
            if not (self._at_once or engine.entry.is_compiled):
                if not (path := engine.entry.write()):
                    engine.load()
                elif not _compile_elsewhere(path):
                    return
        except Exception:  # Whatever is wrong, the run in Python is none the worse.
            return
        with self._lock:
            self.is_ready = True
        with _taking_turns_quickly():
            for action in self._waiting:
                action()


@contextmanager
def _taking_turns_quickly() -> Iterator[None]:
    """An import lets go of the interpreter at every file, and a busy run would keep it for 5 ms each time."""
    with _turns_lock:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_QUICK_TURN)
        try:
            yield
        finally:
            sys.setswitchinterval(usual)


def _compile_elsewhere(path: Path) -> bool:
    """In another process, so that the run in this one keeps its speed."""
    import subprocess

    # It imports from where this process does. The current folder stays off the path (-P), since a
    # `numpy.py` among submissions must not be imported.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "pseudo.engines.native.cache", str(path)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=environment, stdin=quiet, stdout=quiet, stderr=quiet)
    atexit.register(process.kill)
    try:
        return process.wait() == 0
    finally:
        atexit.unregister(process.kill)
