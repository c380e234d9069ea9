"""Writes a temporary's value where it is used, so that a gradient reads as a person would write it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from pseudo.core import tree
from pseudo.core.kinds import levels
from pseudo.core.program import Variable
from pseudo.transforms.rewriting import (
    local,
    mentioned,
    rebound,
    rebuilt,
    substituted,
    variables_in,
    with_operands,
)


class Inliner:
    def __init__(self, altered: Callable[[tree.Block], list[Variable]], fixed: set[Variable]) -> None:
        """`altered` tells which arrays a block writes into. What mentions a `fixed` variable stays put."""
        self.altered = altered
        self.fixed = fixed

    def inline(self, block: tree.Block) -> tree.Block:
        self.mutable = set(self.altered(block))
        self.writes = Counter(rebound(block))
        for statement in tree.statements(block):
            self._drop_copy(statement)
        self.mentions = Counter(mentioned(block))
        self._block(block)
        return [rebuilt(statement, _without_ones) for statement in block]

    def _drop_copy(self, statement: tree.Statement) -> None:
        if not isinstance(statement, tree.Assign) or not isinstance(copy := statement.value, tree.Operation):
            return
        names = variables_in([*statement.targets, copy])
        copies_numbers = copy.form.name == "copy" and copy.form.patterns != ["any"]
        if copies_numbers and local(copy.operands[0]) and self.mutable.isdisjoint(names):
            statement.value = copy.operands[0]

    def _block(self, block: tree.Block) -> None:
        place = 0
        while place < len(block):
            if (rest := self._without(block[place], block[place + 1 :])) is not None:
                block[place:] = rest
                continue
            for inner in block[place].blocks():
                self._block(inner)
            place += 1

    def _without(self, statement: tree.Statement, rest: tree.Block) -> tree.Block | None:
        """Returns `rest` with what `statement` assigns in place of its variable, if that is safe."""
        if not isinstance(statement, tree.Assign) or len(statement.targets) > 1:
            return None
        variable, value = local(statement.targets[0]), statement.value
        if not variable or not variable.temporary or variable in self.mutable or self.writes[variable] > 1:
            return None
        sources, uses = set(variables_in([value])), self.mentions[variable] - 1
        is_free = isinstance(value, tree.Literal | tree.Read)
        if variable in self.fixed or self.altered([statement]) or (sources & self.fixed and not is_free):
            return None
        if (uses > 1 and not is_free) or not _alike(variable, value):
            return None
        found = 0
        for count, later in enumerate(rest, 1):
            here = mentioned([later]).count(variable)
            found += here
            is_last = found == uses and not later.blocks()
            overwritten = self.altered([later]) + ([] if is_last else rebound([later]))
            if sources.intersection(overwritten) or (here and not is_free and _repeats(later, variable)):
                return None
            if found == uses:
                for source in variables_in([value]):
                    self.mentions[source] += uses - 1
                change = partial(substituted, values={variable: value})
                return [rebuilt(each, change) for each in rest[:count]] + rest[count:]
        return None


def _without_ones(value: tree.Expression) -> tree.Expression:
    """Removes the factors of 1 that a seed of 1 leaves behind it."""
    operands = [_without_ones(operand) for operand in value.operands]
    if tree.is_operation(value, *tree.PRODUCTS):
        if (
            isinstance(operands[0], tree.Literal)
            and operands[0].value == 1
            and operands[1].kind is value.kind
        ):
            return operands[1]
    return with_operands(value, operands)


def _alike(variable: Variable, value: tree.Expression) -> bool:
    firsts = [[array.first for array in levels(kind)] for kind in (variable.kind, value.kind)]
    return firsts[0] == firsts[1] if firsts[0] else variable.kind == value.kind


def _repeats(statement: tree.Statement, variable: Variable) -> bool:
    """Says whether `statement` may read `variable` many times, or needs it to be a variable."""
    for each in tree.statements([statement]):
        if isinstance(each, tree.Loop):
            if variable in mentioned(each.body if isinstance(each, tree.For) else [each]):
                return True
    for part in tree.expressions([statement]):
        if isinstance(part, tree.Reduce) and variable in variables_in(part.operands[1:]):
            return True
    return False
