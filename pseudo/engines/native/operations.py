"""Lowers operators and built-ins to native code, from what the library declares of each."""

import ast
from collections.abc import Callable

from pseudo.building.builder import TreeBuilder
from pseudo.building.conversions import FIELD_TABLE
from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NEVER,
    NUMBER,
    REAL,
    Container,
    Trait,
    is_array,
    is_number,
    is_set,
    is_table,
    levels,
    scalar_of,
)
from pseudo.core.lattice import Lattice
from pseudo.engines.native.comparisons import ComparisonLowering, as_number, strings_in
from pseudo.engines.native.control import Box
from pseudo.engines.native.layouts import (
    DOUBLE,
    Layout,
    block_of,
    layout,
    layout_of,
    member_kind,
    unsupported,
)
from pseudo.engines.native.patterns import are_members, fits
from pseudo.engines.native.plan import table_field
from pseudo.library import BUILTINS, OPERATORS
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of, may_be_unset


def template_of(node: tree.Operation) -> str:
    """The template is empty if the operation has no native form."""
    form = node.form
    text = form.python if form.native is None else form.native or ""
    if node.kind is NUMBER and form.outgrows:
        return f"exact(site, {text}, {', '.join(form.parameters)})"
    return "integer_power(site, a, b)" if form.name == "^" and node.kind is INTEGER else text


class OperationLowering(ComparisonLowering):
    def operation(self, node: tree.Operation) -> ast.expr:
        form, text = node.form, template_of(node)
        if text in form.parameters:  # A value of mixed kinds is checked where it is used.
            return self.as_kind(node.operands[0], node.kind)
        if form in OPERATORS["equal"].forms and not any(layout(each).parts for each in node.operands):
            return self.compare(tree.Compare(node.span, node.kind, node.operands, ("=",)))
        if form in OPERATORS["equal"].forms and all(is_set(each.kind) for each in node.operands):
            if layout(node.operands[0]) == layout(node.operands[1]) and are_members(node, node.operands[0]):
                return self.checked("same_set", node, *map(self.operand, node.operands))
        if form is FIELD_TABLE:
            return self.checked("table_in", node, *self.field_address(table_field(node)))
        if on_numbers := _on_numbers(node):
            return self.as_kind(on_numbers, node.kind)
        pairs = list(zip(node.operands, form.native_patterns, strict=True))
        if not text or not all(fits(node, *pair) for pair in pairs):
            raise _refusal(node)
        values = {
            name: self._argument(node, *pair) for name, pair in zip(form.parameters, pairs, strict=True)
        }
        extras: dict[str, Callable[[], ast.expr]] = {
            "site": lambda: self.site(node),
            "rng": self._stream,
            "first": lambda: self.first_index(node.operands[0]),
            "result": lambda: self.plan.type(layout(node)),
            "strings": lambda: self._strings(node),
            "objects": lambda: python.constant(int(Box.OBJECT)),
        }
        names = python.template(text)[1]
        code = self.fill(text, **values, **{name: make() for name, make in extras.items() if name in names})
        if not form.makes or "result" in names:
            return self.helper("int", code) if form.sums_products and node.kind is INTEGER else code
        is_real = form.sums_products or form.makes == "list"
        scalar = DOUBLE if is_real else layout_of(scalar_of(node.operands[0].kind), node.span)
        return self.stored_as(node, code, block_of(scalar, len(levels(node.kind))))

    def _stream(self) -> ast.expr:
        self.plan.draws = True
        return self.helper("stream")

    def _strings(self, node: tree.Operation) -> ast.expr:
        """Says which scalars are strings, for a sort of the first operand's entries or of its keys."""
        kind = node.operands[0].kind
        assert isinstance(kind, Container)
        ordered = kind.store.key if is_table(kind) else member_kind(kind)
        if (strings := 0 if ordered is NEVER else strings_in(ordered)) is None:
            raise _refusal(node)
        return python.constant(strings)

    def _argument(self, node: tree.Operation, operand: tree.Expression, pattern: str) -> ast.expr:
        form, holder = node.form, next((each.kind for each in node.operands if each is not operand), None)
        if pattern in ("element", "key") and isinstance(holder, Container):
            wanted = holder.store.key if is_table(holder) else member_kind(holder)
            if wanted is INTEGER and layout(operand) == DOUBLE:
                return self.checked("whole_key", node, self.as_kind(operand, NUMBER))
            if wanted is REAL and operand.kind is INTEGER and pattern == "key":
                return self.checked("unrounded", node, self.expression(operand))
            return self.as_kind(operand, wanted)
        if pattern in ("vector", "matrix", "numbers", "sequence", "ndarray"):
            is_exact = form.sums_products and scalar_of(node.kind) is INTEGER
            block = self.dense(operand)
            return self.helper("small_enough", self.checked("at", node, block)) if is_exact else block
        if pattern == "bound":
            return self.bound(operand)
        if pattern == "signed" and operand.kind is NUMBER:
            return self.checked("signed", node, self.expression(operand))
        if (
            pattern in ("listed", "sortable", "known", "members")
            and is_array(operand.kind)
            and may_be_unset(operand.kind)
        ):
            return self.checked("all_known", operand, self.operand(operand))
        if operand.kind is INTEGER and not form.outgrows and pattern in ("number", "scalar"):
            if node.kind is NUMBER:
                return self.as_kind(operand, NUMBER)
            if any(each.kind is NUMBER for each in node.operands):
                return self.checked("unrounded", node, self.expression(operand))
        return self.operand(operand)

    def first_index(self, array: tree.Expression) -> ast.expr:
        first = first_of(array.kind)
        return self.helper("first_index", self.operand(array)) if first is None else python.constant(first)

    def dense(self, node: tree.Expression) -> ast.expr:
        """Returns an array of numbers, all set, as a block."""
        while isinstance(node, tree.Operation) and template_of(node) in node.form.parameters:
            node = node.operands[0]
        if not is_array(node.kind) or not is_number(scalar_of(node.kind)):
            raise unsupported("native.needs-numbers", node.span)
        code = self.checked("dense", node, self.operand(node))
        return self.checked("all_known", node, code) if levels(node.kind)[-1].has(Trait.UNSET) else code

    def stored_as(self, node: tree.Expression, block: ast.expr, made: Layout) -> ast.expr:
        """Returns a fresh block, stored as the kind of `node` requires."""
        if layout(node) == made:
            return block
        code = self.checked("convert", node, block, self.plan.type(layout(node)))
        outer, *inner = levels(node.kind)
        if outer.first is None or any(rows.has(Trait.BOUNDED) and rows.first != 1 for rows in inner):
            raise unsupported("native.varying-vector-bounds", node.span)
        return (
            self.helper("numbered", code, python.constant(outer.first)) if outer.has(Trait.BOUNDED) else code
        )


def _refusal(node: tree.Operation) -> Exception:
    if 0 < len(node.span.text) < 40:
        return unsupported("native.operation", node.span, text=node.span.text)
    return unsupported("native.this", node.span)


def _on_numbers(node: tree.Operation) -> tree.Expression | None:
    """Rebuilds the operation with its operands of mixed kinds taken for numbers, which the run will check."""
    kinds = {operand.kind for operand in node.operands}
    if ANY not in kinds or not all(kind is ANY or is_number(kind) for kind in kinds):
        return None
    name = next((name for name, each in (OPERATORS | BUILTINS).items() if node.form in each.forms), "")
    build = TreeBuilder(Lattice(), [])
    result = build.operate(node.span, name, *map(as_number, node.operands)) if name else None
    return result if result and is_number(result.kind) and not build.faults else None
