"""Gets a program ready for the native engine while it runs in Python. No process outlasts the run."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pseudo.engines.native.compiler import Compiler
    from pseudo.engines.native.engine import NativeEngine

# Seconds in Python before the native engine is worth preparing, and before a compile is worth waiting for.
PATIENCE, PATIENCE_FOR_COMPILING = 0.3, 3.0
# Many runs of at least this many seconds add up to one long one.
_COUNTS_FROM = 0.002
_QUICK_TURN = 5e-5
_turns_lock = threading.Lock()


class Promotion:
    """Holds what the runs of one program have found out about moving it to the native engine."""

    def __init__(self) -> None:
        self.is_ready = False
        self.is_refused = False
        self.last_run = 0.0
        self._time_in_python = 0.0
        self._next_look = 0.0

    def note_run(self, seconds: float, has_finished: bool) -> None:
        self.last_run = seconds
        if has_finished and seconds > _COUNTS_FROM:
            self._time_in_python += seconds

    def catch_up(self, make_engine: Callable[[], NativeEngine]) -> None:
        """Serves runs that each end before a compile could, but add up. It is called before each run.

        They move once the cache has the program, or once they have taken as long as a compile would.
        """
        if self.is_ready or self.is_refused or self._time_in_python <= max(PATIENCE, self._next_look):
            return
        try:
            engine = make_engine()
            if self._time_in_python > PATIENCE_FOR_COMPILING or engine.cached.is_compiled:
                engine.load()
                self.is_ready = True
            self._next_look = PATIENCE_FOR_COMPILING
        except Exception:  # Whatever is wrong, the runs in Python are none the worse.
            self.is_refused = True


class Preparation:
    """Does the work in the background for one run, and calls `action` once the run could move."""

    def __init__(
        self, promotion: Promotion, make_engine: Callable[[], NativeEngine], action: Callable[[], None]
    ) -> None:
        self._promotion = promotion
        self._make_engine = make_engine
        self._action = action
        self._lock = threading.Lock()
        self._is_cancelled = False
        self._compiler: Compiler | None = None

    def start(self) -> None:
        if self._promotion.is_ready:
            self._action()
        elif not self._promotion.is_refused:
            with suppress(RuntimeError):  # No room for a thread.
                threading.Thread(target=self._prepare, daemon=True).start()

    def cancel(self) -> None:
        """When it returns, the compiler's process has gone, and no other will start."""
        with self._lock:
            self._is_cancelled = True
            if self._compiler:
                self._compiler.stop()

    def _prepare(self) -> None:
        try:
            with _taking_turns_quickly():
                engine = self._make_engine()
            is_compiled = engine.cached.is_compiled or self._compile_elsewhere(engine)
        except Exception:  # Whatever is wrong, the run in Python is none the worse.
            self._promotion.is_refused = True
            return
        # With no cache or no other process to be had, the run itself compiles, once that is worth its while.
        if not (is_compiled or self._is_cancelled):
            time.sleep(PATIENCE_FOR_COMPILING)
        if is_compiled or not self._is_cancelled:
            self._promotion.is_ready = True
            with _taking_turns_quickly():
                self._action()

    def _compile_elsewhere(self, engine: NativeEngine) -> bool:
        with _taking_turns_quickly():
            from pseudo.engines.native.compiler import Compiler

        with self._lock, suppress(OSError):
            if engine.cached.path and not self._is_cancelled:
                self._compiler = Compiler(engine.cached)
        return self._compiler is not None and self._compiler.compile()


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
