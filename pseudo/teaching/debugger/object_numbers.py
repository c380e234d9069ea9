"""Numbers objects as a run makes them, so that each keeps its number when the stepper goes back."""

from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from pseudo.runtime.values import Record


class ObjectNumbers:
    def __init__(self) -> None:
        self._numbers = WeakKeyDictionary[Record, int]()
        self._next = count(1)
        self._others: dict[Record, str] = {}

    def add(self, value: Any) -> None:
        if isinstance(value, Record):
            self._numbers[value] = next(self._next)

    def of(self, record: Record) -> int | str:
        """An object that the run did not make, such as one from `print`, must take none of its numbers."""
        return self._numbers.get(record) or self._others.setdefault(record, f"{len(self._others) + 1}′")
