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
    from pseudo.engines.native.packing import Packed
    from pseudo.engines.native.run import Outcome

T = TypeVar("T")

# Seconds in Python before the native engine is worth preparing, and worth moving to once it is loaded.
PATIENCE, PATIENCE_ONCE_LOADED = 0.3, 0.01
# A run this short is not worth the hand-over to another thread.
BRIEF = 0.0005
# How long Python may take to reach a fault that the native engine has found, to tell the whole story.
REPLAY_SECONDS = 5


class _Abandon(Stop):
    pass


class _WentFurther(Stop):
    """Python has passed the place where the native engine stopped."""


class Attempts(ABC, Generic[T]):
    """One run, which may be started more than once, and prints each line only once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.began = time.monotonic()
        self.printed = 0
        self.engine_used = "python"
        self._packed: Packed | None = None
        self._has_run_natively = False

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
                patience, lambda: promotion.prepare(self.make_engine, lambda: self._move(interrupter))
            )
            with suppress(_Abandon):
                return self._python(interrupter)
            return self._native(insist=False)
        finally:
            promotion.note_run(max(time.monotonic() - self.began, 0))

    def _move(self, interrupter: Interrupter) -> None:
        """Python goes on undisturbed if the inputs cannot cross: a function among them may have effects."""
        with suppress(Exception):
            if not interrupter.has_ended:
                self._packed = self.make_engine().pack(self.native_values(), may_compile=False)
                interrupter.interrupt(_Abandon)

    def _afresh(self, guard: Interrupter, may_print: bool = True) -> Settings:
        reached, report = 0, self.settings.progress

        def output(line: str) -> None:
            nonlocal reached
            with guard.lock:  # A line is never cut short, or printed without being counted.
                reached += 1
                if guard.raised:
                    raise guard.raised
                if reached > self.printed:
                    if not may_print:
                        raise _WentFurther
                    self.printed = reached
                    self.settings.output(line)

        def progress(done: float, total: float) -> None:
            with guard.lock:
                if report and not guard.raised:
                    report(done, total)

        return self.settings._replace(output=output, progress=report and progress, began=self.began)

    def _python(self, interrupter: Interrupter, may_print: bool = True) -> T:
        try:
            return self.in_python(self._afresh(interrupter, may_print), interrupter)
        finally:
            interrupter.close()

    def _native(self, insist: bool) -> T:
        from pseudo.engines.native.control import Reason
        from pseudo.engines.native.halts import explain
        from pseudo.engines.native.layouts import Unsupported

        try:
            engine = self.make_engine()
            outcome = self._run_natively(engine, self._packed or engine.pack(self.native_values()))
            if (
                not isinstance(outcome, dict)
                and outcome.reason is Reason.INEXACT
                and engine.with_whole_powers
            ):
                engine = engine.with_whole_powers
                outcome = self._run_natively(engine, engine.pack(self.native_values()))
        except Exception as error:
            if insist or (self._has_run_natively and not isinstance(error, Unsupported)):
                raise
            outcome = None
        if isinstance(outcome, dict):
            self.engine_used = "native"
            return self.from_native(outcome)
        if outcome is None or (outcome.is_limit and not insist):
            return self._python(Interrupter())
        if not outcome.is_stop:
            try:
                return self._replay(outcome, engine, insist)
            except _WentFurther:
                outcome = outcome if outcome.is_limit else outcome._replace(reason=Reason.DOUBTED)
            except _Abandon:
                pass
        raise explain(outcome, engine.plan, self.settings)

    def _run_natively(self, engine: NativeEngine, inputs: Packed) -> Outcome:
        before = time.monotonic()
        engine.load()
        self.began += time.monotonic() - before  # The time limit is for the program, not the compiler.
        self._has_run_natively = True
        return engine.run_all([inputs], [self.settings.seed], self._afresh(Interrupter()))[0]

    def _replay(self, halted: Halted, engine: NativeEngine, insist: bool) -> T:
        """Python, run as far as the same fault, has the values and the call stack for the message."""
        interrupter, printed = Interrupter(), self.printed

        def give_up() -> None:
            if self.printed == printed:  # Otherwise Python has passed the place, and found no fault there.
                interrupter.interrupt(_Abandon)

        interrupter.after(REPLAY_SECONDS / (10 if halted.is_limit else 1), give_up)
        if self.settings.time_limit is not None:
            self.began = time.monotonic() + REPLAY_SECONDS
        try:
            result = self._python(interrupter, may_print=not insist)
        except PseudoError as error:
            node, span = engine.plan.sites[halted.site].node, error.diagnostics[0].span
            if halted.is_limit and not (node and span and node.span.line == span.line):
                raise _Abandon from None
            raise
        if insist:
            raise _WentFurther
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
