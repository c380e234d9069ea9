"""Copies into a module the source of the runtime's helpers that it uses, and of no others."""

import ast
import inspect
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from pseudo import runtime

# These are made once for each run.
_INSTANCES = "rng = Random()\nfields = Fields()\n"


class _Definition(NamedTuple):
    lines: list[bytes]
    start: int  # The line of the file that `lines` begin at.
    mentions: list[ast.Name]


@cache
def _catalogue() -> tuple[dict[str, _Definition], dict[str, tuple[str, str]]]:
    """The definitions in order; and for each imported name, its module and how it is imported."""
    definitions, imports = {}, {}
    for source in [*map(inspect.getsource, runtime.modules()), _INSTANCES]:
        lines = source.encode().splitlines()
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import):
                imports[node.names[0].asname or node.names[0].name] = ("", ast.unparse(node))
            elif isinstance(node, ast.ImportFrom) and node.module and not node.module.startswith("pseudo"):
                imports |= {each.name: (node.module, each.name) for each in node.names}
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", node)
                name = target.id if isinstance(target, ast.Name) else target.name  # type: ignore[union-attr]
                definitions[name] = _Definition(
                    lines[node.lineno - 1 : node.end_lineno], node.lineno, _free_names(node)
                )
    return definitions, imports


def _free_names(node: ast.stmt) -> list[ast.Name]:
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return names
    own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return [name for name in names if name.id not in own]


def copy_helpers(wanted: Iterable[str], name_of: Callable[[str], str]) -> tuple[list[str], list[str]]:
    """The import lines, and the source of each definition, under the names that `name_of` gives."""
    definitions, imports = _catalogue()
    needed, pending = set(), list(wanted)
    while pending:
        if (name := pending.pop()) not in needed:
            needed.add(name)
            pending += [mention.id for mention in definitions[name].mentions] if name in definitions else []
    sources = [
        _renamed(name, each, definitions, name_of) for name, each in definitions.items() if name in needed
    ]
    by_module: dict[str, list[str]] = {}
    for module, text in sorted(imports[name] for name in needed & imports.keys()):
        by_module.setdefault(module, []).append(text)
    plain = by_module.pop("", [])
    return plain + [
        f"from {module} import {', '.join(names)}" for module, names in by_module.items()
    ], sources


def _renamed(name: str, definition: _Definition, known: Iterable[str], name_of: Callable[[str], str]) -> str:
    lines = definition.lines.copy()
    for mention in sorted(definition.mentions, key=lambda each: -each.col_offset):
        if mention.id in known:
            line = lines[row := mention.lineno - definition.start]
            lines[row] = (
                line[: mention.col_offset] + name_of(mention.id).encode() + line[mention.end_col_offset :]
            )
    text = "\n".join(line.decode().split("  # noqa")[0] for line in lines)
    return re.sub(f"^(def|class) {name}", rf"\1 {name_of(name)}", text)
