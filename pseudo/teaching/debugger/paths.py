"""Names a container by the shortest way to it from the variables, such as `G.adj[2]`."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from pseudo.runtime.priority_queues import PriorityQueue
from pseudo.runtime.values import Array, Record, Set
from pseudo.teaching.portable_values import SCALARS, content, first_index, is_flat
from pseudo.teaching.value_text import Describer

LONGEST_PATH = 200

_Step = tuple[str, str, Any]

_HOLDERS = (Array, PriorityQueue, dict, Set, Record, tuple)


class Path(NamedTuple):
    rank: int  # A nearer container has a lower one.
    variable: str
    text: str
    value: Any


def entry_path(path: str, subscript: object) -> str:
    return f"{path}[{subscript}]"


class Paths:
    """Searches breadth first, and no further than it is asked to. It holds until a pointer changes."""

    def __init__(self, variables: Mapping[str, Any], describer: Describer, flat: Collection[int]) -> None:
        """The containers at the `flat` addresses are known to hold no others."""
        self.describer = describer
        self.flat = flat
        self._found: dict[int, Path] = {}
        self._search = self._searched(iter([(name, name, value) for name, value in variables.items()]))

    def to(self, address: int) -> Path | None:
        while address not in self._found:
            if next(self._search, None) is None:
                return None
        return self._found[address]

    def _searched(self, roots: Iterator[_Step]) -> Iterator[Path]:
        pending = deque([roots])
        while pending:
            for name, text, value in pending.popleft():
                address = id(content(value))
                if isinstance(value, _HOLDERS) and address not in self._found:
                    path = self._found[address] = Path(len(self._found), name, text, value)
                    pending.append(self._steps_from(path))
                    yield path

    def _steps_from(self, path: Path) -> Iterator[_Step]:
        name, value, describer = path.variable, path.value, self.describer
        text = path.text if len(path.text) < LONGEST_PATH else "…"
        yield from ((name, f"{text}.{field}", item) for field, item in describer.parts(value))
        if id(content(value)) in self.flat:
            return
        if isinstance(value, dict):
            for key, item in value.items():
                if type(item) not in SCALARS:
                    yield name, entry_path(text, describer.subscript(key)), item
        elif isinstance(value, Set | PriorityQueue):
            yield from (
                (name, describer.text(item, True), item) for item in value if isinstance(item, Record)
            )
        elif isinstance(value, Array | tuple) and not is_flat(value):
            for index, item in enumerate(value, first_index(value)):
                yield name, entry_path(text, index), item
