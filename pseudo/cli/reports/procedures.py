"""What `pseudo run` says of a file that has no main program."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pseudo.analysis.files import File
from pseudo.api.script import Script
from pseudo.core.kinds import BOOLEAN, Kind, TextKind, is_array, is_number
from pseudo.diagnostics import PseudoError
from pseudo.syntax import nodes


def listing(script: Script, name: str, inputs: Mapping[str, str]) -> Iterator[str]:
    """`name` is the file as the user typed it."""
    procedures = script.file.procedures
    if not procedures:
        yield f"{name} has nothing to run."
        return
    yield f"{name} has no main program. Its procedures are:"
    for procedure in procedures:
        yield f"  {_call(procedure, [each.span.text for each in procedure.parameters])}"
    quote = shlex.quote if os.name == "posix" else lambda word: f'"{word}"'
    yield "Call one like this:"
    yield f"  pseudo run {quote(name)} --call {quote(_example(script, inputs))}"
    if reason := why_no_main_program(script.file):
        yield f"\n{reason}"


def why_no_main_program(file: File) -> str:
    level = [procedure for procedure in file.procedures if procedure.level_body and procedure.body]
    if file.has_main_program or not level:
        return ""
    name, first, last = level[-1].name.text, level[-1].body[0].span.line, level[-1].body[-1].span.line
    return (
        f"The body of {name} is level with its header, so it takes in lines {first} to {last}.\n"
        "If some of those are the main program, indent the body, or close it with `end`."
    )


def _call(procedure: nodes.Procedure, arguments: list[str]) -> str:
    return f"{procedure.name.text}({', '.join(arguments)})"


def _example(script: Script, inputs: Mapping[str, str]) -> str:
    """A call of the first procedure, with values where its body shows what it takes."""
    procedure = script.file.procedures[0]
    arguments = [each.name.text for each in procedure.parameters]
    with suppress(PseudoError, StopIteration):
        functions = script.compile(inputs, every_procedure=True)[0].program.functions
        parameters = next(each.parameters for each in functions if each.procedure is procedure)
        arguments = [_sample(each.kind) or name for each, name in zip(parameters, arguments, strict=False)]
    return _call(procedure, arguments)


def _sample(kind: Kind) -> str | None:
    if is_array(kind):
        return "[[1, 2], [3, 4]]" if is_array(kind.element) else "[3, 1, 2]"
    if isinstance(kind, TextKind):
        return '"abc"'
    return "3" if is_number(kind) else "true" if kind is BOOLEAN else None
