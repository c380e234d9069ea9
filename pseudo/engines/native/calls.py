"""Lowers calls of the program's own procedures to native code."""

import ast

from pseudo.core import tree
from pseudo.core.kinds import (
    ProcedureKind,
)
from pseudo.engines.native.control import Box
from pseudo.engines.native.layouts import (
    DOUBLE,
    unsupported,
)
from pseudo.engines.native.values import ValueLowering
from pseudo.lowering import python


class CallLowering(ValueLowering):
    def dynamic_call(self, node: tree.DynamicCall) -> ast.expr:
        """Tests in turn for each procedure that the head may hold. The operands are plain by now."""
        head, *arguments = node.operands
        if node.method:
            raise unsupported("native.python-call", node.span)
        tag = python.constant(int(Box.PROCEDURE))
        number = self.checked("unbox", node, self.expression(head), tag)
        code = self.checked("unless", node, ast.Constant(True), self.blank(DOUBLE))
        for function in self.plan.graph.called_by(node):
            if function.procedure and len(function.parameters) == len(arguments):
                if function.unit.is_object or (node.needs_value and not function.returns_value):
                    raise unsupported("native.unknown-call", node.span)
                made = self.invoke(tree.Invoke(node.span, function.result, arguments, function))
                which = self.plan.procedure_number(ProcedureKind(function.procedure, function.unit))
                text = "a if n == k else b" if function.returns_value else "(a, 0.0)[1] if n == k else b"
                code = self.fill(text, a=made, n=number, k=python.constant(which), b=code)
        return code

    def invoke(self, node: tree.Invoke) -> ast.expr:
        function, plan = node.function, self.plan
        arguments: list[ast.expr] = []
        if node.through and function.unit.is_object:
            arguments.append(self.expression(node.operands[0]))
        elif node.through and tree.has_effects(node.operands[0]):
            raise unsupported("native.call-of-result", node.span)
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments += [self.as_kind(argument, parameter.kind, borrow=True) for argument, parameter in pairs]
        if function in plan.graph.cycles:
            arguments.append(
                ast.parse("_depth + 1" if self.function in plan.graph.cycles else "0", mode="eval").body
            )
        return python.call(python.name(plan.functions[function]), *arguments)
