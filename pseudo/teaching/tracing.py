"""The rows of a trace table, and how often each line runs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pseudo.analysis.mentions import Role, mentions_in
from pseudo.api.result import Result
from pseudo.core import tree
from pseudo.diagnostics import PseudoError, fault, nearest
from pseudo.engines.running import Stop
from pseudo.lowering.names import snake_case
from pseudo.lowering.probes import Line
from pseudo.runtime.values import NOTHING
from pseudo.source import Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold, plain
from pseudo.teaching.describing import Change, Differ
from pseudo.teaching.keeping import SCALARS
from pseudo.teaching.watching import Activation, Subject, Watcher

MOST_ROWS = 500
MOST_STEPS = 10_000_000


@dataclass
class Row:
    span: Span | None
    depth: int
    code: str
    outcome: bool | None = None
    changes: list[Change] = field(default_factory=list)
    returned: str | None = None
    output: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return self.outcome is None and self.returned is None and not self.changes and not self.output


class _Enough(Stop):
    pass


class Recorder(Watcher):
    """Runs until the program ends, fails or reaches a cap. What it has recorded by then stays."""

    def __init__(self, subject: Subject, everywhere: bool = False, most_steps: int = MOST_STEPS) -> None:
        super().__init__(subject, everywhere)
        self.most_steps = most_steps
        self.steps = 0
        self.result: Result | None = None
        self.fault: PseudoError | None = None

    def record(self) -> None:
        try:
            self.result = self.watch()
        except PseudoError as error:
            self.fault = error
        except _Enough:
            pass

    @property
    def is_capped(self) -> bool:
        return self.result is None and self.fault is None

    def count_step(self) -> None:
        if self.steps == self.most_steps:
            raise _Enough
        self.steps += 1


class Tally(Recorder):
    """Counts as a textbook's cost analysis does: a loop's header runs once more than its body."""

    def __init__(self, subject: Subject, most_steps: int = MOST_STEPS) -> None:
        super().__init__(subject, most_steps=most_steps)
        self._visits = [0] * len(self.linker.sites)

    def line(self, site: int) -> None:
        self.count_step()
        self._visits[site] += 1

    def enter(self, site: int) -> None:
        self._visits[site] += 1

    def leave(self, value: Any) -> Any:
        return value

    def counts(self) -> dict[int, int]:
        """By line. A procedure's header counts its calls, and a shared line its busiest statement."""
        times = Counter(dict.fromkeys((procedure.span for procedure in self.subject.file.procedures), 0))
        for number, (node, function) in enumerate(self.linker.sites):
            if not self.shows(function):
                continue
            if isinstance(node, Line) and not _is_whole_body(node, function.procedure):
                times[node.span] += self._visits[number]
            elif node is None and function.procedure:
                times[function.span] += self._visits[number]
        counts: dict[int, int] = {}
        for span, count in times.items():
            counts[span.line] = max(count, counts.get(span.line, 0))
        return counts


def _is_whole_body(line: Line, procedure: nodes.Procedure | None) -> bool:
    return procedure is not None and procedure.keyword == "≐" and line.statement in procedure.body


def code_of(line: Line) -> str:
    text = " ".join(part.strip() for part in line.span.text.splitlines())
    if not isinstance(line.statement, nodes.Repeat):
        return text
    is_reversed = (
        isinstance(test := line.statement.condition, nodes.Unary) and test.operand.span == test.span
    )  # `do … while c`
    return f"until not ({text})" if is_reversed else f"until {text}"


def _assigned(statement: nodes.Statement) -> list[str]:
    if not isinstance(statement, nodes.Assign | nodes.Update | nodes.Exchange):
        return []
    return [
        mention.name.text for mention in mentions_in([statement]) if mention.role in (Role.ASSIGN, Role.LET)
    ]


class Trace(Recorder):
    """A row for each line run and each call. A line that is cut by a call goes on in a row after it."""

    def __init__(
        self,
        subject: Subject,
        chosen: Iterable[str] = (),
        most_rows: int = MOST_ROWS,
        everywhere: bool = False,
        most_steps: int = MOST_STEPS,
    ) -> None:
        super().__init__(subject, everywhere, most_steps)
        self.chosen = list(dict.fromkeys(found for name in chosen for found in self._spellings(name)))
        self.most_rows = most_rows
        self.rows: list[Row] = []
        self._differ = Differ(self.describer)
        self._shown: list[Activation] = []
        self._row = Row(None, 0, "")
        self._is_optional = True  # The open row is dropped if nothing happens in it.

    def record(self) -> None:
        super().record()
        if self.fault and self._shown:
            self._is_optional = False
            self._note_changes(finished=False)
            self.rows.append(self._row)
        least = min((row.depth for row in self.rows if row.span), default=0)
        for row in self.rows:
            row.depth = max(0, row.depth - least)

    def printed(self, text: str) -> None:
        self._row.output.append(text)

    def line(self, site: int) -> None:
        self.count_step()
        activation, line = self.stack[-1], self.lines[site]
        if self.shows(activation.function):
            self._close()
            self._open(Row(line.span, len(self._shown) - 1, code_of(line)), optional=False)
        activation.line = line

    def tested(self, outcome: bool) -> bool:
        if self.shows(self.stack[-1].function):
            self._row.outcome = outcome
        return outcome

    def entered(self, activation: Activation) -> None:
        function = activation.function
        if self.shows(function):
            self._close(finished=False)
            self._shown.append(activation)
            if function is self.linker.program.main:
                self._open(Row(None, 0, "inputs"), optional=True)
            else:
                self._open(Row(function.span, len(self._shown) - 1, self._call(activation)), optional=False)
        super().entered(activation)

    def returns(self, site: int, value: Any) -> Any:
        node = self.linker.sites[site].node
        if self.shows(self.stack[-1].function) and isinstance(node, tree.Expression) and value is not NOTHING:
            self._row.returned = self.describer.text(self.keeper.keep([(value, node.kind)])[0])
        return value

    def leave(self, value: Any) -> Any:
        if self.shows(self.stack[-1].function):
            self._close()
            self._shown.pop()
            line = self._shown[-1].line if self._shown else None
            code = f"… {code_of(line)}" if line else "…"
            self._open(Row(line.span if line else None, len(self._shown) - 1, code), optional=True)
        return super().leave(value)

    def _call(self, activation: Activation) -> str:
        values = self.variables(activation)
        names = [each.name for each in activation.function.parameters if each.name in values]
        shown = (self.describer.text(values[n]) if type(values[n]) in SCALARS else n for n in names)
        return f"{activation.name}({', '.join(shown)})"

    def _open(self, row: Row, optional: bool) -> None:
        if len(self.rows) >= self.most_rows and not optional:
            raise _Enough
        self._row, self._is_optional = row, optional

    def _close(self, finished: bool = True) -> None:
        if not self._shown:
            return
        self._note_changes(finished)
        if not (self._is_optional and self._row.is_empty):
            if len(self.rows) >= self.most_rows:
                raise _Enough
            self.rows.append(self._row)

    def _note_changes(self, finished: bool) -> None:
        activation = self._shown[-1]
        before, now = activation.seen, self.variables(activation)
        if activation.function.procedure and not activation.line:
            # Inputs and globals are no news on entering a call.
            own = {variable.name for variable in self.linker.locals[activation.function]}
            before = {name: value for name, value in now.items() if name not in own}
        elif not activation.line and self.subject.call:
            before = now
        assigned = _assigned(activation.line.statement) if finished and activation.line else []
        activation.seen = now
        if self.chosen:
            now = {name: value for name, value in now.items() if name in self.chosen}
        self._row.changes = self._differ.changes(before, now, assigned)

    def _spellings(self, name: str) -> list[str]:
        """The program's own spellings of a chosen variable."""
        known = {
            variable.name: None
            for function, variables in self.linker.locals.items()
            if self.shows(function)
            for variable in (*variables, *function.unit.variables.values())
            if not variable.temporary and " " not in variable.name
        }
        for form in (lambda text: text if len(text) == 1 else fold(text), fold, snake_case):
            if matches := [each for each in known if form(each) == form(plain(name))]:
                return matches
        guess = nearest(name, known)
        detail = f"Its variables are {', '.join(known)}." if known else ""
        title = f"{self.source.name} has no variable named {name}"
        raise fault(title, None, detail, f"did you mean {guess}?" if guess else "")
