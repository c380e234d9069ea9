"""Passes on to a Python caller's own containers what a procedure did to its copies."""

import math
from collections.abc import Collection, MutableMapping, MutableSequence, MutableSet
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

from pseudo.api.holdings import can_change, inside, is_view
from pseudo.core.kinds import ANY, Container, Kind, Trait, TupleKind, containers_in, is_list
from pseudo.diagnostics import fault
from pseudo.engines.boundary import SCALARS, content_of, plain, types_in
from pseudo.engines.handing_back import Converter, element_kind, first_index_in_program, item_kinds
from pseudo.engines.numbered_lists import first_index_of
from pseudo.runtime.values import Array, Set, Symbol


def write_back(original: Any, value: Any, kind: Kind, converter: Converter, rows_move: bool = True) -> None:
    """Makes a caller's own list, dict, set or NumPy array show what the program did to its copy.

    With `rows_move`, the procedure may have changed which container lies at which place inside another.
    """
    _Writer(converter, rows_move).write(original, value, kind)


class Twins:
    """Writes back by which copy is whose, wherever it has been moved to. It is told before the call."""

    def __init__(self, converter: Converter) -> None:
        self._converter = converter
        self.pairs: dict[int, tuple[Any, Any, Kind]] = {}  # The original, its copy, and their kind.

    def note(self, original: Any, copy: Any, kind: Kind) -> None:
        content = content_of(copy)
        if type(original) in SCALARS or id(content) in self.pairs:
            return
        if can_change(original):
            self.pairs[id(content)] = original, content, kind
            self._converter.originals[id(content)] = original
        if isinstance(content, list | tuple | dict) and not is_view(original):
            if types_in(inside(content)) <= SCALARS.keys():
                return
            kinds = item_kinds(content, kind) if isinstance(content, tuple) else repeat(element_kind(kind))
            for triple in zip(inside(original), inside(content), kinds, strict=False):
                self.note(*triple)

    def write_back(self) -> None:
        """A matrix comes after any view of its row, since the row may have been replaced."""
        for triple in sorted(self.pairs.values(), key=lambda each: _is_ndarray(each[0]) and each[0].ndim):
            write_twin(*triple, self._converter)


def write_twin(original: Any, copy: Any, kind: Kind, converter: Converter) -> None:
    """Gives `original` the entries of `copy`. The converter knows whose the containers among them are."""
    element = element_kind(kind)
    if original is copy and (converter.may_be_kept(kind) or _holds_only_plain_values(kind)):
        return
    if isinstance(copy, dict):
        entries = _converted(copy.values(), element, original, converter)
        refill(original, dict(zip(map(converter.key, copy), entries, strict=True)))
    elif isinstance(copy, Set):
        refill(original, {converter.key(member) for member in copy.members})
    elif not isinstance(copy, list):
        write_back(original, copy.tolist(), kind, converter)
    else:
        refill(original, _converted(copy, element, original, converter))


def _converted(items: Collection[Any], kind: Kind, original: Any, converter: Converter) -> list[Any]:
    if _are_plain_scalars(items):
        return list(items)
    with converter.vectors_as_lists(not any(map(is_view, inside(original)))):
        return [converter.plain(item, kind) for item in items]


def _are_plain_scalars(items: Collection[Any]) -> bool:
    """An entry that was never set is a Symbol."""
    return (types := types_in(items)) <= SCALARS.keys() and Symbol not in types


def _holds_only_plain_values(kind: Kind) -> bool:
    """Says whether the program stores all that such a list may hold just as Python is to have it."""
    if not isinstance(kind, Container):
        return False
    return all(
        (each is kind or (is_list(each) and each.first == 1))
        and not (each.has(Trait.UNSET) or _may_be_anything(each.element))
        for each in containers_in(kind)
    )


def _may_be_anything(kind: Kind) -> bool:
    return any(map(_may_be_anything, kind.items)) if isinstance(kind, TupleKind) else kind is ANY


class _Writer:
    def __init__(self, converter: Converter, rows_move: bool) -> None:
        self.converter = converter
        self.rows_move = rows_move
        self._converted_in_place: set[int] = set()

    def write(self, original: Any, value: Any, kind: Kind) -> None:
        value = content_of(value)
        if type(original) in SCALARS:
            return
        if original is value:
            if type(value) is list and not _holds_only_plain_values(kind):
                self._convert_in_place(value, kind)
            return
        element = element_kind(kind)
        if isinstance(original, tuple):
            for triple in zip(original, value, item_kinds(value, kind), strict=True):
                self.write(*triple)
        elif isinstance(original, MutableMapping) and isinstance(value, dict):
            are_scalars = types_in(value) <= SCALARS.keys()
            keys = list(value if are_scalars else map(self.converter.key, value))
            rows = self._own_rows([original.get(key) for key in keys], list(value.values()), element, True)
            refill(original, dict(zip(keys, rows, strict=True)))
        elif isinstance(original, MutableSequence):
            items = value.tolist() if hasattr(value, "tolist") else value
            old = original if isinstance(original, list) else list(original)
            refill(original, self._own_rows(old, items, element, not self.rows_move))
        elif _is_ndarray(original) and type(value) is list and _is_of_numbers(value, original.ndim):
            refill_ndarray(original, value)
        elif isinstance(original, MutableMapping | MutableSet) or _is_ndarray(original):
            refill(original, self.converter.plain(value, kind))

    def _convert_in_place(self, items: list[Any], kind: Kind) -> None:
        """The program worked on the caller's own list, and may have left values of its own making there."""
        if id(items) in self._converted_in_place or self.converter.may_be_kept(kind):
            return
        self._converted_in_place.add(id(items))
        element = element_kind(kind)
        if is_list(element) and element.first == 1:
            for row in items:
                if type(row) is list:
                    self._convert_in_place(row, element)
                    self.converter.originals[id(row)] = row
        items[:] = _converted(items, element, (), self.converter)

    def _own_rows(self, original: list[Any], items: Any, kind: Kind, keep_places: bool) -> list[Any]:
        """Returns `items`, where a row that the program only copied is the caller's own again."""
        if _are_plain_scalars(items):
            return items if isinstance(items, list) else list(items)
        taken, rows = {id(content_of(item)) for item in items}, []
        with self.converter.vectors_as_lists(not any(map(is_view, original))):
            for place, item in enumerate(items):
                old = original[place] if place < len(original) else None
                is_own = old is content_of(item)
                if (is_own or id(old) not in taken) and _is_alike(old, item, kind, keep_places):
                    taken.add(id(old))
                    self.write(old, item, kind)
                    rows.append(old)
                else:
                    rows.append(self.converter.plain(item, kind))
        return rows


def _is_ndarray(value: Any) -> bool:
    return hasattr(value, "ndim") and value.ndim > 0


def _is_of_numbers(rows: list[Any], dimensions: int) -> bool:
    """Says whether they are plain lists of numbers, which need no converting."""
    for _ in range(dimensions - 1):
        if types_in(rows) != {list}:
            return False
        rows = list(chain.from_iterable(rows))
    return types_in(rows) <= {int, float}


def _first_index(original: Any) -> int:
    return first_index_of(original[:0].tolist() if _is_ndarray(original) else original)


def _is_alike(old: Any, item: Any, kind: Kind, keeps_place: bool) -> bool:
    """Says whether `item` can be taken for the program's copy of `old`, which lay in the same place."""
    if isinstance(item, list | Array) or hasattr(item, "tolist"):
        if not keeps_place and first_index_in_program(item, kind) not in (None, _first_index(old)):
            return False
        return isinstance(old, list) or _is_ndarray(old) or (keeps_place and isinstance(old, MutableSequence))
    if isinstance(item, dict):
        return isinstance(old, MutableMapping)
    return keeps_place and isinstance(item, Set) and isinstance(old, MutableSet)


def _with_untouched(original: Any, contents: Any) -> Any:
    """Puts back what the program saw only as a stand-in, such as a fraction, wherever that is unchanged."""
    if isinstance(original, MutableMapping) and isinstance(contents, dict):
        if keys := _by_stand_in(original):
            contents = {keys.get(key, key): entry for key, entry in contents.items()}
        if _may_have_stand_ins(original.values()):
            return {key: _untouched(original.get(key), entry) for key, entry in contents.items()}
    elif isinstance(original, MutableSet) and isinstance(contents, set):
        if members := _by_stand_in(original):
            return {members.get(member, member) for member in contents}
    elif isinstance(original, MutableSequence) and _may_have_stand_ins(original):
        return [*map(_untouched, original, contents), *contents[len(original) :]]
    return contents


def _may_have_stand_ins(values: Collection[Any]) -> bool:
    if (types := types_in(values)) == {tuple}:
        types = types_in(chain.from_iterable(values))
    return not types <= {*SCALARS, list, dict, set}


def _by_stand_in(keys: Collection[Any]) -> dict[Any, Any]:
    return {plain(key): key for key in keys} if _may_have_stand_ins(keys) else {}


def _untouched(old: Any, new: Any) -> Any:
    if type(old) in SCALARS or not (type(new) in SCALARS or type(new) is tuple) or can_change(old):
        return new
    if type(new) is tuple and not types_in(new) <= SCALARS.keys():
        return new
    return old if type(seen := plain(old)) is type(new) and seen == new else new


def refill(original: Any, contents: Any) -> None:
    """Gives a caller's container these contents, which are in Python's own types."""
    if original is contents:
        return
    contents = _with_untouched(original, contents)
    if isinstance(original, list):
        original[:] = contents
    elif isinstance(original, MutableSequence):
        _refill_sequence(original, contents)
    elif isinstance(original, MutableMapping) and (isinstance(contents, dict) or not len(contents)):
        original.clear()
        if type(original) is dict:
            original.update(contents)
        else:  # A Counter's `update` would add.
            for key in contents:
                original[key] = contents[key]
    elif isinstance(original, MutableSet) and isinstance(contents, set):
        original.clear()
        original |= contents
    elif _is_ndarray(original):
        refill_ndarray(original, contents)
    elif len(contents) or len(original):
        wanted = "set" if isinstance(contents, set) else "dict" if isinstance(contents, dict) else "list"
        raise fault("api.wrong-container", wanted=wanted, given=type(original).__name__)


def _refill_sequence(original: MutableSequence[Any], rows: list[Any]) -> None:
    """Refills a deque, an `array.array` or the like, which may not take slices."""
    length = len(original)
    try:
        original.extend(rows)
    except (OverflowError, TypeError, ValueError):
        while len(original) > length:
            original.pop()
        raise fault("api.sequence-cannot-hold", given=type(original).__name__) from None
    for place, row in enumerate(rows[: len(original)]):
        original[place] = row
    while len(original) > len(rows):
        original.pop()


def refill_ndarray(original: Any, value: Any) -> None:
    import numpy as np

    if type(value) is list and original.shape == (len(value),) and _has_taken_own_numbers(original, value):
        return
    # NumPy is given only a flat list, since it would unfold rows that hold each other without end.
    entries = [value.tolist() if _is_ndarray(value) else value]
    for size in original.shape:
        if not all(
            (isinstance(row, list | tuple) or _is_ndarray(row)) and len(row) == size for row in entries
        ):
            raise fault("api.array-resized")
        entries = list(entries[0] if len(entries) == 1 else chain.from_iterable(entries))
    if original.ndim > 1 and _has_taken_own_numbers(original, entries):
        return
    new = np.fromiter(entries, dtype=object, count=len(entries)).reshape(original.shape)
    if not new.size or ((new == original) | ((new != new) & (original != original))).all():
        return
    if not original.flags.writeable:
        raise fault("api.array-read-only")
    try:
        with np.errstate(over="ignore"):
            stored = new.astype(original.dtype)
        fits = original.dtype.kind == "O" or _loses_nothing(entries, stored.ravel().tolist())
    except (OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise fault("api.array-cannot-hold", dtype=str(original.dtype))
    original[...] = stored


def _has_taken_own_numbers(original: Any, entries: list[Any]) -> bool:
    """Numbers of the array's own type need no checks, unless they are too long for it."""
    import numpy as np

    own = int if original.dtype == int else float if original.dtype == float else None
    if own and original.flags.writeable and types_in(entries) == {own}:
        with suppress(OverflowError):
            original[...] = np.array(entries, own).reshape(original.shape)
            return True
    return False


def _loses_nothing(entries: list[Any], stored: list[Any]) -> bool:
    """A real may lose its last digits to a shorter type of real, as it would in NumPy, but no more."""
    return entries == stored or all(
        new == kept
        or (isinstance(new, float) and isinstance(kept, float) and math.isinf(new) == math.isinf(kept))
        for new, kept in zip(entries, stored, strict=True)
    )
