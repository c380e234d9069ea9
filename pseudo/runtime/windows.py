"""A *window* is an array whose entries lie in another array or in a table.

A procedure is usually given a copy of a subarray, which is written back afterwards. That would lose writes if
the procedure could also reach the same entries another way, so then it is given a window instead.
"""

from collections.abc import Callable, Iterator
from typing import Any

from pseudo.runtime.dynamic import first_index, renumbered
from pseudo.runtime.tables import array_from
from pseudo.runtime.values import Array, Fault


class OverlapFault(Fault):
    """A procedure did something that has two meanings, since two of its arrays share entries."""


def container_at(source: Any, indices: Any) -> Any:
    for index in indices:
        source = source[position_in(source, index)]
    return source


def position_in(container: Any, index: Any) -> Any:
    return index if isinstance(container, dict) else int(index) - first_index(container)


class ClosedWindow(list[Any]):
    """A window becomes this ordinary list when its call ends, since an object cannot become a plain one."""


class Window(ClosedWindow):
    """It is a list so that it can stand wherever one does, but it reads and writes the entries of `source`.

    Each entry has a path, which is the indices that lead to it from `source`.
    """

    def __init__(self, entries: Any, source: Any, paths: list[tuple[Any, ...]]) -> None:
        super().__init__(entries)
        self.source, self.paths = source, paths

    def path(self, position: int) -> tuple[Any, ...]:
        return self.paths[position]

    def read(self, position: int) -> Any:
        path = self.path(position)
        try:
            entry = container_at(self.source, path)
        except LookupError:
            raise OverlapFault("faults.shortened-under-subarray") from None
        return float(entry) if isinstance(entry, float) else entry  # NumPy has floats of its own.

    def write(self, position: int, value: Any) -> None:
        *outer, last = self.path(position)
        container = container_at(self.source, outer)
        container[position_in(container, last)] = value

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self.read(position) for position in range(len(self))[place]]
        return self.read(place)

    def __setitem__(self, place: Any, value: Any) -> None:
        if not isinstance(place, slice):
            return self.write(place, value)
        for position, entry in zip(range(len(self))[place], list(value), strict=True):
            self.write(position, entry)
        return None

    def resize(self, change: Callable[[list[Any]], Any]) -> Any:
        raise OverlapFault("faults.shared-subarray-resized")

    # Python's own versions of the rest would use the entries that the list started with.
    def copy(self) -> Any:
        return self[:]

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self[:]))

    def __contains__(self, entry: Any) -> bool:
        return entry in self[:]

    def __eq__(self, other: object) -> bool:
        return bool(self[:] == other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return repr(self[:])

    def index(self, *arguments: Any) -> Any:
        return self[:].index(*arguments)

    def append(self, entry: Any) -> None:
        self.resize(lambda entries: entries.append(entry))

    def pop(self, position: Any = -1) -> Any:
        return self.resize(lambda entries: entries.pop(position))

    def remove(self, entry: Any) -> None:
        self.resize(lambda entries: entries.remove(entry))


class WatchedCopy(Window):
    """Holds a part that is only read. Once an entry has changed in `source`, either value might be meant."""

    def read(self, position: int) -> Any:
        old, new = list.__getitem__(self, position), super().read(position)
        if new is not old and (isinstance(new, list | Array) or (new != old and old == old)):
            raise OverlapFault("faults.changed-under-subarray")
        return old


class FixedRows(ClosedWindow):
    """Holds the rows of a block, each a window."""

    def __setitem__(self, place: Any, value: Any) -> None:
        raise OverlapFault("faults.shared-row-replaced")


def window_on(copy: Any, source: Any, subscripts: Any, is_watched: bool, path: tuple[Any, ...] = ()) -> Any:
    """Opens `copy` on `source`. Each subscript is its first index, and whether it is a range."""
    if isinstance(copy, str):
        return copy
    (start, is_range), *inner = subscripts
    if not is_range:
        return window_on(copy, source, inner, is_watched, (*path, start))
    if hasattr(copy, "tolist"):
        sizes = iter(copy.shape)
        places = [slice(at - 1, at - 1 + next(sizes)) if wide else int(at) - 1 for at, wide in subscripts]
        return container_at(source, path)[tuple(places)]
    start = first_index(container_at(source, path)) if start is None else start
    paths = [(*path, start + position) for position in range(len(copy))]
    if any(wide for _, wide in inner):
        rows = zip(copy, paths, strict=True)
        made: list[Any] = FixedRows(window_on(row, source, inner, is_watched, at) for row, at in rows)
    else:
        paths = [(*at, *(index for index, _ in inner)) for at in paths]
        made = (WatchedCopy if is_watched else Window)(copy, source, paths)
    return Array(made, copy.first) if isinstance(copy, Array) else made


def close_window(part: Any) -> None:
    """A subarray that outlasts its call is a copy from then on, as one that is assigned to a name is."""
    entries = part.data if isinstance(part, Array) else part
    if isinstance(entries, FixedRows):
        for row in entries:
            close_window(row)
    elif not isinstance(entries, Window):
        return
    elif not isinstance(entries, WatchedCopy):
        list.__setitem__(entries, slice(None), entries[:])
    entries.__class__ = ClosedWindow  # type: ignore[assignment]


class TableWindow(Window):
    """Shows a table whose keys count up from `first`. It never closes, since it is the table itself."""

    def __init__(self, entries: Any, table: dict[Any, Any], first: int) -> None:
        super().__init__(entries, table, [])
        self.first_key, self.fields_owner = first, table

    def __len__(self) -> int:
        return len(self.source)

    def path(self, position: int) -> tuple[Any, ...]:
        key = self.first_key + range(len(self))[position]
        if key not in self.source:
            raise OverlapFault("faults.table-has-gaps")
        return (key,)

    def resize(self, change: Callable[[list[Any]], Any]) -> Any:
        entries = self[:]
        result = change(entries)
        self.source.clear()
        self.source.update(enumerate(entries, self.first_key))
        return result


def window_on_table(table: dict[Any, Any]) -> Any:
    copy = array_from(table)
    if not isinstance(lowest := min(table, default=1), tuple):
        return Array(TableWindow(copy, table, copy.first), copy.first)

    def rows_at(rows: Array, outer: tuple[int, ...]) -> Array:
        keys = [(*outer, rows.first + position) for position in range(len(rows))]
        if len(outer) + 1 < len(lowest):
            return Array(FixedRows(map(rows_at, rows, keys)), rows.first)
        return Array(Window(rows, table, [(key,) for key in keys]), rows.first)

    matrix: Any = rows_at(copy, ())
    matrix.data.fields_owner = table
    return matrix


def as_last_known(entries: Any) -> Any:
    """Gives the entries to show, even of a window that the program could no longer read."""
    try:
        return entries[:] if isinstance(entries, Window) else entries
    except OverlapFault:
        return list.copy(entries)


def table_behind(value: Any) -> Any:
    """Returns the table that an array, or a row, is a window on, or None."""
    entries = value.data if isinstance(value, Array) else value
    return entries.source if isinstance(entries, Window) and isinstance(entries.source, dict) else None


def reopened(array: Any, table: dict[Any, Any], first: int) -> Array:
    """Returns the same window on a copy of its table, which may yet have to be filled."""
    window: Any = array.data if isinstance(array, Array) else array
    if isinstance(window, TableWindow):
        return Array(TableWindow([], table, window.first_key), first)
    return Array(Window([None] * len(window), table, window.paths), first)


class RenumberedRows(Window):
    """Shows a matrix's rows under other indices. A row that is replaced here is replaced there."""

    def __init__(self, rows: list[Any], firsts: tuple[int, ...]) -> None:
        super().__init__(rows, rows, [])
        self.firsts, self.fields_owner = firsts, Array(rows)

    def __len__(self) -> int:
        return len(self.source)

    def read(self, position: int) -> Any:
        return with_rows_renumbered(self.source[position], *self.firsts)

    def write(self, position: int, value: Any) -> None:
        self.source[position] = renumbered(value, first_index(self.source[position]))

    def resize(self, change: Callable[[list[Any]], Any]) -> Any:
        first, rows = first_index(self.source[0]) if self.source else 1, self[:]
        result = change(rows)
        while self.source:
            self.source.pop()
        for row in rows:
            self.source.append(renumbered(row, first))
        return result


def with_rows_renumbered(matrix: Any, first: int, *inner: int) -> Any:
    """Works as `renumbered` does, for a matrix whose rows may be replaced or moved."""
    if not inner or isinstance(matrix, dict):
        return renumbered(matrix, first, *inner)
    rows = matrix.data if isinstance(matrix, Array) else matrix
    is_alike = len(inner) == 1 and all(isinstance(row, Array) and row.first == inner[0] for row in rows)
    return Array(rows if is_alike else RenumberedRows(rows, inner), first)
