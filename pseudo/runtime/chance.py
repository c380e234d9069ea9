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


def random_member(rng: Random, collection: Any) -> Any:
    if len(collection) == 0:
        raise Fault("faults.empty-collection")
    return collection[int(rng.random() * len(collection))]


def random_place_of(rng: Random, values: Any, place: int) -> int:
    """Draws one of the positions whose value equals that at `place`."""
    ties = 0
    for value in values:
        if value == values[place]:
            ties += 1
    to_pass = int(rng.random() * ties)
    for position in range(len(values)):
        if values[position] == values[place]:
            if to_pass == 0:
                return position
            to_pass -= 1
    return place


def poisson(rng: Random, mean: float) -> int:
    if not 0 <= mean <= 1e9:
        raise Fault("faults.poisson-mean")
    if mean >= 10:
        return poisson_by_rejection(rng, mean)
    count, product, least = 0, rng.random(), math.exp(-mean)
    while product > least:
        count += 1
        product *= rng.random()
    return count


def poisson_by_rejection(rng: Random, mean: float) -> int:
    """This is Hörmann's transformed rejection (1993), whose time does not grow with the mean."""
    width = 0.931 + 2.53 * math.sqrt(mean)
    tail = 0.02483 * width - 0.059
    while True:
        offset, height = rng.random() - 0.5, 1 - rng.random()
        margin = max(0.5 - abs(offset), 1e-9)
        count = math.floor((2 * tail / margin + width) * offset + mean + 0.43)
        if margin >= 0.07 and height <= 0.9277 - 3.6224 / (width - 2):
            return count
        if count >= 0 and (margin >= 0.013 or height <= margin):
            hat = (1.1239 + 1.1328 / (width - 3.4)) / (tail / (margin * margin) + width)
            if math.log(height * hat) <= count * math.log(mean) - mean - log_factorial(count):
                return count


def log_factorial(count: int) -> float:
    """Stirling's series is good to ten digits from 10 up. Both engines work it out alike."""
    size, extra = count + 1.0, 1.0
    while size < 10:
        extra *= size
        size += 1
    correction = (1 / 12 - (1 / 360 - 1 / (1260 * size * size)) / (size * size)) / size
    return (size - 0.5) * math.log(size) - size + 0.5 * math.log(2 * math.pi) + correction - math.log(extra)
