"""Runs through statements forwards, and then writes the way back through them."""

from functools import partial

from pseudo.core import tree
from pseudo.core.build import assign
from pseudo.core.kinds import TupleKind, is_array, is_number
from pseudo.diagnostics import fault
from pseudo.transforms.gradients.algebra import entry, not_differentiable
from pseudo.transforms.gradients.chain import Seeds, no_derivative
from pseudo.transforms.gradients.flattening import Trail
from pseudo.transforms.gradients.rewinding import Rewinding
from pseudo.transforms.rewriting import (
    base,
    local,
    mutation,
    variables_in,
    with_operands,
)


class Sweep(Rewinding):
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
                case tree.Comment():
                    pass
                case _:
                    raise fault("gradients.statement", statement.span)

    def _checked(self, value: tree.Expression) -> tree.Expression:
        for part in value.walk():
            if tree.is_mutation(part):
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
        if not tree.is_operation(value, "+") or not is_number(value.kind):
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
            if call.form.name != "append" or not isinstance(array, tree.Read):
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
