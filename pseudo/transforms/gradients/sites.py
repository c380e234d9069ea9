"""Each place where ∇ is written becomes statements that add the gradient into an array."""

from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import assign, clone, compare, literal, read, temporary
from pseudo.core.gradients import Gradient, Unsettled
from pseudo.core.kinds import REAL, Trait, is_array, is_ndarray, is_number, levels
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import fault
from pseudo.transforms.gradients.activity import Activity
from pseudo.transforms.gradients.chain import no_derivative
from pseudo.transforms.gradients.functions import GradientFunctions
from pseudo.transforms.gradients.sweep import Sweep
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.loops import as_loop
from pseudo.transforms.rewriting import local, mentioned, rebuilt, substituted, variables_in


class Term(NamedTuple):
    """A term is a number times a gradient."""

    factor: tree.Expression
    gradient: Gradient


class Sites(Hoister):
    def __init__(self, functions: GradientFunctions) -> None:
        super().__init__()
        self.functions = functions
        self.algebra = functions.algebra

    def wants(self, expression: tree.Expression) -> bool:
        return isinstance(expression, Gradient | Unsettled)

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        if not (isinstance(statement, tree.Assign) and self._update(statement, out)):
            super().statement(statement, out)

    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        if isinstance(expression, tree.Reduce):
            return as_loop(self, self.algebra, expression, out)
        if not isinstance(expression, Gradient):
            out.append(tree.failure("faults.gradient-left-out", expression.span))
            return literal(expression.span, 0.0)
        span, point = expression.span, self._point(expression, out)
        result = temporary(span, "gradient", self.algebra.adjoint_kind(point))
        code = self._code(Term(literal(span, 1.0), expression), result, out)
        if not is_array(point.kind):
            out += code
            return result
        out += [assign(result, self._zeros(point)), *code]
        if is_ndarray(expression.kind):
            return result
        stored = self.algebra.operate(span, "⊙", literal(span, 1.0), result)
        stored.kind = expression.kind
        return stored

    def _point(self, gradient: Gradient, out: tree.Block) -> tree.Read:
        point, variable = gradient.operands[0], read(gradient.operands[0].span, gradient.variable)
        if gradient.is_named and isinstance(point, tree.Read | tree.Member) and point.variable.unit:
            self._forbid_other_uses(gradient, point.variable)
        if local(point) is not gradient.variable:
            self.statement(assign(variable, point), out)
        return variable

    def _forbid_other_uses(self, gradient: Gradient, shared: Variable) -> None:
        graph = self.functions.graph
        reached: list[Function] = list(graph.called_in([tree.Evaluate(gradient.span, gradient)]))
        for function in reached:
            reached += [each for each in dict.fromkeys(graph.called_in(function.body)) if each not in reached]
            for part in tree.expressions(function.body):
                if isinstance(part, tree.Read | tree.Member) and part.variable is shared:
                    raise fault(
                        "gradients.not-an-argument", part.span, name=shared.name, function=function.name
                    )

    def _zeros(self, point: tree.Expression) -> tree.Expression:
        zeros, arrays = self.algebra.filled_like(point), levels(point.kind)
        if len(arrays) == 2 and arrays[0].has(Trait.RAGGED):
            # Transposing refuses rows of different lengths.
            columns = self.algebra.apply(point.span, "transpose", self.algebra.real(point))
            zeros.operands[3] = self.algebra.apply(point.span, "length", columns)
        return clone(zeros)

    def _code(self, term: Term, result: tree.Read, out: tree.Block, *fixed: Variable) -> tree.Block:
        """Writes the code that adds `term` into the array `result`, or assigns it to the number."""
        gradient, functions = term.gradient, self.functions
        span, variable = gradient.span, gradient.variable
        activity = Activity([variable], functions.activities)
        body = self._evaluated_once(clone(gradient.operands[1]), variable, out)
        block = Sites(functions).block([tree.Return(span, body)])
        functions.effects.forbid(block)
        activity.spread(block)
        if not activity.varies(block[-1].expressions()[0]) and activity.jump:
            raise no_derivative(activity.jump)
        sweep, seed = Sweep(functions, activity), temporary(span, "scale", REAL)
        code: tree.Block = [assign(seed, self.algebra.real(term.factor))]
        if is_array(result.kind):
            sweep.adjoints.give(variable, result.variable)
        sweep.sweep(
            block, [code[0].expressions()[0] if isinstance(term.factor, tree.Literal) else seed], code
        )
        if not is_array(result.kind):
            sweep.adjoints.start(span, [variable], code)
            code.append(assign(result, sweep.adjoints.of(read(span, variable))))
        code = sweep.placeholders(span, set()) + code
        return functions.tidy(sweep, code, [result.variable], fixed)

    def _evaluated_once(self, value: tree.Expression, variable: Variable, out: tree.Block) -> tree.Expression:
        """Moves out an argument such as `Choose(π, S)`, which must not be run again."""
        if isinstance(value, tree.Choice | tree.Logical | tree.Reduce | Gradient):
            return value
        if self.functions.effects.of(value) and variable not in variables_in([value]):
            held = temporary(value.span, "argument", value.kind)
            self.statement(assign(held, value), out)
            return held
        value.operands = [self._evaluated_once(operand, variable, out) for operand in value.operands]
        return value

    def _update(self, statement: tree.Assign, out: tree.Block) -> bool:
        """`y ← e + c∇f` becomes `y ← e`, and code that adds into y and touches only the entries it must."""
        target, value = statement.targets[0], statement.value
        variable = local(target)
        if not variable or len(statement.targets) > 1 or not is_ndarray(target.kind):
            return False
        start, term = self._split(value)
        if not term or self.functions.effects.of(value):
            return False
        if sum(isinstance(part, Gradient) for part in value.walk()) > 1:
            return False
        in_place = start is not None and local(start) is variable is local(term.gradient.operands[0])
        if start and not in_place and len(levels(target.kind)) > 1:
            return False
        span, algebra, point = statement.span, self.algebra, self._point(term.gradient, out)
        result = temporary(span, "gradient", algebra.adjoint_kind(point))
        code = self._code(term, result, out, variable)
        adding = next((k for k, each in enumerate(code) if result.variable in mentioned([each])), len(code))
        if variable in mentioned(code[adding:]) or (start and point.variable is variable and not in_place):
            total = algebra.apply(span, "+", start, result) if start else result
            out += [assign(result, self._zeros(point)), *code, _assignment(statement, total)]
            return True
        if start is None:
            first = self._zeros(point)
        elif isinstance(start, tree.Elementwise) and is_ndarray(start.kind):
            first = start
        else:
            first = algebra.apply(span, "copy", start) if is_ndarray(start.kind) else algebra.real(start)
        out += [*code[:adding], _assignment(statement, first)]
        if start and not in_place:
            out.append(self._same_length(target, point))
        out += [
            rebuilt(each, lambda part: substituted(part, {result.variable: target})) for each in code[adding:]
        ]
        return True

    def _same_length(self, a: tree.Expression, b: tree.Expression) -> tree.Statement:
        span = a.span
        first, second = (self.algebra.apply(span, "length", each) for each in (a, b))
        failure = tree.failure("faults.gradient-length", span)
        return tree.If(span, compare(first, "≠", second), [failure], [])

    def _split(self, value: tree.Expression) -> tuple[tree.Expression | None, Term | None]:
        """Returns the e and the c∇f of `e + c∇f`."""
        if tree.is_elementwise(value, "+", "-"):
            left, right = value.operands
            if is_array(left.kind) and (term := self._term(right)):
                if value.form.name == "-":
                    term = term._replace(factor=self.algebra.apply(value.span, "negate", term.factor))
                return left, term
            if is_array(right.kind) and value.form.name == "+":
                return right, self._term(left)
        return None, self._term(value)

    def _term(self, value: tree.Expression) -> Term | None:
        if isinstance(value, Gradient):
            return Term(literal(value.span, 1.0), value) if is_array(value.kind) else None
        if not tree.is_elementwise(value, *tree.PRODUCTS, "/", "negate"):
            return None
        name = "⊙" if value.form.name in tree.PRODUCTS else value.form.name
        arrays = [operand for operand in value.operands if not is_number(operand.kind)]
        if len(arrays) > 1 or (name == "/" and arrays[0] is not value.operands[0]):
            return None
        if not (term := self._term(arrays[0])):
            return None
        factors = (term.factor if operand is arrays[0] else operand for operand in value.operands)
        return term._replace(factor=self.algebra.apply(value.span, name, *factors))


def _assignment(statement: tree.Assign, value: tree.Expression) -> tree.Assign:
    statement.value = clone(value)
    return statement
