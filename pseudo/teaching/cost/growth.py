"""Names the order of growth that best fits some counts."""

import math
from collections.abc import Callable, Sequence
from statistics import linear_regression, pstdev
from typing import NamedTuple

ORDERS: dict[str, Callable[[int], float]] = {
    "1": lambda n: 1,
    "lg n": math.log2,
    "√n": math.sqrt,
    "n": lambda n: n,
    "n lg n": lambda n: n * math.log2(n),
    "n²": lambda n: n**2,
    "n³": lambda n: n**3,
}
FEWEST_SIZES = 3
# A fit is close if the counts stray from it by no more than about this share.
_CLOSE = 0.12
# Over a short range of sizes an exponential can mimic any curve, so it must outgrow this power of n.
_STEEPEST_POWER = 3.5


class Fit(NamedTuple):
    order: str
    factor: float  # The last count is this many times the order.
    is_close: bool


def best_fit(sizes: Sequence[int], counts: Sequence[int]) -> Fit | None:
    """Finds the order to which the counts keep the steadiest ratio. Too few counts give None.

    Only the larger half of the sizes is used, since lower terms weigh most in the small ones.
    """
    points = [(size, count) for size, count in zip(sizes, counts, strict=True) if size > 1]
    points = [each for each in points[-max(FEWEST_SIZES, (len(points) + 1) // 2) :] if each[1]]
    if len(points) < FEWEST_SIZES:
        return None
    orders = dict(ORDERS)
    (first_size, first_count), (last_size, last_count) = points[0], points[-1]
    if math.log(last_count / first_count) > _STEEPEST_POWER * math.log(last_size / first_size):
        rate = linear_regression([n for n, _ in points], [math.log(count) for _, count in points]).slope
        orders[f"{math.exp(rate):.3g}ⁿ"] = lambda n: math.exp(min(rate * n, 700))
    spreads = {
        name: pstdev(math.log(count / order(size)) for size, count in points)
        for name, order in orders.items()
    }
    best = min(spreads, key=spreads.__getitem__)
    return Fit(best, last_count / orders[best](last_size), spreads[best] <= _CLOSE)
