"""Lowers the tables that serve as arrays: a view goes straight to its table, and a filled table is lists."""

import ast
from collections.abc import Collection

from pseudo.core import tree
from pseudo.core.kinds import INTEGER, Container, Store
from pseudo.core.program import Function
from pseudo.engines.optimiser.filled_tables import TableEntries
from pseudo.engines.optimiser.lowering import OptimisedLowering
from pseudo.lowering import python
from pseudo.lowering.arrays import may_be_unset
from pseudo.lowering.linking import Linker
from pseudo.transforms.writes import Writes

# These are by the name of an operation that is given a view.
_ON_A_VIEW = {
    "length": "A.size",
    "argmax": "place_of_max(A.data) + A.first",
    "argmin": "place_of_min(A.data) + A.first",
    "first": "A.entries[A.first + A.shift] if A.size else not_empty(A)",
    "last": "A.entries[A.first + A.shift + A.size - 1] if A.size else not_empty(A)",
}


class TableLowering(OptimisedLowering):
    def __init__(
        self,
        linker: Linker,
        function: Function,
        writes: Writes,
        views: Collection[Store],
        table_entries: TableEntries,
    ) -> None:
        super().__init__(linker, function, writes)
        self.views = views
        self.table_entries = table_entries

    def definition(self) -> ast.FunctionDef:
        """A fault in a table that is kept in lists is blamed on the entry as it was written."""
        sites, start = self.linker.sites, len(self.linker.sites)
        code = super().definition()
        for line in range(start, len(sites)) if self.table_entries else ():
            if isinstance(node := sites[line].node, tree.Entry) and node in self.table_entries:
                written = self.table_entries[node]
                sites[line] = sites[line]._replace(node=written)
                for operand in written.operands:
                    self.expression(operand)  # The message works out its value from this code.
        return code

    def _is_view(self, node: tree.Expression) -> bool:
        return isinstance(node.kind, Container) and node.kind.store in self.views

    def is_indexed_in_place(self, node: tree.Entry) -> bool:
        return self._is_view(node.operands[0]) or super().is_indexed_in_place(node)

    def entry_place(self, node: tree.Entry) -> ast.expr:
        if not self._is_view(node.operands[0]):
            return super().entry_place(node)
        return self.fill(
            "a.entries[i + a.shift]", a=self.expression(node.operands[0]), i=self._whole_index(node)
        )

    def place(self, node: tree.Expression) -> ast.expr:
        """A write outside the bounds must not give the table a new key."""
        if not (isinstance(node, tree.Entry) and self._is_view(node.operands[0])):
            return super().place(node)
        self.located(node, self.entry_place(node))
        view, view_again = self.named(self.expression(node.operands[0]), "view")
        key = self.fill("i + a.shift", i=self._whole_index(node), a=view_again)
        key = self.fill("key if key in a.entries else outside()", key=key, a=view_again)
        place = ast.Subscript(python.attribute(view, "entries"), key, python.LOAD)
        return python.locate(place, self.linker.site(node, self.function))

    def _whole_index(self, node: tree.Entry) -> ast.expr:
        index = node.operands[1]
        return self.index(index) if index.kind is INTEGER else self.helper("whole", self.index(index))

    def operation(self, node: tree.Operation) -> ast.expr:
        if not (node.operands and self._is_view(view := node.operands[0])):
            return super().operation(node)
        name = node.form.name
        if name in _ON_A_VIEW and (name == "length" or not may_be_unset(view.kind)):
            return self.fill(_ON_A_VIEW[name], A=self.expression(view))
        if name != "renumber":
            return super().operation(node)
        firsts = list(map(self.expression, node.operands[1].operands))
        if len(firsts) == 1:
            return self.fill("a if a.first == b else a.numbered(b)", a=self.expression(view), b=firsts[0])
        return python.call(python.attribute(self.expression(view), "numbered"), *firsts)
