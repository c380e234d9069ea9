"""Records the rows of a trace table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pseudo.analysis.mentions import Role, mentions_in
from pseudo.core import tree
from pseudo.diagnostics import fault, nearest
from pseudo.lowering.names import snake_case
from pseudo.lowering.probes import Line
from pseudo.runtime.values import NOTHING
from pseudo.source import Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold, plain
from pseudo.teaching.debugger.changes import Change, Differ
from pseudo.teaching.debugger.recorder import MOST_STEPS, CapReached, Recorder
from pseudo.teaching.debugger.watcher import Activation, WatchedScript
from pseudo.teaching.portable_values import SCALARS

MOST_ROWS = 500


@dataclass
class TraceRow:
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
    """Makes a row for each line run and each call. A line that is cut by a call goes on in a row after it."""

    def __init__(
        self,
        script: WatchedScript,
        chosen: Iterable[str] = (),
        most_rows: int = MOST_ROWS,
        everywhere: bool = False,
        most_steps: int = MOST_STEPS,
    ) -> None:
        super().__init__(script, everywhere, most_steps)
        self.chosen = list(dict.fromkeys(found for name in chosen for found in self._spellings(name)))
        self.most_rows = most_rows
        self.rows: list[TraceRow] = []
        self._differ = Differ(self.describer)
        self._shown: list[Activation] = []
        self._row = TraceRow(None, 0, "")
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
            self._open(TraceRow(line.span, len(self._shown) - 1, code_of(line)), optional=False)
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
                self._open(TraceRow(None, 0, "inputs"), optional=True)
            else:
                self._open(
                    TraceRow(function.span, len(self._shown) - 1, self._call(activation)), optional=False
                )
        super().entered(activation)

    def returns(self, site: int, value: Any) -> Any:
        node = self.linker.sites[site].node
        if self.shows(self.stack[-1].function) and isinstance(node, tree.Expression) and value is not NOTHING:
            self._row.returned = self.describer.text(self.portable_copier.copy_all([(value, node.kind)])[0])
        return value

    def leave(self, value: Any) -> Any:
        if self.shows(self.stack[-1].function):
            self._close()
            self._shown.pop()
            line = self._shown[-1].line if self._shown else None
            code = f"… {code_of(line)}" if line else "…"
            self._open(TraceRow(line.span if line else None, len(self._shown) - 1, code), optional=True)
        return super().leave(value)

    def _call(self, activation: Activation) -> str:
        values = self.variables(activation)
        names = [each.name for each in activation.function.parameters if each.name in values]
        shown = (self.describer.text(values[n]) if type(values[n]) in SCALARS else n for n in names)
        return f"{activation.name}({', '.join(shown)})"

    def _open(self, row: TraceRow, optional: bool) -> None:
        if len(self.rows) >= self.most_rows and not optional:
            raise CapReached
        self._row, self._is_optional = row, optional

    def _close(self, finished: bool = True) -> None:
        if not self._shown:
            return
        self._note_changes(finished)
        if not (self._is_optional and self._row.is_empty):
            if len(self.rows) >= self.most_rows:
                raise CapReached
            self.rows.append(self._row)

    def _note_changes(self, finished: bool) -> None:
        activation = self._shown[-1]
        before, now = activation.seen, self.variables(activation)
        if activation.function.procedure and not activation.line:
            # Inputs and globals are no news on entering a call.
            own = {variable.name for variable in self.linker.locals[activation.function]}
            before = {name: value for name, value in now.items() if name not in own}
        elif not activation.line and self.script.call:
            before = now
        assigned = _assigned(activation.line.statement) if finished and activation.line else []
        activation.seen = now
        if self.chosen:
            now = {name: value for name, value in now.items() if name in self.chosen}
        self._row.changes = self._differ.changes(before, now, assigned)

    def _spellings(self, name: str) -> list[str]:
        """Returns the program's own spellings of a chosen variable."""
        known = {
            variable.name: None
            for function, variables in self.linker.locals.items()
            if self.shows(function)
            for variable in (*variables, *function.unit.variables.values())
            if not variable.temporary and " " not in variable.name
        }
        for spelling in (lambda text: text if len(text) == 1 else fold(text), fold, snake_case):
            if matches := [each for each in known if spelling(each) == spelling(plain(name))]:
                return matches
        guess = nearest(name, known)
        detail = f"Its variables are {', '.join(known)}." if known else ""
        title = f"{self.source.name} has no variable named {name}"
        raise fault(title, None, detail, f"did you mean {guess}?" if guess else "")
