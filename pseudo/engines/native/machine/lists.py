"""The type of an array that may grow, or whose entries are not scalars.

Numba's own list takes linear time to lose its first entry, and has no place for a first index.
"""

from enum import IntEnum, auto
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from pseudo.engines.native.machine import counts, heap
from pseudo.engines.native.machine.code import INTEGER, WORD, Code, Raw, Type, Value


class List(types.Type):  # type: ignore[misc]
    extra_words = 0  # In its header.

    def __init__(self, dtype: Type) -> None:
        self.dtype = dtype
        super().__init__(f"Growing({dtype})")


@register_model(List)
class ListModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, list_type: List) -> None:
        members = [("meminfo", types.MemInfoPointer(types.uint8)), ("first", INTEGER)]
        super().__init__(manager, list_type, members)


class _Header(IntEnum):
    """What all the pointers to one list share. All but SIZE are addresses."""

    SIZE = counts.Part.END
    ENTRIES = auto()
    BUFFER = auto()
    BUFFER_END = auto()


_EXTRA = max(_Header) + 1


class Growing:
    """A list's storage."""

    def __init__(self, code: Code, list_type: List, header: Raw) -> None:
        self.code = code
        self.type = list_type
        self.header = header
        self.stored = code.context.get_data_type(list_type.dtype)
        self.width = WORD(max(code.context.get_abi_sizeof(self.stored), 1))

    @classmethod
    def allocate(cls, code: Code, list_type: List, size: Raw) -> Raw:
        """A list of entries that are all zero bytes."""
        header = counts.allocate(
            code,
            WORD(8 * (len(_Header) + list_type.extra_words)),
            str(list_type),
            lambda inner, address: cls(inner, list_type, address)._clear(),
        )
        made = cls(code, list_type, header)
        for part in range(_Header.SIZE, _EXTRA + list_type.extra_words):
            made._set(part, WORD(0))
        with code.if_then(code.is_(size, "!=", 0)):
            made._move_to_buffer_for(size)
            made._zero(size)
        return cgutils.pack_struct(code.builder, [code.inttoptr(header, cgutils.voidptr_t), WORD(1)])

    def _clear(self) -> None:
        code, held = self.code, self.type.dtype
        with code.counting(self.size) as position:
            entry = code.context.unpack_value(code.builder, held, code.gep(self.data, [position]))
            code.release(Value(held, entry))
        self._free_buffer()

    def _get(self, part: int) -> Raw:
        return self.code.fetch(INTEGER, self.code.at(self.header, part), self._region(part)).raw

    def _set(self, part: int, value: Raw) -> None:
        self.code.deposit(Value(INTEGER, value), self.code.at(self.header, part), self._region(part))

    def _region(self, part: int) -> str:
        return f"word {int(part)} of {self.type}"

    def extra(self, number: int) -> Raw:
        return self._get(_EXTRA + number)

    def set_extra(self, number: int, value: Raw) -> None:
        self._set(_EXTRA + number, value)

    def cut_to(self, size: Raw) -> None:
        """Without releasing the entries beyond."""
        self._set(_Header.SIZE, size)

    @property
    def size(self) -> Raw:
        return self._get(_Header.SIZE)

    @property
    def data(self) -> Raw:
        return self.code.at(self._get(_Header.ENTRIES), 0, self.stored)

    def reset(self, size: Raw) -> None:
        """Makes it `size` zeroed entries, without releasing the old ones."""
        self._set(_Header.SIZE, WORD(0))
        self._move_to_buffer_for(size)
        self._zero(size)

    def _zero(self, size: Raw) -> None:
        cgutils.memset(self.code.builder, self.data, self.code.mul(size, self.width), 0)
        self._set(_Header.SIZE, size)

    def _move_to_buffer_for(self, count: Raw) -> None:
        code, size = self.code, self.code.mul(count, self.width)
        start = heap.obtain(code, size)
        cgutils.raw_memcpy(code.builder, code.at(start), self.data, self.size, self.width)
        self._free_buffer()
        self._set(_Header.ENTRIES, start)
        self._set(_Header.BUFFER, start)
        self._set(_Header.BUFFER_END, code.add(start, size))

    def _free_buffer(self) -> None:
        code, start = self.code, self._get(_Header.BUFFER)
        with code.if_then(code.is_(start, "!=", 0)):
            heap.give_back(code, start, code.sub(self._get(_Header.BUFFER_END), start))

    def lengthen(self) -> None:
        """By one entry, which holds anything."""
        code = self.code

        def grow(inner: Code, header: Value) -> None:
            full = Growing(inner, self.type, header.raw)
            full._move_to_buffer_for(inner.add(inner.shl(full.size, WORD(1)), WORD(8)))

        end = code.add(self._get(_Header.ENTRIES), code.mul(self.size, self.width))
        with code.if_then(code.is_(end, ">=", self._get(_Header.BUFFER_END)), likely=False):
            code.apart(f"grow.{self.type}", grow, Value(INTEGER, self.header))
        self._set(_Header.SIZE, code.add(self.size, WORD(1)))

    def shorten(self, from_front: bool) -> None:
        if from_front:
            self._set(_Header.ENTRIES, self.code.add(self._get(_Header.ENTRIES), self.width))
        self._set(_Header.SIZE, self.code.sub(self.size, WORD(1)))
