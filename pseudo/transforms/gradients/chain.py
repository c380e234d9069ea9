"""Applies the chain rule, which passes the gradient of an expression's value on to its operands."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from pseudo.core import tree
from pseudo.core.build import assign, literal, temporary
from pseudo.core.kinds import ANY, INTEGER, REAL, is_array, scalar_of
from pseudo.diagnostics import PseudoError, fault
from pseudo.transforms.gradients.activity import Activity
from pseudo.transforms.gradients.adjoints import Adjoints
from pseudo.transforms.gradients.algebra import entry, not_differentiable
from pseudo.transforms.rewriting import pack, substituted, with_operands

if TYPE_CHECKING:
    from pseudo.transforms.gradients.functions import GradientFunctions

# The gradient with respect to each item of a result, or to the whole of it. None is zero.
Seeds = list[tree.Expression | None]


class Chain(ABC):
    """Operands are places or constants by now, except those that are evaluated lazily or many times."""

    def __init__(self, functions: GradientFunctions, activity: Activity) -> None:
        self.functions = functions
        self.activity = activity
        self.varies = activity.varies
        self.algebra = functions.algebra
        self.adjoints = Adjoints(self.algebra)

    @abstractmethod
    def sweep(self, block: tree.Block, seeds: Seeds, out: tree.Block) -> None:
        """Runs `block` forwards, then backwards from what it returns."""

    def through(self, value: tree.Expression, seed: tree.Expression, out: tree.Block) -> None:
        self.sweep([tree.Return(value.span, value)], [seed], out)

    def pull(
        self, value: tree.Expression, result: tree.Expression, seed: tree.Expression, out: tree.Block
    ) -> None:
        """Passes `seed`, the gradient with respect to `value`, on to its operands. `result` holds `value`."""
        match value:
            case _ if not self.varies(value):
                pass
            case tree.Read() | tree.Entry() | tree.Slice():
                self.adjoints.gain(value, seed, out)
            case tree.Operation() | tree.Elementwise():
                self._operation(value, result, seed, out)
            case tree.Invoke():
                self.call(value, [seed], out)
            case tree.Choice():
                test, then, otherwise = value.operands
                out.append(
                    self.adjoints.branch(
                        test,
                        lambda block: self.through(then, seed, block),
                        lambda block: self.through(otherwise, seed, block),
                    )
                )
            case tree.Display():
                for place, item in enumerate(value.operands, 1):
                    self.pull(item, item, entry(seed, literal(item.span, place)), out)
            case tree.Allocate(fill=tree.Expression() as fill):
                self.adjoints.gain(fill, seed, out)
            case tree.Reduce() if not value.operator.startswith("arg"):
                self._big_operator(value, seed, out)
            case _:
                raise no_derivative(value)

    def _operation(
        self,
        value: tree.Operation | tree.Elementwise,
        result: tree.Expression,
        seed: tree.Expression,
        out: tree.Block,
    ) -> None:
        form, span = value.form, value.span
        if form.reduces in ("max", "min") and is_array((array := value.operands[0]).kind):
            best = temporary(span, "best", INTEGER)
            out.append(assign(best, self.algebra.apply(span, f"arg{form.reduces}", array)))
            self.adjoints.gain(entry(array, best), seed, out)
            return
        if not form.derivatives:
            raise no_derivative(value)
        seed = with_operands(seed, seed.operands)
        seed.span = span  # A fault's message then leaves it out, since the program has no name for it.
        names = {**dict(zip(form.parameters, value.operands, strict=True)), "y": result, "g": seed}
        for operand, template in zip(value.operands, form.derivatives, strict=True):
            if template and self.varies(operand):
                self.adjoints.gain(operand, self.algebra.derivative(span, template, names), out)

    def call(self, call: tree.Invoke, seeds: Seeds, out: tree.Block) -> None:
        span, positions = call.span, self.activity.positions(call)
        gradient = self.functions.gradient(call, positions, tuple(seed is not None for seed in seeds))
        active = [call.arguments[place] for place in positions]
        outputs = [self.adjoints.view(each, out) for each in active if is_array(each.kind)]
        given = [*call.arguments, *(self.algebra.real(seed) for seed in seeds if seed), *outputs]
        route = call.operands[:1] if call.through and call.function.unit.is_object else []
        function = gradient.function
        operands = [*route, *(given[place] for place in gradient.takes)]
        invoke = tree.Invoke(span, function.result, operands, function, bool(route), function.returns_value)
        numbers = [each for each in active if not is_array(each.kind)]
        amounts: list[tree.Expression] = [temporary(span, "slope", REAL) for _ in numbers]
        out.append(assign(packed(amounts), invoke) if amounts else tree.Evaluate(span, invoke))
        for number, amount in zip(numbers, amounts, strict=True):
            self.adjoints.gain(number, amount, out)

    def indexed(self, reduce: tree.Reduce) -> tuple[tree.Read, tree.Expression, tree.Expression]:
        """Returns a new index, what it walks over, and the body. An active array is walked by its indices."""
        items, body = reduce.operands
        if not self.varies(items):
            index = temporary(reduce.span, reduce.index.name, reduce.index.kind)
            return index, items, substituted(body, {reduce.index: index})
        index, places = self.places_of(items)
        return index, places, substituted(body, {reduce.index: entry(items, index)})

    def places_of(self, items: tree.Expression) -> tuple[tree.Read, tree.Steps]:
        if isinstance(items, tree.Steps):
            raise fault("gradients.count", items.span)
        self.algebra.adjoint_kind(items)
        return temporary(items.span, "place", INTEGER), self.algebra.indices(items)

    def _big_operator(self, reduce: tree.Reduce, seed: tree.Expression, out: tree.Block) -> None:
        span, (index, items, body) = reduce.span, self.indexed(reduce)
        if reduce.operator in ("max", "min"):
            best = temporary(span, "best", index.kind)
            search = tree.Reduce(span, index.kind, [items, body], f"arg{reduce.operator}", index.variable)
            out.append(assign(best, search))
            self.through(substituted(body, {index.variable: best}), seed, out)
            return
        step: tree.Block = []
        if reduce.operator == "[":
            place = temporary(span, "position", INTEGER)
            out.append(assign(place, self.algebra.first_index(seed)))
            seed, step = entry(seed, place), [assign(place, self.algebra.plus(place, 1))]
        turn = self.adjoints.repeated(span, lambda block: self.through(body, seed, block), out)
        out.append(tree.For(span, turn + step, index, items))


def packed(items: list[tree.Expression]) -> tree.Expression:
    return items[0] if len(items) == 1 else pack(items[0].span, items)


def no_derivative(value: tree.Expression) -> PseudoError:
    if vague := next((part for part in (*value.operands, value) if scalar_of(part.kind) is ANY), None):
        return not_differentiable(vague)
    return fault("gradients.no-derivative", value.span, text=value.span.text)
