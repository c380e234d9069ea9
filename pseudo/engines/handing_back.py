"""Turns a program's values into Python's own. The kind of a value picks its type; its entries never do."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any

from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NEVER,
    Container,
    Kind,
    Shape,
    Store,
    Trait,
    TupleKind,
    containers_in,
    is_array,
    is_ndarray,
    is_number,
    levels,
    scalar_of,
)
from pseudo.engines.boundary import SCALARS, content_of, types_in
from pseudo.engines.numbered_lists import NumberedList, first_index_of
from pseudo.runtime.tables import array_from
from pseudo.runtime.values import NOTHING, UNSET, Array, Blank, Fault, Set, Symbol

if TYPE_CHECKING:
    import numpy as np

# From here up, a real cannot hold every integer.
_EXACT_BELOW = 2**53


class Converter:
    """What is one value in the program is one in Python too, so sharing and cycles cost nothing extra."""

    def __init__(self, dense: Collection[Store] | None = (), is_lasting: bool = False) -> None:
        """The `dense` tables become arrays. With None, so does any table whose keys allow it.

        With `is_lasting`, the program's objects and globals will be used again.
        """
        self._is_lasting = is_lasting
        self._wants_lists = False
        self._dense = dense
        # The value is kept beside what it became, so that its address is not used again.
        self._made: dict[tuple[int, int | None], tuple[Any, Any]] = {}
        # The caller's own containers, by the address of their copies.
        self.originals: MutableMapping[int, Any] = {}

    def made(self) -> Iterable[tuple[Any, Any]]:
        """Gives each container that has been made, and the value that it was made from."""
        return self._made.values()

    def may_be_kept(self, kind: Kind) -> bool:
        """Says whether the program may use such a container again, so that its entries must stay its own."""
        return self._is_lasting and (not isinstance(kind, Container) or kind.has(Trait.ESCAPED))

    @contextmanager
    def vectors_as_lists(self, wants_lists: bool) -> Iterator[None]:
        usual, self._wants_lists = self._wants_lists, wants_lists
        try:
            yield
        finally:
            self._wants_lists = usual

    def plain(self, value: Any, kind: Kind) -> Any:
        """Arrays become lists, but for the vectors of reals that the program keeps in NumPy."""
        if value is UNSET or value is NOTHING:
            return None
        if type(value) in SCALARS:
            return value
        content = content_of(value)
        if id(content) in self.originals:
            return self.originals[id(content)]
        key = id(content), first_index_in_program(value, kind)
        if key in self._made:
            return self._made[key][0]
        made: Any
        if isinstance(value, dict):
            made = self._table(value, kind)
        elif isinstance(value, tuple):
            # A generator or a starred call would use up the C stack on a long chain of pairs.
            pairs = zip(value, item_kinds(value, kind), strict=True)
            made = tuple([self.plain(item, item_kind) for item, item_kind in pairs])
        elif isinstance(value, Set):
            made = {self.key(member) for member in value.members}
        elif isinstance(value, Blank) and isinstance(kind, Container) and kind.shape is Shape.SET:
            made = {self.key(member) for member in value}
        elif is_ndarray(kind) and (vector := self.as_numpy(value, kind)) is not None:
            made = vector.tolist() if self._wants_lists else vector
        elif isinstance(value, list | Array):
            made = self._list(content, kind, key[1])
        else:
            return value
        self._made[key] = made, value
        return made

    def key(self, value: Any) -> Any:
        """Returns a key of a table or a member of a set, which Python must be able to hash."""
        if isinstance(value, tuple):
            return tuple([self.key(item) for item in value])
        return frozenset([self.key(member) for member in value.members]) if isinstance(value, Set) else value

    def table_as_array(self, table: dict[Any, Any], kind: Kind) -> Array | None:
        """Returns the entries of a dense table, and None for any other."""
        if self._dense is None or (isinstance(kind, Container) and kind.store in self._dense):
            with suppress(Fault):
                return array_from(table)
        return None

    def _table(self, table: dict[Any, Any], kind: Kind) -> Any:
        element, made = element_kind(kind), dict[Any, Any]()
        self._made[id(table), None] = made, table
        if (array := self.table_as_array(table, kind)) is not None:
            return self._rows(array, len(next(iter(table))) if _has_tuple_keys(table) else 1, element)
        if _need_no_change(table) and _need_no_change(table.values()):
            return table if self._is_lasting and type(table) is dict else dict(table)
        for key, item in table.items():
            made[self.key(key)] = self.plain(item, element)
        return made

    def _rows(self, array: Array, dimensions: int, element: Kind) -> NumberedList:
        if dimensions > 1:
            return NumberedList([self._rows(row, dimensions - 1, element) for row in array], array.first)
        return NumberedList([self.plain(item, element) for item in array], array.first)

    def _list(self, items: list[Any], kind: Kind, first: int | None) -> list[Any]:
        is_numbered = first != 1 or (is_array(kind) and kind.first is None)
        if _need_no_change(items):
            return (
                NumberedList(items, first) if is_numbered else items if type(items) is list else list(items)
            )
        made: list[Any] = NumberedList((), first) if is_numbered else []
        self._made[id(items), first] = made, items
        element = element_kind(kind)
        made += [self.plain(item, element) for item in items]
        return made

    def as_numpy(self, value: Any, kind: Kind) -> np.ndarray | None:
        """Returns a NumPy array, if the kind says that the value is a rectangle of numbers or booleans."""
        if (rectangle := self._rectangle(kind)) is None:
            return None
        import numpy as np

        firsts, dtype = rectangle
        is_numbered = any(first != 1 for first in firsts)
        if isinstance(value, np.ndarray) and value.dtype == dtype:
            array, found = value, firsts
        else:
            rows = value.tolist() if isinstance(value, np.ndarray) else value
            if isinstance(rows, dict) or None in firsts or _may_have_gaps(kind):
                rows = self.plain(rows, kind)
            if (flat := _flattened(rows, firsts)) is None:
                return None
            entries, shape, found = flat
            array = _holding(entries, dtype).reshape(shape)
        entry = scalar_of(kind) if is_array(kind) else element_kind(kind)
        if not (is_numbered or isinstance(entry, TupleKind)):
            return array
        from pseudo.engines.numbered_arrays import numbered_array

        integers = tuple(each is INTEGER for each in entry.items) if isinstance(entry, TupleKind) else None
        return numbered_array(array, found, integers)

    def is_rectangle(self, kind: Kind) -> bool:
        return self._rectangle(kind) is not None

    def _rectangle(self, kind: Kind) -> tuple[list[int | None], type] | None:
        """Returns each dimension's first index, where the program shows it, and the type of the entries."""
        firsts: list[int | None]
        if isinstance(kind, Container) and kind.store in (self._dense or ()):
            key, entry = kind.store.key, kind.element
            firsts = [None for _ in (key.items if isinstance(key, TupleKind) else [key])]
        elif arrays := levels(kind):
            if any(each.has(Trait.RAGGED) for each in arrays[:-1]):
                return None
            if any(row.has(Trait.GROWS) for row in arrays[1:]):
                return None
            firsts, entry = [each.first for each in arrays], scalar_of(kind)
            if isinstance(entry, TupleKind) and arrays[-1].has(Trait.UNSET):
                return None
        else:
            return None
        if not isinstance(entry, TupleKind):
            return (firsts, dtype) if (dtype := _dtype([entry])) else None
        return ([*firsts, 1], dtype) if (dtype := _dtype(list(entry.items))) else None


def import_numpy() -> None:
    """Call this before a conversion under a time limit, which an import could not survive."""
    import_module("pseudo.engines.numbered_arrays")


def import_numpy_for(kind: Kind) -> None:
    """Even a `plain` value needs it if it holds vectors."""
    if any(map(is_ndarray, containers_in(kind))):
        import_numpy()


def element_kind(kind: Kind) -> Kind:
    return kind.element if isinstance(kind, Container) else ANY


def item_kinds(items: tuple[Any, ...], kind: Kind) -> tuple[Kind, ...]:
    return (
        kind.items if isinstance(kind, TupleKind) and len(kind.items) == len(items) else (ANY,) * len(items)
    )


def first_index_in_program(value: Any, kind: Kind) -> int | None:
    """Returns None for a value that is no array."""
    if is_array(kind) and kind.first is not None and not isinstance(value, dict):
        return kind.first
    return value.first if isinstance(value, Array | NumberedList) else 1 if isinstance(value, list) else None


def _may_have_gaps(kind: Kind) -> bool:
    return any(array.has(Trait.UNSET) for array in levels(kind))


def _has_tuple_keys(table: dict[Any, Any]) -> bool:
    return isinstance(next(iter(table), None), tuple)


def _need_no_change(values: Collection[Any]) -> bool:
    """Says whether they are scalars, or tuples of scalars. An entry that was never set is a Symbol."""
    types = types_in(values)
    if types == {tuple}:
        types = types_in(chain.from_iterable(values))
    return types <= SCALARS.keys() and Symbol not in types


def _dtype(kinds: list[Kind]) -> type | None:
    if all(kind is BOOLEAN for kind in kinds):
        return bool
    if all(kind is INTEGER for kind in kinds):
        return int
    return float if all(is_number(kind) or kind is NEVER for kind in kinds) else None


def _flattened(rows: Any, firsts: list[int | None]) -> tuple[list[Any], list[int], list[int | None]] | None:
    """Returns the entries, the shape, and the first indices, even those that only the run could tell."""
    level, shape, found = [rows], [], list[int | None]()
    for first in firsts:
        if not all(
            issubclass(each, list | tuple | Array) or hasattr(each, "ndim") for each in types_in(level)
        ):
            return None
        if len(sizes := set(map(len, level))) > 1:
            return None
        shape.append(sizes.pop() if sizes else 0)
        found.append(first if first is not None else first_index_of(level[0]) if level else 1)
        level = list(level[0] if len(level) == 1 else chain.from_iterable(level))
    return level, shape, found


def _holding(entries: list[Any], dtype: type) -> np.ndarray:
    """Where NumPy's own numbers would lose an entry, the array holds Python's."""
    import numpy as np

    types = types_in(entries)
    is_exact = types <= {dtype} or (dtype is float and all(issubclass(each, int | float) for each in types))
    if is_exact and dtype is float and int in types:
        is_exact = all(abs(entry) < _EXACT_BELOW for entry in entries if type(entry) is int)
    if is_exact:
        with suppress(OverflowError):
            return np.array(entries, dtype=dtype)
    return np.fromiter(entries, dtype=object, count=len(entries))
