"""A compiler makes many small objects and frees few, so Python's search for cycles only slows it down."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_keeps_survivors = False


def keep_what_outlasts_a_pause() -> None:
    """Spares Python the search of those objects ever after. Garbage among them is never freed."""
    global _keeps_survivors
    _keeps_survivors = True


@contextmanager
def collection_paused() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if _keeps_survivors:
                gc.freeze()
            gc.enable()
