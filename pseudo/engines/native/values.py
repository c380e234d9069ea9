"""Lowers the expressions that make values to native code."""

import ast
from collections.abc import Sized

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NUMBER,
    Trait,
    is_number,
    is_set,
    levels,
)
from pseudo.engines.native.layouts import Layout, layout, layout_of, member_kind, unsupported
from pseudo.engines.native.places import PlaceLowering
from pseudo.lowering import python

_MOST_MEMBERS_INLINE = 2


def _limit_entries(items: Sized, node: tree.Display) -> None:
    if len(items) > 2000:
        raise unsupported("native.long-display", node.span)


class ValueLowering(PlaceLowering):
    def unlocated(self, node: tree.Expression) -> ast.expr:
        layout(node)
        return super().unlocated(node)

    def literal(self, node: tree.Literal) -> ast.expr:
        value = node.value
        if isinstance(value, str):
            return python.constant(self.plan.texts.number(value))
        if type(value) is int and abs(value) >= 2**63 - 1:
            raise unsupported("native.large-integer", node.span)
        return python.constant(0) if value is None else super().literal(node)

    def symbol(self, node: tree.Symbol) -> ast.expr:
        numbers = self.plan.symbol_numbers
        return python.constant(numbers.setdefault(node.name, len(numbers)))

    def new_object(self, node: tree.NewObject) -> ast.expr:
        return self.helper("new_record", self.plan.objects.blank_words())

    def procedure_value(self, node: tree.ProcedureValue) -> ast.expr:
        return self.expression(node.operands[0]) if node.operands else python.constant(0)

    def choice(self, node: tree.Choice) -> ast.expr:
        test, *branches = node.operands
        return ast.IfExp(self.expression(test), *(self.as_kind(branch, node.kind) for branch in branches))

    def display(self, node: tree.Display) -> ast.expr:
        stored = layout(node)
        if stored.sort == "Table":
            return self.helper("new_table", self.plan.type(stored))
        if is_set(node.kind):
            _limit_entries(node.operands, node)
            members = [self.as_kind(item, member_kind(node.kind)) for item in node.operands]
            if len(members) <= _MOST_MEMBERS_INLINE:
                return self.checked("set_with", node, self.plan.type(stored), *members)
            listed = self.plan.type(Layout("List", stored.parts))
            shape = ast.Tuple([python.constant(len(members))], python.LOAD)
            return self.checked(
                "set_of", node, self.plan.type(stored), self.helper("array_of", listed, shape, *members)
            )
        items, sizes = [node], []
        for _ in range(stored.dimensions or 1):
            if not all(isinstance(item, tree.Display) for item in items):
                raise unsupported("native.matrix", node.span)
            sizes.append(python.constant(len(items[0].operands) if items else 0))
            items = [inner for item in items for inner in item.operands]  # type: ignore[misc]
        _limit_entries(items, node)
        element = levels(node.kind)[len(sizes) - 1].element
        entries = [self._entry_of(node, self.as_kind(item, element)) for item in items]
        return self.helper("array_of", self.plan.type(stored), ast.Tuple(sizes, python.LOAD), *entries)

    def allocate(self, node: tree.Allocate) -> ast.expr:
        stored, arrays, count = layout(node), levels(node.kind), len(node.dimensions)
        element = arrays[count - 1].element
        innermost = layout_of(arrays[count - 1], node.span)
        if innermost.dimensions > 1:
            raise unsupported("native.fewer-dimensions", node.span)
        fill: ast.expr = ast.Constant(None)
        if node.fill:
            # An array that is about to be filled in starts with zeros, whatever it is to hold.
            fits = integer_value(node.fill) != 0 or is_number(element) or element is ANY
            fill = self.as_kind(node.fill, element) if fits else self.blank(layout_of(element, node.span))
            fill = self._entry_of(node, fill)
        firsts = ast.Tuple([self.expression(first) for first, _ in node.dimensions], python.LOAD)
        sizes = [self.expression(size) for _, size in node.dimensions]
        return self.checked("allocate", node, self.plan.type(stored), fill, firsts, *sizes)

    def _entry_of(self, array: tree.Expression, value: ast.expr) -> ast.expr:
        """In a block of integers that may have gaps, one number stands for a gap."""
        rows = levels(array.kind)[-1]
        is_marked = rows.element is INTEGER and rows.has(Trait.UNSET) and layout(array).sort == "Block"
        return self.checked("unmarked", array, value) if is_marked else value

    def bound(self, node: tree.Expression) -> ast.expr:
        """Returns an integer that a loop or a range counts from, to or by."""
        is_small = (
            abs(integer_value(node) or 0) < 2**61
            if isinstance(node, tree.Literal)
            else node.kind is not INTEGER
        )
        return self.expression(node) if is_small else self.checked("bound", node, self.expression(node))

    def steps(self, node: tree.Steps) -> ast.expr:
        first, last, step = map(self.bound, node.operands)
        size = integer_value(node.operands[2])
        if size is None:
            text = "range(a, b + (1 if c > 0 else -1), unless(site, c == 0, c))"
            return self.fill(text, a=first, b=last, c=step, site=self.site(node))
        if node.operands[1].kind is not INTEGER:
            last = self.as_kind(node.operands[1], NUMBER)
            bound = "last_count(site, b)" if size > 0 else "-last_count(site, -b)"
            last = self.fill(bound, b=last, site=self.site(node))
        return self.helper(
            "range", first, python.offset(last, 1 if size > 0 else -1), *([step] if size != 1 else [])
        )
