"""Compiles a program into the cache in another process, so that a run in this one keeps its speed.

That process reads the program from its standard input, and ends when the input does. So it cannot outlive
this one, however this one ends.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from pseudo.engines.native.cache import CachedProgram
from pseudo.engines.native.layouts import unsupported
from pseudo.engines.native.thread import call_on_native_thread

_REFUSED = 3  # An exit status that Python itself does not use.


class Compiler:
    """Making one starts the process, and raises OSError where that cannot be done."""

    def __init__(self, cached: CachedProgram) -> None:
        self._cached = cached
        # It imports from where this process does. The current folder stays off the path (-P), since a
        # `numpy.py` among submissions must not be imported.
        self._process = subprocess.Popen(
            [sys.executable or "", "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def compile(self) -> bool:
        """Gives the process its program, and waits for it to end. False if it was stopped, or never began."""
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            pickle.dump(self._cached.source, pipe)
            pipe.flush()
            self._process.wait()
        if self._process.wait() == _REFUSED:
            raise unsupported("native.not-compiled", None)
        return self._process.returncode == 0

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


def _end_with_input() -> None:
    sys.stdin.buffer.read()
    os._exit(1)


if __name__ == "__main__":
    wanted = CachedProgram(pickle.load(sys.stdin.buffer))
    threading.Thread(target=_end_with_input, daemon=True).start()
    status = 1
    try:
        call_on_native_thread(wanted.load)
        status = 0
    except Exception:
        status = _REFUSED
    finally:
        os._exit(status)  # An ordinary exit would wait for the lock that the other thread has on the input.
