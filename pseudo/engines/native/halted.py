"""Describes a run that stopped early."""

from typing import NamedTuple

from pseudo.engines.native.state import Reason
from pseudo.runtime.values import Fault


class Halted(NamedTuple):
    reason: Reason
    site: int
    values: tuple[int, int]  # For an index: its position, and the array's length.
    fault: Fault | None  # Of an `error` line or a helper, if any.
    by_user: bool

    @property
    def is_limit(self) -> bool:
        return self.reason >= Reason.OVERFLOW

    @property
    def is_stop(self) -> bool:
        return self.reason is Reason.STOPPED
