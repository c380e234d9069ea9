"""Lowers a program with probes in it, so that a run can be watched line by line.

Lines and tests are marked before the transforms, which may spread one line over several statements.
"""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from pseudo.core import tree
from pseudo.core.kinds import BOOLEAN
from pseudo.core.program import Program
from pseudo.lowering import python
from pseudo.lowering.statements import Code, FunctionLowering
from pseudo.source import Source, Span
from pseudo.syntax import nodes


class Probe(Protocol):
    """The lowered code calls these methods. Each `site` is an index into the linker's sites."""

    def line(self, site: int) -> None:
        """A line is about to run; for a loop, its test is."""

    def tested(self, outcome: bool) -> bool:
        """Returns `outcome`."""

    def turns(self, site: int, items: Iterable[Any]) -> Iterator[Any]:
        """Yields the items of a `for` loop."""

    def enter(self, site: int) -> None:
        """A call has begun."""

    def returns(self, site: int, value: Any) -> Any:
        """Returns `value`, which the call is about to return."""

    def leave(self, value: Any) -> Any:
        """Returns `value`. The call ends."""


@tree.node
class Line(tree.Expression):
    """Reports that `statement` is about to run, and is false."""

    statement: nodes.Statement


class Tested(tree.Expression):
    """Reports the value of its one operand, and has that value."""


@tree.node
class Counted(tree.For):
    """This is a loop of the program's own. Its `header` comes round again after each turn."""

    header: Line | None = None


def add_probes(program: Program, syntax: Iterable[nodes.Node]) -> Program:
    """Marks each line that comes from a statement in `syntax`."""
    marker = _Marker(syntax)
    for function in program.functions:
        function.body = marker.block(function.body)
    return program


class _Marker:
    def __init__(self, syntax: Iterable[nodes.Node]) -> None:
        self.statements: dict[Source, list[nodes.Statement]] = {}
        for node in sorted(syntax, key=lambda node: node.span.start):
            if isinstance(node, nodes.Statement) and not isinstance(node, nodes.Comment):
                self.statements.setdefault(node.span.source, []).append(node)

    def origin(self, statement: tree.Statement) -> nodes.Statement | None:
        if not statement.written or isinstance(statement, tree.Comment):
            return None
        candidates = self.statements.get(statement.span.source, [])
        place = bisect_right(candidates, statement.span.start, key=lambda node: node.span.start)
        node = candidates[place - 1] if place else None
        if isinstance(node, nodes.Parameter):
            # An input that was given is no step.
            works = isinstance(statement, tree.Assign) and not isinstance(statement.value, tree.Read)
            return node if works else None
        return node

    def block(self, block: tree.Block) -> tree.Block:
        marked: tree.Block = []
        for statement in block:
            for inner in statement.blocks():
                inner[:] = self.block(inner)
            node = self.origin(statement)
            marked += self.statement(statement, node) if node else [statement]
        return marked

    def statement(self, statement: tree.Statement, node: nodes.Statement) -> tree.Block:
        def line(span: Span = node.span) -> Line:
            return Line(span, BOOLEAN, [], node)

        def tested(condition: tree.Expression) -> Tested:
            return Tested(condition.span, BOOLEAN, [condition])

        if isinstance(statement, tree.While | tree.Repeat):
            span = node.condition.span if isinstance(node, nodes.Repeat) else node.span
            statement.condition = tested(tree.Logical(span, BOOLEAN, [line(span), statement.condition], "or"))
            return [statement]
        if isinstance(statement, tree.If) and isinstance(node, nodes.If):
            statement.condition = tested(statement.condition)
        elif isinstance(statement, tree.For):
            statement = Counted(**vars(statement), header=line())
            statement.leaves_counter = True  # The last test is a step too.
        return [tree.Evaluate(node.span, line()), statement]


class ProbedLowering(FunctionLowering):
    """Lowers a program that has been through `add_probes`."""

    def site(self, node: tree.Expression | None) -> ast.expr:
        return python.constant(self.linker.site(node, self.function))

    def unlocated(self, node: tree.Expression) -> ast.expr:
        if isinstance(node, Line):
            return self.helper("probe.line", self.site(node))
        if isinstance(node, Tested):
            return self.helper("probe.tested", self.expression(node.operands[0]))
        return super().unlocated(node)

    def body(self) -> Code:
        code = super().body()
        start = 1 if code and isinstance(code[0], ast.Global) else 0
        code.insert(start, ast.Expr(self.helper("probe.enter", self.site(None))))
        return [*code, self.leaving(ast.Return(None))]

    def statement(self, node: tree.Statement) -> Code:
        code = super().statement(node)
        if isinstance(node, tree.Finish) or (isinstance(node, tree.Return) and node.value):
            code[-1] = self.leaving(code[-1])
        return code

    def return_nothing(self) -> ast.stmt:
        return self.leaving(super().return_nothing())

    def leaving(self, statement: ast.stmt) -> ast.stmt:
        assert isinstance(statement, ast.Return)
        return ast.Return(self.helper("probe.leave", statement.value or python.constant(None)))

    def returned(self, value: tree.Expression) -> ast.expr:
        return self.helper("probe.returns", self.site(value), super().returned(value))

    def turns(self, node: tree.For, items: ast.expr) -> ast.expr:
        if isinstance(node, Counted):
            return self.helper("probe.turns", self.site(node.header), items)
        return items
