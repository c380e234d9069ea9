"""Compiled programs, kept in the user's cache folder. Each has a folder named after all that went into it.

Run as a script, it compiles the program in one of those folders.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from pseudo import runtime
from pseudo.folders import cache_folder

MOST_BYTES = 200_000_000
MOST_PROGRAMS = 500

_loaded: dict[str, Callable[[bool], None]] = {}


@cache
def _fingerprint() -> bytes:
    """Of what compiled code is made from, besides its own source. Numba itself checks the processor."""
    sources = sorted([*Path(__file__).parent.rglob("*.py"), *Path(runtime.__file__).parent.glob("*.py")])
    versions = [sys.version, *(version(name) for name in ("numba", "llvmlite", "numpy"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources) + repr(versions).encode()).digest()


class Entry:
    def __init__(self, source: str) -> None:
        self.source = source
        self.name = "program_" + hashlib.sha256(_fingerprint() + source.encode()).hexdigest()[:32]
        root = cache_folder()
        self.folder = root / "native" / self.name if root else None

    @property
    def is_loaded(self) -> bool:
        return self.name in _loaded

    @property
    def is_compiled(self) -> bool:
        return self.is_loaded or bool(self.folder and (self.folder / "compiled").exists())

    def write(self) -> Path | None:
        """The program's file, which Numba's cache needs; None if it cannot be written."""
        if not self.folder:
            return None
        path = self.folder / f"{self.name}.py"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                handle, draft = tempfile.mkstemp(dir=self.folder)
                with os.fdopen(handle, "wb") as file:
                    file.write(self.source.encode())
                # Numba ties its cache to this time, which must not depend on who wrote the file first.
                os.utime(draft, (0, 0))
                os.replace(draft, path)
            os.utime(self.folder)
        except OSError:
            return None
        return path

    def load(self) -> Callable[[bool], None]:
        if not self.is_loaded:
            was_compiled = self.is_compiled
            try:
                _loaded[self.name] = self._compile(self.write())
            except Exception:
                if not self.folder:
                    raise
                # A damaged entry, or a full disk, costs only a compile.
                shutil.rmtree(self.folder, ignore_errors=True)
                _loaded[self.name] = self._compile(None)
            if self.folder and not was_compiled:
                with suppress(OSError):
                    (self.folder / "compiled").touch()
                    _trim(self.folder.parent)
        return _loaded[self.name]

    def _compile(self, path: Path | None) -> Callable[[bool], None]:
        from pseudo.engines.native import machine
        from pseudo.engines.native.machine.procedures import entry_point

        module = sys.modules[self.name] = ModuleType(self.name)
        vars(module).update(machine.namespace())
        exec(compile(self.source, str(path or self.name), "exec"), vars(module))
        return entry_point(module.run, cache=path is not None)


def _trim(root: Path) -> None:
    """Removes the programs that were used longest ago."""
    folders = sorted(root.iterdir(), key=lambda folder: folder.stat().st_mtime, reverse=True)
    size = 0
    for count, folder in enumerate(folders, 1):
        size += sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if count > 1 and (size > MOST_BYTES or count > MOST_PROGRAMS):
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    from pseudo.engines.native.thread import call_on_native_thread

    call_on_native_thread(Entry(Path(sys.argv[1]).read_text(encoding="utf-8")).load)
