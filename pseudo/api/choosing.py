"""Picks the engine for a run.

`auto` starts in Python. If that goes on for long, the native form is compiled in another process; once it
is ready the run starts again there, with the same draws, and what it has already printed is left out.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pseudo.engines.running import Interrupter, Settings, Stop

if TYPE_CHECKING:
    from pseudo.api.compilation import Compilation

# Seconds in Python before the native engine is worth preparing, and worth moving to once it is loaded.
PATIENCE, PATIENCE_ONCE_LOADED = 0.3, 0.02
# A run this short is not worth the hand-over to another thread.
BRIEF = 0.0005
# How long Python may take to reach a fault that the native engine has found, to tell the whole story.
REPLAY_SECONDS = 10

Outcome = tuple[dict[str, Any], str]


class _MoveToNative(Stop):
    pass


class _Attempts:
    """One run, which may be started more than once, and prints each line only once."""

    def __init__(self, compilation: Compilation, values: Sequence[Any], settings: Settings) -> None:
        self.compilation = compilation
        self.values = values
        self.settings = settings
        self.began = time.monotonic()
        self.printed = 0

    def start(self, interrupter: Interrupter | None = None) -> Settings:
        reached = 0
        guard = interrupter or Interrupter()

        def output(line: str) -> None:
            nonlocal reached
            with guard.lock:  # A line is never cut short, or printed without being counted.
                if guard.raised:
                    raise guard.raised
                reached += 1
                if reached > self.printed:
                    self.printed = reached
                    self.settings.output(line)

        return self.settings._replace(output=output, began=self.began)

    def python(self, interrupter: Interrupter | None = None) -> Outcome:
        interrupter = interrupter or Interrupter()
        return self.compilation.run_python(self.values, self.start(interrupter), interrupter), "python"

    def native(self, insist: bool) -> Outcome:
        from pseudo.engines.native.halts import explain, needs_python
        from pseudo.engines.native.layouts import Unsupported

        try:
            engine = self.compilation.native
            if insist:
                engine.load()
                self.began = time.monotonic()
            outcome = engine.run(self.values, self.start())
        except Unsupported:
            if insist:
                raise
            return self.python()
        if isinstance(outcome, dict):
            return outcome, "native"
        if needs_python(outcome) and not insist:
            return self.python()
        if outcome.is_fault:
            interrupter = Interrupter()
            interrupter.after(REPLAY_SECONDS, lambda: interrupter.interrupt(_MoveToNative))
            with suppress(_MoveToNative):
                self.began = time.monotonic()
                return self.python(interrupter)
        raise explain(outcome, engine.plan, self.settings)


def run_on(engine: str, compilation: Compilation, values: Sequence[Any], settings: Settings) -> Outcome:
    """The results, and the engine that gave them."""
    if engine == "python":
        return compilation.run_python(values, settings), "python"
    attempts, promotion = _Attempts(compilation, values, settings), compilation.promotion
    if engine == "native":
        return attempts.native(insist=True)
    try:
        if promotion.is_ready and promotion.last_run > BRIEF:
            return attempts.native(insist=False)
        interrupter = Interrupter()
        patience = PATIENCE_ONCE_LOADED if promotion.is_ready else PATIENCE - promotion.long_runs
        interrupter.after(
            patience, lambda: promotion.when_ready(lambda: interrupter.interrupt(_MoveToNative))
        )
        with suppress(_MoveToNative):
            return attempts.python(interrupter)
        return attempts.native(insist=False)
    finally:
        promotion.note_run(time.monotonic() - attempts.began)
