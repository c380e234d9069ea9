"""Writes an `if` with no branch: both arms are worked out, and the condition picks what is written.

Nothing is written until both are done. So if any check fails meanwhile, the `if` can start again, with a
branch, and only a check of the arm that is taken can halt the run.
"""

from collections.abc import Callable
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.program import Variable
from pseudo.engines.native.emitter import places
from pseudo.engines.native.emitter.code import Place
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.values import Value, constant
from pseudo.engines.native.layouts import BOOLEAN, pointer_to


class _Changes(NamedTuple):
    variables: dict[Variable, Value]
    writes: list[tuple[Place, Value]]


def write_without_branch(
    frame: Frame, node: tree.If, condition: Value, with_branch: Callable[[], None]
) -> None:
    code, before = frame.code, frame.fixed
    code.fallback, end = (fallback := code.new_label()), code.new_label()
    with frame.step([]):
        changes = _both_arms(frame, node, condition)
    code.fallback, frame.fixed = None, before
    for variable, value in changes.variables.items():
        code.store(frame.local(variable), value)
    for place, value in changes.writes:
        code.store(place, value)
    code.do(f"br label %{end}")
    code.begin(fallback)
    with_branch()
    code.enter(end)


def _both_arms(frame: Frame, node: tree.If, condition: Value) -> _Changes:
    code, before, arms = frame.code, frame.fixed, []
    for block in node.blocks():
        frame.fixed = dict(before)
        arms.append(_arm(frame, block))
    frame.fixed = before
    then, otherwise = arms
    variables = {}
    for variable in then.variables | otherwise.variables:
        old = before.get(variable) or code.load(frame.local(variable))
        variables[variable] = code.select(condition, *(arm.variables.get(variable, old) for arm in arms))
    writes, others = [], list(otherwise.writes)
    for place, value in then.writes:
        is_paired = others and others[0][0][1:] == place[1:]
        writes.append(_either(frame, condition, (place, value), others.pop(0) if is_paired else None))
    writes += [_either(frame, code.negated(condition), each, None) for each in others]
    return _Changes(variables, writes)


def _either(
    frame: Frame, condition: Value, write: tuple[Place, Value], other: tuple[Place, Value] | None
) -> tuple[Place, Value]:
    """Where the other arm has no write to pair with this one, it writes to a slot that nothing reads."""
    code, (place, value) = frame.code, write
    other_place, other_value = other or (code.slot(place.layout), value)
    addresses = (Value(pointer_to(place.layout), each.address) for each in (place, other_place))
    return place._replace(address=code.select(condition, *addresses).text), code.select(
        condition, value, other_value
    )


def _arm(frame: Frame, block: tree.Block) -> _Changes:
    changes = _Changes({}, [])
    for statement in block:
        if isinstance(statement, tree.If):
            inner = _both_arms(frame, statement, frame.value_as(statement.condition, BOOLEAN))
            changes.variables.update(inner.variables)
            changes.writes.extend(inner.writes)
            frame.fixed |= inner.variables
        elif isinstance(statement, tree.Assign):
            value = frame.value(statement.value)
            for target in statement.targets:
                _note_write(frame, target, value, changes)
    return changes


def _note_write(frame: Frame, place: tree.Expression, value: Value, changes: _Changes) -> None:
    if isinstance(place, tree.Pack):
        for pair in zip(place.operands, places.unpacked(frame, place, value), strict=True):
            _note_write(frame, *pair, changes)
        return
    value = places.storable(frame, place, value)
    if not (isinstance(place, tree.Read) and places.is_local(place)):
        changes.writes.append((places.memory_place(frame, place), value))
        return
    if flag := frame.set_flags.get(place.variable):
        changes.writes.append((flag, constant(True)))
    changes.variables[place.variable] = frame.fixed[place.variable] = value
