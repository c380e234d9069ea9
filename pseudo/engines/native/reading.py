"""Reads values from the words that `machine.channel` sends."""

import math
import struct
from collections.abc import Collection, Hashable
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
    Store,
    TextKind,
    Trait,
    TupleKind,
    UnitKind,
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
from pseudo.engines.native.layouts import BYTE, DOUBLE, FLAG, Layout
from pseudo.engines.native.texts import Texts
from pseudo.runtime.values import UNSET, Array, Set, Symbol

_BOXED: dict[Box, Kind] = {Box.BOOLEAN: BOOLEAN, Box.OBJECT: OBJECT, Box.SYMBOL: SYMBOL, Box.TEXT: TEXT}


def _is_whole(reals: np.ndarray) -> Any:
    with np.errstate(invalid="ignore"):
        return (np.abs(reals) < EXACT_BELOW) & (np.floor(reals) == reals)


def with_integers(reals: np.ndarray) -> np.ndarray:
    """Python's own numbers, for an array where integers and reals mix."""
    mixed, is_whole = reals.astype(object), _is_whole(reals)
    mixed[is_whole] = reals[is_whole].astype(np.int64)
    return mixed


def _is_simple(kind: Kind) -> bool:
    return is_number(kind) or kind is BOOLEAN


def _array_of(kind: Kind, words: np.ndarray, as_array: bool) -> Any:
    """Reads numbers or booleans that are all set, as nested lists or, with `as_array`, a NumPy array."""
    if kind is INTEGER or kind is BOOLEAN:
        entries = words.astype(bool if kind is BOOLEAN else np.int64)
    else:
        entries = words.view(float).copy()
    if kind is NUMBER and _is_whole(entries).all():
        entries = entries.astype(np.int64)
    elif kind is NUMBER and not as_array:
        entries = with_integers(entries)
    return entries if as_array else entries.tolist()


class Reader:
    """Reads values in the form that the Python engine stores them in. What was one array is read as one."""

    def __init__(
        self,
        words: np.ndarray,
        texts: Texts,
        symbols: list[Symbol],
        shared: Collection[Store],
        known: dict[Hashable, Any],
    ) -> None:
        """Only containers of the `shared` stores can turn up twice. `known` has those read, by address."""
        self.words = words
        self.reals = words.view(float)
        self.place = 0
        self.texts = texts
        self.symbols = symbols
        self.shared = shared
        self.known = known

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
        # Lists keep track of which rows are the same, as NumPy arrays could not.
        as_array = as_array and not any(each.store in self.shared for each in levels(kind))
        address = self.word()
        if stored.sort == "Block":
            return self._one_block(kind, stored, address, self._block(kind, stored, as_array))
        if stored.sort == "Table":
            keys = self._list(kind.store.key, stored.parts[0])[0]
            self.word()  # The values have an address too.
            values = self._list(kind.element, stored.parts[1])[0]
            return self._one(kind, address, dict(zip(keys, values, strict=True)))
        if stored.sort == "Set":
            return self._one(kind, address, Set(self._list(kind.element, stored.parts[0])[0]))
        items, first = self._list(kind.element, stored.parts[0], as_array and not kind.has(Trait.BOUNDED))
        items = self._one(kind, address, items)
        return self._one(kind, (address, first), Array(items, first)) if kind.has(Trait.BOUNDED) else items

    def _one(self, kind: Container, address: Hashable, container: Any) -> Any:
        """Returns the first container that was read from this address."""
        if kind.store not in self.shared:
            return container
        return self.known.setdefault((kind.store, address), container)

    def _one_block(self, kind: Container, stored: Layout, address: int, block: Any) -> Any:
        """A row of a block lies within it, and may be sent on its own too."""
        rows = levels(kind)[1 : stored.dimensions]
        if isinstance(block, list) and any(each.store in self.shared for each in rows):
            row_bytes, part = 1 if stored.parts[0] in (BYTE, FLAG) else 8, block
            for _ in rows:
                part = part[0] if part else []
                row_bytes *= len(part)
            inner = stored._replace(dimensions=stored.dimensions - 1)
            for k, row in enumerate(block if row_bytes else ()):
                block[k] = self._one_block(rows[0], inner, address + k * row_bytes, row)
        return self._one(kind, address, block)

    def _next(self, *shape: int) -> np.ndarray:
        start, self.place = self.place, self.place + math.prod(shape)
        return self.words[start : self.place].reshape(shape)

    def _list(self, kind: Kind, stored: Layout, as_array: bool = False) -> tuple[Any, int]:
        size, first = self.word(), self.word()
        if _is_simple(kind) and not stored.parts:
            return _array_of(kind, self._next(size), as_array and size > 0), first
        if (
            stored.sort == "Tuple"
            and isinstance(kind, TupleKind)
            and size > 20
            and all(map(_is_simple, kind.items))
        ):
            rows = self._next(size, len(kind.items))
            if as_array and set(kind.items) in ({INTEGER}, {REAL}):
                return _array_of(kind.items[0], rows, as_array), first
            columns = zip(kind.items, rows.T, strict=True)
            return list(zip(*(_array_of(*column, as_array=False) for column in columns), strict=True)), first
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
        if isinstance(kind, ProcedureKind | UnitKind):
            return Symbol("procedure" if isinstance(kind, ProcedureKind) else "object")
        return self.symbols[raw] if kind is SYMBOL else None

    def _block(self, kind: Container, stored: Layout, as_array: bool) -> Any:
        shape = [self.word() for _ in range(stored.dimensions)]
        scalar = scalar_of(kind)
        mark = {DOUBLE: UNSET_REAL_BITS, BYTE: UNSET_BOOLEAN}.get(stored.parts[0], UNSET_INTEGER)
        words = self._next(*shape)
        has_gaps = levels(kind)[-1].has(Trait.UNSET) and mark in words
        if _is_simple(scalar) and not has_gaps:
            return _array_of(scalar, words, is_ndarray(kind) or (as_array and words.size > 0))
        is_set = words != mark if has_gaps else np.ones(shape, dtype=bool)
        entries = np.full(shape, UNSET, dtype=object)
        if _is_simple(scalar):
            found = _array_of(scalar, words[is_set], as_array=False)
        else:
            raws = words[is_set].view(float if stored.parts[0] == DOUBLE else np.int64).tolist()
            found = [self._scalar(scalar, raw) for raw in raws]
        entries[is_set] = np.fromiter(found, dtype=object, count=len(found))
        return entries.tolist()
