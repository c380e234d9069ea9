"""Picks the engine for a run.

`auto` starts in Python, and counts the work done. When that would have paid for a compile, it compiles, and
starts again natively with the same draws. No line is printed or asked for twice. Where the engines may round
differently, nothing is printed until the choice is made.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pseudo.api.number_types import AmbiguousNumber, Settler
from pseudo.api.promotion import Promotion, entries_in
from pseudo.catalogue import Words
from pseudo.diagnostics import PseudoError, announce, reading_note
from pseudo.engines.console import Answers
from pseudo.engines.meter import Meter, RunIsLong
from pseudo.engines.native.halted import Halted
from pseudo.engines.native.refusals import Unsupported, unsupported
from pseudo.engines.native.state import Reason
from pseudo.engines.running import Interrupter, Settings, Stop
from pseudo.source import Span

if TYPE_CHECKING:
    from pseudo.api.compilation import Compilation
    from pseudo.engines.native.engine import NativeEngine
    from pseudo.engines.native.run import Outcome

T = TypeVar("T")
U = TypeVar("U")

# A sweep is worth compiling for once it is so many times the work of the compile.
LONG_RUNS_IN_A_SWEEP = 2
# A run with no more seconds than this stays in Python, since the wait for a compile could outlast them.
SHORT_TIME_LIMIT = 1
# How long Python may take to reach a fault that the native engine has found, to tell the whole story.
REPLAY_SECONDS = 5
_NO_FAULT_OF_THE_PROGRAM = ("native.not-started", "native.nested-run")


class _Abandon(Stop):
    pass


class _WentFurther(Stop):
    """Python has passed the place where the native engine stopped."""


class Attempts(ABC, Generic[T]):
    """This is one run, which may be started more than once, and prints each line only once."""

    is_repeatable = True  # Python may start it again, though the native engine will not take it.

    def __init__(self, settings: Settings, depends_on_engine: bool) -> None:
        self.settings = settings
        self.depends_on_engine = depends_on_engine
        self.began = time.monotonic()
        self.is_counting = False
        self.printed = 0
        self.engine_used = "python"
        self._is_holding = False
        self._held: deque[str] = deque()
        self._answers = Answers(settings.ask)
        self._inputs: bytes | None = None

    @property
    @abstractmethod
    def promotion(self) -> Promotion: ...

    @property
    @abstractmethod
    def span(self) -> Span:
        """Gives the place for a note that has none of its own."""

    @property
    @abstractmethod
    def entries(self) -> int:
        """Says roughly how large the inputs are."""

    @abstractmethod
    def in_python(self, settings: Settings, interrupter: Interrupter | None) -> T:
        """It runs on the engine that counts its work if `is_counting`."""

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
        limit, promotion, entries = self.settings.time_limit, self.promotion, self.entries
        if promotion.is_refused or (limit is not None and limit <= SHORT_TIME_LIMIT):
            return self.in_python(self.settings, None)
        if allowance := promotion.allowance(entries):
            try:
                return self._counted(allowance, entries)
            except RunIsLong:
                promotion.note_long_run(entries)
        return self._native(insist=False)

    def _counted(self, allowance: float, entries: int) -> T:
        self._is_holding = self.depends_on_engine
        self.is_counting = True
        try:
            with Meter(allowance, self._may_start_again) as meter:
                result = self.in_python(self._afresh(), None)
            self.promotion.note_short_run(meter.spent, entries)
            return result
        except RunIsLong:
            self.printed -= len(self._held)
            self._held.clear()
            raise
        finally:
            self.is_counting = False
            self._stop_holding()

    def _stop_holding(self) -> None:
        self._is_holding = False
        while self._held:
            self.settings.output(self._held.popleft())

    def _may_start_again(self) -> bool:
        """A run that stays in Python starts again too, if that is harmless, to be rid of the counting."""
        try:
            if not self.is_repeatable:
                self._inputs = self._engine().pack(self.native_values())
        except Unsupported as refusal:
            self._note(refusal)
            self._stop_holding()
            return False
        return True

    def _afresh(self, may_print: bool = True) -> Settings:
        """Gives the settings for an attempt, which passes over the lines that earlier ones have printed."""
        reached = 0

        def output(line: str) -> None:
            nonlocal reached
            reached += 1
            if reached > self.printed:
                if not may_print:
                    raise _WentFurther
                self.printed = reached
                (self._held.append if self._is_holding else self.settings.output)(line)

        return self.settings._replace(output=output, ask=self._answers.from_the_start(), began=self.began)

    def _note(self, refusal: Unsupported) -> None:
        cause = refusal.diagnostics[0]
        if cause.code not in _NO_FAULT_OF_THE_PROGRAM:
            reason = Words(cause.code, cause.arguments)
            announce([reading_note("native.stays-in-python", cause.span or self.span, reason=reason)])

    def _stay_in_python(self, refusal: Unsupported) -> T:
        """The note comes first, since the run may be a long wait."""
        self._note(refusal)
        return self.in_python(self._afresh(), None)

    def _engine(self) -> NativeEngine:
        try:
            return self._timeless(self.make_engine)
        except Unsupported as refusal:
            self.promotion.is_refused = refusal.diagnostics[0].code != "native.nested-run"
            raise

    def _native(self, insist: bool) -> T:
        try:
            engine = self._engine()
            outcome = self._run_natively(engine, self._inputs or engine.pack(self.native_values()))
            if isinstance(outcome, Halted) and outcome.reason is Reason.INEXACT and engine.with_whole_powers:
                engine = engine.with_whole_powers
                outcome = self._run_natively(engine, engine.pack(self.native_values()))
        except Unsupported as refusal:
            if insist:
                raise
            return self._stay_in_python(refusal)
        if isinstance(outcome, Halted):
            return self._after_halt(outcome, engine, insist)
        try:
            result = self.from_native(outcome)
        except AmbiguousNumber as doubt:
            doubted = unsupported("native.integer-or-real", None, value=doubt.value)
            if insist:
                raise doubted from None
            return self._stay_in_python(doubted)
        self.engine_used = "native"
        return result

    def _after_halt(self, halted: Halted, engine: NativeEngine, insist: bool) -> T:
        from pseudo.engines.native.halts import explain

        if halted.is_limit and not insist:
            limit = explain(halted, engine.site(halted.site), self.settings)
            assert isinstance(limit, Unsupported)
            return self._stay_in_python(limit)
        if not halted.is_stop:
            try:
                return self._replay(halted, engine, insist)
            except _WentFurther:
                if not (halted.is_limit or self.depends_on_engine):
                    halted = halted._replace(reason=Reason.DOUBTED)
            except _Abandon:
                pass
        self.undo()
        raise explain(halted, engine.site(halted.site), self.settings)

    def _timeless(self, work: Callable[[], U]) -> U:
        """The time limit is for the program, not the compiler."""
        before = time.monotonic()
        try:
            return work()
        finally:
            self.began += time.monotonic() - before

    def _run_natively(self, engine: NativeEngine, inputs: bytes) -> Outcome:
        self._timeless(engine.load)
        return engine.run_all([inputs], [self.settings.seed], self._afresh())[0]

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
            with closing(interrupter):
                result = self.in_python(self._afresh(may_print=not insist), interrupter)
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
        super().__init__(settings, compilation.summary.depends_on_engine)
        self.compilation = compilation
        self.values = values

    @property
    def promotion(self) -> Promotion:
        return self.compilation.promotion

    @property
    def span(self) -> Span:
        return self.compilation.program.main.span

    @property
    def entries(self) -> int:
        return entries_in(self.values)

    def in_python(self, settings: Settings, interrupter: Interrupter | None) -> dict[str, Any]:
        compilation = self.compilation
        engine = compilation.runner(self.is_counting)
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
    if not (outlines := compilation.summary.result_outlines):
        return results
    settler = Settler(outlines.values(), values, keeps_counts=False)
    return {name: settler.settled(value, outlines.get(name), is_native) for name, value in results.items()}


def run_on(
    engine: str, compilation: Compilation, values: Sequence[Any], settings: Settings
) -> tuple[dict[str, Any], str]:
    """Returns the results, and the engine that gave them."""
    if engine == "python" or (engine == "auto" and not compilation.summary.may_move):
        results = compilation.run_python(values, settings)
        return _settled(results, compilation, values, is_native=False), "python"
    run = _Run(compilation, values, settings)
    return run.run(engine), run.engine_used


def are_short(
    compilation: Compilation, inputs: Sequence[Sequence[Any]], settings: Settings, runs: int
) -> bool:
    """Judges by one run with each of the inputs whether so many are too little work to compile for."""
    with suppress(RunIsLong), Meter(LONG_RUNS_IN_A_SWEEP * compilation.summary.compiling_cost / runs):
        for values in inputs:
            with suppress(PseudoError):  # The sweep itself reports a fault.
                compilation.runner(is_metered=True).run(compilation.arguments(values), settings)
        return True
    return False
