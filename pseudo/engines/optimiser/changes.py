"""What running a block may change, through its own lines and through the procedures that it calls."""

from collections.abc import Hashable
from typing import NamedTuple

from pseudo.analysis.conversions import FIELD_TABLE
from pseudo.core import tree
from pseudo.core.kinds import Container, Kind, Trait, containers_in, is_array, levels
from pseudo.core.program import Function, Program, Variable
from pseudo.transforms.calls import CallGraph


class Field(NamedTuple):
    name: str


class Contents(NamedTuple):
    """Of all the containers that may be one and the same. None stands for those whose kind has been lost."""

    containers: Hashable
    part: str  # "entries" or "length".


ANYTHING = "anything but a local variable"
Changed = set[Variable | Field | Contents | str]


class Changes:
    def __init__(self, program: Program, shares_inputs: bool) -> None:
        """With `shares_inputs`, they are a caller's own lists, so one list may lie in two of them."""
        kinds = [parameter.kind for parameter in program.main.parameters if shares_inputs]
        inputs = [each for kind in kinds for each in containers_in(kind)]
        is_lost = any(each.has(Trait.ESCAPED) for each in inputs)
        self._heights = {each.store: None if is_lost else len(levels(each)) for each in inputs}
        self._by_calls: dict[Function, Changed] = {}
        for group in CallGraph(program).components:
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
                    owner = place.operands[0].kind
                    changed |= self._contents(owner, resizes=not is_array(owner))
        for part in tree.expressions(block):
            if isinstance(part, tree.Invoke):
                changed |= self._by_calls.get(part.function, set())
            elif isinstance(part, tree.DynamicCall) or getattr(part, "form", None) is FIELD_TABLE:
                changed.add(ANYTHING)
            elif isinstance(part, tree.Operation) and part.form.mutates:
                for container in (part.operands[0].kind, *containers_in(part.operands[0].kind)):
                    changed |= self._contents(container, resizes=True)
        return changed

    def affects(self, changed: Changed, container: Container, part: str) -> bool:
        is_lost_too = container.store in self._heights and Contents(None, part) in changed
        return ANYTHING in changed or is_lost_too or Contents(self._alike(container), part) in changed

    def _contents(self, kind: Kind, resizes: bool) -> set[Contents]:
        return {Contents(self._alike(kind), part) for part in ("entries", "length")[: 1 + resizes]}

    def _alike(self, kind: Kind) -> Hashable:
        if not isinstance(kind, Container) or kind.has(Trait.ESCAPED):
            return None
        return self._heights.get(kind.store, kind.store)
