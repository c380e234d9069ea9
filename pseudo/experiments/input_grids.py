"""Reads the values that a sweep gives to each input, and combines them into settings."""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product
from typing import Any

from pseudo.api.inputs import Typed
from pseudo.diagnostics import fault

MOST_SETTINGS = 100_000

InputGrid = Mapping[str, Any]

_NUMBER = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)\s*"
_RANGE = re.compile(f"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?")
_PIECE = re.compile(r'"[^"]*"|.', re.DOTALL)


def typed_values(name: str, text: str) -> list[Typed]:
    """Reads `0.1,0.2`, `0:1:0.25` with both its ends, `1:10`, or a mixture."""
    values: list[Typed] = []
    for item in _items(text):
        if not item:
            raise fault(f"{name}={text} has an empty value", fix="remove the extra comma")
        ends = _RANGE.fullmatch(item.replace("−", "-").replace("：", ":"))
        values += _steps(f"{name}={item}", *ends.groups("1")) if ends else [Typed(item)]
        check_count(len(values))
    return values


def _items(text: str) -> Iterator[str]:
    """Commas in brackets or quotes belong to one value."""
    depth = start = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in "([{⟨") - (piece[0] in ")]}⟩")
        if piece[0] in ",，" and depth == 0:
            yield text[start : piece.start()].strip()
            start = piece.end()
    yield text[start:].strip()


def _steps(written: str, *parts: str) -> list[Typed]:
    first, last, step = map(Decimal, parts)  # In decimal, three steps of 0.1 make 0.3.
    if step == 0 or (last - first) / step < 0:
        raise fault(f"the steps of {written} never reach {last}", fix="write it as FIRST:LAST:STEP")
    check_count(count := int((last - first) / step) + 1)
    if len(re.findall("[:：]", written)) == 1 and (last - first) % 1:
        raise fault(f"{written} needs a step", fix="write it as FIRST:LAST:STEP")
    return [Typed(f"{first + place * step:f}") for place in range(count)]


def choices(name: str, given: Any) -> list[Any]:
    """A list, tuple, range or NumPy array holds the values to try. Anything else is the only one."""
    if isinstance(given, Typed):
        return list(typed_values(name, given))
    # NumPy's arrays and pandas' series have dimensions, but NumPy's scalars have none.
    is_array = hasattr(given, "ndim") and given.ndim > 0
    if not (is_array or isinstance(given, list | tuple | range)):
        return [given]
    check_count(len(given[: MOST_SETTINGS + 1]))
    if len(given) == 0:
        raise fault(f"there are no values to try for {name}", fix="for an empty array, give [[]]")
    return list(given)


def combinations(axes: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    """The last input changes fastest."""
    check_count(math.prod(map(len, axes.values())))
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def check_count(settings: int) -> None:
    if settings > MOST_SETTINGS:
        raise fault(f"a sweep can have at most {MOST_SETTINGS:,} settings", fix="try fewer values")
