"""Lowers reads and writes of variables, fields and entries to native code."""

import ast
from functools import cached_property

from pseudo.core import tree
from pseudo.core.build import clone, integer_value, literal
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NEVER,
    OBJECT,
    Container,
    Kind,
    Shape,
    Store,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_table,
)
from pseudo.core.program import Variable
from pseudo.engines.native.conversions import ConversionLowering
from pseudo.engines.native.layouts import layout, layout_of, unsupported
from pseudo.library import OPERATORS
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of, may_be_unset
from pseudo.lowering.statements import Code
from pseudo.transforms.rewriting import variable_of

_SIGNS = {OPERATORS["+"].forms[0]: 1, OPERATORS["-"].forms[0]: -1}


def _adds_into(statement: tree.Statement) -> bool:
    """Says whether it only changes the entries of the vector that its target already points at."""
    if not (
        isinstance(statement, tree.Assign)
        and statement.in_place
        and isinstance(statement.value, tree.Elementwise)
    ):
        return False
    variable = variable_of(statement.targets[0])
    return variable is not None and variable in map(variable_of, statement.value.operands)


def has_marks(array: tree.Expression) -> bool:
    """Says whether certain numbers in it stand for entries that were never set."""
    return may_be_unset(array.kind) and layout(array).sort == "Block"


def as_array(group: tree.Expression, element: Kind) -> tree.Expression:
    """Makes an array of a tuple's items, so that the run can choose among them."""
    assert isinstance(group.kind, TupleKind)
    span, store = group.span, Store(Shape.ARRAY, Trait.RAGGED)
    store.element = element
    if tree.has_effects(group):
        raise unsupported("native.item-of-result", span)
    items = [
        tree.Entry(span, kind, [clone(group), literal(span, k)]) for k, kind in enumerate(group.kind.items, 1)
    ]
    return tree.Display(span, Container(store), group.operands if isinstance(group, tree.Pack) else [*items])


class PlaceLowering(ConversionLowering):
    """`expression` gives a value that its user owns; `operand` may give one that is only borrowed."""

    @cached_property
    def borrowed(self) -> set[Variable]:
        changes = (each for each in tree.statements(self.function.body) if not _adds_into(each))
        places = (place for each in changes for place in tree.written_places(each))
        assigned = {place.variable for place in places if isinstance(place, tree.Read)}
        parameters = [] if self.function is self.plan.program.main else self.function.parameters
        return {
            p for p in parameters if p not in assigned and layout_of(p.kind, self.function.span).is_container
        }

    @cached_property
    def set_flags(self) -> dict[Variable, str]:
        """Names a flag for each variable that may be read before it is assigned, to say if it has been."""
        reads = (part for part in tree.expressions(self.function.body) if isinstance(part, tree.Read))
        unsure = dict.fromkeys(read.variable for read in reads if read.maybe_unset and not read.variable.unit)
        return {variable: self.fresh_name(f"has {variable.name}") for variable in unsure}

    def as_kind(self, node: tree.Expression, wanted: Kind, borrow: bool = False) -> ast.expr:
        if (
            isinstance(node, tree.Pack)
            and isinstance(wanted, TupleKind)
            and len(wanted.items) == len(node.operands)
        ):
            return ast.Tuple(list(map(self.as_kind, node.operands, wanted.items)), python.LOAD)
        return self.coerce(self.operand(node) if borrow else self.expression(node), node, node.kind, wanted)

    def can_borrow(self, node: tree.Expression) -> bool:
        if not layout(node).is_container:
            return False
        if isinstance(node, tree.Read) and not node.variable.unit:
            return node.variable in self.borrowed
        if isinstance(node, tree.Slice):
            is_view = len(node.operands) == 1 or layout(node).sort == "Block"
            return node.borrowed and is_view and self.can_borrow(node.operands[0])
        if isinstance(node, tree.Entry):
            return self.is_quiet and self.can_borrow(node.operands[0])
        return self.is_quiet and isinstance(node, tree.Read | tree.Member | tree.Attribute)

    def operand(self, node: tree.Expression) -> ast.expr:
        if not self.can_borrow(node):
            return self.expression(node)
        if isinstance(node, tree.Read) and not node.variable.unit:
            return python.name(self.local(node.variable))
        if isinstance(node, tree.Slice):
            return self.view(node, "peek_subarray")
        if isinstance(node, tree.Entry):
            return self.reach(node, "peek_")
        return self.checked("peek_field", node, *self.field_address(node))

    def read(self, node: tree.Read) -> ast.expr:
        variable = node.variable
        if variable.unit:
            return self.field(node)
        name = python.name(self.local(variable))
        if node.maybe_unset:
            flag = python.name(self.set_flags[variable])
            return self.checked("unless", node, ast.UnaryOp(ast.Not(), flag), name)
        if variable in self.borrowed:
            return self.helper("own", name)
        # A node keeps the kind that its variable had when the node was made.
        return self.coerce(name, node, variable.kind, node.kind) if node.kind is not NEVER else name

    def member(self, node: tree.Member) -> ast.expr:
        return self.field(node)

    def attribute(self, node: tree.Attribute) -> ast.expr:
        return self.field(node)

    def field(self, node: tree.Expression) -> ast.expr:
        return self.checked("field", node, *self.field_address(node))

    def field_address(self, node: tree.Expression) -> tuple[ast.expr, ast.expr]:
        if isinstance(node, tree.Read | tree.Member):
            record = self.expression(node.operands[0]) if node.operands else self.helper("globals_record")
            return record, self.plan.type(self.plan.field(node.variable, node.span))
        assert isinstance(node, tree.Attribute)
        owner, objects = node.operands[0], self.plan.objects
        record = self.as_kind(owner, OBJECT) if owner.kind is ANY else self.operand(owner)
        if layout(owner).is_container:
            record = self.helper(
                "record_of", record, objects.blank_words(), python.constant(self.plan.buckets)
            )
        return record, self.plan.type(objects.fields[node.name])

    def entry(self, node: tree.Entry, checked: bool = True) -> ast.expr:
        container, index = node.operands[:2]
        if isinstance(container.kind, TupleKind):
            if (place := integer_value(index)) is not None:
                return self.fill(f"a[{place - 1}]", a=self.expression(container))
            return self.entry(tree.Entry(node.span, node.kind, [as_array(container, node.kind), index]))
        if isinstance(container.kind, TextKind):
            return self.checked("character", node, self.expression(container), self.position(node))
        value = self.reach(node, "")
        return (
            self.checked("known", node, value) if has_marks(container) and not is_array(node.kind) else value
        )

    def reach(self, node: tree.Entry, prefix: str) -> ast.expr:
        name = "look_up" if is_table(node.operands[0].kind) else "entry"
        return self.checked(prefix + name, node, *self.path(node))

    def path(self, node: tree.Entry) -> list[ast.expr]:
        """Returns a table and a key; or an array and a position in it, then in that row, and so on."""
        container, index = node.operands[:2]
        if not layout(container).is_container:
            raise unsupported("native.entry-of-unknown", node.span)
        if is_table(container.kind):
            return [self.operand(container), self.as_kind(index, container.kind.store.key)]
        if (
            isinstance(container, tree.Entry)
            and is_array(container.operands[0].kind)
            and first_of(container.kind) is not None
            and (layout(container.operands[0]).sort == "Block" or not tree.has_effects(index))
        ):
            return [*self.path(container), self.position(node)]
        return self.with_positions(container, [index])

    def position(self, node: tree.Entry) -> ast.expr:
        return self.shifted(node.operands[1], -(first_of(node.operands[0].kind) or 0))

    def shifted(self, index: tree.Expression, amount: int) -> ast.expr:
        """Adding a constant to an index needs no check: if it overflows, it lands out of bounds."""
        if isinstance(index, tree.Operation) and index.form in _SIGNS:
            if (more := integer_value(index.operands[1])) is not None and abs(more) < 2**32:
                return self.shifted(index.operands[0], amount + more * _SIGNS[index.form])
        return python.offset(self.as_kind(index, INTEGER), amount)

    def with_positions(self, array: tree.Expression, indices: list[tree.Expression]) -> list[ast.expr]:
        if (first := first_of(array.kind)) is not None:
            return [self.operand(array), *(self.shifted(index, -first) for index in indices)]
        if tree.has_effects(array):
            raise unsupported("native.entry-of-result", array.span)
        code = self.operand(array)
        return [
            code,
            *(self.fill("i - first_index(a)", i=self.as_kind(index, INTEGER), a=code) for index in indices),
        ]

    def view(self, node: tree.Slice, primitive: str) -> ast.expr:
        array, *ends = node.operands
        if not ends:
            return self.operand(array) if primitive.startswith("peek") else self.expression(array)
        code, start, last = self.with_positions(array, ends)
        return self.checked(primitive, node, code, start, python.offset(last, 1))

    def subarray(self, node: tree.Slice) -> ast.expr:
        if not is_array(node.kind):
            raise unsupported("native.substring", node.span)
        part, stored = self.view(node, "subarray"), layout(node)
        if node.keeps_numbering:
            if tree.has_effects(node.operands[1]):
                raise unsupported("native.call-in-bound", node.span)
            return self.helper("numbered", part, self.expression(node.operands[1]))
        is_copy = stored.sort == "List" and len(node.operands) > 1
        return (
            part if node.borrowed or is_copy else self.checked("convert", node, part, self.plan.type(stored))
        )

    def held_kind(self, place: tree.Expression) -> Kind:
        if isinstance(place, tree.Pack):
            return TupleKind(tuple(map(self.held_kind, place.operands)))
        if isinstance(place, tree.Read | tree.Member):
            return place.variable.kind
        owner = place.operands[0].kind
        return owner.element if isinstance(place, tree.Entry) and isinstance(owner, Container) else place.kind

    def store(self, place: tree.Expression, value: ast.expr) -> Code:
        """`value` is of the kind that `place` holds."""
        if isinstance(place, tree.Read) and not place.variable.unit:
            return [
                python.assign(python.name(self.local(place.variable)), value),
                *self.now_set(place.variable),
            ]
        if isinstance(place, tree.Pack):
            names = [python.name(self.fresh_name("part")) for _ in place.operands]
            parts = [each for pair in zip(place.operands, names, strict=True) for each in self.store(*pair)]
            return [python.assign(ast.Tuple(list(names), python.LOAD), value), *parts]
        if isinstance(place, tree.Entry):
            name = "set_key" if is_table(place.operands[0].kind) else "set_entry"
            if has_marks(place.operands[0]) and self.held_kind(place) is INTEGER:
                value = self.checked("unmarked", place, value)
            return [ast.Expr(self.checked(name, place, value, *self.path(place)))]
        if self.held_kind(place) is INTEGER:
            value = self.checked("unmarked", place, value)
        return [ast.Expr(self.checked("set_field", place, value, *self.field_address(place)))]

    def now_set(self, variable: Variable) -> Code:
        flag = self.set_flags.get(variable)
        return [python.assign(python.name(flag), ast.Constant(True))] if flag else []
