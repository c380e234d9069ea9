"""Values from the words that `machine.channel` sends."""

import math
import struct
from typing import Any

import numpy as np

from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NUMBER,
    OBJECT,
    REAL,
    SYMBOL,
    TEXT,
    Container,
    Kind,
    ProcedureKind,
    TextKind,
    Trait,
    TupleKind,
    is_ndarray,
    is_number,
    levels,
    scalar_of,
)
from pseudo.engines.native.control import (
    BOX_BASE,
    EXACT_BELOW,
    PAYLOAD_BITS,
    UNSET_BOOLEAN,
    UNSET_INTEGER,
    UNSET_REAL_BITS,
    BeyondNative,
    Box,
    Reason,
)
from pseudo.engines.native.layouts import BYTE, DOUBLE, Layout
from pseudo.engines.native.texts import Texts
from pseudo.runtime.values import UNSET, Array, Set, Symbol

_BOXED: dict[Box, Kind] = {Box.BOOLEAN: BOOLEAN, Box.OBJECT: OBJECT, Box.SYMBOL: SYMBOL, Box.TEXT: TEXT}


def _kept(numbers: np.ndarray, as_array: bool) -> Any:
    return numbers if as_array and numbers.size and numbers.dtype != object else numbers.tolist()


class Reader:
    """Reads values in the form that the Python engine stores them in."""

    def __init__(self, words: np.ndarray, texts: Texts, symbols: list[Symbol]) -> None:
        self.words = words
        self.reals = words.view(float)
        self.place = 0
        self.texts = texts
        self.symbols = symbols

    def word(self) -> int:
        self.place += 1
        return int(self.words.item(self.place - 1))

    def value(self, kind: Kind, stored: Layout, as_array: bool = False) -> Any:
        """With `as_array`, an array of integers, reals or booleans stays a NumPy array."""
        if isinstance(kind, TupleKind):
            return tuple(self.value(*pair) for pair in zip(kind.items, stored.parts, strict=True))
        if not isinstance(kind, Container):
            self.place += 1
            return self._scalar(kind, (self.reals if stored == DOUBLE else self.words).item(self.place - 1))
        if stored.sort == "Block":
            return self._block(kind, stored, as_array)
        if stored.sort == "Table":
            keys, values = (
                self._list(kind.store.key, stored.parts[0])[0],
                self._list(kind.element, stored.parts[1])[0],
            )
            return dict(zip(keys, values, strict=True))
        if stored.sort == "Set":
            return Set(self._list(kind.element, stored.parts[0])[0])
        items, first = self._list(kind.element, stored.parts[0], as_array and not kind.has(Trait.BOUNDED))
        return Array(items, first) if kind.has(Trait.BOUNDED) else items

    def _numbers(self, kind: Kind, size: int) -> np.ndarray:
        """Of numbers or booleans that are all set. Where integers and reals mix, it holds Python's own."""
        self.place += size
        words = self.words[self.place - size : self.place]
        if kind is not NUMBER:
            return (
                words.view(float).copy()
                if kind is REAL
                else words.astype(bool if kind is BOOLEAN else np.int64)
            )
        reals = words.view(float)
        is_whole = (np.abs(reals) < EXACT_BELOW) & (np.floor(reals) == reals)
        if is_whole.all():
            return reals.astype(np.int64)
        mixed = reals.astype(object)
        mixed[is_whole] = reals[is_whole].astype(np.int64)
        return mixed

    def _list(self, kind: Kind, stored: Layout, as_array: bool = False) -> tuple[Any, int]:
        size, first = self.word(), self.word()
        if (is_number(kind) or kind is BOOLEAN) and not stored.parts:
            return _kept(self._numbers(kind, size), as_array), first
        if stored.sort == "Optional":
            return [self.value(kind, stored.parts[0]) if self.word() else UNSET for _ in range(size)], first
        return [self.value(kind, stored) for _ in range(size)], first

    def _scalar(self, kind: Kind, raw: Any) -> Any:
        if kind is INTEGER or kind is REAL:
            return raw
        if (
            kind is ANY
            and (tag := (bits := struct.unpack("Q", struct.pack("d", raw))[0]) >> PAYLOAD_BITS) > BOX_BASE
        ):
            half = 2 ** (PAYLOAD_BITS - 1)
            if tag - BOX_BASE == Box.PROCEDURE:
                return Symbol("procedure")
            return self._scalar(_BOXED[Box(tag - BOX_BASE)], (bits + half) % (2 * half) - half)
        if kind is OBJECT and raw:
            raise BeyondNative(Reason.OBJECT_SHOWN)
        if kind is NUMBER or kind is ANY:
            return int(raw) if abs(raw) < EXACT_BELOW and raw.is_integer() else raw
        if kind is BOOLEAN:
            return bool(raw)
        if isinstance(kind, TextKind):
            return self.texts.text(raw)
        return (
            self.symbols[raw]
            if kind is SYMBOL
            else Symbol("procedure")
            if isinstance(kind, ProcedureKind)
            else None
        )

    def _block(self, kind: Container, stored: Layout, as_array: bool) -> Any:
        shape = [self.word() for _ in range(stored.dimensions)]
        size, start, scalar = math.prod(shape), self.place, scalar_of(kind)
        mark = {DOUBLE: UNSET_REAL_BITS, BYTE: UNSET_BOOLEAN}.get(stored.parts[0], UNSET_INTEGER)
        may_be_unset = levels(kind)[-1].has(Trait.UNSET) and mark in self.words[start : start + size]
        if (is_number(scalar) or scalar is BOOLEAN) and not may_be_unset:
            numbers = self._numbers(scalar, size).reshape(shape)
            return numbers if is_ndarray(kind) else _kept(numbers, as_array)
        self.place += size
        block = (self.reals if stored.parts[0] == DOUBLE else self.words)[start : self.place]
        pairs = zip(block.tolist(), self.words[start : self.place].tolist(), strict=True)
        entries = np.empty(size, dtype=object)
        entries[:] = [
            UNSET if may_be_unset and bits == mark else self._scalar(scalar, raw) for raw, bits in pairs
        ]
        return entries.reshape(shape).tolist()
