"""Calls of one procedure from Python."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from pseudo.analysis.pipeline import Request
from pseudo.api.choosing import BRIEF, Attempts
from pseudo.api.compilation import Compilation
from pseudo.api.inputs import FileValue
from pseudo.api.promotion import Promotion
from pseudo.api.script import Script
from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, Trait, is_array
from pseudo.core.sketches import Holder, Sketch
from pseudo.engines.boundary import sketch, to_program
from pseudo.engines.running import Interrupter, Settings
from pseudo.runtime.containers import copied
from pseudo.runtime.dynamic import Fields
from pseudo.syntax import nodes
from pseudo.transforms.calls import CallGraph

if TYPE_CHECKING:
    from pseudo.engines.native.engine import NativeEngine

Ending = tuple[Any, Sequence[Any]]  # The value returned, and the arguments as they end.
Examiner = Callable[[Sequence[Any]], tuple["Form", Sequence[Any]]]


class Session:
    """What lasts from one call to the next: the random stream, arrays' fields and global variables."""

    def __init__(self, script: Script, inputs: Mapping[str, Any], engine: str, settings: Settings) -> None:
        values = script.inputs.values(inputs)
        files = {name: value for name, value in values.items() if isinstance(value, FileValue)}
        self.file = script.inputs.with_files(files, script.loader)
        self.inputs = {name: value for name, value in values.items() if name not in files}
        self.engine = engine
        self.settings = settings
        self.fields = Fields()
        self.globals: dict[tuple[str, str], Any] = {}
        self._seeds = Random(settings.seed)
        self._calls = 0

    def next_seed(self) -> int:
        """Each call that draws has a stream of its own, so that it can start again on the other engine."""
        self._calls += 1
        return self.settings.seed if self._calls == 1 else self._seeds.getrandbits(64)


class Form:
    """A procedure compiled for one kind of arguments."""

    def __init__(self, session: Session, procedure: nodes.Procedure, sketches: tuple[Sketch, ...]) -> None:
        self.session = session
        span, names = procedure.span, [f"given {place}" for place in range(len(sketches))]
        arguments = tuple(nodes.Name(span, name) for name in names)
        call = nodes.Apply(span, nodes.Name(span, procedure.name.text), arguments, "(")
        inputs = [(name, sketch(value)) for name, value in session.inputs.items()]
        self.request = Request((*inputs, *zip(names, sketches, strict=True)), call)
        compilation = Compilation(session.file, self.request._replace(is_open=True))
        self.program = program = compilation.program
        self.kinds = [each.kind for each in program.main.parameters[len(inputs) :]]
        self.takes_containers = any(isinstance(each, Holder) for each in sketches)
        # Without its last line, the main program only gives the shared variables their first values.
        invoke = program.main.body.pop().expressions()[0]
        assert isinstance(invoke, tree.Invoke)
        graph = CallGraph(program)
        self.is_written = [graph.may_write(program.functions, kind) for kind in self.kinds]
        self.engine = engine = compilation.python
        self.settings, self.rng = session.settings, Random(session.settings.seed)
        self.namespace = engine.namespace(
            session.settings._replace(output=lambda line: self.settings.output(line)),
            rng=self.rng,
            fields=session.fields,
        )
        given = compilation.arguments([*session.inputs.values(), *[None] * len(names)])
        engine.call(self.namespace["main"], given, session.settings)
        self.function = self.namespace[engine.linker.functions[invoke.function]]
        self.globals = {
            (unit.name, key): engine.linker.variable(variable)
            for unit in {function.unit for function in program.functions if not function.unit.is_object}
            for key, variable in unit.variables.items()
            if not variable.is_input
        }
        parts = [part for function in program.functions for part in tree.expressions(function.body)]
        # What outlives the call, or belongs to the caller, cannot be handed to compiled code.
        lasting = tree.Attribute | tree.NewObject | tree.DynamicCall
        self.keeps_state = bool(self.globals) or any(isinstance(part, lasting) for part in parts)
        loops = (s for f in program.functions for s in tree.statements(f.body) if isinstance(s, tree.Loop))
        self.may_be_long = bool(graph.cycles or any(loops) or any(isinstance(p, tree.Reduce) for p in parts))
        self._parts = parts
        self._brief_size = -1
        self.promotion = Promotion()

    @cached_property
    def only_moves_entries(self) -> bool:
        """Whether it does nothing with its arrays' entries but compare them and move them about."""
        if any(isinstance(kind, Container) and kind.has(Trait.BOUNDED | Trait.VECTOR) for kind in self.kinds):
            return False
        handles = tree.Compare | tree.Invoke | tree.Pack | tree.Choice | tree.Display
        uses = (part for part in self._parts if not isinstance(part, handles))
        reads = (
            s for f in self.program.functions for s in tree.statements(f.body) if isinstance(s, tree.Output)
        )
        is_blind = not any(_looks_at_entries(part) for part in uses)
        return is_blind and not any(each.values for each in reads) and not self.keeps_state

    @cached_property
    def closed(self) -> Compilation:
        """The call as a whole program, for the native engine."""
        return Compilation(self.session.file, self.request)

    def call(self, values: Sequence[Any], examine: Examiner | None) -> Ending:
        """With `examine`, nobody has yet looked inside the lists, and it gives the form that fits them."""
        session = self.session
        settings = (
            session.settings._replace(seed=session.next_seed())
            if self.program.is_random
            else session.settings
        )
        if session.engine == "native":
            return _Call(self, values, settings, None).run("native")
        if session.engine == "python" or self.keeps_state or not self.may_be_long:
            return self.in_python(values, settings, None, examine is not None)
        size = sum(
            len(value) for value, written in zip(values, self.is_written, strict=True) if written and value
        )
        if size > 1000 and size <= 2 * self._brief_size:
            # A restart needs a copy of the arrays, which would cost more than calls like this one do.
            return self.in_python(values, settings, None, examine is not None)
        call = _Call(self, values, settings, examine)
        ending = call.run("auto")
        self._brief_size = size if call.promotion.last_run < BRIEF * (1 + size / 20_000) else -1
        return ending

    def in_python(
        self, values: Sequence[Any], settings: Settings, stopper: Interrupter | None, as_given: bool
    ) -> Ending:
        if self.takes_containers and not as_given:
            values = [
                to_program(value, kind, share=True) for value, kind in zip(values, self.kinds, strict=True)
            ]
        self.settings = settings
        if self.program.is_random:
            self.rng.seed(settings.seed)
        if not self.globals:
            return self.engine.call(self.function, values, settings, stopper), values
        namespace, lasting = self.namespace, self.session.globals
        namespace.update({name: lasting[key] for key, name in self.globals.items() if key in lasting})
        try:
            return self.engine.call(self.function, values, settings, stopper), values
        finally:
            lasting.update({key: namespace[name] for key, name in self.globals.items() if name in namespace})


def _looks_at_entries(part: tree.Expression) -> bool:
    if isinstance(part, tree.Operation) and not part.form.python.startswith(
        ("len(", "first", "A.append", "A.pop")
    ):
        return any(
            each.kind is ANY or (is_array(each.kind) and each.kind.element is ANY) for each in part.operands
        )
    return not isinstance(part, tree.Operation | tree.Allocate) and any(
        each.kind is ANY for each in part.operands
    )


class _Call(Attempts[Ending]):
    def __init__(
        self, form: Form, values: Sequence[Any], settings: Settings, examine: Examiner | None
    ) -> None:
        self.form = form
        self.given = values
        self.examine = examine
        self.before: Sequence[Any] | None = None
        self._exact: tuple[Form, Sequence[Any]] | None = None
        super().__init__(settings)

    def exact(self) -> tuple[Form, Sequence[Any]]:
        values = self.before or self.given
        self._exact = self._exact or (self.examine(values) if self.examine else (self.form, values))
        return self._exact

    @property
    def promotion(self) -> Promotion:
        return self.form.promotion

    def make_engine(self) -> NativeEngine:
        from pseudo.engines.native.layouts import unsupported

        if self.form.keeps_state:
            what = "a procedure that uses globals, fields or Python functions, when it is called from Python"
            raise unsupported(what, self.form.request.call and self.form.request.call.span)
        return self.exact()[0].closed.native

    def in_python(self, settings: Settings, interrupter: Interrupter) -> Ending:
        if self.before is None:
            pairs = zip(self.given, self.form.is_written, strict=True)
            self.before = [
                (value.copy() if self.examine else copied(value)) if written else value
                for value, written in pairs
            ]
            return self.form.in_python(self.given, settings, interrupter, self.examine is not None)
        return self.form.in_python(
            [copied(value) for value in self.before], settings, interrupter, self.examine is not None
        )

    def native_values(self) -> Sequence[Any]:
        from pseudo.engines.native.layouts import unsupported

        lists = [id(value) for value in self.given if isinstance(value, list | dict)]
        if len(set(lists)) < len(lists):
            raise unsupported("the same array as two arguments, when it is called from Python", None)
        return [*self.form.session.inputs.values(), *self.exact()[1]]

    def from_native(self, results: dict[str, Any]) -> Ending:
        result, *ended = results.values()
        return result, [
            new if written else old
            for new, old, written in zip(ended, self.given, self.form.is_written, strict=True)
        ]
