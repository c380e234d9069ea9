"""Manages the *adjoints*: the variables that gather the gradient with respect to each active variable."""

from collections.abc import Callable, Iterable

from pseudo.core import tree
from pseudo.core.build import assign, read, temporary
from pseudo.core.kinds import Container, is_array, levels
from pseudo.core.program import Variable
from pseudo.source import Span
from pseudo.transforms.gradients.algebra import Algebra, entry, not_differentiable
from pseudo.transforms.pointers import makes_container
from pseudo.transforms.rewriting import base, local, with_operands


class Adjoints:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.variables: dict[Variable, Variable] = {}
        # The variables whose adjoints have a value at this point of the way back. The others' are zero.
        self.started: dict[Variable, None] = {}
        self.outputs: set[Variable] = set()  # Adjoints that belong to the caller.
        self.views: dict[Variable, Variable] = {}  # Each name for a part of an adjoint, and that adjoint.

    def of(self, value: tree.Read) -> tree.Read:
        variable = value.variable
        if variable not in self.variables:
            kind = self.algebra.adjoint_kind(value)
            self.variables[variable] = Variable(f"d_{variable.name}", kind, temporary=True)
        return read(value.span, self.variables[variable])

    def give(self, variable: Variable, output: Variable) -> None:
        self.variables[variable] = output
        self.started[variable] = None
        self.outputs.add(output)

    def start(self, span: Span, variables: Iterable[Variable], out: tree.Block) -> None:
        for variable in variables:
            if variable not in self.started:
                self.started[variable] = None
                value = read(span, variable)
                out.append(assign(self.of(value), self.algebra.filled_like(value)))

    def take(self, value: tree.Read) -> tree.Read | None:
        """Returns the adjoint of a value at the line that made it, before which it counts for nothing."""
        if value.variable not in self.started:
            return None
        del self.started[value.variable]
        return self.of(value)

    def branch(self, test: tree.Expression, *sides: Callable[[tree.Block], object]) -> tree.If:
        """Returns an `if` whose sides these write, after which the same adjoints have values either way."""
        before, blocks, ends = self.started, list[tree.Block](), []
        for side in sides:
            self.started = before.copy()
            blocks.append([])
            side(blocks[-1])
            if not (blocks[-1] and isinstance(blocks[-1][-1], tree.Fail)):
                ends.append((blocks[-1], self.started))
        after = {variable: None for _, started in ends for variable in started} if ends else before
        for block, self.started in ends:
            self.start(test.span, after, block)
        self.started = after
        return tree.If(test.span, test, *blocks)

    def repeated(self, span: Span, turn: Callable[[tree.Block], object], out: tree.Block) -> tree.Block:
        """Returns the body of a loop that `turn` writes. The adjoints that it adds to start in `out`."""
        while True:
            before, body = self.started.copy(), tree.Block()
            turn(body)
            if self.started.keys() <= before.keys():
                self.start(span, before, body)
                return body
            gained, self.started = self.started, before
            self.start(span, gained, out)

    def place(self, value: tree.Expression, out: tree.Block) -> tree.Expression:
        """Returns the part of an adjoint that matches a variable, or an entry or subarray of one."""
        if isinstance(value, tree.Read):
            self.start(value.span, [value.variable], out)
            return self.of(value)
        if not is_array(value.operands[0].kind):
            raise not_differentiable(value.operands[0])
        whole, rest = self.place(value.operands[0], out), value.operands[1:]
        if isinstance(value, tree.Entry):
            return entry(whole, rest[0])
        assert isinstance(whole.kind, Container)
        kind = Container(whole.kind.store, levels(self.algebra.adjoint_kind(value))[0].first)
        return tree.Slice(value.span, kind, [whole, *rest], borrowed=True) if rest else whole

    def view(self, value: tree.Expression, out: tree.Block) -> tree.Read:
        """Returns a variable through which to add into the adjoint of an array."""
        place = self.place(value, out)
        if isinstance(place, tree.Read):
            return place
        view, whole = temporary(value.span, "d_part", place.kind), local(base(place))
        assert whole
        self.views[view.variable] = whole
        out.append(assign(view, place))
        return view

    def gain(self, value: tree.Expression, amount: tree.Expression, out: tree.Block) -> None:
        """Adds to the adjoint of a place. A number added to an array is added to every entry."""
        algebra, span = self.algebra, amount.span
        if is_array(amount.kind) and not is_array(value.kind):
            amount = algebra.apply(span, "sum", algebra.real(amount))
        elif is_array(amount.kind):
            amount = self._numbered_like(value, algebra.real(amount))
        if isinstance(value, tree.Read) and value.variable not in self.started:
            self.started[value.variable] = None
            if not is_array(amount.kind):
                amount = algebra.filled_like(value, amount)
            elif not makes_container(amount):
                amount = algebra.apply(span, "copy", amount)
            out.append(assign(self.of(value), amount))
            return
        place = self.view(value, out) if is_array(value.kind) else self.place(value, out)
        total = algebra.apply(span, "+", place, amount)
        if total is not place:
            out.append(tree.Assign(span, [place], total, in_place=is_array(value.kind)))

    def _numbered_like(self, model: tree.Expression, amount: tree.Expression) -> tree.Expression:
        kind = self.algebra.adjoint_kind(model)
        if [array.first for array in levels(kind)] == [array.first for array in levels(amount.kind)]:
            return amount
        amount = with_operands(amount, amount.operands)
        amount.kind = kind
        return amount
