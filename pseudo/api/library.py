"""A file's procedures as Python functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pseudo.api import calls
from pseudo.api.forms import Form, Session
from pseudo.api.script import Script
from pseudo.api.write_back import write_back
from pseudo.core.kinds import ANY, Shape
from pseudo.core.sketches import Holder, Sketch
from pseudo.diagnostics import PseudoError, fault, nearest
from pseudo.engines.boundary import SCALARS, examined, from_program
from pseudo.engines.running import Settings
from pseudo.lowering.names import snake_case
from pseudo.syntax import nodes

_UNEXAMINED = Holder(Shape.ARRAY, (ANY,))


class Library:
    """Each procedure is an attribute, named in snake case. The file's main program does not run."""

    def __init__(self, script: Script, inputs: Mapping[str, Any], engine: str, settings: Settings) -> None:
        session = Session(script, inputs, engine, settings)
        for procedure in script.file.procedures:
            setattr(self, snake_case(procedure.name.text), _Procedure(session, procedure).function())

    def __getattr__(self, name: str) -> Callable[..., Any]:
        functions: dict[str, Callable[..., Any]] = vars(self)
        if name.rstrip("_") in functions:
            return functions[name.rstrip("_")]
        guess = nearest(name, functions)
        raise AttributeError(f"there is no procedure {name}" + (f"; did you mean {guess}?" if guess else ""))


class _Procedure:
    def __init__(self, session: Session, procedure: nodes.Procedure) -> None:
        self.session = session
        self.procedure = procedure
        self.names = [snake_case(parameter.name.text) for parameter in procedure.parameters]
        self.forms: dict[tuple[tuple[Sketch, ...], tuple[int, ...]], Form] = {}
        self.by_types: dict[tuple[type, ...], Form | None] = {}

    def function(self) -> Callable[..., Any]:
        def call(*arguments: Any, **by_name: Any) -> Any:
            if by_name or len(arguments) != len(self.names):
                arguments = self._in_order(arguments, by_name)
            types = tuple(map(type, arguments))
            if types not in self.by_types:
                self.by_types[types] = self._form_for_types(types)
            if form := self.by_types[types]:
                result, ended = calls.call(form, arguments, self.exact_form)
            else:
                form, values = self.exact_form(arguments)
                result, ended = calls.call(form, values, None)
            if ended is not arguments:
                for original, value in zip(arguments, ended, strict=True):
                    write_back(original, value)
                for original, value in zip(arguments, ended, strict=True):
                    if value is result and isinstance(original, list):
                        return original
            return result if type(result) in SCALARS else from_program(result)

        call.__name__ = call.__qualname__ = snake_case(self.procedure.name.text)
        call.__doc__ = (
            "\n".join(each.comment for each in self.session.file.comments_above(self.procedure)) or None
        )
        return call

    def exact_form(self, arguments: Sequence[Any]) -> tuple[Form, Sequence[Any]]:
        seen: dict[int, int] = {}
        places = tuple(
            k if type(each) in SCALARS else seen.setdefault(id(each), k) for k, each in enumerate(arguments)
        )
        converted = {place: examined(arguments[place], self.session.engine) for place in set(places)}
        values = [converted[place][0] for place in places]
        return self._form(tuple(converted[place][1] for place in places), places), values

    def _form(self, sketches: tuple[Sketch, ...], places: tuple[int, ...]) -> Form:
        if (sketches, places) not in self.forms:
            self.forms[sketches, places] = Form(self.session, self.procedure, sketches, places)
        return self.forms[sketches, places]

    def _form_for_types(self, types: tuple[type, ...]) -> Form | None:
        """A form that needs no look inside the lists, so that a binary search does not take linear time."""
        if self.session.engine == "native" or not all(each is list or each in SCALARS for each in types):
            return None
        try:
            form = self._form(
                tuple(SCALARS.get(each, _UNEXAMINED) for each in types), tuple(range(len(types)))
            )
        except PseudoError:
            return None
        return form if list not in types or form.only_moves_entries else None

    def _in_order(self, arguments: tuple[Any, ...], by_name: dict[str, Any]) -> tuple[Any, ...]:
        names, given = self.names, {snake_case(name): value for name, value in by_name.items()}
        if len(arguments) > len(names) or sorted(given) != sorted(names[len(arguments) :]):
            title = f"{self.procedure.name.text} takes the arguments ({', '.join(names)})"
            raise fault(title, self.procedure.span, f"It is given {len(arguments) + len(by_name)}.")
        return (*arguments, *(given[name] for name in names[len(arguments) :]))
