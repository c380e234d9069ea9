"""Holds what arithmetic on whole vectors needs. `emitter/vectors.py` writes the loop itself."""

from typing import Any

from pseudo.engines.native.emitter.primitives import is_a, is_unset, layout_of, make, select
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import Layout, block_of
from pseudo.engines.native.runtime import arithmetic, arrays, comparisons
from pseudo.engines.native.runtime.marks import inline, known_as
from pseudo.runtime.values import Fault


@inline
def dense(array: Any, entry: Layout) -> Any:
    """Returns an array of numbers as one block, which is the array itself if it already is one."""
    if not layout_of(array).is_array:
        raise Mismatch
    depth = layout_of(array).depth
    return arrays.stored_as(arrays.unnumbered(array), block_of(entry, depth), (1,))


@inline
def _have_one_shape(a: Any, b: Any) -> bool:
    return comparisons.equal(a.shape, b.shape)


@inline
def check_shapes(a: Any, b: Any) -> None:
    if not _have_one_shape(a, b):
        raise Fault("run.different-lengths")


@inline
def shaped_like(model: Any, entry: Layout) -> Any:
    return arrays.new_array(block_of(entry, layout_of(model).dimensions), *model.shape)


@inline
def is_reusable(old: Any, model: Any) -> bool:
    """Says whether a result may be written over the block that it is about to replace."""
    return not is_unset(old) and (old.owner.count == 1) & _have_one_shape(old, model)


@known_as("np.minimum")
@inline
def smaller_or_nan(a: Any, b: Any) -> Any:
    """In NumPy a NaN always wins."""
    if is_a(a, "integer") and is_a(b, "integer"):
        return min(a, b)
    return select((float(b) < float(a)) | (b != b), float(b), float(a))


@known_as("np.maximum")
@inline
def larger_or_nan(a: Any, b: Any) -> Any:
    if is_a(a, "integer") and is_a(b, "integer"):
        return max(a, b)
    return select((float(b) > float(a)) | (b != b), float(b), float(a))


@known_as("np.clip")
@inline
def clipped(x: Any, low: Any, high: Any) -> Any:
    return smaller_or_nan(larger_or_nan(x, low), high)


@inline
def flattened(block: Any) -> Any:
    return make(block_of(layout_of(block).parts[0]), block.owner, block.data, (arrays.entry_count(block),))


@inline
def reshaped(vector: Any, rows: int, columns: int) -> Any:
    if (rows | columns) < 0 or arithmetic.multiply(rows, columns) != len(vector):
        raise Fault("faults.wrong-size-for-matrix")
    return make(block_of(layout_of(vector).entry, 2), vector.owner, vector.data, (rows, columns))
