"""Lowers vector arithmetic to native code: a whole statement is one loop, with no vectors in between."""

import ast
from functools import cached_property

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.build import temporary
from pseudo.core.kinds import NUMBER, REAL, Kind, Trait, is_array, levels, scalar_of
from pseudo.core.lattice import Lattice
from pseudo.engines.native.control import Reason
from pseudo.engines.native.layouts import block_of, layout, layout_of
from pseudo.engines.native.operations import OperationLowering
from pseudo.lowering import python
from pseudo.lowering.statements import Code


class FusionLowering(OperationLowering):
    @cached_property
    def _updates(self) -> dict[ast.stmt, set[object]]:
        """Finds the loops that change a vector in place and cannot fail, and the vectors that each walks."""
        return {}

    def block(self, block: tree.Block) -> Code:
        """`w ← w + αδz` and then `z ← γλz` share a loop."""
        code: Code = []
        for statement in super().block(block):
            place = len(code) - 1
            while statement in self._updates and place >= 0 and _is_arithmetic(code[place]):
                place -= 1
            earlier = code[place] if place >= 0 else None
            if (
                isinstance(statement, ast.For)
                and isinstance(earlier, ast.For)
                and self._may_share(earlier, statement, code[place + 1 :])
            ):
                earlier.body += [python.assign(statement.target, earlier.target), *statement.body]
                code.append(code.pop(place))
            else:
                code.append(statement)
        return code

    def _may_share(self, first: ast.For, second: ast.For, between: Code) -> bool:
        if not (second in self._updates and self._updates[second] <= self._updates.get(first, set())):
            return False
        assigned = {
            name for each in between if isinstance(each, ast.Assign) for name in _names(each.targets[0])
        }
        return assigned.isdisjoint(_names(first))

    def fused(self, target: tree.Read, value: tree.Elementwise, in_place: bool) -> Code:
        loop = _Loop(self)
        usual, self.primitives = self.primitives, self.primitives | {"min": "minimum", "max": "maximum"}
        entry = loop.scalar(value)
        self.primitives = usual
        model, *others = loop.arrays.values()
        made = block_of(layout_of(entry.kind, value.span), len(levels(value.kind)))
        code = loop.before
        if others:
            code.append(self.halt_unless(value, self.helper("same_shape", model, *others), Reason.FAULT))
        in_place &= layout(target) == made
        out = python.name(self.local(target.variable) if in_place else self.fresh_name("vector"))
        renew = python.assign(out, self.helper("shaped_like", self.plan.type(made), model))
        if not in_place:
            code.append(renew)
        elif target.variable not in loop.arrays:
            code.append(self.unless_reusable(out, self.helper("same_shape", out, model), renew))
        loop.body.append(ast.Expr(self.helper("put", out, loop.position, self.expression(entry))))
        count = self.fill("range(entry_count(a))", a=model)
        code.append(ast.For(python.stored(loop.position), count, loop.body, []))
        if in_place and not loop.faults:
            self._updates[code[-1]] = set(loop.arrays)
        code += [
            self.halt_unless(node, ast.UnaryOp(ast.Not(), flag), Reason.FAULT) for node, flag in loop.faults
        ]
        return code + (
            self.now_set(target.variable)
            if in_place
            else self.store(target, self.stored_as(value, out, made))
        )

    def refilled(self, target: tree.Read, value: tree.Allocate) -> Code:
        """Does `z ← zeros(n)` in the vector that z already has."""
        assert value.fill
        out, position = python.name(self.local(target.variable)), python.name(self.fresh_name("k"))
        held = python.name(self.fresh_name("fill"))
        fill = self.helper("put", out, position, held)
        refill = ast.For(
            python.stored(position), self.fill("range(entry_count(a))", a=out), [ast.Expr(fill)], []
        )
        fits = self.fill("len(a) == n", a=out, n=self.expression(value.dimensions[0][1]))
        renew = self.unless_reusable(out, fits, python.assign(out, self.expression(value)))
        renew.orelse = [python.assign(held, self.as_kind(value.fill, REAL)), refill]
        return [renew, *self.now_set(target.variable)]

    def unless_reusable(self, vector: ast.expr, fits: ast.expr, renew: ast.stmt) -> ast.If:
        return ast.If(self.fill("entry_count(a) == 0 or not fits", a=vector, fits=fits), [renew], [])


class _Loop:
    def __init__(self, lowering: FusionLowering) -> None:
        self.lowering = lowering
        self.position = python.name(lowering.fresh_name("k"))
        self.arrays: dict[object, ast.expr] = {}
        self.before: Code = []
        self.body: Code = []
        self.faults: list[tuple[tree.Expression, ast.expr]] = []

    def scalar(self, node: tree.Expression) -> tree.Expression:
        """Returns what holds the entry of `node` at the loop's position."""
        lowering = self.lowering
        if not is_array(node.kind):
            return node
        if isinstance(node, tree.Elementwise):
            operands = [self.scalar(operand) for operand in node.operands]
            rule = node.form.kind
            kind = _real(
                rule(TreeBuilder(Lattice(), []), *(_real(each.kind) for each in operands))
                if callable(rule)
                else rule
            )
            code = self._checked_later(
                node, lowering.operation(tree.Operation(node.span, kind, operands, node.form))
            )
        else:
            kind, code = (
                _real(scalar_of(node.kind)),
                lowering.helper("take", self._array(node), self.position),
            )
        entry = temporary(node.span, "entry", kind)
        self.body += lowering.store(entry, code)
        return entry

    def _array(self, node: tree.Expression) -> ast.expr:
        lowering = self.lowering
        is_ready = layout(node).sort == "Block" and not levels(node.kind)[-1].has(Trait.UNSET)
        if isinstance(node, tree.Read) and is_ready and not node.variable.unit and not node.maybe_unset:
            return self.arrays.setdefault(node.variable, python.name(lowering.local(node.variable)))
        name = self.arrays[node] = python.name(lowering.fresh_name("operand"))
        self.before.append(python.assign(name, lowering.operand(node) if is_ready else lowering.dense(node)))
        return name

    def _checked_later(self, node: tree.Elementwise, code: ast.expr) -> ast.expr:
        """A loop that can be left midway is not vectorised, so faults are noted and raised at its end."""
        loop = self
        # Where NumPy is left to itself, as for the sine of ∞, it gives NaN.
        is_checked = not python.template(node.form.vector or "0")[1].keys() <= {"np", *node.form.parameters}

        class Deferrer(ast.NodeTransformer):
            def visit_Call(self, call: ast.Call) -> ast.AST:
                self.generic_visit(call)
                if not (isinstance(call.func, ast.Name) and call.func.id == "unless"):
                    return call
                if not is_checked:
                    return call.args[2]
                flag = python.name(loop.lowering.fresh_name("is undefined"))
                loop.before.append(python.assign(flag, ast.Constant(False)))
                loop.body.append(python.assign(flag, ast.BinOp(flag, ast.BitOr(), call.args[1])))
                loop.faults.append((node, flag))
                return call.args[2]

        deferred: ast.expr = Deferrer().visit(code)
        return deferred


def _names(code: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(code) if isinstance(part, ast.Name)}


def _is_arithmetic(statement: ast.stmt) -> bool:
    """Says whether it assigns a variable from numbers in variables alone."""
    if not (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.BinOp)):
        return False
    plain = ast.Assign | ast.BinOp | ast.Name | ast.Constant | ast.operator | ast.expr_context
    return all(isinstance(part, plain) for part in ast.walk(statement))


def _real(kind: Kind) -> Kind:
    return REAL if kind is NUMBER else kind
