"""Removes the statements whose results a gradient never uses."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import is_block
from pseudo.core.program import Variable
from pseudo.transforms.rewriting import base, changed, local, mutation


class Need(NamedTuple):
    """An array's shape is often needed when its entries are not."""

    variable: Variable
    entries: bool


Needs = frozenset[Need]


def _whole(variables: Iterable[Variable | None]) -> Needs:
    return frozenset(Need(each, entries) for each in variables if each for entries in (False, True))


def _needs(value: tree.Expression) -> Iterator[Need]:
    if tree.is_operation(value, "length"):
        array = value.operands[0]
        while isinstance(array, tree.Entry) and is_block(array.operands[0].kind):
            yield from _needs(array.operands[1])
            array = array.operands[0]
        yield from [Need(variable, False)] if (variable := local(array)) else _needs(array)
    elif isinstance(value, tree.Reduce):
        yield from _needs(value.operands[0])
        yield from (need for need in _needs(value.operands[1]) if need.variable is not value.index)
    else:
        yield from _whole([local(value)])
        for operand in value.operands:
            yield from _needs(operand)


def _all_needs(values: Iterable[tree.Expression]) -> Needs:
    return frozenset(need for value in values for need in _needs(value))


class Pruner:
    def __init__(self, keeping_shape: set[tree.Statement], adds: Callable[[tree.Statement], bool]) -> None:
        """`adds` tells the statements that add into an array through a call or a view."""
        self.keeping_shape = keeping_shape
        self.adds = adds
        self.jumps: dict[str, Needs] = {}
        self.always: Needs = frozenset()

    def prune(self, block: tree.Block, results: Iterable[Variable]) -> tree.Block:
        self.always = _whole(results)
        return self.block(block, self.always)[0]

    def block(self, block: tree.Block, needs: Needs) -> tuple[tree.Block, Needs]:
        """Returns what is left of `block`, and what that needs, given what is needed after it."""
        kept: tree.Block = []
        for statement in reversed(block):
            if outcome := self.statement(statement, needs | self.always):
                kept.append(outcome[0])
                needs = outcome[1]
        return kept[::-1], needs

    def statement(self, statement: tree.Statement, after: Needs) -> tuple[tree.Statement, Needs] | None:
        own = _all_needs(statement.expressions())
        match statement:
            case tree.Assign():
                return self.assignment(statement, after)
            case tree.If():
                (then, a), (otherwise, b) = (self.block(side, after) for side in statement.blocks())
                kept = changed(statement, then=then, otherwise=otherwise)
                return (kept, own | a | b) if then or otherwise else None
            case tree.Loop():
                return self.loop(statement, after)
            case tree.Jump():
                return statement, self.jumps[statement.word]
            case tree.Return() | tree.Fail():
                return statement, own
            case tree.Comment():
                return None
        if (call := mutation(statement)) and not _whole([local(base(call.operands[0]))]) & after:
            return None
        return statement, after | own

    def assignment(self, statement: tree.Assign, after: Needs) -> tuple[tree.Statement, Needs] | None:
        places = tree.written_places(statement)
        parts = [place for place in places if not local(place)]
        replaced = _whole(map(local, places))
        if statement in self.keeping_shape:
            replaced = frozenset(need for need in replaced if need.entries)
        touched = {need for need in _whole(local(base(part)) for part in parts) if need.entries}
        if not (replaced | touched) & after and not self.adds(statement):
            return None
        return statement, (after - replaced) | _all_needs([statement.value, *parts])

    def loop(self, loop: tree.Loop, after: Needs) -> tuple[tree.Statement, Needs] | None:
        is_for = isinstance(loop, tree.For)
        counters = _whole(map(local, tree.written_places(loop)))
        test = frozenset() if is_for else _all_needs(loop.expressions())
        outer, again = self.jumps, after
        # A loop that only steers itself is needless, so its test counts only once something else does.
        for extra in (frozenset[Need](), test):
            before = None
            while before != again | extra:
                before = again | extra
                self.jumps = {"break": after, "continue": before}
                body, needs = self.block(loop.body, before)
                again = before | (needs - counters)
            self.jumps = outer
            does_work = any(not isinstance(each, tree.If | tree.Jump) for each in tree.statements(body))
            if not does_work and not counters & after:
                return None
        if isinstance(loop, tree.For):
            again = (again - counters if isinstance(loop.items, tree.Steps) else again) | _all_needs(
                [loop.items]
            )
        return changed(loop, body=body), again
