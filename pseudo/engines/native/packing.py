"""Packs a run's inputs into the bytes that `runtime/inputs.py` reads.

The values of one kind are packed together, as a column: the lengths of some lists make one column, and all
their entries the next. So a long input takes a few calls of C code, however many rows it has.
"""

import struct
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from pseudo.engines.native.layouts import TEXT, UNSET_INTEGER, Layout
from pseudo.engines.native.refusals import unsupported
from pseudo.engines.native.state import BOX_BASE, EXACT_BELOW, PAYLOAD_BITS, Box
from pseudo.engines.numbered_lists import first_index_of

_BOXES = {bool: Box.BOOLEAN, type(None): Box.OBJECT, str: Box.TEXT}


def pack(layouts: Sequence[Layout], values: Sequence[Any]) -> bytes:
    """The values must be `plain`. It raises Unsupported for those that cannot cross."""
    columns = [
        column for layout, value in zip(layouts, values, strict=True) for column in _columns(layout, [value])
    ]
    offsets = list(accumulate(map(len, columns), initial=8 * len(columns)))[:-1]
    return b"".join([_packed("q", offsets), *columns])


def packed_seed(seed: int) -> bytes:
    words = max((seed.bit_length() + 31) // 32, 1)
    return words.to_bytes(8, "little") + seed.to_bytes(4 * words, "little")


def _packed(code: str, numbers: Sequence[Any]) -> bytes:
    return struct.Struct(f"{len(numbers)}{code}").pack(*numbers)


def _joined(rows: Sequence[Any]) -> Sequence[Any]:
    return rows[0] if len(rows) == 1 and isinstance(rows[0], list) else list(chain.from_iterable(rows))


def _columns(layout: Layout, values: Sequence[Any]) -> Iterator[bytes]:
    match layout.sort:
        case "tuple":
            for place, item in enumerate(layout.parts):
                yield from _columns(item, list(map(itemgetter(place), values)))
        case "bounded":
            if any(first_index_of(each) != 1 for each in values):
                raise unsupported("native.input-bounds", None)
            yield from _columns(layout.parts[0], values)
        case "text":
            yield _lengths(values)
            yield "".join(values).encode("utf-32-le", "surrogatepass")
        case "block" if layout.dimensions > 1:
            yield from _rectangles(layout, values)
        case "block" | "list":
            yield _lengths(values)
            yield from _columns(layout.entry, _joined(values))
        case "table" | "set":
            yield _lengths(values)
            tables = [each if isinstance(each, dict) else each.members if each else {} for each in values]
            yield from _columns(layout.entry, _joined(tables))
            yield from _columns(layout.parts[1], _joined([each.values() for each in tables]))
        case "mixed":
            yield b"".join(map(_mixed, values))
            yield from _columns(TEXT, [each for each in values if isinstance(each, str)])
        case _:
            yield _scalars(layout, values)


def _lengths(values: Sequence[Any]) -> bytes:
    return _packed("q", list(map(len, values)))


def _rectangles(layout: Layout, blocks: Sequence[Any]) -> Iterator[bytes]:
    sizes, entries = [], []
    for block in blocks:
        rows: Sequence[Any] = [block]
        for _ in range(layout.dimensions):
            if len(lengths := set(map(len, rows))) > 1:
                raise unsupported("native.ragged-input", None)
            sizes.append(max(lengths, default=0))
            rows = _joined(rows)
        entries.append(rows)
    yield _packed("q", sizes)
    yield from _columns(layout.parts[0], _joined(entries))


def _scalars(layout: Layout, values: Sequence[Any]) -> bytes:
    if layout.sort == "boolean":
        return bytes(values)
    if layout.sort not in ("integer", "real", "number"):
        if any(each is not None for each in values):
            raise unsupported("native.object-input", None)
        return bytes(8 * len(values))
    if layout.sort == "number" and any(abs(each) >= EXACT_BELOW for each in values if type(each) is int):
        raise unsupported("native.inexact-input", None)
    try:
        packed = _packed("q" if layout.sort == "integer" else "d", values)
    except struct.error:
        raise unsupported("native.large-input", None) from None
    # The least integer marks a gap. Looking for its highest byte first is much quicker.
    if layout.sort == "integer" and b"\x80" in packed[7::8] and UNSET_INTEGER in values:
        raise unsupported("native.large-input", None)
    return packed


def _mixed(value: Any) -> bytes:
    if tag := _BOXES.get(type(value)):
        return struct.pack("Q", (BOX_BASE + tag) << PAYLOAD_BITS | (value is True))
    return _scalars(Layout("number" if isinstance(value, int | float) else "object"), [value])
