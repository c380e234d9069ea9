"""Compiled walks through a long Python list, to find what it holds and to pack it.

Python's own loops, at 5 to 10 ns an item, would take longer than many programs do. A walk holds the
interpreter's lock, and gives up on whatever is irregular, which is then left to Python.
"""

import ctypes
import struct
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from pseudo.core.kinds import ANY, BOOLEAN, INTEGER, NUMBER, Shape, Simple
from pseudo.core.sketches import Holder, Sketch
from pseudo.engines.boundary import SCALARS, rough_size
from pseudo.engines.native.control import EXACT_BELOW
from pseudo.engines.native.machine.code import DOUBLE, WORD, Code, Raw

# In words. An object's header ends with its type. A list then has its size, and the address of its items.
_BODY, _TUPLE_ITEMS = object.__basicsize__ // 8, tuple.__basicsize__ // 8
_WALK = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.py_object, ctypes.c_void_p)
_MOST_PARTS = 8
_SURVEYED: tuple[type, ...] = (bool, int, float, str, type(None))
_IRREGULAR, _NO_ROOM = -1, -2
# The items lie scattered, so each is asked for from memory this many turns early.
_AHEAD = 16
_libraries: list[Any] = []


class Rows(NamedTuple):
    """A list. With more than one dimension, a rectangle of lists."""

    item: "Pattern"
    dimensions: int = 1


class Group(NamedTuple):
    """A tuple."""

    items: tuple[Simple, ...]


Pattern = Rows | Group | Simple


class _Walk(ABC):
    """It returns how many words it wrote, or why it gave up."""

    def __init__(self, code: Code, out: Raw) -> None:
        self.code, self.out = code, out
        self.words = code.cell(WORD(0))

    def read(self, address: Raw, words: int) -> Raw:
        return self.code.load(self.code.at(address, words))

    def require(self, condition: Raw, otherwise: int = _IRREGULAR) -> None:
        with self.code.if_then(self.code.not_(condition), likely=False):
            self.code.ret(WORD(otherwise))

    def is_a(self, item: Raw, wanted: type) -> Raw:
        return self.code.is_(self.read(item, _BODY - 1), "==", id(wanted))

    def size_of(self, item: Raw, wanted: type) -> Raw:
        self.require(self.is_a(item, wanted))
        return self.read(item, _BODY)

    @abstractmethod
    def length(self, size: Raw) -> None: ...

    @abstractmethod
    def scalar(self, item: Raw, kind: Simple) -> None: ...

    def visit(self, item: Raw, pattern: Pattern) -> None:
        code = self.code
        if isinstance(pattern, Rows):
            sizes, row = [self.size_of(item, list)], item
            for _ in range(pattern.dimensions - 1):
                self.require(code.is_(sizes[-1], ">", 0))
                row = self.read(self.read(row, _BODY + 1), 0)
                sizes.append(self.size_of(row, list))
            for size in sizes:
                self.length(size)
            self._entries(item, sizes, pattern.item)
        elif isinstance(pattern, Group):
            self.require(code.is_(self.size_of(item, tuple), "==", len(pattern.items)))
            for place, kind in enumerate(pattern.items):
                self.scalar(self.read(item, _TUPLE_ITEMS + place), kind)
        else:
            self.scalar(item, pattern)

    def _entries(self, row: Raw, sizes: list[Raw], pattern: Pattern) -> None:
        code = self.code
        self.require(code.is_(self.size_of(row, list), "==", sizes[0]))
        items = code.at(self.read(row, _BODY + 1))
        with code.counting(sizes[0]) as place:
            self._fetch_ahead(items, place, sizes[0], isinstance(pattern, Rows))
            item = code.load(code.gep(items, [place]))
            if sizes[1:]:
                self._entries(item, sizes[1:], pattern)
            else:
                self.visit(item, pattern)

    def _fetch_ahead(self, items: Raw, place: Raw, size: Raw, are_rows: bool) -> None:
        code = self.code

        def ahead(turns: int) -> Raw:
            return code.load(code.gep(items, [code.add(place, WORD(turns))]))

        def fetch(address: Raw) -> None:
            pointer = code.inttoptr(address, cgutils.voidptr_t)
            code.external("llvm.prefetch.p0", ir.VoidType(), pointer, *map(ir.IntType(32), (0, 3, 1)))

        with code.if_then(code.is_(code.add(place, WORD(2 * _AHEAD)), "<", size)):
            fetch(ahead(2 * _AHEAD))
            if not are_rows:
                return
            with code.if_then(self.is_a(row := ahead(_AHEAD), list)):
                fetch(self.read(row, _BODY + 1))
            with code.if_then(self.is_a(row := ahead(_AHEAD // 2), list)):
                count, entries = self.read(row, _BODY), code.at(self.read(row, _BODY + 1))
                with code.counting(code.select(code.is_(count, "<", _AHEAD), count, WORD(_AHEAD))) as early:
                    fetch(code.load(code.gep(entries, [early])))


class _Survey(_Walk):
    """For each scalar in the pattern, it sets a bit for each of the types that it meets there."""

    def __init__(self, code: Code, out: Raw) -> None:
        super().__init__(code, out)
        self._columns = iter([(code.at(out, k), code.cell(WORD(0))) for k in range(_MOST_PARTS)])

    def length(self, size: Raw) -> None:
        pass

    def scalar(self, item: Raw, kind: Simple) -> None:
        code, (seen, latest) = self.code, next(self._columns)
        with code.if_then(
            code.is_(found := self.read(item, _BODY - 1), "!=", code.load(latest)), likely=False
        ):
            bit = WORD(0)
            for place, each in enumerate(_SURVEYED):
                bit = code.select(self.is_a(item, each), WORD(1 << place), bit)
            self.require(code.is_(bit, "!=", 0))
            code.store(code.or_(code.load(seen), bit), seen)
            code.store(found, latest)


class _Packing(_Walk):
    """The first word of `out` says how many follow."""

    def __init__(self, code: Code, out: Raw) -> None:
        super().__init__(code, out)
        self._room = self.read(out, 0)

    def write(self, word: Raw) -> None:
        code, written = self.code, self.code.load(self.words)
        self.require(code.is_(written, "<", self._room), _NO_ROOM)
        code.store(word, code.gep(code.at(self.out, 1), [written]))
        code.store(code.add(written, WORD(1)), self.words)

    def length(self, size: Raw) -> None:
        self.write(size)

    def scalar(self, item: Raw, kind: Simple) -> None:
        code = self.code
        if kind is BOOLEAN:
            self.require(self.is_a(item, bool))
            self.write(code.zext(code.is_(item, "==", id(True)), WORD))
        elif kind is INTEGER:
            self.write(self._integer(item, 2**63 - 1))
        else:
            with code.if_else(self.is_a(item, float)) as (real, integer):
                with real:
                    self.write(self.read(item, _BODY))
                with integer:
                    number = self._integer(item, int(EXACT_BELOW) if kind is NUMBER else 2**63 - 1)
                    self.write(code.bitcast(code.sitofp(number, DOUBLE), WORD))

    def _integer(self, item: Raw, limit: int) -> Raw:
        code = self.code
        self.require(self.is_a(item, int))
        held, overflow = code.cell(WORD(0)), code.cell(ir.IntType(32)(0))
        with code.if_else(code.is_(self.read(item, _BODY), "==", _one_digit()), likely=True) as (short, long):
            with short:
                code.store(code.zext(code.load(code.at(item, _BODY + 1, ir.IntType(32))), WORD), held)
            with long:
                code.store(code.external("PyLong_AsLongLongAndOverflow", WORD, code.at(item), overflow), held)
                self.require(code.is_(code.load(overflow), "==", 0))
        number = code.load(held)
        self.require(code.and_(code.is_(number, ">", -limit), code.is_(number, "<", limit)))
        return number


def _one_digit() -> int:
    """The word that leads a positive integer of one 32-bit digit. It differs between versions of Python."""
    sample = int("123456")
    word, digit = struct.unpack("qI", ctypes.string_at(id(sample) + 8 * _BODY, 12))
    return int(word) if digit == sample and sys.int_info.sizeof_digit == 4 else 2**62


@cache
def _compiled(sort: type[_Walk], pattern: Rows) -> Callable[[list[Any], int], int]:
    with global_compiler_lock:
        name = f"pseudo.{sort.__name__}.{len(_libraries)}"
        context = cpu_target.target_context
        _libraries.append(library := context.codegen().create_library(name))
        module = library.create_ir_module(name)
        function = ir.Function(module, ir.FunctionType(WORD, [cgutils.voidptr_t] * 2), name)
        code = Code(context, ir.IRBuilder(function.append_basic_block()))
        items, out = (code.ptrtoint(each, WORD) for each in function.args)
        walk = sort(code, out)
        walk.visit(items, pattern)
        code.ret(code.load(walk.words))
        library.add_ir_module(module)
        return _WALK(library.get_pointer_to_function(name))


def _likely_words(items: list[Any], pattern: Rows) -> int:
    item = pattern.item
    while isinstance(item, Rows):
        item = item.item
    scalars = rough_size(items) * (len(item.items) if isinstance(item, Group) else 1) + pattern.dimensions
    return 2 * scalars if isinstance(pattern.item, Rows) else scalars


def packed(items: list[Any], pattern: Rows) -> np.ndarray | None:
    """The words that `packing` would make of it."""
    walk, room = _compiled(_Packing, pattern), _likely_words(items, pattern)
    while True:
        words = np.empty(1 + room, dtype=np.int64)
        words[0] = room
        if (size := walk(items, words.ctypes.data)) != _NO_ROOM:
            return None if size == _IRREGULAR else words[1 : 1 + size]
        room *= 4


def regular_sorts(items: list[Any]) -> tuple[Sketch, ...] | None:
    """As `boundary.regular_sorts`, for a list whose first entry shows how it is laid out."""
    has_rows = type(items[0]) is list
    first = next((row[0] for row in items[:100] if type(row) is list and row), None) if has_rows else items[0]
    parts = len(first) if type(first) is tuple else 1
    if not 0 < parts <= _MOST_PARTS:
        return None
    entry: Pattern = Group((ANY,) * parts) if type(first) is tuple else ANY
    seen = (ctypes.c_int64 * parts)()
    if _compiled(_Survey, Rows(Rows(entry) if has_rows else entry))(items, ctypes.addressof(seen)) < 0:
        return None
    columns = [
        sorted((SCALARS[each] for k, each in enumerate(_SURVEYED) if bits >> k & 1), key=repr)
        for bits in seen
    ]
    sorts: tuple[Sketch, ...] = tuple(columns[0])
    if entry is not ANY:
        if any(len(column) > 1 for column in columns):
            return None
        sorts = (Holder(None, tuple(column[0] for column in columns)),)
    return (Holder(Shape.ARRAY, sorts),) if has_rows else sorts
