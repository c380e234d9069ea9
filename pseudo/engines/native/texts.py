"""Strings as numbers: one character is its code, and any other string has a place in a pool."""

from __future__ import annotations

import sys
from array import array

_CODES = f"utf-32-{sys.byteorder[0]}e"


class Texts:
    def __init__(self, earlier: Texts | None = None) -> None:
        self.numbers: dict[str, int] = dict(earlier.numbers) if earlier else {}
        self.pool: array[int] = array("I", earlier.pool if earlier else [0, 0])

    def number(self, text: str) -> int:
        if len(text) == 1:
            return ord(text)
        if text not in self.numbers:
            self.numbers[text] = -1 - len(self.pool)
            self.pool.append(len(text))
            self.pool.frombytes(text.encode(_CODES, "surrogatepass"))
        return self.numbers[text]

    def text(self, number: int) -> str:
        if number >= 0:
            return chr(number)
        start = -number
        return self.pool[start : start + self.pool[start - 1]].tobytes().decode(_CODES, "surrogatepass")
