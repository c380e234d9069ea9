"""Strings as numbers: one character is its code, and any other string has a place in a pool."""

from __future__ import annotations


class Texts:
    def __init__(self, earlier: Texts | None = None) -> None:
        self.numbers: dict[str, int] = dict(earlier.numbers) if earlier else {}
        self.pool: list[int] = list(earlier.pool) if earlier else [0, 0]

    def number(self, text: str) -> int:
        if len(text) == 1:
            return ord(text)
        if text not in self.numbers:
            self.numbers[text] = -1 - len(self.pool)
            self.pool += [len(text), *map(ord, text)]
        return self.numbers[text]

    def text(self, number: int) -> str:
        if number >= 0:
            return chr(number)
        start = -number
        return "".join(map(chr, self.pool[start : start + self.pool[start - 1]]))
