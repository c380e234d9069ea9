"""Finds what a step changed, down to the entry or the field, for the Changes column of a trace."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, count, islice
from operator import is_not
from typing import Any, NamedTuple

from pseudo.runtime.values import Array, Record, Set
from pseudo.teaching.portable_values import SCALARS, content, first_index, is_flat
from pseudo.teaching.value_text import Describer

MOST_CHANGES = 12
LONGEST_PATH = 200


class Change(NamedTuple):
    variable: str
    text: str  # `A[3] = 5`


def _is_same(old: Any, new: Any) -> bool:
    if isinstance(old, Array) and isinstance(new, Array):
        return old.data is new.data
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_is_same, old, new))
    if isinstance(old, dict | Set | Array) or isinstance(old, bool) != isinstance(new, bool):
        return old is new
    return bool(old == new or (old != old and new != new))


def _entry(path: str, subscript: object) -> str:
    return f"{path}[{subscript}]"


class Differ:
    """Remembers each container as last seen, whichever call saw it, so that a change is told only once."""

    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self._seen: dict[int, tuple[Any, Any, dict[str, Any]]] = {}

    def changes(
        self, before: Mapping[str, Any], now: Mapping[str, Any], assigned: Iterable[str] = ()
    ) -> list[Change]:
        """The `assigned` variables are told even if they have their old value."""
        describe, forced = self.describer.equation, set(assigned)
        found = [
            Change(name, describe(name, value))
            for name, value in now.items()
            if name in forced or name not in before or not _is_same(before[name], value)
        ]
        whole = {id(content(now[change.variable])) for change in found}
        within = (Change(name, text) for name, text in self._within(now, whole))
        found += islice(within, MOST_CHANGES)
        if rest := list(within):
            found.append(Change(rest[0].variable, f"… {len(rest):,} more"))
        return found

    def _within(self, variables: Mapping[str, Any], whole: set[int]) -> Iterator[tuple[str, str]]:
        """Searches breadth first, so that each change has its shortest name."""
        pending = deque((name, name, value) for name, value in variables.items())
        visited: set[int] = set()
        while pending:
            name, path, value = pending.popleft()
            identity = id(content(value))
            if not isinstance(value, Array | dict | Set | Record | tuple) or identity in visited:
                continue
            visited.add(identity)
            fields = dict(self.describer.parts(value))
            items = value.members if isinstance(value, Set) else content(value)
            items = items.copy() if isinstance(items, list | dict) else None
            if identity in self._seen and identity not in whole:
                _, old_items, old_fields = self._seen[identity]
                yield from ((name, text) for text in self._entry_changes(path, value, old_items, items))
                for field, item in fields.items():
                    if field not in old_fields or not _is_same(old_fields[field], item):
                        yield name, self.describer.equation(f"{path}.{field}", item, brief=True)
            if not isinstance(value, tuple):
                self._seen[identity] = content(value), items, fields
            path = path if len(path) < LONGEST_PATH else "…"
            pending += ((name, f"{path}.{field}", item) for field, item in fields.items())
            pending += ((name, place, item) for place, item in self._inner(path, value))

    def _inner(self, path: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for key, item in value.items():
                if type(item) not in SCALARS:
                    yield _entry(path, self.describer.subscript(key)), item
        elif isinstance(value, Set):
            yield from ((self.describer.text(item, True), item) for item in value if isinstance(item, Record))
        elif isinstance(value, Array | tuple) and not is_flat(value):
            for index, item in enumerate(value, first_index(value)):
                yield _entry(path, index), item

    def _entry_changes(self, path: str, value: Any, old: Any, new: Any) -> Iterator[str]:
        describer = self.describer
        if old is None:
            return
        if isinstance(value, Array) and len(old) == len(new):
            for offset in compress(count(), map(is_not, old, new)):
                if not _is_same(old[offset], item := new[offset]):
                    index = offset + value.first
                    # An entry of a matrix is written `M[2, 3]`.
                    place = f"{path[:-1]}, {index}]" if path.endswith("]") else _entry(path, index)
                    yield describer.equation(place, item, brief=True)
        elif isinstance(value, dict) and old.keys() <= new.keys():
            for key, item in new.items():
                if key not in old or not _is_same(old[key], item):
                    yield describer.equation(_entry(path, describer.subscript(key)), item, brief=True)
        elif not isinstance(value, Set) or old != new:
            yield describer.equation(path, value)
