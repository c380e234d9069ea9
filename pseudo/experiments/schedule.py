"""Hands out a sweep's cells to whoever is free: this process, a worker, or a cluster."""

import threading
import time
from collections.abc import Callable, Sequence

from pseudo.api.batch import Outcome

# Runs some of these cells, from the first on, for about this many seconds.
Runner = Callable[[range, float], Sequence[Outcome]]

# Waits are short, because Windows lets Ctrl-C into none.
TICK = 0.05
# A run this long is handed out alone, so that none waits behind it while a worker is idle.
_SLOW_SECONDS = 2.0


class Schedule:
    def __init__(self, gaps: list[range], record: Callable[[int, Sequence[Outcome]], None]) -> None:
        self._pending = gaps[::-1]
        self._record = record
        self._changed = threading.Condition()
        self._began = time.perf_counter()
        self.total = self.left = sum(map(len, gaps))
        self.is_closed = False
        self.error: BaseException | None = None
        self.contributors = 0

    def work(self, run: Runner, seconds: float) -> None:
        """Runs cells until there are none left. If `run` raises, others get the cells that it had."""
        size, has_contributed = 1, False  # Until its pace is known, no one may hold many cells.
        while cells := self._take(size):
            began = time.perf_counter()
            outcomes: Sequence[Outcome] = ()
            try:
                outcomes = run(cells, seconds)
            finally:
                self._settle(cells, outcomes, is_first=not has_contributed)
            # The runner knows its own pace; the clock here counts a network's delays too.
            is_slow = len(outcomes) == 1 and time.perf_counter() - began > _SLOW_SECONDS
            size = 1 if is_slow else len(outcomes) * (4 if len(outcomes) == len(cells) else 1)
            has_contributed = True

    def _take(self, size: int) -> range | None:
        with self._changed:
            while self.left and not (self._pending or self.is_closed):
                self._changed.wait(TICK)
            if self.is_closed or not self.left:
                return None
            cells = self._pending.pop()
            if cells[size:]:
                self._pending.append(cells[size:])
            return cells[:size]

    def _settle(self, cells: range, outcomes: Sequence[Outcome], is_first: bool) -> None:
        with self._changed:
            if outcomes and not self.is_closed:
                try:
                    self._record(cells.start, outcomes)
                except BaseException as error:
                    self.close(error)
                    raise
                self.left -= len(outcomes)
                self.contributors += is_first
            if rest := cells[len(outcomes) :]:
                self._pending.append(rest)
            self._changed.notify_all()

    def restart_clock(self) -> None:
        self._began = time.perf_counter()

    def seconds_left(self) -> float:
        """Estimates from the pace so far, counting a run that is still going as if it had just ended."""
        return (time.perf_counter() - self._began) / (self.total - self.left + 1) * (self.left - 1)

    def wait(self) -> bool:
        """Waits a moment, and tells whether there is still work."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_closed or not self.left, TICK)
            return bool(self.left) and not self.is_closed

    def close(self, error: BaseException | None = None) -> None:
        """Nothing is recorded after this."""
        with self._changed:
            self.is_closed = True
            self.error = self.error or error
            self._changed.notify_all()
