"""A compiled program as bytes, its *image*, which the cache keeps.

Numba's own cache would run whatever it found in its files, and damaged machine code crashes the process.
"""

import pickle
from collections.abc import Callable
from typing import Any

from numba import njit, types
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult


class _Image(NullCache):  # type: ignore[misc]
    """Numba asks it for the compiled function, and tells it of one that it had to compile."""

    def __init__(self, stored: bytes | None, store: Callable[[bytes], None]) -> None:
        self.stored = stored
        self.store = store

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not self.stored:
            return None
        context.refresh()
        processor, parts = pickle.loads(self.stored)
        is_for_this_processor = processor == context.codegen().magic_tuple()
        return CompileResult._rebuild(context, *parts) if is_for_this_processor else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Addresses in this process mean nothing in another.
            self.store(serialize.dumps((compiled.codegen.magic_tuple(), compiled._reduce())))


def entry_point(
    function: Callable[[bool], None], image: bytes | None, store: Callable[[bytes], None]
) -> Callable[[bool], None]:
    """Loads the whole program from its image, or else compiles it and passes a new image to `store`."""
    dispatcher: Any = njit(nogil=True, no_cfunc_wrapper=True)(function)
    dispatcher._cache = _Image(image, store)
    dispatcher.compile(types.none(types.boolean))
    dispatcher.disable_compile()
    compiled: Callable[[bool], None] = dispatcher
    return compiled
