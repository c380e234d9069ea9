"""Puts an exported module together."""

import ast
from collections.abc import Sequence
from typing import Any

from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, HostKind, Kind, TupleKind, is_ndarray
from pseudo.core.program import Program
from pseudo.diagnostics import fault
from pseudo.engines.export.helpers import copy_helpers
from pseudo.engines.export.readable import ReadableLowering, docstring, find_twins, verbatim
from pseudo.engines.export.text import Line, lines_of
from pseudo.engines.running import MOST_CALL_DEPTH
from pseudo.lowering import module, python
from pseudo.lowering.linking import Linker
from pseudo.runtime.values import Set
from pseudo.transforms.calls import CallGraph


def export(program: Program, inputs: Sequence[Any]) -> list[Line]:
    """`inputs` are the defaults of `main`'s parameters."""
    linker = Linker(program, find_twins(program))
    code = module.definitions(linker, ReadableLowering)
    main = code.pop()
    assert isinstance(main, ast.FunctionDef)
    lowering = ReadableLowering(linker, program.main)
    main.args.defaults = [
        _literal(lowering, *pair)
        for pair in zip(inputs, (p.kind for p in program.main.parameters), strict=True)
    ]
    shared = _shared_variables(lowering, main)
    has_main = any(
        not isinstance(s, tree.Comment | tree.Finish) or s.expressions() for s in program.main.body
    )
    ending = [main, _script(program, lowering, main)] if has_main else []
    constants = module.symbol_definitions(linker)
    imports, helpers = copy_helpers(linker.settle_helpers(), linker.helper_name)
    if ending:
        imports += ["import argparse"] * program.is_random + ["import sys"] * _recurses(program)
    if linker.classes:
        imports.insert(0, "from __future__ import annotations")

    def text(source: str) -> list[Line]:
        return [(line, None) for line in source.split("\n")]

    opening = [
        [line for each in docstring(program.comments) for line in _top_line(each)],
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


def _top_line(statement: ast.stmt) -> list[Line]:
    text = ast.unparse(statement)
    return [("" if text == "#\x02" else text, None)]


def _grouped(imports: list[str]) -> list[str]:
    def group(line: str) -> int:
        return 0 if "__future__" in line else 2 if "numpy" in line else 1

    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return list(filter(None, ("\n".join(line for line in ordered if group(line) == k) for k in range(3))))


def _recurses(program: Program) -> bool:
    return bool(CallGraph(program).cycles)


def _shared_variables(lowering: ReadableLowering, main: ast.FunctionDef) -> list[ast.stmt]:
    """Gives the shared variables their first values on import, so that the procedures work without `main`."""
    program = lowering.linker.program
    defaults = dict(zip(program.main.parameters, main.args.defaults, strict=True))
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
        if isinstance(value, tree.Read) and value.variable in defaults:
            code.append(python.assign(lowering.expression(places[0]), defaults[value.variable]))
        elif not tree.has_effects(value) and all(
            p.variable in ready for p in value.walk() if isinstance(p, tree.Read)
        ):
            code += lowering.assign(statement)  # type: ignore[arg-type]
        else:
            continue
        ready |= {place.variable for place in places if isinstance(place, tree.Read)}
    return code


def _script(program: Program, lowering: ReadableLowering, main: ast.FunctionDef) -> ast.stmt:
    script: list[ast.stmt] = []
    if _recurses(program):
        script.append(verbatim(f"sys.setrecursionlimit({MOST_CALL_DEPTH:_})"))
    arguments: list[ast.keyword] = []
    if program.is_random:
        seed = "seed" if "seed" not in lowering.linker.local_names else "random_seed"
        main.args.args.append(ast.arg(seed, python.name("int | None")))
        main.args.defaults.append(ast.Constant(None))
        main.body.insert(
            isinstance(main.body[0], ast.Global), ast.Expr(lowering.fill("rng.seed(s)", s=python.name(seed)))
        )
        script += ast.parse(
            "_parser = argparse.ArgumentParser()\n_parser.add_argument('--seed', type=int)"
        ).body
        arguments.append(ast.keyword(seed, python.name("_parser.parse_args().seed")))
    call: ast.expr = ast.Call(python.name("main"), [], arguments)
    if any(isinstance(each, tree.Finish) and each.names for each in tree.statements(program.main.body)):
        call = lowering.helper("show_results", call)
    return ast.If(python.name('__name__ == "__main__"'), [*script, ast.Expr(call)], [])


def _literal(lowering: ReadableLowering, value: Any, kind: Kind) -> ast.expr:
    """Source for an input. Defaults are evaluated before the helpers exist, so they can use none."""
    if isinstance(value, float) and (value != value or abs(value) == float("inf")):
        return python.call(python.name("float"), python.constant(str(value)))
    if isinstance(value, int | float | str | None):
        return python.constant(value)
    if isinstance(value, tuple) and isinstance(kind, TupleKind):
        return ast.Tuple(
            [_literal(lowering, *pair) for pair in zip(value, kind.items, strict=True)], python.LOAD
        )
    if isinstance(value, list) and isinstance(kind, Container) and kind.element is not ANY:
        items = ast.List([_literal(lowering, item, kind.element) for item in value], python.LOAD)
        return lowering.from_list(kind, items) if is_ndarray(kind) else items
    what = (
        "a Gymnasium environment"
        if isinstance(kind, HostKind)
        else "a set"
        if isinstance(value, Set)
        else "this value"
    )
    raise fault(
        f"{what} cannot be written into an exported module", fix="make it the input's default in the file"
    )
