"""A *host* is a Python object that a program takes as an input, and reaches only through listed members."""

from abc import ABC, abstractmethod

from pseudo.core.kinds import HostKind


class Host(ABC):
    """Its own attributes have a prefix, since the members that a program sees are attributes too."""

    pseudo_kind: HostKind
    pseudo_file: str  # The shipped file that wraps it, so that it looks like any other input.

    @abstractmethod
    def begin_run(self, seed: int) -> None:
        """Takes the seed of the run that is about to start, so that the run can be repeated."""
