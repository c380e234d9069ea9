"""Looks for cliffs: ordinary things that cost far more on the Python engine than in direct Python."""

import contextlib
import io
import math
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import pseudo
from benchmarks import report
from benchmarks.measuring import Effort, Trial, compare
from benchmarks.programs.everyday import PAIRS, small_calls
from pseudo.cli.main import main as command
from pseudo.teaching.debugger.stepper import Quit, Stepper
from pseudo.teaching.debugger.watcher import WatchedScript

TARGET = 3
TOPICS = ("strings", "sets", "tables", "lists")
ENGINES = ("python", "auto", "native")
TRACE_ROWS = 100_000
TRACE_SECONDS = 2
# Each of these fills its tables in a loop. The second text makes them with `zeros` instead.
AS_ZEROS = {
    "action_values": ("for a ← 1 to k\n    Q(a) ← 0\n    N(a) ← 0", "Q ← zeros(k)\nN ← zeros(k)"),
    "action_values_by_big_operator": ("for a ← 1 to k\n    Q(a) ← 0", "Q ← zeros(k)"),
    "state_action_values": ("for s ← 1 to 48\n    for a ← 1 to 4\n        Q(s, a) ← 0", "Q ← zeros(48, 4)"),
}
SORT = """\
parameter n ← 450
A ← zeros(n)
for k ← 1 to 450
    A[k] ← (7919k) mod 1009
for j ← 2 to 450
    key ← A[j]
    i ← j − 1
    while i > 0 and A[i] > key
        A[i + 1] ← A[i]
        i ← i − 1
    A[i + 1] ← key
"""
LINE_OF_THE_SHIFT = "9"


def ready(call: Callable[..., Any], *arguments: Any) -> Trial:
    return lambda: partial(call, *arguments)


def answer_of(name: str, text: str) -> Callable[[int], Any]:
    """Compiles the program off the clock."""
    script = pseudo.Script(pseudo.Source(text, name))
    script.run({"n": 300}, engine="python")
    return lambda size: script.run({"n": size}, engine="python")["answer"]


def program_rows(effort: Effort) -> Iterator[list[str]]:
    for name, (text, baseline, size) in PAIRS.items():
        if effort.wants(name):
            run, ratios = answer_of(name, text), []
            for n in (size // 4, size):
                seconds = compare(
                    name, {"direct": ready(baseline, n), "pseudo": ready(run, n)}, effort.rounds
                )
                ratios.append(seconds["pseudo"] / seconds["direct"])
            yield [f"`{name}`", f"{size:,}", *map(report.times, ratios), report.verdict(ratios[-1] <= TARGET)]


def zeros_rows(effort: Effort) -> Iterator[list[str]]:
    for name, (loop, zeros) in AS_ZEROS.items():
        if effort.wants(name):
            text, _, size = PAIRS[name]
            texts = {"zeros": text.replace(loop, zeros), "table": text}
            trials = {label: ready(answer_of(name, each), size) for label, each in texts.items()}
            seconds = compare(name, trials, effort.rounds)
            yield [f"`{name}`", report.times(seconds["table"] / seconds["zeros"])]


def call_rows(effort: Effort) -> Iterator[list[str]]:
    source = pseudo.Source(small_calls.TEXT, "small_calls")
    libraries = {engine: pseudo.load(source, engine=engine) for engine in ENGINES}
    few, long = [5, 2, 4, 6, 1, 3, 9, 8], np.arange(1_000_000)
    calls: dict[str, tuple[str, Callable[[], tuple[Any, ...]]]] = {
        "two integers": ("euclid", lambda: (832_040, 514_229)),
        "two integers, by recursion": ("euclid_by_recursion", lambda: (832_040, 514_229)),
        "a list of 8, read": ("sum_of_squares", lambda: (few,)),
        "a list of 8, written": ("insertion_sort", lambda: (few.copy(),)),
        "a NumPy array of 8, written": ("insertion_sort", lambda: (np.array(few),)),
        "a NumPy array of a million": ("binary_search", lambda: (long, 77)),
    }
    for given, (name, arguments) in calls.items():
        if effort.wants(name):
            functions = {"direct": getattr(small_calls, name)}
            for engine, library in libraries.items():
                if engine != "native" or "million" not in given:  # Machine code needs a copy of it all.
                    functions[engine] = getattr(library, name)
                    functions[engine](*arguments())
            trials = {label: partial(with_new, each, arguments) for label, each in functions.items()}
            seconds = compare(name, trials, effort.rounds, calls=2000)
            direct = seconds.pop("direct")
            cells = {
                engine: f"{report.duration(taken)}, {report.times(taken / direct)}"
                for engine, taken in seconds.items()
            }
            yield [f"`{name}`", given, report.duration(direct), *(cells.get(each, "") for each in ENGINES)]


def with_new(function: Callable[..., Any], arguments: Callable[[], tuple[Any, ...]]) -> Callable[[], Any]:
    return partial(function, *arguments())


def traced_lines(path: Path, size: int) -> int:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        command(["trace", str(path), f"n={size}", "--rows", str(TRACE_ROWS)])
    return printed.getvalue().count("\n")


def steps_to_the_end(script: WatchedScript, condition: str) -> int:
    def pause(stepper: Stepper) -> None:
        if stepper.step > 1:
            raise Quit
        if condition:
            stepper.add_breakpoint(LINE_OF_THE_SHIFT, condition)
        stepper.forward(math.inf)

    stepper = Stepper(script, pause, print)
    stepper.run()
    return stepper.step


def debugger_rows(effort: Effort) -> Iterator[list[str]]:
    if effort.wants("trace"):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "sort.pseudo")).write_text(SORT, encoding="utf-8")
            trials = {f"{size:,}": ready(traced_lines, path, size) for size in (450, 45_000)}
            seconds = compare("trace", trials, effort.rounds, unchecked=trials)
        for size, taken in seconds.items():
            what = f"`trace` of {TRACE_ROWS:,} rows, beside an array of {size}"
            yield [
                what,
                report.duration(taken),
                f"≤ {TRACE_SECONDS} s: {report.verdict(taken <= TRACE_SECONDS)}",
            ]
    if effort.wants("breakpoint"):
        script, conditions = WatchedScript(pseudo.Source(SORT, "sort")), ("", "i < 0", "A[i] > 5000")
        trials = {condition: ready(steps_to_the_end, script, condition) for condition in conditions}
        seconds = compare("breakpoint", trials, effort.rounds)
        for condition in conditions[1:]:
            ratio = seconds[condition] / seconds[""]
            what = f"`break … if {condition}` on the busiest line, against no breakpoint"
            yield [what, report.times(ratio), f"≤ {TARGET}×: {report.verdict(ratio <= TARGET)}"]


def show(effort: Effort) -> None:
    for topic in TOPICS:
        import_module(f"benchmarks.programs.everyday.{topic}")
    within = f"≤ {TARGET}×"
    report.table(
        "Everyday programs",
        "CPU time over that of direct Python. A ratio that grows with the size is a cliff.",
        ["Program", "Size", "At a quarter of it", "At that size", within],
        program_rows(effort),
    )
    note = "CPU time over that of the same program with `zeros`."
    report.table("Tables that a loop fills", note, ["Program", "Time"], zeros_rows(effort))
    header = ["Procedure", "Given", "Direct", *(f"`{engine}`" for engine in ENGINES)]
    report.table(
        "Small calls",
        f"CPU time of one call through `load`. The target is {within}.",
        header,
        call_rows(effort),
    )
    report.table("The debugger", "CPU time.", ["What", "Measured", "Target"], debugger_rows(effort))
