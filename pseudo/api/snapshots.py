"""Saves a caller's lists, dicts and sets as they were before a call, so that the call can start again."""

from collections.abc import Iterable
from typing import Any

from pseudo.engines.boundary import SCALARS, types_in


def _inside(value: Any) -> Iterable[Any]:
    """Returns what `value` holds, unless that is only scalars."""
    if not isinstance(value, list | tuple | dict):
        return ()
    items = value.values() if isinstance(value, dict) else value
    return () if types_in(items) <= SCALARS.keys() else items


class Snapshot:
    """The program works on the caller's own lists, and on copies of all else."""

    def __init__(self, containers: Iterable[list[Any] | dict[Any, Any]]) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {id(each): (each, each.copy()) for each in containers}

    def restore(self) -> None:
        for container, contents in self._saved.values():
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(contents)

    def as_it_was(self, value: Any) -> Any:
        """It reads nothing that the running call may change. What was one list is one still."""
        made: dict[int, Any] = {}

        def rebuilt(part: Any) -> Any:
            if id(part) not in made:
                old = self._saved[id(part)][1] if id(part) in self._saved else part
                if not (items := _inside(old)):
                    return old
                new = list(map(rebuilt, items))
                made[id(part)] = dict(zip(old, new, strict=True)) if isinstance(old, dict) else type(old)(new)
            return made[id(part)]

        return rebuilt(value)
