"""Writes the loops that count, or that walk a collection, for `for` and for the big operators."""

from collections.abc import Callable

from pseudo.core import kinds, tree
from pseudo.core.build import integer_value
from pseudo.engines.native.emitter import places
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.values import Value, blank, constant
from pseudo.engines.native.layouts import INTEGER, MIXED, NEVER
from pseudo.engines.native.refusals import unsupported
from pseudo.lowering.arrays import may_be_unset

Turn = Callable[[Value], None]


def walk(
    frame: Frame, items: tree.Expression, body: tree.Block, turn: Turn, at_end: Turn | None = None
) -> None:
    """Writes `turn` for each item. A count that is not broken off gives `at_end` the first value to fail."""
    if not isinstance(items, tree.Steps):
        _walk_collection(frame, items, body, turn)
    elif items.kind is kinds.INTEGER and (
        integer_value(items.operands[2]) or items.operands[1].kind is kinds.INTEGER
    ):
        _count(frame, items, turn, at_end)
    else:
        _count_by_turns(frame, items, turn, at_end)


def _turn_or_end(frame: Frame, item: Value, goes_on: Value, turn: Turn, at_end: Turn | None) -> None:
    code = frame.code
    if at_end:
        with code.when(code.negated(goes_on)):
            at_end(item)
    code.go_on_if(goes_on, code.loops[-1].end)
    turn(item)
    code.enter(code.loops[-1].next_turn)


def _bound(frame: Frame, node: tree.Expression, value: Value) -> Value:
    return value if tree.is_operation(node, "length") else frame.runtime(node, "loop_bound", value)


def _count(frame: Frame, steps: tree.Steps, turn: Turn, at_end: Turn | None) -> None:
    code = frame.code
    with code.scope():
        first, last, step = map(frame.value, steps.operands)
    if last.layout != INTEGER:
        last = frame.runtime(steps, "last_count", last, step.known > 0)
    else:
        last = _bound(frame, steps.operands[1], last)
    step = _bound(frame, steps.operands[2], step)
    frame.runtime(steps, "check_step", step)
    code.store(counter := code.slot(INTEGER), code.converted(first, INTEGER))
    with code.loop():
        value = code.load(counter)
        _turn_or_end(frame, value, code.runtime("has_not_passed", value, last, step), turn, at_end)
        code.store(counter, code.emit(INTEGER, f"add nsw {value}, {step.text}"))


def _count_by_turns(frame: Frame, steps: tree.Steps, turn: Turn, at_end: Turn | None) -> None:
    """Counts in the same way as `runtime.numbers.Counter`, so that the engines agree."""
    code = frame.code
    with code.scope():
        first, last, step = (frame.runtime(each, "as_number", frame.value(each)) for each in steps.operands)
    frame.runtime(steps, "check_step", step)
    code.store(turns := code.slot(INTEGER), constant(0))
    with code.loop():
        done = code.load(turns)
        value = frame.runtime(steps, "add", first, frame.runtime(steps, "multiply", done, step))
        _turn_or_end(frame, value, frame.runtime(steps, "is_within", value, last, step), turn, at_end)
        code.store(turns, code.emit(INTEGER, f"add {done}, 1"))


def _walk_collection(frame: Frame, items: tree.Expression, body: tree.Block, turn: Turn) -> None:
    """As in Python, a list that grows meanwhile is walked to its new end."""
    code = frame.code
    with code.scope():
        collection = frame.value(items)
        if collection.layout == MIXED:
            raise unsupported("native.loop-over-unknown", items.span)
        if collection.layout == NEVER:
            return
        if collection.layout.sort == "tuple":
            collection = places.tuple_as_array(frame, collection)
        entries = frame.runtime(items, "in_order", collection)
        if may_be_unset(items.kind):
            frame.runtime(items, "all_known", entries)
        if (
            entries.layout.dimensions == 1
            and _is_walked_as_a_copy(items)
            and _may_write(frame, body, items.kind)
        ):
            entries = code.runtime("snapshot", entries)
        holder = code.held(entries)
    entries = code.load(holder)
    code.store(counter := code.slot(INTEGER), constant(0))
    with code.loop() as labels:
        position = code.load(counter)
        code.go_on_if(code.runtime("less", position, code.runtime("length", entries)), labels.end)
        turn(code.runtime("item", entries, position))
        code.enter(labels.next_turn)
        code.store(counter, code.emit(INTEGER, f"add nsw {position}, 1"))
    code.assign(holder, blank(holder.layout))


def _is_walked_as_a_copy(items: tree.Expression) -> bool:
    """Python makes a list of a vector's entries, and copies a part of a list."""
    is_part = isinstance(items, tree.Slice) and len(items.operands) > 1 and kinds.is_array(items.kind)
    return is_part or kinds.is_ndarray(items.kind)


def _may_write(frame: Frame, body: tree.Block, kind: kinds.Kind) -> bool:
    lines = list(tree.statements(body))
    written = (place for each in lines for place in tree.written_places(each))
    owners = (place.operands[0].kind for place in written if isinstance(place, tree.Entry | tree.Slice))
    return (
        any(share_a_store(owner, kind) for owner in owners)
        or any(isinstance(each, tree.Assign) and each.in_place for each in lines)
        or frame.may_change(tree.expressions(body), kind)
    )


def share_a_store(a: kinds.Kind, b: kinds.Kind) -> bool:
    return isinstance(a, kinds.Container) and isinstance(b, kinds.Container) and a.store is b.store


def is_brief(frame: Frame, items: tree.Expression, counter: tree.Expression, body: tree.Block) -> bool:
    """Says whether a loop is bounded by an array's size and holds no other, so that it need not poll."""
    lines = list(tree.statements(body))
    if any(isinstance(each, tree.Loop) for each in lines) or any(
        _may_be_slow(frame, each) for each in tree.expressions(body)
    ):
        return False
    if not isinstance(items, tree.Steps):
        return not any(map(tree.is_mutation, tree.expressions(body)))
    if items.kind is not kinds.INTEGER or any(
        isinstance(each, tree.Jump) and each.word == "continue" for each in lines
    ):
        return False
    if any(tree.same_place(place, counter) for each in lines for place in tree.written_places(each)):
        return False
    if tree.is_operation(items.operands[1], "length") and isinstance(items.operands[0], tree.Literal):
        return abs(integer_value(items.operands[0]) or 0) < 2**20
    reached = (part for each in body for whole in each.expressions() for part in tree.always_reached(whole))
    entries = (part for part in reached if isinstance(part, tree.Entry))
    return any(_is_indexed_by(entry, counter) for entry in entries)


def _is_indexed_by(entry: tree.Entry, counter: tree.Expression) -> bool:
    array, index = entry.operands[:2]
    while tree.is_operation(index, "+", "-") and isinstance(index.operands[1], tree.Literal):
        index = index.operands[0]
    return (
        kinds.first_index_of(array.kind) is not None
        and not kinds.is_table(array.kind)
        and tree.same_place(index, counter)
    )


def _may_be_slow(frame: Frame, part: tree.Expression) -> bool:
    if isinstance(part, tree.Operation) and part.form.name != "length":
        return any(frame.plan.layout(each).is_counted for each in (part, *part.operands))
    return isinstance(
        part, tree.Invoke | tree.DynamicCall | tree.Elementwise | tree.Allocate | tree.Slice | tree.Reduce
    )
