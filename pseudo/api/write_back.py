"""Passes on to a Python caller's own containers what a procedure did to its copies."""

from collections.abc import MutableMapping, MutableSequence
from typing import Any

from pseudo.diagnostics import fault
from pseudo.engines.boundary import SCALARS, from_program, types_in
from pseudo.runtime.values import Array, Symbol


def write_back(original: Any, value: Any) -> None:
    """Makes a caller's own list, dict, set or NumPy array show what the program did to its copy."""
    if isinstance(value, Array):
        value = value.data
    if original is value or type(original) in SCALARS:
        return
    if isinstance(original, list):
        original[:] = _with_own_rows(original, value.tolist() if hasattr(value, "tolist") else value)
    elif isinstance(original, tuple):
        for old, new in zip(original, value, strict=True):
            write_back(old, new)
    elif isinstance(original, MutableMapping):
        table = value if isinstance(value, dict) else {}
        rows = _with_own_rows([original.get(key) for key in table], list(table.values()))
        original.clear()
        for key, row in zip(table, rows, strict=True):
            original[key] = row
    elif isinstance(original, MutableSequence):
        _write_back_to_sequence(original, value.tolist() if hasattr(value, "tolist") else value)
    elif isinstance(original, set):
        original.clear()
        original.update(value)
    elif hasattr(original, "ndim") and original.ndim:
        _write_back_to_ndarray(original, from_program(value))


def _with_own_rows(original: list[Any], items: list[Any]) -> list[Any]:
    """`items`, where a row that the program only copied is the caller's own again."""
    if (types := types_in(items)) <= SCALARS.keys():
        return from_program(items) if Symbol in types else items
    taken, rows = set(map(id, items)), []
    for place, item in enumerate(items):
        old = original[place] if place < len(original) else None
        is_array = isinstance(item, list | Array) or hasattr(item, "tolist")
        is_alike = (
            (isinstance(old, list) or bool(getattr(old, "ndim", 0)))
            if is_array
            else type(item) is type(old) is dict
        )
        if is_alike and id(old) not in taken:
            taken.add(id(old))
            write_back(old, item)
            item = old
        rows.append(item if item is old else from_program(item))
    return rows


def _write_back_to_sequence(original: MutableSequence[Any], items: list[Any]) -> None:
    """A deque, an `array.array` or the like, which may not take slices."""
    old = list(original)
    rows = _with_own_rows(old, items)
    try:
        original.extend(rows)
    except (OverflowError, TypeError, ValueError):
        while len(original) > len(old):
            original.pop()
        title = f"the procedure stored values that a Python {type(original).__name__} cannot hold"
        raise fault(title, fix="pass a list") from None
    for place, row in enumerate(rows[: len(original)]):
        original[place] = row
    while len(original) > len(rows):
        original.pop()


def _write_back_to_ndarray(original: Any, value: Any) -> None:
    import numpy as np

    new = np.array(value, dtype=object)
    if new.shape != original.shape[: new.ndim] or new.size != original.size:
        raise fault("the procedure changed the length of a NumPy array", fix="pass a list")
    if not new.size or ((new == original) | ((new != new) & (original != original))).all():
        return
    if not original.flags.writeable:
        raise fault("the procedure changed a NumPy array that is read-only", fix="pass a copy")
    try:
        with np.errstate(over="ignore"):
            stored = new.astype(original.dtype)
        fits = original.dtype.kind in "fO" or (stored.astype(object) == new).all()
    except (OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise fault(
            f"the procedure stored values that a NumPy array of {original.dtype} cannot hold",
            fix="pass a list",
        )
    original[...] = stored
