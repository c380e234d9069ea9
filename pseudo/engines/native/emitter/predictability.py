"""Finds each `if` to run with no branch: both arms are worked out, and the condition picks the results.

A wrong guess at a branch costs as much as dozens of instructions. How erratic a condition is affects only
speed; whether an arm is harmless affects the answer.
"""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import BOOLEAN, NEVER, TextKind, TupleKind, is_array
from pseudo.core.program import Function, Variable
from pseudo.core.tree import same_place
from pseudo.engines.native.layouts import layout
from pseudo.engines.native.operations import template_of
from pseudo.lowering import python
from pseudo.transforms.rewriting import variable_of

_MOST_NODES, _MOST_ACCESSES = 70, 7
# Primitives that are quick, and that do no harm whatever numbers they are given.
_HARMLESS = {"site", "add", "subtract", "multiply", "exact", "whole", "min", "max", "abs", "float", "len"}
_DIVISIONS = {"quotient", "remainder"}
# Even from a counter, these operations make numbers whose pattern the processor does not learn.
_SCRAMBLING = ("*", "⊙", "²", "^ a small literal", "mod", "odd", "even", "&")
_PLAIN = tree.Literal | tree.Symbol | tree.Read | tree.This | tree.Member | tree.Compare | tree.Pack


def branchless_in(function: Function) -> set[tree.If]:
    return set(_Survey(function).found_in(function.body, None))


def is_in_memory(place: tree.Expression) -> bool:
    return isinstance(place, tree.Entry | tree.Attribute | tree.Member) or (
        isinstance(place, tree.Read) and place.variable.unit is not None
    )


def is_append(statement: tree.Statement) -> bool:
    return isinstance(statement, tree.Evaluate) and tree.is_operation(statement.value, "append")


def written_in(block: tree.Block) -> list[tree.Expression]:
    return [place for statement in tree.statements(block) for place in tree.written_places(statement)]


class _Survey:
    def __init__(self, function: Function) -> None:
        statements = list(tree.statements(function.body))
        self.counters = {variable_of(each.target) for each in statements if isinstance(each, tree.For)} - {
            None
        }
        self.from_data: set[Variable] = set()
        for each in statements:
            if isinstance(each, tree.Assign) and self._depends_on_data(each.value):
                self.from_data |= {p.variable for p in tree.written_places(each) if isinstance(p, tree.Read)}

    def found_in(self, block: tree.Block, loop: tree.Loop | None) -> Iterator[tree.If]:
        for statement in block:
            if isinstance(statement, tree.If) and _is_small(statement) and self._is_erratic(statement, loop):
                yield statement
                continue
            for inner in statement.blocks():
                yield from self.found_in(inner, statement if isinstance(statement, tree.Loop) else loop)

    def _depends_on_data(self, value: tree.Expression) -> bool:
        return tree.has_effects(value) or any(
            isinstance(part, tree.Entry | tree.Attribute)
            or (isinstance(part, tree.Read) and part.variable in self.from_data)
            or tree.is_operation(part, *_SCRAMBLING)
            for part in value.walk()
        )

    def _is_erratic(self, choice: tree.If, loop: tree.Loop | None) -> bool:
        test = choice.condition
        while isinstance(test, tree.Logical):
            test = test.operands[-1]
        sides = test.operands if isinstance(test, tree.Compare) else [test]
        if not self._depends_on_data(test) or any(variable_of(s) in self.counters for s in sides):
            return False
        if choice.otherwise:
            return True
        written = written_in(choice.then)
        changed = [[place for place in written if _mentions(side, place)] for side in sides]
        tests_equality = isinstance(test, tree.Compare) and not {"=", "≠"}.isdisjoint(test.operators)
        if tests_equality or not isinstance(test, tree.Compare | tree.Invoke):
            # It is seldom true, or seldom false: only a tally is cheap enough to do every time.
            if any(map(is_append, choice.then)):
                # A search claims a vertex. On a grid, it does so in a pattern that the processor learns.
                marks = [place for places in changed for place in places if is_in_memory(place)]
                return bool(marks) and not any(isinstance(o, tree.Entry) for m in marks for o in m.operands)
            return not any(changed) and not any(map(is_in_memory, written))
        if all(changed) or not any(changed):
            return True
        # The best so far is beaten less and less often, unless each turn of the loop starts it afresh.
        others = [place for place in written_in(loop.body) if place not in written] if loop else written
        return all(
            not is_in_memory(best) and any(same_place(best, other) for other in others)
            for places in changed
            for best in places
        )


def _mentions(value: tree.Expression, place: tree.Expression) -> bool:
    return any(same_place(part, place) for part in value.walk())


def _is_small(choice: tree.If) -> bool:
    arms = [*choice.then, *choice.otherwise]
    wholes: list[tree.Expression] = []
    for statement in tree.statements(arms):
        if isinstance(statement, tree.Assign | tree.If | tree.Comment):
            wholes += statement.expressions()
        elif is_append(statement) and _is_at_hand((call := statement.expressions()[0]).operands[0]):
            wholes.append(call.operands[1])
        else:
            return False
    parts = list(tree.expressions(arms))
    accesses = [part for part in parts if is_in_memory(part) and not layout(part).references]
    return (
        choice.condition.kind is BOOLEAN
        and len(parts) <= _MOST_NODES
        and len(accesses) <= _MOST_ACCESSES + len(choice.otherwise) * 2
        and all(map(_is_harmless, wholes))
    )


def _is_harmless(value: tree.Expression) -> bool:
    """Says whether it is a quick, uncounted value that may be worked out where the program would not have."""
    if layout(value).references or value.kind is NEVER:
        return False
    if isinstance(value, tree.Entry):
        whole, *indices = value.operands
        is_scalars = isinstance(whole.kind, TextKind) or (
            isinstance(whole.kind, TupleKind) and integer_value(indices[0]) is not None
        )
        return (_is_harmless(whole) if is_scalars else _is_at_hand(whole)) and all(map(_is_harmless, indices))
    if isinstance(value, tree.Operation):
        names = python.template(template_of(value) or "none")[1].keys() - set(value.form.parameters)
        by_a_constant = _DIVISIONS if value.operands and integer_value(value.operands[-1]) else set()
        is_quick = names <= _HARMLESS | by_a_constant and not value.form.effect
        return is_quick and all(_is_harmless(each) or _is_at_hand(each) for each in value.operands)
    if isinstance(value, tree.Compare) and any(layout(each).parts for each in value.operands):
        return False
    return isinstance(value, _PLAIN | tree.Attribute) and all(map(_is_harmless, value.operands))


def _is_at_hand(array: tree.Expression) -> bool:
    """A check that fails in an arm not taken gives a blank: an empty block, but a null pointer for a list."""
    if not is_array(array.kind):
        return False
    if isinstance(array, tree.Read) and not array.variable.unit and not array.maybe_unset:
        return True
    if layout(array).sort != "Block":
        return False
    if isinstance(array, tree.Entry):
        return _is_at_hand(array.operands[0]) and _is_harmless(array.operands[1])
    return isinstance(array, tree.Read | tree.Member | tree.Attribute) and all(
        map(_is_harmless, array.operands)
    )
