"""Says how values lie in memory. `emitter/storage.py` picks a layout for each kind."""

from functools import cache
from typing import Literal, NamedTuple

from pseudo.engines.native.state import STATE_FIELDS

Sort = Literal[
    "integer",
    "real",
    "number",  # A real that may stand for an integer.
    "mixed",  # A number, or a `Box`.
    "boolean",
    "symbol",
    "object",  # The address of its fields, or zero for nil.
    "file",  # The address of the variables of a file made into an object.
    "procedure",  # The address of the variables of its file, if that is an object.
    "never",  # The entries of a container that stays empty, or the result of a call that has none.
    "tuple",
    "text",
    "block",  # An array that keeps its size, or a view of one. It may have several dimensions.
    "list",  # An array that grows.
    "bounded",  # A block or a list, with its first index.
    "table",
    "set",
    # Only the runtime sees the rest.
    "half",  # A number of 32 bits with no sign. It is read and written as an integer.
    "lanes",  # As many reals as the processor works on at once.
    "pointer",
    "buffer",  # The header of the memory that holds the entries of blocks and strings.
    "state",
]


class Layout(NamedTuple):
    sort: Sort
    parts: tuple["Layout", ...] = ()  # A tuple's items, an array's entry, or a table's key and value.
    number: int = 0  # How many dimensions a block has, how many lanes there are, or which procedure it is.

    @property
    def is_array(self) -> bool:
        return self.sort in ("block", "list", "bounded")

    @property
    def is_container(self) -> bool:
        return self.is_array or self.sort in ("table", "set")

    @property
    def is_counted(self) -> bool:
        """Says whether a value holds memory, which is freed when the last such value goes."""
        if self.sort == "tuple":
            return any(part.is_counted for part in self.parts)
        return self.is_container or self.sort == "text"

    @property
    def dimensions(self) -> int:
        """Says how many indices an array takes to reach what its own memory holds."""
        return self.parts[0].dimensions if self.sort == "bounded" else max(self.number, 1)

    @property
    def entry(self) -> "Layout":
        """Returns the layout of an array's entry or row, a set's member, or a table's key."""
        if self.sort == "bounded":
            return self.parts[0].entry
        return block_of(self.parts[0], self.number - 1) if self.number > 1 else self.parts[0]

    @property
    def depth(self) -> int:
        """Says how deeply arrays nest in it."""
        return 1 + self.entry.depth if self.is_array else 0

    @property
    def innermost(self) -> "Layout":
        return self.entry.innermost if self.is_array else self


INTEGER, REAL, NUMBER, MIXED = Layout("integer"), Layout("real"), Layout("number"), Layout("mixed")
BOOLEAN, SYMBOL, OBJECT, FILE = Layout("boolean"), Layout("symbol"), Layout("object"), Layout("file")
NEVER, HALF, BUFFER, STATE = Layout("never"), Layout("half"), Layout("buffer"), Layout("state")
TEXT = Layout("text", (HALF,))

# A place that was never set holds one of these in its first word. For any other sort, that word is zero.
UNSET_INTEGER = -(2**63)
UNSET_REAL_BITS = 0x7FF4_5EED_5EED_5EED
UNSET_MARKS: dict[Sort, int] = {
    "integer": UNSET_INTEGER,
    "symbol": UNSET_INTEGER,
    "never": UNSET_INTEGER,
    "real": UNSET_REAL_BITS,
    "number": UNSET_REAL_BITS,
    "mixed": UNSET_REAL_BITS,
    "boolean": 2,
    "object": 1,
    "file": 1,
    "procedure": 1,
}


def tuple_of(*items: Layout) -> Layout:
    return Layout("tuple", items)


def block_of(entry: Layout, dimensions: int = 1) -> Layout:
    return Layout("block", (entry,), dimensions)


def list_of(entry: Layout) -> Layout:
    return Layout("list", (entry,))


def bounded_of(array: Layout) -> Layout:
    return Layout("bounded", (array,))


def set_of(member: Layout) -> Layout:
    """A set is a table whose values are empty."""
    return Layout("set", (member, tuple_of()))


def priority_queue_of(item: Layout, key: Layout, is_indexed: bool) -> Layout:
    """It has a heap of (key, arrival, item), each item's place there, and 1 if the greatest leaves first."""
    places = Layout("table", (item, INTEGER)) if is_indexed else INTEGER
    return tuple_of(list_of(tuple_of(key, INTEGER, item)), places, INTEGER)


def pointer_to(target: Layout) -> Layout:
    return Layout("pointer", (target,))


def common(a: Layout, b: Layout) -> Layout:
    """Returns a layout that can hold the values of both, if there is one."""
    if a == b or NEVER in (a, b):
        return b if a == NEVER else a
    if a.sort == b.sort == "tuple" and len(a.parts) == len(b.parts):
        return tuple_of(*map(common, a.parts, b.parts))
    return NUMBER if {a, b} <= {INTEGER, REAL, NUMBER} else MIXED


@cache
def parts_of(layout: Layout) -> dict[str, Layout]:
    """Names the parts of a value that takes several words. They follow each other with no gaps."""
    match layout.sort:
        case "tuple":
            return {str(place): item for place, item in enumerate(layout.parts)}
        case "block" | "text":
            shape = tuple_of(*[INTEGER] * layout.dimensions)
            return {"owner": BUFFER, "data": pointer_to(layout.parts[0]), "shape": shape}
        case "bounded":
            return {"items": layout.parts[0], "first": INTEGER}
    return {}


@cache
def header_of(layout: Layout) -> dict[str, Layout]:
    """Names the words of the header that a value points at. `count` is of the values that do so."""
    match layout.sort:
        case "buffer":  # The entries follow it. `size` is in bytes, and `used` in entries.
            return {"count": INTEGER, "fields": OBJECT, "size": INTEGER, "used": INTEGER}
        case "list":  # Entries may have left from the front, so `data` lies between `start` and `end`.
            entries = pointer_to(layout.parts[0])
            places = {"data": entries, "start": entries, "end": entries}
            return {"count": INTEGER, "fields": OBJECT, "length": INTEGER, **places}
        case "table" | "set":  # `runtime/tables.py` explains these.
            sizes = {"length": INTEGER, "used": INTEGER, "capacity": INTEGER, "mask": INTEGER}
            places = {"pairs": pointer_to(tuple_of(*layout.parts)), "slots": pointer_to(HALF)}
            ends = {"lowest": INTEGER, "highest": INTEGER}
            return {"count": INTEGER, "fields": OBJECT, **sizes, **places, **ends}
        case "state":
            return {name: REAL if name in ("done", "total") else INTEGER for name in STATE_FIELDS}
    return {}


def header_size(layout: Layout) -> int:
    return 8 * len(header_of(layout))


@cache
def size_of(layout: Layout) -> int:
    if layout.sort == "tuple" or parts_of(layout):
        return sum(map(size_of, parts_of(layout).values()))
    return {"boolean": 1, "half": 4}.get(layout.sort, 8)


def first_word(layout: Layout) -> Layout:
    """Returns the layout of the word that tells whether a place was ever set."""
    return first_word(next(iter(parts.values()))) if (parts := parts_of(layout)) else layout


def columns_in(layout: Layout) -> int:
    """Says how many columns an input takes. `packing.py` explains them."""
    if layout.sort in ("tuple", "bounded"):
        return sum(map(columns_in, layout.parts))
    if layout.sort == "mixed":
        return 1 + columns_in(TEXT)
    return 1 + sum(map(columns_in, layout.parts))


def item_count(group: Layout) -> int:
    return len(group.parts)
