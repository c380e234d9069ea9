"""Reads lines of input, and works on strings."""

import math
import re
import sys
from typing import Any

from pseudo.runtime.display import written
from pseudo.runtime.numbers import rounded_to
from pseudo.runtime.values import Fault

MOST_PLACES = 100
FEW_PLACES = [(10.0**places, f"z.{places}f") for places in range(10)]
NUMERAL = r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*"


def ask(prompt: str) -> str:
    """Returns the next line of standard input. Only someone at a terminal sees the prompt."""
    sys.stdout.flush()
    if sys.stdin and sys.stdin.isatty():
        print(prompt, end="", file=sys.stderr, flush=True)
    try:
        line = sys.stdin.readline() if sys.stdin else ""
        line.encode()  # Python may have let bytes through that are no characters.
    except UnicodeError:
        raise Fault("faults.input-not-text") from None
    if not line:
        raise Fault("faults.input-ended")
    return line.rstrip("\r\n").removeprefix("\ufeff")


def number_or_text(text: str) -> Any:
    if len(text) > 4000:  # Python converts no more digits.
        return text
    if text.isdecimal():
        return int(text)
    numeral = text.replace("−", "-")
    if not re.fullmatch(NUMERAL, numeral, re.ASCII):
        return text
    return int(numeral) if numeral.strip().lstrip("+-").isdecimal() else float(numeral)


def is_numeral(value: Any) -> bool:
    return type(number_or_text(value) if isinstance(value, str) else value) in (int, float)


def number_in(value: Any) -> Any:
    number = number_or_text(value) if isinstance(value, str) else value
    if type(number) not in (int, float):
        raise Fault("faults.not-a-number", value=written(value))
    return number


def only_text(value: Any) -> str:
    if not isinstance(value, str):
        raise Fault("faults.not-a-string", value=written(value))
    return value


def with_places(x: float, places: int) -> str:
    """Writes `x` with so many decimal places, rounded as it prints."""
    if type(x) is float and 0 <= places < 10:
        scale, style = FEW_PLACES[places]
        size = abs(x) * scale
        # Just below a half, only the printed digits can tell. Elsewhere a nudge takes halves away from zero.
        if size < 1e9 and not 0.499 < size % 1 < 0.5:
            return format(x * 1.000000000000001, style)
    if not 0 <= places <= MOST_PLACES:
        raise Fault("faults.decimal-places", most=MOST_PLACES)
    if isinstance(x, int):
        return f"{x}.{'0' * places}" if places else str(x)
    if not math.isfinite(x):
        return str(x).replace("inf", "∞").replace("nan", "NaN")
    return f"{rounded_to(x, places):z.{places}f}"


def substring(text: str, start: int, count: int, first: int) -> str:
    end = start - first + count
    if start < first or count < 0 or end > len(text):
        raise Fault("faults.substring-outside", start=start, count=count, first=first, length=len(text))
    return text[start - first : end]


def text_from(text: str, start: int, first: int) -> str:
    return substring(text, start, max(len(text) - start + first, 0), first)


def pieces_of(text: str, separator: str) -> list[str]:
    return text.split(separator) if separator else list(text)
