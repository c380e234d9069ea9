"""Puts back what was overwritten, so that every derivative sees the values that its operation saw.

A loop notes its variables at the start of each turn, and takes the turns again in reverse.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pseudo.core import tree
from pseudo.core.build import assign, integer_value, literal, read, temporary
from pseudo.core.kinds import BOOLEAN, INTEGER, REAL, Shape, is_number, levels, scalar_of
from pseudo.core.program import Variable
from pseudo.diagnostics import fault
from pseudo.library.declaration import element_of
from pseudo.source import Span
from pseudo.transforms.gradients.activity import Activity
from pseudo.transforms.gradients.algebra import entry
from pseudo.transforms.gradients.exits import nested
from pseudo.transforms.gradients.flattening import Flattening, Trail
from pseudo.transforms.rewriting import (
    altered,
    changed,
    rebound,
    resized,
    variables_in,
    with_operands,
)

if TYPE_CHECKING:
    from pseudo.transforms.gradients.functions import GradientFunctions


class Rewinding(Flattening):
    def __init__(self, functions: GradientFunctions, activity: Activity) -> None:
        super().__init__(functions, activity)
        self.saved: dict[Variable, None] = {}
        self.keeping_shape: set[tree.Statement] = set()  # These put back an array's entries, and no more.

    def placeholders(self, span: Span, given: set[Variable]) -> tree.Block:
        """Returns values for the variables that might be saved before they have any."""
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

    def _save(self, statement: tree.Statement, trail: Trail) -> None:
        """Keeps what `statement` is about to overwrite."""
        for variable, (value, keeps_shape) in self._overwritten(statement).items():
            old = temporary(statement.span, f"old_{variable.name}", variable.kind)
            trail.code.append(assign(old, value))
            trail.steps.append(partial(self._restore, variable, old, keeps_shape))

    def _overwritten(self, statement: tree.Statement) -> dict[Variable, tuple[tree.Expression, bool]]:
        """Says how to keep each variable that `statement` changes, and whether only its entries change."""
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
        """Returns the same loop, as a count between fixed bounds if it walks over anything active."""
        if self.varies(loop.items):
            items = (
                loop.items if isinstance(loop.items, tree.Steps) else self._hold(loop.items, trail, "items")
            )
            if set(altered(loop.body)) & set(variables_in([loop.items])):
                raise fault("gradients.loop-changes-items", loop.items.span)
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
    """Returns the counter and the way back, if the bounds alone tell which turns were taken."""
    if not isinstance(loop, tree.For) or not isinstance(loop.items, tree.Steps):
        return None
    first, last, step = loop.items.operands
    breaks = any(isinstance(each, tree.Jump) and each.word == "break" for each in tree.statements(loop.body))
    if breaks or not (first.kind is last.kind is INTEGER) or (size := integer_value(step)) not in (1, -1):
        return None
    return loop.target, with_operands(loop.items, [last, first, literal(step.span, -(size or 0))])
