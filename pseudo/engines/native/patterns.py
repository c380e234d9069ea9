"""Says whether an operand is one that the native form of an operation takes."""

from collections.abc import Callable

from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    INTEGER,
    NEVER,
    Container,
    Kind,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_number,
    is_set,
    is_table,
    levels,
)
from pseudo.engines.native.conversions import family
from pseudo.engines.native.layouts import (
    layout,
    layout_of,
    member_kind,
    scalars_in,
)
from pseudo.library.declaration import PATTERNS


def _stored_alike(a: Kind, b: Kind) -> bool:
    """Says whether an entry of kind `a` goes into an array of `b` with no more than its integers widened."""
    pairs = zip(scalars_in(a), scalars_in(b), strict=False)
    return a == b or (
        len(scalars_in(a)) == len(scalars_in(b))
        and all(x == y or (is_number(x) and is_number(y)) or family(x) == family(y) for x, y in pairs)
    )


def _is_listed(node: tree.Operation, operand: tree.Expression) -> bool:
    kind, wanted = operand.kind, node.kind
    return (
        is_array(kind)
        and is_array(wanted)
        and (kind.element is NEVER or _stored_alike(kind.element, wanted.element))
    )


def _is_copyable(_: tree.Operation, operand: tree.Expression) -> bool:
    stored = layout(operand)
    return stored.is_container and not stored.holds_keyed


def _is_rearranged(_: tree.Operation, operand: tree.Expression) -> bool:
    return is_array(operand.kind) and layout(operand).dimensions < 2


def are_members(node: tree.Operation, operand: tree.Expression) -> bool:
    """Says whether it is a set or an array whose entries the node's own set could hold."""
    holders = node.operands[:1] if node.form.mutates else (node, *node.operands[::-1])
    model = next((each.kind for each in holders if is_set(each.kind)), None)
    if not (isinstance(model, Container) and (is_set(operand.kind) or is_array(operand.kind))):
        return False
    have, want = member_kind(operand.kind), member_kind(model)
    if have is NEVER or want is NEVER:
        return layout_of(have, node.span) == layout_of(want, node.span)
    if is_number(have) and is_number(want):
        return True
    pairs = zip(scalars_in(have), scalars_in(want), strict=False)
    return family(have) == family(want) and not any(b is INTEGER and a is not INTEGER for a, b in pairs)


def _is_tabulated(node: tree.Operation, table: tree.Expression) -> bool:
    """Says whether a table with integers for keys stores its entries as the array that stands for it does."""
    if not is_table(table.kind) or set(keys := scalars_in(table.kind.store.key)) != {INTEGER}:
        return False
    rows = levels(node.operands[-1].kind if node.form.effect else node.kind)[: len(keys)]
    key = table.kind.store.key
    is_flat = not isinstance(key, TupleKind) or len(key.items) == len(keys)
    return (
        is_flat
        and len(rows) == len(keys)
        and all(row.has(Trait.BOUNDED) for row in rows)
        and rows[-1].element == table.kind.element
    )


def _is_searchable(_: tree.Operation, operand: tree.Expression) -> bool:
    stored = layout(operand)
    is_plain = stored.sort == "List" and stored.parts[0].sort != "Optional" and not stored.parts[0].references
    return is_plain and isinstance(operand.kind, Container) and ANY not in scalars_in(operand.kind.element)


# What the patterns of a native signature ask of an operand, besides those of `PATTERNS`.
_FITS: dict[str, Callable[[tree.Operation, tree.Expression], bool]] = {
    "element": lambda node, operand: True,
    "key": lambda node, operand: True,
    "mixed": lambda node, operand: operand.kind is ANY,
    "sized": lambda node, operand: isinstance(operand.kind, Container | TextKind),
    "single": lambda node, operand: len(operand.operands) == 1,
    "alike": lambda node, operand: family(operand.kind) == family(node.operands[0].kind),
    "bound": lambda node, operand: operand.kind is INTEGER,
    "signed": lambda node, operand: is_number(operand.kind),
    "known": lambda node, operand: is_array(operand.kind),
    "copyable": _is_copyable,
    "tabulated": _is_tabulated,
    "members": are_members,
    "searchable": _is_searchable,
    "listed": _is_listed,
    "rearranged": _is_rearranged,
    "sortable": lambda node, operand: (
        _is_rearranged(node, operand) and "Optional" not in str(layout(operand))
    ),
}


def fits(node: tree.Operation, operand: tree.Expression, pattern: str) -> bool:
    if pattern in _FITS:
        return _FITS[pattern](node, operand)
    # A pattern that converts its argument no longer describes it.
    is_own = pattern in node.form.patterns
    return operand.kind is not ANY and (is_own or PATTERNS[pattern](operand.kind))
