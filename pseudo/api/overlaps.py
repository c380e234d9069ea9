"""Finds arguments from Python that share entries: one list in two places, or NumPy views of one memory.

Each argument is usually copied in and written back by itself. For these, one copy would overwrite what
was written to another, so the copies must share just what the originals do.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NoReturn

from pseudo.api.holdings import containers_among, has_rows_held_elsewhere, is_view
from pseudo.core.kinds import containers_in, is_list, levels
from pseudo.core.sketches import Holder, Sketch
from pseudo.diagnostics import fault
from pseudo.engines.boundary import SCALARS, plain, types_in
from pseudo.engines.numbered_lists import first_index_of
from pseudo.runtime.values import Array
from pseudo.runtime.windows import OverlapFault

if TYPE_CHECKING:
    import numpy as np

    from pseudo.api.variants import Variant


def overlapping_places(arguments: Sequence[Any], variant: Variant) -> set[int]:
    """Returns the places of the arguments that share entries, if the procedure may write to any of them."""
    pairs = zip(arguments, variant.is_flat, strict=True)
    if not variant.writes_arrays or all(
        type(each) is list if flat else type(each) in SCALARS for each, flat in pairs
    ):
        return set()
    given = [each for each in arguments if type(each) not in SCALARS]
    if len(given) == 1 and _is_one_block(given[0]):
        return set()
    # One value that is given twice is already one variable.
    held = {k: containers_among([arguments[k]], _depth(variant.sketches[k])) for k in set(variant.places)}
    everything = list(chain.from_iterable(held.values()))
    types = types_in(everything)
    views = [each for each in everything if is_view(each)] if types - {list, dict, set} else []
    shared = {id(each) for each in _overlapping(views)} | _repeated(everything)
    if not shared:
        return set()
    places = {k for k, containers in held.items() if not shared.isdisjoint(map(id, containers))}
    if len(places) == 1 and types == {list} and _is_never_copied(variant, min(places)):
        return set()
    places = {k for k, first in enumerate(variant.places) if first in places}
    return places if any(variant.is_written[k] for k in places) else set()


def _is_one_block(value: Any) -> bool:
    """Says whether it is a NumPy array whose entries lie one after another, so that none is shared."""
    return is_view(value) and hasattr(value, "flags") and value.flags.forc


def places_with_held_rows(arguments: Sequence[Any], values: Sequence[Any], variant: Variant) -> set[int]:
    """Finds the arguments with rows that are copied, may be moved, and are also held elsewhere.

    Rows are usually written back by where they lie. Whoever else holds one would then see another's entries.
    """
    places = set()
    for place, argument in enumerate(arguments) if variant.moved_rows else ():
        if variant.is_written[place] and (depth := _depth(variant.sketches[place])) > 1:
            is_copied = values[place] is not argument or not _is_never_copied(variant, place)
            if is_copied and has_rows_held_elsewhere(argument, depth):
                places.add(place)
    return places


def _is_never_copied(variant: Variant, place: int) -> bool:
    """Says whether it is rows of plain lists, which the program works on where they lie."""
    arrays = levels(variant.kinds[place])
    return arrays == containers_in(variant.kinds[place]) and all(map(is_list, arrays))


def _depth(sketch: Sketch) -> int:
    """Says how many levels down a container may lie, so that no scalar need be looked at."""
    if not isinstance(sketch, Holder):
        return 0
    below = max(map(_depth, sketch.items), default=0)
    return below + 1 if below or sketch.shape else 0


def _repeated(containers: list[Any]) -> set[int]:
    addresses = list(map(id, containers))
    if len(set(addresses)) == len(addresses):
        return set()
    return {address for address, count in Counter(addresses).items() if count > 1}


def _overlapping(views: list[Any]) -> Iterator[Any]:
    if not views:
        return
    import numpy as np
    from numpy.lib.array_utils import byte_bounds

    arrays = [np.asarray(view) for view in views]
    yield from (view for view, each in zip(views, arrays, strict=True) if _overlaps_itself(each))
    reaching: list[tuple[int, int]] = []  # The end and the place of each that may reach later ones.
    for (start, end), place in sorted((byte_bounds(each), place) for place, each in enumerate(arrays)):
        reaching = [pair for pair in reaching if pair[0] > start]
        for _, other in reaching:
            if np.shares_memory(arrays[place], arrays[other]):
                yield from (views[place], views[other])
        reaching.append((end, place))


def _overlaps_itself(view: np.ndarray) -> bool:
    """Says whether two of its entries lie at one address, as in a sliding window."""
    import numpy as np

    return not view.flags.forc and len(np.unique(_addresses(view))) < view.size


def _addresses(view: np.ndarray) -> np.ndarray:
    """Returns where each entry lies in memory."""
    import numpy as np

    return np.asarray(view.ctypes.data + np.tensordot(view.strides, np.indices(view.shape), 1))


class _Row(list[Any]):
    """This copies a row of a NumPy array. A write to it reaches every other copy of the same entry."""

    def __init__(self, items: Iterable[Any], holds_rows: bool) -> None:
        super().__init__(items)
        self.holds_rows = holds_rows
        self.twins: dict[int, list[tuple[_Row, int]]] = {}
        self.is_whole_view = False
        self.has_lost_its_place = False  # The row of a matrix that it showed has been replaced.

    def __setitem__(self, index: Any, value: Any) -> None:
        positions = range(len(self))[index]
        if self.has_lost_its_place or (
            isinstance(positions, range) and len(value := list(value)) != len(positions)
        ):
            self._refuse()
        writes = zip(positions, value, strict=True) if isinstance(positions, range) else [(positions, value)]
        for position, entry in writes:
            if self.holds_rows and entry is not self[position]:
                self._let_go_of(self[position])
            for row, place in self.twins.get(position) or [(self, position)]:
                list.__setitem__(row, place, entry)

    def _let_go_of(self, old: Any) -> None:
        """A view of a replaced row keeps the old entries, as a list would. A view across rows cannot."""
        own = {id(row): row for row in _innermost_rows(old)}
        others = {id(twin): twin for row in own.values() for each in row.twins.values() for twin, _ in each}
        for other in (row for address, row in others.items() if address not in own):
            lies_within = all(any(id(twin) in own for twin, _ in each) for each in other.twins.values())
            if not (other.is_whole_view and lies_within):
                self._refuse()
            other.has_lost_its_place = True

    def _refuse(self, *_: Any) -> NoReturn:
        raise OverlapFault("faults.overlapping-numpy")

    append = extend = insert = pop = remove = _refuse


def _innermost_rows(value: Any) -> list[_Row]:
    if not (isinstance(value, Array) and isinstance(row := value.data, _Row)):
        return []
    return [each for inner in row for each in _innermost_rows(inner)] if row.holds_rows else [row]


class SharedArguments:
    """Copies of arguments, as the Python engine stores values of any kind."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[Any, Any]] = {}  # The original and its copy, by the former's address.
        self._views: list[Any] = []

    def remember(self, original: Any, copy: Any) -> None:
        self._copies[id(original)] = original, copy

    def copy(self, value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        if id(value) not in self._copies:
            self._copies[id(value)] = value, self._copied(value)
        return self._copies[id(value)][1]

    def _copied(self, value: Any) -> Any:
        if is_view(value):
            self._views.append(value)
            return _rows(plain(value), len(value.shape) if hasattr(value, "shape") else 1)
        if isinstance(value, Mapping):
            return {plain(key): self.copy(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return tuple([self.copy(item) for item in value])
        if isinstance(value, Sequence) and not isinstance(value, str):
            first = first_index_of(value) if isinstance(value, list) else 1
            return Array([self.copy(item) for item in value], first)
        return plain(value)

    def link_overlapping_entries(self) -> None:
        if not (views := list({id(view): view for view in _overlapping(self._views)}.values())):
            return
        import numpy as np

        arrays = [np.asarray(view) for view in views]
        if len({each.dtype for each in arrays}) > 1:
            raise fault("api.views-of-different-types")
        places: dict[int, list[tuple[_Row, int]]] = defaultdict(list)
        for view, each in zip(views, arrays, strict=True):
            rows = [self.copy(view)]
            rows[0].data.is_whole_view = True
            for _ in each.shape[1:]:
                rows = list(chain.from_iterable(rows))
            cells = ((row.data, position) for row in rows for position in range(len(row)))
            for address, (row, position) in zip(_addresses(each).ravel().tolist(), cells, strict=True):
                row.twins[position] = places[address]
                places[address].append((row, position))


def _rows(items: list[Any], dimensions: int) -> Array:
    entries = [_rows(row, dimensions - 1) for row in items] if dimensions > 1 else items
    return Array(_Row(entries, holds_rows=dimensions > 1), first_index_of(items))
