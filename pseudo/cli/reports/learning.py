"""Reads the results of a learning or planning algorithm, by the names that the shipped ones use."""

import math
from collections.abc import Callable
from typing import Any

from pseudo.api.result import Result

# Values this many times the size of any that the run gives reason for have exploded.
EXPLOSION = 100
# Action values that differ by less than this share of their size differ only by rounding.
ROUNDING = 1e-12


def numbers(value: Any) -> list[float] | None:
    """Returns `value` as reals if it is an array of numbers, and otherwise None."""
    if isinstance(value, list) and all(type(entry) in (int, float) for entry in value):
        return [
            float(entry) if not abs(entry) > 1e308 else math.inf * (1 if entry > 0 else -1) for entry in value
        ]
    return None


def _table(value: Any) -> list[list[float]] | None:
    rows = [numbers(row) or [] for row in value] if isinstance(value, list) else [[]]
    return rows if all(row and len(row) == len(rows[0]) for row in rows) else None


def _marks(value: Any) -> list[list[bool]] | None:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return None
    return value if all(isinstance(entry, bool) for row in value for entry in row) else None


def _strings(value: Any) -> list[str] | None:
    return value if isinstance(value, list) and all(isinstance(entry, str) for entry in value) else None


def as_lists(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    is_nested = isinstance(value, list) and value and hasattr(value[0], "tolist")
    return [as_lists(row) for row in value] if is_nested else value


class Learning:
    """Sorts a run's results by their meaning.

    A result that lacks the shape its name suggests is left among the `others`.
    """

    def __init__(self, result: Result) -> None:
        self.result = result
        self.others = {name: as_lists(result.plain(name)) for name in result}
        self.v: list[float] = self._take("V", numbers)
        self.q: list[list[float]] = self._take("Q", _table, len(self.v))
        self.states = len(self.v or self.q)
        # What each state is worth, by whichever estimate there is.
        self.values = self.v or [max(row) for row in self.q]
        self.true_v: list[float] = self._take("true_V", numbers, self.states or -1)
        self.policy: list[float] = self._take("policy", numbers, self.states or -1)
        self.ties: list[list[bool]] = self._take("ties", _marks, len(self.policy) or -1)
        self.returns: list[float] = self._take("returns", numbers)
        self.steps: list[float] = self._take("steps", numbers)
        self.errors: list[float] = self._take("errors", numbers)
        self.map: list[str] = self._take("map", _strings)
        self.arrows: list[str] = self._take("arrows", _strings)
        is_count = type(self.others.get("cut_off")) is int
        self.cut_off: int | None = self.others.pop("cut_off") if is_count else None
        self.episodes = len(self.returns or self.steps or self.errors)

    @property
    def applies(self) -> bool:
        """Tells whether the run gets a report.

        One name alone may mean anything: V is also a graph's vertices.
        """
        known = [name for name in self.result if name not in self.others]
        return len(known) > 1 and bool(self.states or self.returns)

    def first_index(self, dimension: int = 0) -> int:
        """Returns the number of the first state, or with `dimension` 1 of the first action."""
        firsts = self.result.first_indices("V" if self.v and not dimension else "Q")
        return firsts[dimension] if dimension < len(firsts) else 0

    def best_actions(self, state: int) -> list[float]:
        """Returns the policy's action, and then those that tie with it. `state` counts from 0."""
        chosen = self.policy[state]
        tied: list[int] = []
        if self.ties:
            first = self._first_action("ties")
            tied = [action for action, is_tied in enumerate(self.ties[state], first) if is_tied]
        elif self.q:
            best = max(self.q[state])
            tied = [
                action
                for action, value in enumerate(self.q[state], self._first_action("Q"))
                if math.isclose(value, best, rel_tol=ROUNDING)
            ]
        # A program's policy need not be greedy, and then nothing is known to tie with it.
        return [chosen, *(action for action in tied if action != chosen)] if chosen in tied else [chosen]

    def _first_action(self, name: str) -> int:
        firsts = self.result.first_indices(name)
        return firsts[1] if len(firsts) > 1 else 0

    @property
    def rms_error(self) -> float | None:
        if self.errors or not self.true_v:
            return self.errors[-1] if self.errors else None
        gaps = [value - true for value, true in zip(self.values, self.true_v, strict=True)]
        return math.hypot(*gaps) / math.sqrt(len(gaps))

    def warnings(self) -> list[str]:
        return [warning for warning in (self._divergence(), self._idleness(), self._cut_offs()) if warning]

    def _divergence(self) -> str:
        estimates = {"V": self.v, "Q": [entry for row in self.q for entry in row]}
        weights = {name: _flat(value) for name, value in self.others.items() if name in ("w", "θ")}
        advice = " Try a smaller α." if "α" in self.result.inputs else ""
        for name, entries in (estimates | weights).items():
            if lost := sum(not math.isfinite(entry) for entry in entries):
                return (
                    f"The run diverged: {name} is ∞ or NaN in {lost:,} of {len(entries):,} entries.{advice}"
                )
        if not (self.true_v or self.returns):
            return ""
        reason = max(map(abs, self.true_v)) if self.true_v else sum(map(abs, self.returns))
        initial = numbers([self.result.inputs.get("initial", 0)]) or [0]
        bound = EXPLOSION * max(1, reason, abs(initial[0]))
        # Weights have the scale of their features, which is not known here.
        for name, entries in (estimates if self.states else weights).items():
            if (peak := max(entries, key=abs, default=0)) and abs(peak) > bound * (
                1 if self.states else 1000
            ):
                return f"The run diverged: {name} has grown to {peak:.3g}.{advice}"
        return ""

    def _idleness(self) -> str:
        """The likely cause is silent: `Q ← Q + …` in a procedure leaves its caller's Q as it was."""
        if not (self.states and any(self.returns)) or any(self.v) or any(map(any, self.q)):
            return ""
        name = "V" if self.v else "Q"
        return (
            f"{name} is still 0 everywhere, though there were rewards. "
            f"If a procedure assigns `{name} ← …`, it must return {name} for its caller to see that."
        )

    def _cut_offs(self) -> str:
        if not self.cut_off:
            return ""
        limit = numbers([self.result.inputs.get("limit")]) or self.steps
        count = f"{self.cut_off:,} of {self.episodes:,}" if self.episodes else f"{self.cut_off:,}"
        where = f" at limit = {max(limit):.0f} steps" if limit else ""
        return f"{count} episodes {'was' if self.cut_off == 1 else 'were'} cut off{where}."

    def _take(self, name: str, read: Callable[[Any], list[Any] | None], length: int = 0) -> list[Any]:
        entries = read(self.others.get(name))
        if entries is None or (entries and length and len(entries) != length):
            return []
        del self.others[name]
        return entries


def _flat(value: Any) -> list[float]:
    return numbers(value) or [entry for row in _table(value) or [] for entry in row]
