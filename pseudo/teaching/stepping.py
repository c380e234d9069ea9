"""Moves through a run, forwards and back. Going back runs it again from the start, with the same draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pseudo.analysis.files import File
from pseudo.api.result import Result
from pseudo.diagnostics import PseudoError, fault, nearest
from pseudo.engines.running import Stop, deep_recursion
from pseudo.lowering.names import field_name
from pseudo.runtime.display import written
from pseudo.runtime.dynamic import Fields
from pseudo.runtime.values import NOTHING, Record
from pseudo.source import Source
from pseudo.syntax import nodes
from pseudo.syntax.names import fold, plain
from pseudo.syntax.parser import parse_expression
from pseudo.teaching.describing import Describer, unusual_bounds
from pseudo.teaching.entries import Entry
from pseudo.teaching.session import Session
from pseudo.teaching.watching import Activation, Subject, Watcher, files_under

# For a question put to a paused run.
SECONDS_TO_ANSWER = 5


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
        return f"line {self.line}" + f" if {self.condition}" * bool(self.condition)


class Stepper(Watcher):
    """Calls `pause` before a line runs, and at the end. That calls one of the moves, or raises Quit."""

    def __init__(
        self,
        subject: Subject,
        pause: Callable[[Stepper], None],
        output: Callable[[str], None],
        everywhere: bool = False,
    ) -> None:
        super().__init__(subject, everywhere)
        self.pause = pause
        self.output = output
        self.files = files_under(subject.probed.file)
        self.breakpoints: dict[tuple[Source, int], Breakpoint] = {}
        self.is_interrupted = False
        self._places = {site: (line.span.source, line.span.line) for site, line in self.lines.items()}
        self._target: float = 1  # The step to stop at.
        self._depth = 0  # Or stop at any step in a call no deeper than this.
        self._is_replaying = False
        self._sessions: dict[Source, Session] = {}
        self._questions: dict[tuple[str, ...], Entry] = {}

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
        """Those that are shown, outermost first."""
        return [activation for activation in self.stack if self.shows(activation.function)]

    def forward(self, steps: float = 1) -> None:
        self._target, self._depth = self.step + steps, 0

    def over(self, levels: int = 0) -> None:
        """To the next line of this call; with `levels`, of a call that far out."""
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
                raise fault(
                    f"this run calls no procedure {place}", fix=f"did you mean {guess}?" if guess else ""
                )
            source, place = function.span.source, str(function.span.line)
        lines = [line for each, line in self._places.values() if each is source and line >= int(place)]
        if not lines:
            raise fault(f"nothing runs at or after line {place}")
        if condition:
            self._parse(condition, [], self.files[source])
        point = self.breakpoints[source, min(lines)] = Breakpoint(source, min(lines), condition)
        return point

    def describe(self, text: str) -> str | None:
        """The value of an expression in the innermost call, if it has one."""
        if not self.calls:
            raise fault("the program has not started")
        value = self.evaluate(text, self.calls[-1])
        describer = Describer(self._question_keeper.fields, most_items=1000)
        # A copy of an object goes by the number of its original.
        shown, copies = self.keeper.twins(), self._question_keeper.twins()
        originals = {
            copies[i]: shown[i] for i in shown.keys() & copies.keys() if isinstance(shown[i], Record)
        }
        describer.number = lambda record: self.describer.number(originals.get(record, record))
        if value is NOTHING:
            return None
        limits = unusual_bounds(value)
        return describer.text(value) + f"  △ {limits}" * bool(limits)

    def evaluate(self, text: str, activation: Activation) -> Any:
        """Works on copies of the variables and of the random stream, so the run is as it was."""
        function, live = activation.function, self.live_variables(activation)
        file = self.files[function.unit.source]
        session = self._sessions.get(file.source) or self._new_session(file)
        others = {
            variable: (activation.frame.f_globals[name], variable.kind)
            for unit in {each.unit for each in self.linker.program.functions}
            if not unit.is_object and unit.source is not file.source
            for variable in unit.variables.values()
            if (name := self.linker.variable(variable)) in activation.frame.f_globals
        }
        session.variables, session.memory.shared, session.memory.fields = {}, {}, Fields()
        keeper = self._question_keeper = self.new_keeper(session.memory.fields)
        kept = keeper.keep([*live.values(), *others.values()])
        local = {}
        for variable, value in zip([*live, *others], kept, strict=True):
            if variable.unit and variable in others:
                session.memory.shared.setdefault(variable.unit.source, {})[variable.name] = value
            else:
                (session.variables if variable.unit else local)[variable.name] = value
        symbols = activation.frame.f_globals
        session.memory.symbols = {word: symbols[name] for word, name in self.linker.symbols.items()}
        session.rng.setstate(self.rng.getstate())
        key = text, file.source.name, *local, "", *session.variables
        if key not in self._questions:
            self._questions[key] = self._question(text, list(local), session, file)
        question = self._questions[key]
        wanted = [parameter.name.text for parameter in question.file.procedures[0].parameters]
        try:
            return session.execute(question, {f"local {name}": local[name] for name in wanted}).value
        except PseudoError as error:
            raise PseudoError(*(each._replace(stack=()) for each in error.diagnostics)) from None

    def _new_session(self, file: File) -> Session:
        session = self._sessions[file.source] = Session(0, self.output)
        session.settings = session.settings._replace(time_limit=SECONDS_TO_ANSWER)
        session.may_call_hosts = False
        session.adopt(file)
        own = self.source if file.source is self.source else None
        session.memory.files = {source: each for source, each in self.files.items() if source is not own}
        session.memory.field_keys = {field_name(key): key for key in self.subject.probed.field_kinds}
        return session

    def _parse(self, text: str, names: list[str], file: File) -> nodes.Expression:
        files = (file, *file.uses.values())
        known = [node.text for each in file.body for node in each.walk() if isinstance(node, nodes.Name)]
        known += [procedure.name.text for each in files for procedure in each.procedures]
        with deep_recursion():
            return parse_expression(Source(text, "<expression>"), [*names, *known])

    def _question(self, text: str, local: list[str], session: Session, file: File) -> Entry:
        """A procedure that takes the call's variables, so that they hide the file's as they do there."""
        value = self._parse(text, [*local, *session.variables], file)
        span, words = value.span, {fold(part.text) for part in value.walk() if isinstance(part, nodes.Name)}
        inputs = {each.name.text for each in file.inputs}
        shared = [name for name in session.variables if name not in (*local, *inputs) and fold(name) in words]
        local = [name for name in local if fold(name) in words]
        body = nodes.Global(span, tuple(nodes.Name(span, name) for name in shared)), nodes.Return(span, value)
        parameters = tuple(nodes.Declared(span, nodes.Name(span, name)) for name in local)
        question = File(span.source)
        question.body = (
            nodes.Procedure(span, nodes.Name(span, "this expression"), parameters, body, "function"),
        )
        arguments = tuple(nodes.Name(span, f"local {name}") for name in local)
        return Entry(question, nodes.Apply(span, nodes.Name(span, "this expression"), arguments, "("))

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
            holds = self.evaluate(point.condition, activation) if point.condition else True
        except PseudoError as error:
            return error
        if not isinstance(holds, bool):
            return fault(f"the condition {point.condition} is {written(holds)}, not true or false")
        return point if holds else None

    def _pause(self) -> None:
        self._is_replaying = False
        self.pause(self)
