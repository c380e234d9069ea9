"""Writes a metered program's payments out in line, since a call would cost more than most turns of a loop."""

import ast
from typing import Any

from pseudo.engines.meter import UNPAID
from pseudo.lowering.python import locate

_BATCH = 500
# So many entries of a NumPy array take about as long as one operation on numbers.
_ENTRIES_IN_A_UNIT = 16

_SPEND = "UNPAID += ARGUMENT"
# The array may have no value yet, if the line does not always reach it.
_WEIGH = f"""
try:
    UNPAID += ARGUMENT.size // {_ENTRIES_IN_A_UNIT}
except (NameError, AttributeError):
    pass
"""
_MEASURE = """
try:
    UNPAID += len(ARGUMENT)
except (NameError, TypeError):
    pass
"""
_SETTLE = f"""
if UNPAID > {_BATCH}:
    UNPAID = PROBE.spend(UNPAID) or 0
"""
_TURN = """
TURNS += 1
if TURNS > NEXT_LOOK:
    NEXT_LOOK = PROBE.turn(ARGUMENT, TURNS - 1)
"""
_TEMPLATES = {
    "spend": _SPEND + _SETTLE,
    "weigh": _WEIGH + _SETTLE,
    "measure": _MEASURE + _SETTLE,
    "turn": _TURN,
}


class InlinePayments(ast.NodeTransformer):
    def __init__(self, probe: str) -> None:
        """`probe` is the lowered module's name for the probe."""
        self._probe = probe
        self._counters: list[str] = []

    def visit(self, node: ast.AST) -> Any:
        """A payment is a statement, so no expression holds one."""
        return node if isinstance(node, ast.expr) else super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        outer, self._counters = self._counters, []
        self.generic_visit(node)
        starts = [ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0)) for name in self._counters]
        node.body[:0] = [locate(each, node.lineno) for each in (ast.Global([UNPAID]), *starts)]
        self._counters = outer
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(self._probe), method), [argument]) if method in _TEMPLATES:
                names = {"UNPAID": UNPAID, "PROBE": self._probe}
                if method == "turn":
                    count = len(self._counters)
                    names |= {"TURNS": f"turns {count}", "NEXT_LOOK": f"next look {count}"}
                    self._counters += [names["TURNS"], names["NEXT_LOOK"]]
                return _Filler(names, argument, node).visit(ast.parse(_TEMPLATES[method])).body
        return node


class _Filler(ast.NodeTransformer):
    """Fills in a template, and places all of it where the call was."""

    def __init__(self, names: dict[str, str], argument: ast.expr, call: ast.Expr) -> None:
        self._names, self._argument, self._call = names, argument, call

    def visit(self, node: ast.AST) -> Any:
        ast.copy_location(node, self._call)
        if isinstance(node, ast.Name):
            if node.id == "ARGUMENT":
                return self._argument
            node.id = self._names.get(node.id, node.id)
        return self.generic_visit(node)
