"""A box as it would be pasted, beside the same algorithm as release 0.1 shipped it, with no phrases."""

import os
import resource
import warnings
from functools import partial
from pathlib import Path

import pseudo
from benchmarks import report
from benchmarks.commands import Shell, new_shell
from benchmarks.measuring import SEED, Effort, compare

TESTS = Path(__file__).parents[1] / "tests"
TARGET = 1.2
# The inputs, and the episodes that take each engine about half a second.
CASES = {
    "q_learning": ({"env": "cliff", "α": 0.5, "ε": 0.1, "γ": 1}, {"python": 10_000, "native": 500_000}),
    "td_lambda": (
        {"env": "random_walk(19)", "α": 0.05, "λ": 0.8, "γ": 1},
        {"python": 1000, "native": 100_000},
    ),
}


def files(name: str) -> dict[str, Path]:
    return {
        "released": TESTS / "algorithms" / "released" / f"{name}.pseudo",
        "box": TESTS / "phrases" / "boxes" / f"{name}.pseudo",
    }


def step_times(name: str, engine: str, effort: Effort) -> dict[str, float]:
    """The two must take the same steps."""
    inputs, episodes = CASES[name]
    scripts = {label: pseudo.Script(path) for label, path in files(name).items()}

    def steps(script: pseudo.Script) -> int:
        return int(
            script.run(inputs | {"episodes": episodes[engine]}, seed=SEED, engine=engine)["steps"].sum()
        )

    count, _ = map(steps, scripts.values())  # This compiles both.
    trials = {label: partial(partial, steps, script) for label, script in scripts.items()}
    return {label: seconds / count for label, seconds in compare(name, trials, 2 * effort.rounds).items()}


def command_times(
    shell: Shell, name: str, engine: str, episodes: int, effort: Effort, is_edited: bool = False
) -> dict[str, float]:
    inputs = [f"{key}={value}" for key, value in (CASES[name][0] | {"episodes": episodes}).items()]

    def seconds(path: Path) -> float:
        comment = f"△ {os.urandom(4).hex()}\n" if is_edited else ""
        copy = shell.write(f"{path.parent.name}.pseudo", path.read_text(encoding="utf-8") + comment)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        shell.pseudo("run", copy, *inputs, "--seed", SEED, "--engine", engine)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    rounds = [{label: seconds(path) for label, path in files(name).items()} for _ in range(2 * effort.rounds)]
    return {label: min(each[label] for each in rounds) for label in files(name)}


def show(effort: Effort) -> None:
    warnings.simplefilter("ignore", pseudo.PseudoWarning)  # A box is told which phrasebook it was given.
    rows = []
    with new_shell() as shell:
        for name in filter(effort.wants, CASES):
            for engine, episodes in CASES[name][1].items():
                found = {"a step": step_times(name, engine, effort)}
                for count in (200, episodes):
                    found[f"command, {count:,} episodes"] = command_times(shell, name, engine, count, effort)
                found["command, 200 episodes, after an edit"] = command_times(
                    shell, name, engine, 200, effort, True
                )
                for what, times in found.items():
                    ratio = times["box"] / times["released"]
                    verdict = f"≤ {TARGET}×: {report.verdict(ratio <= TARGET)}"
                    durations = map(report.duration, times.values())
                    rows.append([f"`{name}`, {engine}, {what}", *durations, report.times(ratio), verdict])
    note = "Least CPU time, with warm caches. A command is a whole `pseudo run`."
    report.table("Pasted boxes", note, ["Run", "Released file", "Box", "Ratio", "Target"], rows)
