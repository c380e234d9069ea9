"""Finds what would make a second evaluation differ from the first, since a gradient evaluates again."""

from collections.abc import Mapping
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import Container, Kind, Simple, TextKind, TupleKind
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import fault
from pseudo.source import Span
from pseudo.transforms.rewriting import base, is_fresh, local

_NESTED = "another ∇ by a vector or a matrix"
_OUTSIDE = "do it before the ∇, and pass in the result"


class Effect(NamedTuple):
    what: str
    span: Span
    fix: str = _OUTSIDE


class Summary(NamedTuple):
    effect: Effect | None
    returns_fresh: bool


class Effects:
    def __init__(self, outputs: Mapping[Function, int]) -> None:
        """`outputs` has how many arrays each gradient function adds into."""
        self.outputs = outputs
        self._summaries: dict[Function, Summary] = {}

    def summary(self, function: Function) -> Summary:
        if function not in self._summaries:
            self._summaries[function] = Summary(None, False)
            walk = _Walk(self)
            walk.block(function.body)
            self._summaries[function] = Summary(walk.effect, walk.returns_fresh)
        return self._summaries[function]

    def of(self, expression: tree.Expression) -> Effect | None:
        walk = _Walk(self)
        walk.evaluate(expression)
        return walk.effect

    def forbid(self, block: tree.Block) -> None:
        walk = _Walk(self)
        walk.block(block)
        if effect := walk.effect:
            detail = (
                "A gradient runs parts of the function again, so the function may only compute its result."
            )
            raise fault(f"∇ cannot go through {effect.what}", effect.span, detail, effect.fix)


def _holds_pointers(kind: Kind) -> bool:
    if isinstance(kind, TupleKind):
        return any(map(_holds_pointers, kind.items))
    return kind is Simple.ANY or not isinstance(kind, Simple | TextKind)


class _Walk:
    """Follows one function. It may write into the arrays that it made, while they have only one name."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.effect: Effect | None = None
        self.returns_fresh = True
        self.owned: set[Variable] = set()
        self.lost: set[Variable] = set()  # Those that were not owned at some `break` or `continue`.
        self.made: set[Variable] = set()

    def note(self, what: str, span: Span, fix: str = _OUTSIDE) -> None:
        self.effect = self.effect or Effect(what, span, fix)

    def block(self, block: tree.Block) -> None:
        for statement in block:
            self.statement(statement)

    def statement(self, statement: tree.Statement) -> None:
        for expression in statement.expressions():
            self.evaluate(expression)
        match statement:
            case tree.Assign(in_place=True):
                self.note(_NESTED, statement.span)
            case tree.Assign():
                is_own = self.is_own(statement.value) and len(statement.targets) == 1
                if not is_own:
                    self.share(statement.value)
                for place in tree.written_places(statement):
                    self.write(place, is_own and place in statement.targets, statement.value.kind)
            case tree.If():
                before = self.owned.copy()
                self.block(statement.then)
                after, self.owned = self.owned, before
                self.block(statement.otherwise)
                self.owned &= after
            case tree.Loop():
                self.loop(statement)
            case tree.Jump():
                self.lost |= self.made - self.owned
            case tree.Return(value=tree.Expression() as value):
                self.returns_fresh &= self.is_own(value) or local(value) in self.owned
            case tree.Print():
                self.note("`print`", statement.span, "print outside the function")

    def loop(self, loop: tree.Loop) -> None:
        if isinstance(loop, tree.For):
            if isinstance(loop.items.kind, Container) and _holds_pointers(loop.items.kind.element):
                self.share(loop.items)
            for place in tree.places(loop.target):
                self.write(place, False, place.kind)
        before = None
        while before != self.owned:
            before = self.owned.copy()
            self.block(loop.body)
            self.owned = (self.owned & before) - self.lost

    def write(self, place: tree.Expression, is_own: bool, kind: Kind) -> None:
        if variable := local(place):
            self.made.add(variable)
            (self.owned.add if is_own else self.owned.discard)(variable)
        elif isinstance(place, tree.Entry | tree.Slice):
            self.alter(base(place))
            stored = kind.element if isinstance(place, tree.Slice) and isinstance(kind, Container) else kind
            if _holds_pointers(stored) and not is_own:
                self.owned.discard(local(base(place)))
        else:
            self.note("a write to a global variable or a field", place.span, "use a local variable")

    def alter(self, array: tree.Expression) -> None:
        if local(array) not in self.owned:
            fix = "write into a `copy` of it, or into an array that this function makes"
            self.note("a write to an array that has another name too", array.span, fix)

    def is_own(self, value: tree.Expression) -> bool:
        if isinstance(value, tree.Invoke):
            return self.effects.summary(value.function).returns_fresh
        if isinstance(value, tree.Display):
            return all(self.is_own(item) or not _holds_pointers(item.kind) for item in value.operands)
        if isinstance(value, tree.Slice | tree.Reduce) and isinstance(value.kind, Container):
            return not _holds_pointers(value.kind.element) and not getattr(value, "borrowed", False)
        return is_fresh(value)

    def share(self, value: tree.Expression) -> None:
        """`value` is kept somewhere, so whatever it may point into has another name now."""
        if _holds_pointers(value.kind) and not self.is_own(value):
            self.owned.discard(local(value))
            for operand in value.operands:
                self.share(operand)

    def evaluate(self, expression: tree.Expression) -> None:
        for part in expression.walk():
            if isinstance(part, tree.Invoke) and self.effects.outputs.get(part.function):
                self.note(_NESTED, part.span)
            elif isinstance(part, tree.Invoke):
                self.effect = self.effect or self.effects.summary(part.function).effect
            elif isinstance(part, tree.DynamicCall):
                self.note("a call of something that is not known before the run", part.span)
            elif isinstance(part, tree.Operation) and "rng" in part.form.python:
                self.note("a random draw", part.span, "draw the number before the ∇, and pass it in")
            elif isinstance(part, tree.Operation) and part.form.mutates:
                array, *added = part.operands
                self.alter(base(array))
                for value in added:
                    self.share(value)
                    if _holds_pointers(value.kind) and not self.is_own(value):
                        self.owned.discard(local(base(array)))
            elif isinstance(part, tree.Operation) and part.form.effect:
                self.note(f"`{part.span.text}`", part.span)
