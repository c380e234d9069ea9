"""The lowering with probes in it, for watching a run line by line."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from pseudo.core import tree
from pseudo.lowering import python
from pseudo.lowering.statements import Code, FunctionLowering


class Probe(Protocol):
    """Each `site` is an index into the linker's sites."""

    def line(self, site: int) -> None:
        """A line is about to run; for a loop, its test is."""

    def tested(self, site: int, outcome: bool) -> bool:
        """Returns `outcome`."""

    def turns(self, site: int, items: Iterable[Any]) -> Iterator[Any]:
        """Yields the items of a `for` loop."""

    def enter(self, site: int) -> None: ...

    def leave(self, site: int, value: Any) -> Any:
        """Returns `value`, which is NOTHING if the function returns none."""


class ProbedLowering(FunctionLowering):
    def probe(self, event: str, node: tree.Statement | tree.Expression | None, *values: ast.expr) -> ast.expr:
        site = python.constant(self.linker.site(node, self.function))
        return self.helper(f"probe.{event}", site, *values)

    def body(self) -> Code:
        code = super().body()
        start = 1 if code and isinstance(code[0], ast.Global) else 0
        code.insert(start, ast.Expr(self.probe("enter", None)))
        return [*code, ast.Expr(self.probe("leave", None, self.fill("NOTHING")))]

    def statement(self, node: tree.Statement) -> Code:
        code = super().statement(node)
        if isinstance(node, tree.Finish) or (isinstance(node, tree.Return) and not node.value):
            code.insert(0, ast.Expr(self.probe("leave", node, self.fill("NOTHING"))))
        if node.written and not isinstance(node, tree.Loop):
            code.insert(0, ast.Expr(self.probe("line", node)))
        return code

    def test(self, statement: tree.Statement, condition: tree.Expression) -> ast.expr:
        value = self.expression(condition)
        if not statement.written:
            return value
        place = condition if isinstance(statement, tree.Repeat) else statement
        if isinstance(statement, tree.Loop):
            value = ast.BoolOp(ast.Or(), [self.probe("line", place), value])
        return self.probe("tested", place, value)

    def turns(self, node: tree.For, items: ast.expr) -> ast.expr:
        return self.probe("turns", node, items) if node.written else items

    def returned(self, value: tree.Expression) -> ast.expr:
        return self.probe("leave", value, self.expression(value))
