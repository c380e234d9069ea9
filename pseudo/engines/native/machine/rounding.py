"""`round`, as `runtime.numbers` has it. Compiled code prints no digits, so it works them out."""

import math

import numpy as np

from pseudo.engines.native.control import EXACT_BELOW, Reason
from pseudo.engines.native.machine.code import EXPORTS
from pseudo.engines.native.machine.helpers import compiled, stop

product_plus = EXPORTS["product_plus"]

_POWERS_OF_TEN = np.array([10.0**exponent for exponent in range(309)])
# A real holds the powers of ten up to this one exactly.
_LAST_EXACT_POWER = 22


@compiled
def rounded_to(x: float, places: int) -> float:
    if isinstance(x, int) and places < 0 and not -EXACT_BELOW < x < EXACT_BELOW:
        stop(Reason.INEXACT)
    if places < -308:
        return 0.0 if math.isfinite(x) else float(x)
    magnitude, scale = abs(float(x)), _POWERS_OF_TEN[min(abs(places), 308)]
    size = magnitude * scale if places >= 0 else magnitude / scale
    if places > 308 or not size < 2.0**52:
        return float(x)
    nearest = np.floor(size)
    if size - nearest >= 0.5 or prints_as_half(magnitude, size, places):
        nearest += 1
    nearest = math.copysign(nearest, x) + 0.0
    return float(nearest / scale if places >= 0 else nearest * scale)


@compiled
def prints_as_half(x: float, size: float, places: int) -> bool:
    """For an `x` that is below the half. It compares `x` with the least number that prints as that half."""
    half = np.floor(size) + 0.5
    if size >= 1e13 or half - size > size * 1e-13:
        return False
    shift = 1
    while half * _POWERS_OF_TEN[shift] < 1e14:
        shift += 1
    least = half * _POWERS_OF_TEN[shift] - 5  # Its 15 digits, as a whole number.
    exponent = places + shift
    if 0 <= exponent <= _LAST_EXACT_POWER:
        return bool(product_plus(x, _POWERS_OF_TEN[exponent], -least) >= 0)
    if 0 < -exponent <= _LAST_EXACT_POWER:
        return bool(product_plus(least, _POWERS_OF_TEN[-exponent], -x) <= 0)
    excess = size * _POWERS_OF_TEN[shift] - least
    if abs(excess) < least * 1e-15:
        stop(Reason.KIND)
    return bool(excess > 0)
