"""These are the terms in which `pointers` says where a container may have come from."""

from collections.abc import Iterable
from typing import NamedTuple

from pseudo.core.kinds import ANY, Container, Kind, TupleKind
from pseudo.core.program import Variable


class Origin(NamedTuple):
    """An origin is what a variable points at or, with `is_row`, any container inside that."""

    variable: Variable | None
    is_row: bool = False


Origins = frozenset[Origin]
NOWHERE: Origins = frozenset()
ANYWHERE = Origin(None)  # A field, a shared variable, an entry or another local variable may point at it.
SHARED_ROWS = Origin(None, is_row=True)  # Something else may point at a container inside it.


class Trace(NamedTuple):
    may_be: Origins = NOWHERE
    may_hold: Origins = NOWHERE  # This has been put in a new container, such as `[u, v]`.

    @property
    def reached(self) -> Origins:
        return self.may_be | self.may_hold


class Summary(NamedTuple):
    """Says what a call does with pointers. Each variable here is a parameter, and stands for its argument."""

    returned: Origins = NOWHERE
    kept: Origins = NOWHERE  # These are stored in a container, a field or a shared variable.
    written: Origins = NOWHERE


def holds_pointers(kind: Kind) -> bool:
    """Objects do not count, since no pass copies one or changes one in place of a copy."""
    if isinstance(kind, TupleKind):
        return any(map(holds_pointers, kind.items))
    return kind is ANY or isinstance(kind, Container)


def variables_of(origins: Iterable[Origin]) -> set[Variable]:
    return {origin.variable for origin in origins if origin.variable}


def rows_in(origins: Origins) -> Origins:
    return frozenset(Origin(each.variable, is_row=True) if each.variable else ANYWHERE for each in origins)
