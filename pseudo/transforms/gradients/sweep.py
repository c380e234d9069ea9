"""Statements, forwards and then backwards.

On the way back, each statement first puts back what it overwrote, so every derivative sees the values that
its operation saw. A loop notes its variables at the start of each turn, and takes the turns again in reverse.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pseudo.core import tree
from pseudo.core.build import assign, integer_value, literal, read, temporary
from pseudo.core.kinds import BOOLEAN, INTEGER, REAL, Shape, TupleKind, is_array, is_number, levels, scalar_of
from pseudo.core.program import Variable
from pseudo.diagnostics import fault
from pseudo.library.declaration import element_of
from pseudo.source import Span
from pseudo.transforms.gradients.activity import Activity
from pseudo.transforms.gradients.algebra import entry, not_differentiable
from pseudo.transforms.gradients.chain import Chain, Seeds, no_derivative
from pseudo.transforms.gradients.exits import nested
from pseudo.transforms.gradients.rewriting import (
    altered,
    base,
    changed,
    local,
    mutation,
    rebound,
    resized,
    variables_in,
    with_operands,
)

if TYPE_CHECKING:
    from pseudo.transforms.gradients.functions import GradientFunctions


class Trail:
    """The code of the way forwards, and the steps that will write the way back."""

    def __init__(self, code: tree.Block) -> None:
        self.code = code
        self.steps: list[Callable[[tree.Block], object]] = []

    def back(self, out: tree.Block) -> None:
        for step in reversed(self.steps):
            step(out)


class Sweep(Chain):
    def __init__(self, functions: GradientFunctions, activity: Activity) -> None:
        super().__init__(functions, activity)
        self.saved: dict[Variable, None] = {}
        self.keeping_shape: set[tree.Statement] = set()  # These put back an array's entries, and no more.

    def sweep(self, block: tree.Block, seeds: Seeds, out: tree.Block) -> None:
        trail, last = Trail(out), block[-1] if block else None
        ends = isinstance(last, tree.If | tree.Return | tree.Jump | tree.Fail)
        self.forward(block[:-1] if ends else block, trail)
        match last:
            case tree.If():
                sides = (partial(self.sweep, side, seeds) for side in last.blocks())
                out.append(self.adjoints.branch(self._checked(last.condition), *sides))
            case tree.Return(value=tree.Expression() as value):
                self._result(self._checked(value), seeds, trail)
            case tree.Fail():
                out.append(last)
                return
        trail.back(out)

    def placeholders(self, span: Span, given: set[Variable]) -> tree.Block:
        """Values for the variables that might be saved before they have any."""
        block: tree.Block = []
        for variable in self.saved:
            scalar = scalar_of(variable.kind)
            if variable in given or not (is_number(scalar) or scalar is BOOLEAN):
                continue
            value: tree.Expression = literal(
                span, False if scalar is BOOLEAN else 0.0 if scalar is REAL else 0
            )
            if bounds := [literal(span, k) for each in levels(variable.kind) for k in (each.first or 0, 1)]:
                value = tree.Allocate(span, variable.kind, [*bounds, value])
            block.append(assign(read(span, variable), value))
        return block

    def forward(self, block: tree.Block, trail: Trail) -> None:
        for statement in block:
            if call := mutation(statement):
                self._append(statement, call, trail)
                continue
            for expression in statement.expressions():
                self._checked(expression)
            match statement:
                case tree.Assign(targets=[target]):
                    self._assign(target, statement.value, trail)
                case tree.Assign():
                    value = self._hold(statement.value, trail)
                    for target in statement.targets:
                        self._assign(target, value, trail)
                case tree.If():
                    self._branch(statement, trail)
                case tree.Loop():
                    self._loop(statement, trail)
                case tree.Fail() | tree.Evaluate():
                    trail.code.append(statement)

    def _checked(self, value: tree.Expression) -> tree.Expression:
        for part in value.walk():
            if isinstance(part, tree.Operation) and part.form.mutates:
                raise no_derivative(part)
        return value

    def _result(self, value: tree.Expression, seeds: Seeds, trail: Trail) -> None:
        if not self.varies(value):
            return
        if isinstance(value.kind, TupleKind) and isinstance(value, tree.Invoke):
            trail.steps.append(partial(self.call, self._flat(value, trail), seeds))  # type: ignore[arg-type]
        elif isinstance(value.kind, TupleKind) and isinstance(value, tree.Choice):
            test, *results = value.operands
            choice = tree.If(
                value.span, test, *(tree.Block([tree.Return(each.span, each)]) for each in results)
            )
            trail.steps.append(partial(self.sweep, [choice], seeds))
        elif isinstance(value.kind, TupleKind) and not isinstance(value, tree.Pack):
            raise not_differentiable(value)
        else:
            items = value.operands if isinstance(value, tree.Pack) else [value]
            for item, seed in zip(items, seeds, strict=True):
                if seed and self.varies(item):
                    held = self._atom(item, trail)
                    trail.steps.append(partial(self.pull, held, held, seed))

    def _atom(self, value: tree.Expression, trail: Trail) -> tree.Expression:
        """`value` as a constant, a variable or a part of one, which costs little to read again."""
        if isinstance(value, tree.Literal | tree.Read | tree.This):
            return value
        if isinstance(value, tree.Operation) and value.form.python == "v":
            return self._atom(value.operands[0], trail)
        if isinstance(value, tree.Entry | tree.Slice | tree.Member | tree.ProcedureValue | tree.Steps):
            return self._flat(value, trail)
        return self._hold(value, trail)

    def _flat(self, value: tree.Expression, trail: Trail) -> tree.Expression:
        """`value` with atoms for operands."""
        if isinstance(value, tree.Choice):
            return with_operands(value, [self._atom(value.operands[0], trail), *value.operands[1:]])
        if isinstance(value, tree.Entry) and isinstance(kind := value.operands[0].kind, TupleKind):
            if (place := integer_value(value.operands[1])) and self.varies(value):
                return self._items(value.operands[0], len(kind.items), trail)[place - 1]
        if isinstance(value, tree.Reduce):
            value = with_operands(value, [self._atom(value.operands[0], trail), value.operands[1]])
            return self._product(value, trail) if value.operator == "Π" else value
        if isinstance(value, tree.Operation) and value.form.python == "v":
            return self._atom(value, trail)
        return with_operands(value, [self._atom(operand, trail) for operand in value.operands])

    def _product(self, reduce: tree.Reduce, trail: Trail) -> tree.Expression:
        """As a loop, since dividing the whole by each factor would fail where one is zero."""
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

    def _save(self, statement: tree.Statement, trail: Trail) -> None:
        """Keeps what `statement` is about to overwrite."""
        for variable, (value, keeps_shape) in self._overwritten(statement).items():
            old = temporary(statement.span, f"old_{variable.name}", variable.kind)
            trail.code.append(assign(old, value))
            trail.steps.append(partial(self._restore, variable, old, keeps_shape))

    def _overwritten(self, statement: tree.Statement) -> dict[Variable, tuple[tree.Expression, bool]]:
        """How to keep each variable that `statement` changes, and whether only its entries change."""
        span, parts = statement.span, altered([statement])
        reshaped = [*rebound([statement]), *resized([statement])]
        reads = {variable: read(span, variable) for variable in (*reshaped, *parts)}
        self.saved |= dict.fromkeys(reads)
        return {
            variable: (
                self.algebra.apply(span, "copy", old) if variable in parts else old,
                variable not in reshaped,
            )
            for variable, old in reads.items()
        }

    def _restore(self, variable: Variable, old: tree.Expression, keeps_shape: bool, out: tree.Block) -> None:
        out.append(assign(read(old.span, variable), old))
        if keeps_shape:
            self.keeping_shape.add(out[-1])

    def _assign(self, target: tree.Expression, value: tree.Expression, trail: Trail) -> None:
        if isinstance(target, tree.Pack):
            for place, item in zip(
                target.operands, self._items(value, len(target.operands), trail), strict=True
            ):
                self._assign(place, item, trail)
        elif not isinstance(target, tree.Read):
            self._store(target, value, trail)
        elif self._accumulates(target, value):
            change = self._atom(value.operands[1], trail)
            self._accumulate(target, with_operands(value, [target, change]), trail)
        else:
            if self.varies(value):
                is_circular = target.variable in variables_in([value])
                value = (
                    self._hold(value, trail, f"new_{target.variable.name}")
                    if is_circular
                    else self._flat(value, trail)
                )
            self._save(assign(target, value), trail)
            self._define(target, value, trail)

    def _accumulates(self, target: tree.Read, value: tree.Expression) -> bool:
        if not isinstance(value, tree.Operation) or value.form.python != "a + b" or not is_number(value.kind):
            return False
        old, change = value.operands
        return local(old) is target.variable and target.variable not in variables_in([change])

    def _accumulate(self, target: tree.Read, total: tree.Expression, trail: Trail) -> None:
        """After `x ← x + e`, the adjoint of x carries on as it is."""

        def back(out: tree.Block) -> None:
            if target.variable in self.adjoints.started:
                self.pull(total.operands[1], total.operands[1], self.adjoints.of(target), out)

        self._save(statement := assign(target, total), trail)
        trail.code.append(statement)
        trail.steps.append(back)

    def _items(self, value: tree.Expression, count: int, trail: Trail) -> list[tree.Read]:
        """A variable for each item of a tuple, or each entry of an array."""
        if isinstance(value, tree.Pack):
            return [self._hold(item, trail) for item in value.operands]
        span, is_tuple = value.span, isinstance(value.kind, TupleKind)
        kinds = getattr(value.kind, "items", None) or [element_of(self.algebra, value.kind)] * count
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

    def _store(self, target: tree.Expression, value: tree.Expression, trail: Trail) -> None:
        algebra, held = self.algebra, self._hold(value, trail)
        place = self._flat(target, trail)

        def back(out: tree.Block) -> None:
            if local(base(place)) in self.adjoints.started:
                part = self.adjoints.place(place, out)
                self.adjoints.gain(held, part, out)
                if is_array(part.kind) and not isinstance(part, tree.Slice):
                    part = tree.Slice(part.span, part.kind, [part])
                out.append(assign(part, algebra.filled_like(held)))

        trail.steps.append(back)
        self._save(statement := assign(place, held), trail)
        trail.code.append(statement)

    def _append(self, statement: tree.Statement, call: tree.Operation, trail: Trail) -> None:
        array, *added = call.operands
        if self.varies(array):
            if call.form.python != "A.append(x)" or not isinstance(array, tree.Read):
                raise no_derivative(call)
            held = self._hold(self._checked(added[0]), trail)
            statement = tree.Evaluate(call.span, with_operands(call, [array, held]))
            trail.steps.append(partial(self._unappend, array, held))
        self._save(statement, trail)
        trail.code.append(statement)

    def _unappend(self, array: tree.Read, added: tree.Read, out: tree.Block) -> None:
        if array.variable in self.adjoints.started:
            adjoint, (first, last, _) = self.adjoints.of(array), self.algebra.indices(array).operands
            self.adjoints.gain(added, entry(adjoint, self.algebra.plus(last, 1)), out)
            out.append(assign(adjoint, tree.Slice(array.span, adjoint.kind, [adjoint, first, last])))

    def _branch(self, statement: tree.If, trail: Trail) -> None:
        taken = self._hold(statement.condition, trail, "taken")
        sides = [Trail([]), Trail([])]
        for block, side in zip(statement.blocks(), sides, strict=True):
            self.forward(block, side)
        trail.code.append(tree.If(statement.span, taken, *(side.code for side in sides)))
        trail.steps.append(
            lambda out: out.append(self.adjoints.branch(taken, *(side.back for side in sides)))
        )

    def _loop(self, loop: tree.Loop, trail: Trail) -> None:
        span, algebra = loop.span, self.algebra
        if isinstance(loop, tree.For):
            loop = self._with_fixed_items(loop, trail)
        self._save(loop, trail)
        notes: tree.Block = []
        if backwards := _reversed_count(loop):
            counter, count = backwards
            overwritten = self._overwritten(changed(loop, target=literal(span, None)))
        else:
            turns, one = temporary(span, "turns", INTEGER), literal(span, 1)
            counter, count = temporary(span, "turn", INTEGER), tree.Steps(span, INTEGER, [one, turns, one])
            overwritten = self._overwritten(loop)
            trail.code.append(assign(turns, literal(span, 0)))
            notes.append(assign(turns, algebra.plus(turns, 1)))
        recall: tree.Block = []
        for variable, (value, keeps_shape) in overwritten.items():
            history = temporary(span, f"{variable.name}_history", algebra.fresh(Shape.ARRAY, variable.kind))
            trail.code.append(assign(history, tree.Display(span, history.kind, [])))
            notes.append(tree.Evaluate(span, algebra.apply(span, "append", history, value)))
            self._restore(variable, algebra.apply(span, "pop", history), keeps_shape, recall)
        trail.code.append(changed(loop, body=notes + loop.body))

        def forget_counter() -> None:
            for place in tree.written_places(loop):
                if isinstance(place, tree.Read):
                    self.adjoints.take(place)

        def turn(out: tree.Block) -> None:
            self.sweep(nested(loop.body), [], out)
            forget_counter()

        def back(out: tree.Block) -> None:
            forget_counter()
            body = self.adjoints.repeated(span, turn, out)
            out.append(tree.For(span, recall + body, counter, count))

        trail.steps.append(back)

    def _with_fixed_items(self, loop: tree.For, trail: Trail) -> tree.For:
        """The same loop, as a count between bounds that it cannot change if it walks over anything active."""
        if self.varies(loop.items):
            items = (
                loop.items if isinstance(loop.items, tree.Steps) else self._hold(loop.items, trail, "items")
            )
            if set(altered(loop.body)) & set(variables_in([loop.items])):
                raise fault("∇ cannot go through a loop that changes what it walks over", loop.items.span)
            place, places = self.places_of(items)
            loop = tree.For(loop.span, [assign(loop.target, entry(items, place)), *loop.body], place, places)
        elif self.varies(loop.target) and not isinstance(loop.items, tree.Steps):
            member = temporary(loop.span, "member", element_of(self.algebra, loop.items.kind))
            loop = tree.For(loop.span, [assign(loop.target, member), *loop.body], member, loop.items)
        if not isinstance(loop.items, tree.Steps):
            return loop
        bounds = [
            b if isinstance(b, tree.Literal) else self._hold(b, trail, "bound") for b in loop.items.operands
        ]
        return changed(loop, items=with_operands(loop.items, bounds))


def _reversed_count(loop: tree.Loop) -> tuple[tree.Expression, tree.Steps] | None:
    """The counter and the way back, if the bounds alone tell which turns were taken."""
    if not isinstance(loop, tree.For) or not isinstance(loop.items, tree.Steps):
        return None
    first, last, step = loop.items.operands
    breaks = any(isinstance(each, tree.Jump) and each.word == "break" for each in tree.statements(loop.body))
    if breaks or not (first.kind is last.kind is INTEGER) or (size := integer_value(step)) not in (1, -1):
        return None
    return loop.target, with_operands(loop.items, [last, first, literal(step.span, -(size or 0))])


def _name_for(value: tree.Expression) -> str:
    match value:
        case tree.Read():
            return value.variable.name
        case tree.Invoke():
            return f"{value.function.name}_value"
        case tree.Reduce():
            return "total"
    return "index" if value.kind is INTEGER else "vector" if is_array(value.kind) else "value"
