"""Classic algorithms through each interface, against direct Python."""

import copy
import random
import time
from collections.abc import Callable, Sequence
from typing import Any

import pseudo
from benchmarks import report
from benchmarks.measuring import SEED, Effort, Trial, compare, exported
from benchmarks.programs import HELD_OUT, TUNING, Inputs, Program
from pseudo.api.script import Engine

DIRECT = "Direct Python"
FROM_THE_FILE = "pseudo.run"
AUTO = "load, auto"
FASTER = ("Native", "load, native", AUTO)
SMALL_CALLS = 20
LONGEST_COMPILE = 10  # Seconds.


def calling(
    function: Callable[..., Any], inputs: Inputs, reseed: Callable[[int], None] | None = None
) -> Trial:
    def trial() -> Callable[[], Any]:
        arguments = [copy.copy(value) for value in inputs.values()]
        if reseed:
            reseed(SEED)

        def call() -> Any:
            answer = function(*arguments)
            return arguments[0] if answer is None else answer

        return call

    return trial


def routes(program: Program, size: int) -> dict[str, Trial]:
    inputs = program.inputs(size)
    script, module = pseudo.Script(program.path), exported(pseudo.transpile(program.path))

    def running(engine: Engine) -> Trial:
        return lambda: lambda: script.run(inputs, seed=SEED, engine=engine)["answer"]

    def loaded(engine: Engine) -> Trial:
        return calling(getattr(pseudo.load(program.path, engine=engine, seed=SEED), program.name), inputs)

    return {
        DIRECT: calling(program.direct, program.renumber(inputs), random.seed),
        "Python engine": running("python"),
        "Exported": calling(getattr(module, program.name), inputs, getattr(module, "rng", random).seed),
        "load, python": loaded("python"),
        "Native": running("native"),
        "load, native": loaded("native"),
        AUTO: loaded("auto"),
        FROM_THE_FILE: lambda: lambda: pseudo.run(program.path, inputs, seed=SEED)["answer"],
    }


def until_native(trial: Trial) -> None:
    """Under `auto`, calls stay in Python until they have taken as long as a compile would."""
    deadline, first = time.monotonic() + LONGEST_COMPILE, None
    while time.monotonic() < deadline:
        call, began = trial(), time.monotonic()
        call()
        taken = time.monotonic() - began
        if taken < (first := first or taken) / 3:
            return


def measure(program: Program, size: int, effort: Effort, calls: int = 1) -> dict[str, float]:
    trials = {
        label: trial
        for label, trial in routes(program, size).items()
        if not (effort.quick and label.startswith("load"))
        # On a large input this is `auto`, which is timed by the wall clock with the commands.
        and (label != FROM_THE_FILE or size == program.small)
    }
    # A loaded file's random stream goes on from one call to the next.
    repeatable = "random(" not in program.path.read_text(encoding="utf-8")
    if AUTO in trials and size == program.large:
        compare(program.name, {label: trials[label] for label in (DIRECT, AUTO)}, 1)
        until_native(trials[AUTO])
        return compare(program.name, trials, effort.rounds, calls, repeatable, [] if repeatable else [AUTO])
    return compare(program.name, trials, effort.rounds, calls, repeatable)


def show_large(title: str, programs: Sequence[Program], effort: Effort) -> None:
    results = {program.name: measure(program, program.large, effort) for program in programs}
    columns = {}
    for label in list(results[programs[0].name])[1:]:
        faster = label in FASTER
        ratios = {name: (row[label] / row[DIRECT]) ** (-1 if faster else 1) for name, row in results.items()}
        foot = report.summary(ratios.values(), 20 if faster else 1.5, faster)
        columns[f"{label} ({'speed' if faster else 'time'})"] = [*map(report.times, ratios.values()), *foot]
    baseline = [*(report.duration(row[DIRECT]) for row in results.values()), "", "", ""]
    report.table(
        title,
        "Ratios to direct Python, in CPU time, once compiled. The two engines are called by `Script.run`. "
        "Taking the inputs in and handing the answer back is on the clock.",
        ["Program", DIRECT, *columns],
        zip([*results, *report.SUMMARY_ROWS], baseline, *columns.values(), strict=True),
    )


def show_small(title: str, programs: Sequence[Program], effort: Effort) -> None:
    results = {program.name: measure(program, program.small, effort, SMALL_CALLS) for program in programs}
    labels = list(results[programs[0].name])
    results[report.SUMMARY_ROWS[0]] = {
        label: report.mean(row[label] for row in results.values()) for label in labels
    }
    report.table(
        f"{title}: the cost of a call",
        "CPU time for one call with a handful of items. `pseudo.run` also checks that the file is unchanged.",
        ["Program", *labels],
        ([name, *map(report.duration, row.values())] for name, row in results.items()),
    )


def show(title: str, programs: Sequence[Program], effort: Effort) -> None:
    if wanted := [program for program in programs if effort.wants(program.name)]:
        show_large(title, wanted, effort)
        if not effort.quick:
            show_small(title, wanted, effort)


def tuning(effort: Effort) -> None:
    show("Classic algorithms, tuning set", TUNING, effort)


def held_out(effort: Effort) -> None:
    show("Classic algorithms, held-out set", HELD_OUT, effort)
