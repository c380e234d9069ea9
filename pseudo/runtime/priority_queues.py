"""Holds the priority queues. Each is a list that `heapq` arranges, and shows its items in leaving order."""

import itertools
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, NoReturn

from pseudo.runtime.containers import equal
from pseudo.runtime.values import Fault


def nothing_queued() -> NoReturn:
    raise Fault("faults.empty-collection")


class Opposite:
    """This stands for a key that has no negative, such as a string, in the opposite order."""

    def __init__(self, key: Any) -> None:
        self.key = key

    def __eq__(self, other: Any) -> bool:
        return bool(self.key == other.key)

    def __lt__(self, other: Any) -> bool:
        return bool(other.key < self.key)

    def __neg__(self) -> Any:
        return self.key


class PriorityQueue(list[Any]):
    """Its entries are (rank, arrival, item). The rank is the key, negated if the greatest leaves first."""

    __slots__ = ("arrivals", "is_greatest_first")

    def __init__(self, is_greatest_first: bool = False) -> None:
        self.is_greatest_first = is_greatest_first
        self.arrivals = itertools.count()

    def rank(self, key: Any) -> Any:
        if not self.is_greatest_first:
            return key
        return -key if isinstance(key, int | float) else Opposite(key)

    def entries(self) -> list[Any]:
        return list.copy(self)

    def arrange(self, entries: list[Any]) -> None:
        self[:] = entries
        heapify(self)

    def pairs(self) -> list[tuple[Any, Any]]:
        """Returns each item with its key, in order of arrival."""
        entries = sorted(self.entries(), key=lambda entry: entry[1])
        return [(item, -rank if self.is_greatest_first else rank) for rank, _, item in entries]

    def held(self) -> list[Any]:
        return [entry[2] for entry in self.entries()]

    def add(self, item: Any, key: Any) -> None:
        heappush(self, (self.rank(key), next(self.arrivals), item))

    def append(self, item: Any) -> None:
        self.add(item, item)

    def add_all(self, pairs: Iterable[Any]) -> Any:
        for item, key in pairs:
            self.add(item, key)
        return self

    def ordered(self, is_greatest_first: bool) -> Any:
        """Checks the order of a queue whose kind was not known before the run."""
        if is_greatest_first != self.is_greatest_first:
            raise Fault("faults.other-end-of-queue")
        return self

    def peek(self) -> Any:
        return list.__getitem__(self or nothing_queued(), 0)[2]

    def take(self) -> Any:
        return heappop(self or nothing_queued())[2]

    def entry_of(self, item: Any) -> Any:
        return min((entry for entry in self.entries() if equal(entry[2], item)), default=None)

    def remove(self, item: Any) -> None:
        if (unwanted := self.entry_of(item)) is None:
            raise Fault("faults.not-queued")
        self.arrange([entry for entry in self.entries() if entry[1] != unwanted[1]])

    def advance(self, item: Any, key: Any) -> None:
        """Gives an item a key that makes it leave no later."""
        if (old := self.entry_of(item)) is None:
            raise Fault("faults.not-queued")
        if old[0] < (rank := self.rank(key)):
            raise Fault("faults.key-moved-back")
        self.arrange([(rank, *entry[1:]) if entry is old else entry for entry in self.entries()])

    def with_keys(self, keys: Iterable[Any]) -> Any:
        """Gives every item a new key. The keys are in the order of `held`."""
        self.arrange([(self.rank(key), *old[1:]) for key, old in zip(keys, self.entries(), strict=True)])
        return self

    def __contains__(self, item: Any) -> bool:
        return any(equal(each, item) for each in self.held())

    def __iter__(self) -> Iterator[Any]:
        try:
            return iter([entry[2] for entry in sorted(self.entries())])
        except TypeError:  # The message about keys that cannot be compared shows the queue.
            return iter(self.held())

    def __getitem__(self, place: Any) -> Any:
        return list(self)[place]

    def __repr__(self) -> str:
        return repr(list(self))

    def __copy__(self) -> Any:
        return type(self)(self.is_greatest_first).add_all(self.pairs())


class BareQueue(PriorityQueue):
    """Each item is its own key, so equal ones are alike and an entry need only be the rank."""

    __slots__ = ()

    def entries(self) -> list[Any]:
        ranks = enumerate(list.copy(self))
        return [(rank, place, -rank if self.is_greatest_first else rank) for place, rank in ranks]

    def arrange(self, entries: list[Any]) -> None:
        super().arrange([entry[0] for entry in entries])

    def add(self, item: Any, key: Any) -> None:
        heappush(self, self.rank(key))

    def peek(self) -> Any:
        rank = list.__getitem__(self or nothing_queued(), 0)
        return -rank if self.is_greatest_first else rank

    def take(self) -> Any:
        rank = heappop(self or nothing_queued())
        return -rank if self.is_greatest_first else rank


class IndexedQueue(PriorityQueue):
    """`members` has each item's entry. An entry that is no longer there waits in the heap to be skipped."""

    __slots__ = ("members",)

    def __init__(self, is_greatest_first: bool = False) -> None:
        super().__init__(is_greatest_first)
        self.members: dict[Any, Any] = {}

    def entries(self) -> list[Any]:
        return list(self.members.values())

    def arrange(self, entries: list[Any]) -> None:
        super().arrange(entries)
        self.members = {entry[2]: entry for entry in entries}

    def add(self, item: Any, key: Any) -> None:
        entry = (self.rank(key) if self.is_greatest_first else key, next(self.arrivals), item)
        if self.members.setdefault(item, entry) is not entry:
            raise Fault("faults.queued-twice")
        heappush(self, entry)

    def peek(self) -> Any:
        members = self.members or nothing_queued()
        entry = list.__getitem__(self, 0)
        while members.get(entry[2], ()) is not entry:
            heappop(self)
            entry = list.__getitem__(self, 0)
        return entry[2]

    def take(self) -> Any:
        members = self.members or nothing_queued()
        entry = heappop(self)
        while members.get(entry[2], ()) is not entry:
            entry = heappop(self)
        del members[entry[2]]
        if not members:
            self.clear()
        return entry[2]

    def remove(self, item: Any) -> None:
        if self.members.pop(item, None) is None:
            raise Fault("faults.not-queued")

    def advance(self, item: Any, key: Any) -> None:
        if (old := self.members.get(item)) is None:
            raise Fault("faults.not-queued")
        rank = self.rank(key) if self.is_greatest_first else key
        if rank < old[0]:
            self.members[item] = entry = (rank, old[1], item)
            heappush(self, entry)
        elif old[0] < rank:
            raise Fault("faults.key-moved-back")

    def __contains__(self, item: Any) -> bool:
        return item in self.members

    def __len__(self) -> int:
        return len(self.members)
