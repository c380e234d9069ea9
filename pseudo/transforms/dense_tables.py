"""Finds the tables that the program alone shows to be dense: their keys fill a range, or a rectangle.

Python receives those as arrays. Whatever cannot be shown here is a dict, even if its keys happen to be
consecutive, so that the type of a result never depends on the data.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from pseudo.building.conversions import WRITE_TABLE
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, Container, Store, TextKind, Trait, containers_in, is_array, is_table
from pseudo.core.program import Function, Program, Variable
from pseudo.transforms.rewriting import local, rebound
from pseudo.transforms.sums import Sum, as_sum

_MOST_DIMENSIONS = 3
_MOST_CASES = 20_000


class _Bound(NamedTuple):
    """This is a constant, plus at most one integer that only the run can tell."""

    unknown: Hashable | None
    constant: int


_Range = tuple[_Bound, _Bound]
_Box = tuple[_Range, ...]  # The keys that one assignment writes, over all the turns of its loops.


@lru_cache(64)
def dense_tables(program: Program) -> frozenset[Store]:
    additions: dict[Store, set[tree.Expression]] = defaultdict(set)
    makers: dict[Store, list[tuple[Function, Variable]]] = defaultdict(list)
    spoiled = {each.store for given in program.main.parameters for each in containers_in(given.kind)}
    for function in program.functions:
        for statement in tree.statements(function.body):
            for place in _new_entries(statement):
                assert isinstance(place.operands[0].kind, Container)
                additions[place.operands[0].kind.store].add(place)
            if isinstance(statement, tree.Assign) and isinstance(made := statement.value, tree.Display):
                if is_table(made.kind) and isinstance(target := statement.targets[0], tree.Read):
                    makers[made.kind.store].append((function, target.variable))
        for part in tree.expressions(function.body):
            if isinstance(part, tree.Operation) and part.form.mutates and part.form is not WRITE_TABLE:
                spoiled.update(each.kind.store for each in part.operands[:1] if is_table(each.kind))
    return frozenset(
        store
        for store, places in additions.items()
        if store not in spoiled
        and Trait.UNDECLARED in store.traits
        and Trait.ESCAPED not in store.traits
        and places
        == {place for maker in makers[store] for place in _Filling(program, *maker, places).dense_writes()}
    )


def _new_entries(statement: tree.Statement) -> Iterator[tree.Expression]:
    """Finds the entries of tables that it writes. Those that it reads first must be there already."""
    read = tree.always_reached(statement.value) if isinstance(statement, tree.Assign) else []
    for place in tree.written_places(statement):
        if isinstance(place, tree.Entry | tree.Slice) and is_table(place.operands[0].kind):
            if not any(_same_entry(place, part) for part in read):
                yield place


def _same_entry(place: tree.Expression, other: tree.Expression) -> bool:
    if not (isinstance(other, tree.Entry) and tree.same_place(place.operands[0], other.operands[0])):
        return False
    keys = key_parts(place), key_parts(other)
    return len(keys[0]) == len(keys[1]) and all(map(tree.same_place, *keys)) and not tree.has_effects(place)


def key_parts(place: tree.Expression) -> list[tree.Expression]:
    key = place.operands[-1]
    return key.operands if isinstance(key, tree.Pack) else [key]


def _may_leave(statement: tree.Statement) -> bool:
    """Says whether the statement after it may be skipped, other than by a fault."""
    if isinstance(statement, tree.Loop):
        return any(isinstance(each, tree.Return | tree.Finish) for each in tree.statements(statement.body))
    if isinstance(statement, tree.Jump | tree.Return | tree.Finish):
        return True
    return any(_may_leave(each) for block in statement.blocks() for each in block)


class _Filling:
    """Holds how one function fills the table that it makes."""

    def __init__(
        self, program: Program, function: Function, table: Variable, places: set[tree.Expression]
    ) -> None:
        self.writes: set[tree.Expression] = {
            place
            for statement in tree.statements(function.body)
            for place in tree.written_places(statement)
            if place in places and isinstance(place, tree.Entry) and _variable(place.operands[0]) is table
        }
        start = next((k for k, each in enumerate(function.body) if self._holds_a_write(each)), 0)
        self.body = function.body[start:]
        self.changing = set(rebound(self.body))
        assigned = [
            _variable(place)
            for each in program.functions
            for statement in tree.statements(each.body)
            for place in tree.written_places(statement)
        ]
        self.is_made_once = assigned.count(table) == 1 and not (table.unit and function.procedure)
        self.steady: list[tree.Expression] = []
        self.possible: set[_Box | None] = set()  # None stands for keys that are not understood.

    def dense_writes(self) -> set[tree.Expression]:
        """Returns all the writes if they leave the table dense, and otherwise none."""
        are_integers = all(part.kind is INTEGER for place in self.writes for part in key_parts(place))
        is_dense = self.is_made_once and are_integers and (self._fills_boxes() or self._follows_a_counter())
        return self.writes if is_dense else set()

    def _own_writes(self, statement: tree.Statement) -> list[tree.Expression]:
        return [place for place in tree.written_places(statement) if place in self.writes]

    def _holds_a_write(self, statement: tree.Statement) -> bool:
        return any(map(self._own_writes, tree.statements([statement])))

    def _fills_boxes(self) -> bool:
        """Checks for a filling as in `F[0] ← 0`, `for i ← 1 to n do F[i] ← …`, wherever the function ends."""
        certain: set[_Box] = set()
        for statement in self.body:
            certain |= self._certain([statement], {})
            if _may_leave(statement) or statement is self.body[-1]:
                if not (self.possible <= certain and _is_always_one_box(certain)):
                    return False
        return True

    def _certain(self, block: tree.Block, counters: dict[Variable, _Range | None]) -> set[_Box]:
        """Returns the boxes that the block is sure to fill.

        It notes those that it may write to as `possible`.
        """
        certain: set[_Box] = set()
        for statement in block:
            found: set[_Box] = set()
            for place in self._own_writes(statement):
                box, used = self._box(place, counters)
                self.possible.add(box)
                if box and used == counters.keys():  # Otherwise it lies in a loop that may never turn.
                    found.add(box)
            if isinstance(statement, tree.If):
                found = self._certain(statement.then, counters) & self._certain(statement.otherwise, counters)
            elif isinstance(statement, tree.For) and (counter := local(statement.target)):
                values = self._range(statement.items, is_outermost=not counters)
                found = self._certain(statement.body, counters | {counter: values})
            elif isinstance(statement, tree.Loop):
                self._certain(statement.body, counters | {Variable("turn"): None})
            if not any(_may_leave(each) for inner in statement.blocks() for each in inner):
                certain |= found
        return certain

    def _range(self, items: tree.Expression, is_outermost: bool) -> _Range | None:
        if not isinstance(items, tree.Steps) or (step := integer_value(items.operands[2])) not in (1, -1):
            return None
        # The outermost loop works out its ends once, so they may be anything.
        low, high = (
            self._bound(end) or (_Bound(end, 0) if is_outermost else None)
            for end in items.operands[:2][::step]
        )
        return (low, high) if low and high else None

    def _box(
        self, place: tree.Expression, counters: dict[Variable, _Range | None]
    ) -> tuple[_Box | None, set[Variable]]:
        """Returns the keys that it takes as the counters run, and which of them it uses."""
        ranges: list[_Range] = []
        used: set[Variable] = set()
        for part in key_parts(place):
            total = as_sum(part)
            if total and (counter := _lone_variable(total)) and counter in counters:
                if counter in used or not (values := counters[counter]):
                    return None, used
                used.add(counter)
                low, high = (_Bound(end.unknown, end.constant + total.constant) for end in values)
                ranges.append((low, high))
            elif bound := self._bound(part):
                ranges.append((bound, bound))
            else:
                return None, used
        return tuple(ranges), used

    def _bound(self, value: tree.Expression) -> _Bound | None:
        """Returns None unless it has one value all the while that the table is filled."""
        if not all(map(self._is_steady, value.walk())):
            return None
        if total := as_sum(value):
            return _Bound(total.terms or None, total.constant)
        self.steady.append(value)
        return _Bound(next((each for each in self.steady if tree.same_place(each, value)), value), 0)

    def _is_steady(self, part: tree.Expression) -> bool:
        if isinstance(part, tree.Read):
            return part.variable not in self.changing and (part.variable.is_input or not part.variable.unit)
        if not isinstance(part, tree.Operation) or part.form.effect:
            return isinstance(part, tree.Literal)
        return all(
            is_array(each.kind) and not each.kind.has(Trait.GROWS) and part.form.name == "length"
            for each in part.operands
            if each.kind is not INTEGER and not isinstance(each.kind, TextKind)
        )

    def _follows_a_counter(self) -> bool:
        """Checks that, as in `B[k] ← x`, `k ← k + 1`, the counter never moves without a write beside it."""
        keys = {as_sum(place.operands[-1]) for place in self.writes}
        if len(keys) != 1 or not (key := keys.pop()) or not (counter := _lone_variable(key)):
            return False
        blocks = tree.blocks(self.body)
        return any(all(self._keeps_pace(block[::way], counter) for block in blocks) for way in (1, -1))

    def _keeps_pace(self, block: tree.Block, counter: Variable) -> bool:
        """Says whether each change to the counter adds 1, and follows a write that is sure to go with it."""
        has_written = False
        for statement in block:
            if counter in map(local, tree.written_places(statement)):
                step = as_sum(statement.value) if isinstance(statement, tree.Assign) else None
                if not has_written or step != Sum(frozenset([(counter, 1)]), 1):
                    return False
            if _may_leave(statement) or counter in rebound([statement]):
                has_written = False
            elif self._surely_writes(statement):
                has_written = True
        return True

    def _surely_writes(self, statement: tree.Statement) -> bool:
        if isinstance(statement, tree.If):
            return all(any(map(self._surely_writes, block)) for block in statement.blocks())
        return isinstance(statement, tree.Assign) and bool(self._own_writes(statement))


def _variable(value: tree.Expression) -> Variable | None:
    return value.variable if isinstance(value, tree.Read) else None


def _lone_variable(total: Sum) -> Variable | None:
    """Returns the `i` of `i + 1`."""
    term, factor = next(iter(total.terms)) if len(total.terms) == 1 else (None, 0)
    return term if isinstance(term, Variable) and factor == 1 else None


def _is_always_one_box(boxes: set[_Box]) -> bool:
    """Says whether they make up one box, whatever values the unknowns have.

    With one unknown to a dimension, only the order of the bounds matters. So it is enough to try each
    value of it that brings one bound near another.
    """
    if len(boxes) < 2:
        return True
    if len(sizes := set(map(len, boxes))) > 1 or sizes.pop() > _MOST_DIMENSIONS:
        return False
    values: dict[Hashable, set[int]] = defaultdict(lambda: {0})
    for ranges in zip(*boxes, strict=True):
        bounds = {bound for each in ranges for bound in each}
        moving = {bound for bound in bounds if bound.unknown is not None}
        if len({bound.unknown for bound in moving}) > 1:
            return False
        for bound, fixed in product(moving, bounds - moving):
            values[bound.unknown].update(fixed.constant - bound.constant + gap for gap in range(-2, 3))
    if prod(map(len, values.values())) * len(boxes) > _MOST_CASES:
        return False
    cases = (dict(zip(values, case, strict=True)) for case in product(*values.values()))
    return all(_is_one_box([_keys_of(box, case) for box in boxes]) for case in cases)


def _keys_of(box: _Box, case: dict[Hashable, int]) -> list[range]:
    ends = ([case.get(bound.unknown, 0) + bound.constant for bound in each] for each in box)
    return [range(low, high + 1) for low, high in ends]


def _is_one_box(boxes: list[list[range]]) -> bool:
    """It cuts each dimension at every edge, and looks for a cell that no box covers."""
    boxes = [box for box in boxes if all(box)]
    edges = [
        {edge: k for k, edge in enumerate(sorted({end for keys in side for end in (keys.start, keys.stop)}))}
        for side in zip(*boxes, strict=True)
    ]
    covered = {
        cell
        for box in boxes
        for cell in product(
            *(range(at[keys.start], at[keys.stop]) for keys, at in zip(box, edges, strict=True))
        )
    }
    return not boxes or len(covered) == prod(len(at) - 1 for at in edges)
