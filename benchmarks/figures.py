"""Checks and times `pseudo figure`, as whole processes.

    python benchmarks/figures.py [numbers] [speed] [scaling]

numbers  Each figure, with the book's runs, against what separate NumPy code found.
speed    Four figures with the compile cache cold and warm, against the most used code for the book.
scaling  Ten times the runs, for time and memory.
"""

import argparse
import csv
import io
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

Line = dict[float, tuple[float, float]]  # By x: y and its standard error.
Check = tuple[str, float, float, float]  # What it is, what was found, what is expected, and the tolerance.

# Seconds that the most used code for the book takes, on a machine whose tuned NumPy step takes 3.3 µs,
# and how many times faster `pseudo` is meant to be.
BASELINES = {"7.2": (183, 25), "12.6": (61, 25), "12.8": (64, 25), "12.10": (1200, 50)}
BASELINE_STEP = 3.3e-6

TOP_ROWS = [0, -14, -20, -22, -14, -18, -20, -20]
DECAYS = [f"λ = {each}" for each in (0, 0.4, 0.8, 0.9, 0.95, 1)]
LEAST_ERRORS = {
    "7.2": ([f"n = {2**k}" for k in range(7)], (0.345, 0.277, 0.264, 0.276, 0.311, 0.362, 0.415)),
    "12.3": (DECAYS, (0.367, 0.292, 0.263, 0.284, 0.321, 0.489)),
    "12.6": (DECAYS, (0.345, 0.273, 0.262, 0.290, 0.332, 0.498)),
    "12.8": (DECAYS, (0.345, 0.273, 0.255, 0.277, 0.314, 0.489)),
}
# Figure: series, x, the expected y, and that value's own standard error or rounding.
POINTS = {
    "4.1": [
        (f"row {place // 4}", place % 4, value, 1e-6) for place, value in enumerate(TOP_ROWS + TOP_ROWS[::-1])
    ],
    "4.2": [
        ("value", state, value, 0.0002) for state, value in {0: 421.414, 220: 574.948, 440: 636.99}.items()
    ]
    + [("policy", 420, 5, 0), ("policy", 20, -4, 0)],
    "4.3": [
        ("value", capital, value, 2e-7)
        for capital, value in {1: 0.002066, 25: 0.16, 50: 0.4, 51: 0.403098, 75: 0.64, 99: 0.964333}.items()
    ],
    "5.2": [
        ("policy", 100 * usable + 10 * (total - 12) + card, total < least, 0)
        for usable, row in enumerate([(17, 13, 13, 12, 12, 12, 17, 17, 17, 17), (19, *[18] * 7, 19, 19)])
        for card, least in enumerate(row)
        for total in range(max(least - 1, 12), least + 1)
    ],
    "8.2": [
        (f"n = {n}", episode, steps, steps / 100)
        for n, lengths in {0: (692, 502, 131), 5: (149, 61, 17.1), 50: (39.3, 17.6, 17)}.items()
        for episode, steps in zip((2, 3, 10), lengths, strict=True)
    ],
    # One run strays by about 0.01 from these limits.
    "9.1": [
        (method, state, value, 0.007)
        for method, ends in {
            "gradient Monte Carlo": (-0.8301, 0.8301),
            "semi-gradient TD(0)": (-0.6932, 0.7305),
            "LSTD": (-0.6932, 0.7305),
        }.items()
        for state, value in zip((1, 1000), ends, strict=True)
    ]
    + [("true values", 1, -0.92196, 2e-6)],
    "10.5": [("mean reward of the second half", 0, 2.64, 0.001)],
    "11.2": [
        (f"semi-gradient DP: w{digit}", 1000, weight, 2e-5)
        for digit, weight in zip("₁₂₃₄₅₆₇₈", [114.4337] * 6 + [6.85, 335.0012], strict=True)
    ],
    "example-5.4": [
        (kind, episodes, error, error / 100)
        for kind, errors in {"ordinary": (1.01, 0.102, 0.0102), "weighted": (0.512, 0.091, 0.0095)}.items()
        for episodes, error in zip((10, 100, 1000), errors, strict=True)
    ],
    "example-6.2": [
        (f"{method}, α = {alpha}", 100, error, 0.0005)
        for method, errors in {
            "TD": {0.05: 0.0354, 0.1: 0.0556, 0.15: 0.0706},
            "MC": {0.01: 0.0974, 0.02: 0.0822, 0.04: 0.1076},
        }.items()
        for alpha, error in errors.items()
    ],
    "6.2": [
        (method, episodes, error, 0.001)
        for method, errors in {"TD": (0.121, 0.053, 0.037), "MC": (0.175, 0.080, 0.057)}.items()
        for episodes, error in zip((10, 50, 100), errors, strict=True)
    ],
    "example-6.4": [("TD", 0, 0.75, 1e-6), ("TD", 1, 0.75, 1e-6), ("MC", 0, 0, 1e-6), ("MC", 1, 0.75, 1e-6)],
    "example-6.5": [("Sarsa: episodes ended", 8000, 160, 0.2)],
    "12.10": [
        (f"λ = {decay}", 1.2, steps, 3) for decay, steps in {0: 231, 0.68: 206, 0.92: 182, 0.96: 177}.items()
    ],
    "12.11": [("true online", 1.2, 256, 4), ("replacing", 1.2, 271, 4), ("accumulating", 0.4, 318, 4)],
}
# Figure: series, first and last episode, the expected mean, and about three standard errors of its runs.
SPANS = {
    "2.2": [
        (f"ε = {ε}: {part}", 901, 1000, value, tolerance)
        for ε, values in {0: (1.033, 0.359), 0.01: (1.308, 0.591), 0.1: (1.365, 0.796)}.items()
        for part, value, tolerance in zip(
            ("mean reward", "share of best actions"), values, (0.04, 0.03), strict=True
        )
    ],
    "2.4": [
        ("UCB, c = 2: mean reward", 901, 1000, 1.489, 0.04),
        ("UCB, c = 2: share of best actions", 901, 1000, 0.855, 0.02),
    ],
    "6.5": [
        ("Q-learning", 20, 30, 0.932, 0.005),
        ("Q-learning", 291, 300, 0.120, 0.008),
        ("Double Q-learning", 20, 30, 0.241, 0.01),
        ("Double Q-learning", 291, 300, 0.069, 0.005),
    ],
    "8.2": [("n = 0", 41, 50, 17.9, 0.6), ("n = 5", 41, 50, 16.8, 0.6), ("n = 50", 41, 50, 16.8, 0.6)],
    "example-6.5": [("Sarsa: steps per episode", 401, 500, 20.3, 0.65)],
    "example-6.6": [
        ("Sarsa", 401, 500, -26.8, 1.4),
        ("Q-learning", 401, 500, -50.1, 2),
        ("Expected Sarsa", 401, 500, -20.7, 0.8),
    ],
    "13.1": [
        ("α = 2^-12", 901, 1000, -11.74, 0.4),
        ("α = 2^-13", 901, 1000, -12.31, 0.4),
        ("α = 2^-14", 901, 1000, -14.87, 0.6),
    ],
    "13.2": [("with a baseline", 91, 110, -12.4, 0.9), ("without", 91, 110, -31.3, 4)],
}


def pseudo(*words: str, cache: str | None = None) -> tuple[float, str]:
    """The seconds that the command takes, and its output."""
    environment = os.environ | ({"PSEUDO_CACHE": cache} if cache else {})
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "pseudo", *words], capture_output=True, encoding="utf-8", env=environment
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - began, done.stdout


def checks(name: str) -> Iterator[Check]:
    lines: dict[str, Line] = {}
    for row in csv.DictReader(io.StringIO(pseudo("figure", name, "--csv", "-")[1])):
        point = float(row["y"] or "inf"), float(row["se"] or 0)
        lines.setdefault(row["series"], {})[round(float(row["x"]), 9)] = point
    for label, error in zip(*LEAST_ERRORS.get(name, ((), ())), strict=True):
        yield f"{label}, least", min(y for y, _ in lines[label].values()), error, 0.02
    for label, x, expected, error in POINTS.get(name, ()):
        yield f"{label} at {x}", lines[label][x][0], expected, 3 * math.hypot(lines[label][x][1], error)
    for label, first, last, expected, tolerance in SPANS.get(name, ()):
        found = statistics.mean(lines[label][x][0] for x in range(first, last + 1))
        yield f"{label}, {first}–{last}", found, expected, tolerance
    if name == "7.4":
        for label, arrows in {"path taken": 17, "one-step Sarsa": 1, "10-step Sarsa": 10}.items():
            yield f"{label}, arrows", len(lines[label]), arrows, 0
    if name == "12.11":
        yield "accumulating diverges at 0.6", lines["accumulating"][0.6][0] == math.inf, 1, 0


def numbers() -> int:
    misses = 0
    for name in [line.split()[0] for line in pseudo("figure")[1].splitlines()]:
        found = list(checks(name))
        assert found, f"nothing checks {name}"
        for what, value, expected, tolerance in found:
            misses += not (passes := abs(value - expected) <= tolerance)
            verdict = f"expected {expected:<7g} ± {tolerance:<8.2g} {'ok' if passes else 'MISS'}"
            print(f"{name:13}{what:36}{value:9.4g}  {verdict}", flush=True)
    return misses


def numpy_step(steps: int = 50_000) -> float:
    """Seconds for one step of TD(λ) on the 19-state walk, with every vector changed in place."""
    draw, w, z, change = random.Random(0).random, np.zeros(21), np.zeros(21), np.zeros(21)
    state, began = 10, time.perf_counter()
    for _ in range(steps):
        after = state + (1 if draw() < 0.5 else -1)
        z *= 0.8
        z[state] += 1
        np.multiply(z, 0.1 * ((after == 20) - (after == 0) + w[after] - w[state]), out=change)
        w += change
        state = after
        if state in (0, 20):
            state = 10
            z.fill(0)
    return (time.perf_counter() - began) / steps


def speed() -> int:
    """The NumPy step is timed beside each run, since a machine's pace drifts."""
    print(f"{'figure':8}{'cold s':>8}{'warm s':>8}{'step µs':>9}{'baseline s':>12}{'faster':>8}{'goal':>6}")
    misses = 0
    for name, (seconds, goal) in BASELINES.items():
        with tempfile.TemporaryDirectory() as cache:
            cold = pseudo("figure", name, cache=cache)[0]
            pairs = [(pseudo("figure", name, cache=cache)[0], numpy_step()) for _ in range(3)]
        warm, step = map(statistics.median, zip(*pairs, strict=True))
        baseline = seconds * step / BASELINE_STEP
        misses += (missed := baseline / warm < goal)
        ratios = f"{baseline / warm:7.0f}×{goal:5}× {'MISS' if missed else 'ok'}"
        print(f"{name:8}{cold:8.2f}{warm:8.2f}{step * 1e6:9.2f}{baseline:12.0f}{ratios}", flush=True)
    return misses


SWEEP = """
import sys, time, psutil, pseudo
def sweep(runs):
    grid = {"α": [0.1, 0.2, 0.3, 0.4, 0.5], "λ": [0, 0.4], "episodes": 10}
    return pseudo.sweep("td_lambda", grid, runs=runs, workers=1, engine="native", progress=watch)
def watch(done, total):
    sizes.append(psutil.Process().memory_info().rss)
    times.append(time.process_time())
sizes, times = [], []
sweep(1)
times.clear()
sweep(int(sys.argv[1]))
print(times[-1] - times[1], max(sizes))
"""


def scaling() -> int:
    """Only a number is kept of each run, with its flags: 13 bytes."""
    found = []
    for runs in (5_000, 50_000):
        done = subprocess.run([sys.executable, "-c", SWEEP, str(runs)], capture_output=True, check=True)
        seconds, size = map(float, done.stdout.split())
        found.append((seconds, size))
        print(
            f"{10 * runs:9,} runs: {seconds:6.2f} s, {seconds / runs * 1e5:.0f} µs each, {size / 1e6:.0f} MB"
        )
    ratio, growth = found[1][0] / found[0][0], (found[1][1] - found[0][1]) / 450_000
    passes = 7.5 < ratio < 12.5 and growth < 32
    print(f"{ratio:.1f} times as long, and {growth:.0f} bytes a further run: {'ok' if passes else 'MISS'}")
    return not passes


def show(effort: object) -> None:
    """The timed parts, as a section of `python -m benchmarks`."""
    print("## Figures and sweeps\n\n```")
    speed()
    scaling()
    print("```\n")


def main() -> int:
    parts = {"numbers": numbers, "speed": speed, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all by default")
    wanted = parser.parse_args().parts or list(parts)
    if set(wanted) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    return int(sum(parts[name]() for name in wanted) > 0)


if __name__ == "__main__":
    sys.exit(main())
