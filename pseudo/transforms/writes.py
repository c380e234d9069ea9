"""Finds what running some lines may change, by themselves and through the procedures that they call.

The answer goes by kinds: a write to one container counts as a write to all that are stored like it.
`pointers` tells single containers apart.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import Container, Kind, Store, Trait, containers_in, is_array, levels
from pseudo.core.program import Function, Variable
from pseudo.transforms.parts import copied_levels, copies_rows, holder_of_entries

if TYPE_CHECKING:
    from pseudo.transforms.calls import CallGraph

OPEN_WINDOW = "open window"  # This operation makes one array show the entries of another.
_MAY_WRITE = tree.Invoke | tree.DynamicCall | tree.Operation

# One Store stands for all whose containers may share entries. None is those whose kind has been lost.
Family = Store | None


class Field(NamedTuple):
    name: str


class Aspect(Enum):
    ENTRIES = auto()
    LENGTH = auto()


class Contents(NamedTuple):
    family: Family
    aspect: Aspect


class Unknown(Enum):
    ANYTHING = "anything but a local variable"


ANYTHING = Unknown.ANYTHING
Changed = set[Variable | Field | Contents | Unknown]


class Writes:
    def __init__(self, graph: CallGraph, shared_inputs: Iterable[Kind] = ()) -> None:
        """The `shared_inputs` are a Python caller's own lists, so one list may lie in two of them."""
        self._graph = graph
        self._joined: dict[Store, Family] = {}
        self._inputs: set[Store] = set()
        self._join_inputs([each for kind in shared_inputs for each in containers_in(kind)])
        for function in graph.functions:
            self._join_parts(function.body)
        self._by_calls: dict[Function, Changed] = {}
        for group in graph.components:
            changed = {each for function in group for each in self.made_by(function.body)}
            lasting = {each for each in changed if not isinstance(each, Variable) or each.unit}
            self._by_calls |= dict.fromkeys(group, lasting)

    def made_by(self, block: tree.Block) -> Changed:
        changed: Changed = set()
        for statement in tree.statements(block):
            for place in tree.written_places(statement):
                if isinstance(place, tree.Read | tree.Member):
                    changed.add(place.variable)
                elif isinstance(place, tree.Attribute):
                    changed.add(Field(place.name))
                else:
                    container = place.operands[0].kind
                    changed.add(Contents(self.family(container), Aspect.ENTRIES))
                    if not is_array(container):  # The write may add a key.
                        changed.add(Contents(self.family(container), Aspect.LENGTH))
        for part in tree.expressions(block):
            if not isinstance(part, _MAY_WRITE):
                continue
            for callee in self._graph.called_by(part):
                changed |= self._by_calls.get(callee, set())
            if isinstance(part, tree.DynamicCall) or tree.is_operation(part, "field table"):
                changed.add(ANYTHING)
            elif tree.is_mutation(part):
                changed.update(Contents(self.family(part.operands[0].kind), aspect) for aspect in Aspect)
        return changed

    def by_calls(self, functions: Iterable[Function], kind: Kind) -> bool:
        """Says whether a call of one of these may change a container of this kind."""
        entries = Contents(self.family(kind), Aspect.ENTRIES)
        return any(entries in self._by_calls[function] for function in functions)

    def by_block(self, block: tree.Block, kind: Kind) -> bool:
        return Contents(self.family(kind), Aspect.ENTRIES) in self.made_by(block)

    def affects(self, changed: Changed, container: Container, aspect: Aspect) -> bool:
        may_be_lost = container.store in self._inputs and Contents(None, aspect) in changed
        return ANYTHING in changed or may_be_lost or Contents(self.family(container), aspect) in changed

    def family(self, kind: Kind) -> Family:
        family = kind.store if isinstance(kind, Container) and not kind.has(Trait.ESCAPED) else None
        while family in self._joined:
            family = self._joined[family]
        return family

    def _join(self, kinds: Iterable[Kind]) -> None:
        families = list(dict.fromkeys(map(self.family, kinds)))
        head = None if None in families else families[0]
        self._joined |= {family: head for family in families if family and family is not head}

    def _join_inputs(self, inputs: list[Container]) -> None:
        self._inputs = {each.store for each in inputs}
        is_any_lost = any(each.has(Trait.ESCAPED) for each in inputs)
        by_height: dict[int, list[Kind]] = {}
        for each in inputs:
            by_height.setdefault(0 if is_any_lost else len(levels(each)), []).append(each)
        for alike in by_height.values():
            self._join(alike)

    def _join_parts(self, block: tree.Block) -> None:
        """A column is not stored like its matrix, nor an array like its table, yet they share writes."""
        for user in tree.expressions(block):
            if not isinstance(user, _MAY_WRITE):
                continue
            if tree.is_operation(user, OPEN_WINDOW):
                sources = [each.kind for each in user.operands[:2]]
                self._join([*sources, *(level for kind in (user.kind, *sources) for level in levels(kind))])
            elif isinstance(user, tree.Invoke | tree.DynamicCall) or tree.is_mutation(user):
                for part in filter(copies_rows, user.operands):
                    self._join([holder_of_entries(part), *copied_levels(part)])
