"""Finds the calls where a copy of a part would not do, since its entries can be reached another way too.

- A part that the procedure writes is then a window on its source, so that each name sees every write.
- A part that it only reads has two meanings once the source changes: the entries as they were, or as they
  are. It is watched, and reading such an entry is refused.
- But several parts of one array that are only read, as in `Merge(A[1…m], A[m+1…n], A)`, are inputs to be
  combined, and a textbook means the entries as they were. They stay copies.
- A table is a pointer, so it is a window whenever the program could tell it from a copy.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.build import clone, compare
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    Kind,
    Trait,
    TupleKind,
    containers_in,
    is_block,
    levels,
)
from pseudo.core.program import Function, Program, Variable
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.container_origins import ANYWHERE, Origin, variables_of
from pseudo.transforms.parts import (
    copied_levels,
    copies_rows,
    is_part,
    is_table_as_array,
    is_whole_row,
    source_of,
    subscripts_of,
)
from pseudo.transforms.pointers import Pointers
from pseudo.transforms.rewriting import local, mentioned
from pseudo.transforms.sums import as_sum
from pseudo.transforms.writes import Family

# A container may be reached through these variables. None is any field, entry or shared variable.
Names = set[Variable | None]


class Overlap(NamedTuple):
    is_watched: bool = False
    is_kept: bool = False  # The procedure may store or return the part.
    condition: tree.Expression | None = None  # Where there is one, a copy serves while it is false.


class _Call(NamedTuple):
    caller: Function
    node: tree.Expression
    callees: list[Function]
    arguments: list[tree.Expression]

    def parameters_for(self, argument: tree.Expression) -> list[tuple[Function, Variable]]:
        place = self.arguments.index(argument)
        return [(callee, callee.parameters[place]) for callee in self.callees]


def find_overlaps(program: Program, graph: CallGraph, is_resumed: bool) -> dict[tree.Expression, Overlap]:
    """Returns the parts that need more than a copy. See `prepare` for `is_resumed`."""
    calls = [call for function in program.functions for call in _calls_in(function, graph)]
    finder = _Finder(program, graph, calls, is_resumed)
    parts = (
        (call, each) for call in calls for each in call.arguments if is_part(each) and not is_whole_row(each)
    )
    return {part: overlap for call, part in parts if (overlap := finder.overlap(call, part))}


def _calls_in(function: Function, graph: CallGraph) -> Iterator[_Call]:
    for node in tree.expressions(function.body):
        if isinstance(node, tree.Invoke | tree.DynamicCall):
            arguments = node.arguments if isinstance(node, tree.Invoke) else node.operands[1:]
            callees = [each for each in graph.called_by(node) if len(each.parameters) == len(arguments)]
            yield _Call(function, node, callees, arguments)


class _Finder:
    def __init__(self, program: Program, graph: CallGraph, calls: list[_Call], is_resumed: bool) -> None:
        self.program = program
        self.graph = graph
        self.calls = calls
        self.is_resumed = is_resumed
        self.pointers = Pointers()

    def overlap(self, call: _Call, part: tree.Expression) -> Overlap | None:
        is_table = is_table_as_array(part)
        if is_table and self._outlasts_the_call(call, part):
            return Overlap()
        if not self.graph.may_write(call.callees, part.kind) or self._is_one_of_several_inputs(call, part):
            return None
        is_written = self._is_written(call, part)
        if is_table and is_written and any(each.has(Trait.GROWS) for each in levels(part.kind)[:1]):
            return Overlap()
        is_watched = not (is_written or is_table)
        if is_watched and self._is_read_before_any_write(call, part):
            return None
        rivals = [
            each
            for each in self._sharing(call, part)
            if self._is_written(call, each) or (is_written and not self._is_one_of_several_inputs(call, each))
        ]
        overlap = Overlap(is_watched, self._is_kept(call, part))
        if self._is_reached_from_outside(call, part) or (is_written and self._changes_meanwhile(call, part)):
            return overlap
        tests = [test for each in rivals if (test := _overlap_tests(call, part, each)) is not None]
        if not tests:
            return None
        if not all(tests):
            return overlap
        return overlap._replace(condition=_joined("or", [_joined("and", test) for test in tests]))

    def _is_kept(self, call: _Call, part: tree.Expression) -> bool:
        summaries = ((self.pointers.summary(callee), each) for callee, each in call.parameters_for(part))
        return any(each in variables_of(summary.kept | summary.returned) for summary, each in summaries)

    def _is_written(self, call: _Call, argument: tree.Expression) -> bool:
        """Says whether the call may write through this argument. A subarray's shared rows do not count."""
        counts_rows = copies_rows(argument) or not is_part(argument)
        for callee, parameter in call.parameters_for(argument):
            summary = self.pointers.summary(callee)
            # What it has stored may be found again, and written to.
            writes_blindly = ANYWHERE in summary.written or any(
                row and owner for owner, row in summary.written
            )
            exposed = summary.written | summary.kept if writes_blindly else summary.written
            if Origin(parameter) in exposed or (counts_rows and Origin(parameter, is_row=True) in exposed):
                return True
        return False

    def _is_one_of_several_inputs(self, call: _Call, argument: tree.Expression) -> bool:
        def is_input(value: tree.Expression) -> bool:
            is_copy = is_part(value) and not (is_table_as_array(value) or is_whole_row(value))
            return is_copy and not self._is_written(call, value)

        return is_input(argument) and any(map(is_input, self._sharing(call, argument)))

    def _is_read_before_any_write(self, call: _Call, part: tree.Expression) -> bool:
        for callee, parameter in call.parameters_for(part):
            body, writes = callee.body, self.graph.writes
            start = next((k for k, line in enumerate(body) if writes.by_block([line], part.kind)), len(body))
            named = (self.pointers.bound_by(line) for line in tree.statements(body[:start]))
            if parameter in mentioned(body[start:]) or any(parameter in variables_of(each) for each in named):
                return False
        return True

    def _changes_meanwhile(self, call: _Call, part: tree.Expression) -> bool:
        """Says whether working out a later argument may change the source, and leave a copy out of date."""
        later = call.arguments[call.arguments.index(part) + 1 :]
        return self.graph.writes.by_block([tree.Evaluate(each.span, each) for each in later], part.kind)

    def _sharing(self, call: _Call, part: tree.Expression) -> list[tree.Expression]:
        """Returns the other arguments that may lead to the part's source."""
        family, names = self.graph.writes.family(part.kind), self._names(call.caller, part)
        return [
            each
            for each in call.arguments
            if each is not part
            and family in self._families_in(source_of(each).kind)
            and self._may_meet(call.caller, names, self._names(call.caller, each), set())
        ]

    def _is_reached_from_outside(self, call: _Call, part: tree.Expression) -> bool:
        """Says whether the call may come upon the part's source in a shared variable or a field."""
        family = self.graph.writes.family(part.kind)
        is_loaded = any(family in self._loaded[each] for each in self.graph.reached_from(call.callees))
        return is_loaded and self._may_meet(call.caller, self._names(call.caller, part), {None}, set())

    @cached_property
    def _loaded(self) -> dict[Function, set[Family]]:
        """Maps each function to the families that its own lines find in shared variables and fields."""
        loaded: dict[Function, set[Family]] = {function: set() for function in self.program.functions}
        for function, families in loaded.items():
            for value in tree.expressions(function.body):
                is_field = isinstance(value, tree.Attribute | tree.Member) or tree.is_operation(
                    value, "field table"
                )
                if is_field or (isinstance(value, tree.Read) and value.variable.unit):
                    families |= self._families_in(value.kind)
        return loaded

    def _families_in(self, kind: Kind) -> set[Family]:
        containers = containers_in(kind)
        held = [kind, *(each.element for each in containers)]
        held += [item for each in held if isinstance(each, TupleKind) for item in each.items]
        lost: set[Family] = {None} if ANY in held else set()
        return lost | set(map(self.graph.writes.family, containers))

    def _names(self, function: Function, argument: tree.Expression) -> Names:
        source, summary = source_of(argument), self.pointers.summary(function)
        origins = self.pointers.trace(source).reached
        variables = variables_of(origins)
        for read in source.walk():
            if isinstance(read, tree.Read) and read.variable in variables:
                origins |= self.pointers.others(read)
        is_from_before = self.is_resumed and function is self.program.main
        if variables_of(origins) & (
            set(function.parameters) if is_from_before else variables_of(summary.kept)
        ):
            origins |= {ANYWHERE}
        return {origin.variable for origin in origins}

    def _may_meet(
        self, function: Function, these: Names, those: Names, seen: set[tuple[object, object]]
    ) -> bool:
        """Says whether they may lead to one container, either here or because of what some caller passes."""
        if these & those:
            return True
        given = [None, *function.parameters]
        pairs = [(a, b) for a in given if a in these for b in given if b in those and (a, b) not in seen]
        seen.update(pairs)
        for call in (each for each in self.calls if function in each.callees):
            arguments = dict(zip(function.parameters, call.arguments, strict=True))
            for a, b in pairs:
                if a and b and _overlap_tests(call, arguments[a], arguments[b]) is None:
                    continue
                outer: list[Names] = [
                    self._names(call.caller, arguments[each]) if each else {None} for each in (a, b)
                ]
                if self._may_meet(call.caller, outer[0], outer[1], seen):
                    return True
        return False

    def _outlasts_the_call(self, call: _Call, table: tree.Expression) -> bool:
        """Says whether the array that stands for a table may be stored, given fields, or used later."""
        for callee, parameter in call.parameters_for(table):
            summary = self.pointers.summary(callee)
            own = {Origin(parameter), Origin(parameter, is_row=len(copied_levels(table)) > 1)}
            if own & summary.kept or (own & summary.returned and self._may_change_later(call, table.kind)):
                return True
        return False

    def _may_change_later(self, call: _Call, kind: Kind) -> bool:
        """Says whether the result of the call may still be in use when a container of this kind changes."""
        body = call.caller.body
        line = next(
            each for each in tree.statements(body) if any(call.node in e.walk() for e in each.expressions())
        )
        is_last_call = sum(map(tree.has_effects, line.expressions())) == 1 and call.node in line.expressions()
        if is_last_call and isinstance(line, tree.Evaluate | tree.Output):
            return False
        if is_last_call and call.caller is self.program.main and line in body and not self.is_resumed:
            is_named = isinstance(line, tree.Assign) and all(map(local, line.targets))
            return not is_named or self.graph.writes.by_block(body[body.index(line) + 1 :], kind)
        return True


def _overlap_tests(call: _Call, a: tree.Expression, b: tree.Expression) -> list[tree.Expression] | None:
    """Returns what must all be true for two arguments to overlap. None means that they never do."""
    (array, these), (other, those) = subscripts_of(a), subscripts_of(b)
    if not tree.same_place(array, other) or any(map(tree.has_effects, call.node.operands)):
        return []
    tests: list[tree.Expression] = []
    for depth, (this, that) in enumerate(zip(these, those, strict=False), 1):
        # Two rows of a ragged matrix may be one and the same array.
        tells_apart = is_block(this.indexed) or depth == len(these) == len(those)
        if not (tells_apart and this.ends and that.ends):
            continue
        if any(end.kind is not INTEGER for end in this.ends + that.ends):
            continue
        for first, last in ((this.ends[0], that.ends[-1]), (that.ends[0], this.ends[-1])):
            start, end = as_sum(first), as_sum(last)
            if not (start and end and start.terms == end.terms):
                tests.append(compare(clone(first), "≤", clone(last)))
            elif start.constant > end.constant:
                return None
    return tests


def _joined(operator: str, tests: list[tree.Expression]) -> tree.Expression:
    return reduce(lambda left, right: tree.Logical(left.span, BOOLEAN, [left, right], operator), tests)
