"""The built-in sort."""

from typing import Any

from pseudo.engines.native.machine.code import EXPORTS
from pseudo.engines.native.machine.helpers import compiled, length, put, take

order, pick, snapshot = (EXPORTS[name] for name in ("order", "pick", "snapshot"))


@compiled
def sort(array: Any, texts: int) -> Any:
    """A stable merge sort, in place, of entries that hold no arrays. `texts` is for `order`.

    It picks each entry with no branch. Two runs of one length merge from both ends at once: each half then
    needs no test for the end of a run, and neither waits for the other.
    """
    size, spare, width = length(array), snapshot(0, array), 1
    while width < size:
        for start in range(0, size - width, 2 * width):
            middle, end = start + width, min(start + 2 * width, size)
            if order(take(array, middle - 1), take(array, middle), texts) <= 0:
                continue
            for place in range(start, end):
                put(spare, place, take(array, place))
            left, right, last_left, last_right = start, middle, middle - 1, end - 1
            if end - middle == width:
                for turn in range(width):
                    a, b = take(spare, left), take(spare, right)
                    moves = order(b, a, texts) < 0
                    put(array, start + turn, pick(moves, b, a))
                    left, right = left + 1 - moves, right + moves
                    a, b = take(spare, last_left), take(spare, last_right)
                    moves = order(b, a, texts) < 0
                    put(array, end - 1 - turn, pick(moves, a, b))
                    last_left, last_right = last_left - moves, last_right - 1 + moves
                continue
            while left < middle:
                a, b = take(spare, left), take(spare, min(right, last_right))
                moves = (right < end) & (order(b, a, texts) < 0)
                put(array, left + right - middle, pick(moves, b, a))
                left, right = left + 1 - moves, right + moves
        width *= 2
    return array
