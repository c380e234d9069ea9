"""From Python's `ast` to tidy text."""

import ast
import re

from pseudo.engines.export.readable import BLANK, NOTE
from pseudo.lowering import python

Line = tuple[str, int | None]  # Its text, and the line of pseudocode that it comes from.


class _Tidy(ast.NodeTransformer):
    """Where `ast.unparse` differs from how people write: quotes, brackets round tuples, and long integers."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str):
            characters = ('\\"' if c == '"' else repr(c)[1:-1] for c in node.value)
            return python.name(f'"{"".join(characters)}"')
        return (
            python.name(hex(node.value))
            if type(node.value) is int and node.value.bit_length() > 10_000
            else node
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp):
            node.args = [python.name(ast.unparse(node.args[0])[1:-1])]
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        node.targets, node.value = [_bare(target) for target in node.targets], _bare(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        return ast.Return(node.value and _bare(node.value))

    def visit_arguments(self, node: ast.arguments) -> ast.AST:
        """A hinted parameter has spaces round the sign of its default."""
        self.generic_visit(node)
        for argument, default in zip(reversed(node.args), reversed(node.defaults), strict=False):
            hinted = f": {ast.unparse(argument.annotation)} = " if argument.annotation else "="
            argument.arg, argument.annotation = f"{argument.arg}{hinted}{ast.unparse(default)}", None
        node.defaults = []
        return node


def _bare(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Tuple) and len(node.elts) > 1:
        return python.name(ast.unparse(node)[1:-1])
    return node


def lines_of(statement: ast.stmt) -> list[Line]:
    lines: list[Line] = []
    for text in ast.unparse(python.locate(_Tidy().visit(statement), 1)).strip("\n").split("\n"):
        if note := re.fullmatch(rf"\s*{NOTE}(\d*) (.*)", text):
            comment = f"  # {note[2]}" if note[2] else ""
            lines[-1] = lines[-1][0] + comment, int(note[1]) if note[1] else None
        elif text.strip() not in (BLANK, ""):
            lines.append((text, None))
        elif lines[-1][0] and not re.match(
            r"\s*(def|class|if|elif|else|for|while)\b.*:(  #.*)?$", lines[-1][0]
        ):
            lines.append(("", None))
    return lines
