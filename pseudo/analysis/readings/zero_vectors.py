"""Reads `z ← 0` as a vector of zeros, where a later line adds a vector to z, as `z ← γz + ∇v̂(S, w)` does."""

from collections.abc import Iterator

from pseudo.analysis.context import Context
from pseudo.analysis.mentions import READING, Role
from pseudo.analysis.scopes import Binding
from pseudo.core import tree
from pseudo.core.build import clone, literal
from pseudo.core.kinds import Shape, is_number, levels, scalar_of
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_RESIZING = ("append", "push", "enqueue", "add", "insert", "pop", "dequeue", "remove", "delete")


def started_at_zero(cx: Context, node: nodes.Assign) -> tree.Expression | None:
    """The zeros take their bounds from a vector that is added later, but that has its size already."""
    match node:
        case nodes.Assign(targets=(nodes.Name() as target,), value=nodes.Number(value=0)):
            binding, span = cx.scope.bindings[target], node.value.span
        case _:
            return None
    for name in _added_to(cx, binding):
        model = cx.scope.bindings.get(name)
        if model is None or model is binding or len(arrays := levels(cx.variable(model).kind)) != 1:
            continue
        vector = cx.place(span, model)
        if is_number(scalar_of(vector.kind)) and _is_sized_before(cx, model, node):
            zero = literal(span, 0)
            kind = cx.at(span, "zeros").fresh(Shape.ARRAY, zero.kind, arrays[0].first)
            return tree.Allocate(
                span, kind, [cx.first_index(clone(vector)), cx.operate(span, "length", vector), zero]
            )
    return None


def _added_to(cx: Context, binding: Binding) -> Iterator[nodes.Name]:
    """Yields the `x` of each `z ← z + αx`, and the `w` of each `z ← z + ∇f(w)`."""
    for mention in binding.mentions:
        if mention.role is Role.ASSIGN and _is_update(cx, mention.parent, binding):
            assert isinstance(mention.parent, nodes.Assign | nodes.Update)
            yield from _last_factors(mention.parent.value)


def _is_update(cx: Context, statement: nodes.Node | None, binding: Binding) -> bool:
    if not isinstance(statement, nodes.Assign):
        return isinstance(statement, nodes.Update) and statement.operator in "+-"
    is_one = len(statement.targets) == 1 and isinstance(statement.targets[0], nodes.Name)
    return is_one and any(cx.scope.bindings.get(name) is binding for name in _last_factors(statement.value))


def _last_factors(value: nodes.Expression) -> Iterator[nodes.Name]:
    """Yields, for each term of a sum, the name that has its shape if that is a vector."""
    pending = [value]
    while pending:
        match pending.pop():
            case nodes.Name() as name:
                yield name
            case nodes.Binary(operator="+" | "-", left=left, right=right):
                pending += (left, right)
            case nodes.Binary(operator="" | "*", left=left, right=right) if not _ends_in_row(left):
                pending.append(right)
            case nodes.Gradient(variable=nodes.Name() as variable):
                yield variable
            case nodes.Gradient(body=nodes.Apply() as call):
                while not call.bracket and isinstance(call.arguments[0], nodes.Apply):
                    call = call.arguments[0]  # This passes over the `ln` of `∇ ln π(a | s, θ)`.
                pending += (each for each in call.arguments[-1:] if isinstance(each, nodes.Name))


def _ends_in_row(factors: nodes.Expression) -> bool:
    """In `uᵀv`, v gives the product no shape."""
    last = factors.right if isinstance(factors, nodes.Binary) else factors
    return isinstance(last, nodes.Unary) and last.operator == "ᵀ"


def _is_sized_before(cx: Context, model: Binding, zeroing: nodes.Assign) -> bool:
    """Tells whether the vector surely has a value at this line, and from then on is only added to."""
    writes = [each for each in model.mentions if each.role not in (*READING, Role.ASSIGN_ENTRY)]
    if not writes or not all(_is_update(cx, each.parent, model) for each in writes[1:]):
        return False
    calls = (each.parent.head for each in model.mentions if isinstance(each.parent, nodes.Apply))
    if any(isinstance(head, nodes.Name) and fold(head.text) in _RESIZING for head in calls):
        return False
    body = cx.function.procedure.body if cx.function.procedure else cx.module.file.body
    return writes[0].role is Role.PARAMETER or writes[0].parent in _passed_before(body, zeroing)


def _passed_before(block: nodes.Block, line: nodes.Statement) -> list[nodes.Statement]:
    """Gives the statements above a line, in its own block and in those round it."""
    for place, statement in enumerate(block):
        if statement is line:
            return list(block[:place])
        if line in nodes.statements([statement]):
            blocks = (statement.then, statement.otherwise) if isinstance(statement, nodes.If) else ()
            inner = (statement.body,) if isinstance(statement, nodes.LOOPS) else blocks
            return [*block[:place], *(above for each in inner for above in _passed_before(each, line))]
    return []
