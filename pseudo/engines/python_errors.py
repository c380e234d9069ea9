"""Tells apart the exceptions of CPython's that differ only in their text. No other module reads that text."""

from enum import Enum, auto


class Cause(Enum):
    NOT_ITERABLE = auto()
    NIL = auto()
    NOT_IN_LIST = auto()
    EMPTY = auto()
    INFINITY = auto()


_SIGNS: list[tuple[tuple[type[Exception], ...], str, Cause]] = [
    ((TypeError,), "iterable", Cause.NOT_ITERABLE),
    ((AttributeError, TypeError), "NoneType", Cause.NIL),
    ((ValueError,), "not in list", Cause.NOT_IN_LIST),
    ((IndexError, ValueError), "empty", Cause.EMPTY),
    ((OverflowError,), "infinity", Cause.INFINITY),
]


def causes_of(error: BaseException) -> set[Cause]:
    return {cause for classes, word, cause in _SIGNS if isinstance(error, classes) and word in str(error)}
