"""Lowers comparisons to native code."""

import ast

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NUMBER,
    Kind,
    TextKind,
    is_number,
)
from pseudo.engines.native.calls import CallLowering
from pseudo.engines.native.conversions import family
from pseudo.engines.native.layouts import (
    layout,
    scalars_in,
    unsupported,
)
from pseudo.library.declaration import Form
from pseudo.lowering import python

_CONVERSION = Form("a: any", ANY, "a")


def as_number(node: tree.Expression) -> tree.Expression:
    """Takes a value of mixed kinds for a number, which the run will check."""
    return tree.Operation(node.span, NUMBER, [node], _CONVERSION) if node.kind is ANY else node


def strings_in(kind: Kind) -> int | None:
    """Sets a bit for each string. Only numbers and strings have an order, so other scalars give None."""
    parts = scalars_in(kind)
    if not (0 < len(parts) < 60 and all(is_number(part) or isinstance(part, TextKind) for part in parts)):
        return None
    return sum(1 << place for place, part in enumerate(parts) if not is_number(part))


class ComparisonLowering(CallLowering):
    def compare(self, node: tree.Compare) -> ast.expr:
        kinds = [operand.kind for operand in node.operands]
        if ANY in kinds and not {"=", "≠"} & set(node.operators):
            return self.compare(
                tree.Compare(node.span, node.kind, list(map(as_number, node.operands)), node.operators)
            )
        if ANY in kinds and len(kinds) == 2:
            same = self.checked("same_scalar", node, *(self.as_kind(each, ANY) for each in node.operands))
            return same if node.operators == ("=",) else ast.UnaryOp(ast.Not(), same)
        if any(family(each.kind) != family(kinds[0]) or layout(each).references for each in node.operands):
            raise unsupported("native.comparison", node.span)
        code = super().compare(node)
        assert isinstance(code, ast.Compare)
        code.ops = [{ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}.get(type(op), op) for op in code.ops]
        sides = [code.left, *code.comparators]
        if is_number(kinds[0]):
            sides = self._numbers(node, sides)
        elif not set(node.operators) <= {"=", "≠"}:
            sides = self._ordered(node, sides)
        elif len(sides) == 2 and layout(node.operands[0]) != layout(node.operands[1]):
            sides = [self.checked("equal", node, *sides), ast.Constant(True)]
        code.left, *code.comparators = sides
        return code

    def _numbers(self, node: tree.Compare, sides: list[ast.expr]) -> list[ast.expr]:
        """Python compares an integer with a real exactly."""
        may_round = [
            each.kind is INTEGER
            and not (isinstance(each, tree.Literal) and abs(integer_value(each) or 0) < 2**53)
            for each in node.operands
        ]
        if not any(may_round) or all(each.kind is INTEGER for each in node.operands):
            return sides
        if len(sides) == 2:
            return [self.checked("gap", node, *sides), python.constant(0.0)]
        pairs = zip(sides, may_round, strict=True)
        return [self.checked("unrounded", node, side) if rounds else side for side, rounds in pairs]

    def _ordered(self, node: tree.Compare, sides: list[ast.expr]) -> list[ast.expr]:
        first, *rest = node.operands
        if isinstance(first.kind, TextKind) and len(rest) > 1:
            return [self.checked("single", node, side) for side in sides]
        if not any(isinstance(part, TextKind) for part in scalars_in(first.kind)):
            return sides
        if (strings := strings_in(first.kind)) is None or [layout(each) for each in rest] != [layout(first)]:
            raise unsupported("native.tuple-order", node.span)
        return [self.helper("order", *sides, python.constant(strings)), python.constant(0)]
