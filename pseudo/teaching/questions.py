"""Works out an expression in a paused run, on copies of its variables and of its random stream."""

from collections.abc import Callable
from typing import Any

from pseudo.analysis.files import File
from pseudo.core.kinds import ANY, Kind
from pseudo.core.program import Variable
from pseudo.diagnostics import PseudoError
from pseudo.engines.running import deep_recursion
from pseudo.library import BUILTINS
from pseudo.lowering.names import field_name
from pseudo.runtime.dynamic import Fields
from pseudo.runtime.values import NOTHING, Record
from pseudo.source import Source
from pseudo.syntax import nodes
from pseudo.syntax.names import fold
from pseudo.syntax.parser import parse_expression
from pseudo.teaching.describing import Describer, unusual_bounds
from pseudo.teaching.entries import Entry
from pseudo.teaching.keeping import Keeper
from pseudo.teaching.session import Session
from pseudo.teaching.watching import Activation, Watcher, files_under

SECONDS_TO_ANSWER = 5
MOST_ITEMS = 1000

Live = dict[Variable, tuple[Any, Kind]]


class Questions:
    """A breakpoint asks the same one again and again, so each is parsed and compiled once."""

    def __init__(self, watcher: Watcher, output: Callable[[str], None]) -> None:
        self.watcher = watcher
        self.output = output
        self.files = files_under(watcher.subject.probed.file)
        self._sessions: dict[Source, Session] = {}
        self._parsed: dict[tuple[str, Source], nodes.Expression] = {}
        self._entries: dict[tuple[object, ...], Entry] = {}

    def parse(self, text: str, source: Source) -> nodes.Expression:
        if (text, source) not in self._parsed:
            file = self.files[source]
            known = [node.text for each in file.body for node in each.walk() if isinstance(node, nodes.Name)]
            known += [procedure.name.text for used in file.uses.values() for procedure in used.procedures]
            with deep_recursion():
                self._parsed[text, source] = parse_expression(Source(text, "<expression>"), known)
        return self._parsed[text, source]

    def describe(self, text: str, activation: Activation) -> str | None:
        watcher, keeper = self.watcher, self.watcher.new_keeper(Fields())
        if (value := self.evaluate(text, activation, keeper)) is NOTHING:
            return None
        # A copy of an object goes by the number of its original.
        shown, copies = watcher.keeper.twins(), keeper.twins()
        originals = {copies[key]: shown[key] for key in copies if isinstance(shown.get(key), Record)}
        describer = Describer(keeper.fields, MOST_ITEMS)
        describer.number = lambda record: watcher.describer.number(originals.get(record, record))
        limits = unusual_bounds(value)
        return describer.text(value) + f"  △ {limits}" * bool(limits)

    def evaluate(self, text: str, activation: Activation, keeper: Keeper | None = None) -> Any:
        watcher, source = self.watcher, activation.function.unit.source
        keeper = keeper or watcher.new_keeper(Fields())
        value, session = self.parse(text, source), self._session(source)
        words = {fold(part.text) for part in value.walk() if isinstance(part, nodes.Name)}
        may_call = any(_may_call(part, session) for part in value.walk())
        live = {
            variable: pair
            for variable, pair in watcher.live_variables(activation).items()
            if fold(variable.name) in words or (may_call and variable.unit)
        }
        others = self._other_files(activation) if may_call else {}
        memory, local = session.memory, dict[str, Any]()
        session.variables, memory.shared, memory.fields = {}, {}, keeper.fields
        for variable, kept in zip(
            [*live, *others], keeper.keep([*live.values(), *others.values()]), strict=True
        ):
            if variable.unit and variable in others:
                memory.shared.setdefault(variable.unit.source, {})[variable.name] = kept
            else:
                (session.variables if variable.unit else local)[variable.name] = kept
        memory.symbols = {
            word: activation.frame.f_globals[name] for word, name in watcher.linker.symbols.items()
        }
        memory.mixed_variables = {
            each.name if each.unit else f"local {each.name}" for each in live if each.kind is ANY
        }
        if may_call or words & BUILTINS.keys():
            session.rng.setstate(watcher.rng.getstate())
        hidden = {*local, *(each.name.text for each in self.files[source].inputs)}
        shared = tuple(name for name in session.variables if name not in hidden and fold(name) in words)
        if (key := (value, shared, *local)) not in self._entries:
            self._entries[key] = _as_call(value, list(local), shared)
        try:
            return session.execute(
                self._entries[key], {f"local {name}": v for name, v in local.items()}
            ).value
        except PseudoError as error:
            raise PseudoError(*(each._replace(stack=()) for each in error.diagnostics)) from None

    def _other_files(self, activation: Activation) -> Live:
        """Their global variables."""
        linker, namespace = self.watcher.linker, activation.frame.f_globals
        return {
            variable: (namespace[name], variable.kind)
            for unit in dict.fromkeys(function.unit for function in linker.program.functions)
            if not unit.is_object and unit.source is not activation.function.unit.source
            for variable in unit.variables.values()
            if (name := linker.variable(variable)) in namespace
        }

    def _session(self, source: Source) -> Session:
        if source not in self._sessions:
            session = self._sessions[source] = Session(0, self.output)
            session.settings = session.settings._replace(time_limit=SECONDS_TO_ANSWER)
            session.may_call_hosts = False
            session.adopt(self.files[source])
            # The traced file's procedures are the session's own, not those of a used file.
            own = source if source is self.watcher.source else None
            session.memory.files = {each: file for each, file in self.files.items() if each is not own}
            session.memory.field_keys = {
                field_name(key): key for key in self.watcher.subject.probed.field_kinds
            }
        return self._sessions[source]


def _may_call(part: nodes.Node, session: Session) -> bool:
    """Whether it may run a procedure, which could read any global variable."""
    if not isinstance(part, nodes.Apply) or part.bracket == "[":
        return False
    key = fold(part.head.text) if isinstance(part.head, nodes.Name) else ""
    return key not in BUILTINS or key in map(fold, session.procedure_names)


def _as_call(value: nodes.Expression, local: list[str], shared: tuple[str, ...]) -> Entry:
    """A procedure that takes the call's variables, so that they hide the file's as they do there."""
    span, title = value.span, "this expression"
    body = nodes.Global(span, tuple(nodes.Name(span, name) for name in shared)), nodes.Return(span, value)
    parameters = tuple(nodes.Declared(span, nodes.Name(span, name)) for name in local)
    file = File(span.source)
    file.body = (nodes.Procedure(span, nodes.Name(span, title), parameters, body, "function"),)
    arguments = tuple(nodes.Name(span, f"local {name}") for name in local)
    return Entry(file, nodes.Apply(span, nodes.Name(span, title), arguments, "("))
