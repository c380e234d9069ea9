"""Writes the gradient function of each procedure that a ∇ reaches."""

from collections.abc import Iterable
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import assign, clone, read
from pseudo.core.kinds import NIL, TupleKind, is_array
from pseudo.core.program import Function, Variable
from pseudo.diagnostics import fault
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.gradients.activity import Activity, Positions
from pseudo.transforms.gradients.algebra import Algebra
from pseudo.transforms.gradients.chain import Seeds, packed
from pseudo.transforms.gradients.effects import Effects
from pseudo.transforms.gradients.exits import nested
from pseudo.transforms.gradients.inlining import Inliner
from pseudo.transforms.gradients.pruning import Pruner
from pseudo.transforms.gradients.sweep import Sweep
from pseudo.transforms.gradients.tuples import with_items_apart
from pseudo.transforms.returns import with_returns_outside_loops
from pseudo.transforms.rewriting import altered, local, mentioned, rebound, rebuilt


class GradientFunction(NamedTuple):
    """It adds the gradient by each active array into an output, and returns that by each active number."""

    function: Function
    takes: list[int]  # Which it needs of the original's arguments, then the seeds, then the outputs.


class GradientFunctions:
    def __init__(self, graph: CallGraph) -> None:
        self.graph = graph
        self.algebra = Algebra()
        self.activities: dict[tuple[Function, Positions], Activity] = {}
        self._made: dict[tuple[Function, Positions, tuple[bool, ...]], GradientFunction] = {}
        self._output_counts: dict[Function, int] = {}
        self.effects = Effects(self._output_counts)

    def gradient(self, call: tree.Invoke, positions: Positions, seeded: tuple[bool, ...]) -> GradientFunction:
        """Returns the gradient function for a call. `seeded` says which items of the result matter."""
        original = call.function
        if cycle := self.graph.cycles.get(original):
            calls = (part for part in tree.expressions(original.body) if isinstance(part, tree.Invoke))
            span = next(each.span for each in calls if each.function in cycle)
            raise fault("gradients.recursion", span, name=original.name)
        if (key := (original, positions, seeded)) not in self._made:
            self._made[key] = self._write(call, positions, seeded)
        return self._made[key]

    def _write(self, call: tree.Invoke, positions: Positions, seeded: tuple[bool, ...]) -> GradientFunction:
        original, algebra = call.function, self.algebra
        span, parameters, body = (
            original.span,
            list(original.parameters),
            with_returns_outside_loops(original),
        )
        for place in positions:
            # An argument's adjoint is the caller's, and must not be lost when the variable is assigned.
            if (variable := parameters[place]) in rebound(body) and is_array(variable.kind):
                parameters[place] = Variable(f"given_{variable.name}", variable.kind, temporary=True)
                body.insert(0, assign(read(span, variable), read(span, parameters[place])))
        active = [read(call.arguments[place].span, parameters[place]) for place in positions]
        activity = Activity((each.variable for each in active), self.activities)
        activity.spread(body)
        body = with_items_apart(body, activity.active - set(parameters))
        activity.spread(body)
        sweep = Sweep(self, activity)
        kinds = original.result.items if isinstance(original.result, TupleKind) else [original.result]
        seeds: Seeds = [
            read(
                span,
                Variable("seed", algebra.adjoint_kind(tree.Expression(call.span, kind, [])), temporary=True),
            )
            if is_seeded
            else None
            for kind, is_seeded in zip(kinds, seeded, strict=True)
        ]
        outputs = [sweep.adjoints.of(each).variable for each in active if is_array(each.kind)]
        for each in active:
            if is_array(each.kind):
                sweep.adjoints.give(each.variable, sweep.adjoints.of(each).variable)
        code: tree.Block = []
        sweep.sweep(nested(body), seeds, code)
        numbers = [each for each in active if not is_array(each.kind)]
        sweep.adjoints.start(span, (each.variable for each in numbers), code)
        result = packed([sweep.adjoints.of(each) for each in numbers]) if numbers else None
        code += [tree.Return(span, result)] if result else []
        code = self.tidy(sweep, sweep.placeholders(span, set(parameters)) + code, outputs)
        offered = [*parameters, *filter(None, (local(seed) for seed in seeds if seed)), *outputs]
        used = {*mentioned(code), *outputs}
        takes = [place for place, variable in enumerate(offered) if variable in used]
        # It shares its procedure with the original, so that a call can reach it through the same value.
        function = Function(f"gradient_of_{original.name}", span, original.unit, original.procedure)
        function.parameters = [offered[place] for place in takes]
        function.body = code or [tree.Return(span, None)]
        function.comments = [_description(original, active)]
        function.result, function.returns_value = (result.kind, True) if result else (NIL, False)
        function.may_return_nothing = not result
        self._output_counts[function] = len(outputs)
        return GradientFunction(function, takes)

    def tidy(
        self, sweep: Sweep, code: tree.Block, results: list[Variable], fixed: Iterable[Variable] = ()
    ) -> tree.Block:
        views = sweep.adjoints.views

        def added_into(block: tree.Block) -> list[Variable]:
            places = [
                s.targets[0] for s in tree.statements(block) if isinstance(s, tree.Assign) and s.in_place
            ]
            for part in tree.expressions(block):
                if isinstance(part, tree.Invoke) and (count := self._output_counts.get(part.function)):
                    places += part.operands[-count:]
                elif tree.is_mutation(part):
                    places.append(part.operands[0])
            return list(filter(None, map(local, places)))

        def written_into(block: tree.Block) -> list[Variable]:
            arrays = added_into(block) + altered(block)
            return arrays + [views[array] for array in arrays if array in views]

        def adds(statement: tree.Statement) -> bool:
            return not {*views, *sweep.adjoints.variables.values()}.isdisjoint(added_into([statement]))

        code = Pruner(sweep.keeping_shape, adds).prune(code, results)
        code = [rebuilt(statement, clone) for statement in code]
        return Inliner(written_into, {*results, *fixed}).inline(code)


def _description(original: Function, active: list[tree.Read]) -> str:
    arrays = [each.variable.name.removeprefix("given_") for each in active if is_array(each.kind)]
    numbers = [each.variable.name for each in active if not is_array(each.kind)]
    gradient = f"seed times the gradient of {original.name} by"
    sentences = []
    if arrays:
        last = "last arguments" if len(arrays) > 1 else "last argument"
        sentences.append(f"Adds {gradient} {' and '.join(arrays)} into the {last}.")
    if numbers:
        sentences.append(f"Returns {gradient} {' and '.join(numbers)}.")
    return " ".join(sentences)
