"""Says at which of its hits a breakpoint stops the run."""

from dataclasses import dataclass

from pseudo.catalogue import words
from pseudo.source import Source


@dataclass(eq=False)
class Breakpoint:
    """A *hit* is a time that the run comes to the line with the condition true, counted from its start."""

    source: Source
    line: int
    condition: str = ""
    hit: int = 0  # If this is not 0, it stops at that hit alone.
    every: int = 0  # If this is not 0, it stops at its multiples.
    hits: int = 0

    @property
    def is_counted(self) -> bool:
        """A condition is not tested while going back, unless the stops depend on the count."""
        return bool(not self.condition or self.hit or self.every)

    def stops_at_next_hit(self) -> bool:
        self.hits += 1
        return self.hits == self.hit if self.hit else self.hits % (self.every or 1) == 0

    def __str__(self) -> str:
        place = words("debugger.line", line=self.line)
        if self.condition:
            place = words("debugger.place-if", place=place, condition=self.condition)
        if self.hit:
            place = words("debugger.at-hit", place=place, count=self.hit)
        if self.every:
            place = words("debugger.every-hits", place=place, count=self.every)
        return str(place)
