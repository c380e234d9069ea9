"""Values crossing between Python and a program."""

import numbers
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain
from typing import Any

from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    MOST_DIMENSIONS,
    NIL,
    OBJECT,
    REAL,
    SYMBOL,
    TEXT,
    Container,
    HostKind,
    Kind,
    Shape,
    Trait,
    TupleKind,
    is_ndarray,
)
from pseudo.core.sketches import Holder, Sketch
from pseudo.diagnostics import fault
from pseudo.runtime.display import table_as_array
from pseudo.runtime.values import NOTHING, UNSET, Array, Blank, Record, Set, Symbol

MOST_NESTING = 40

SCALARS: dict[type, Sketch] = {
    bool: BOOLEAN,
    int: INTEGER,
    float: REAL,
    str: TEXT,
    type(None): NIL,
    Record: OBJECT,
    Symbol: SYMBOL,
}


def plain(value: Any, depth: int = 0) -> Any:
    """`value` made of Python's own types. A list that already is comes back itself, not copied."""
    if type(value) in SCALARS or isinstance(getattr(value, "pseudo_kind", None), HostKind):
        return value
    if depth > MOST_NESTING:
        raise fault(f"this input is nested more than {MOST_NESTING} deep")
    if type(value) is list and set(map(type, value)) <= SCALARS.keys():
        return value
    if type(value) is list and _is_rows_of_scalars(value):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, Sequence | AbstractSet | Set):
        items = [plain(item, depth + 1) for item in value]
        if type(value) is list and all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return (
            tuple(items) if isinstance(value, tuple) else items if isinstance(value, Sequence) else Set(items)
        )
    if callable(value):
        return value
    raise fault(
        f"a program cannot take a Python {type(value).__name__}", fix="pass numbers, strings, lists or dicts"
    )


def _is_rows_of_scalars(rows: list[Any]) -> bool:
    return set(map(type, rows)) == {list} and set(map(type, chain.from_iterable(rows))) <= SCALARS.keys()


def sketch(value: Any) -> Sketch:
    """The kind of a `plain` value."""
    if known := SCALARS.get(type(value)) or getattr(value, "pseudo_kind", None):
        return known
    if isinstance(value, tuple):
        return Holder(None, tuple(map(sketch, value)))
    if isinstance(value, dict):
        return Holder(
            Shape.TABLE if value else Shape.BLANK, _sorts(value.values()), _sorts(value), Trait.RAGGED
        )
    if isinstance(value, Set):
        return Holder(Shape.SET, _sorts(value.members))
    if not isinstance(value, list):
        return ANY
    items = _sorts(value)
    rows = any(isinstance(item, Holder) and item.shape for item in items)
    return Holder(Shape.ARRAY, items, (), Trait.RAGGED if rows and _extent(value) is None else Trait.NONE)


def _sorts(values: Any) -> tuple[Sketch, ...]:
    types = set(map(type, values))
    if types == {list} and set(map(type, chain.from_iterable(values))) <= SCALARS.keys():
        return (Holder(Shape.ARRAY, _sorts(list(chain.from_iterable(values)))),)
    found = {SCALARS[each] for each in types} if types <= SCALARS.keys() else set(map(sketch, values))
    return tuple(sorted(found, key=repr))


def _extent(value: Any) -> tuple[int, ...] | None:
    """The sizes of a rectangle whose rows are all different lists."""
    if not isinstance(value, list):
        return ()
    if list not in set(map(type, value)):
        return (len(value),) if value else None
    rows = {_extent(row) for row in value}
    row = rows.pop() if len(rows) == 1 and len(set(map(id, value))) == len(value) else None
    return row and (len(value), *row)


def to_program(value: Any, kind: Kind, share: bool) -> Any:
    """A `plain` value, stored as `kind` requires. With `share`, lists are not copied needlessly."""
    if isinstance(value, tuple):
        kinds = kind.items if isinstance(kind, TupleKind) else [ANY] * len(value)
        return tuple(to_program(item, each, share) for item, each in zip(value, kinds, strict=True))
    if not isinstance(value, list | dict | Set):
        return value
    element = kind.element if isinstance(kind, Container) else ANY
    if isinstance(kind, Container) and not value and kind.shape is not Shape.TABLE:
        value = value if isinstance(value, list) else [] if kind.shape is Shape.ARRAY else Set()
    if isinstance(value, Set):
        return Set(value)
    if isinstance(value, dict):
        return {key: to_program(item, element, share) for key, item in value.items()}
    if is_ndarray(kind):
        import numpy as np

        return np.array(value, dtype=float)
    items = value if share else value.copy()
    if isinstance(element, Container | TupleKind) or element is ANY:
        converted = [to_program(item, element, share) for item in value]
        items = items if all(new is old for new, old in zip(converted, value, strict=True)) else converted
    return Array(items) if not isinstance(kind, Container) or kind.has(Trait.BOUNDED) else items


def from_program(value: Any, seen: dict[int, Any] | None = None) -> Any:
    """A program's value in Python's own types; vectors of reals stay NumPy arrays."""
    if value is UNSET or value is NOTHING:
        return None
    if type(value) in SCALARS:
        return value
    seen = {} if seen is None else seen
    if id(value) in seen:
        return seen[id(value)][0]
    if isinstance(value, dict) and isinstance(array := table_as_array(value), list):
        return from_program(array, seen)
    if isinstance(value, dict):
        return {key: from_program(item, seen) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(from_program(item, seen) for item in value)
    if isinstance(value, Set) or (isinstance(value, Blank) and not value):
        return {frozenset(item) if isinstance(item, Set) else item for item in value}
    if not isinstance(value, list | Array):
        return value
    items = value.data if isinstance(value, Array) else value
    if set(map(type, items)) <= {int, float, str, bool, Record}:
        return items
    result: list[Any] = []
    seen[id(value)] = result, value
    result += [from_program(item, seen) for item in items]
    return result


def holds_objects(kind: Kind, depth: int = MOST_DIMENSIONS) -> bool:
    if isinstance(kind, TupleKind):
        return any(holds_objects(item, depth) for item in kind.items)
    if isinstance(kind, Container) and depth:
        return holds_objects(kind.element, depth - 1) or holds_objects(kind.store.key, depth - 1)
    return kind is OBJECT


def as_numpy(value: Any) -> Any:
    """A rectangle of numbers as a NumPy array, unless that would round an integer; anything else as it is."""
    if not isinstance(value, list):
        return value
    import numpy as np

    try:
        array = np.array(value)
    except (ValueError, OverflowError, RecursionError):
        return value
    if array.dtype.kind == "f" and (np.abs(array[np.isfinite(array)]) >= 2**53).any():
        return array if array.tolist() == value else value
    entries: Any = value
    for _ in range(array.ndim - 1):
        entries = chain.from_iterable(entries)
    is_numeric = array.dtype.kind in "if" and bool not in map(type, entries)
    return array if is_numeric or array.dtype.kind == "b" else value
