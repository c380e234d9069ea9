"""Leaves only counted loops for Numba: big operators, walks and vector arithmetic become statements."""

from collections.abc import Iterable

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.build import assign, clone, compare, literal, temporary
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NEVER,
    NUMBER,
    OBJECT,
    SYMBOL,
    Kind,
    TupleKind,
    is_array,
    is_ndarray,
    is_set,
    is_table,
    levels,
)
from pseudo.core.lattice import Lattice
from pseudo.core.program import Program
from pseudo.engines.native.layouts import unsupported
from pseudo.engines.native.operations import template_of
from pseudo.engines.native.places import as_array
from pseudo.library import BUILTINS
from pseudo.library.declaration import Form, element_of
from pseudo.lowering import python
from pseudo.lowering.arrays import may_be_unset
from pseudo.transforms import flow, ownership
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.hoisting import Hoister, negated
from pseudo.transforms.loops import as_loop

_WITHIN = Form("a: number, b: number, c: number", BOOLEAN, "within", "within(site, a, b, c)")
_ALL_KNOWN = Form("a: array", NEVER, "all_known", "all_known(site, a)", gives_value=False)
# A set is walked in order, or as it was built if its members have none.
_IN_ORDER = (
    BUILTINS["values"]
    .forms[0]
    ._replace(native="sort(listed(site, result, key_list(at(site, T))), strings)", native_takes="set")
)
_AS_BUILT = _IN_ORDER._replace(native="listed(site, result, key_list(T))")


def prepare_for_numba(program: Program) -> None:
    graph = CallGraph(program)
    for function in program.functions:
        flattener = _Flattener(graph)
        flattener.copy_what_python_would(function.body)
        function.body = flattener.with_counted_loops(flattener.block(function.body))
    ownership.annotate(program, every_update=True)
    for function in program.functions:
        flow.annotate(function)


class _Flattener(Hoister):
    def __init__(self, graph: CallGraph) -> None:
        super().__init__()
        self.graph = graph
        self.build = TreeBuilder(Lattice(), [])
        self._settled: set[tree.Expression] = set()

    def copy_what_python_would(self, block: tree.Block) -> None:
        """A table or a set becomes an array, and a part of a list is no view where that could show."""
        for statement in tree.statements(block):
            parts = [part for each in statement.expressions() for part in each.walk()]
            for part in parts:
                if isinstance(part, tree.Slice) and len(part.operands) > 1 and not is_ndarray(part.kind):
                    part.borrowed &= not self._may_change(parts, part.kind)
                if isinstance(part, tree.Operation):
                    self._list_operands(part)

    def _list_operands(self, node: tree.Operation) -> None:
        if node.form in BUILTINS["values"].forms:
            node.form = _form_for_values(node)
            return
        for place, (operand, pattern) in enumerate(zip(node.operands, node.form.patterns, strict=True)):
            takes_sets = node.form.native_patterns[place] in ("members", "set")
            is_listed = is_table(operand.kind) or (is_set(operand.kind) and not takes_sets)
            if pattern in ("entries", "numbers") and is_listed:
                node.operands[place] = self._values(operand)

    def _values(self, table: tree.Expression) -> tree.Expression:
        values = self.build.operate(table.span, "values", table)
        assert isinstance(values, tree.Operation)
        values.form = _form_for_values(values)
        return values

    def _may_change(self, parts: Iterable[tree.Expression], kind: Kind) -> bool:
        return any(
            (isinstance(part, tree.Operation) and part.form.mutates)
            or any(self.graph.may_write(self.graph.called_by(part), rows) for rows in levels(kind))
            for part in parts
        )

    def wants(self, expression: tree.Expression) -> bool:
        if isinstance(expression, tree.Operation):
            return _walks_an_array(expression) or bool(_repeated_operands(expression))
        if isinstance(expression, tree.DynamicCall):
            return not all(map(_is_a_place, expression.operands))
        if isinstance(expression, tree.Steps):
            return not isinstance(expression.operands[2], tree.Literal) and tree.has_effects(expression)
        return isinstance(expression, tree.Reduce | tree.Elementwise) and expression not in self._settled

    def statement(self, statement: tree.Statement, out: tree.Block) -> None:
        if isinstance(statement, tree.Assign) and isinstance(statement.value, tree.Elementwise):
            (target, *others) = statement.targets
            if isinstance(target, tree.Read) and not others and not target.variable.unit:
                self.mark(statement.value)
                self._settle(statement.value, tree.has_effects(statement.value), out)
        if isinstance(statement, tree.Assign) and isinstance(pack := statement.targets[0], tree.Pack):
            statement.value = self._unpacked(statement.value, len(pack.operands), out)
        super().statement(statement, out)

    def _unpacked(self, value: tree.Expression, count: int, out: tree.Block) -> tree.Expression:
        """Splits a tuple or an array into its items."""
        if isinstance(value, tree.Pack) or not (isinstance(value.kind, TupleKind) or is_array(value.kind)):
            return value
        self.mark(value)
        span, held = value.span, self.hold(self.value(value, out), out, "group")
        kinds = value.kind.items if isinstance(value.kind, TupleKind) else (value.kind.element,) * count
        if is_array(value.kind):
            size = self.build.operate(span, "length", clone(held))
            wrong = tree.failure("faults.names-and-values", span, names=count, values=clone(size))
            out.append(tree.If(span, compare(size, "≠", literal(span, count)), [wrong], []))
        first = self.build.first_index(clone(held)) if is_array(value.kind) else literal(span, 1)
        items = [
            tree.Entry(span, kind, [clone(held), self.build.plus(clone(first), k)])
            for k, kind in enumerate(kinds)
        ]
        return tree.Pack(span, TupleKind(kinds), [*items])

    def with_counted_loops(self, block: tree.Block) -> tree.Block:
        result: tree.Block = []
        for statement in block:
            for inner in statement.blocks():
                inner[:] = self.with_counted_loops(inner)
            result += self._counted(statement) if isinstance(statement, tree.For) else [statement]
        return result

    def expand(self, expression: tree.Expression, out: tree.Block) -> tree.Expression:
        span = expression.span
        if isinstance(expression, tree.Reduce):
            return as_loop(self, self.build, expression, out)
        if isinstance(expression, tree.Elementwise):
            self._settle(expression, tree.has_effects(expression), out)
            return self.hold(expression, out, "vector")
        if not (isinstance(expression, tree.Operation) and _walks_an_array(expression)):
            self.operands(expression.operands, out, hold_all=True)
            return expression
        self.operands(expression.operands, out)
        is_reversed = expression.form.native_patterns[-1] == "sought"
        array = expression.operands[0 if is_reversed else -1]
        member = temporary(span, "member", element_of(self.build, array.kind))
        if member.kind is NEVER:
            raise unsupported("native.array-without-entries", span)
        if operator := expression.form.reduces:
            return as_loop(
                self,
                self.build,
                tree.Reduce(span, expression.kind, [array, member], operator, member.variable),
                out,
            )
        sought, found = self.hold(expression.operands[is_reversed], out), temporary(span, "found", BOOLEAN)
        stop: tree.Block = [assign(found, literal(span, True)), tree.Jump(span, "break")]
        test = tree.If(span, compare(clone(member), "=", sought), stop, [])
        out += [assign(found, literal(span, False)), tree.For(span, [test], member, array)]
        return found

    def _settle(
        self,
        node: tree.Elementwise,
        has_effects: bool,
        out: tree.Block,
        later: Iterable[tree.Expression] = (),
    ) -> None:
        """Works out first all that one fused loop will read, and any part that a `later` call may spoil."""
        self._settled.add(node)
        self._marked.discard(node)
        for place, operand in enumerate(node.operands):
            if isinstance(operand, tree.Elementwise):
                after = [*later, *(part for each in node.operands[place + 1 :] for part in each.walk())]
                if has_effects and any(self._may_change(after, part.kind) for part in operand.walk()):
                    self._settle(operand, has_effects, out)
                    node.operands[place] = self.hold(operand, out, "vector")
                else:
                    self._settle(operand, has_effects, out, after if has_effects else ())
            else:
                value = self.value(operand, out)
                node.operands[place] = (
                    self.hold(value, out) if has_effects or not is_array(value.kind) else value
                )

    def _counted(self, loop: tree.For) -> tree.Block:
        items, span = loop.items, loop.span
        if isinstance(items, tree.Steps):
            first, last, step = items.operands
            is_plain = last.kind is INTEGER or (isinstance(step, tree.Literal) and not loop.leaves_counter)
            return [loop] if items.kind is INTEGER and is_plain else self._by_turns(loop, items)
        before: tree.Block = []
        if isinstance(items.kind, TupleKind):
            items = as_array(self.hold(items, before), element_of(self.build, items.kind))
        elif is_table(items.kind) or is_set(items.kind):
            items = self._values(items)
        elif items.kind is ANY:
            raise unsupported("native.loop-over-unknown", items.span)
        if isinstance(items, tree.Slice) and len(items.operands) == 1:
            items = items.operands[0]
        if not _stays_put(items, loop):
            held = temporary(items.span, "items", items.kind)
            before.append(assign(held, items))
            items = held
        if may_be_unset(items.kind):
            before.append(
                tree.Evaluate(items.span, tree.Operation(items.span, NEVER, [clone(items)], _ALL_KNOWN))
            )
        place, first = temporary(span, "place", INTEGER), self.build.first_index(clone(items))
        size = self.build.operate(span, "length", clone(items))
        last = self.build.operate(span, "+", size, self.build.plus(clone(first), -1))
        entry = tree.Entry(span, element_of(self.build, items.kind), [clone(items), clone(place)])
        start: tree.Block = []
        self.statement(assign(loop.target, entry), start)
        loop.body[:0] = start
        loop.target, loop.items = place, tree.Steps(span, INTEGER, [first, last, literal(span, 1)])
        return [*before, loop]

    def _by_turns(self, loop: tree.For, steps: tree.Steps) -> tree.Block:
        """Counts in the same way as `runtime.numbers.Counter`, so that the engines agree."""
        span, before = loop.span, list[tree.Statement]()
        first, last, step = held = [
            temporary(span, "bound", NUMBER if each.kind is ANY else each.kind) for each in steps.operands
        ]
        turn = temporary(span, "turn", INTEGER)
        before += [*map(assign, held, steps.operands), assign(turn, literal(span, 0))]
        value = self.build.operate(span, "+", first, self.build.operate(span, "*", clone(turn), step))
        test = tree.Operation(span, BOOLEAN, [clone(loop.target), last, clone(step)], _WITHIN)
        head: tree.Block = [
            assign(loop.target, value),
            assign(turn, self.build.plus(clone(turn), 1)),
            tree.If(span, negated(test), [tree.Jump(span, "break")], []),
        ]
        return [*before, tree.While(span, head + loop.body, literal(span, True))]


def _form_for_values(node: tree.Operation) -> Form:
    if not is_set(kind := node.operands[0].kind):
        return node.form
    return _AS_BUILT if kind.element in (SYMBOL, OBJECT) else _IN_ORDER


def _walks_an_array(node: tree.Operation) -> bool:
    if "sought" in (patterns := node.form.native_patterns):
        return is_array(node.operands[patterns.index("array")].kind)
    return bool(node.form.reduces) and len(levels(node.operands[0].kind)) == 1


def _repeated_operands(node: tree.Operation) -> list[tree.Expression]:
    """Finds the operands that the template mentions twice, and that are worth working out only once."""
    uses = python.template(template_of(node) or "0")[1]
    is_vague = any(operand.kind is ANY for operand in node.operands)
    pairs = zip(node.form.parameters, node.operands, strict=True)
    return [operand for name, operand in pairs if (uses[name] > 1 or is_vague) and not _is_a_place(operand)]


def _is_a_place(node: tree.Expression) -> bool:
    return all(
        isinstance(part, tree.Read | tree.Literal | tree.Entry | tree.Member | tree.This)
        for part in node.walk()
    )


def _stays_put(items: tree.Expression, loop: tree.For) -> bool:
    """Says whether `items` names the same array throughout the loop, so that no variable need hold it."""
    parts = list(items.walk())
    if not _is_a_place(items):
        return False
    written = [place for each in tree.statements([loop]) for place in tree.written_places(each)]
    variables = {part.variable for part in parts if isinstance(part, tree.Read)}
    if any(isinstance(place, tree.Read) and place.variable in variables for place in written):
        return False
    if isinstance(items, tree.Read) and not items.variable.unit:
        return True
    is_local = all(isinstance(place, tree.Read) for place in written)
    return is_local and not any(
        tree.has_effects(e) for each in tree.statements(loop.body) for e in each.expressions()
    )
