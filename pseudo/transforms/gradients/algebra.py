"""Builds the arithmetic of derivatives, from the templates in the library."""

import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pseudo.building.builder import TreeBuilder
from pseudo.catalogue import words
from pseudo.core import tree
from pseudo.core.build import literal
from pseudo.core.gradients import is_differentiable
from pseudo.core.kinds import (
    ANY,
    REAL,
    Container,
    Kind,
    Shape,
    Store,
    Trait,
    describe,
    is_array,
    is_ndarray,
    is_number,
    levels,
)
from pseudo.core.lattice import Lattice
from pseudo.diagnostics import PseudoError, fault
from pseudo.library.vectors import vector_of
from pseudo.source import Source, Span
from pseudo.syntax import nodes
from pseudo.syntax.parser import parse_expression
from pseudo.transforms.rewriting import with_operands

_NEUTRAL = {"^": 1, "/": 1, "+": 0, "-": 0}
_FOLDS: dict[str, Callable[[Any, Any], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "⊙": operator.mul,
    "1 if ≠": lambda a, b: int(a != b),
    "1 if =": lambda a, b: int(a == b),
}


class _SettledLattice(Lattice):
    """Inference is over, so the program's own arrays must stay stored as they are."""

    def __init__(self, new: set[Store]) -> None:
        super().__init__()
        self.new = new

    def mark(self, container: Container, traits: Trait) -> None:
        if container.store in self.new:
            super().mark(container, traits)


class Algebra(TreeBuilder):
    def __init__(self) -> None:
        self.new: set[Store] = set()
        super().__init__(_SettledLattice(self.new), [])

    def fresh(self, shape: Shape, element: Kind, first: int | None = 1) -> Container:
        kind = Container(Store(shape), first)
        kind.store.element = element
        self.new.add(kind.store)
        return kind

    def apply(self, span: Span, name: str, *operands: tree.Expression) -> tree.Expression:
        """Works as `operate` does, but leaves out factors of 1 and works out what it can."""
        numbers = [_number(operand) for operand in operands]
        if name in _FOLDS and None not in numbers:
            return literal(span, _FOLDS[name](*numbers))
        if name == "⊙" and 1 in numbers:
            return operands[1 - numbers.index(1)]
        if name == "⊙" and -1 in numbers:
            return self.apply(span, "negate", operands[1 - numbers.index(-1)])
        if name in _NEUTRAL and numbers[1] == _NEUTRAL[name]:
            return operands[0]
        if name in ("+", "-") and (negative := _negated(operands[1])):
            return self.apply(span, "-" if name == "+" else "+", operands[0], negative)
        if name == "negate" and (negative := _negated(operands[0])):
            return negative
        own = [with_operands(operand, operand.operands) for operand in operands]
        result = self.negate(span, *own) if name == "negate" else self.operate(span, name, *own)
        if self.faults:
            cause = self.faults[0]
            reason = words(cause.code, **cause.arguments)
            raise fault(
                "gradients.faulty-derivative",
                cause.span,
                reason=reason,
                explanation=cause.detail,
                advice=cause.fix,
            )
        return result

    def derivative(self, span: Span, template: str, values: Mapping[str, tree.Expression]) -> tree.Expression:
        def value_of(node: nodes.Expression) -> tree.Expression:
            match node:
                case nodes.Name():
                    return values[node.text]
                case nodes.Number():
                    return literal(span, node.value)
                case nodes.Group():
                    return value_of(node.inner)
                case nodes.Unary():
                    name, parts = {"-": "negate", "ᵀ": "transpose"}[node.operator], [node.operand]
                case nodes.Binary():
                    name = {"*": "⊙", "·": "dot"}.get(node.operator, node.operator)
                    parts = [node.left, node.right]
                case nodes.Comparison():
                    name, parts = f"1 if {node.operators[0]}", list(node.operands)
                case nodes.Apply(head=head, arguments=(nodes.Range(first=first, last=last),)):
                    whole = value_of(head)
                    assert isinstance(whole.kind, Container)
                    ends = value_of(first), value_of(last)
                    return tree.Slice(span, Container(whole.kind.store, 1), [whole, *ends])
                case nodes.Apply(head=nodes.Name(text=name)):
                    parts = list(node.arguments)
            return self.apply(span, name, *map(value_of, parts))

        return value_of(_parsed(template, tuple(values)))

    def adjoint_kind(self, value: tree.Expression) -> Kind:
        """Returns the kind of the gradient with respect to `value`."""
        if not is_differentiable(value.kind):
            raise not_differentiable(value)
        return vector_of(self, REAL, *(array.first for array in levels(value.kind)))

    def real(self, value: tree.Expression) -> tree.Expression:
        """Returns `value` as a real, or as a NumPy array of them."""
        if value.kind is REAL or is_ndarray(value.kind):
            return value
        if (number := _number(value)) is not None:
            return literal(value.span, float(number))
        if is_array(value.kind):
            return self.operate(value.span, "⊙", literal(value.span, 1.0), value)
        return self.apply(value.span, "as real", value)

    def filled_like(self, model: tree.Expression, fill: tree.Expression | None = None) -> tree.Expression:
        span, kind = model.span, self.adjoint_kind(model)
        fill = self.real(fill) if fill else literal(span, 0.0)
        bounds: list[tree.Expression] = []
        for array in levels(kind):
            bounds += [literal(span, array.first), self.apply(span, "length", model)]
            model = entry(model, literal(span, array.first))
        return tree.Allocate(span, kind, [*bounds, fill]) if bounds else fill

    def indices(self, array: tree.Expression) -> tree.Steps:
        span, first = array.span, self.first_index(array)
        last = self.apply(span, "+", self.apply(span, "length", array), self.plus(first, -1))
        return tree.Steps(span, first.kind, [first, last, literal(span, 1)])


def entry(array: tree.Expression, index: tree.Expression) -> tree.Entry:
    assert isinstance(array.kind, Container)
    return tree.Entry(array.span, array.kind.element, [array, index])


def not_differentiable(value: tree.Expression) -> PseudoError:
    fix = words("gradients.keep-to-one-kind") if value.kind is ANY else None
    return fault("gradients.wrong-kind", value.span, fix=fix, kind=describe(value.kind))


def _number(value: tree.Expression) -> Any:
    return value.value if isinstance(value, tree.Literal) and is_number(value.kind) else None


def _negated(value: tree.Expression) -> tree.Expression | None:
    is_negation = tree.is_operation(value, "negate") or tree.is_elementwise(value, "negate")
    return value.operands[0] if is_negation else None


@cache
def _parsed(template: str, names: tuple[str, ...]) -> nodes.Expression:
    return parse_expression(Source(template, "<derivative>"), names)
