"""Runs a program for the course, and records how it behaves."""

import math
import re
from typing import NamedTuple

from pseudo.api.inputs import Typed
from pseudo.api.script import Script
from pseudo.diagnostics import Diagnostic, PseudoError, fault, nearest
from pseudo.source import Source
from pseudo.teaching.course.lesson import Trial

TIME_LIMIT = 2.0
MOST_LINES = 1000
SEED = 2
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)")


class Behaviour(NamedTuple):
    lines: tuple[str, ...] = ()
    fault: Diagnostic | None = None
    endless: bool = False

    def is_like(self, other: "Behaviour") -> bool:
        if self.fault and other.fault:
            return _without_names(self.fault.title) == _without_names(other.fault.title)
        if self.fault or other.fault:
            return False
        return _agree("\n".join(self.lines), "\n".join(other.lines))


def _without_names(title: str) -> str:
    return re.sub(r"`[^`]*`|\S+(?=\[)", "", title)


def _agree(first: str, second: str) -> bool:
    """Names ignore case, and numbers may differ by rounding, as sums may be done in another order."""
    ours, theirs = _NUMBER.split(first.lower()), _NUMBER.split(second.lower())
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-10, abs_tol=1e-12)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def unread_inputs(script: Script, trial: Trial) -> list[str]:
    def is_read(name: str) -> bool:
        try:
            return bool(script.inputs.spelling(name))
        except PseudoError:
            return False

    return [name for name in trial.inputs if not is_read(name)]


def run_trial(script: Script, trial: Trial, in_place: bool = False) -> Behaviour:
    """A call is judged by its value alone, so a learner may print while working it out."""
    lines: list[str] = []
    flood = fault(f"the program printed more than {MOST_LINES} lines")

    def collect(line: str) -> None:
        if len(lines) >= MOST_LINES:
            raise flood
        if not trial.call:
            lines.append(line)

    unread = unread_inputs(script, trial)
    inputs = {name: Typed(value) for name, value in trial.inputs.items() if name not in unread}
    try:
        result = script.run(
            inputs, seed=SEED, engine="python", call=trial.call, time_limit=TIME_LIMIT, output=collect
        )
    except PseudoError as error:
        first = _for_learner(error.diagnostics[0], trial)
        return Behaviour(tuple(lines), first, error is flood or "its time limit" in first.title)
    if trial.call:
        wanted = [name for name in result if (name != "result") == in_place]
        return Behaviour(tuple(result.text(name) for name in wanted[:1]))
    if result.is_wanted:
        lines += [f"{name} = {result.text(name)}" for name in result]
    return Behaviour(tuple(lines))


def _for_learner(problem: Diagnostic, trial: Trial) -> Diagnostic:
    """A learner has no command line, and the compiler knows nothing of the inputs that go unread."""
    fix, offers_input, _ = problem.fix.partition(", or give it on the command line")
    guess = offers_input and problem.span and nearest(problem.span.text, trial.inputs)
    return problem._replace(fix=f"did you mean {guess}?" if guess else fix)


def run_example(text: str) -> Behaviour:
    try:
        return run_trial(Script(Source(text, "example")), Trial({}))
    except PseudoError as error:
        return Behaviour(fault=error.diagnostics[0])
