"""Arrays of numbers as whole blocks. `take` and `put` check nothing, and count through all rows as one."""

from functools import reduce

from numba import types
from numba.core import cgutils

from pseudo.engines.native.control import Reason
from pseudo.engines.native.machine.code import BOOLEAN, INTEGER, REAL, Code, Raw, Type, Value, primitive
from pseudo.engines.native.machine.storage import Array, as_set, converted, entry_type, is_array, is_block


def _dense_type(site: Type, array: Type) -> Type:
    dimensions = 0
    while is_array(array) and not is_block(array):
        array, dimensions = entry_type(array), dimensions + 1
    return (
        array.copy(ndim=array.ndim + dimensions) if is_block(array) else types.Array(array, dimensions, "C")
    )


@primitive(_dense_type)
def dense(code: Code, site: Value, array: Value) -> Raw:
    """The array as a block that a helper can take."""
    if not is_block(array.type):
        return converted(code, site, array, _dense_type(None, array.type))
    if not array.is_borrowed:
        return code.share(array)
    parts = Array(code, array).parts
    parts.meminfo = parts.meminfo.type(None)
    return parts._getvalue()


@primitive(lambda site, array: array)
def all_known(code: Code, site: Value, array: Value) -> Raw:
    block = Array(code, array)
    with code.counting(block.count) as position:
        as_set(code, site, block.load(position), is_block(array.type))
    return code.share(array)


@primitive(INTEGER)
def entry_count(code: Code, block: Value) -> Raw:
    return Array(code, block).parts.nitems


@primitive(lambda block, position: block.dtype)
def take(code: Code, block: Value, position: Value) -> Raw:
    return Array(code, block).load(position.raw).raw


@primitive(types.none)
def put(code: Code, block: Value, position: Value, value: Value) -> None:
    Array(code, block).store(position.raw, value)


@primitive(BOOLEAN)
def same_shape(code: Code, model: Value, *others: Value) -> Raw:
    shape = Array(code, model).shape
    pairs = (pair for other in others for pair in zip(shape, Array(code, other).shape, strict=True))
    return reduce(code.and_, (code.is_(a, "==", b) for a, b in pairs), cgutils.true_bit)


@primitive(lambda wanted, model: wanted)
def shaped_like(code: Code, wanted: Value, model: Value) -> Raw:
    return Array.new(code, wanted.type, *Array(code, model).shape).raw


@primitive(lambda scalar, *sizes: types.Array(scalar, len(sizes), "C"))
def new_block(code: Code, scalar: Value, *sizes: Value) -> Raw:
    """Filled with `scalar`."""
    entries = reduce(code.fmul, (code.cast(size, REAL) for size in sizes))
    code.halt_if(code.is_(entries, ">", 2.0**40), None, Reason.MEMORY)
    block = Array.new(code, types.Array(scalar.type, len(sizes), "C"), *(size.raw for size in sizes))
    with code.counting(block.parts.nitems) as position:
        block.initialise(position, scalar)
    return block.raw
