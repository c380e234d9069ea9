"""Reads and writes plain decimal numbers. Python takes the rest, so that there is one way of doing it."""

from typing import Any

from pseudo.engines.native.emitter.primitives import c_mathematics, cast, exactly, is_a, state, truncated
from pseudo.engines.native.layouts import MIXED, NUMBER, REAL, TEXT, pointer_to
from pseudo.engines.native.runtime import arrays, conversions, rounding, runs, texts
from pseudo.engines.native.runtime.marks import apart, inline
from pseudo.engines.native.state import EXACT_BELOW

_ZERO, _POINT, _MINUS = map(ord, "0.-")
# A real holds an integer of so many digits exactly, and prints it in full.
_MOST_DIGITS = 14


@apart
def _plain_number(text: Any) -> tuple[float, bool]:
    """Returns the value of a short numeral such as `-12.5`, and whether the text is one."""
    is_negative = len(text) > 0 and text.data[0] == _MINUS
    digits, count, scale, has_point = 0, 0, 1.0, False
    for position in range(1 if is_negative else 0, len(text)):
        character = text.data[position]
        if _ZERO <= character <= _ZERO + 9 and count < _MOST_DIGITS:
            digits, count = 10 * digits + character - _ZERO, count + 1
            scale = scale * 10 if has_point else scale
        elif character == _POINT and not has_point:
            has_point = True
        else:
            return 0.0, False
    return float(-digits if is_negative else digits) / scale, count > 0


@inline
def _number_by_python(message: int, value: Any) -> Any:
    runs.send(message, (value,))
    return cast(cast(state.reply, pointer_to(REAL))[0], NUMBER)


@apart
def number_in(value: Any, message: int) -> Any:
    if is_a(value, "text"):
        number, is_plain = _plain_number(value)
        if is_plain:
            return cast(number, NUMBER)
    return _number_by_python(message, value)


@apart
def number_or_text(text: Any, message: int) -> Any:
    number, is_plain = _plain_number(text)
    if is_plain:
        return cast(number, MIXED)
    runs.send(message, (text,))
    if state.reply_length < 0:
        return cast(cast(state.reply, pointer_to(REAL))[0], MIXED)
    return conversions.converted(text, MIXED)


@inline
def is_numeral(value: Any, message: int) -> bool:
    if is_a(value, "text", "mixed"):
        return _number_by_python(message, value) != 0
    return is_a(value, "integer", "real", "number")


@apart
def with_places(x: Any, places: int, message: int) -> Any:
    if not 0 <= places < _MOST_DIGITS:
        return texts.text_by_python(message, x, places)
    scale = c_mathematics("pow", 10.0, float(places))
    if not abs(float(x)) * scale < EXACT_BELOW:
        return texts.text_by_python(message, x, places)
    units = truncated(exactly("floor", abs(rounding.rounded_to(x, places)) * scale + 0.5))
    sign = 1 if float(x) < 0 and units > 0 else 0
    digits = texts.digits_of(units)
    size = sign + max(len(digits), places + 1) + min(places, 1)
    made, left = arrays.new_array(TEXT, size), len(digits)
    for position in range(size - 1, -1, -1):
        if places > 0 and position == size - 1 - places:
            made.data[position] = _POINT
        elif position < sign:
            made.data[position] = _MINUS
        else:
            left -= 1
            made.data[position] = digits.data[left] if left >= 0 else _ZERO
    return made
