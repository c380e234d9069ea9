"""A file's procedures as Python functions."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from pseudo.analysis.pipeline import Request
from pseudo.api.compilation import Compilation
from pseudo.api.inputs import FileValue
from pseudo.api.script import Script
from pseudo.core import tree
from pseudo.core.sketches import Sketch
from pseudo.diagnostics import fault, nearest
from pseudo.engines.boundary import from_program, plain, sketch, to_program, write_back
from pseudo.engines.running import Settings
from pseudo.lowering.names import snake_case
from pseudo.runtime.dynamic import Fields
from pseudo.syntax import nodes


class Library:
    """Each procedure is an attribute, named in snake case. The file's main program does not run."""

    def __init__(self, script: Script, inputs: Mapping[str, Any], engine: str, settings: Settings) -> None:
        session = _Session(script, inputs, engine, settings)
        for procedure in script.file.procedures:
            setattr(self, snake_case(procedure.name.text), session.function(procedure))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        functions: dict[str, Callable[..., Any]] = vars(self)
        if name.rstrip("_") in functions:
            return functions[name.rstrip("_")]
        guess = nearest(name, functions)
        raise AttributeError(f"there is no procedure {name}" + (f"; did you mean {guess}?" if guess else ""))


class _Session:
    """What lasts from one call to the next: the random stream, arrays' fields and global variables."""

    def __init__(self, script: Script, inputs: Mapping[str, Any], engine: str, settings: Settings) -> None:
        values = script.inputs.values(inputs)
        files = {name: value for name, value in values.items() if isinstance(value, FileValue)}
        self.file = script.inputs.with_files(files, script.loader)
        self.inputs = {name: value for name, value in values.items() if name not in files}
        self.engine = engine
        self.settings = settings
        self.rng, self.fields = Random(settings.seed), Fields()
        self.globals: dict[tuple[str, str], Any] = {}

    def function(self, procedure: nodes.Procedure) -> Callable[..., Any]:
        forms: dict[tuple[Sketch, ...], _Form] = {}
        names = [snake_case(parameter.name.text) for parameter in procedure.parameters]

        def call(*arguments: Any, **by_name: Any) -> Any:
            if by_name or len(arguments) != len(names):
                arguments = _in_order(procedure, names, arguments, by_name)
            values = [plain(argument) for argument in arguments]
            key = tuple(map(sketch, values))
            if key not in forms:
                forms[key] = _Form(self, procedure, key)
            result, ended = forms[key].call(values)
            for original, value in zip(arguments, ended, strict=True):
                write_back(original, value)
                if value is result and isinstance(original, list):
                    return original
            return from_program(result)

        call.__name__ = call.__qualname__ = snake_case(procedure.name.text)
        call.__doc__ = "\n".join(comment.comment for comment in self.file.comments_above(procedure)) or None
        return call


def _in_order(
    procedure: nodes.Procedure, names: list[str], arguments: tuple[Any, ...], by_name: dict[str, Any]
) -> tuple[Any, ...]:
    given = {snake_case(name): value for name, value in by_name.items()}
    if len(arguments) > len(names) or sorted(given) != sorted(names[len(arguments) :]):
        title = f"{procedure.name.text} takes the arguments ({', '.join(names)})"
        raise fault(title, procedure.span, f"It is given {len(arguments) + len(by_name)}.")
    return (*arguments, *(given[name] for name in names[len(arguments) :]))


class _Form:
    """A procedure compiled for one kind of arguments."""

    def __init__(self, session: _Session, procedure: nodes.Procedure, sketches: tuple[Sketch, ...]) -> None:
        self.session = session
        span, names = procedure.span, [f"given {place}" for place in range(len(sketches))]
        call = nodes.Apply(
            span, nodes.Name(span, procedure.name.text), tuple(nodes.Name(span, n) for n in names), "("
        )
        inputs = [(name, sketch(value)) for name, value in session.inputs.items()]
        request = Request((*inputs, *zip(names, sketches, strict=True)), call, is_open=True)
        self.compilation = Compilation(session.file, request)
        program = self.compilation.program
        self.kinds = [each.kind for each in program.main.parameters[len(inputs) :]]
        # Without its last line, the main program only gives the shared variables their first values.
        invoke = program.main.body.pop().expressions()[0]
        assert isinstance(invoke, tree.Invoke)
        self.engine = engine = self.compilation.python
        self.namespace = engine.namespace(session.settings, rng=session.rng, fields=session.fields)
        with engine.watched(session.settings):
            self.namespace["main"](
                *self.compilation.arguments([*session.inputs.values(), *[None] * len(names)])
            )
        self.function = self.namespace[engine.linker.functions[invoke.function]]
        self.globals = {
            (unit.name, key): engine.linker.variable(variable)
            for unit in {function.unit for function in program.functions if not function.unit.is_object}
            for key, variable in unit.variables.items()
            if not variable.is_input
        }

    def call(self, values: Sequence[Any]) -> tuple[Any, Sequence[Any]]:
        """The value returned, and the arguments as they end."""
        session, namespace = self.session, self.namespace
        passed = [to_program(value, kind, share=True) for value, kind in zip(values, self.kinds, strict=True)]
        namespace.update(
            {name: session.globals[key] for key, name in self.globals.items() if key in session.globals}
        )
        try:
            with self.engine.watched(session.settings):
                return self.function(*passed), passed
        finally:
            session.globals.update(
                {key: namespace[name] for key, name in self.globals.items() if name in namespace}
            )
