"""Compares values of any layouts as Python does."""

from typing import Any

from pseudo.engines.native.emitter.primitives import cast, is_a, is_constant, is_unset, layout_of, select
from pseudo.engines.native.emitter.values import Mismatch
from pseudo.engines.native.layouts import INTEGER, MIXED, TEXT, common
from pseudo.engines.native.runtime import arrays, conversions, runs, tables, texts
from pseudo.engines.native.runtime.marks import inline, known_as
from pseudo.engines.native.state import Box, Halt, Reason
from pseudo.runtime.values import Fault


@inline
def _is_number(value: Any) -> bool:
    return is_a(value, "integer", "real", "number", "never")


@inline
def _comparable(a: Any, b: Any) -> tuple[Any, Any]:
    """Python compares an integer with a real exactly."""
    x, y = conversions.as_number(a), conversions.as_number(b)
    if is_a(x, "integer") != is_a(y, "integer"):
        is_rounded = conversions.is_beyond_reals(x if is_a(x, "integer") else y)
        if is_rounded and x == y:
            raise Halt(Reason.INEXACT)
    return x, y


@inline
def equal(a: Any, b: Any) -> bool:
    if _is_number(a) and _is_number(b):
        x, y = _comparable(a, b)
        return x == y
    if layout_of(a).is_container and layout_of(b).is_container:
        return _equal_containers(arrays.unnumbered(a), arrays.unnumbered(b))
    if is_a(a, "tuple") and is_a(b, "tuple"):
        return len(a) == len(b) and _equal_items(a, b)
    if is_a(a, "tuple") or is_a(b, "tuple") or layout_of(a).is_container or layout_of(b).is_container:
        return False
    if is_a(a, "mixed") or is_a(b, "mixed"):
        return _equal_boxes(conversions.converted(a, MIXED), conversions.converted(b, MIXED))
    if layout_of(a) != layout_of(b):
        if (is_a(a, "boolean") and _is_number(b)) or (is_a(b, "boolean") and _is_number(a)):
            raise Halt(Reason.KIND)
        return False
    return texts.same_text(a, b) if is_a(a, "text") else a == b


@inline
def differs(a: Any, b: Any) -> bool:
    return not equal(a, b)


@inline
def _equal_boxes(a: Any, b: Any) -> bool:
    first, second = conversions.tag_of(a), conversions.tag_of(b)
    if (first == Box.BOOLEAN) & (second <= 0) | (second == Box.BOOLEAN) & (first <= 0):
        raise Halt(Reason.KIND)
    return (first > 0) & (cast(a, INTEGER) == cast(b, INTEGER)) | (a == b)


@inline
def equal_entries(a: Any, b: Any) -> bool:
    """Within a container, Python takes a NaN to equal itself, but not another NaN."""
    if is_a(a, "real", "number") and is_a(b, "real", "number") and (a != a) & (b != b):
        raise Halt(Reason.KIND)
    return equal(a, b)


@inline
def _equal_items(a: Any, b: Any) -> bool:
    are_equal = True
    for x, y in zip(a, b, strict=True):
        are_equal = are_equal & equal_entries(x, y)
    return are_equal


def _equal_containers(a: Any, b: Any) -> bool:
    if is_a(a, "table") != is_a(b, "table"):
        if len(a) != 0 and len(b) != 0:
            raise Halt(Reason.KIND)
    if is_a(a, "set", "table") or is_a(b, "set", "table"):
        if layout_of(a).sort != layout_of(b).sort:
            return len(a) == 0 and len(b) == 0
        return len(a) == len(b) and tables.has_all_pairs(a, b)
    if len(a) != len(b):
        return False
    runs.poll()
    for position in range(len(a)):
        if is_unset(a[position]) | is_unset(b[position]):
            raise Halt(Reason.KIND)
        if not equal_entries(a[position], b[position]):
            return False
    return True


@inline
def _precedes(a: Any, b: Any, if_equal: bool) -> bool:
    if is_a(a, "tuple") and is_a(b, "tuple"):
        if len(a) == 0 or len(b) == 0:
            return if_equal if len(a) == len(b) else len(a) == 0
        if len(a) == 1 and len(b) == 1 and is_a(a[0], "integer", "text"):
            return _precedes(a[0], b[0], if_equal)
        return _precedes(a[1:], b[1:], if_equal) if equal_entries(a[0], b[0]) else less(a[0], b[0])
    if is_a(a, "text") or is_a(b, "text"):
        x, y = texts.text_order(conversions.converted(a, TEXT), conversions.converted(b, TEXT)), 0
    elif is_a(a, "boolean") and is_a(b, "boolean"):
        x, y = int(a), int(b)
    elif is_a(a, "object", "symbol"):
        x, y = _no_order(), 0
    else:
        x, y = _comparable(a, b)
    return x <= y if if_equal else x < y


@inline
def _no_order() -> int:
    raise Halt(Reason.KIND)


@inline
def less(a: Any, b: Any) -> bool:
    return _precedes(a, b, False)


@inline
def at_most(a: Any, b: Any) -> bool:
    return _precedes(a, b, True)


@inline
def greater(a: Any, b: Any) -> bool:
    return _precedes(b, a, False)


@inline
def at_least(a: Any, b: Any) -> bool:
    return _precedes(b, a, True)


@inline
def _either(takes_second: bool, a: Any, b: Any) -> Any:
    if is_constant(takes_second) and layout_of(a) == layout_of(b):
        return b if takes_second else a
    layout = common(layout_of(a), layout_of(b))
    return select(takes_second, conversions.converted(b, layout), conversions.converted(a, layout))


@known_as("min")
@inline
def smaller(a: Any, b: Any) -> Any:
    """As in Python, the first wins unless the second is strictly better."""
    return _either(less(b, a), a, b)


@known_as("max")
@inline
def larger(a: Any, b: Any) -> Any:
    return _either(greater(b, a), a, b)


@inline
def one_of_two(value: Any, low: Any, high: Any) -> bool:
    if less(low, value) and less(value, high):
        raise Fault("faults.interval-or-array")
    return equal(value, low) or equal(value, high)


@inline
def contains(collection: Any, sought: Any) -> bool:
    if is_a(collection, "table", "set"):
        keys = layout_of(collection).entry
        return (
            conversions.could_be_key(sought, keys)
            and tables.find(collection, conversions.key_for(sought, keys)) >= 0
        )
    if is_a(collection, "text"):
        return texts.occurs_in(conversions.converted(sought, TEXT), collection)
    if not (is_a(collection, "tuple") or layout_of(collection).is_array):
        raise Mismatch
    return position_of(collection, sought) >= 0


@inline
def is_in(sought: Any, collection: Any) -> bool:
    return contains(collection, sought)


def position_of(entries: Any, sought: Any) -> int:
    position = 0
    for entry in entries:
        if is_unset(entry):
            raise Halt(Reason.KIND)
        if equal_entries(entry, sought):
            return position
        position += 1  # noqa: SIM113
    return -1
