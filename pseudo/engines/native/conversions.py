"""The native lowering is built on this module's calls of primitives and conversions between kinds."""

import ast

from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NEVER,
    NIL,
    NUMBER,
    OBJECT,
    REAL,
    Container,
    Kind,
    ProcedureKind,
    TextKind,
    TupleKind,
    describe,
    is_array,
    is_number,
)
from pseudo.core.program import Function
from pseudo.engines.native.control import Reason
from pseudo.engines.native.layouts import (
    DOUBLE,
    Layout,
    box_for,
    layout_of,
    unsupported,
)
from pseudo.engines.native.plan import Plan
from pseudo.lowering import python
from pseudo.lowering.statements import FunctionLowering


def family(kind: Kind) -> object:
    """Kinds of one family are stored so that they compare rightly."""
    if isinstance(kind, TupleKind):
        return tuple(map(family, kind.items))
    if isinstance(kind, Container) or kind is ANY:
        return [family(kind.element)] if is_array(kind) else object()
    if isinstance(kind, TextKind):
        return TextKind
    return NUMBER if is_number(kind) else OBJECT if kind is NIL else kind


class ConversionLowering(FunctionLowering):
    def __init__(self, plan: Plan, function: Function) -> None:
        super().__init__(plan, function)
        self.plan = plan
        self.primitives = {name: name for name in ("len", "min", "max")}  # In place of Python's built-ins.
        self.is_quiet = False  # Nothing in the current statement can free what is borrowed from the heap.

    def fill(self, text: str, **values: ast.expr) -> ast.expr:
        names = python.template(text)[1]
        replaced = {name: self.plan.helper(own) for name, own in self.primitives.items() if name in names}
        return super().fill(text, **(replaced | values))

    def named(self, value: ast.expr, hint: str) -> tuple[ast.expr, ast.expr]:
        """Numba miscompiles `:=`. Whatever is costly or has effects was given a variable beforehand."""
        return value, value

    def site(self, node: tree.Expression | tree.Statement | None) -> ast.expr:
        return python.constant(self.plan.site(node, self.function))

    def checked(
        self, name: str, node: tree.Expression | tree.Statement | None, *arguments: ast.expr
    ) -> ast.expr:
        return self.helper(name, self.site(node), *arguments)

    def halt_unless(
        self, node: tree.Expression | tree.Statement | None, condition: ast.expr, reason: Reason
    ) -> ast.stmt:
        return ast.Expr(self.checked("halt_unless", node, condition, python.constant(int(reason))))

    def blank(self, wanted: Layout) -> ast.expr:
        return self.helper("blank", self.plan.type(wanted))

    def coerce(self, code: ast.expr, node: tree.Expression, kind: Kind, wanted: Kind) -> ast.expr:
        have, want = layout_of(kind, node.span), layout_of(wanted, node.span)
        if kind is NEVER:
            return self.fill("(a, b)[1]", a=code, b=self.blank(want))
        if (kind is ANY) != (wanted is ANY):
            return self._boxed(code, node, kind) if wanted is ANY else self._unboxed(code, node, wanted)
        if (
            not isinstance(kind, TupleKind | Container)
            and wanted not in (ANY, NEVER)
            and family(kind) != family(wanted)
        ):
            raise unsupported("native.conversion", node.span, kind=describe(kind), wanted=describe(wanted))
        if have == want and not isinstance(kind, TupleKind):
            return code
        if kind is INTEGER and want == DOUBLE:
            if (value := python.integer(code)) is not None and abs(value) < 10**14:
                return python.constant(float(value))
            return self.helper("float", code) if wanted is REAL else self.checked("widen", node, code)
        if wanted is INTEGER and have == DOUBLE:
            return self.checked("whole", node, code)
        if (
            isinstance(kind, TupleKind)
            and isinstance(wanted, TupleKind)
            and len(kind.items) == len(wanted.items)
        ):
            pairs = list(zip(kind.items, wanted.items, strict=True))
            if all(a == b or a is NEVER or (is_number(a) and (is_number(b) or b is ANY)) for a, b in pairs):
                return code if have == want else self.checked("coerced", node, code, self.plan.type(want))
            items = [self.coerce(self.fill(f"a[{k}]", a=code), node, *pair) for k, pair in enumerate(pairs)]
            if all(isinstance(item, ast.Subscript) for item in items):
                return code
            if not tree.has_effects(node):
                return ast.Tuple(items, python.LOAD)
        raise unsupported("native.mixed-values", node.span)

    def _boxed(self, code: ast.expr, node: tree.Expression, kind: Kind) -> ast.expr:
        if is_number(kind):
            return self.coerce(code, node, kind, NUMBER)
        if not (tag := box_for(kind)):
            raise unsupported("native.mixed-variable", node.span, kind=describe(kind))
        if isinstance(kind, ProcedureKind):
            code = self.fill("a + b", a=code, b=python.constant(self.plan.procedure_number(kind)))
        return self.helper("box", code, python.constant(int(tag)))

    def _unboxed(self, code: ast.expr, node: tree.Expression, wanted: Kind) -> ast.expr:
        if is_number(wanted):
            return self.coerce(self.checked("as_number", node, code), node, NUMBER, wanted)
        if not (tag := box_for(wanted)):
            raise unsupported("native.unknown-kind", node.span)
        payload = self.checked("unbox", node, code, python.constant(int(tag)))
        return self.fill("a != 0", a=payload) if wanted is BOOLEAN else payload
