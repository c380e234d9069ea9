"""Native lowering of operators and built-ins, from what the library declares of each."""

import ast
from collections.abc import Callable

from pseudo.analysis.conversions import FIELD_TABLE
from pseudo.analysis.operations import Builder
from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NEVER,
    NUMBER,
    REAL,
    Container,
    Kind,
    TextKind,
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
from pseudo.engines.native.conversions import family
from pseudo.engines.native.layouts import (
    DOUBLE,
    Layout,
    block_of,
    layout,
    layout_of,
    member_kind,
    scalars_in,
    unsupported,
)
from pseudo.engines.native.plan import table_field
from pseudo.library import BUILTINS, OPERATORS
from pseudo.library.declaration import PATTERNS
from pseudo.library.operators import INTEGER_POWER
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of, may_be_unset


def template_of(node: tree.Operation) -> str:
    """Empty if the operation has no native form."""
    form = node.form
    text = form.python if form.native is None else form.native or ""
    if node.kind is NUMBER and form.outgrows:
        return f"exact(site, {text}, {', '.join(form.parameters)})"
    return "integer_power(site, a, b)" if form is INTEGER_POWER and node.kind is INTEGER else text


def _stored_alike(a: Kind, b: Kind) -> bool:
    """Whether an entry of kind `a` goes into an array of `b` with no more than its integers widened."""
    pairs = zip(scalars_in(a), scalars_in(b), strict=False)
    return a == b or (
        len(scalars_in(a)) == len(scalars_in(b))
        and all(x == y or (is_number(x) and is_number(y)) or family(x) == family(y) for x, y in pairs)
    )


def _is_listed(node: tree.Operation, operand: tree.Expression) -> bool:
    kind, wanted = operand.kind, node.kind
    return (
        is_array(kind)
        and is_array(wanted)
        and (kind.element is NEVER or _stored_alike(kind.element, wanted.element))
    )


def _is_copyable(_: tree.Operation, operand: tree.Expression) -> bool:
    stored = layout(operand)
    return stored.is_container and not stored.holds_keyed


def _is_rearranged(_: tree.Operation, operand: tree.Expression) -> bool:
    return is_array(operand.kind) and layout(operand).dimensions < 2


def _are_members(node: tree.Operation, operand: tree.Expression) -> bool:
    """Whether it is a set or an array whose entries the node's own set could hold."""
    holders = node.operands[:1] if node.form.mutates else (node, *node.operands[::-1])
    model = next((each.kind for each in holders if is_set(each.kind)), None)
    if not (isinstance(model, Container) and (is_set(operand.kind) or is_array(operand.kind))):
        return False
    have, want = member_kind(operand.kind), member_kind(model)
    if have is NEVER or want is NEVER:
        return layout_of(have, node.span) == layout_of(want, node.span)
    if is_number(have) and is_number(want):
        return True
    pairs = zip(scalars_in(have), scalars_in(want), strict=False)
    return family(have) == family(want) and not any(b is INTEGER and a is not INTEGER for a, b in pairs)


def _is_tabulated(node: tree.Operation, table: tree.Expression) -> bool:
    """Whether a table with integers for keys stores its entries as the array that stands for it does."""
    if not is_table(table.kind) or set(keys := scalars_in(table.kind.store.key)) != {INTEGER}:
        return False
    rows = levels(node.operands[-1].kind if node.form.effect else node.kind)[: len(keys)]
    is_flat = len(keys) == len(getattr(table.kind.store.key, "items", keys))
    return (
        is_flat
        and len(rows) == len(keys)
        and all(row.has(Trait.BOUNDED) for row in rows)
        and rows[-1].element == table.kind.element
    )


def _is_searchable(_: tree.Operation, operand: tree.Expression) -> bool:
    stored = layout(operand)
    is_plain = stored.sort == "List" and stored.parts[0].sort != "Optional" and not stored.parts[0].references
    return is_plain and isinstance(operand.kind, Container) and ANY not in scalars_in(operand.kind.element)


# What the patterns of a native signature ask of an operand, besides those of `PATTERNS`.
_FITS: dict[str, Callable[[tree.Operation, tree.Expression], bool]] = {
    "element": lambda node, operand: True,
    "key": lambda node, operand: True,
    "mixed": lambda node, operand: operand.kind is ANY,
    "sized": lambda node, operand: isinstance(operand.kind, Container | TextKind),
    "single": lambda node, operand: len(operand.operands) == 1,
    "alike": lambda node, operand: family(operand.kind) == family(node.operands[0].kind),
    "bound": lambda node, operand: operand.kind is INTEGER,
    "signed": lambda node, operand: is_number(operand.kind),
    "known": lambda node, operand: is_array(operand.kind),
    "copyable": _is_copyable,
    "tabulated": _is_tabulated,
    "members": _are_members,
    "searchable": _is_searchable,
    "listed": _is_listed,
    "rearranged": _is_rearranged,
    "sortable": lambda node, operand: (
        _is_rearranged(node, operand) and "Optional" not in str(layout(operand))
    ),
}


class OperationLowering(ComparisonLowering):
    def operation(self, node: tree.Operation) -> ast.expr:
        form, text = node.form, template_of(node)
        if text in form.parameters:  # A value of mixed kinds is checked where it is used.
            return self.as_kind(node.operands[0], node.kind)
        if form in OPERATORS["equal"].forms and not any(layout(each).parts for each in node.operands):
            return self.compare(tree.Compare(node.span, node.kind, node.operands, ("=",)))
        if form in OPERATORS["equal"].forms and all(is_set(each.kind) for each in node.operands):
            if layout(node.operands[0]) == layout(node.operands[1]) and _are_members(node, node.operands[0]):
                return self.checked("same_set", node, *map(self.operand, node.operands))
        if form is FIELD_TABLE:
            return self.checked("table_in", node, *self.field_address(table_field(node)))
        if on_numbers := _on_numbers(node):
            return self.as_kind(on_numbers, node.kind)
        pairs = list(zip(node.operands, form.native_patterns, strict=True))
        if not text or not all(_fits(node, *pair) for pair in pairs):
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
        """For a sort of the first operand's entries, or of its keys."""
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
        """An array of numbers, all set, as a block."""
        while isinstance(node, tree.Operation) and template_of(node) in node.form.parameters:
            node = node.operands[0]
        if not is_array(node.kind) or not is_number(scalar_of(node.kind)):
            raise unsupported("this, for anything but an array of numbers", node.span)
        code = self.checked("dense", node, self.operand(node))
        return self.checked("all_known", node, code) if levels(node.kind)[-1].has(Trait.UNSET) else code

    def stored_as(self, node: tree.Expression, block: ast.expr, made: Layout) -> ast.expr:
        """A fresh block, stored as the kind of `node` requires."""
        if layout(node) == made:
            return block
        code = self.checked("convert", node, block, self.plan.type(layout(node)))
        outer, *inner = levels(node.kind)
        if outer.first is None or any(rows.has(Trait.BOUNDED) and rows.first != 1 for rows in inner):
            raise unsupported("vector arithmetic on arrays whose bounds vary", node.span)
        return (
            self.helper("numbered", code, python.constant(outer.first)) if outer.has(Trait.BOUNDED) else code
        )


def _fits(node: tree.Operation, operand: tree.Expression, pattern: str) -> bool:
    if pattern in _FITS:
        return _FITS[pattern](node, operand)
    # A pattern that converts its argument no longer describes it.
    is_own = pattern in node.form.patterns
    return operand.kind is not ANY and (is_own or PATTERNS[pattern](operand.kind))


def _refusal(node: tree.Operation) -> Exception:
    return unsupported(f"`{node.span.text}`" if 0 < len(node.span.text) < 40 else "this", node.span)


def _on_numbers(node: tree.Operation) -> tree.Expression | None:
    """The same operation with its operands of mixed kinds taken for numbers, which the run will check."""
    kinds = {operand.kind for operand in node.operands}
    if ANY not in kinds or not all(kind is ANY or is_number(kind) for kind in kinds):
        return None
    name = next((name for name, each in (OPERATORS | BUILTINS).items() if node.form in each.forms), "")
    build = Builder(Lattice(), [])
    result = build.operate(node.span, name, *map(as_number, node.operands)) if name else None
    return result if result and is_number(result.kind) and not build.faults else None
