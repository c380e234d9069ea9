"""Values as the words that `machine.channel` sends and receives."""

import struct
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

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
from pseudo.engines.native.layouts import BYTE, DOUBLE, Layout, layout_of, unsupported
from pseudo.engines.native.texts import Texts
from pseudo.runtime.values import UNSET, Array, Symbol

Encoder = Callable[[Any, "array[int]", Texts], None]


_BOXED: dict[Box, Kind] = {Box.BOOLEAN: BOOLEAN, Box.OBJECT: OBJECT, Box.SYMBOL: SYMBOL, Box.TEXT: TEXT}


class Packed(NamedTuple):
    words: "array[int]"
    texts: Texts


def pack(encoders: list[Encoder], values: Sequence[Any], literals: Texts) -> Packed:
    words, texts = array("q"), Texts(literals)
    _each(encoders, values, words, texts)
    return Packed(words, texts)


def encoder(kind: Kind) -> Encoder:
    """It appends the words for a `plain` value, or raises Unsupported."""
    stored = layout_of(kind, None)
    if isinstance(kind, TupleKind):
        parts = [encoder(item) for item in kind.items]
        return lambda value, words, texts: _each(parts, value, words, texts)
    if (
        isinstance(kind, Container)
        and stored.sort == "Block"
        and scalar_of(kind) in (INTEGER, REAL, NUMBER, BOOLEAN)
    ):
        return lambda value, words, _: _encode_block(value, words, stored, scalar_of(kind))
    if isinstance(kind, Container):
        return _container_encoder(kind, stored)
    if kind is ANY:
        return _encode_mixed
    if isinstance(kind, TextKind):
        return lambda value, words, texts: words.append(texts.number(value))
    return lambda value, words, _: words.frombytes(_scalar_bytes(value, kind))


def _each(parts: list[Encoder], values: Any, words: "array[int]", texts: Texts) -> None:
    for encode, value in zip(parts, values, strict=True):
        encode(value, words, texts)


def _encode_mixed(value: Any, words: "array[int]", texts: Texts) -> None:
    tags = {bool: Box.BOOLEAN, type(None): Box.OBJECT, str: Box.TEXT}
    if tag := tags.get(type(value)):
        payload = texts.number(value) if isinstance(value, str) else value or 0
        words.frombytes(struct.pack("Q", (BOX_BASE + tag) << PAYLOAD_BITS | payload % 2**PAYLOAD_BITS))
    else:
        words.frombytes(_scalar_bytes(value, NUMBER if isinstance(value, int | float) else OBJECT))


def _scalar_bytes(value: Any, kind: Kind) -> bytes:
    if kind in (REAL, NUMBER) and (kind is REAL or isinstance(value, float) or abs(value) < EXACT_BELOW):
        return struct.pack("d", value)
    if value is None or (kind in (INTEGER, BOOLEAN) and abs(value) < 2**63 - 1):
        return struct.pack("q", value or 0)
    if not isinstance(value, int):
        raise unsupported("an input that is an object or a function", None)
    size = "of more than 64 bits" if kind is INTEGER else "of 15 digits or more among real numbers"
    raise unsupported(f"an input with an integer {size}", None)


def _encode_block(value: Any, words: "array[int]", stored: Layout, scalar: Kind) -> None:
    try:
        if stored.dimensions == 1 and scalar is not NUMBER:
            words.append(len(value))
            words.frombytes(array("d" if scalar is REAL else "q", value).tobytes())
            return
        block = np.array(value, dtype=float if stored.parts[0] == DOUBLE else np.int64)
    except OverflowError:
        raise unsupported("an integer of more than 64 bits", None) from None
    if scalar is NUMBER and (np.abs(block[np.isfinite(block)]) >= EXACT_BELOW).any():
        raise unsupported("such large numbers in an array that mixes integers and reals", None)
    words.extend([*block.shape, *[0] * (stored.dimensions - block.ndim)])
    words.frombytes(block.tobytes())


def _container_encoder(kind: Container, stored: Layout) -> Encoder:
    element = encoder(scalar_of(kind) if stored.sort == "Block" else kind.element)

    def encode_list(items: Any, words: "array[int]", texts: Texts, each: Encoder = element) -> None:
        words.append(len(items))
        for item in items:
            each(item, words, texts)

    def encode_table(table: Any, words: "array[int]", texts: Texts) -> None:
        encode_list(table, words, texts, key)
        encode_list(dict(table).values(), words, texts)
        words.append(0)

    def encode_block(value: Any, words: "array[int]", texts: Texts) -> None:
        block = np.array(value, dtype=object)
        words.extend([*block.shape, *[0] * (stored.dimensions - block.ndim)])
        for item in block.flat:
            element(item, words, texts)

    key = encoder(kind.store.key)
    return {"Table": encode_table, "Block": encode_block}.get(stored.sort, encode_list)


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
        """With `as_array`, a block of integers or reals stays a NumPy array."""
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
            slots = self.word()
            self.place += slots + 1
            return dict(zip(keys, values, strict=True))
        items, first = self._list(kind.element, stored.parts[0])
        return Array(items, first) if kind.has(Trait.BOUNDED) else items

    def _list(self, kind: Kind, stored: Layout) -> tuple[list[Any], int]:
        size, first = self.word(), self.word()
        if kind is INTEGER or kind is REAL:
            if not stored.parts:
                self.place += size
                return (self.reals if kind is REAL else self.words)[
                    self.place - size : self.place
                ].tolist(), first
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
        size = shape[0] if len(shape) == 1 else int(np.prod(shape))
        start, self.place = self.place, self.place + size
        block = (self.reals if stored.parts[0] == DOUBLE else self.words)[start : self.place]
        scalar = scalar_of(kind)
        mark = {DOUBLE: UNSET_REAL_BITS, BYTE: UNSET_BOOLEAN}.get(stored.parts[0], UNSET_INTEGER)
        may_be_unset = levels(kind)[-1].has(Trait.UNSET) and mark in self.words[start : self.place]
        if scalar in (INTEGER, REAL) and not may_be_unset:
            stays = is_ndarray(kind) or (as_array and size > 0)
            return block.reshape(shape).copy() if stays else block.reshape(shape).tolist()
        pairs = zip(block.tolist(), self.words[start : self.place].tolist(), strict=True)
        entries = np.empty(size, dtype=object)
        entries[:] = [
            UNSET if may_be_unset and bits == mark else self._scalar(scalar, raw) for raw, bits in pairs
        ]
        return entries.reshape(shape).tolist()
