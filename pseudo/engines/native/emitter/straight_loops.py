"""Writes an inner loop a second time, with no checks of its indices.

Each index in such a loop moves with the counter or not at all, so it is checked before the loop, at both
ends. If one is out of bounds, the ordinary loop runs instead. Where LLVM could work on several turns at once,
the other checks wait until the loop has ended.
"""

from collections.abc import Iterator
from contextlib import nullcontext

from pseudo.core import kinds, tree
from pseudo.core.build import integer_value
from pseudo.core.program import Variable
from pseudo.engines.native.emitter import loops, places
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.predictability import is_harmless, written_in
from pseudo.engines.native.state import Reason
from pseudo.transforms.rewriting import base, local

_MOST_NODES = 250


def is_straight(frame: Frame, loop: tree.For) -> bool:
    steps, counter = loop.items, local(loop.target)
    if not (isinstance(steps, tree.Steps) and counter and counter.kind is kinds.INTEGER):
        return False
    if loop.leaves_counter or integer_value(steps.operands[2]) not in (1, -1):
        return False
    if any(each.kind is not kinds.INTEGER for each in steps.operands) or not (
        frame.code.loops or frame.is_repeated
    ):
        return False
    lines, parts = list(tree.statements(loop.body)), list(tree.expressions(loop.body))
    if len(parts) > _MOST_NODES or not all(
        isinstance(each, tree.Assign | tree.If | tree.Comment) for each in lines
    ):
        return False
    if not all(is_harmless(whole) for each in lines for whole in each.expressions()):
        return False
    written = written_in(loop.body)
    if counter in map(local, written) or not any(isinstance(each, tree.Entry) for each in written):
        return False
    # A field of nil cannot be read, even to throw the value away.
    if any(isinstance(part, tree.Attribute) for part in parts) or any(map(_is_shared_variable, written)):
        return False
    return all(_can_be_checked_first(each, counter, written) for each in _entries(loop)) and any(
        _slope(each.operands[1], counter, written) for each in written if isinstance(each, tree.Entry)
    )


def _is_shared_variable(place: tree.Expression) -> bool:
    return isinstance(place, tree.Read | tree.Member) and not local(place)


def _entries(loop: tree.For) -> Iterator[tree.Entry]:
    parts = tree.expressions(loop.body)
    return (part for part in parts if isinstance(part, tree.Entry) and kinds.is_array(part.operands[0].kind))


def _can_be_checked_first(entry: tree.Entry, counter: Variable, written: list[tree.Expression]) -> bool:
    array, index = entry.operands
    return _slope(array, counter, written) == 0 and _slope(index, counter, written) is not None


def _slope(value: tree.Expression, counter: Variable, written: list[tree.Expression]) -> int | None:
    """Says how much an index gains in a turn. It is None unless that is known."""
    if isinstance(value, tree.Read):
        return 1 if value.variable is counter else None if value.variable in map(local, written) else 0
    slopes = [_slope(each, counter, written) for each in value.operands]
    if isinstance(value, tree.Entry) and any(_is_in_the_same_store(value, each) for each in written):
        return None
    if all(slope == 0 for slope in slopes):
        return 0
    if tree.is_operation(value, "+", "-") and value.kind is kinds.INTEGER and None not in slopes:
        first, second = (slope or 0 for slope in slopes)
        return first + second if value.form.name == "+" else first - second
    return None


def _is_in_the_same_store(entry: tree.Entry, place: tree.Expression) -> bool:
    return isinstance(place, tree.Entry) and loops.share_a_store(
        entry.operands[0].kind, place.operands[0].kind
    )


def _may_be_vectorised(loop: tree.For) -> bool:
    """Says whether the loop reads no array that it writes, but for the very entry."""
    written = [each for each in written_in(loop.body) if isinstance(each, tree.Entry)]
    return all(
        tree.same_place(entry, place) or not tree.same_place(base(entry), base(place))
        for entry in _entries(loop)
        for place in written
        if not kinds.is_array(entry.kind)
    )


def write(frame: Frame, loop: tree.For, turn: loops.Turn) -> None:
    """An array bounds the number of turns, so the first copy need not poll."""
    code, counter = frame.code, local(loop.target)
    assert counter
    with code.scope():
        first, last, step = map(frame.value, loop.items.operands)
    stop = frame.runtime(loop.items, "add", frame.runtime(loop.items.operands[1], "loop_bound", last), step)
    ordinary, end = code.new_label(), code.new_label()
    code.fallback = ordinary
    code.require(code.runtime("has_not_passed", first, last, step), Reason.FAULT)
    for frame.fixed[counter] in (first, last):
        for entry in _entries(loop):
            with frame.step([]):
                places.checked_position(frame, frame.value(entry.operands[0]), entry)
    del frame.fixed[counter]
    code.fallback, frame.checked_entries = None, set(_entries(loop))
    checks = code.deferring_checks() if _may_be_vectorised(loop) else nullcontext()
    with checks as deferred, code.counting(first, stop, step.known) as item:
        turn(item)
    frame.checked_entries = set()
    code.make_deferred_checks(deferred or {})
    code.do(f"br label %{end}")
    code.begin(ordinary)
    with code.counting(first, stop, step.known) as item:
        turn(item)
    code.enter(end)
