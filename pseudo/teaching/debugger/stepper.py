"""Moves through a run, forwards and back. Going back runs it again from the start, with the same draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pseudo.api.result import Result
from pseudo.catalogue import words
from pseudo.diagnostics import PseudoError, did_you_mean, fault, nearest
from pseudo.engines.running import Stop
from pseudo.runtime.display import written
from pseudo.source import Source
from pseudo.syntax.names import fold, plain
from pseudo.teaching.debugger.evaluator import Evaluator
from pseudo.teaching.debugger.watcher import Activation, WatchedScript, Watcher


class Quit(Stop):
    pass


class _Again(Stop):
    pass


@dataclass
class Breakpoint:
    source: Source
    line: int
    condition: str = ""

    def __str__(self) -> str:
        return (
            str(words("debugger.line-if", line=self.line, condition=self.condition))
            if self.condition
            else str(words("debugger.line", line=self.line))
        )


class Stepper(Watcher):
    """Calls `pause` before a line runs, and at the end. That calls one of the moves, or raises Quit."""

    def __init__(
        self,
        script: WatchedScript,
        pause: Callable[[Stepper], None],
        output: Callable[[str], None],
        everywhere: bool = False,
    ) -> None:
        super().__init__(script, everywhere)
        self.pause = pause
        self.output = output
        self.evaluator = Evaluator(self, output)
        self.breakpoints: dict[tuple[Source, int], Breakpoint] = {}
        self.is_interrupted = False
        self._places = {site: (line.span.source, line.span.line) for site, line in self.lines.items()}
        self._target: float = 1  # The step to stop at.
        self._depth = 0  # Or stop at any step in a call no deeper than this.
        self._is_replaying = False

    def begin(self) -> None:
        super().begin()
        self.step = 0  # The number of the step that is about to run.
        self.result: Result | None = None
        self.fault: PseudoError | None = None
        self.stopped_by: Breakpoint | PseudoError | None = None  # Or the fault in a condition.
        self.last_test: tuple[int, bool] | None = None  # A line, and its outcome in the last step.

    def run(self) -> None:
        while True:
            try:
                self._run_once()
            except _Again:
                self.begin()
            except Quit:
                return

    def _run_once(self) -> None:
        try:
            self.result = self.watch()
        except PseudoError as error:
            self.fault = error
        self.step += 1
        self.stopped_by = None
        while True:
            self._pause()

    @property
    def has_ended(self) -> bool:
        return self.result is not None or self.fault is not None

    @property
    def calls(self) -> list[Activation]:
        """Gives the open calls that are shown, outermost first."""
        return [activation for activation in self.stack if self.shows(activation.function)]

    def forward(self, steps: float = 1) -> None:
        self._target, self._depth = self.step + steps, 0

    def over(self, levels: int = 0) -> None:
        """Moves to the next line of this call or, with `levels`, of a call that far out."""
        self._target, self._depth = float("inf"), len(self.stack) - levels

    def back(self, steps: int = 1) -> None:
        self._target, self._depth, self._is_replaying = max(1, self.step - steps), 0, True
        raise _Again

    def add_breakpoint(self, place: str, condition: str = "") -> Breakpoint:
        """`place` is a line of the file being shown, or a procedure's name."""
        source = self.calls[-1].function.unit.source if self.calls else self.source
        if not place.isdecimal():
            shown = [f for f in self.linker.program.functions if f.procedure and self.shows(f)]
            function = next((f for f in shown if fold(f.name) == fold(plain(place))), None)
            if function is None:
                guess = nearest(place, [each.name for each in shown])
                raise fault("debugger.no-procedure", fix=did_you_mean(guess), name=place)
            source, place = function.span.source, str(function.span.line)
        lines = [line for each, line in self._places.values() if each is source and line >= int(place)]
        if not lines:
            raise fault("debugger.nothing-runs", line=place)
        if condition:
            self.evaluator.parse(condition, source)
        point = self.breakpoints[source, min(lines)] = Breakpoint(source, min(lines), condition)
        return point

    def describe(self, text: str) -> str | None:
        """Returns the value of an expression in the innermost call, if it has one."""
        if not self.calls:
            raise fault("debugger.not-started")
        return self.evaluator.describe(text, self.calls[-1])

    def printed(self, text: str) -> None:
        if not self._is_replaying:
            self.output(text)

    def tested(self, outcome: bool) -> bool:
        activation = self.stack[-1]
        if activation.line and self.shows(activation.function):
            self.last_test = activation.line.span.line, outcome
        return outcome

    def leave(self, value: Any) -> Any:
        if len(self.stack) > 1:  # The main program's variables can still be seen after its end.
            self.stack.pop()
        return value

    def line(self, site: int) -> None:
        activation = self.stack[-1]
        activation.line = self.lines[site]
        if not self.shows(activation.function):
            return
        self.step += 1
        is_due = self.step >= self._target or len(self.stack) <= self._depth
        point = self.breakpoints.get(self._places[site]) if self.breakpoints else None
        self.stopped_by = self._hit(point, activation) if point and not self._is_replaying else None
        if is_due or self.stopped_by or self.is_interrupted:
            self._pause()
        self.last_test = None

    def _hit(self, point: Breakpoint, activation: Activation) -> Breakpoint | PseudoError | None:
        try:
            if point.condition and self.evaluator.is_surely_false(point.condition, activation):
                return None
            holds = self.evaluator.evaluate(point.condition, activation) if point.condition else True
        except PseudoError as error:
            return error
        if not isinstance(holds, bool):
            return fault("debugger.not-a-test", condition=point.condition, value=written(holds))
        return point if holds else None

    def _pause(self) -> None:
        self._is_replaying = False
        self.pause(self)
