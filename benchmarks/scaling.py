"""What must not grow: a step's time with the number of weights, and memory with the number of steps."""

import importlib.util
import subprocess
import sys
import timeit
from functools import partial
from time import process_time

import pseudo
from benchmarks import report
from benchmarks.measuring import SEED, Effort, check_same

TILES = (4, 30, 100)
# A child's peak counts its parent's memory too, so a small process stands between.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
COUNT_STEPS = """
import sys, pseudo
algorithm, env, episodes, engine = sys.argv[1:]
print(pseudo.run(algorithm, {"env": env, "episodes": int(episodes)}, seed=1, engine=engine)["steps"].sum())
"""
# The native engine keeps its first million draws, so its shorter runs go past those.
LONG_RUNS = [
    ("td_lambda", "mountain_car", "python", 1),
    ("td_lambda", "mountain_car", "native", 250),
    ("n_step_td", "random_walk(201)", "python", 4),
    ("n_step_td", "random_walk(201)", "native", 200),
]


def show_weights(effort: Effort) -> None:
    script, rows = pseudo.Script("gradient_mc"), []
    for tiles in TILES:
        inputs = {"env": "mountain_car", "features": f"tile_coding(8, {tiles})"}
        runs = {
            engine: partial(script.run, {**inputs, "episodes": episodes}, seed=SEED, engine=engine)
            for engine, episodes in (("python", 2), ("native", 20))
        }
        weights = runs["python"]()["w"]
        check_same("gradient_mc (native)", runs["python"](engine="native")["w"], weights)
        steps = [run()["steps"].sum() for run in runs.values()]
        seconds = [
            min(timeit.repeat(run, timer=process_time, repeat=effort.rounds, number=1))
            for run in runs.values()
        ]
        rows.append((len(weights), *(each / count for each, count in zip(seconds, steps, strict=True))))
    growth = [last / first for first, last in zip(rows[0], rows[-1], strict=True)]
    report.table(
        "A step with tile coding",
        "CPU time for a step of `gradient_mc` on the mountain car, with 8 tilings.",
        ["Weights", "Python engine", "Native"],
        [
            *([f"{size:,}", *map(report.duration, seconds)] for size, *seconds in rows),
            [f"Growth, for {report.times(growth[0])}", *map(report.times, growth[1:])],
            ["Target", *(f"≤ 1.5×: {report.verdict(each <= 1.5)}" for each in growth[1:])],
        ],
    )


def steps_and_peak(algorithm: str, env: str, engine: str, episodes: int) -> list[int]:
    run = [sys.executable, "-c", COUNT_STEPS, algorithm, env, str(episodes), engine]
    return [
        int(line) for line in subprocess.check_output([sys.executable, "-c", PEAK_OF_CHILD, *run]).split()
    ]


def show_memory() -> None:
    if not importlib.util.find_spec("resource"):
        print("Peak memory is skipped: this system does not report it.\n")
        return
    rows = []
    for algorithm, env, engine, episodes in LONG_RUNS:
        steps_and_peak(algorithm, env, engine, 1)  # Compiling would set the peak.
        short, long = (steps_and_peak(algorithm, env, engine, count) for count in (episodes, 10 * episodes))
        figures = [text for steps, peak in (short, long) for text in (f"{steps:,}", f"{peak / 1e6:.1f} MB")]
        rows.append(
            [f"`{algorithm} env={env}`", engine, *figures, report.verdict(abs(long[1] - short[1]) <= 2e6)]
        )
    header = ["Run", "Engine", "Steps", "Peak", "Steps", "Peak", "Within 2 MB"]
    report.table("Memory", "The peak resident size of a whole process.", header, rows)


def show(effort: Effort) -> None:
    if effort.wants("weights"):
        show_weights(effort)
    if effort.wants("memory") and not effort.quick:
        show_memory()
