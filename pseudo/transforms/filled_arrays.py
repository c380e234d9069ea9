"""Finds the new arrays that a loop fills before anything reads them, so that no read need check for a gap."""

from collections.abc import Iterator
from itertools import islice

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import MOST_DIMENSIONS, Store, TextKind, Trait, is_array, levels
from pseudo.core.program import Program, Variable
from pseudo.transforms.rewriting import base, local, mentioned, rebound
from pseudo.transforms.sums import ONE, Lookup, Sum, as_sum, sources

_LINES_AHEAD = 20
Bounds = list[tuple[Sum, Sum]]


def mark_filled_arrays(program: Program) -> None:
    """Takes the trait UNSET from each Store whose every array is one of those."""
    filled: set[tree.Expression] = set()
    for function in program.functions:
        for block in tree.blocks(function.body):
            filled.update(_filled_in(block))
    if not filled:
        return
    parts = [part for function in program.functions for part in tree.expressions(function.body)]
    gapped: set[Store] = set()
    for part in parts:
        if isinstance(part, tree.Allocate):
            gapped.update(each.store for each in levels(part.kind) if not (part.fill or part in filled))
    for part in parts:
        # A built-in or a subarray may bring in the gaps of another Store.
        if isinstance(part, tree.Operation | tree.Slice | tree.Elementwise) and is_array(part.kind):
            stores = {each.store for each in levels(part.kind)}
            given = (each for operand in part.operands for each in levels(operand.kind))
            gapped |= stores if any(a.has(Trait.UNSET) and a.store not in stores for a in given) else set()
    for statement in (each for function in program.functions for each in tree.statements(function.body)):
        for place in tree.written_places(statement):
            gapped.update(each.store for each in levels(place.kind) if isinstance(place, tree.Slice))
    for part in filled:
        arrays = levels(part.kind)
        if not any(each.store in gapped or each.has(Trait.ESCAPED | Trait.VECTOR) for each in arrays):
            assert isinstance(part, tree.Allocate)
            for array in arrays[: len(part.dimensions)]:
                array.store.traits &= ~Trait.UNSET


def _filled_in(block: tree.Block) -> Iterator[tree.Expression]:
    for place, statement in enumerate(block):
        if not (isinstance(statement, tree.Assign) and isinstance(made := statement.value, tree.Allocate)):
            continue
        array = local(statement.targets[0])
        if array and len(statement.targets) == 1 and not made.fill and (bounds := _bounds(made)):
            for later in islice(block, place + 1, place + _LINES_AHEAD):
                if not _keeps(later, bounds) or any(map(_leaves, tree.statements([later]))):
                    break
                if array in mentioned([later]):
                    if _only_writes(later, array) and _fills(later, array, bounds, []):
                        yield made
                    break


def _bounds(made: tree.Allocate) -> Bounds:
    pairs = [(as_sum(first), as_sum(size)) for first, size in made.dimensions]
    bounds = [(first, first.plus(size).plus(ONE, -1)) for first, size in pairs if first and size]
    return bounds if len(bounds) == len(pairs) < MOST_DIMENSIONS else []


def _keeps(statement: tree.Statement, bounds: Bounds) -> bool:
    terms = [term for pair in bounds for bound in pair for term in bound.terms]
    for lookup in (term for term, _ in terms if isinstance(term, Lookup)):
        kind = lookup.array.kind
        has_one_length = isinstance(kind, TextKind) or (
            is_array(kind) and not kind.has(Trait.GROWS | Trait.ESCAPED)
        )
        if lookup.index or not has_one_length:
            return False
    return sources(frozenset(terms)).isdisjoint(rebound([statement]))


def _leaves(statement: tree.Statement) -> bool:
    return isinstance(statement, tree.Jump | tree.Finish)


def _only_writes(statement: tree.Statement, array: Variable) -> bool:
    places = (place for each in tree.statements([statement]) for place in tree.written_places(each))
    writes = sum(isinstance(place, tree.Entry) and local(base(place)) is array for place in places)
    return writes == mentioned([statement]).count(array)


def _fills(statement: tree.Statement, array: Variable, bounds: Bounds, counters: list[Variable]) -> bool:
    """Says whether it writes every entry whose first indices are the `counters`."""
    if isinstance(statement, tree.If):
        return all(any(_fills(each, array, bounds, counters) for each in b) for b in statement.blocks())
    if len(counters) == len(bounds):
        return any(_indices(place) == [array, *counters] for place in tree.written_places(statement))
    if not (isinstance(statement, tree.For) and isinstance(statement.items, tree.Steps)):
        return False
    *ends, step = statement.items.operands
    counter, size = local(statement.target), integer_value(step)
    if not counter or size not in (1, -1) or tuple(map(as_sum, ends[::size])) != bounds[len(counters)]:
        return False
    return any(_fills(each, array, bounds, [*counters, counter]) for each in statement.body)


def _indices(place: tree.Expression) -> list[Variable | None]:
    if isinstance(place, tree.Entry):
        return [*_indices(place.operands[0]), *map(local, place.operands[1:])]
    return [local(place)]
