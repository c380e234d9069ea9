"""Picks the engine for a run.

`auto` starts in Python, and starts a long run again natively, with the same draws. Which runs are long
depends on the program:

- Where the engines agree to the last bit, the clock decides. The native form is compiled in another process
  meanwhile, and lines that have been printed are not printed again.
- Where they may not, a count of the work done decides, so that neither the clock nor the cache can change the
  result. Nothing is printed until the choice is made.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pseudo.api.number_types import AmbiguousNumber, Settler
from pseudo.api.promotion import PATIENCE, PATIENCE_FOR_COMPILING, Preparation, Promotion
from pseudo.core import tree
from pseudo.diagnostics import PseudoError
from pseudo.engines.running import Interrupter, Settings, Stop

if TYPE_CHECKING:
    from pseudo.api.compilation import Compilation
    from pseudo.engines.native.engine import NativeEngine
    from pseudo.engines.native.halted import Halted
    from pseudo.engines.native.packing import Packed
    from pseudo.engines.native.run import Outcome

T = TypeVar("T")

# Seconds in Python before a run is worth moving to a native engine that is ready.
PATIENCE_ONCE_READY = 0.01
# A sweep is worth compiling for once it is as much work as so many long runs.
LONG_RUNS_IN_A_SWEEP = 2
# A run this short is not worth the hand-over to another thread.
BRIEF = 0.0005
# How long Python may take to reach a fault that the native engine has found, to tell the whole story.
REPLAY_SECONDS = 5


class _Abandon(Stop):
    pass


class _WentFurther(Stop):
    """Python has passed the place where the native engine stopped."""


class Attempts(ABC, Generic[T]):
    """This is one run, which may be started more than once, and prints each line only once."""

    def __init__(self, settings: Settings, depends_on_engine: bool) -> None:
        self.settings = settings
        self.depends_on_engine = depends_on_engine
        self.began = time.monotonic()
        self.is_counting = False
        self.printed = 0
        self.engine_used = "python"
        self._packed: Packed | None = None
        self._has_run_natively = False

    @property
    @abstractmethod
    def promotion(self) -> Promotion: ...

    @property
    @abstractmethod
    def is_repeatable(self) -> bool:
        """Says whether Python may start it again, for a gain, though the native engine will not take it."""

    @abstractmethod
    def in_python(self, settings: Settings, interrupter: Interrupter) -> T: ...

    @abstractmethod
    def make_engine(self) -> NativeEngine: ...

    @abstractmethod
    def native_values(self) -> Sequence[Any]: ...

    @abstractmethod
    def from_native(self, results: dict[str, Any]) -> T:
        """It may raise AmbiguousNumber, but only before it has changed anything."""

    def undo(self) -> None:
        """Takes back what an attempt in Python did before it was abandoned."""

    def run(self, engine: str) -> T:
        if engine == "native":
            return self._native(insist=True)
        return self._by_work() if self.depends_on_engine else self._by_the_clock()

    def _by_the_clock(self) -> T:
        promotion, has_finished = self.promotion, False
        promotion.catch_up(self.make_engine)
        self.began = time.monotonic()
        try:
            is_long = promotion.is_ready and promotion.last_run > BRIEF
            result = self._native(insist=False) if is_long else self._python_until_ready()
            has_finished = True
            return result
        finally:
            promotion.note_run(time.monotonic() - self.began, has_finished)

    def _python_until_ready(self) -> T:
        interrupter = Interrupter()
        preparation = Preparation(self.promotion, self.make_engine, lambda: self._move(interrupter))
        interrupter.after(PATIENCE_ONCE_READY if self.promotion.is_ready else PATIENCE, preparation.start)
        try:
            with suppress(_Abandon):
                return self._python(interrupter)
        finally:
            preparation.cancel()
        return self._native(insist=False)

    def _by_work(self) -> T:
        limit = self.settings.time_limit
        if limit is not None and limit <= PATIENCE_FOR_COMPILING:
            # The wait for a compile could outlast the limit, and what the cache holds must not decide.
            return self._python(Interrupter())
        from pseudo.engines.metering import LONG_RUN, Meter, counted_by

        held: list[str] = []
        self.is_counting = True

        def output(line: str) -> None:
            if self.is_counting:
                held.append(line)
            else:
                self.settings.output(line)

        def stay() -> None:
            self.is_counting = False
            lines, held[:] = held.copy(), []
            for line in lines:
                self.settings.output(line)

        def when_long() -> None:
            # A run that stays in Python starts again too, if it can, to be rid of the counting.
            if self._can_move() or self.is_repeatable:
                held.clear()
                raise _Abandon
            stay()

        try:
            with suppress(_Abandon), counted_by(Meter(LONG_RUN, when_long)):
                return self.in_python(self.settings._replace(output=output, began=self.began), Interrupter())
        finally:
            stay()
        return self._native(insist=False)

    def _can_move(self) -> bool:
        """Packs the inputs, if the native engine will take them and the program."""
        try:
            self._packed = self.make_engine().pack(self.native_values())
        except Exception:  # Whatever is wrong, the run in Python is none the worse.
            return False
        return True

    def _move(self, interrupter: Interrupter) -> None:
        """Python goes on undisturbed if the inputs cannot cross: a function among them may have effects."""
        if not interrupter.has_ended and self._can_move():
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
        from pseudo.engines.native.state import Reason
        from pseudo.engines.native.halts import explain
        from pseudo.engines.native.refusals import Unsupported, unsupported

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
            try:
                result = self.from_native(outcome)
            except AmbiguousNumber as doubt:
                if insist:
                    raise unsupported("native.integer-or-real", None, value=doubt.value) from None
                return self._python(Interrupter())
            self.engine_used = "native"
            return result
        if outcome is None or (outcome.is_limit and not insist):
            return self._python(Interrupter())
        if not outcome.is_stop:
            try:
                return self._replay(outcome, engine, insist)
            except _WentFurther:
                if not (outcome.is_limit or self.depends_on_engine):
                    outcome = outcome._replace(reason=Reason.DOUBTED)
            except _Abandon:
                pass
        self.undo()
        raise explain(outcome, engine.site(outcome.site), self.settings)

    def _run_natively(self, engine: NativeEngine, inputs: Packed) -> Outcome:
        before = time.monotonic()
        engine.load()
        self.began += time.monotonic() - before  # The time limit is for the program, not the compiler.
        self._has_run_natively = True
        return engine.run_all([inputs], [self.settings.seed], self._afresh(Interrupter()))[0]

    def _replay(self, halted: Halted, engine: NativeEngine, insist: bool) -> T:
        """Python, run as far as the same fault, has the values and the call stack for the message."""
        interrupter, printed = Interrupter(), self.printed
        # Where the engines may part ways, Python's run is no stand-in for the one that failed.
        insist = insist or self.depends_on_engine

        def give_up() -> None:
            if self.printed == printed:  # Otherwise Python has passed the place, and found no fault there.
                interrupter.interrupt(_Abandon)

        interrupter.after(REPLAY_SECONDS / (10 if halted.is_limit else 1), give_up)
        if self.settings.time_limit is not None:
            self.began = time.monotonic() + REPLAY_SECONDS
        try:
            result = self._python(interrupter, may_print=not insist)
        except PseudoError as error:
            node, span = engine.site(halted.site).node, error.diagnostics[0].span
            is_same_line = node and span and node.span.line == span.line
            if (halted.is_limit or self.depends_on_engine) and not is_same_line:
                raise _Abandon from None
            raise
        if insist:
            raise _WentFurther
        return result


class _Run(Attempts[dict[str, Any]]):
    def __init__(self, compilation: Compilation, values: Sequence[Any], settings: Settings) -> None:
        super().__init__(settings, compilation.depends_on_engine)
        self.compilation = compilation
        self.values = values

    @property
    def promotion(self) -> Promotion:
        return self.compilation.promotion

    @property
    def is_repeatable(self) -> bool:
        """A function among the inputs may have effects."""
        bodies = [statement for each in self.compilation.program.functions for statement in each.body]
        return not any(isinstance(part, tree.DynamicCall) for part in tree.expressions(bodies))

    def in_python(self, settings: Settings, interrupter: Interrupter) -> dict[str, Any]:
        compilation = self.compilation
        engine = compilation.metered if self.is_counting else compilation.python
        results = engine.run(compilation.arguments(self.values), settings, interrupter)
        return _settled(results, compilation, self.values, is_native=False)

    def make_engine(self) -> NativeEngine:
        return self.compilation.native

    def native_values(self) -> Sequence[Any]:
        return self.values

    def from_native(self, results: dict[str, Any]) -> dict[str, Any]:
        return _settled(results, self.compilation, self.values, is_native=True)


def _settled(
    results: dict[str, Any], compilation: Compilation, values: Sequence[Any], is_native: bool
) -> dict[str, Any]:
    if not (outlines := compilation.result_outlines):
        return results
    settler = Settler(outlines.values(), values, keeps_counts=False)
    return {name: settler.settled(value, outlines.get(name), is_native) for name, value in results.items()}


def run_on(
    engine: str, compilation: Compilation, values: Sequence[Any], settings: Settings
) -> tuple[dict[str, Any], str]:
    """Returns the results, and the engine that gave them."""
    if engine == "python" or (engine == "auto" and not compilation.repeats):
        results = compilation.run_python(values, settings)
        return _settled(results, compilation, values, is_native=False), "python"
    run = _Run(compilation, values, settings)
    return run.run(engine), run.engine_used


def are_short(
    compilation: Compilation, inputs: Sequence[Sequence[Any]], settings: Settings, runs: int
) -> bool:
    """Judges by one run with each of the inputs whether so many are too little work to compile for."""
    from pseudo.engines.metering import LONG_RUN, Meter, counted_by

    def when_long() -> None:
        raise _Abandon

    with suppress(_Abandon), counted_by(Meter(LONG_RUNS_IN_A_SWEEP * LONG_RUN / runs, when_long)):
        for values in inputs:
            with suppress(PseudoError):  # The sweep itself reports a fault.
                compilation.metered.run(compilation.arguments(values), settings)
        return True
    return False
