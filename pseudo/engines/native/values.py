"""Native lowering of the expressions that make values."""

import ast
from collections.abc import Callable

from pseudo.analysis.operations import Builder
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NIL,
    NUMBER,
    OBJECT,
    Container,
    Kind,
    ProcedureKind,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_number,
    is_table,
    levels,
    scalar_of,
)
from pseudo.core.lattice import Lattice
from pseudo.engines.native.control import Box
from pseudo.engines.native.layouts import DOUBLE, Layout, block_of, layout_of, unsupported
from pseudo.engines.native.places import PlaceLowering, layout
from pseudo.library import BUILTINS, OPERATORS
from pseudo.library.declaration import Form
from pseudo.lowering import python
from pseudo.lowering.arrays import first_of

_DENSE = ("vector", "matrix", "numbers", "sequence")
# Their result is a real even where both operands were integers.
_MAY_OUTGROW = ("a + b", "a - b", "a * b", "a * a", "power(a, b)")
_SUMS_PRODUCTS = ("inner(u, v)", "W @ x", "x @ W", "A @ B", "np.outer(u, v)")
_NEVER_RAISE = {
    "min",
    "max",
    "abs",
    "len",
    "int",
    "float",
    "math",
    "np",
    "exp",
    "sigmoid",
    "progress",
    "first",
}

_COPY = "convert(site, A, same)"
_HAS_FIELDS = f"holds(a, {Box.OBJECT:d})"
_CHECKS_OF_UNKNOWNS = ("operand(a)", "addend(a)", "comparable(a)")
_CONVERSION = Form("a: any", ANY, "a")
TEMPLATES = {
    "one_of_two(a, b, c)": "a == b or a == c or unless(site, b < a < c, False)",
    "has_fields(a)": _HAS_FIELDS,
    "equal(a, b)": "equal(site, a, b)",
    "A.append(x)": "append(site, A, x)",
    "A.pop()": "pop(site, A)",
    "A.pop(0)": "dequeue(site, A)",
    "a[-1]": "known(site, entry(site, a, len(a) - 1))",
    "a[0]": "known(site, entry(site, a, 0))",
    "A.copy()": _COPY,
    "copied(A)": _COPY,
    "snapshot(a)": "snapshot(site, a)",
    "a in b": "has_key(a, b)",
    "write_back(a, b, c, d)": "write_back(site, a, b, c, d)",
    "ord(c)": "code_of(site, c)",
    "renumbered(a, *b)": "numbered(a, b[0])",
    "sum(not_empty(A)) / len(A)": "mean(unless(site, len(A) == 0, A))",
}


def template_of(node: tree.Operation) -> str:
    """Empty if the operation has no native form."""
    form = node.form
    text = TEMPLATES.get(form.python) or (form.python if form.native is None else form.native or "")
    may_outgrow = text and node.kind is NUMBER and form.python in _MAY_OUTGROW
    return f"exact(site, {text}, {', '.join(form.parameters)})" if may_outgrow else text


class ValueLowering(PlaceLowering):
    def unlocated(self, node: tree.Expression) -> ast.expr:
        layout(node)
        return super().unlocated(node)

    def dynamic_call(self, node: tree.DynamicCall) -> ast.expr:
        """A chain of tests, one for each procedure that the head may hold. The operands are plain by now."""
        head, *arguments = node.operands
        if node.method:
            raise unsupported("a call of Python code", node.span)
        tag = python.constant(int(Box.PROCEDURE))
        number = self.checked("unbox", node, self.expression(head), tag)
        code = self.checked("unless", node, ast.Constant(True), self.blank(DOUBLE))
        for function in self.plan.graph.called_by(node):
            if function.procedure and len(function.parameters) == len(arguments):
                if function.unit.is_object or (node.needs_value and not function.returns_value):
                    raise unsupported("a call of a procedure that is not known before the run", node.span)
                made = self.invoke(tree.Invoke(node.span, function.result, arguments, function))
                which = self.plan.procedure_number(ProcedureKind(function.procedure, function.unit))
                text = "a if n == k else b" if function.returns_value else "(a, 0.0)[1] if n == k else b"
                code = self.fill(text, a=made, n=number, k=python.constant(which), b=code)
        return code

    def literal(self, node: tree.Literal) -> ast.expr:
        value = node.value
        if isinstance(value, str):
            return python.constant(self.plan.texts.number(value))
        if type(value) is int and abs(value) >= 2**63 - 1:
            raise unsupported("an integer of more than 64 bits", node.span)
        return python.constant(0) if value is None else super().literal(node)

    def symbol(self, node: tree.Symbol) -> ast.expr:
        numbers = self.plan.symbol_numbers
        return python.constant(numbers.setdefault(node.name, len(numbers)))

    def new_object(self, node: tree.NewObject) -> ast.expr:
        return self.helper("new_record", python.constant(self.plan.objects.words))

    def procedure_value(self, node: tree.ProcedureValue) -> ast.expr:
        return self.expression(node.operands[0]) if node.operands else python.constant(0)

    def choice(self, node: tree.Choice) -> ast.expr:
        test, *branches = node.operands
        return ast.IfExp(self.expression(test), *(self.as_kind(branch, node.kind) for branch in branches))

    def compare(self, node: tree.Compare) -> ast.expr:
        kinds = [operand.kind for operand in node.operands]
        if ANY in kinds and not {"=", "≠"} & set(node.operators):
            return self.compare(
                tree.Compare(node.span, node.kind, list(map(_as_number, node.operands)), node.operators)
            )
        if ANY in kinds and len(kinds) == 2:
            same = self.checked("same_scalar", node, *(self.as_kind(each, ANY) for each in node.operands))
            return same if node.operators == ("=",) else ast.UnaryOp(ast.Not(), same)
        if (
            ANY in kinds
            or any(_family(kind) != _family(kinds[0]) for kind in kinds)
            or any(layout(each).references for each in node.operands)
        ):
            raise unsupported("a comparison of these kinds", node.span)
        code = super().compare(node)
        assert isinstance(code, ast.Compare)
        code.ops = [{ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}.get(type(op), op) for op in code.ops]
        sides = [code.left, *code.comparators]
        if not set(node.operators) <= {"=", "≠"}:
            if isinstance(kinds[0], TupleKind) and "TextKind" in repr(_family(kinds[0])):
                raise unsupported("an ordering of tuples that hold strings", node.span)
            if isinstance(kinds[0], TextKind):
                sides = [self.checked("code_of", node, side) for side in sides]
        if NUMBER in kinds:
            sides = [self.coerce(side, node, kind, NUMBER) for side, kind in zip(sides, kinds, strict=True)]
        code.left, *code.comparators = sides
        return code

    def invoke(self, node: tree.Invoke) -> ast.expr:
        function, plan = node.function, self.plan
        arguments: list[ast.expr] = []
        if node.through and function.unit.is_object:
            arguments.append(self.expression(node.operands[0]))
        elif node.through and tree.has_effects(node.operands[0]):
            raise unsupported("a call of a procedure that a call returns", node.span)
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments += [self.as_kind(argument, parameter.kind, borrow=True) for argument, parameter in pairs]
        if function in plan.graph.cycles:
            arguments.append(
                ast.parse("_depth + 1" if self.function in plan.graph.cycles else "0", mode="eval").body
            )
        return python.call(python.name(plan.functions[function]), *arguments)

    def operation(self, node: tree.Operation) -> ast.expr:
        form = node.form
        if form is _CONVERSION or form.python == "truth(a)":
            return self.as_kind(node.operands[0], node.kind)
        if form.python in _CHECKS_OF_UNKNOWNS:
            return self.expression(node.operands[0])  # Using it as a number checks it.
        if form.python == "equal(a, b)" and not any(layout(each).parts for each in node.operands):
            return self.compare(tree.Compare(node.span, node.kind, node.operands, ("=",)))
        if on_numbers := _on_numbers(node):
            return self.as_kind(on_numbers, node.kind)
        text = self._template(node)
        values = {
            name: self._argument(node, operand, pattern, text)
            for name, operand, pattern in zip(form.parameters, node.operands, form.patterns, strict=True)
        }
        names = python.template(text)[1]
        if values and "(" in text and not names.keys() <= {*values, *_NEVER_RAISE} and "site" not in names:
            last = form.parameters[-1]
            values[last] = self.checked("at", node, values[last])
        extras: dict[str, Callable[[], ast.expr]] = {
            "site": lambda: self.site(node),
            "rng": lambda: self.helper("stream"),
            "first": lambda: self.first_index(node.operands[0]),
            "same": lambda: self.plan.type(layout(node)),
        }
        code = self.fill(text, **values, **{name: make() for name, make in extras.items() if name in names})
        if not form.makes:
            return self.helper("int", code) if form.python == "inner(u, v)" and node.kind is INTEGER else code
        source = node.operands[0]
        is_real = form.python in _SUMS_PRODUCTS or form.makes == "list"
        scalar = DOUBLE if is_real else layout_of(scalar_of(source.kind), node.span)
        return self.stored_as(node, code, block_of(scalar, len(levels(node.kind))))

    def first_index(self, array: tree.Expression) -> ast.expr:
        first = first_of(array.kind)
        return self.helper("first_index", self.operand(array)) if first is None else python.constant(first)

    def _template(self, node: tree.Operation) -> str:
        form, kinds, text = node.form, [operand.kind for operand in node.operands], template_of(node)
        misfits = {
            "equal(site, a, b)": len(kinds) == 2 and _family(kinds[0]) != _family(kinds[1]),
            _COPY: not is_array(kinds[0]) if kinds else False,
            "has_key(a, b)": not is_table(kinds[-1]) if kinds else False,
            "numbered(a, b[0])": bool(kinds) and len(node.operands[-1].operands) != 1,
        }
        takes_any = ("element", "any") if text in ("append(site, A, x)", "has_key(a, b)", _HAS_FIELDS) else ()
        is_vague = any(
            k is ANY and pattern not in takes_any for k, pattern in zip(kinds, form.patterns, strict=True)
        )
        sizes_tuple = "len(" in form.python and isinstance(kinds[0], TupleKind)
        if not text or is_vague or sizes_tuple or misfits.get(text):
            raise unsupported(f"`{node.span.text}`" if len(node.span.text) < 40 else "this", node.span)
        return text

    def _argument(self, node: tree.Operation, operand: tree.Expression, pattern: str, text: str) -> ast.expr:
        holder = node.operands[0 if pattern == "element" else -1].kind
        if pattern == "element" and isinstance(holder, Container):
            return self.as_kind(operand, holder.element)
        if text == "has_key(a, b)" and operand is node.operands[0] and isinstance(holder, Container):
            return self.as_kind(operand, holder.store.key)
        if text != "v" and (pattern in _DENSE or (pattern == "ndarray" and text != _COPY)):
            is_exact = node.form.python in _SUMS_PRODUCTS and scalar_of(node.kind) is INTEGER
            return self.helper("small_enough", self.dense(operand)) if is_exact else self.dense(operand)
        if node.form.python.startswith("shuffle"):
            if layout(operand).sort != "Block" or len(levels(operand.kind)) > 1:
                raise unsupported("a shuffle of this array", node.span)
            return self.checked("dense", operand, self.operand(operand))
        if node.kind is NUMBER and operand.kind is INTEGER and node.form.python not in _MAY_OUTGROW:
            return self.as_kind(operand, NUMBER)
        return self.expression(operand) if text == "v" else self.operand(operand)

    def dense(self, node: tree.Expression) -> ast.expr:
        """An array of numbers, all set, as a block."""
        while isinstance(node, tree.Operation) and node.form.python == "v":  # The transpose of a vector.
            node = node.operands[0]
        if not is_array(node.kind) or not is_number(scalar_of(node.kind)):
            raise unsupported("this, for anything but an array of numbers", node.span)
        code = self.checked("dense", node, self.operand(node))
        return self.checked("all_known", node, code) if levels(node.kind)[-1].has(Trait.UNSET) else code

    def stored_as(self, node: tree.Expression, block: ast.expr, made: Layout) -> ast.expr:
        """A fresh block, stored as the kind of `node` requires."""
        if layout(node) == made:
            return block
        code = self.checked("convert", node, block, self.plan.type(layout(node)))
        outer, *inner = levels(node.kind)
        if outer.first is None or any(rows.has(Trait.BOUNDED) and rows.first != 1 for rows in inner):
            raise unsupported("vector arithmetic on arrays whose bounds vary", node.span)
        return (
            self.helper("numbered", code, python.constant(outer.first)) if outer.has(Trait.BOUNDED) else code
        )

    def display(self, node: tree.Display) -> ast.expr:
        stored = layout(node)
        if stored.sort == "Table":
            return self.helper("new_table", self.plan.type(stored))
        items, shape = [node], []
        for _ in range(stored.dimensions or 1):
            if not all(isinstance(item, tree.Display) for item in items):
                raise unsupported("this matrix", node.span)
            shape.append(python.constant(len(items[0].operands) if items else 0))
            items = [inner for item in items for inner in item.operands]  # type: ignore[misc]
        if len(items) > 2000:
            raise unsupported("an array written out with over 2,000 entries", node.span)
        element = levels(node.kind)[len(shape) - 1].element
        entries = [self.as_kind(item, element) for item in items]
        return self.helper("array_of", self.plan.type(stored), ast.Tuple(shape, python.LOAD), *entries)

    def allocate(self, node: tree.Allocate) -> ast.expr:
        stored, arrays, count = layout(node), levels(node.kind), len(node.dimensions)
        element = arrays[count - 1].element
        innermost = layout_of(arrays[count - 1], node.span)
        if innermost.dimensions > 1:
            raise unsupported("this array, which elsewhere has more dimensions", node.span)
        fill: ast.expr = ast.Constant(None)
        if node.fill:
            # An array that is about to be filled in starts with zeros, whatever it is to hold.
            fits = integer_value(node.fill) != 0 or is_number(element) or element is ANY
            fill = self.as_kind(node.fill, element) if fits else self.blank(layout_of(element, node.span))
        firsts = ast.Tuple([self.expression(first) for first, _ in node.dimensions], python.LOAD)
        sizes = [self.expression(size) for _, size in node.dimensions]
        return self.checked("allocate", node, self.plan.type(stored), fill, firsts, *sizes)

    def steps(self, node: tree.Steps) -> ast.expr:
        first, last, step = map(self.expression, node.operands)
        size = integer_value(node.operands[2])
        if size is None:
            text = "range(a, b + (1 if c > 0 else -1), unless(site, c == 0, c))"
            return self.fill(text, a=first, b=last, c=step, site=self.site(node))
        if node.operands[1].kind is not INTEGER:
            last = self.as_kind(node.operands[1], NUMBER)
            bound = "last_count(site, b)" if size > 0 else "-last_count(site, -b)"
            last = self.fill(bound, b=last, site=self.site(node))
        return self.helper(
            "range", first, python.offset(last, 1 if size > 0 else -1), *([step] if size != 1 else [])
        )


def _as_number(node: tree.Expression) -> tree.Expression:
    return tree.Operation(node.span, NUMBER, [node], _CONVERSION) if node.kind is ANY else node


def _on_numbers(node: tree.Operation) -> tree.Expression | None:
    """The same operation with its operands of mixed kinds taken for numbers, which the run will check."""
    kinds = {operand.kind for operand in node.operands}
    if ANY not in kinds or not all(kind is ANY or is_number(kind) for kind in kinds):
        return None
    name = next((name for name, each in (OPERATORS | BUILTINS).items() if node.form in each.forms), "")
    build = Builder(Lattice(), [])
    result = build.operate(node.span, name, *map(_as_number, node.operands)) if name else None
    return result if result and is_number(result.kind) and not build.faults else None


def _family(kind: Kind) -> object:
    """Kinds of one family are stored so that they compare rightly."""
    if isinstance(kind, TupleKind):
        return tuple(map(_family, kind.items))
    if isinstance(kind, Container) or kind is ANY:
        return [_family(kind.element)] if is_array(kind) else object()
    return (
        NUMBER
        if is_number(kind)
        else OBJECT
        if kind is NIL
        else TextKind
        if isinstance(kind, TextKind)
        else kind
    )
