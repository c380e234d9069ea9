"""Runs a sweep on this machine. This process does its share, so starting workers never holds it up.

A worker is a fresh interpreter that imports only pseudo, so the caller needs no `__main__` guard. It ends
when its standard input does, so none outlives this process, however that ends.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from pseudo.api.batch import Batch
from pseudo.experiments.schedule import Schedule

PIECE_SECONDS = 0.1
# The work left must be worth this many seconds before a worker on each engine pays for its start.
WORTH_PYTHON, WORTH_NATIVE = 0.8, 1.2


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(batch: Batch, schedule: Schedule, workers: int | None) -> None:
    """`workers` counts this process. With None, all cores are used once that proves worth it."""
    batch.load()
    schedule.restart_clock()
    pool = _Pool(batch, schedule)
    others = (workers or core_count()) - 1
    try:
        if others and pool.can_ship():
            threading.Thread(target=pool.start, args=(others, workers is None), daemon=True).start()
        schedule.work(batch.run, PIECE_SECONDS)
    finally:
        schedule.close()
        pool.stop()


class _Pool:
    def __init__(self, batch: Batch, schedule: Schedule) -> None:
        self.batch = batch
        self.schedule = schedule
        self.processes: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._shipped = b""

    def can_ship(self) -> bool:
        """Some Python objects cannot be copied, and none can while a run is changing it."""
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            self._shipped = self.batch.shipped()
        return bool(self._shipped)

    def start(self, count: int, only_if_worth_it: bool) -> None:
        worth = WORTH_NATIVE if self.batch.native else WORTH_PYTHON
        while only_if_worth_it and self.schedule.wait() and self.schedule.seconds_left() < worth:
            pass
        # The user's folder stays off the path: a `numpy.py` among submissions must not be imported.
        script = f"import sys; sys.path[:] = {[entry for entry in sys.path if entry]!r}; "
        script += f"from {__name__} import serve; serve()"
        for _ in range(min(count, self.schedule.left - 1)):
            with self._lock, suppress(OSError):
                if self.schedule.is_closed:
                    return
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", script],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
                self.processes.append(process)
                threading.Thread(target=self._feed, args=(process,), daemon=True).start()

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        def ask(*message: Any) -> Any:
            assert process.stdin and process.stdout
            pickle.dump(message, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)

        # If a worker dies, the others take its cells.
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            ask(self._shipped)
            self.schedule.work(ask, PIECE_SECONDS)

    def stop(self) -> None:
        with self._lock:
            for process in self.processes:
                process.kill()
            for process in self.processes:
                process.wait()


def serve() -> None:
    """Runs a worker, which makes the runs that it is sent until its standard input ends."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever an environment prints is no reply.
    messages: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                messages.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def reply(value: Any) -> None:
        pickle.dump(value, replies)
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    try:
        batch = Batch.received(*messages.get())
        reply(None)
        while True:
            reply(batch.run(*messages.get()))
    finally:
        os._exit(1)
