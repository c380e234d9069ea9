"""Keeps compiled programs in the user's cache folder. Each is one file, named after all that went into it."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from pseudo import runtime
from pseudo.folders import cache_folder, read_cached, remove_cached, write_cached

MOST_BYTES = 200_000_000
MOST_PROGRAMS = 500

_loaded: dict[str, Callable[[bool], None]] = {}


@cache
def _fingerprint() -> bytes:
    """Hashes what compiled code is made from, besides its source. The image itself names the processor."""
    sources = sorted([*Path(__file__).parent.rglob("*.py"), *Path(runtime.__file__).parent.glob("*.py")])
    versions = [sys.version, *(version(name) for name in ("numba", "llvmlite", "numpy"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources) + repr(versions).encode()).digest()


class CachedProgram:
    def __init__(self, source: str) -> None:
        self.source = source
        self.name = "program_" + hashlib.sha256(_fingerprint() + source.encode()).hexdigest()[:32]
        root = cache_folder()
        self.path = root / "native" / self.name if root else None

    @property
    def is_loaded(self) -> bool:
        return self.name in _loaded

    @property
    def is_compiled(self) -> bool:
        return self.is_loaded or self._image() is not None

    def load(self) -> Callable[[bool], None]:
        if not self.is_loaded:
            from pseudo.engines.native import machine
            from pseudo.engines.native.machine.images import entry_point

            module = sys.modules[self.name] = ModuleType(self.name)
            vars(module).update(machine.namespace())
            exec(compile(self.source, self.name, "exec"), vars(module))
            _loaded[self.name] = entry_point(module.run, self._image(), self._store)
            if self.path:
                with suppress(OSError):
                    os.utime(self.path)  # Its time tells `_trim` when it was last used.
        return _loaded[self.name]

    def _image(self) -> bytes | None:
        return read_cached(self.path) if self.path else None

    def _store(self, image: bytes) -> None:
        if self.path:
            write_cached(self.path, image)
            with suppress(OSError):
                _trim(self.path.parent)


def _trim(folder: Path) -> None:
    """Removes the programs that were used longest ago."""
    size = 0
    for count, path in enumerate(sorted(folder.iterdir(), key=lambda each: -each.lstat().st_mtime), 1):
        size += path.lstat().st_size
        if count > 1 and (size > MOST_BYTES or count > MOST_PROGRAMS):
            remove_cached(path)
