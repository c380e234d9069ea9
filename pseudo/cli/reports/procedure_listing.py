"""Lists the procedures of a file that has no main program, for `pseudo run`."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pseudo.analysis.files import File
from pseudo.api.script import Script
from pseudo.catalogue import words
from pseudo.core.kinds import BOOLEAN, Kind, TextKind, is_array, is_number
from pseudo.diagnostics import PseudoError, Wording
from pseudo.syntax import nodes


def listing(script: Script, name: str, inputs: Mapping[str, str]) -> Iterator[Wording]:
    """`name` is the file as the user typed it."""
    procedures = script.file.written_procedures
    if not procedures:
        yield words("reports.nothing-to-run", name=name)
        return
    yield words("reports.no-main-program", name=name)
    for procedure in procedures:
        yield f"  {_call(procedure, [each.span.text for each in procedure.parameters])}"
    quote = shlex.quote if os.name == "posix" else lambda word: f'"{word}"'
    yield words("reports.call-one")
    yield f"  pseudo run {quote(name)} --call {quote(_example(script, inputs))}"
    if reason := why_no_main_program(script.file):
        yield f"\n{reason}"


def why_no_main_program(file: File) -> str:
    level = [procedure for procedure in file.procedures if procedure.level_body and procedure.body]
    if file.has_main_program or not level:
        return ""
    name, first, last = level[-1].name.text, level[-1].body[0].span.line, level[-1].body[-1].span.line
    return str(words("reports.level-body", name=name, first=first, last=last))


def _call(procedure: nodes.Procedure, arguments: list[str]) -> str:
    return f"{procedure.name.text}({', '.join(arguments)})"


def _example(script: Script, inputs: Mapping[str, str]) -> str:
    """Returns a call of the first procedure, with values where its body shows what it takes."""
    procedure = script.file.written_procedures[0]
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
