"""Lowers a whole program to one Python module."""

import ast
from collections.abc import Callable

from pseudo.core.program import Function
from pseudo.lowering import python
from pseudo.lowering.linking import Linker
from pseudo.lowering.statements import FunctionLowering
from pseudo.syntax.gc_pause import collection_paused

Lowering = Callable[[Linker, Function], FunctionLowering]


@collection_paused()
def definitions(linker: Linker, lowering: Lowering = FunctionLowering) -> list[ast.stmt]:
    """Used files come first, each in the order written; `main` comes last."""
    program = linker.program
    units = list(dict.fromkeys(function.unit for function in reversed(program.functions)))
    units.sort(key=lambda unit: unit is program.main.unit)
    order = {unit: place for place, unit in enumerate(units)}
    code: list[ast.stmt] = []
    classes: dict[str, list[ast.stmt]] = {}
    done = set()
    for function in sorted(program.functions, key=lambda f: (f is program.main, order[f.unit], f.span.start)):
        owner = linker.classes.get(function.unit)
        if (owner, linker.functions[function]) in done:
            continue
        done.add((owner, linker.functions[function]))
        if owner and owner not in classes:
            declaration = ast.parse(f"class {owner}: pass").body[0]
            assert isinstance(declaration, ast.ClassDef)
            declaration.body = classes[owner] = []
            code.append(declaration)
        (classes[owner] if owner else code).append(lowering(linker, function).definition())
    return code


def symbol_definitions(linker: Linker) -> list[ast.stmt]:
    return [
        python.locate(
            python.assign(python.name(name), python.call(linker.helper("Symbol"), python.constant(word))), 1
        )
        for word, name in linker.symbols.items()
    ]
