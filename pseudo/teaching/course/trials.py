"""Runs a program for the course, and records how it behaves."""

import math
import re
import warnings
from typing import NamedTuple

from pseudo.analysis.rules import without_command_line
from pseudo.api.inputs import Typed
from pseudo.api.script import Script
from pseudo.catalogue import Words
from pseudo.diagnostics import Diagnostic, PseudoError, PseudoWarning, did_you_mean, fault, nearest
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
    notices: tuple[Diagnostic, ...] = ()

    def is_like(self, other: "Behaviour") -> bool:
        if self.fault and other.fault:
            return _gist(self.fault) == _gist(other.fault)
        if self.fault or other.fault:
            return False
        return _agree("\n".join(self.lines), "\n".join(other.lines))


def _gist(part: object) -> object:
    """Reduces a fault to its codes and its numbers, unless the fault lies in a name itself."""
    if isinstance(part, Diagnostic) and part.code.startswith("names."):
        return part.code, part.arguments
    if isinstance(part, Diagnostic | Words):
        return part.code, {slot: _gist(value) for slot, value in part.arguments.items()}
    return re.findall(r"(?<!\w)-?\d+", part) if isinstance(part, str) else part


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
    """Warnings and notes are kept for later, since the learner never sees most of the programs tried."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", PseudoWarning)
        behaviour = _run(script, trial, in_place)
    notices = (each.message.diagnostic for each in caught if isinstance(each.message, PseudoWarning))
    return behaviour._replace(notices=tuple(notices))


def _run(script: Script, trial: Trial, in_place: bool) -> Behaviour:
    """A call is judged by its value alone, so a learner may print while working it out."""
    lines: list[str] = []
    flood = fault("course.too-much-output", most=MOST_LINES)

    def collect(line: str) -> None:
        if len(lines) >= MOST_LINES:
            raise flood
        if not trial.call:
            lines.append(line)

    unread = unread_inputs(script, trial)
    inputs = {name: Typed(value) for name, value in trial.inputs.items() if name not in unread}
    try:
        result = script.run(
            inputs,
            seed=SEED,
            engine="python",
            call=trial.call,
            time_limit=TIME_LIMIT,
            output=collect,
            input_lines=(),
        )
    except PseudoError as error:
        first = _for_learner(error.diagnostics[0], trial)
        return Behaviour(tuple(lines), first, error is flood or first.code == "run.time-limit")
    if trial.call:
        wanted = [name for name in result if (name != "result") == in_place]
        return Behaviour(tuple(result.text(name) for name in wanted[:1]))
    if result.is_wanted:
        lines += [f"{name} = {result.text(name)}" for name in result]
    return Behaviour(tuple(lines))


def _for_learner(problem: Diagnostic, trial: Trial) -> Diagnostic:
    """A learner has no command line, and the compiler knows nothing of the inputs that go unread."""
    if problem.code != "names.no-value-or-input":
        return problem
    guess = nearest(str(problem.arguments["name"]), trial.inputs)
    return without_command_line(problem).amended(fix=did_you_mean(guess))


def run_example(text: str) -> Behaviour:
    try:
        return run_trial(Script(Source(text, "example")), Trial({}))
    except PseudoError as error:
        return Behaviour(fault=error.diagnostics[0])
