"""Packs values into the words that `machine.channel` receives."""

import struct
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NUMBER,
    OBJECT,
    REAL,
    Container,
    Kind,
    Simple,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_table,
    levels,
    scalar_of,
)
from pseudo.engines.boundary import compiled_walks, is_long
from pseudo.engines.native.control import (
    BOX_BASE,
    EXACT_BELOW,
    PAYLOAD_BITS,
    UNSET_INTEGER,
    Box,
)
from pseudo.engines.native.layouts import Layout, layout_of, unsupported
from pseudo.engines.native.texts import Texts
from pseudo.engines.numbered_lists import first_index_of

if TYPE_CHECKING:
    import numpy as np

Encoder = Callable[[Any, "array[int]", Texts], None]


class Packed(NamedTuple):
    addresses: "array[int]"  # Of each input's words.
    inputs: list[Any]
    texts: Texts


def pack(
    kinds: list[Kind], encoders: list[Encoder], values: Sequence[Any], literals: Texts, may_compile: bool
) -> Packed:
    packed = Packed(array("q"), [], Texts(literals))
    for kind, encode, value in zip(kinds, encoders, values, strict=True):
        if may_compile and (words := _at_once(value, kind)) is not None:
            packed.inputs.append(words)
            packed.addresses.append(words.ctypes.data)
        else:
            packed.inputs.append(own := array("q"))
            encode(value, own, packed.texts)
            packed.addresses.append(own.buffer_info()[0])
    return packed


def _at_once(value: Any, kind: Kind) -> "np.ndarray | None":
    if is_long(value):
        return _walked(value, kind, [])
    if not (type(value) is dict and is_table(kind) and is_long(keys := list(value))):
        return None
    import numpy as np

    key_words, value_words = (
        _walked(keys, kind.store.key, [1]),
        _walked(list(value.values()), kind.element, [1]),
    )
    return None if key_words is None or value_words is None else np.concatenate([key_words, value_words])


def _walked(items: list[Any], kind: Kind, dimensions: list[int]) -> "np.ndarray | None":
    """Lists of numbers or booleans, or of tuples of them, to any depth. `dimensions` lie outside `kind`."""
    if not (walks := compiled_walks("native")):
        return None
    while is_array(kind):
        dimensions.append(layout_of(kind, None).dimensions or 1)
        kind = levels(kind)[dimensions[-1] - 1].element
    parts = kind.items if isinstance(kind, TupleKind) else (kind,)
    scalars = tuple(
        part for part in parts if part in (INTEGER, REAL, NUMBER, BOOLEAN) and isinstance(part, Simple)
    )
    if not (dimensions and scalars) or len(scalars) < len(parts):
        return None
    pattern = walks.Rows(
        walks.Group(scalars) if isinstance(kind, TupleKind) else scalars[0], dimensions.pop()
    )
    while dimensions:
        pattern = walks.Rows(pattern, dimensions.pop())
    words: np.ndarray | None = walks.packed(items, pattern)
    return words


def encoder(kind: Kind) -> Encoder:
    """It appends the words for a `plain` value, or raises Unsupported."""
    stored = layout_of(kind, None)
    if isinstance(kind, TupleKind):
        parts = [encoder(item) for item in kind.items]
        return lambda value, words, texts: _each(parts, value, words, texts)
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
        raise unsupported("native.object-input", None)
    raise unsupported("native.large-input" if kind is INTEGER else "native.inexact-input", None)


def _run_encoder(kind: Kind) -> Encoder:
    """Makes an encoder for values of one kind, one after another."""
    each = encoder(kind)

    def encode(items: Any, words: "array[int]", texts: Texts) -> None:
        if kind in (BOOLEAN, REAL) or (kind is INTEGER and UNSET_INTEGER not in items):
            with suppress(OverflowError):
                return words.frombytes(array("d" if kind is REAL else "q", items).tobytes())
        for item in items:
            each(item, words, texts)
        return None

    return encode


def _container_encoder(kind: Container, stored: Layout) -> Encoder:
    entries = _run_encoder(scalar_of(kind) if stored.sort == "Block" else kind.element)
    keys = _run_encoder(kind.store.key)

    def encode_list(items: Any, words: "array[int]", texts: Texts, run: Encoder = entries) -> None:
        if kind.has(Trait.BOUNDED) and first_index_of(items) != 1:
            raise unsupported("native.input-bounds", None)
        words.append(len(items))
        run(items, words, texts)

    def encode_table(table: Any, words: "array[int]", texts: Texts) -> None:
        encode_list(table, words, texts, keys)
        encode_list(dict(table).values(), words, texts)

    def encode_set(members: Any, words: "array[int]", texts: Texts) -> None:
        if kind.element is ANY:
            raise unsupported("native.mixed-set-input", None)
        encode_list(members.members if members else (), words, texts)

    def encode_block(value: Any, words: "array[int]", texts: Texts) -> None:
        rows = [value]
        for level in range(stored.dimensions):
            rows = list(chain.from_iterable(rows)) if level else rows
            words.append(len(rows[0]) if rows else 0)
        if len(set(map(len, rows))) > 1:
            raise unsupported("native.ragged-input", None)
        for row in rows:
            entries(row, words, texts)

    if stored.is_keyed:
        return encode_table if stored.sort == "Table" else encode_set
    return encode_block if stored.dimensions > 1 else encode_list
