"""Hands out memory. A freed piece waits in a list for its size, and all is dropped when the run ends.

So a run that halts has nothing to unwind.
"""

from typing import Any

from pseudo.engines.native.emitter.primitives import c_function, cast, leading_zeros, seldom, state, storage
from pseudo.engines.native.layouts import BUFFER, INTEGER, header_size, pointer_to
from pseudo.engines.native.runtime.marks import apart, hot, inline, rare
from pseudo.engines.native.state import Halt, Reason

WORDS = pointer_to(INTEGER)
SIZE_CLASSES = 128
# Memory from the C library starts with the addresses of its neighbours in a chain, and its size.
_PREVIOUS, _NEXT, _SIZE, _LINK_BYTES = 0, 1, 2, 32
_CHUNK_BYTES = 16 << 20
_CACHE_LINE = 64


@inline
def _freed() -> Any:
    return storage("freed", INTEGER, SIZE_CLASSES)


@inline
def _newest() -> Any:
    return storage("newest", INTEGER)


@hot
def _size_class(size: int) -> tuple[int, int]:
    """Returns its number and its size. Above 256 bytes there are four classes to each doubling."""
    if size <= 256:
        return (size + 15) >> 4, (size + 15) & -16
    bits = 63 - leading_zeros(size - 1)
    quarters = (size - 1) >> (bits - 2)
    return 4 * bits + quarters - 19, (quarters + 1) << (bits - 2)


@apart
def allocate(size: int) -> int:
    if seldom(size >= state.pooled_below):
        return _from_library(size)
    number, rounded = _size_class(size)
    piece = _freed()[number]
    if seldom(piece == 0):
        return cut(rounded)
    _freed()[number] = cast(piece, WORDS)[0]
    return piece


@apart
def deallocate(piece: int, size: int) -> None:
    if seldom(size >= state.pooled_below):
        _to_library(piece)
    else:
        number = _size_class(size)[0]
        cast(piece, WORDS)[0] = _freed()[number]
        _freed()[number] = piece


@apart
def cut(size: int) -> int:
    """Returns memory that has not been used before."""
    if seldom(state.fresh + size + _CACHE_LINE > state.fresh_end):
        state.fresh = _from_library(_CHUNK_BYTES + size)
        state.fresh_end = state.fresh + _CHUNK_BYTES + size
    piece = state.fresh
    if size > 256:  # The entries that follow a header then start a cache line.
        piece = ((piece + header_size(BUFFER) + _CACHE_LINE - 1) & -_CACHE_LINE) - header_size(BUFFER)
    state.fresh = piece + size
    return piece


@rare
def _from_library(size: int) -> int:
    state.room -= size
    if state.room < 0:
        raise Halt(Reason.MANY_OBJECTS)
    address = c_function("malloc", _LINK_BYTES + size)
    if address == 0:
        raise Halt(Reason.MEMORY)
    link, newest = cast(address, WORDS), _newest()[0]
    link[_PREVIOUS], link[_NEXT], link[_SIZE] = 0, newest, size
    if newest != 0:
        cast(newest, WORDS)[_PREVIOUS] = address
    _newest()[0] = address
    return address + _LINK_BYTES


@rare
def _to_library(piece: int) -> None:
    link = cast(piece - _LINK_BYTES, WORDS)
    state.room += link[_SIZE]
    if link[_PREVIOUS] == 0:
        _newest()[0] = link[_NEXT]
    else:
        cast(link[_PREVIOUS], WORDS)[_NEXT] = link[_NEXT]
    if link[_NEXT] != 0:
        cast(link[_NEXT], WORDS)[_PREVIOUS] = link[_PREVIOUS]
    c_function("free", piece - _LINK_BYTES)


@apart
def drop_all_memory() -> None:
    while _newest()[0] != 0:
        state.left_over += 1
        _to_library(_newest()[0] + _LINK_BYTES)
    for number in range(SIZE_CLASSES):
        _freed()[number] = 0
