"""Lets a header such as `A[l…r]` take a subarray with no copy made. Only code lowered for that can."""

from typing import Any

from pseudo.runtime.arrays import between
from pseudo.runtime.values import Array


class SubarrayView(Array):
    """Its entry i, from `first` to `last`, is `entries[i + shift]`."""

    def __init__(self, entries: list[Any], shift: int, first: int, last: int) -> None:
        self.entries, self.shift, self.first, self.last = entries, shift, first, last

    @property
    def data(self) -> list[Any]:  # type: ignore[override]
        """Makes a list, for a message to show."""
        return self.entries[self.first + self.shift : self.last + self.shift + 1]

    def __len__(self) -> int:
        return self.last - self.first + 1


def view_of_array(array: Array) -> SubarrayView:
    return SubarrayView(array.data, -array.first, array.first, array.first + len(array.data) - 1)


def narrower_view(view: SubarrayView, low: int, high: int) -> SubarrayView:
    if not view.first <= low <= high + 1 <= view.last + 1:
        between(view, low, high, view.first)  # It allows an empty subarray a little further out.
    return SubarrayView(view.entries, view.shift, low, high)
