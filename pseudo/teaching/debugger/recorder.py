"""Runs a watched program without pausing, and caps its steps so that an endless loop still gives a table."""

from pseudo.api.result import Result
from pseudo.diagnostics import PseudoError
from pseudo.engines.running import Stop
from pseudo.teaching.debugger.watcher import WatchedScript, Watcher

MOST_STEPS = 10_000_000


class CapReached(Stop):
    """Ends a run that has used up its steps or its rows."""


class Recorder(Watcher):
    """Runs until the program ends, fails or reaches a cap. What it has recorded by then stays."""

    def __init__(self, script: WatchedScript, everywhere: bool = False, most_steps: int = MOST_STEPS) -> None:
        super().__init__(script, everywhere)
        self.most_steps = most_steps
        self.steps = 0
        self.result: Result | None = None
        self.fault: PseudoError | None = None

    def record(self) -> None:
        try:
            self.result = self.watch()
        except PseudoError as error:
            self.fault = error
        except CapReached:
            pass

    @property
    def is_capped(self) -> bool:
        return self.result is None and self.fault is None

    def count_step(self) -> None:
        if self.steps == self.most_steps:
            raise CapReached
        self.steps += 1
