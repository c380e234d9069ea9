"""Lowers entries, subarrays and new containers.

An array is a plain list, shifted by a first index that is known here; a NumPy array if it is a vector of
reals; and an `Array`, which carries its first index, only where that cannot be known.
"""

import ast

from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    Container,
    Kind,
    Shape,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_ndarray,
    levels,
)
from pseudo.lowering import priority_queues, python
from pseudo.lowering.frame import Frame


def first_of(kind: Kind) -> int | None:
    if isinstance(kind, Container | TextKind):
        return kind.first
    return 1 if isinstance(kind, TupleKind) else None


def is_keyed(kind: Kind) -> bool:
    return isinstance(kind, Container) and kind.shape in (Shape.TABLE, Shape.BLANK)


def may_be_unset(kind: Kind) -> bool:
    return is_array(kind) and kind.has(Trait.UNSET)


def _is_bounded(kind: Kind) -> bool:
    return kind is ANY or (isinstance(kind, Container) and kind.has(Trait.BOUNDED))


class ArrayLowering(Frame):
    def is_indexed_in_place(self, node: tree.Entry) -> bool:
        """Says whether it is a Python subscript, rather than a call of a helper."""
        return first_of(node.operands[0].kind) is not None

    def entry(self, node: tree.Entry, checked: bool = True) -> ast.expr:
        """Unless `checked`, what the entry is used for will itself fail if the entry was never set."""
        container = node.operands[0]
        if not self.is_indexed_in_place(node):
            return self.helper("item", *map(self.expression, node.operands))
        if is_ndarray(container.kind) and not is_array(node.kind):
            array, positions = self.coordinates(node)
            return python.call(python.attribute(array, "item"), *positions)  # A Python float, not NumPy's.
        entry = self.entry_place(node)
        return self.helper("known", entry) if checked and may_be_unset(container.kind) else entry

    def entry_place(self, node: tree.Entry) -> ast.expr:
        container, index = node.operands
        if is_keyed(container.kind):
            return ast.Subscript(self.expression(container), self.expression(index), python.LOAD)
        array, positions = self.coordinates(node)
        return ast.Subscript(array, python.sequence(positions), python.LOAD)

    def coordinates(self, node: tree.Entry) -> tuple[ast.expr, list[ast.expr]]:
        """Returns the array and the position in it, or several positions for a NumPy matrix."""
        container = node.operands[0]
        if isinstance(container, tree.Entry) and is_ndarray(container.operands[0].kind):
            array, positions = self.coordinates(container)
            self.linker.code_of[container] = ast.Subscript(array, python.sequence(positions), python.LOAD)
            return array, [*positions, self.position(node)]
        return self.expression(container), [self.position(node)]

    def position(self, node: tree.Entry) -> ast.expr:
        """Python checks the upper bound. The lower needs a guard, unless the index is known to respect it."""
        container, index = node.operands
        first, value = first_of(container.kind) or 0, self.index(index)
        if index.kind is INTEGER and (node.above_first or (python.integer(value) or first - 1) >= first):
            return python.offset(value, -first)
        again = value
        if not is_cheap(index) and self.may_name_values:
            value, again = self.named(value, "index")
            if isinstance(again, ast.Name):
                self.linker.held_in[index] = again.id
        if index.kind is not INTEGER or not (is_cheap(index) or self.may_name_values):
            return self.helper("position", value, python.constant(first))
        rest, amount = python.without_constant(value)
        test = ast.Compare(rest, [ast.GtE()], [python.constant(first - amount)])
        return ast.IfExp(test, python.offset(again, -first), self.helper("outside"))

    def index(self, node: tree.Expression) -> ast.expr:
        return self.number(node) if node.kind is INTEGER else self.expression(node)

    def number(self, node: tree.Expression) -> ast.expr:
        """Lowers an operand of arithmetic, or an index, which fails by itself on an entry never set."""
        if isinstance(node, tree.Entry):
            return self.located(node, self.entry(node, checked=False))
        return self.expression(node)

    def located(self, node: tree.Expression, value: ast.expr) -> ast.expr:
        self.linker.code_of[node] = value
        return python.locate(value, self.linker.site(node, self.function))

    def subarray(self, node: tree.Slice) -> ast.expr:
        container, *ends = node.operands
        first, values = first_of(container.kind), [self.expression(operand) for operand in node.operands]
        if not ends:
            return values[0] if node.borrowed else self.helper("copied", values[0])
        if node.keeps_numbering and (node.kind is ANY or is_array(node.kind)):
            return self.fill("part_of(a, low, high, low)", a=values[0], low=values[1], high=values[2])
        if first is None or is_keyed(container.kind):
            return self.helper("part_of", *values)
        part = self.helper("subarray", *values, *([python.constant(first)] if first != 1 else []))
        return self.fill("a.copy()", a=part) if is_ndarray(node.kind) and not node.borrowed else part

    def assign_subarray(self, node: tree.Slice, value: tree.Expression) -> ast.expr:
        container, *ends = node.operands
        first = first_of(container.kind)
        source = self.expression(value)
        if is_ndarray(value.kind) and not is_ndarray(container.kind):
            source = self.entries(value.kind, source)
        array, *limits = map(self.expression, node.operands)
        if not ends:
            return self.fill("overwrite(source, a, slice(None))", source=source, a=array)
        if first is None:
            return self.helper("set_part", source, array, *limits)
        text = f"overwrite(source, a, between(a, low, high, {first}))"
        return self.fill(text, source=source, a=array, low=limits[0], high=limits[1])

    def entries(self, kind: Kind, value: ast.expr) -> ast.expr:
        """Returns the values in a collection, each one set, and numbers as Python's own."""
        if is_ndarray(kind):
            return self.fill("a.tolist()", a=value) if len(levels(kind)) == 1 else self.helper("list", value)
        if kind is ANY or is_keyed(kind):
            value = self.helper("entries_of", value)
        return self.helper("all_known", value) if kind is ANY or may_be_unset(kind) else value

    def display(self, node: tree.Display) -> ast.expr:
        kind = node.kind
        assert isinstance(kind, Container)
        if is_ndarray(kind):
            return self.fill("np.array(a, dtype=float)", a=self.nested_list(node))
        items = ast.List([self.expression(item) for item in node.operands], python.LOAD)
        if kind.shape is Shape.TABLE:
            return ast.Dict([], [])
        if kind.shape is Shape.PRIORITY_QUEUE:
            order = [python.constant(True)] if kind.has(Trait.GREATEST_FIRST) else []
            return self.helper(priority_queues.class_of(kind), *order)
        if kind.shape is Shape.BLANK and kind.has(Trait.ESCAPED):
            return self.helper("Blank")
        if kind.shape is not Shape.ARRAY:
            return self.helper("Set", *([items] if items.elts else []))
        return self.from_list(kind, items)

    def nested_list(self, node: tree.Expression) -> ast.expr:
        if isinstance(node, tree.Display):
            return ast.List([self.nested_list(item) for item in node.operands], python.LOAD)
        return self.expression(node)

    def from_list(self, kind: Kind, items: ast.expr, first: ast.expr | None = None) -> ast.expr:
        """Returns a fresh list, stored as `kind` requires."""
        if is_ndarray(kind):
            return self.fill("np.array(a, dtype=float)", a=items)
        if not _is_bounded(kind):
            return items
        if first is None:
            known = first_of(kind)
            first = python.constant(1 if known is None else known)
        return self.helper("Array", items, *([] if python.integer(first) == 1 else [first]))

    def from_ndarray(self, kind: Kind, array: ast.expr, firsts: list[int | None]) -> ast.expr:
        """Returns a fresh NumPy array, stored as `kind` requires."""
        if is_ndarray(kind):
            return array
        rows = kind.element if isinstance(kind, Container) else ANY
        if len(firsts) > 1 and (_is_bounded(rows) or is_ndarray(rows) or len(firsts) > 2):
            row = python.name(self.fresh_name("row"))
            items = self.comprehension(self.from_ndarray(rows, row, firsts[1:]), row, array)
        else:
            items = self.fill("a.tolist()", a=array)
        return self.from_list(kind, items, python.constant(firsts[0]))

    def comprehension(self, item: ast.expr, target: ast.expr, source: ast.expr) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(source)):
            signature = python.function("f", [ast.unparse(target)], []).args
            return self.fill("list(map(f, a))", f=ast.Lambda(signature, item), a=source)
        return ast.ListComp(item, [ast.comprehension(python.stored(target), source, [], 0)])

    def allocate(self, node: tree.Allocate) -> ast.expr:
        fill = self.expression(node.fill) if node.fill else self.fill("UNSET")
        return self._allocate(node.kind, node.dimensions, fill)

    def _allocate(
        self, kind: Kind, dimensions: list[tuple[tree.Expression, tree.Expression]], fill: ast.expr
    ) -> ast.expr:
        (first, _), *inner = dimensions
        if is_ndarray(kind):
            return self.helper("new_vector", fill, *(self.expression(size) for _, size in dimensions))
        below = levels(kind)[1 : len(dimensions)]
        if len(below) == len(inner) and not any(_is_bounded(rows) or is_ndarray(rows) for rows in below):
            items = self.helper("new_array", fill, *(self.expression(size) for _, size in dimensions))
        else:
            sizes = self.helper("checked_sizes", *(self.expression(size) for _, size in dimensions))
            row = self._allocate(kind.element if isinstance(kind, Container) else ANY, inner, fill)
            items = self.comprehension(row, python.name("_"), self.fill("range(sizes[0])", sizes=sizes))
        return self.from_list(kind, items, self.expression(first))


def is_cheap(index: tree.Expression) -> bool:
    """Says whether a guard may as well repeat the index."""
    parts = list(index.walk())
    arithmetic = (part for part in parts if tree.is_operation(part, "+", "-"))
    plain = (part for part in parts if isinstance(part, tree.Read | tree.Literal))
    return len(parts) <= 5 and len(parts) == len([*arithmetic, *plain])
