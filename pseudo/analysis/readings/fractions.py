"""Finds what holds reals although the first walk over the program types it as integers.

That walk meets each line once. In a loop of `P[i] ← x` and `x ← 1.5x`, it sees only an integer go into P.
"""

from collections.abc import Hashable, Iterator

from pseudo.core import tree
from pseudo.core.kinds import NEVER, NUMBER, REAL, Container, Kind, Store, containers_in
from pseudo.core.queries import holder_of

# These give a real if they are given one.
_KEEP_FRACTIONS = (
    "+",
    "-",
    "negate",
    "^",
    "²",
    "^ a small literal",
    "mod",
    "abs",
    "min",
    "max",
    "sum",
    "copy",
)


class HiddenFractions:
    def __init__(self) -> None:
        self._holders: set[Hashable] = set()  # They are variables, and the names of fields.
        self._stores: set[Store] = set()
        self._in_loop: list[tuple[tree.Expression, tree.Expression]] = []

    def may_be_in(self, kind: Kind) -> bool:
        return any(_innermost(kind) is store.root() for store in self._stores)

    def note_write(self, place: tree.Expression, value: tree.Expression, is_in_loop: bool) -> None:
        if not self._spread(place, value) and is_in_loop:
            self._in_loop.append((place, value))

    def end_loop(self) -> None:
        """Goes round the loop's writes until no more of them prove to carry a real."""
        writes, self._in_loop = self._in_loop, []
        while len(rest := [write for write in writes if not self._spread(*write)]) < len(writes):
            writes = rest

    def _spread(self, place: tree.Expression, value: tree.Expression) -> bool:
        if not any(map(self._is_real, _sources(value))):
            return False
        store = _innermost(place.operands[0].kind if isinstance(place, tree.Entry) else place.kind)
        if store is None:
            self._holders.add(holder_of(place) or place)
        elif store.element not in (REAL, NUMBER):
            self._stores.add(store)
        return True

    def _is_real(self, value: tree.Expression) -> bool:
        if store := _innermost(value.kind):
            return store.element in (REAL, NUMBER) or self.may_be_in(value.kind)
        # A value that has no kind yet comes from a line that the walk has not reached.
        return value.kind in (REAL, NUMBER, NEVER) or (holder_of(value) or value) in self._holders


def _innermost(kind: Kind) -> Store | None:
    return containers_in(kind)[-1].store if isinstance(kind, Container) else None


def _sources(value: tree.Expression) -> Iterator[tree.Expression]:
    """`value`, and each part that would make it a real by being one."""
    pending, called = [value], set()
    while pending:
        yield (part := pending.pop())
        if isinstance(part, tree.Entry | tree.Slice):
            pending.append(part.operands[0])
        elif isinstance(part, tree.Choice | tree.Reduce):
            pending += part.operands[1:]
        elif isinstance(part, tree.Allocate):
            pending += filter(None, [part.fill])
        elif isinstance(part, tree.Display | tree.Pack | tree.Elementwise) or tree.is_operation(
            part, *_KEEP_FRACTIONS, *tree.PRODUCTS
        ):
            pending += part.operands
        elif isinstance(part, tree.Invoke) and part.function not in called:
            called.add(part.function)
            returns = (each for each in tree.statements(part.function.body) if isinstance(each, tree.Return))
            pending += (each.value for each in returns if each.value)
