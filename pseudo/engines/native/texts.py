"""Strings as numbers: one character is its code, and any other string has a place in a pool.

There its length leads, then how far to shift a position to find a character, which takes one byte or four.
"""

from __future__ import annotations

import struct
from array import array

_HEADER = struct.Struct("<II")
_ENCODINGS = {0: "ascii", 2: "utf-32-le"}


class Texts:
    def __init__(self, earlier: Texts | None = None) -> None:
        self.numbers: dict[str, int] = dict(earlier.numbers) if earlier else {}
        self.pool: array[int] = array("B", earlier.pool if earlier else _HEADER.pack(1, 2) + bytes(4))

    def number(self, text: str) -> int:
        if len(text) == 1:
            return ord(text)
        if text not in self.numbers:
            self.numbers[text] = -1 - len(self.pool)
            shift = 0 if text.isascii() else 2
            self.pool.frombytes(_HEADER.pack(len(text), shift))
            self.pool.frombytes(text.encode(_ENCODINGS[shift], "surrogatepass"))
            self.pool.frombytes(bytes(-len(self.pool) % 4))
        return self.numbers[text]

    def text(self, number: int) -> str:
        if number >= 0:
            return chr(number)
        length, shift = _HEADER.unpack_from(self.pool, -1 - number)
        start = -1 - number + _HEADER.size
        return (
            self.pool[start : start + (length << shift)].tobytes().decode(_ENCODINGS[shift], "surrogatepass")
        )
