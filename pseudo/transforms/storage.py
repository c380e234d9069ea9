"""Keeps a queue in a deque, and a table with two indices as rows, where nothing else could tell.

Taking from the front of a list moves all the rest, and a pair as a key is built and hashed at every use.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    Container,
    Kind,
    Shape,
    Store,
    TextKind,
    Trait,
    TupleKind,
    containers_in,
    is_array,
    is_number,
)
from pseudo.core.program import Function, Program
from pseudo.library.declaration import Form
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.container_origins import holds_pointers
from pseudo.transforms.pointers import only_carries
from pseudo.transforms.rewriting import rewrite_expressions

_NEW_QUEUE = Form("", ANY, "deque()", False, effect=True, name="new deque")
_QUEUE_OF = Form("A: any", ANY, "deque(A)", False, effect=True, name="as deque")
_DEQUEUE = Form("A: any", ANY, "A.popleft()", False, effect=True, mutates=True, name="take from deque")
_NEW_ROWS = Form("", ANY, "defaultdict(dict)", False, effect=True, name="new rows")
_HAS_CELL = Form("T: any, i: any, j: any", BOOLEAN, "j in T.get(i, ())", False, name="has cell")
_AS_LIST = Form("A: any", ANY, "list(A)", False, name="as list")

# A use of a container is one of these, or the name of a built-in that takes it.
_ENTRY, _PAIR, _WRITTEN_OUT, _WALK, _SHOWN, _OTHER = "entry", "pair", "written out", "walk", "shown", "other"
_QUEUE_BUILTINS = (
    "dequeue",
    "append",
    "pop",
    "front",
    "top",
    "first",
    "last",
    "length",
    *tree.EMPTINESS_TESTS,
)
_QUEUE_USES = {_WRITTEN_OUT, _WALK, _SHOWN, "∈", *_QUEUE_BUILTINS}
_ROW_USES = {_PAIR, _WRITTEN_OUT}  # A table is shown in the order that its keys came, which rows forget.


def choose_storage(
    program: Program, called_from_python: Collection[Function], is_export: bool = True
) -> None:
    uses: dict[Store, set[str]] = defaultdict(set)
    for kind, use in _uses(program, called_from_python, is_export):
        if isinstance(kind, Container):
            uses[kind.store].add(use)
        # Whatever else takes a container may look at all that it holds.
        if use in (_SHOWN, _OTHER):
            for inner in containers_in(kind.element if isinstance(kind, Container) else kind):
                uses[inner.store].add(_OTHER)
    grids = set(_filled_like_grids(program))
    unusual = Trait.ESCAPED | Trait.BOUNDED | Trait.UNSET | Trait.VECTOR
    usual = {store: found for store, found in uses.items() if not store.traits & unusual}
    queues = {store for store, found in usual.items() if "dequeue" in found and found <= _QUEUE_USES}
    tables = {
        store: _rows_of(store) for store, found in usual.items() if store in grids and found <= _ROW_USES
    }
    if queues or tables:
        for function in program.functions:
            _Rewriter(queues, tables).function(function)


def _filled_like_grids(program: Program) -> Iterator[Store]:
    """Yields the tables written by pairs in nested loops or recursion. Others may have a row per entry."""
    cycles = CallGraph(program).cycles
    for function in program.functions:
        for statement, depth in tree.with_loop_depths(function.body):
            for place in tree.written_places(statement) if depth > 1 or function in cycles else ():
                if isinstance(place, tree.Entry) and _is_pair(place.operands[1]):
                    yield from (each.store for each in containers_in(place.operands[0].kind)[:1])


def _uses(
    program: Program, called_from_python: Collection[Function], is_export: bool
) -> Iterator[tuple[Kind, str]]:
    for function in (program.main, *called_from_python):
        yield from ((kind, _OTHER) for kind in (function.result, *(p.kind for p in function.parameters)))
    for function in program.functions:
        for statement in tree.statements(function.body):
            yield from _uses_by_statement(statement, is_export)
        for part in tree.expressions(function.body):
            yield from _uses_by_expression(part)


def _uses_by_statement(statement: tree.Statement, is_export: bool) -> Iterator[tuple[Kind, str]]:
    if isinstance(statement, tree.For):
        yield statement.items.kind, _WALK
    elif isinstance(statement, tree.Output):
        # A copy would not show what a later call does to it, and an export finds its results by name.
        is_plain = not any(map(tree.has_effects, statement.values[1:]))
        is_plain &= not (is_export and isinstance(statement, tree.Finish) and tree.may_lack_values(statement))
        yield from ((value.kind, _SHOWN if is_plain else _OTHER) for value in statement.values)
    elif isinstance(statement, tree.Assign) and any(
        isinstance(each, tree.Pack) for each in statement.targets
    ):
        if not isinstance(statement.value.kind, TupleKind):
            yield statement.value.kind, _OTHER


def _uses_by_expression(part: tree.Expression) -> Iterator[tuple[Kind, str]]:
    kinds = [operand.kind for operand in part.operands]
    if isinstance(part, tree.Display):
        yield part.kind, _WRITTEN_OUT
    elif _looks_only_at_the_front(part):
        yield kinds[0], "front"
    elif _searches_for_a_scalar(part):
        yield kinds[1], "∈"
    elif isinstance(part, tree.Entry):
        yield kinds[0], _PAIR if _is_pair(part.operands[1]) else _ENTRY
        yield from ((kind, _OTHER) for kind in kinds[1:])
    elif tree.is_operation(part, "∈") and _is_pair(part.operands[0]) and not tree.has_effects(part):
        yield kinds[1], _PAIR if isinstance(kinds[1], Container) and kinds[1].shape is Shape.TABLE else _OTHER
    elif tree.is_operation(part, *_QUEUE_BUILTINS):
        yield kinds[0], part.form.name
    elif isinstance(part, tree.Allocate):
        yield from ((each, _ENTRY) for each in containers_in(part.kind)[: len(part.dimensions)])
    elif not (only_carries(part) or isinstance(part, tree.Read | tree.Member)):
        yield from ((kind, _OTHER) for kind in (part.kind, *kinds))


def _looks_only_at_the_front(part: tree.Expression) -> bool:
    """A deque is slow to index only far from its ends."""
    return isinstance(part, tree.Entry) and integer_value(part.operands[1]) in (0, 1, 2)


def _searches_for_a_scalar(part: tree.Expression) -> bool:
    if not (tree.is_operation(part, "∈") and is_array(array := part.operands[1].kind)):
        return False
    return not (holds_pointers(array.element) or holds_pointers(part.operands[0].kind))


def _is_pair(key: tree.Expression) -> bool:
    simple = (is_number(each.kind) or isinstance(each.kind, TextKind) for each in key.operands)
    return isinstance(key, tree.Pack) and len(key.operands) == 2 and all(simple)


def _rows_of(table: Store) -> Container:
    rows = Store(Shape.TABLE)
    rows.element = table.element
    return Container(rows)


class _Rewriter:
    def __init__(self, queues: set[Store], tables: dict[Store, Container]) -> None:
        self.queues = queues
        self.tables = tables

    def function(self, function: Function) -> None:
        for statement in tree.statements(function.body):
            rewrite_expressions(statement, self._expression)
            if isinstance(statement, tree.Output):
                statement.values = list(map(self._as_list, statement.values))

    def _as_list(self, value: tree.Expression) -> tree.Expression:
        kind = value.kind
        if isinstance(kind, Container) and kind.store in self.queues:
            return tree.Operation(value.span, kind, [value], _AS_LIST, inlined=value.inlined)
        return value

    def _expression(self, node: tree.Expression) -> tree.Expression:
        node.operands = list(map(self._expression, node.operands))
        kinds = (each.kind for each in (node, *node.operands))
        stores = [kind.store if isinstance(kind, Container) else None for kind in kinds]
        made: tree.Expression
        if isinstance(node, tree.Display) and stores[0] in self.tables:
            made = tree.Operation(node.span, node.kind, [], _NEW_ROWS)
        elif isinstance(node, tree.Display) and stores[0] in self.queues:
            given, form = ([node], _QUEUE_OF) if node.operands else ([], _NEW_QUEUE)
            made = tree.Operation(node.span, node.kind, [*given], form)
        elif tree.is_operation(node, "dequeue") and stores[1] in self.queues:
            made = tree.Operation(node.span, node.kind, node.operands, _DEQUEUE)
        elif isinstance(node, tree.Entry) and stores[1] in self.tables:
            table, key = node.operands
            made = tree.Cell(node.span, node.kind, [self._row(table, key), key.operands[1]])
        elif tree.is_operation(node, "∈") and stores[2] in self.tables:
            key, table = node.operands
            made = tree.Operation(node.span, BOOLEAN, [table, *key.operands], _HAS_CELL)
        else:
            return node
        made.inlined = node.inlined
        return made

    def _row(self, table: tree.Expression, key: tree.Expression) -> tree.Expression:
        assert isinstance(table.kind, Container)
        rows = self.tables[table.kind.store]
        return tree.Entry(key.span, rows, [table, key.operands[0]], inlined=key.inlined)
