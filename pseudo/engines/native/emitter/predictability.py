"""Finds each `if` to run with no branch, as `speculation.py` does it.

A wrong guess at a branch costs as much as dozens of instructions. How erratic a condition is affects only
speed; whether an arm is harmless affects the answer.
"""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import BOOLEAN, OBJECT, SYMBOL, Container, Kind, TupleKind, is_array, is_number
from pseudo.core.program import Function, Variable
from pseudo.core.queries import holder_of
from pseudo.core.tree import same_place
from pseudo.transforms.rewriting import variable_of

_MOST_NODES, _MOST_ACCESSES = 70, 7
_QUICK = (*tree.PRODUCTS, "+", "-", "negate", "²", "min", "max", "abs", "length", "not", "whole", "as real")
_DIVISIONS = ("div", "mod", "⌊/⌋")
# Even from a counter, these operations make numbers whose pattern the processor does not learn.
_SCRAMBLING = ("*", "⊙", "²", "^ a small literal", "mod", "odd", "even", "&")
_PLAIN = tree.Literal | tree.Symbol | tree.Read | tree.This | tree.Member | tree.Compare | tree.Pack


def erratic_choices(function: Function) -> set[tree.If]:
    return set(_Survey(function).found_in(function.body, None))


def is_in_memory(place: tree.Expression) -> bool:
    return isinstance(place, tree.Entry | tree.Attribute | tree.Member) or (
        isinstance(place, tree.Read) and place.variable.unit is not None
    )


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
            return not any(changed) and not any(map(is_in_memory, written))
        if all(changed) or not any(changed) or any(map(_is_exchange, choice.then)):
            return True
        # The best so far is beaten less and less often, unless each turn of the loop starts it afresh.
        others = [place for place in written_in(loop.body) if place not in written] if loop else written
        return all(
            not is_in_memory(best) and any(same_place(best, other) for other in others)
            for places in changed
            for best in places
        )


def _is_exchange(statement: tree.Statement) -> bool:
    return len(list(filter(is_in_memory, tree.written_places(statement)))) > 1


def _mentions(value: tree.Expression, place: tree.Expression) -> bool:
    return any(same_place(part, place) for part in value.walk())


def _is_small(choice: tree.If) -> bool:
    arms = [*choice.then, *choice.otherwise]
    lines, parts = list(tree.statements(arms)), list(tree.expressions(arms))
    accesses = [part for part in parts if is_in_memory(part) and _is_plain(part.kind)]
    return (
        choice.condition.kind is BOOLEAN
        and len(parts) <= _MOST_NODES
        and len(accesses) <= _MOST_ACCESSES + len(choice.otherwise) * 2
        and all(isinstance(each, tree.Assign | tree.If | tree.Comment) for each in lines)
        and all(is_harmless(whole) for each in lines for whole in each.expressions())
        and not any(map(_reads_what_it_wrote, choice.blocks()))
    )


def _reads_what_it_wrote(arm: tree.Block) -> bool:
    """An arm's writes to memory wait until its end. Its variables do not."""
    written: list[tree.Expression] = []
    for statement in tree.statements(arm):
        places = tree.written_places(statement)
        read = [part for whole in statement.expressions() for part in whole.walk() if part not in places]
        if any(_may_overlap(part, place) for part in read for place in written):
            return True
        for place in filter(is_in_memory, places):
            if any(
                _may_overlap(part, each)
                for operand in place.operands
                for part in operand.walk()
                for each in places
            ):
                return True
            written.append(place)
    return False


def _may_overlap(a: tree.Expression, b: tree.Expression) -> bool:
    if isinstance(a, tree.Entry) and isinstance(b, tree.Entry):
        first, second = a.operands[0].kind, b.operands[0].kind
        return isinstance(first, Container) and isinstance(second, Container) and first.store is second.store
    return is_in_memory(a) and holder_of(a) is not None and holder_of(a) == holder_of(b)


def _is_plain(kind: Kind) -> bool:
    if isinstance(kind, TupleKind):
        return all(map(_is_plain, kind.items))
    return is_number(kind) or kind in (BOOLEAN, OBJECT, SYMBOL)


def is_harmless(value: tree.Expression) -> bool:
    """Says whether it is a quick, uncounted value that may be worked out where the program would not have."""
    if not _is_plain(value.kind) and not (isinstance(value, tree.Literal) and value.value is None):
        return isinstance(value, tree.This)
    if isinstance(value, tree.Entry):
        whole, *indices = value.operands
        if isinstance(whole.kind, TupleKind):
            return integer_value(indices[0]) is not None and is_harmless(whole)
        return _is_at_hand(whole) and all(map(is_harmless, indices))
    if isinstance(value, tree.Operation):
        is_quick = value.form.name in _QUICK or (
            value.form.name in _DIVISIONS and integer_value(value.operands[-1])
        )
        if value.form.name == "length":
            return _is_at_hand(value.operands[0])
        return bool(is_quick) and all(map(is_harmless, value.operands))
    return isinstance(value, _PLAIN | tree.Attribute | tree.Logical) and all(map(is_harmless, value.operands))


def _is_at_hand(array: tree.Expression) -> bool:
    if not is_array(array.kind):
        return False
    if isinstance(array, tree.Entry):
        return _is_at_hand(array.operands[0]) and is_harmless(array.operands[1])
    return isinstance(array, tree.Read | tree.Member | tree.Attribute) and all(
        map(is_harmless, array.operands)
    )
