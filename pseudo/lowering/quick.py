"""The lowering for code that is run and never read: the commonest helpers are written out in place."""

import ast
import math
from collections.abc import Collection
from functools import cached_property

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, REAL, Container, Kind, Trait, is_array, is_number, is_table
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of, may_be_unset
from pseudo.lowering.statements import Code, FunctionLowering

# The usual case of each template, with no call.
_QUICKER = {
    "max(a, b)": "b if a < b else a",
    "min(a, b)": "b if a > b else a",
    "max(x, 0.0)": "0.0 if x < 0.0 else x",
    "S.add(x)": "S.members.setdefault(x)",
    "rng.random()": "draw()",
    "truth(a)": "a if type(a) is bool else truth(a)",
    "floor_quotient(a, b)": "a // b if type(a) is type(b) is int else floor_quotient(a, b)",
    **{f"{name}(a)": f"a if type(a) is int else {name}(a)" for name in ("whole", "exact")},
    **{
        f"{name}(a)": f"a if type(a) is int or type(a) is float else {name}(a)"
        for name in ("operand", "addend", "comparable", "shallow")
    },
    "exp(x)": "math.inf if x > 709.782712893384 else math.exp(x)",
}
# By name and number of arguments. They evaluate the first out of turn.
_QUICKER_HELPERS = {
    ("new_array", 2): "[a] * b if 0 <= b < 0xFFFF else new_array(a, b)",
    ("position", 2): "a - b if type(a) is int and a >= b else position(a, b)",
    ("subarray", 3): "a[b - 1 : c] if b <= c <= len(a) and b > 0 else subarray(a, b, c)",
}
_DRAW_AMONG = "math.floor(draw() * n) if 0 < n < 0x3FFFFFFF else random_integer(rng, 0, n - 1)"


def _power(base: tree.Expression, exponent: tree.Expression) -> str:
    """Python's own operator serves where the power can be neither complex nor huge."""
    if (known := integer_value(exponent)) is not None and 0 <= known < 10:
        return "a ** b if -1e30 < a < 1e30 else power(a, b)"
    if (known := integer_value(base)) is not None and abs(known) < 2**64 and exponent.kind is INTEGER:
        return "a ** b if 0 <= b < 0xFFFF else power(a, b)"
    is_real = base.kind is REAL
    return "a ** b if (0 < a <= 1) & (0 <= b < 0x3FFFFFFF) else power(a, b)" if is_real else "power(a, b)"


def _grows(kind: Kind) -> bool:
    return is_array(kind) and kind.has(Trait.GROWS)


class QuickLowering(FunctionLowering):
    def fill(self, text: str, **values: ast.expr) -> ast.expr:
        is_quick = text in _QUICKER and self._may_repeat(values.values())
        return super().fill(_QUICKER[text] if is_quick else text, **values)

    def _may_repeat(self, values: Collection[ast.expr]) -> bool:
        """A global or a field is written twice, not named, and so no call may come between the two."""
        simple = (each for each in values if isinstance(each, ast.Name | ast.Attribute))
        if all(getattr(each, "id", None) in self.names.taken for each in simple):
            return self.may_name_values
        calls = (part.func for value in values for part in ast.walk(value) if isinstance(part, ast.Call))
        return self.may_name_values and all(map(self.linker.is_helper, calls))

    def apply_template(self, node: tree.Operation, text: str) -> ast.expr:
        kinds = [operand.kind for operand in node.operands]
        if text == "power(a, b)" and all(map(is_number, kinds)) and not tree.has_effects(node):
            text = _power(*node.operands)
        elif text == "min(max(x, low), high)" and all(map(is_number, kinds)):
            x, low, high = map(self.expression, node.operands)
            return self.fill("min(a, b)", a=self.fill("max(a, b)", a=x, b=low), b=high)
        elif text == "a ** b" and node.kind is INTEGER and integer_value(node.operands[1]) == 2:
            return self.fill("a * a", a=self.number(node.operands[0]))
        elif text.lower() == "len(a) == 0" and (is_table(kinds[0]) or _grows(kinds[0])):
            return self.fill("not a", a=self.expression(node.operands[0]))
        elif text == "random_integer(rng, a, b)" and (first := integer_value(node.operands[0])) is not None:
            choices = python.offset(self.expression(node.operands[1]), 1 - first)
            return python.offset(self.fill(_DRAW_AMONG, n=choices), first)
        return super().apply_template(node, text)

    def finish(self, node: tree.Finish) -> Code:
        if not tree.may_lack_values(node):
            return super().finish(node)
        results = python.name(self.fresh_name("results"))
        code = [python.assign(results, ast.Dict([], []))]
        for name, value in zip(node.names, node.values, strict=True):
            entry = ast.Subscript(results, python.constant(name), python.LOAD)
            skip = ast.ExceptHandler(python.name("NameError"), None, [ast.Pass()])
            code.append(ast.Try([python.assign(entry, self.expression(value))], [skip], [], []))
        return [*code, ast.Return(results)]

    def entry(self, node: tree.Entry, checked: bool = True) -> ast.expr:
        kind = node.operands[0].kind
        if not (checked and may_be_unset(kind) and first_of(kind) is not None and self.may_name_values):
            return super().entry(node, checked)
        held = python.name(self._scratch)
        is_set = ast.Compare(self._keep(self.entry_place(node)), [ast.IsNot()], [self.fill("UNSET")])
        return ast.IfExp(is_set, held, self.helper("known", held))

    def fields_of(self, owner: tree.Expression, value: ast.expr) -> ast.expr:
        is_plain = isinstance(owner.kind, Container) and not owner.kind.has(Trait.BOUNDED)
        if not (is_plain and isinstance(owner, tree.Read) and self.may_name_values):
            return super().fields_of(owner, value)
        return self.fill("fields.last_record if a is fields.last_array else fields.find(a)", a=value)

    def helper(self, name: str, *arguments: ast.expr) -> ast.expr:
        text = _QUICKER_HELPERS.get((name, len(arguments)))
        if text and python.is_simple(arguments[0]) and self._may_repeat(arguments):
            return self.fill(text, **dict(zip("abc", arguments, strict=False)))
        return super().helper(name, *arguments)

    def literal(self, node: tree.Literal) -> ast.expr:
        return ast.Constant(node.value) if node.value in (math.inf, -math.inf) else super().literal(node)

    def _keep(self, value: ast.expr) -> ast.expr:
        return ast.NamedExpr(ast.Name(self._scratch, python.STORE), value)

    @cached_property
    def _scratch(self) -> str:
        """Each value kept here is used before the next is made."""
        return self.fresh_name("held")
