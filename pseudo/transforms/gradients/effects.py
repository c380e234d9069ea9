"""Finds what would make a second evaluation differ from the first, since a gradient evaluates again."""

from collections.abc import Iterator, Mapping

from pseudo.catalogue import words
from pseudo.core import tree
from pseudo.core.program import Function
from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.transforms.pointers import Pointers
from pseudo.transforms.rewriting import base, local


class Effects:
    """A function may write into the arrays that it made, while they have only one name."""

    def __init__(self, outputs: Mapping[Function, int]) -> None:
        """`outputs` has how many arrays each gradient function adds into."""
        self.outputs = outputs
        self._pointers = Pointers()
        self._of_calls: dict[Function, Diagnostic | None] = {}

    def of(self, expression: tree.Expression) -> Diagnostic | None:
        return next(self._in_expression(expression), None)

    def forbid(self, block: tree.Block) -> None:
        self._pointers.follow(block)
        if effect := next(self._in_block(block), None):
            raise PseudoError(effect.amended(detail=words("gradients.runs-again")))

    def _of_call(self, function: Function) -> Diagnostic | None:
        if function not in self._of_calls:
            self._of_calls[function] = None  # A recursive call adds no effect of its own.
            self._pointers.summary(function)
            self._of_calls[function] = next(self._in_block(function.body), None)
        return self._of_calls[function]

    def _in_block(self, block: tree.Block) -> Iterator[Diagnostic]:
        for statement in tree.statements(block):
            for expression in statement.expressions():
                yield from self._in_expression(expression)
            if isinstance(statement, tree.Assign) and statement.in_place:
                yield Diagnostic("gradients.nested", statement.span)
            elif isinstance(statement, tree.Print):
                yield Diagnostic("gradients.print", statement.span)
            for place in tree.written_places(statement):
                if isinstance(place, tree.Entry | tree.Slice):
                    yield from self._of_write(base(place))
                elif not local(place):
                    yield Diagnostic("gradients.outside-write", place.span)

    def _of_write(self, array: tree.Expression) -> Iterator[Diagnostic]:
        if self._pointers.others(array):
            yield Diagnostic("gradients.shared-write", array.span)

    def _in_expression(self, expression: tree.Expression) -> Iterator[Diagnostic]:
        for part in expression.walk():
            match part:
                case tree.Invoke() if self.outputs.get(part.function):
                    yield Diagnostic("gradients.nested", part.span)
                case tree.Invoke() if effect := self._of_call(part.function):
                    yield effect
                case tree.DynamicCall() if not part.method:  # A host gives features, which no weight changes.
                    yield Diagnostic("gradients.unknown-call", part.span)
                case tree.Operation() if part.form.draws:
                    yield Diagnostic("gradients.draw", part.span)
                case tree.Operation() if part.form.mutates:
                    yield from self._of_write(base(part.operands[0]))
                case tree.Operation() if part.form.effect:
                    yield Diagnostic("gradients.effect", part.span, text=part.span.text)
