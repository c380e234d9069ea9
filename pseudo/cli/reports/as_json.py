"""Results as strict JSON."""

import json
import math
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from pseudo.diagnostics import fault
from pseudo.runtime.display import table_as_array, written
from pseudo.runtime.values import NOTHING, UNSET, Array, Record, Set

MOST_DEPTH = 200
# Python's own reader refuses a longer number, and with it the whole document.
LONGEST_INTEGER = 10**4300

Path = tuple[str | int, ...]


def as_json(results: Mapping[str, Any]) -> str:
    """`results` are as the engine stores them. Going breadth first keeps a linked structure shallow."""
    document: dict[str, Any] = dict(results)
    objects: dict[int, Path] = {}
    # Each entry: a container of the document, its path, and the paths of the program's values around it.
    pending: deque[tuple[Any, Path, dict[int, Path]]] = deque([(document, (), {})])
    while pending:
        container, path, around = pending.popleft()
        if len(path) > MOST_DEPTH:
            title = f"{path[0]} is nested more than {MOST_DEPTH} deep, which is too deep for JSON"
            raise fault(title, fix="name the results that you want with a top-level `return`")
        if isinstance(container, list) and all(type(x) in (int, float) and abs(x) < 1e300 for x in container):
            continue
        for key, value in list(container.items() if isinstance(container, dict) else enumerate(container)):
            if (parts := _parts(value)) is None:
                container[key] = _scalar(value)
            elif earlier := objects.get(id(value)) or around.get(id(value)):
                container[key] = {"$ref": _pointer(earlier)}
            else:
                container[key], here = parts, (*path, key)
                if isinstance(value, Record):
                    objects[id(value)] = here
                pending.append((parts, here, around | {id(value): here}))
    return json.dumps(document, allow_nan=False)


def _parts(value: Any) -> list[Any] | dict[str, Any] | None:
    """A new list or dict of what is in `value`; None if it is no container."""
    if isinstance(value, Record):
        return dict(vars(value))
    if isinstance(value, dict) and isinstance(value := table_as_array(value), dict):
        are_words = all(isinstance(key, str) for key in value)
        return {key if are_words else _key(key): item for key, item in value.items()}
    if getattr(type(value), "tolist", None) and value.ndim:
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple | Array | Set) else None


def _key(key: Any) -> str:
    """No two keys of a table may come out the same."""
    if isinstance(key, tuple):
        return f"({', '.join(map(_key, key))})"
    if isinstance(key, Record):
        return f"object {id(key):x}"
    return repr(key) if isinstance(key, float) and key % 1 > 0 else written(key)


def _scalar(value: Any) -> Any:
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if value is None or value is UNSET or value is NOTHING:
        return None
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    is_plain = isinstance(value, str) or (isinstance(value, int) and abs(value) < LONGEST_INTEGER)
    return value if is_plain else written(value)


def _pointer(path: Iterable[str | int]) -> str:
    return "#/" + "/".join(str(step).replace("~", "~0").replace("/", "~1") for step in path)
