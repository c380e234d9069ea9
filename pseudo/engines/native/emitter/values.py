"""Defines a value as the emitter holds it, and how LLVM spells types and constants."""

import struct
from functools import cache
from typing import Any

from pseudo.engines.native.layouts import (
    BOOLEAN,
    INTEGER,
    NEVER,
    REAL,
    UNSET_MARKS,
    Layout,
    parts_of,
)

_SCALARS = {
    **dict.fromkeys(("integer", "symbol", "never"), "i64"),
    **dict.fromkeys(("real", "number", "mixed"), "double"),
    "boolean": "i8",
    "half": "i32",
}


class Mismatch(Exception):
    """There is no native code for values of these layouts. The emitter refuses the line."""


@cache
def llvm_type(layout: Layout) -> str:
    if layout.sort == "tuple" or parts_of(layout):
        return "<{" + ", ".join(map(llvm_type, parts_of(layout).values())) + "}>"
    return f"<{layout.number} x double>" if layout.sort == "lanes" else _SCALARS.get(layout.sort, "ptr")


class Value:
    """`text` names it in LLVM. The rest is what the emitter happens to know, and saves instructions."""

    __slots__ = ("bit", "known", "layout", "parts", "text")

    def __init__(self, layout: Layout, text: str, known: Any = None) -> None:
        self.layout = layout
        self.text = text
        self.known = known  # The Python number or boolean, if it is a constant.
        self.parts: list[Value] | None = None  # What it was put together from.
        self.bit: str | None = None  # The one-bit form of a boolean.

    def __str__(self) -> str:
        return f"{llvm_type(self.layout)} {self.text}"


NOTHING = Value(NEVER, "0")


def constant(number: float) -> Value:
    if isinstance(number, bool):
        return Value(BOOLEAN, str(int(number)), number)
    if isinstance(number, int):
        wrapped = (int(number) + 2**63) % 2**64 - 2**63
        return Value(INTEGER, str(wrapped), wrapped)
    return Value(REAL, "0x" + struct.pack(">d", number).hex(), number)


def blank(layout: Layout) -> Value:
    """Returns a value of all zeros, which holds no memory."""
    return Value(layout, "zeroinitializer")


def unset(layout: Layout) -> Value:
    """Returns what a place holds until it is set."""
    if parts := list(parts_of(layout).values()):
        items = [unset(parts[0]), *map(blank, parts[1:])]
        return Value(layout, "<{" + ", ".join(map(str, items)) + "}>")
    mark = UNSET_MARKS.get(layout.sort, 0)
    spellings = {"double": f"0x{mark:016x}", "ptr": f"inttoptr (i64 {mark} to ptr)"}
    return Value(layout, spellings.get(llvm_type(layout), str(mark)))
