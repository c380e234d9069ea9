"""Stores values from Python as the Python engine needs them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from operator import is_
from typing import Any

from pseudo.core.kinds import (
    ANY,
    Container,
    Kind,
    Shape,
    Trait,
    TupleKind,
    is_ndarray,
)
from pseudo.engines.boundary import SCALARS, types_in
from pseudo.engines.numbered_lists import first_index_of
from pseudo.runtime.values import Array, Set
from pseudo.syntax.gc_pause import collection_paused


class Stored:
    """This wraps a value that is already as the Python engine stores it, and must not be copied."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Storer:
    """It takes `plain` values of one kind. With `share`, lists are not copied needlessly."""

    def __init__(self, kind: Kind, share: bool) -> None:
        self.kind, self.share = kind, share
        self.shape = kind.shape if isinstance(kind, Container) else None
        self.element = kind.element if isinstance(kind, Container) else ANY
        self.has_parts = _may_hold_containers(self.element)
        self.is_vector = is_ndarray(kind)
        self.is_bounded = not isinstance(kind, Container) or kind.has(Trait.BOUNDED)
        self.is_flat = self.shape is Shape.ARRAY and not (self.has_parts or self.is_vector or self.is_bounded)

    @cached_property
    def _entry(self) -> "Storer":
        return self if self.kind is ANY else Storer(self.element, self.share)

    @cached_property
    def _items(self) -> Iterable["Storer"]:
        if not isinstance(self.kind, TupleKind):
            return repeat(Storer(ANY, self.share))
        return [Storer(item, self.share) for item in self.kind.items]

    def __call__(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple([store(item) for item, store in zip(value, self._items, strict=False)])
        if not isinstance(value, list | dict | Set):
            return value.value if isinstance(value, Stored) else value
        if not value and self.shape not in (None, Shape.TABLE):
            value = value if isinstance(value, list) else [] if self.shape is Shape.ARRAY else Set()
        if isinstance(value, Set):
            return Set(value)
        if isinstance(value, dict):
            return dict(zip(value, self._stored(list(value.values())), strict=True))
        if self.is_vector:
            import numpy as np

            return np.array(value, dtype=float)
        items = self._stored(value)
        if type(items) is not list or (items is value and not self.share):
            items = list(items)
        return Array(items, first_index_of(value)) if self.is_bounded else items

    def _stored(self, entries: list[Any]) -> list[Any]:
        """Returns `entries` itself, if each can stay as it is."""
        if not self.has_parts or (types := types_in(entries)) <= SCALARS.keys():
            return entries
        if self._entry.is_flat and types == {list}:
            with collection_paused():
                return entries if self.share else list(map(list.copy, entries))
        stored = list(map(self._entry, entries))
        return entries if all(map(is_, stored, entries)) else stored


def _may_hold_containers(kind: Kind) -> bool:
    if isinstance(kind, TupleKind):
        return any(map(_may_hold_containers, kind.items))
    return kind is ANY or isinstance(kind, Container)
