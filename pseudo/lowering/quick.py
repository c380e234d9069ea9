"""The lowering for code that is run and never read: the commonest helpers are written out in place."""

import ast
import math
from functools import cached_property

from pseudo.core import tree
from pseudo.core.kinds import Container, Trait
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of, may_be_unset
from pseudo.lowering.statements import FunctionLowering


class QuickLowering(FunctionLowering):
    def entry(self, node: tree.Entry, checked: bool = True) -> ast.expr:
        kind = node.operands[0].kind
        if not (checked and may_be_unset(kind) and first_of(kind) is not None and self.may_name_values):
            return super().entry(node, checked)
        held = python.name(self._scratch)
        is_set = ast.Compare(self._keep(self.entry_place(node)), [ast.IsNot()], [self.fill("UNSET")])
        return ast.IfExp(is_set, held, self.helper("known", held))

    def fields_of(self, owner: tree.Expression, value: ast.expr) -> ast.expr:
        is_plain = isinstance(owner.kind, Container) and not owner.kind.has(Trait.BOUNDED)
        if not (is_plain and isinstance(owner, tree.Read) and self.may_name_values):
            return super().fields_of(owner, value)
        found = self._keep(self.fill("fields.of_arrays.get(address(a))", a=value))
        return ast.IfExp(
            found, self.fill("a[0]", a=python.name(self._scratch)), super().fields_of(owner, value)
        )

    def literal(self, node: tree.Literal) -> ast.expr:
        return ast.Constant(node.value) if node.value in (math.inf, -math.inf) else super().literal(node)

    def _keep(self, value: ast.expr) -> ast.expr:
        return ast.NamedExpr(ast.Name(self._scratch, python.STORE), value)

    @cached_property
    def _scratch(self) -> str:
        """Each value kept here is used before the next is made."""
        return self.fresh_name("held")
