"""Finds what a step changed, down to the entry or the field, for the Changes column of a trace."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress, count
from operator import is_not
from typing import Any, NamedTuple

from pseudo.catalogue import words
from pseudo.runtime.priority_queues import PriorityQueue
from pseudo.runtime.values import Array, Set
from pseudo.teaching.debugger.mirror import Keys, Mirror
from pseudo.teaching.debugger.paths import Path, Paths, entry_path
from pseudo.teaching.portable_values import content
from pseudo.teaching.value_text import Describer

MOST_CHANGES = 12


class Change(NamedTuple):
    variable: str
    text: str  # `A[3] = 5`


def is_same(old: Any, new: Any) -> bool:
    if type(old) is int is type(new):
        return bool(old == new)
    if isinstance(old, Array) and isinstance(new, Array):
        return old.data is new.data
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(is_same, old, new))
    if isinstance(old, dict | Set | Array | PriorityQueue) or isinstance(old, bool) != isinstance(new, bool):
        return old is new
    return bool(old == new or (old != old and new != new))


class Differ:
    """Remembers each container as last seen, whichever call saw it, so that a change is told only once."""

    def __init__(self, describer: Describer, mirror: Mirror) -> None:
        self.describer = describer
        self.mirror = mirror
        self._seen: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._paths = Paths({}, describer, ())

    def changes(
        self, before: Mapping[str, Any], now: Mapping[str, Any], assigned: Collection[str] = ()
    ) -> list[Change]:
        """The `assigned` variables are told even if they have their old value."""
        found = [
            Change(name, self.equation(name, value))
            for name, value in now.items()
            if name in assigned or name not in before or not is_same(before[name], value)
        ]
        self.mirror.has_moved_pointers = True
        return found + self.within(now, {id(content(now[change.variable])) for change in found})

    def equation(self, name: str, value: Any, brief: bool = False) -> str:
        if type(value) is int and -1e99 < value < 1e99:  # It is the commonest value by far.
            return f"{name} = {value}"
        return self.describer.equation(name, value, brief)

    def within(self, variables: Mapping[str, Any], told: Collection[int] = ()) -> list[Change]:
        """Gives the changes inside the containers that the variables lead to, but for those `told` whole."""
        mirror = self.mirror
        if mirror.has_moved_pointers:
            self._paths, mirror.has_moved_pointers = Paths(variables, self.describer, mirror.flat), False
        touched, mirror.touched = mirror.touched, {}
        reached = [(path, address) for address in touched if (path := self._paths.to(address))]
        if len(reached) < len(touched):
            self._put_off(touched.keys() - {address for _, address in reached})
        found: list[Change] = []
        for path, address in sorted(reached):
            texts = self._changes_to(path, touched[address], address in told)
            found += [Change(path.variable, text) for text in texts]
        if rest := found[MOST_CHANGES:]:
            found[MOST_CHANGES:] = [Change(rest[0].variable, str(words("debugger.more", count=len(rest))))]
        return found

    def _put_off(self, unreached: set[int]) -> None:
        """Sees that they are looked at when a variable does lead to them, by whatever way."""
        if unreached.isdisjoint(self._seen):
            self.mirror.drop(unreached)
        else:
            self.mirror.forget()

    def _changes_to(self, path: Path, keys: Keys, is_told: bool) -> Iterable[str]:
        value, address = path.value, id(content(path.value))
        items = value.members if isinstance(value, Set) else content(value)
        items = list(items) if isinstance(value, PriorityQueue) else items
        old = self._seen.get(address)
        if old and keys is not None and not is_told:
            texts = self._changes_at(path, old[0], items, _in_order(keys, items))
            for key in keys:
                old[0][key] = items[key]
            return texts
        fields = dict(self.describer.parts(value))
        self._seen[address] = items.copy() if isinstance(items, list | dict) else None, fields
        if not old or is_told:
            return ()
        return [*self._entry_changes(path, old[0], items), *self._field_changes(path, old[1], fields)]

    def _field_changes(self, path: Path, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
        for field, item in new.items():
            if field not in old or not is_same(old[field], item):
                yield self.equation(f"{path.text}.{field}", item, brief=True)

    def _entry_changes(self, path: Path, old: Any, new: Any) -> list[str]:
        value = path.value
        if isinstance(value, Array) and len(old) == len(new):
            return self._changes_at(path, old, new, compress(count(), map(is_not, old, new)))
        if isinstance(value, dict) and old.keys() <= new.keys():
            return self._changes_at(path, old, new, new)
        is_unchanged = old is None or (isinstance(value, Set | PriorityQueue) and old == new)
        return [] if is_unchanged else [self.equation(path.text, value)]

    def _changes_at(self, path: Path, old: Any, new: Any, keys: Iterable[Any]) -> list[str]:
        _, _, text, value = path
        texts = []
        for key in keys:
            if isinstance(value, dict):
                if key not in old or not is_same(old[key], new[key]):
                    texts.append(
                        self.equation(entry_path(text, self.describer.subscript(key)), new[key], True)
                    )
            elif not is_same(old[key], new[key]):
                index = key + value.first
                # An entry of a matrix is written `M[2, 3]`.
                place = f"{text[:-1]}, {index}]" if text.endswith("]") else entry_path(text, index)
                texts.append(self.equation(place, new[key], True))
        return texts


def _in_order(keys: Collection[Any], items: Any) -> Iterable[Any]:
    if len(keys) == 1:
        return keys
    return sorted(keys) if isinstance(items, list) else filter(keys.__contains__, items)
