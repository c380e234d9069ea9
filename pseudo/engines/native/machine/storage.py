"""One way to reach the entries of either sort of array.

A block is a NumPy array: scalars, in a rectangle of fixed size. Any other array is a list.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.np.arrayobj import make_array, populate_array

from pseudo.engines.native.control import UNSET_BOOLEAN, UNSET_INTEGER, UNSET_REAL_BITS, Reason
from pseudo.engines.native.machine import counts
from pseudo.engines.native.machine.code import BOOLEAN, DOUBLE, REAL, WORD, Code, Raw, Type, Value
from pseudo.engines.native.machine.lists import Growing, List


def is_block(array: Type) -> bool:
    return isinstance(array, types.Array)


def is_array(given: Type) -> bool:
    return isinstance(given, types.Array | List)


def stored_type(array: Type) -> Type:
    return array.copy(ndim=array.ndim - 1) if is_block(array) and array.ndim > 1 else array.dtype


def entry_type(array: Type) -> Type:
    """What reading an entry gives, once it is known to be set."""
    stored = stored_type(array)
    return stored.type if isinstance(stored, types.Optional) else BOOLEAN if stored == types.int8 else stored


class Array:
    """An array's parts. Whatever `get` returns is borrowed from it."""

    def __init__(self, code: Code, value: Value, region: str | None = None) -> None:
        self.region = region or f"entries of {value.type.dtype}"
        self.code = code
        self.type = value.type
        self.raw = value.raw
        self.parts: Any
        if is_block(self.type):
            self.parts = make_array(self.type)(code.context, code.builder, value.raw)
            self.shape = cgutils.unpack_tuple(code.builder, self.parts.shape)
        else:
            self.parts = Growing(code, self.type, code.ptrtoint(code.extract_value(value.raw, 0), WORD))

    @classmethod
    def new(cls, code: Code, wanted: Type, *sizes: Raw) -> "Array":
        """A list's entries start out unset; a block's hold anything."""
        if is_block(wanted):
            return cls(code, Value(wanted, _new_block(code, wanted, sizes)))
        return cls(code, Value(wanted, Growing.allocate(code, wanted, sizes[0])))

    @property
    def length(self) -> Raw:
        return self.shape[0] if is_block(self.type) else self.parts.size

    @property
    def count(self) -> Raw:
        """Of a block's scalars, or of a list's entries."""
        return self.parts.nitems if is_block(self.type) else self.parts.size

    @property
    def first(self) -> Raw:
        return WORD(1) if is_block(self.type) else self.code.extract_value(self.raw, 1)

    def numbered(self, first: Raw) -> Raw:
        """A block's first index is always known before the run."""
        return self.raw if is_block(self.type) else self.code.insert_value(self.raw, first, 1)

    def pointer(self, position: Raw) -> Raw:
        """To a scalar of a block, counting through all its rows, or to an entry of a list."""
        return self.code.gep(self.parts.data, [position], inbounds=True)

    def load(self, position: Raw) -> Value:
        return self.code.fetch(self.type.dtype, self.pointer(position), self.region)

    def initialise(self, position: Raw, value: Value) -> None:
        """Takes over the reference to `value`."""
        stored = Value(self.type.dtype, self.code.cast(value, self.type.dtype))
        self.code.deposit(stored, self.pointer(position), self.region)

    def store(self, position: Raw, value: Value) -> None:
        old = self.load(position)
        self.initialise(position, value)
        self.code.release(old)

    def get(self, position: Raw) -> Value:
        if not is_block(self.type) or self.type.ndim == 1:
            return self.load(position)
        return self.view(position, self.shape[1:])

    def view(self, position: Raw, shape: list[Raw]) -> Value:
        """The part of a block that starts at row `position`, and has this shape."""
        code, row_size = self.code, WORD(1)
        for size in self.shape[1:]:
            row_size = code.mul(row_size, size)
        wanted = self.type.copy(ndim=len(shape))
        part = make_array(wanted)(code.context, code.builder)
        strides = cgutils.unpack_tuple(code.builder, self.parts.strides)[-len(shape) :]
        data = self.pointer(code.mul(position, row_size))
        populate_array(part, data, shape, strides, self.parts.itemsize, self.parts.meminfo)
        return Value(wanted, part._getvalue())


def _new_block(code: Code, wanted: Type, sizes: tuple[Raw, ...]) -> Raw:
    stored = code.context.get_data_type(wanted.dtype)
    steps = [WORD(code.context.get_abi_sizeof(stored))]
    for size in reversed(sizes):
        steps.insert(0, code.mul(steps[0], size))
    header = counts.allocate(code, steps[0], "block", lambda *_: None)
    data, meminfo = code.at(header, counts.Part.END, stored), code.inttoptr(header, cgutils.voidptr_t)
    block = make_array(wanted)(code.context, code.builder)
    populate_array(block, data, list(sizes), steps[1:], steps[-1], meminfo)
    return block._getvalue()


def unset_value(code: Code, stored: Type) -> Raw:
    if stored == REAL:
        return code.bitcast(WORD(UNSET_REAL_BITS), DOUBLE)
    return code.context.get_constant(stored, UNSET_BOOLEAN if stored == types.int8 else UNSET_INTEGER)


def as_set(code: Code, site: Value | None, entry: Value, has_marks: bool) -> Value:
    """The entry's value, which must have been set. With `has_marks`, some numbers stand for none."""
    if isinstance(entry.type, types.Optional):
        parts = code.context.make_helper(code.builder, entry.type, entry.raw)
        code.halt_if(code.not_(cgutils.as_bool_bit(code.builder, parts.valid)), site, Reason.UNSET)
        return Value(entry.type.type, parts.data)
    if entry.type == types.int8:
        code.halt_if(code.is_(entry.raw, "==", UNSET_BOOLEAN), site, Reason.UNSET)
        return Value(BOOLEAN, code.is_(entry.raw, "!=", 0))
    if has_marks and isinstance(entry.type, types.Number):
        mark = code.bitcast(unset_value(code, entry.type), WORD)
        code.halt_if(code.is_(code.bitcast(entry.raw, WORD), "==", mark), site, Reason.UNSET)
    return entry


def converted(code: Code, site: Value | None, value: Value, wanted: Type) -> Raw:
    """A copy of `value`, rows and all, stored as `wanted`."""
    if not is_array(value.type):
        return code.keep(Value(wanted, code.cast(value, wanted)))
    source = Array(code, value)
    if is_block(wanted):
        return _as_block(code, site, source, wanted)
    result = Array.new(code, wanted, source.length)
    with code.counting(source.length) as position:
        entry = source.get(position)
        is_set = cgutils.true_bit
        if isinstance(entry.type, types.Optional) and isinstance(wanted.dtype, types.Optional):
            is_set = cgutils.as_bool_bit(code.builder, code.extract_value(entry.raw, 1))
        with code.if_then(is_set):
            made = converted(code, site, as_set(code, site, entry, False), entry_type(wanted))
            result.store(position, Value(entry_type(wanted), made))
    return result.numbered(source.first)


def _as_block(code: Code, site: Value | None, source: Array, wanted: Type) -> Raw:
    sizes: list[Raw] = []
    level = source
    while not is_block(level.type) and len(sizes) < wanted.ndim - 1:
        sizes.append(level.length)
        code.halt_if(code.is_(level.length, "==", 0), site, Reason.NO_ROWS)
        level = Array(code, as_set(code, site, level.get(WORD(0)), False))
    result = Array.new(code, wanted, *sizes, *(level.shape if is_block(level.type) else [level.length]))

    def fill(target: Array, rows: Array) -> None:
        code.halt_if(code.is_(target.length, "!=", rows.length), site, Reason.FAULT)
        with code.counting(rows.length) as position:
            entry = rows.get(position)
            entry = as_set(code, site, entry, False) if entry.type != stored_type(target.type) else entry
            if is_array(entry.type):
                fill(Array(code, target.get(position)), Array(code, entry))
            else:
                target.store(position, entry)

    fill(result, source)
    return result.raw
