"""Kept values in words, under their real indices, and what has changed in them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress, count, islice
from operator import is_not
from typing import Any, NamedTuple

from pseudo.runtime.display import written
from pseudo.runtime.dynamic import Fields
from pseudo.runtime.values import Array, Blank, Record, Set
from pseudo.teaching.keeping import SCALARS, content, fields_of, is_flat

MOST_ITEMS = 40
MOST_CHANGES = 12
CHARACTERS_PER_ITEM = 25
LONGEST_PATH = 200


def bounds(value: Any) -> str:
    """`0…2, 1…3` for a matrix, and nothing for what is no array."""
    found: list[str] = []
    rows = [value]
    while len(found) < 4 and rows and all(type(row) is Array for row in rows):
        if len({(row.first, len(row)) for row in rows}) > 1:
            break
        found.append(f"{rows[0].first}…{rows[0].first + len(rows[0]) - 1}")
        rows = [item for row in rows[:MOST_ITEMS] for item in row.data[:MOST_ITEMS]]
    return ", ".join(found)


def unusual_bounds(value: Any) -> str:
    """The bounds, unless they all start at 1."""
    text = bounds(value)
    return "" if all(part.startswith("1…") for part in text.split(", ")) else text


class Describer:
    """Objects are numbered `#1`, `#2`, … as they are first shown, so that pointers can be told apart."""

    def __init__(self, fields: Fields, most_items: int = MOST_ITEMS) -> None:
        self.fields = fields
        self.most_items = most_items
        numbers: dict[Record, int] = {}
        self.number: Callable[[Record], int] = lambda record: numbers.setdefault(record, len(numbers) + 1)
        self._room = 0

    def text(self, value: Any, brief: bool = False) -> str:
        """If `brief`, an object is only its number."""
        self._room = 4 * self.most_items
        text = self._text(value, int(brief))
        most = CHARACTERS_PER_ITEM * self.most_items
        return text if len(text) <= most else f"{text[:most]}…"

    def equation(self, name: str, value: Any, brief: bool = False) -> str:
        limits = unusual_bounds(value)
        return f"{name}{f'[{limits}]' if limits else ''} = {self.text(value, brief)}"

    def parts(self, value: Any) -> list[tuple[str, Any]]:
        """The fields of an object or array, by name."""
        record = value if isinstance(value, Record) else fields_of(value, self.fields)
        names = vars(record).items() if record else ()
        return [
            (name.replace("__", " ").rstrip("_").replace("_", "-").replace(" ", "_"), v) for name, v in names
        ]

    def subscript(self, key: Any) -> str:
        return ", ".join(self.text(part, brief=True) for part in (key if isinstance(key, tuple) else [key]))

    def _text(self, value: Any, depth: int) -> str:
        self._room -= 1
        if isinstance(value, Record):
            label = f"#{self.number(value)}"
            fields = [] if depth else [f"{name}: {self._text(v, 1)}" for name, v in self.parts(value)]
            return f"{label} ({', '.join(fields)})" if fields else label
        if not isinstance(value, Array | Set | dict | tuple):
            return written(value)
        if isinstance(value, Set | Blank | dict) and not value:
            return "{}"
        items = []
        for item in islice(value, self.most_items):
            if self._room <= 0:
                break
            items.append(self._text(item, depth + 1))
            if isinstance(value, dict):
                items[-1] += f": {self._text(value[item], depth + 1)}"
        if len(items) < len(value):
            items.append(f"… {len(value) - len(items):,} more")
        left, right = "[]" if isinstance(value, Array) else "()" if isinstance(value, tuple) else "{}"
        return left + ", ".join(items) + right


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
        """Breadth first, so that each change has its shortest name."""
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
            for index, item in enumerate(value, getattr(value, "first", 1)):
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
