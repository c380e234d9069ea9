"""Rounds as `runtime/numbers.py` does. Machine code prints no digits, so it works them out."""

import math
from typing import Any

from pseudo.engines.native.emitter.primitives import c_mathematics, exactly, is_a
from pseudo.engines.native.runtime.marks import inline, rare
from pseudo.engines.native.state import EXACT_BELOW, Halt, Reason

# A real holds the powers of ten up to this one exactly.
_LAST_EXACT_POWER = 22


@inline
def _ten_to_the(exponent: int) -> float:
    return c_mathematics("pow", 10.0, float(exponent))


@inline
def rounded(x: Any) -> int:
    return int(rounded_to(x, 0))


def rounded_to(x: Any, places: int) -> float:
    if is_a(x, "integer") and places < 0 and not -EXACT_BELOW < x < EXACT_BELOW:
        raise Halt(Reason.INEXACT)
    magnitude = abs(float(x))
    if places < -308:
        return 0.0 if magnitude < math.inf else float(x)
    scale = 1.0 if places == 0 else _ten_to_the(min(abs(places), 308))
    size = magnitude * scale if places >= 0 else magnitude / scale
    if places > 308 or not size < 1 << 52:
        return float(x)
    nearest = exactly("floor", size)
    is_near_half = size < 1e13 and nearest + 0.5 - size <= size * 1e-13
    if size - nearest >= 0.5 or (is_near_half and _prints_as_half(magnitude, size, places)):
        nearest += 1
    nearest = exactly("copysign", nearest, float(x)) + 0.0
    return nearest / scale if places >= 0 else nearest * scale


@rare
def _prints_as_half(x: float, size: float, places: int) -> bool:
    """Compares an `x` that is below the half with the least number that prints as that half."""
    half, shift = exactly("floor", size) + 0.5, 1
    while half * _ten_to_the(shift) < 1e14:
        shift += 1
    least = half * _ten_to_the(shift) - 5  # These are its 15 digits, as a whole number.
    exponent = places + shift
    # `fma` rounds only once, so the sign of its result is exact.
    if 0 <= exponent <= _LAST_EXACT_POWER:
        return c_mathematics("fma", x, _ten_to_the(exponent), -least) >= 0
    if 0 < -exponent <= _LAST_EXACT_POWER:
        return c_mathematics("fma", least, _ten_to_the(-exponent), -x) <= 0
    excess = size * _ten_to_the(shift) - least
    if abs(excess) < least * 1e-15:
        raise Halt(Reason.KIND)
    return excess > 0
