"""Values crossing between Python and a program."""

import numbers
import sys
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from importlib import import_module
from itertools import chain
from operator import itemgetter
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
_AS_THEY_ARE = {int, float, str, bool, Record}


def types_in(values: Iterable[Any]) -> set[type]:
    types = list(map(type, values))
    # Counting is twice as fast as hashing.
    return {types[0]} if types and types.count(types[0]) == len(types) else set(types)


def rough_size(items: list[Any]) -> int:
    """In scalars, going by a few of its rows."""
    if not items or type(items[0]) is not list:
        return len(items)
    sample = items[:: len(items) // 8 + 1]
    return len(items) * (1 + sum(len(row) for row in sample if type(row) is list) // len(sample))


def is_long(value: Any) -> bool:
    """Whether it is a list that is worth a compiled walk."""
    return type(value) is list and rough_size(value) > 200


def compiled_walks(engine: str) -> Any:
    """Their module, if this engine has a use for it. `auto` gains nothing by loading Numba for its sake."""
    name = "pseudo.engines.native.machine.walks"
    if engine == "native":
        # If Numba cannot start, the engine says so when it loads the program.
        with suppress(ImportError, OSError, MemoryError, RuntimeError):
            return import_module(name)
    return sys.modules.get(name) if engine == "auto" else None


def examined(value: Any, engine: str = "python") -> tuple[Any, Sketch]:
    """`value` made `plain`, and its sketch. A regular list is looked through only once."""
    # Another thread may be partway through importing the walks.
    survey = getattr(compiled_walks(engine) if is_long(value) else None, "regular_sorts", regular_sorts)
    if type(value) is list and (items := survey(value)) is not None:
        return value, _array_sketch(value, items)
    value = plain(value)
    return value, sketch(value)


def plain(value: Any, depth: int = 0) -> Any:
    """`value` made of Python's own types. A list that already is comes back itself, not copied."""
    if type(value) in SCALARS or isinstance(getattr(value, "pseudo_kind", None), HostKind):
        return value
    if depth > MOST_NESTING:
        raise fault(f"this input is nested more than {MOST_NESTING} deep")
    if type(value) is list and regular_sorts(value) is not None:
        return value
    if type(value) is dict and None not in (regular_sorts(list(value)), regular_sorts(list(value.values()))):
        return value.copy()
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


def regular_sorts(values: list[Any], depth: int = 3) -> tuple[Sketch, ...] | None:
    """For scalars, or rows or like tuples of them, with no call for each item. None for any other values."""
    types = types_in(values)
    if types <= SCALARS.keys():
        return tuple(sorted({SCALARS[each] for each in types}, key=repr))
    if depth and types == {list}:
        entries = regular_sorts(list(chain.from_iterable(values)), depth - 1)
        return None if entries is None or _has_rows(entries) else (Holder(Shape.ARRAY, entries),)
    if depth and types == {tuple} and len(set(map(len, values))) == 1:
        columns = [regular_sorts(list(map(itemgetter(k), values)), 0) or () for k in range(len(values[0]))]
        if all(len(sorts) == 1 for sorts in columns):
            return (Holder(None, tuple(sorts[0] for sorts in columns)),)
    return None


def _has_rows(sorts: tuple[Sketch, ...]) -> bool:
    return any(isinstance(each, Holder) and each.shape for each in sorts)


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
    return _array_sketch(value, _sorts(value))


def _array_sketch(value: list[Any], items: tuple[Sketch, ...]) -> Sketch:
    is_ragged = _has_rows(items) and _extent(value, items) is None
    return Holder(Shape.ARRAY, items, (), Trait.RAGGED if is_ragged else Trait.NONE)


def _sorts(values: Any) -> tuple[Sketch, ...]:
    found = regular_sorts(values if isinstance(values, list) else list(values))
    return tuple(sorted(set(map(sketch, values)), key=repr)) if found is None else found


def _extent(value: Any, items: tuple[Sketch, ...] = ()) -> tuple[int, ...] | None:
    """The sizes of a rectangle whose rows are all different lists. Its sorts of `items` may save a look."""
    if not isinstance(value, list):
        return ()
    if len({len(row) for row in value[:20] if type(row) is list}) > 1:
        return None
    if list not in types_in(value):
        return (len(value),) if value else None
    rows: set[tuple[int, ...] | None]
    if len(items) == 1 and isinstance(items[0], Holder) and not _has_rows(items[0].items):
        rows = {(size,) if size else None for size in set(map(len, value))}
    else:
        rows = {_extent(row) for row in value}
    row = rows.pop() if len(rows) == 1 and len(set(map(id, value))) == len(value) else None
    return row and (len(value), *row)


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
    types = types_in(items)
    if (types_in(chain.from_iterable(items)) if types == {tuple} else types) <= _AS_THEY_ARE:
        return items
    result: list[Any] = []
    seen[id(value)] = result, value
    if types <= SCALARS.keys():
        result += [None if item is UNSET or item is NOTHING else item for item in items]
    else:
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
