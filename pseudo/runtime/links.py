"""Writes objects that point at one another, each once, however they are linked."""

from collections.abc import Callable
from typing import Any

from pseudo.runtime.values import Array, Record, Set, Symbol

MOST_LINKS = 20
MOST_LINKED_OBJECTS = 50
PLAIN_TYPES = frozenset({bool, int, float, str, type(None), Symbol})


class ObjectView:
    """Stands for an object whose fields, and those that it leads to, go through `prepare` to be written."""

    def __init__(self, record: Record, prepare: Callable[[Any], Any]) -> None:
        self.record = record
        self.prepare = prepare


def may_hold_objects(value: Any) -> bool:
    if not isinstance(value, (dict, list, tuple, Set, Array)):
        return isinstance(value, (Record, ObjectView))
    parts = [*value, *value.values()] if isinstance(value, dict) else getattr(value, "members", value)
    return not PLAIN_TYPES.issuperset(map(type, parts))


def objects_replaced(value: Any, replace: Callable[[Any], Any], within: tuple[int, ...] = ()) -> Any:
    """Goes into containers, and not into objects."""
    if isinstance(value, Record | ObjectView):
        return replace(value)
    if not may_hold_objects(value):
        return value
    if id(value) in within or len(within) > 200:
        return Symbol("…")
    within = (*within, id(value))
    items = [objects_replaced(item, replace, within) for item in value]
    if isinstance(value, dict):
        entries = [objects_replaced(item, replace, within) for item in value.values()]
        return type(value)(zip(items, entries, strict=True))
    return Set(items) if isinstance(value, Set) else tuple(items) if isinstance(value, tuple) else items


class LinkedObjects:
    """Finds the objects nearest to a value, a link at a time. Each has its home where it is first met."""

    def __init__(self, value: Any) -> None:
        self.homes: dict[Record, Record | None] = {}  # The home of those in the value itself is None.
        self.fields: dict[Record, dict[str, Any]] = {}
        self.repeated: set[Record] = set()
        self.texts: dict[Record, str] = {}
        self.prepare: Callable[[Any], Any] = lambda item: item
        level, linked = self.meet(value, None, True), 0
        for links in range(MOST_LINKS + 1):
            goes_on, following = links < MOST_LINKS and linked < MOST_LINKED_OBJECTS, []
            for record in level:
                self.fields[record] = {name: self.prepare(item) for name, item in vars(record).items()}
                following += self.meet(list(self.fields[record].values()), record, goes_on)
            if not following:
                break
            level, linked = following, linked + len(following)
        repeated = filter(self.repeated.__contains__, self.homes)
        self.labels = {record: f"#{number}" for number, record in enumerate(repeated, 1)}

    def meet(self, value: Any, home: Record | None, takes_new: bool) -> list[Record]:
        """Returns the objects that are met here for the first time."""
        new = []

        def note(record: Any) -> Any:
            if isinstance(record, ObjectView):
                record, self.prepare = record.record, record.prepare
            if record in self.homes:
                self.repeated.add(record)
            elif takes_new:
                self.homes[record] = home
                new.append(record)
            return record

        objects_replaced(value, note)
        return new

    def spelt_out(self, value: Any, write: Callable[[Any], str]) -> Any:
        """Returns `value` with a text in place of each object. The farthest go first, so nothing recurs."""
        for record, fields in reversed(self.fields.items()):
            items = zip(fields, self.with_texts(list(fields.values()), record), strict=True)
            text = "object(" + ", ".join([f"{name}: {write(item)}" for name, item in items]) + ")"
            self.texts[record] = f"{self.labels[record]} {text}" if record in self.labels else text
        return self.with_texts(value, None) if self.homes else value

    def with_texts(self, value: Any, home: Record | None) -> Any:
        def text_of(record: Any) -> Symbol:
            if isinstance(record, ObjectView):
                record = record.record
            if record in self.texts and self.homes[record] is home:
                return Symbol(self.texts.pop(record))
            return Symbol(self.labels.get(record, "…"))

        return objects_replaced(value, text_of)
