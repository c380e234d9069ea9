"""Works out an expression in a paused run, on copies of its variables and of its random stream."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pseudo.analysis.files import File
from pseudo.core.kinds import ANY, Kind
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import PseudoError
from pseudo.engines.console import no_input
from pseudo.engines.running import deep_recursion
from pseudo.library import BUILTINS
from pseudo.lowering.names import field_name
from pseudo.runtime.dynamic import Fields
from pseudo.runtime.values import NOTHING
from pseudo.source import Source
from pseudo.syntax import nodes
from pseudo.syntax.names import fold
from pseudo.syntax.parser import parse_expression
from pseudo.teaching.debugger.conditions import Screen, rules_out_nothing, screen_for
from pseudo.teaching.debugger.watcher import Activation, Watcher
from pseudo.teaching.interactive.lasting_phrases import SnippetLoader
from pseudo.teaching.interactive.snippets import Snippet, ending_in_a_worded_value
from pseudo.teaching.interactive.workspace import Workspace
from pseudo.teaching.portable_values import PortableCopier
from pseudo.teaching.used_files import files_under
from pseudo.teaching.value_text import Describer, unusual_bounds

SECONDS_TO_ANSWER = 5
MOST_ITEMS = 1000
MOST_OBJECTS = 20

Live = dict[Variable, tuple[Any, Kind]]


class Evaluator:
    """A breakpoint tests the same expression again and again, so each is parsed and compiled once."""

    def __init__(self, watcher: Watcher, output: Callable[[str], None]) -> None:
        self.watcher = watcher
        self.output = output
        self.files = files_under(watcher.script.probed.file)
        self._workspaces: dict[Source, Workspace] = {}
        self._parsed: dict[tuple[str, Source], nodes.Expression] = {}
        self._snippets: dict[tuple[object, ...], Snippet] = {}
        self._screens: dict[tuple[str, Function], Screen] = {}

    def parse(self, text: str, source: Source) -> nodes.Expression:
        if (text, source) not in self._parsed:
            file = self.files[source]
            known = [node.text for each in file.body for node in each.walk() if isinstance(node, nodes.Name)]
            known += [procedure.name.text for used in file.uses.values() for procedure in used.procedures]
            with deep_recursion():
                self._parsed[text, source] = self._read(Source(text, "<expression>"), file, known)
        return self._parsed[text, source]

    def _read(self, text: Source, file: File, known: list[str]) -> nodes.Expression:
        """An expression may use the file's phrases, spellings and subscripts."""
        if file.phrases:
            workspace = self._workspace(file.source)
            loader = SnippetLoader(workspace.encoding, text, workspace.phrases, known)
            with suppress(PseudoError):  # The plain reading's message points into the text as typed.
                snippet = ending_in_a_worded_value(text, loader, known, [])
                workspace.adopt(snippet.file)
                assert snippet.shown
                return snippet.shown
        return parse_expression(text, known)

    def is_surely_false(self, text: str, activation: Activation) -> bool:
        """Gives a quick answer for most conditions, most of the time."""
        function = activation.function
        if (text, function) not in self._screens:
            source = function.unit.source
            condition, workspace = self.parse(text, source), self._workspace(source)
            may_call = any(_may_call(part, workspace) for part in condition.walk())
            screen = rules_out_nothing if may_call else screen_for(condition, function, self.watcher)
            self._screens[text, function] = screen
        return self._screens[text, function](activation)

    def describe(self, text: str, activation: Activation) -> str | None:
        watcher, portable_copier = self.watcher, self.watcher.new_portable_copier(Fields())
        if (value := self.evaluate(text, activation, portable_copier)) is NOTHING:
            return None
        # A copy of an object goes by the number of its original.
        describer = Describer(portable_copier.fields, MOST_ITEMS)
        describer.number = lambda record: watcher.object_numbers.of(portable_copier.original_of(record))
        limits = unusual_bounds(value)
        text = f"{describer.text(value)}  △ {limits}" if limits else describer.text(value)
        return "\n  ".join([text, *describer.linked_objects(MOST_OBJECTS)])

    def evaluate(
        self, text: str, activation: Activation, portable_copier: PortableCopier | None = None
    ) -> Any:
        watcher, source = self.watcher, activation.function.unit.source
        portable_copier = portable_copier or watcher.new_portable_copier(Fields())
        value, workspace = self.parse(text, source), self._workspace(source)
        words = {fold(part.text) for part in value.walk() if isinstance(part, nodes.Name)}
        may_call = any(_may_call(part, workspace) for part in value.walk())
        live = {
            variable: pair
            for variable, pair in watcher.live_variables(activation).items()
            if fold(variable.name) in words or (may_call and variable.unit)
        }
        others = self._other_files(activation) if may_call else {}
        memory, local = workspace.memory, dict[str, Any]()
        workspace.variables, memory.shared, memory.fields = {}, {}, portable_copier.fields
        memory.traits = portable_copier.traits
        for variable, portable in zip(
            [*live, *others], portable_copier.copy_all([*live.values(), *others.values()]), strict=True
        ):
            if variable.unit and variable in others:
                memory.shared.setdefault(variable.unit.source, {})[variable.name] = portable
            else:
                (workspace.variables if variable.unit else local)[variable.name] = portable
        memory.symbols = {
            word: activation.frame.f_globals[name] for word, name in watcher.linker.symbols.items()
        }
        memory.mixed_variables = {
            each.name if each.unit else f"local {each.name}" for each in live if each.kind is ANY
        }
        if may_call or words & BUILTINS.keys():
            workspace.rng.setstate(watcher.rng.getstate())
        hidden = {*local, *(each.name.text for each in self.files[source].inputs)}
        shared = tuple(name for name in workspace.variables if name not in hidden and fold(name) in words)
        if (key := (value, shared, *local)) not in self._snippets:
            self._snippets[key] = _as_call(value, list(local), shared)
        try:
            return workspace.execute(
                self._snippets[key], {f"local {name}": v for name, v in local.items()}
            ).value
        except PseudoError as error:
            raise PseudoError(*(each.amended(stack=()) for each in error.diagnostics)) from None

    def _other_files(self, activation: Activation) -> Live:
        """Returns the global variables of the other files, which a call may read."""
        linker, namespace = self.watcher.linker, activation.frame.f_globals
        return {
            variable: (namespace[name], variable.kind)
            for unit in dict.fromkeys(function.unit for function in linker.program.functions)
            if not unit.is_object and unit.source is not activation.function.unit.source
            for variable in unit.variables.values()
            if (name := linker.variable(variable)) in namespace
        }

    def _workspace(self, source: Source) -> Workspace:
        if source not in self._workspaces:
            workspace = self._workspaces[source] = Workspace(0, self.output, ask=no_input)
            workspace.settings = workspace.settings._replace(time_limit=SECONDS_TO_ANSWER)
            workspace.may_call_hosts = False
            workspace.adopt(self.files[source])
            # The traced file's procedures are the workspace's own, not those of a used file.
            own = source if source is self.watcher.source else None
            workspace.memory.files = {each: file for each, file in self.files.items() if each is not own}
            workspace.memory.field_keys = {
                field_name(key): key for key in self.watcher.script.probed.field_kinds
            }
        return self._workspaces[source]


def _may_call(part: nodes.Node, workspace: Workspace) -> bool:
    """Tells whether this part of an expression may run a procedure, which could read any global variable."""
    if not isinstance(part, nodes.Apply) or part.bracket == "[":
        return False
    key = fold(part.head.text) if isinstance(part.head, nodes.Name) else ""
    return key not in BUILTINS or key in map(fold, workspace.procedure_names)


def _as_call(value: nodes.Expression, local: list[str], shared: tuple[str, ...]) -> Snippet:
    """Wraps the expression in a procedure that takes the call's variables, so that they hide the file's as
    they do in the call.
    """
    span, title = value.span, "this expression"
    body = nodes.Global(span, tuple(nodes.Name(span, name) for name in shared)), nodes.Return(span, value)
    parameters = tuple(nodes.Declared(span, nodes.Name(span, name)) for name in local)
    file = File(span.source)
    file.body = (nodes.Procedure(span, nodes.Name(span, title), parameters, body, "function"),)
    arguments = tuple(nodes.Name(span, f"local {name}") for name in local)
    return Snippet(file, nodes.Apply(span, nodes.Name(span, title), arguments, "("))
