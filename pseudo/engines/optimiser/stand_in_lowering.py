"""Lowers what stands in for a container: a view of a table or a subarray, or the lists of a filled table."""

import ast
from collections.abc import Collection
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import INTEGER, Container, Store
from pseudo.core.program import Function
from pseudo.engines.optimiser.filled_tables import TableEntries
from pseudo.engines.optimiser.lowering import OptimisedLowering
from pseudo.lowering import python
from pseudo.lowering.arrays import may_be_unset
from pseudo.lowering.linking import Linker
from pseudo.transforms.writes import Writes

# These are by the name of an operation that is given a view of a table whose entries are all set.
_ON_A_TABLE_VIEW = {
    "argmax": "place_of_max(A.data) + A.first",
    "argmin": "place_of_min(A.data) + A.first",
    "first": "A.entries[A.first + A.shift] if A.size else not_empty(A)",
    "last": "A.entries[A.first + A.shift + A.size - 1] if A.size else not_empty(A)",
}


class StandIns(NamedTuple):
    table_views: Collection[Store]
    subarray_views: Collection[Store]
    table_entries: TableEntries


def _is_among(node: tree.Expression, stores: Collection[Store]) -> bool:
    return bool(stores) and isinstance(node.kind, Container) and node.kind.store in stores


class StandInLowering(OptimisedLowering):
    def __init__(self, linker: Linker, function: Function, writes: Writes, stand_ins: StandIns) -> None:
        super().__init__(linker, function, writes)
        self.table_views, self.subarray_views, self.table_entries = stand_ins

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

    def is_indexed_in_place(self, node: tree.Entry) -> bool:
        array = node.operands[0]
        is_view = _is_among(array, self.table_views) or _is_among(array, self.subarray_views)
        return is_view or super().is_indexed_in_place(node)

    def entry_place(self, node: tree.Entry) -> ast.expr:
        if _is_among(node.operands[0], self.table_views):
            return self._in_a_view("a.entries[i + a.shift]", node)
        if _is_among(node.operands[0], self.subarray_views):
            return self._in_a_view("a.entries[i + a.shift if a.first <= i <= a.last else outside()]", node)
        return super().entry_place(node)

    def place(self, node: tree.Expression) -> ast.expr:
        """A write outside the bounds must not give the table a new key."""
        if not (isinstance(node, tree.Entry) and _is_among(node.operands[0], self.table_views)):
            return super().place(node)
        self.located(node, self.entry_place(node))
        place = self._in_a_view("a.entries[i + a.shift if i + a.shift in a.entries else outside()]", node)
        return python.locate(place, self.linker.site(node, self.function))

    def _in_a_view(self, text: str, node: tree.Entry) -> ast.expr:
        view, index = node.operands
        code = self.index(index) if index.kind is INTEGER else self.helper("whole", self.index(index))
        if tree.has_effects(index) and self.may_name_values:
            self.linker.held_in[index] = name = self.fresh_name("index")
            code = ast.NamedExpr(ast.Name(name, python.STORE), code)
        return self.fill(text, a=self.expression(view), i=code)

    def subarray(self, node: tree.Slice) -> ast.expr:
        if _is_among(node, self.subarray_views):
            return self.helper("narrower_view", *map(self.expression, node.operands))
        return super().subarray(node)

    def operation(self, node: tree.Operation) -> ast.expr:
        name, given = node.form.name, node.operands
        if name == "length" and _is_among(given[0], self.subarray_views):
            return self.fill("a.last - a.first + 1", a=self.expression(given[0]))
        if not (given and _is_among(view := given[0], self.table_views)):
            return super().operation(node)
        if name == "length":
            return python.attribute(self.expression(view), "size")
        if name in _ON_A_TABLE_VIEW and not may_be_unset(view.kind):
            return self.fill(_ON_A_TABLE_VIEW[name], A=self.expression(view))
        if name != "renumber":
            return super().operation(node)
        firsts = list(map(self.expression, given[1].operands))
        if len(firsts) == 1:
            return self.fill("a if a.first == b else a.numbered(b)", a=self.expression(view), b=firsts[0])
        return python.call(python.attribute(self.expression(view), "numbered"), *firsts)
