"""Makes arrays as lists, and keeps to their bounds."""

from typing import Any, NoReturn

from pseudo.runtime.numbers import whole
from pseudo.runtime.values import NOTHING, UNSET, Array, Fault

MOST_ENTRIES = 50_000_000


def outside() -> NoReturn:
    """Python would count a negative index from the end."""
    raise IndexError("index below the array's first")


def position(index: Any, first: int) -> int:
    """Returns where `index` lies in a list numbered from `first`."""
    offset = whole(index) - first
    return offset if offset >= 0 else outside()


def known(entry: Any) -> Any:
    if entry is UNSET:
        raise Fault("faults.unset-entry")
    return entry


def all_known(entries: Any) -> Any:
    for entry in entries:
        if entry is UNSET:
            known(entry)
    return entries


def returned(value: Any) -> Any:
    if value is NOTHING:
        raise Fault("faults.nothing-returned")
    return value


def checked_sizes(*sizes: int) -> tuple[int, ...]:
    entries = 1
    for size in sizes:
        if size < 0:
            raise Fault("faults.negative-size", size=size)
        # Each row costs as much as several entries.
        if entries * max(size, 8) > MOST_ENTRIES:
            raise Fault("faults.array-past-limit", limit=MOST_ENTRIES)
        entries *= size
    return sizes


def new_array(fill: Any, *sizes: int) -> list[Any]:
    if len(sizes) == 1 and 0 <= sizes[0] <= MOST_ENTRIES:
        return [fill] * sizes[0]
    size, *inner = checked_sizes(*sizes)
    return [new_array(fill, *inner) for _ in range(size)]


def filled_at_once(array: list[Any], indices: range, first: int, value: Any) -> bool:
    """Writes `value` at each of the indices, if they are many, ascending and all within the bounds."""
    is_long = indices.step > 0 and indices.stop - indices.start > 16 * indices.step
    if not (is_long and first <= indices.start and indices[-1] < first + len(array)):
        return False
    array[indices.start - first : indices.stop - first : indices.step] = [value] * len(indices)
    return True


def between(array: Any, low: int, high: int, first: int = 1) -> slice:
    """Returns the positions of `array[low…high]`, which may be empty but must be within bounds."""
    if low == high + 1 and first <= low <= first + len(array) + 1:
        return slice(0, 0)
    if not first <= low <= high < first + len(array):
        raise IndexError("subarray outside the array's bounds")
    return slice(low - first, high - first + 1)


def subarray(array: Any, low: int, high: int, first: int = 1) -> Any:
    if first <= low <= high < first + len(array):
        return array[low - first : high - first + 1]
    return array[between(array, low, high, first)]


def overwrite(values: Any, array: Any, places: slice) -> None:
    """Does `A[i…j] ← values`, which cannot change the length of A."""
    size = len(range(len(array))[places])
    if len(values) != size:
        raise Fault("faults.subarray-length", size=size, given=len(values))
    array[places] = values


def write_back(array: Any, start: int, before: Any, after: Any) -> None:
    """Passes on what a procedure wrote to its copy of a subarray."""
    before = before.data if isinstance(before, Array) else before
    after = after.data if isinstance(after, Array) else after
    if len(before) != len(after):
        raise Fault("faults.subarray-resized")
    entries = array.data if isinstance(array, Array) else array
    for place, (old, new) in enumerate(zip(before, after, strict=True), start):
        if new is not old and not (isinstance(new, float) and new == old):
            entries[place] = new


def unpacked(values: Any, count: int) -> Any:
    if len(values) != count:
        raise Fault("faults.names-and-values", names=count, values=len(values))
    return values


def snapshot(array: Any) -> Any:
    if isinstance(array, Array):
        return Array(array.data[:])
    return array[:] if not hasattr(array, "tolist") else array.copy()
