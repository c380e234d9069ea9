"""Passes `var` parameters by reference.

The procedure returns their last values, and the caller stores those. That differs from a true reference only
if the place can be reached in a second way, so such a call is refused, or checked as it runs.
Where the second way may lead through objects, `referents.py` has the procedure work on the place itself.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from pseudo.analysis import assignments, comparisons
from pseudo.analysis.arguments import Arguments
from pseudo.analysis.context import Context
from pseudo.analysis.mentions import READING, mentions_in
from pseudo.building import conversions
from pseudo.core import tree
from pseudo.core.build import assign, clone, literal
from pseudo.core.kinds import ANY, BOOLEAN, NEVER, OBJECT, Container, Kind, TupleKind, containers_in
from pseudo.core.program import Function
from pseudo.source import Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold


def first_call(statement: nodes.Statement) -> Span | None:
    """Finds the call that a statement starts with, which can therefore be made just before it."""
    value: nodes.Expression | None = None
    match statement:
        case nodes.Call(call=value) | nodes.Assign(value=value) | nodes.Return(value=value):
            pass
        case nodes.If(condition=value) | nodes.While(condition=value) if not isinstance(
            statement, nodes.Assert
        ):
            pass
        case nodes.Print(values=values):
            value = next((each for each in values if not isinstance(each, nodes.Text)), None)
    if isinstance(value, nodes.Collection) and len(value.items) == 1:
        (value,) = value.items
    while isinstance(value, nodes.Group | nodes.Unary | nodes.Binary | nodes.Comparison):
        value = next(each for each in value.children() if isinstance(each, nodes.Expression))
    return value.span if isinstance(value, nodes.Apply) else None


def returned(cx: Context, span: Span, value: tree.Expression | None) -> tree.Block:
    """Returns the procedure's own value, if it has one, and then its `var` parameters."""
    function, procedure = cx.function, cx.function.procedure
    assert procedure
    if value is None and gives_value(procedure):
        return [tree.failure("faults.nothing-returned", span)]
    items = [value] if value else []
    items += [cx.place(span, cx.scope.bindings[procedure.parameters[k].name]) for k in function.references]
    if any(each.kind is NEVER for each in items):
        return [tree.Evaluate(span, each) for each in items]
    whole = (
        items[0] if len(items) == 1 else tree.Pack(span, TupleKind(tuple(each.kind for each in items)), items)
    )
    function.result = cx.lattice.widen(function.result, whole.kind)
    return [tree.Return(span, whole)]


def gives_value(procedure: nodes.Procedure) -> bool:
    return any(isinstance(each, nodes.Return) and each.value for each in nodes.statements(procedure.body))


def call(
    cx: Context, invoke: tree.Invoke, arguments: Arguments, uncopied: Collection[int]
) -> tree.Expression:
    """Leaves the call and its stores in `cx.before`, and gives what stands for its value."""
    span, function, procedure = invoke.span, invoke.function, invoke.function.procedure
    assert procedure
    if span != cx.first_call:
        return cx.refuse("kinds.reference-in-value", span, name=function.name)
    has_value = gives_value(procedure)
    if invoke.needs_value and not has_value:
        return cx.refuse("kinds.procedure-returns-no-value", span, name=function.name)
    invoke.needs_value = True
    if invoke.kind is NEVER:
        return invoke
    is_single = len(function.references) + has_value == 1
    kinds = invoke.kind.items if isinstance(invoke.kind, TupleKind) and not is_single else [invoke.kind]
    results = [cx.temporary(span, f"result {number}", kind) for number, kind in enumerate(kinds)]
    block: tree.Block = []
    places: dict[int, tree.Expression] = {}
    finals = dict(zip(function.references, results[has_value:], strict=False))
    for k, final in finals.items():
        if (written := arguments.written[k]) is None:
            continue  # It took its default, so there is nowhere to store it.
        if k in uncopied:
            # The procedure writes to the place itself. Reading it here puts any fault on the call's line.
            if k not in arguments.left_out and not tree.has_effects(old := cx.expression(written)):
                block.append(assign(cx.temporary(written.span, "old value", old.kind), old))
            continue
        place = _place(cx, written, final.kind)
        if place is None or place.kind is NEVER:
            return place or cx.refuse(
                "kinds.reference-to-value", written.span, name=procedure.parameters[k].name.text
            )
        if _is_reached_otherwise(place, invoke, k):
            return cx.refuse(
                "kinds.reference-reached-twice", written.span, place=written.span.text, name=function.name
            )
        if refusal := _pin(cx, place, invoke, block):
            return refusal
        places[k] = place
        if k not in arguments.left_out and tree.same_place(invoke.arguments[k], cx.expression(written)):
            invoke.operands[k + invoke.through] = clone(place)
    before, after = _checks_of_fields(cx, invoke, places)
    block += before
    block.append(assign(results[0] if is_single else tree.Pack(span, invoke.kind, list(results)), invoke))
    block += after
    for a, b in combinations(places, 2):
        block += _check_of_pair(cx, invoke, (a, b), places, finals)
    block += (
        statement
        for k, place in places.items()
        for statement in assignments.write(cx, place, clone(finals[k]))
    )
    cx.before = block
    return clone(results[0]) if has_value else literal(span, None)


def _place(cx: Context, written: nodes.Expression, kind: Kind) -> tree.Expression | None:
    is_variable = isinstance(written, nodes.Name) and written in cx.scope.bindings
    is_part = isinstance(written, nodes.Field | nodes.Apply) and isinstance(
        cx.expression(written), tree.Entry | tree.Attribute | tree.Member
    )
    return assignments.place(cx, written, kind) if is_variable or is_part else None


def _pin(
    cx: Context, place: tree.Expression, invoke: tree.Invoke, block: tree.Block
) -> tree.Expression | None:
    """Finds the place before the call, which may change its index or its owner."""
    passed = {each.variable for each in invoke.arguments if isinstance(each, tree.Read)}
    sets_unread = any(each.temporary for each in invoke.function.parameters)
    for position, operand in enumerate(place.operands):
        if isinstance(operand, tree.Read) and not (
            operand.variable.unit or operand.variable in passed or sets_unread
        ):
            continue
        if tree.has_effects(operand):
            return cx.refuse("kinds.index-called-twice", operand.span)
        if not isinstance(operand, tree.Literal | tree.This):
            held = cx.temporary(operand.span, "index" if position else "owner", operand.kind)
            block.append(assign(held, operand))
            place.operands[position] = clone(held)
    return None


def _is_reached_otherwise(place: tree.Expression, invoke: tree.Invoke, position: int) -> bool:
    """Whether the procedure could see the place as a global, or as an entry of an array that it has."""
    shared = {
        part.variable: part.kind
        for part in _parts_reached(invoke.function)
        if isinstance(part, tree.Read | tree.Member) and part.variable.unit
    }
    if isinstance(place, tree.Read | tree.Member):
        return place.variable in shared
    if not isinstance(holder := place.operands[0].kind, Container) or not isinstance(place, tree.Entry):
        return False
    others = [each.kind for k, each in enumerate(invoke.arguments) if k != position]
    return any(
        each.store is holder.store for kind in (*others, *shared.values()) for each in containers_in(kind)
    )


def _parts_reached(function: Function) -> Iterator[tree.Expression]:
    reached = [function]
    for each in reached:
        for part in tree.expressions(each.body):
            yield part
            if isinstance(part, tree.Invoke) and part.function not in reached:
                reached.append(part.function)


def _checks_of_fields(
    cx: Context, invoke: tree.Invoke, places: dict[int, tree.Expression]
) -> tuple[tree.Block, tree.Block]:
    """Gives what goes before the call and after it, for each field that the procedure uses by name.

    Its object must be no other argument, as in `P(x.f, x)`, and no global. Nor may the field change.
    """
    before: tree.Block = []
    after: tree.Block = []
    parts = list(_parts_reached(invoke.function))
    used = {part.name for part in parts if isinstance(part, tree.Attribute)}
    shared = {each.variable: each for each in parts if isinstance(each, tree.Read) and each.variable.unit}
    for k, place in places.items():
        if not (isinstance(place, tree.Attribute) and place.name in used):
            continue
        span, argument = place.span, invoke.arguments[k]
        for other in (*invoke.arguments, *shared.values()):
            if other is not argument and other.kind in (OBJECT, ANY) and not tree.has_effects(other):
                is_owner = tree.Compare(span, BOOLEAN, [clone(place.operands[0]), clone(other)], ("=",))
                before.append(tree.If(span, is_owner, [_failure(invoke, place)], []))
        if tree.same_place(argument, place) and not isinstance(place.kind, Container):
            before.append(assign(old := cx.temporary(span, "old value", place.kind), clone(place)))
            has_changed = tree.Compare(span, BOOLEAN, [clone(place), clone(old)], ("≠",))
            after.append(tree.If(span, has_changed, [_failure(invoke, place)], []))
    return before, after


def _check_of_pair(
    cx: Context,
    invoke: tree.Invoke,
    pair: tuple[int, int],
    places: dict[int, tree.Expression],
    finals: dict[int, tree.Read],
) -> tree.Block:
    """One place may be passed twice, as in `Swap(A[i], A[i])`, where that comes out as with two copies."""
    span, (a, b) = invoke.span, (places[k] for k in pair)
    if type(a) is not type(b) or getattr(a, "variable", None) is not getattr(b, "variable", None):
        return []
    if getattr(a, "name", "") != getattr(b, "name", "") or len(a.operands) != len(b.operands):
        return []
    test: tree.Expression = literal(span, True)
    for left, right in zip(a.operands, b.operands, strict=True):
        if isinstance(left.kind, Container) and isinstance(right.kind, Container):
            if left.kind.store is not right.kind.store:
                return []
            same: tree.Expression = conversions.applied(
                conversions.SAME_CONTAINER, BOOLEAN, clone(left), clone(right)
            )
        else:
            same = tree.Compare(span, BOOLEAN, [clone(left), clone(right)], ("=",))
        test = comparisons.logical(span, "and", test, same)
    assert invoke.function.procedure
    if not _reads_after_writing(invoke.function.procedure, pair):
        differ = comparisons.negation(cx, span, cx.operate(span, "equal", *(clone(finals[k]) for k in pair)))
        test = comparisons.logical(span, "and", test, differ)
    return [tree.If(span, test, [_failure(invoke, b)], [])]


def _reads_after_writing(procedure: nodes.Procedure, pair: tuple[int, int]) -> bool:
    """Whether it may read one of the two parameters after it has assigned the other."""
    keys = {fold(procedure.parameters[k].name.text) for k in pair}
    for loop in nodes.statements(procedure.body):
        if isinstance(loop, nodes.LOOPS | nodes.Call) and keys & {
            fold(m.name.text) for m in mentions_in([loop])
        }:
            return True
    written: set[str] = set()
    for mention in mentions_in(procedure.body):
        if (key := fold(mention.name.text)) in keys:
            if mention.role in READING and written - {key}:
                return True
            written |= set() if mention.role in READING else {key}
    return False


def _failure(invoke: tree.Invoke, place: tree.Expression) -> tree.Fail:
    return tree.failure(
        "faults.reference-twice", invoke.span, place=place.span.text, name=invoke.function.name
    )
