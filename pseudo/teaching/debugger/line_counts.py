"""Counts how often each line runs, for `pseudo trace --count`."""

from collections import Counter
from typing import Any

from pseudo.lowering.probes import Line
from pseudo.syntax import nodes
from pseudo.teaching.debugger.recorder import MOST_STEPS, Recorder
from pseudo.teaching.debugger.watcher import WatchedScript


class LineCounter(Recorder):
    """Counts as a textbook's cost analysis does: a loop's header runs once more than its body."""

    def __init__(self, script: WatchedScript, most_steps: int = MOST_STEPS) -> None:
        super().__init__(script, most_steps=most_steps)
        self._visits = [0] * len(self.linker.sites)
        self._latest: list[int | None] = []  # This has the last line run by each open call.

    def line(self, site: int) -> None:
        self.count_step()
        self._visits[site] += 1
        self._latest[-1] = site

    def resumes(self, site: int) -> None:
        last = self._latest[-1]
        if last is None or self.lines[last].statement is not self.lines[site].statement:
            self.line(site)

    def enter(self, site: int) -> None:
        self._visits[site] += 1
        self._latest.append(None)

    def leave(self, value: Any) -> Any:
        self._latest.pop()
        return value

    def counts(self) -> dict[int, int]:
        """Returns each line's count.

        A procedure's header counts its calls, and a shared line its busiest statement.
        """
        times = Counter(dict.fromkeys((each.span for each in self.script.file.written_procedures), 0))
        for number, (node, function) in enumerate(self.linker.sites):
            if not self.shows(function):
                continue
            if isinstance(node, Line) and not _is_formula(function.procedure):
                times[node.span] += self._visits[number]
            elif node is None and function.procedure:
                times[function.span] += self._visits[number]
        counts: dict[int, int] = {}
        for span, count in times.items():
            counts[span.line] = max(count, counts.get(span.line, 0))
        return counts


def _is_formula(procedure: nodes.Procedure | None) -> bool:
    """The one line of `f(x) ≐ …` is counted as a header."""
    return procedure is not None and procedure.keyword == "≐"
