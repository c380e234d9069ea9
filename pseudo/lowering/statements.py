"""Lowers statements and whole functions."""

import ast
from typing import assert_never, cast

from pseudo.core import tree
from pseudo.core.build import integer_value, read
from pseudo.core.kinds import INTEGER, TupleKind, is_array, is_ndarray, is_number
from pseudo.lowering import python
from pseudo.lowering.expressions import ExpressionLowering
from pseudo.lowering.operations import ARITHMETIC

Code = list[ast.stmt]


class FunctionLowering(ExpressionLowering):
    """This is the one lowering. Engines change how values are stored or watched, never their meaning."""

    def definition(self) -> ast.FunctionDef:
        function = self.function
        parameters = [self.local(each) for each in function.parameters]
        if function.unit.is_object:
            parameters.insert(0, "self")
        self.until: list[tree.Repeat | None] = []
        body = self.body()
        definition = python.function(self.linker.functions[function], parameters, body)
        definition.__dict__.pop("lineno")
        return python.locate(definition, self.linker.site(None, function))

    def body(self) -> Code:
        function = self.function
        places = (place for each in tree.statements(function.body) for place in tree.written_places(each))
        shared = [
            self.linker.variable(p.variable) for p in places if isinstance(p, tree.Read) and p.variable.unit
        ]
        code: Code = [ast.Global(list(dict.fromkeys(shared)))] if shared else []
        for variable, name in self.field_records.items():
            array = read(function.span, variable)
            code.append(python.assign(python.name(name), self.fields_of(array, self.expression(array))))
        code += self.block(function.body)
        if self.marks_no_value and not isinstance(function.body[-1] if function.body else None, tree.Return):
            code.append(self.return_nothing())
        return code

    @property
    def marks_no_value(self) -> bool:
        """Says whether a caller may need to tell a missing result from nil."""
        function = self.function
        return function.may_return_nothing and (function.returns_value or function.general)

    def return_nothing(self) -> ast.stmt:
        return ast.Return(self.fill("NOTHING") if self.marks_no_value else None)

    def block(self, block: tree.Block) -> Code:
        code: Code = []
        for statement in block:
            line = self.linker.site(statement, self.function)
            code += (python.locate(each, line) for each in self.statement(statement))
        return code

    def suite(self, block: tree.Block) -> Code:
        return self.block(block) or [ast.Pass()]

    def statement(self, node: tree.Statement) -> Code:
        node = cast(tree.AnyStatement, node)
        match node:
            case tree.Assign():
                return self.assign(node)
            case tree.Evaluate():
                return [ast.Expr(self.expression(node.value))]
            case tree.If():
                return [
                    ast.If(self.test(node, node.condition), self.suite(node.then), self.block(node.otherwise))
                ]
            case tree.While() | tree.Repeat() | tree.For():
                self.until.append(node if isinstance(node, tree.Repeat) else None)
                code = self.loop(node)
                self.until.pop()
                return code
            case tree.Jump() if node.word == "break":
                return [ast.Break()]
            case tree.Jump():
                return [*(self.leave_if_done(repeat) if (repeat := self.until[-1]) else []), ast.Continue()]
            case tree.Return():
                return [ast.Return(self.returned(node.value)) if node.value else self.return_nothing()]
            case tree.Print():
                return self.print(node)
            case tree.Fail():
                return self.fail(node)
            case tree.Finish():
                return self.finish(node)
            case tree.Comment():
                return []
            case _:
                assert_never(node)

    def test(self, statement: tree.Statement, condition: tree.Expression) -> ast.expr:
        return self.expression(condition)

    def returned(self, value: tree.Expression) -> ast.expr:
        return self.expression(value)

    def print(self, node: tree.Print) -> Code:
        if node.ending is not None:
            return [
                ast.Expr(self.helper("show_unended", python.constant(node.ending), *self.shown(node.values)))
            ]
        return [ast.Expr(self.helper("show", *self.shown(node.values)))]

    def shown(self, values: list[tree.Expression]) -> list[ast.expr]:
        """Gives the arguments for `show` or `joined`."""
        parts = [self.expression(value) for value in values]
        kinds = TupleKind(tuple(value.kind for value in values))
        if self.linker.key_places(kinds) and any(map(tree.has_effects, values[1:])):
            # A later value may change an earlier one, so none is copied until all are known.
            return [ast.Starred(self.with_keys(ast.Tuple(parts, python.LOAD), kinds), python.LOAD)]
        return [self.with_keys(part, kind) for part, kind in zip(parts, kinds.items, strict=True)]

    def fail(self, node: tree.Fail) -> Code:
        arguments: dict[str, ast.expr] = {slot: python.constant(each) for slot, each in node.known.items()}
        if node.code == tree.USERS_ERROR:
            arguments["text"] = self.text_of(node.values)
        else:
            arguments |= {
                slot: self.text_of([each]) for slot, each in zip(node.slots, node.values, strict=True)
            }
        keywords = [ast.keyword(slot, value) for slot, value in arguments.items()]
        return [ast.Raise(ast.Call(self.linker.helper("Fault"), [python.constant(node.code)], keywords))]

    def text_of(self, values: list[tree.Expression]) -> ast.expr:
        """Gives the line that `print` would make of the values."""
        match self.shown(values):
            case [ast.Constant(str()) as text]:
                return text
            case parts:
                return self.helper("joined", *parts)

    def finish(self, node: tree.Finish) -> Code:
        keys: list[ast.expr | None] = [python.constant(name) for name in node.names]
        if not tree.may_lack_values(node):
            return [
                ast.Return(
                    ast.Dict(keys, [self.expression(value) for value in node.values]) if keys else None
                )
            ]
        names: list[ast.expr] = [
            python.constant(ast.unparse(self.expression(value))) for value in node.values
        ]
        return [
            ast.Return(self.fill("final_values(globals() | locals(), names)", names=ast.Dict(keys, names)))
        ]

    def assign(self, node: tree.Assign) -> Code:
        target, value = node.targets[0], node.value
        if isinstance(target, tree.Slice):
            return [ast.Expr(self.located(target, self.assign_subarray(target, value)))]
        if isinstance(target, tree.Entry) and not self.is_indexed_in_place(target):
            arguments = map(self.expression, [value, *target.operands])
            return [ast.Expr(self.located(target, self.helper("set_item", *arguments)))]
        code = self.expression(value)
        if isinstance(target, tree.Pack) and not isinstance(value.kind, TupleKind):
            code = self.helper(
                "unpacked", self.entries(value.kind, code), python.constant(len(target.operands))
            )
        if isinstance(code, ast.BinOp) and squares_itself(node):
            code = self.helper("squared", code)
        if len(node.targets) == 1 and isinstance(code, ast.BinOp) and _updates_itself(node):
            if isinstance(code.left, ast.Name | ast.Attribute | ast.Subscript):
                update = ast.AugAssign(python.stored(code.left), code.op, code.right)
                return [python.locate(update, code.lineno)]
        return [ast.Assign([python.stored(self.place(each)) for each in node.targets], code)]

    def place(self, node: tree.Expression) -> ast.expr:
        if isinstance(node, tree.Pack):
            return ast.Tuple([self.place(item) for item in node.operands], python.LOAD)
        return (
            self.located(node, self.entry_place(node))
            if isinstance(node, tree.Entry)
            else self.expression(node)
        )

    def loop(self, node: tree.Loop) -> Code:
        node = cast(tree.AnyLoop, node)
        match node:
            case tree.While():
                return [ast.While(self.test(node, node.condition), self.loop_body(node), [])]
            case tree.Repeat():
                return [ast.While(ast.Constant(True), [*self.loop_body(node), *self.leave_if_done(node)], [])]
            case tree.For():
                return self._for_loop(node)
            case _:
                assert_never(node)

    def _for_loop(self, node: tree.For) -> Code:
        before: Code = []
        target, after = self.place(node.target), None
        if node.leaves_counter and isinstance(node.items, tree.Steps):
            items, after = self.count_leaving_counter(node, node.items, before)
        else:
            items = self.walked(node.items)
        ending = [python.assign(target, after)] if after else []
        return [
            *before,
            ast.For(python.stored(target), self.turns(node, items), self.loop_body(node), ending),
        ]

    def loop_body(self, node: tree.Loop) -> Code:
        return self.suite(node.body)

    def turns(self, node: tree.For, items: ast.expr) -> ast.expr:
        return items

    def leave_if_done(self, node: tree.Repeat) -> Code:
        return [ast.If(self.test(node, node.condition), [ast.Break()], [])]

    def count_leaving_counter(
        self, loop: tree.For, steps: tree.Steps, before: Code
    ) -> tuple[ast.expr, ast.expr]:
        """Returns what to loop over, and the first value that fails the test."""
        _, last, step = steps.operands
        if steps.kind is last.kind is INTEGER and integer_value(step) in (1, -1) and _keeps_bounds(loop):
            size = integer_value(step) or 0
            first, stop = self.loop_bound(steps, 0), python.offset(self.loop_bound(steps, 1), size)
            return self.walked(steps), self.extreme("max" if size > 0 else "min", first, stop)
        name = python.name(self.fresh_name("count"))
        if steps.kind is last.kind is INTEGER:
            before.append(python.assign(name, self.walked(steps)))
            return name, self.fill("a.start + len(a) * a.step", a=name)
        before.append(
            python.assign(
                name, self.located(steps, self.helper("Counter", *map(self.expression, steps.operands)))
            )
        )
        return name, python.attribute(name, "after")


def _keeps_bounds(loop: tree.For) -> bool:
    """Says whether the bounds would come out the same after the loop."""
    places = (place for each in tree.statements([loop]) for place in tree.written_places(each))
    written = {place.variable for place in places if isinstance(place, tree.Read)}
    return all(
        (isinstance(part, tree.Read) and not part.variable.unit and part.variable not in written)
        or isinstance(part, tree.Literal | tree.Steps)
        or tree.is_operation(part, "+", "-")
        for part in loop.items.walk()
    )


def _updates_itself(node: tree.Assign) -> bool:
    """Says whether `x ← x + e` may be written `x += e`."""
    target, value = node.targets[0], node.value
    if not isinstance(value, tree.Operation | tree.Elementwise) or len(value.operands) != 2:
        return False
    if is_array(value.kind):
        if not (node.in_place and is_ndarray(value.kind)):
            return False
    elif not is_number(value.kind) or value.form.name not in ARITHMETIC:
        return False
    return tree.same_place(target, value.operands[0]) and (
        isinstance(target, tree.Read) or not tree.has_effects(value)
    )


def squares_itself(node: tree.Assign) -> bool:
    """Says whether it is like `x ← x * x + 1`, which doubles an integer's length each time."""
    target, value = node.targets[0], node.value
    while tree.is_operation(value, "+", "-"):
        value = value.operands[0]
    if (
        not isinstance(value, tree.Operation)
        or node.value.kind is not INTEGER
        or value.inlined != target.inlined
    ):
        return False
    if not tree.is_operation(value, *tree.PRODUCTS, "^ a small literal"):
        return False
    factors = value.operands if value.form.name in tree.PRODUCTS else value.operands[:1]
    return all(any(tree.same_place(target, part) for part in each.walk()) for each in factors)
