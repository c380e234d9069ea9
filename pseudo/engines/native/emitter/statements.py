"""Writes the code for a statement."""

from functools import partial
from typing import assert_never, cast

from pseudo.core import kinds, tree
from pseudo.engines.native.emitter import loops, output, places, speculation, straight_loops, vectors
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.values import Value, blank
from pseudo.engines.native.layouts import BOOLEAN, NEVER
from pseudo.engines.native.state import Reason


def write_statement(frame: Frame, node: tree.Statement) -> None:
    code, node = frame.code, cast(tree.AnyStatement, node)
    match node:
        case tree.Assign():
            with frame.step(node.expressions()):
                _assign(frame, node)
        case tree.Evaluate():
            with frame.step([node.value]):
                frame.value(node.value)
        case tree.If():
            _choice(frame, node, node.condition)
        case tree.While():
            with code.loop() as labels:
                code.go_on_if(_test(frame, node.condition), labels.end)
                _turn(frame, node)
                code.enter(labels.next_turn)
        case tree.Repeat():
            with code.loop() as labels:
                _turn(frame, node)
                code.enter(labels.next_turn)
                code.go_on_if(code.negated(_test(frame, node.condition)), labels.end)
        case tree.For():
            _for_loop(frame, node)
        case tree.Jump():
            code.jump(code.loops[-1].end if node.word == "break" else code.loops[-1].next_turn)
        case tree.Return():
            _return(frame, node.value)
        case tree.Print():
            with frame.step(node.values):
                output.write_print(frame, node)
        case tree.Fail():
            with frame.step(node.values):
                output.write_failure(frame, node)
        case tree.Finish():
            with frame.step(node.values):
                output.write_finish(frame, node)
            return_nothing(frame)
        case tree.Comment():
            pass
        case _:
            assert_never(node)


def _test(frame: Frame, condition: tree.Expression) -> Value:
    with frame.step([condition]):
        return frame.value_as(condition, BOOLEAN)


def _choice(frame: Frame, node: tree.If, condition: tree.Expression) -> None:
    code = frame.code
    then, otherwise = (partial(frame.block, block) for block in node.blocks())
    if node not in frame.erratic_choices or code.deferred is not None:
        code.either(_test(frame, condition), then, otherwise)
    elif not isinstance(condition, tree.Logical):
        holds = _test(frame, condition)
        speculation.write_without_branch(frame, node, holds, partial(_again, frame, holds, node))
    elif condition.operator == "and":  # All but the last term keep their branches.
        code.either(
            _test(frame, condition.operands[0]),
            partial(_choice, frame, node, condition.operands[1]),
            otherwise,
        )
    else:
        code.either(
            _test(frame, condition.operands[0]), then, partial(_choice, frame, node, condition.operands[1])
        )


def _again(frame: Frame, holds: Value, node: tree.If) -> None:
    frame.code.either(holds, *(partial(frame.block, block) for block in node.blocks()))


def _turn(frame: Frame, loop: tree.Loop) -> None:
    frame.runtime(loop, "poll")
    frame.block(loop.body)


def _for_loop(frame: Frame, loop: tree.For) -> None:
    is_brief = loops.is_brief(frame, loop.items, loop.target, loop.body)

    def set_target(item: Value) -> None:
        with frame.step([loop.target]):
            places.write(frame, loop.target, item)

    def turn(item: Value) -> None:
        set_target(item)
        if is_brief or frame.checked_entries:
            frame.block(loop.body)
        else:
            _turn(frame, loop)

    with frame.step([loop.items]):
        if straight_loops.is_straight(frame, loop):
            straight_loops.write(frame, loop, turn)
        else:
            loops.walk(frame, loop.items, loop.body, turn, set_target if loop.leaves_counter else None)


def _assign(frame: Frame, node: tree.Assign) -> None:
    (target, *others), value = node.targets, node.value
    if isinstance(target, tree.Slice):
        places.assign_subarray(frame, target, value)
    elif others:
        result = frame.code.keep(frame.value(value))
        for each in node.targets:
            with frame.code.scope():
                places.write(frame, each, result)
    elif isinstance(value, tree.Elementwise) and not isinstance(target, tree.Pack):
        vectors.assign_elementwise(frame, node, value)
    elif isinstance(target, tree.Pack) and not isinstance(value.kind, kinds.TupleKind):
        places.write(frame, target, frame.value(value))
    elif _updates_a_set(frame, target, value):
        _update_set(frame, target, value)
    else:
        places.write(frame, target, frame.value_as(value, places.held_layout(frame, target)))


def _updates_a_set(frame: Frame, target: tree.Expression, value: tree.Expression) -> bool:
    """Says whether it is like `Adj[u] ← Adj[u] ∪ {v}`."""
    return (
        tree.is_operation(value, "∪", "-")
        and kinds.is_set(target.kind)
        and tree.same_place(target, value.operands[0])
        and frame.is_quiet
        and not tree.has_effects(target)
        and not frame.may_change(value.operands[1].walk(), target.kind)
        and not any(isinstance(part, tree.Invoke | tree.DynamicCall) for part in value.walk())
        and target.kind.store not in frame.plan.storage.with_fields
        and frame.plan.layout(value) == places.held_layout(frame, target)
    )


def _update_set(frame: Frame, target: tree.Expression, value: tree.Expression) -> None:
    """The set is changed where it lies, if the target is all that points at it."""
    old, change = value.operands
    members = frame.value(old)
    is_listed = isinstance(change, tree.Display) and kinds.is_set(change.kind)
    operands = [frame.value(each) for each in (change.operands if is_listed else [change])]
    members = frame.runtime(value, "unshared", members)
    by_one, by_many = (
        ("include", "include_all") if tree.is_operation(value, "∪") else ("remove", "exclude_all")
    )
    for operand in operands:
        frame.runtime(value, by_one if is_listed else by_many, members, operand)
    places.write(frame, target, members)


def _return(frame: Frame, value: tree.Expression | None) -> None:
    result = frame.plan.result_layout(frame.function)
    if not value:
        return_nothing(frame)
        return
    with frame.step([value]):
        frame.code.leave(lambda: frame.value_as(value, result))


def return_nothing(frame: Frame) -> None:
    """A function that has a result at other times halts here, unless no caller looks at it."""
    function, result = frame.function, frame.plan.result_layout(frame.function)
    if function.procedure and result != NEVER and (uses := frame.plan.value_uses.get(function)):
        frame.blame(None)
        frame.code.halt(Reason.FAULT if uses == {True} else Reason.NO_VALUE)
    frame.code.leave(lambda: blank(result) if function.procedure or result == NEVER else frame.this)
