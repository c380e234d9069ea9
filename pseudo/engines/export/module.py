"""Puts an exported module together."""

import ast
from collections.abc import Sequence
from typing import Any

from pseudo.core import tree
from pseudo.core.program import Function, Program
from pseudo.engines.export.entry import MainLowering
from pseudo.engines.export.guards import gather_guards
from pseudo.engines.export.helpers import copy_helpers
from pseudo.engines.export.printing import sorts_shown
from pseudo.engines.export.readable import ReadableLowering, docstring, find_twins
from pseudo.engines.export.text import Line, lines_of
from pseudo.lowering import module, python
from pseudo.lowering.linking import Linker
from pseudo.syntax.names import is_private
from pseudo.transforms.shortcuts import take_shortcuts
from pseudo.transforms.storage import choose_storage


def export(program: Program, inputs: Sequence[Any]) -> list[Line]:
    """`inputs` are the defaults of `main`'s parameters."""
    _return_directly(program.main.body)
    take_shortcuts(program)
    choose_storage(program, [f for f in program.functions if f.procedure or f.unit.is_object])
    for function in program.functions:
        gather_guards(function)
    linker = Linker(program, find_twins(program))
    entry = MainLowering(linker, inputs)

    def lowering(linker: Linker, function: Function) -> ReadableLowering:
        return entry if function is program.main else ReadableLowering(linker, function)

    *code, main = module.definitions(linker, lowering)
    assert isinstance(main, ast.FunctionDef)
    shared = _shared_variables(entry)
    has_main = any(
        not isinstance(s, tree.Comment | tree.Finish) or s.expressions() for s in program.main.body
    )
    ending = [main, entry.script()] if has_main else []
    constants = module.symbol_definitions(linker)
    imports, helpers = copy_helpers(linker.settle_helpers(), sorts_shown(program), linker.helper_name)
    imports += [f"import {name}" for name in entry.imports]
    if linker.classes:
        imports.append("from __future__ import annotations")
    if "import numpy as np" in imports:
        main.decorator_list.append(
            python.name('np.errstate(all="ignore")')
        )  # An overflow is ∞, not a warning.

    def text(source: str) -> list[Line]:
        return [(line, None) for line in source.split("\n")]

    opening: list[list[Line]] = [
        [(line, None) for line in docstring(program.comments)],
        *map(text, _grouped(imports)),
    ]
    # Helpers go last, out of the reader's way, so whatever needs them on import comes later still.
    settings = [line for statement in (*constants, *shared) for line in lines_of(statement)]
    early = not constants and not any(
        isinstance(part, ast.Call) for each in shared for part in ast.walk(each)
    )
    sections = [
        [line for part in opening if part for line in (*part, ("", None))] + (settings if early else []),
        *map(lines_of, [*code, *ending[:1]]),
        text("# What follows keeps Python to the rules of the pseudocode.") if helpers else [],
        *map(text, helpers),
        [] if early else settings,
        *map(lines_of, ending[1:]),
    ]
    lines: list[Line] = []
    for section in filter(None, sections):
        lines += [*text("\n"), *section] if lines else section
        while not lines[-1][0]:
            lines.pop()
    return lines


def _return_directly(body: tree.Block) -> None:
    """A page's frame names a result by a variable of its own. Where that only repeats another, it can go."""
    end = next((each for each in body if isinstance(each, tree.Finish)), None)
    for place, result in enumerate(end.values if end else ()):
        if not (end and isinstance(result, tree.Read) and is_private(result.variable.name)):
            continue
        last_writes = {
            part.variable: statement
            for statement in tree.statements(body)
            for part in tree.written_places(statement)
            if isinstance(part, tree.Read)
        }
        match line := last_writes.get(result.variable):
            case tree.Assign(value=tree.Read() as value) if line in body and value.kind == result.kind:
                source = last_writes.get(value.variable)
                if source in body[: body.index(line)]:
                    end.values[place] = value
                    body.remove(line)


def _grouped(imports: list[str]) -> list[str]:
    def group(line: str) -> int:
        return 0 if "__future__" in line else 2 if "numpy" in line else 1

    ordered = sorted(set(imports), key=lambda line: (line.startswith("from"), line))
    return list(filter(None, ("\n".join(line for line in ordered if group(line) == k) for k in range(3))))


def _shared_variables(entry: MainLowering) -> list[ast.stmt]:
    """Gives the shared variables their first values on import, so that the procedures work without `main`."""
    program = entry.linker.program
    lowering = ReadableLowering(entry.linker, program.main)
    code: list[ast.stmt] = []
    ready = set()
    for statement in program.preamble:
        value = statement.expressions()[0]
        if isinstance(statement, tree.Evaluate):
            code += (
                [ast.Expr(lowering.expression(value))]
                if isinstance(value, tree.Invoke) and not value.function.procedure
                else []
            )
            continue
        places = tree.written_places(statement)
        if not all(isinstance(place, tree.Read) and place.variable.unit for place in places):
            continue
        if isinstance(value, tree.Read) and value.variable in entry.inputs:
            code.append(python.assign(lowering.expression(places[0]), entry.default(value.variable)))
        elif not tree.has_effects(value) and all(
            p.variable in ready for p in value.walk() if isinstance(p, tree.Read)
        ):
            code += lowering.assign(statement)  # type: ignore[arg-type]
        else:
            continue
        ready |= {place.variable for place in places if isinstance(place, tree.Read)}
    return code
