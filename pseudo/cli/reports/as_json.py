"""Writes results as strict JSON."""

import json
import math
from collections import deque
from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

from pseudo.api.data_files.tagged_json import LONGEST_INTEGER
from pseudo.api.result import Result
from pseudo.core.kinds import ANY, Kind
from pseudo.diagnostics import fault
from pseudo.engines.handing_back import Converter, element_kind, item_kinds
from pseudo.runtime.display import written
from pseudo.runtime.values import NOTHING, UNSET, Array, Record, Set

MOST_DEPTH = 200

Path = tuple[str | int, ...]
Parts = list[Any] | dict[str, Any]


class _Pending(NamedTuple):
    """This container of the document still holds the program's own values."""

    container: Any
    kinds: Iterable[Kind]
    path: Path
    around: dict[int, Path]  # The paths of the program's values that it lies in, by their addresses.


def as_json(result: Result) -> str:
    return result.handing_back.spend(lambda: _document(result))


def _document(result: Result) -> str:
    """Going breadth first keeps a linked structure shallow."""
    document: dict[str, Any] = dict(result.raw)
    converter = Converter(result.dense_tables)
    objects: dict[int, Path] = {}
    pending = deque([_Pending(document, [result.kinds[name] for name in document], (), {})])
    while pending:
        container, kinds, path, around = pending.popleft()
        if len(path) > MOST_DEPTH:
            raise fault("commands.too-deep-for-json", name=path[0], most=MOST_DEPTH)
        if isinstance(container, list) and all(type(x) in (int, float) and abs(x) < 1e300 for x in container):
            continue
        entries = list(container.items() if isinstance(container, dict) else enumerate(container))
        for (key, value), kind in zip(entries, kinds, strict=False):
            if (parts := _parts(value, kind, converter)) is None:
                container[key] = _scalar(value)
            elif earlier := objects.get(id(value)) or around.get(id(value)):
                container[key] = {"$ref": _pointer(earlier)}
            else:
                container[key], here = parts[0], (*path, key)
                if isinstance(value, Record):
                    objects[id(value)] = here
                pending.append(_Pending(*parts, here, around | {id(value): here}))
    return json.dumps(document, allow_nan=False)


def _parts(value: Any, kind: Kind, converter: Converter) -> tuple[Parts, Iterable[Kind]] | None:
    """Returns a new list or dict of what is in `value`, and their kinds, or None if it is no container."""
    if isinstance(value, Record):
        return dict(vars(value)), repeat(ANY)
    if isinstance(value, tuple):
        return list(value), item_kinds(value, kind)
    kinds = repeat(element_kind(kind))
    if isinstance(value, dict):
        if (array := converter.table_as_array(value, kind)) is not None:
            return list(array), kinds
        are_words = all(isinstance(key, str) for key in value)
        return {key if are_words else _key(key): item for key, item in value.items()}, kinds
    if hasattr(type(value), "tolist") and value.ndim:
        value = value.tolist()
    return (list(value), kinds) if isinstance(value, list | Array | Set) else None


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
