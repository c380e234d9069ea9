"""Writes the pairs of operations that need not make the collection between them."""

from collections.abc import Callable

from pseudo.building.conversions import AS_ARRAY
from pseudo.core import kinds, tree
from pseudo.engines.native.emitter import vectors
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.values import Value
from pseudo.engines.native.layouts import INTEGER, REAL


def shortcut(frame: Frame, node: tree.Operation) -> Value | None:
    write = _SHORTCUTS.get(node.form.name)
    return write(frame, node) if write and not tree.has_effects(node) else None


def _table_of(listing: tree.Expression, *names: str) -> tree.Expression | None:
    is_listing = tree.is_operation(listing, *names) and kinds.is_table(listing.operands[0].kind)
    return listing.operands[0] if is_listing else None


def _product(frame: Frame, node: tree.Operation) -> Value | None:
    left, right = node.operands
    if node.form.patterns != ["matrix", "matrix"] or kinds.scalar_of(node.kind) is not kinds.REAL:
        return None
    if not tree.is_operation(left, "transpose"):
        return None
    factors = [vectors.dense(frame, each, frame.value(each), REAL) for each in (left.operands[0], right)]
    return frame.runtime(node, "transposed_times", *factors)


def _membership(frame: Frame, node: tree.Operation) -> Value | None:
    sought, collection = node.operands if node.form.name == "∈" else node.operands[::-1]
    if kinds.is_priority_queue(collection.kind):
        return frame.runtime(node, "is_queued", frame.value(collection), frame.value(sought))
    if table := _table_of(collection, "keys"):
        return frame.runtime(node, "is_in", frame.value(sought), frame.value(table))
    if not (
        tree.is_operation(collection, "∪", "∩", "-")
        and all(kinds.is_set(each.kind) for each in collection.operands)
    ):
        return None
    member = frame.value(sought)
    first, second = (frame.runtime(node, "is_in", member, frame.value(each)) for each in collection.operands)
    if collection.form.name == "-":
        second = frame.code.negated(second)
    sign = "or" if collection.form.name == "∪" else "and"
    return frame.code.boolean(f"{sign} i1 {frame.code.bit(first)}, {frame.code.bit(second)}")


def _count(frame: Frame, node: tree.Operation) -> Value | None:
    if not (table := _table_of(node.operands[0], "keys", "values")):
        return None
    count = frame.runtime(node, "length", frame.value(table))
    return count if node.form.name == "length" else frame.runtime(node, "equal", count, 0)


def _extreme_key(frame: Frame, node: tree.Operation) -> Value | None:
    if len(node.operands) > 1 or not (table := _table_of(node.operands[0], "keys")):
        return None
    if frame.plan.layout(node) != INTEGER:
        return None
    return frame.runtime(node, "extreme_key", frame.value(table), node.form.name in ("max", "last"))


def _end(frame: Frame, node: tree.Operation) -> Value | None:
    (array,) = node.operands
    if not (isinstance(array, tree.Operation) and array.form is AS_ARRAY):
        return _extreme_key(frame, node)
    table = array.operands[0]
    if not (kinds.is_table(table.kind) and table.kind.store.key is kinds.INTEGER):
        return None
    is_last = node.form.name == "last"
    return frame.runtime(node, "end_of_table", frame.plan.layout(array), frame.value(table), is_last)


_SHORTCUTS: dict[str, Callable[[Frame, tree.Operation], Value | None]] = {
    "dot": _product,
    **dict.fromkeys(("∈", "contains"), _membership),
    **dict.fromkeys(("length", *tree.EMPTINESS_TESTS), _count),
    **dict.fromkeys(("min", "max"), _extreme_key),
    **dict.fromkeys(("first", "last"), _end),
}
