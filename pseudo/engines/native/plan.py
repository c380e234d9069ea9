"""Settles names, types, offsets and strings for the whole program, before any function is lowered."""

import ast
from collections import Counter
from functools import cached_property

from pseudo.building.conversions import FIELD_TABLE
from pseudo.core import tree
from pseudo.core.kinds import Kind, ProcedureKind, Store, containers_in, is_block
from pseudo.core.program import Function, Program, Unit, Variable
from pseudo.engines.native.control import BUCKETS, WORDS, Word
from pseudo.engines.native.layouts import NOTHING, WORD, Layout, layout_of, unsupported
from pseudo.engines.native.texts import Texts
from pseudo.lowering import python
from pseudo.lowering.linking import Linker
from pseudo.source import Span
from pseudo.transforms.calls import CallGraph

_INLINE_BELOW = 260  # Nodes, counting those of what it inlines in turn.


class Record:
    """Says where each field lies, and which words a new record starts with."""

    def __init__(self) -> None:
        self.fields: dict[object, Layout] = {}
        self.blank: list[int] = []

    def field(self, name: object, layout: Layout) -> Layout:
        if name not in self.fields:
            self.fields[name] = Layout("Field", (layout,), len(self.blank))
            self.blank += layout.unset_field
        return self.fields[name]

    def blank_words(self) -> ast.expr:
        return ast.Tuple([python.constant(word) for word in self.blank or [0]], python.LOAD)


class Plan(Linker):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.graph = CallGraph(program)
        for number, function in enumerate(program.functions):
            self.functions[function] = self.module_names.take(
                f"{self.functions[function].strip('_')}_{number}"
            )
        self.types: dict[Layout, str] = {}
        self.texts = Texts()
        self.sent: dict[tree.Statement | tree.Expression, list[tuple[tree.Expression, Layout]]] = {}
        self.pieces: dict[tree.Statement, list[list[tree.Expression]]] = {}  # Of each item on a printed line.
        self.makes_objects = False
        self.symbol_numbers: dict[str, int] = {}
        self.globals, self.objects = Record(), Record()
        self.units: dict[Unit, Record] = {}
        self.draws = False
        self.releasing: set[Function] = set()
        self.inlined: set[Function] = set()
        self.value_uses: dict[Function, set[bool]] = {}
        self._survey()

    def _survey(self) -> None:
        sizes: dict[Function, int] = {}
        for group in self.graph.components:
            reaches = {callee for function in group for callee in self.graph.callees[function]}
            if reaches & self.releasing or any(
                _releases(each) for f in group for each in tree.statements(f.body)
            ):
                self.releasing.update(group)
            for function in group:
                parts = list(tree.expressions(function.body))
                calls = [part for part in parts if isinstance(part, tree.Invoke)]
                sizes[function] = len(parts) + sum(
                    sizes.get(c.function, 0) for c in calls if c.function in self.inlined
                )
                if (
                    sizes[function] < _INLINE_BELOW
                    and function not in self.graph.cycles
                    and function.procedure
                ):
                    self.inlined.add(function)
                self.makes_objects |= any(isinstance(part, tree.NewObject) for part in parts)
                self.makes_objects |= function.unit.is_object
                dropped = {s.value for s in tree.statements(function.body) if isinstance(s, tree.Evaluate)}
                for part in parts:
                    for callee in self.graph.called_by(part) if isinstance(part, tree.DynamicCall) else ():
                        if part not in dropped:
                            self.value_uses.setdefault(callee, set()).add(False)
                for call in calls:
                    if call not in dropped:
                        self.value_uses.setdefault(call.function, set()).add(call.needs_value)
                for part in parts:
                    if isinstance(part, tree.Operation) and part.form is FIELD_TABLE:
                        self.objects.field(table_field(part).name, layout_of(part.kind, part.span))
                    elif isinstance(part, tree.Attribute):
                        self.objects.field(part.name, layout_of(part.kind, part.span))
                    elif isinstance(part, tree.Member | tree.Read) and part.variable.unit:
                        self.field(part.variable, part.span)

    def field(self, variable: Variable, span: Span) -> Layout:
        assert variable.unit
        record = self.record(variable.unit) if variable.unit.is_object else self.globals
        field = record.field(variable, layout_of(variable.kind, span))
        if Word.GLOBALS + len(record.blank) + BUCKETS + 1 > WORDS:
            raise unsupported("native.many-globals", span)
        return field

    @cached_property
    def buckets(self) -> int:
        return self.globals.field("buckets", Layout("Tuple", (WORD,) * BUCKETS)).dimensions

    @cached_property
    def shared_in_results(self) -> set[Store]:
        """Returns the stores whose containers may be found in two places among the results."""
        shared: set[Store] = set()
        for end in tree.statements(self.program.main.body):
            if isinstance(end, tree.Finish):
                found = [each for value in end.values for each in containers_in(value.kind)]
                counts = Counter(each.store for each in found)
                shared.update(store for store, count in counts.items() if count > 1)
                holders = (each for each in found if not (is_block(each) and is_block(each.element)))
                shared.update(row.store for each in holders for row in containers_in(each.element))
        return shared

    def procedure_number(self, procedure: ProcedureKind) -> int:
        return list(self.forms).index(procedure)

    def record(self, unit: Unit) -> Record:
        return self.units.setdefault(unit, Record())

    def type(self, layout: Layout) -> ast.expr:
        return python.name(self.types.setdefault(layout, f"_T{len(self.types)}"))

    def result_layout(self, function: Function) -> Layout:
        if function.procedure is None:
            return WORD if function.unit.is_object else NOTHING
        return layout_of(function.result, function.span) if function.returns_value else NOTHING

    def is_quiet(self, expressions: list[tree.Expression]) -> bool:
        """Says whether evaluating these can free no array that the heap holds."""
        return not any(
            _removes(part) or not self.releasing.isdisjoint(self.graph.called_by(part))
            for expression in expressions
            for part in expression.walk()
        )

    def helper_name(self, name: str) -> str:
        return f"_{name}"


def table_field(node: tree.Operation) -> tree.Attribute:
    """Returns the field whose table a write to `x.f[i]` may have to make."""
    owner, name = node.operands
    assert isinstance(name, tree.Literal)
    return tree.Attribute(node.span, node.kind, [owner], str(name.value))


def _removes(part: tree.Expression) -> bool:
    return isinstance(part, tree.Operation) and part.form.mutates and "element" not in part.form.patterns


def _releases(statement: tree.Statement) -> bool:
    on_heap = (p for p in tree.written_places(statement) if not isinstance(p, tree.Read) or p.variable.unit)
    if any(_holds_arrays(place.kind, place.span) for place in on_heap):
        return True
    return any(_removes(part) for expression in statement.expressions() for part in expression.walk())


def _holds_arrays(kind: Kind, span: Span) -> bool:
    return layout_of(kind, span).references > 0
