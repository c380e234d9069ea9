"""Stores strings as numbers: one character is its code, and any other string has a place in a pool.

There three words give its length, the bytes to a character, and the address of the characters.
"""

from __future__ import annotations

import ctypes
import sys
from array import array

_WIDE = f"utf-32-{sys.byteorder[0]}e"
_ENTRY_WORDS = 3
_ONE_WIDE = ctypes.create_string_buffer(4)
# A string of ASCII is its own UTF-8, so this copies nothing.
_address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object)(("PyUnicode_AsUTF8", ctypes.pythonapi))


class Texts:
    def __init__(self, earlier: Texts | None = None) -> None:
        self.numbers: dict[str, int] = dict(earlier.numbers) if earlier else {}
        self.pool: array[int] = array("q", earlier.pool if earlier else [1, 4, ctypes.addressof(_ONE_WIDE)])
        # Each string, and what holds its characters.
        self._held: list[tuple[str, object]] = list(earlier._held) if earlier else [("", None)]

    def number(self, text: str) -> int:
        if len(text) == 1:
            return ord(text)
        if text not in self.numbers:
            self.numbers[text] = -1 - len(self.pool)
            wide = None if text.isascii() else array("I", text.encode(_WIDE, "surrogatepass"))
            self.pool.extend(
                (len(text), 4, wide.buffer_info()[0]) if wide else (len(text), 1, _address_of(text))
            )
            self._held.append((text, wide))
        return self.numbers[text]

    def text(self, number: int) -> str:
        return chr(number) if number >= 0 else self._held[(-1 - number) // _ENTRY_WORDS][0]
