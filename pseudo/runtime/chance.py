"""Every random draw is made from `rng.random()`, so that each engine sees the same ones."""

import math
from random import Random
from typing import Any

from pseudo.runtime.values import Fault


def random_integer(rng: Random, low: int, high: int) -> int:
    """Draws an integer from `low` to `high`, both included."""
    choices = high - low + 1
    if choices <= 0:
        raise Fault("faults.empty-range")
    if choices <= 2**40:
        return low + int(rng.random() * choices)
    bits = 0
    for _ in range(choices.bit_length() // 53 + 2):
        bits = bits << 53 | int(rng.random() * 2**53)
    return low + bits % choices


def random_real(rng: Random, low: float, high: float) -> float:
    if not low <= high:
        raise Fault("faults.empty-range")
    return low + rng.random() * (high - low)


def random_between(rng: Random, low: Any, high: Any) -> Any:
    if type(low) is int and type(high) is int:
        return random_integer(rng, low, high)
    return random_real(rng, low, high)


def normal(rng: Random, mean: float, spread: float) -> float:
    if spread < 0:
        raise Fault("faults.negative-deviation")
    radius = math.sqrt(-2 * math.log(1 - rng.random()))
    return mean + spread * radius * math.cos(2 * math.pi * rng.random())


def sample(rng: Random, probabilities: Any) -> int:
    """Draws a position with the given probabilities."""
    drawn, reached, chosen, last, place = rng.random(), 0.0, -1, -1, 0
    for probability in probabilities:
        if probability > 0:
            reached += probability
            last = place
            if chosen < 0 and reached > drawn:
                chosen = place
        elif probability != 0:
            raise Fault("faults.not-a-probability")
        place += 1  # noqa: SIM113
    if abs(reached - 1) > 1e-6:
        raise Fault("faults.probabilities-not-one")
    return chosen if chosen >= 0 else last


def shuffle(rng: Random, array: Any) -> None:
    for last in range(len(array) - 1, 0, -1):
        other = int(rng.random() * (last + 1))
        array[last], array[other] = array[other], array[last]
