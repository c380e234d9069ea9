"""Picks the engine for a run.

`auto` starts in Python. If that goes on for long, the native form is compiled in another process; once it
is ready the run starts again there, with the same draws, and what it has already printed is left out.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pseudo.diagnostics import PseudoError
from pseudo.engines.running import Interrupter, Settings, Stop

if TYPE_CHECKING:
    from pseudo.api.compilation import Compilation
    from pseudo.api.promotion import Promotion
    from pseudo.engines.native.engine import NativeEngine
    from pseudo.engines.native.halts import Halted

T = TypeVar("T")

# Seconds in Python before the native engine is worth preparing, and worth moving to once it is loaded.
PATIENCE, PATIENCE_ONCE_LOADED = 0.3, 0.01
# A run this short is not worth the hand-over to another thread.
BRIEF = 0.0005
# How long Python may take to reach a fault that the native engine has found, to tell the whole story.
REPLAY_SECONDS = 5


class _Abandon(Stop):
    pass


class Attempts(ABC, Generic[T]):
    """One run, which may be started more than once, and prints each line only once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.began = time.monotonic()
        self.printed = 0
        self.engine_used = "python"

    @property
    @abstractmethod
    def promotion(self) -> Promotion: ...

    @abstractmethod
    def in_python(self, settings: Settings, interrupter: Interrupter) -> T: ...

    @abstractmethod
    def make_engine(self) -> NativeEngine: ...

    @abstractmethod
    def native_values(self) -> Sequence[Any]: ...

    @abstractmethod
    def from_native(self, results: dict[str, Any]) -> T: ...

    def run(self, engine: str) -> T:
        if engine == "native":
            return self._native(insist=True)
        promotion = self.promotion
        try:
            if promotion.is_ready and promotion.last_run > BRIEF:
                return self._native(insist=False)
            interrupter = Interrupter()
            patience = PATIENCE_ONCE_LOADED if promotion.is_ready else PATIENCE - promotion.long_runs
            interrupter.after(
                patience, lambda: promotion.prepare(self.make_engine, lambda: interrupter.interrupt(_Abandon))
            )
            try:
                return self._python(interrupter)
            except _Abandon:
                pass
            return self._native(insist=False)
        finally:
            promotion.note_run(time.monotonic() - self.began)

    def _afresh(self, guard: Interrupter, may_print: bool = True) -> Settings:
        reached = 0

        def output(line: str) -> None:
            nonlocal reached
            with guard.lock:  # A line is never cut short, or printed without being counted.
                reached += 1
                if guard.raised or (reached > self.printed and not may_print):
                    raise guard.raised or _Abandon
                if reached > self.printed:
                    self.printed = reached
                    self.settings.output(line)

        return Settings(
            self.settings.seed, output, self.settings.progress, self.settings.time_limit, self.began
        )

    def _python(self, interrupter: Interrupter, may_print: bool = True) -> T:
        return self.in_python(self._afresh(interrupter, may_print), interrupter)

    def _native(self, insist: bool) -> T:
        from pseudo.engines.native.halts import explain
        from pseudo.engines.native.layouts import Unsupported

        try:
            engine = self.make_engine()
            if insist:
                engine.load()
                self.began = time.monotonic()
            outcome = engine.run(self.native_values(), self._afresh(Interrupter()))
        except Unsupported:
            if insist:
                raise
            return self._python(Interrupter())
        if isinstance(outcome, dict):
            self.engine_used = "native"
            return self.from_native(outcome)
        if outcome.is_limit and not insist:
            return self._python(Interrupter())
        if not outcome.is_stop:
            with suppress(_Abandon):
                return self._replay(outcome, engine, insist)
        raise explain(outcome, engine.plan, self.settings)

    def _replay(self, halted: Halted, engine: NativeEngine, insist: bool) -> T:
        """Python, run as far as the same fault, has the values and the call stack for the message."""
        interrupter = Interrupter()
        interrupter.after(
            REPLAY_SECONDS / (10 if halted.is_limit else 1), lambda: interrupter.interrupt(_Abandon)
        )
        self.settings = self.settings._replace(time_limit=None)
        try:
            result = self._python(interrupter, may_print=not insist)
        except PseudoError as error:
            node, span = engine.plan.sites[halted.site].node, error.diagnostics[0].span
            if halted.is_limit and not (node and span and node.span.line == span.line):
                raise _Abandon from None
            raise
        if insist and halted.is_limit:
            raise _Abandon
        return result


class _Run(Attempts[dict[str, Any]]):
    def __init__(self, compilation: Compilation, values: Sequence[Any], settings: Settings) -> None:
        super().__init__(settings)
        self.compilation = compilation
        self.values = values

    @property
    def promotion(self) -> Promotion:
        return self.compilation.promotion

    def in_python(self, settings: Settings, interrupter: Interrupter) -> dict[str, Any]:
        return self.compilation.run_python(self.values, settings, interrupter)

    def make_engine(self) -> NativeEngine:
        return self.compilation.native

    def native_values(self) -> Sequence[Any]:
        return self.values

    def from_native(self, results: dict[str, Any]) -> dict[str, Any]:
        return results


def run_on(
    engine: str, compilation: Compilation, values: Sequence[Any], settings: Settings
) -> tuple[dict[str, Any], str]:
    """The results, and the engine that gave them."""
    if engine == "python":
        return compilation.run_python(values, settings), "python"
    run = _Run(compilation, values, settings)
    return run.run(engine), run.engine_used
