"""Keeps the count of a run's work, for the engine of `metering.py`."""

import math
import threading
from collections.abc import Callable

from pseudo.engines.running import Stop

# Work gathers in this global of a metered module, and reaches the meter in batches.
UNPAID = "unpaid work"
# Once this share of its allowance has gone, the turns of a loop so far may stand for those to come.
_SAMPLE = 0.04
# Early turns are often the longest, so a forecast must pass the allowance by this factor.
_MARGIN = 2


class RunIsLong(Stop):
    """The work has passed the allowance, or is set to."""


class Meter:
    """Within a `with` block, it counts what metered engines do on this thread."""

    def __init__(self, allowance: float = math.inf, may_stop: Callable[[], bool] = lambda: True) -> None:
        """A long run is stopped, unless `may_stop` says otherwise. It is asked once."""
        self.may_stop = may_stop
        self.allowance = allowance
        self.spent = 0
        # For each counted loop: the work before it began, and its number of turns.
        self.loops: dict[int, tuple[int, int]] = {}

    def declare_long(self) -> None:
        self.allowance = math.inf
        if self.may_stop():
            raise RunIsLong

    def __enter__(self) -> "Meter":
        self._outer, PROBE.meter = PROBE.meter, self
        return self

    def __exit__(self, *_: object) -> None:
        PROBE.meter = self._outer


class _Probe(threading.local):
    """Metered code calls this, as `inline_payments` leaves it. Each thread has a meter of its own."""

    def __init__(self) -> None:
        self.meter = Meter()

    def spend(self, work: int) -> None:
        meter = self.meter
        meter.spent += work
        if meter.spent > meter.allowance:
            meter.declare_long()

    def prepay(self, work: int, first: int, last: int) -> int:
        """Pays for every turn of a counted loop as it begins, and hands on its last value."""
        self.spend(work * max(last - first + 1, 0))
        return last

    def last(self, loop: int, first: int, last: int) -> int:
        """Notes that a counted loop begins, and hands on its last value."""
        self.meter.loops[loop] = self.meter.spent, last - first + 1
        return last

    def turn(self, loop: int, done: int) -> int:
        """Judges a counted loop by the turns that are done, and returns the turn at which to look again."""
        meter = self.meter
        before, turns = meter.loops[loop]
        if done and meter.spent > _SAMPLE * meter.allowance:
            if (meter.spent - before) * turns > _MARGIN * meter.allowance * done:
                meter.declare_long()
        return done + 1 + done // 8


PROBE = _Probe()
