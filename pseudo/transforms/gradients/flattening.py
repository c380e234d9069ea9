"""Takes expressions apart on the way forwards, so that the way back finds each operand's value."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from pseudo.core import tree
from pseudo.core.build import assign, integer_value, literal, temporary
from pseudo.core.kinds import INTEGER, REAL, TupleKind, is_array, is_number
from pseudo.library.declaration import element_of
from pseudo.transforms.gradients.algebra import entry
from pseudo.transforms.gradients.chain import Chain, Seeds, no_derivative
from pseudo.transforms.rewriting import (
    with_operands,
)


class Trail:
    """Holds the code of the way forwards, and the steps that will write the way back."""

    def __init__(self, code: tree.Block) -> None:
        self.code = code
        self.steps: list[Callable[[tree.Block], object]] = []

    def back(self, out: tree.Block) -> None:
        for step in reversed(self.steps):
            step(out)


class Flattening(Chain):
    @abstractmethod
    def forward(self, block: tree.Block, trail: Trail) -> None: ...

    def _atom(self, value: tree.Expression, trail: Trail) -> tree.Expression:
        """Returns `value` as a constant, a variable or a part of one, which costs little to read again."""
        if isinstance(value, tree.Literal | tree.Read | tree.This):
            return value
        if tree.is_transposed_vector(value):
            return self._atom(value.operands[0], trail)
        if isinstance(value, tree.Entry | tree.Slice | tree.Member | tree.ProcedureValue | tree.Steps):
            return self._flat(value, trail)
        return self._hold(value, trail)

    def _flat(self, value: tree.Expression, trail: Trail) -> tree.Expression:
        """Returns `value` with atoms for operands."""
        if isinstance(value, tree.Choice):
            return with_operands(value, [self._atom(value.operands[0], trail), *value.operands[1:]])
        if isinstance(value, tree.Entry) and isinstance(kind := value.operands[0].kind, TupleKind):
            if (place := integer_value(value.operands[1])) and self.varies(value):
                return self._items(value.operands[0], len(kind.items), trail)[place - 1]
        if isinstance(value, tree.Reduce):
            value = with_operands(value, [self._atom(value.operands[0], trail), value.operands[1]])
            return self._product(value, trail) if value.operator == "Π" else value
        if tree.is_transposed_vector(value):
            return self._atom(value, trail)
        return with_operands(value, [self._atom(operand, trail) for operand in value.operands])

    def _product(self, reduce: tree.Reduce, trail: Trail) -> tree.Expression:
        """Writes a product as a loop, since dividing the whole by each factor fails where one is zero."""
        span, (index, items, body) = reduce.span, self.indexed(reduce)
        if not is_number(reduce.kind):
            raise no_derivative(reduce)
        product = temporary(span, "product", reduce.kind)
        self.activity.active.add(product.variable)
        turn = assign(product, self.algebra.apply(span, "⊙", product, body))
        start = assign(product, literal(span, 1.0 if reduce.kind is REAL else 1))
        self.forward([start, tree.For(span, [turn], index, items)], trail)
        return product

    def _hold(self, value: tree.Expression, trail: Trail, hint: str = "") -> tree.Read:
        held = temporary(value.span, hint or _name_for(value), value.kind)
        if self.varies(value):
            self.activity.active.add(held.variable)
            value = self._flat(value, trail)
        self._define(held, value, trail)
        return held

    def _define(self, target: tree.Read, value: tree.Expression, trail: Trail) -> None:
        def back(out: tree.Block) -> None:
            if seed := self.adjoints.take(target):
                self.pull(value, target, seed, out)

        kept = with_operands(value, value.operands)
        if isinstance(kept, tree.Slice):
            kept.borrowed = False
        trail.code.append(assign(target, kept))
        trail.steps.append(back)

    def _items(self, value: tree.Expression, count: int, trail: Trail) -> list[tree.Read]:
        """Returns a variable for each item of a tuple, or each entry of an array."""
        if isinstance(value, tree.Pack):
            return [self._hold(item, trail) for item in value.operands]
        span, kind, is_tuple = value.span, value.kind, isinstance(value.kind, TupleKind)
        kinds = kind.items if isinstance(kind, TupleKind) else (element_of(self.algebra, kind),) * count
        items = [temporary(span, "item", kind) for kind in kinds]
        if self.varies(value):
            self.activity.active.update(item.variable for item in items)
            value = self._flat(value, trail) if is_tuple else self._atom(value, trail)
            trail.steps.append(partial(self._pull_items, value, items))
        trail.code.append(assign(tree.Pack(span, TupleKind(tuple(kinds)), list(items)), value))
        return items

    def _pull_items(self, value: tree.Expression, items: list[tree.Read], out: tree.Block) -> None:
        seeds = Seeds(map(self.adjoints.take, items))
        if is_array(value.kind):
            for offset, seed in enumerate(seeds):
                if seed:
                    place = self.algebra.plus(self.algebra.first_index(value), offset)
                    self.adjoints.gain(entry(value, place), seed, out)
        elif any(seeds):
            self.sweep([tree.Return(value.span, value)], seeds, out)


def _name_for(value: tree.Expression) -> str:
    match value:
        case tree.Read():
            return value.variable.name
        case tree.Invoke():
            return f"{value.function.name}_value"
        case tree.Reduce():
            return "total"
    return "index" if value.kind is INTEGER else "vector" if is_array(value.kind) else "value"
