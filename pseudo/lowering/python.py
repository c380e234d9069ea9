"""These are small tools for building Python's `ast`."""

import ast
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)
E = TypeVar("E", bound=ast.expr)

LOAD, STORE = ast.Load(), ast.Store()


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, LOAD)


def constant(value: float | str | None) -> ast.expr:
    # Written out, a bare negative constant would bind wrongly in `(-2) ** n`.
    if isinstance(value, int | float) and (value < 0 or (value == 0 and str(value) == "-0.0")):
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def call(function: ast.expr, *arguments: ast.expr) -> ast.Call:
    return ast.Call(function, list(arguments), [])


def attribute(owner: ast.expr, field: str) -> ast.Attribute:
    return ast.Attribute(owner, field, LOAD)


def sequence(items: list[ast.expr]) -> ast.expr:
    """Returns one item as itself, and several as a tuple."""
    return items[0] if len(items) == 1 else ast.Tuple(items, LOAD)


def assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([stored(target)], value)


def stored(place: E) -> E:
    """Returns `place` as the target of an assignment."""
    twin = type(place)(**{field: getattr(place, field) for field in place._fields})
    twin.__dict__.update(place.__dict__, ctx=STORE)
    if isinstance(twin, ast.Tuple):
        twin.elts = [stored(item) for item in twin.elts]
    return twin


def function(identifier: str, parameters: list[str], body: list[ast.stmt]) -> ast.FunctionDef:
    definition = ast.parse("def f(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.body = identifier, body or [ast.Pass()]
    definition.args.args = [ast.arg(parameter) for parameter in parameters]
    return definition


def integer(value: ast.expr) -> int | None:
    if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.USub):
        return None if (size := integer(value.operand)) is None else -size
    return value.value if isinstance(value, ast.Constant) and type(value.value) is int else None


def offset(value: ast.expr, amount: int) -> ast.expr:
    """Returns the integer `value + amount`, with constants folded: `i + 1 - 1` is `i`."""
    if not amount:
        return value
    if (known := integer(value)) is not None:
        return constant(known + amount)
    value, more = without_constant(value)
    amount += more
    return (
        ast.BinOp(value, ast.Add() if amount > 0 else ast.Sub(), constant(abs(amount))) if amount else value
    )


def without_constant(value: ast.expr) -> tuple[ast.expr, int]:
    """Returns an integer as its code, and the constant that is last added to that."""
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Sub):
        if (last := integer(value.right)) is not None:
            rest, amount = without_constant(value.left)
            return rest, amount + (last if isinstance(value.op, ast.Add) else -last)
    return value, 0


def is_simple(value: ast.expr) -> bool:
    """Says whether writing it twice costs next to nothing."""
    if isinstance(value, ast.Attribute):
        return isinstance(value.value, ast.Name)
    return isinstance(value, ast.Name | ast.Constant) or integer(value) is not None


def locate(node: N, line: int) -> N:
    """Puts on `line` every part of `node` that has no line yet."""
    pending: list[ast.AST] = [node]
    while pending:
        part = pending.pop()
        if "lineno" not in part.__dict__:
            if part._attributes:
                part.__dict__.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
            pending += ast.iter_child_nodes(part)
    return node


@cache
def template(text: str) -> tuple[ast.expr, Counter[str]]:
    """Returns a parsed template, and how often it uses each name."""
    parsed = ast.parse(text, mode="eval").body
    return parsed, Counter(part.id for part in ast.walk(parsed) if isinstance(part, ast.Name))


def substitute(node: ast.expr, value_of: Callable[[str], ast.expr]) -> ast.expr:
    """Returns a copy of a template, with each name replaced, from left to right."""
    if isinstance(node, ast.Name):
        return value_of(node.id)

    def copied(part: Any) -> Any:
        if isinstance(part, ast.expr):
            return substitute(part, value_of)
        if isinstance(part, list):
            return [copied(item) for item in part]
        if isinstance(part, ast.AST) and part._fields:
            return type(part)(**{field: copied(inner) for field, inner in ast.iter_fields(part)})
        return part

    twin = type(node)(**{field: copied(part) for field, part in ast.iter_fields(node)})
    match node, twin:
        case ast.BinOp(right=ast.Name("first")), ast.BinOp(left, _, right) if (
            first := integer(right)
        ) is not None:
            return offset(left, first)
    return twin
