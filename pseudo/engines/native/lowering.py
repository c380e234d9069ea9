"""Lowers statements and functions to native code. Control flow is the Python engine's own."""

import ast

from pseudo.core import tree
from pseudo.core.build import literal, temporary
from pseudo.core.kinds import ANY, INTEGER, OBJECT, TextKind, Trait, TupleKind, is_array, levels, scalar_of
from pseudo.core.program import Variable
from pseudo.engines.boundary import holds_objects
from pseudo.engines.native.branchless import BranchlessLowering
from pseudo.engines.native.control import Reason
from pseudo.engines.native.layouts import NOTHING, WORD, Layout, layout, layout_of, unsupported
from pseudo.lowering import python
from pseudo.lowering.statements import Code
from pseudo.transforms.rewriting import variable_of


class NativeLowering(BranchlessLowering):
    def definition(self) -> ast.FunctionDef:
        function, plan = self.function, self.plan
        self.until = []
        self._counters: set[tree.Expression] = set()
        given = {self.local(each): self._parameter_layout(each) for each in function.parameters}
        body = self.body()
        if function is plan.program.main:
            body[:0] = [
                python.assign(python.name(name), self.helper("receive", plan.type(each)))
                for name, each in given.items()
            ]
            given = {}
        if function.unit.is_object and function.procedure:
            given = {"self": WORD, **given}
        if function in plan.graph.cycles:
            given["_depth"] = WORD
            body.insert(0, ast.Expr(self.checked("enter", None, python.name("_depth"))))
        definition = python.function(plan.functions[function], list(given), body)
        options = [ast.keyword("inline", ast.Constant(True))] if function in plan.inlined else []
        signature = [plan.type(each) for each in (plan.result_layout(function), *given.values())]
        definition.decorator_list = [ast.Call(self.fill("Procedure"), signature, options)]
        return definition

    def _parameter_layout(self, parameter: Variable) -> Layout:
        stored = layout_of(parameter.kind, self.function.span)
        return Layout("Borrowed", (stored,)) if parameter in self.borrowed else stored

    def body(self) -> Code:
        function = self.function
        code = self.block(function.body)
        reused = [
            s.targets[0] for s in tree.statements(function.body) if isinstance(s, tree.Assign) and s.in_place
        ]
        variables = [
            *self.set_flags,
            *self.picked,
            *(place.variable for place in reused if isinstance(place, tree.Read)),
        ]
        start: Code = [
            python.assign(python.name(flag), ast.Constant(False)) for flag in self.set_flags.values()
        ]
        start += [
            python.assign(
                python.name(self.local(variable)), self.blank(layout_of(variable.kind, function.span))
            )
            for variable in dict.fromkeys(variables)
            if variable not in function.parameters
        ]
        if function.unit.is_object and not function.procedure:
            made = self.helper("new_record", self.plan.record(function.unit).blank_words())
            start.append(python.assign(python.name("self"), made))
        return [*start, *code, *self._ending()]

    def _ending(self) -> Code:
        """Writes what happens where the function returns no value."""
        function, result = self.function, self.plan.result_layout(self.function)
        if result == NOTHING or not function.procedure:
            return [ast.Return(None if result == NOTHING else python.name("self"))]
        uses = self.plan.value_uses.get(function, set())
        halt = self.halt_unless(
            None, ast.Constant(False), Reason.FAULT if uses == {True} else Reason.NO_VALUE
        )
        leave = ast.Return(self.blank(result))
        return [halt, leave] if uses else [leave]

    def statement(self, node: tree.Statement) -> Code:
        self.is_quiet = self.plan.is_quiet(node.expressions())
        return self._ending() if isinstance(node, tree.Return) and not node.value else super().statement(node)

    def test(self, statement: tree.Statement, condition: tree.Expression) -> ast.expr:
        self.is_quiet = self.plan.is_quiet([condition])
        return self.expression(condition)

    def returned(self, value: tree.Expression) -> ast.expr:
        return self.as_kind(value, self.function.result)

    def loop(self, node: tree.Loop) -> Code:
        if isinstance(node, tree.For):
            self._counters.add(node.target)
        code = super().loop(node)
        header = code[-1]
        assert isinstance(header, ast.For | ast.While)
        if isinstance(node, tree.For) and isinstance(header, ast.For):
            # The counter may be a field, or a variable that elsewhere holds reals.
            counter, held = python.name(self.fresh_name("counter")), self.held_kind(node.target)
            header.target = python.stored(counter)
            header.body[:0] = self.store(
                node.target, self.coerce(counter, node.target, node.items.kind, held)
            )
            if header.orelse and isinstance(ending := header.orelse[0], ast.Assign):
                header.orelse = self.store(
                    node.target, self.coerce(ending.value, node.target, node.items.kind, held)
                )
        if not _is_brief(node):
            header.body.insert(0, ast.Expr(self.checked("poll", node)))
        return code

    def count_leaving_counter(
        self, loop: tree.For, steps: tree.Steps, before: Code
    ) -> tuple[ast.expr, ast.expr]:
        held = [temporary(steps.span, "bound", INTEGER) for _ in steps.operands]
        for name, value in zip(held, steps.operands, strict=True):
            before += self.store(name, self.expression(value))
        bounds: list[tree.Expression] = [
            value if isinstance(value, tree.Literal) else name
            for name, value in zip(held, steps.operands, strict=True)
        ]
        first, last, step = map(self.expression, held)
        after = self.fill("a + max((b - a) // c + 1, 0) * c", a=first, b=last, c=step)
        return self.steps(tree.Steps(steps.span, INTEGER, bounds)), after

    def place(self, node: tree.Expression) -> ast.expr:
        """Stands in for a loop's counter, which `loop` puts in. Any other write here would be lost."""
        if node not in self._counters:
            raise unsupported("native.this", node.span)
        return python.name("_")

    def reduce(self, node: tree.Reduce) -> ast.expr:
        """Refuses a big operator that `preparation` has not written out as a loop."""
        raise unsupported("native.this", node.span)

    def assign(self, node: tree.Assign) -> Code:
        target, value = node.targets[0], node.value
        if isinstance(target, tree.Read) and isinstance(value, tree.Elementwise):
            return self.fused(target, value, node.in_place)
        if isinstance(target, tree.Read) and isinstance(value, tree.Allocate) and node.in_place:
            return self.refilled(target, value)
        if isinstance(target, tree.Slice):
            return [ast.Expr(self._overwrite(target, value))]
        if isinstance(target, tree.Pack) and not isinstance(value.kind, TupleKind):
            raise unsupported("native.unpacking", node.span)
        if len(node.targets) == 1:
            self.is_quiet &= not isinstance(target, tree.Pack) or not layout(value).references
            return self.store(target, self.as_kind(value, self.held_kind(target)))
        held, self.is_quiet = python.name(self.fresh_name("value")), False
        code = [python.assign(held, self.expression(value))]
        for each in node.targets:
            code += self.store(each, self.coerce(held, value, value.kind, self.held_kind(each)))
        return code

    def _overwrite(self, target: tree.Slice, value: tree.Expression) -> ast.expr:
        array, *ends = target.operands
        stored = layout(array)
        arrays = levels(value.kind)
        has_gaps = bool(arrays) and arrays[-1].has(Trait.UNSET) and layout(value) != stored
        if (
            len(levels(array.kind)) != 1
            or len(arrays) != 1
            or has_gaps
            or (ANY is scalar_of(array.kind)) != (ANY is scalar_of(value.kind))
        ):
            raise unsupported("native.subarray-assignment", target.span)
        is_view = isinstance(value, tree.Slice) and value.borrowed
        source = self.operand(value)
        if layout(value) != stored or is_view:
            source = self.checked("convert", value, source, self.plan.type(stored))
        if not ends and not tree.has_effects(array):
            return self.fill(
                "overwrite(site, v, a, 0, len(a))", site=self.site(target), v=source, a=self.operand(array)
            )
        if not ends:
            raise unsupported("native.row-assignment", target.span)
        code, start, last = self.with_positions(array, ends)
        return self.checked("overwrite", target, source, code, start, python.offset(last, 1))

    def _send(self, node: tree.Statement | tree.Expression, values: list[tree.Expression]) -> ast.stmt:
        self.plan.sent[node] = [(value, layout(value)) for value in values]
        return ast.Expr(self.checked("send", node, *map(self._sendable, values)))

    def _sendable(self, value: tree.Expression) -> ast.expr:
        """Objects cannot leave compiled code, though nil can."""
        if holds_objects(value.kind) and value.kind is not OBJECT:
            raise unsupported("native.objects-shown", value.span if value.span.end else None)
        return self.operand(value)

    def _show(self, node: tree.Print | tree.Fail) -> ast.stmt:
        """Compiled code makes no new strings, so Python joins those that are only to be shown."""
        has_effects = any(map(tree.has_effects, node.values))
        items = self.plan.pieces[node] = [_pieces(value, has_effects) for value in node.values]
        return self._send(node, [piece for item in items for piece in item])

    def print(self, node: tree.Print) -> Code:
        return [self._show(node)]

    def fail(self, node: tree.Fail) -> Code:
        return [self._show(node), self.halt_unless(node, ast.Constant(False), Reason.FAULT)]

    def finish(self, node: tree.Finish) -> Code:
        """A variable that may have no value is sent on its own, if it has one."""
        code: Code = []
        unsure: Code = []
        sure = []
        for place, value in enumerate(node.values):
            if isinstance(value, tree.Invoke) and self.plan.result_layout(value.function) == NOTHING:
                code.append(ast.Expr(self.expression(value)))
                node.values[place] = value = literal(value.span, None)
            is_unsure = isinstance(value, tree.Attribute) or (
                isinstance(value, tree.Read) and value.maybe_unset
            )
            if node.optional and self.plan.program.prints and holds_objects(value.kind):
                continue
            if not (node.optional and is_unsure):
                sure.append(value)
            elif isinstance(value, tree.Read) and not value.variable.unit:
                unsure.append(
                    ast.If(python.name(self.set_flags[value.variable]), [self._send(value, [value])], [])
                )
            else:
                unsure.append(
                    ast.If(
                        self.helper("is_set", *self.field_address(value)), [self._send(value, [value])], []
                    )
                )
        return [*code, self._send(node, sure), *unsure, ast.Return(None)]


def _pieces(value: tree.Expression, has_effects: bool) -> list[tree.Expression]:
    if tree.is_operation(value, "str"):
        if not (has_effects and layout(value.operands[0]).references):
            return _pieces(value.operands[0], has_effects)
    elif isinstance(value, tree.Operation) and value.form.joins:
        if all(isinstance(each.kind, TextKind) for each in value.operands):
            return [piece for each in value.operands for piece in _pieces(each, has_effects)]
    return [value]


def _may_be_slow(part: tree.Expression) -> bool:
    if isinstance(part, tree.Operation) and part.form.name != "length":
        return any(layout(each).references for each in (part, *part.operands))
    return isinstance(part, tree.Invoke | tree.DynamicCall | tree.Elementwise | tree.Allocate | tree.Slice)


def _is_brief(loop: tree.Loop) -> bool:
    """Says whether the loop is bounded by an array's size, and holds no other."""
    if not isinstance(loop, tree.For) or any(
        isinstance(each, tree.Loop) for each in tree.statements(loop.body)
    ):
        return False
    parts = (
        part
        for each in loop.body
        for expression in each.expressions()
        for part in tree.always_reached(expression)
    )
    counter = variable_of(loop.target)
    indexes = (p for p in parts if isinstance(p, tree.Entry) and is_array(p.operands[0].kind))
    has_calls = any(map(_may_be_slow, tree.expressions(loop.body)))
    skips = any(
        isinstance(each, tree.Jump) and each.word == "continue" for each in tree.statements(loop.body)
    )
    if has_calls or skips or not counter:
        return False
    return any(variable_of(entry.operands[1]) is counter for entry in indexes)
