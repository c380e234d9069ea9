"""Short programs as people write them, each beside the Python that its author would have written.

A program takes a size `n`, and returns one number as `answer`.
"""

from collections.abc import Callable
from textwrap import dedent
from typing import NamedTuple

Baseline = Callable[[int], float]


class Pair(NamedTuple):
    text: str
    baseline: Baseline
    size: int


PAIRS: dict[str, Pair] = {}


def beside(size: int, text: str) -> Callable[[Baseline], Baseline]:
    """Files the pseudocode under the name of the Python function that follows it."""

    def file(baseline: Baseline) -> Baseline:
        PAIRS[baseline.__name__] = Pair(f"parameter n ← 1{dedent(text)}return answer\n", baseline, size)
        return baseline

    return file
