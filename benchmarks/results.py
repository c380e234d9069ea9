"""Checks the algorithms against Sutton & Barto's experiments, as separate NumPy code measured them.

    python benchmarks/results.py [--engine native] [--share 0.1] [NAME…]

A cell passes within four standard errors of its expected value: those of both means, together.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import pseudo


class Cell(NamedTuple):
    experiment: str
    algorithm: str
    setting: dict[str, Any]
    fixed: dict[str, Any]
    measure: Callable[[pseudo.Result], float]
    runs: int
    expected: float
    error: float  # The expected value's standard error, or its rounding.


def mean_of(name: str, first: int = 0) -> Callable[[pseudo.Result], float]:
    return lambda result: result[name][first:].mean()


def last_error(power: int = 1) -> Callable[[pseudo.Result], float]:
    return lambda result: result["errors"][-1] ** power


def walk() -> Iterator[Cell]:
    lookaheads, decays = (1, 2, 4, 8, 16, 32, 64), (0, 0.4, 0.8, 0.9, 0.95, 1)
    for experiment, algorithm, name, values, step_sizes, errors in [
        (
            "7.2",
            "n_step_td",
            "n",
            lookaheads,
            (0.82, 0.58, 0.38, 0.23, 0.14, 0.085, 0.05),
            (0.345, 0.277, 0.264, 0.276, 0.311, 0.362, 0.415),
        ),
        (
            "12.3",
            "offline_lambda_return",
            "λ",
            decays,
            (0.8, 0.72, 0.38, 0.24, 0.16, 0.02),
            (0.367, 0.292, 0.263, 0.284, 0.321, 0.489),
        ),
        (
            "12.6",
            "td_lambda",
            "λ",
            decays,
            (0.82, 0.7, 0.32, 0.19, 0.12, 0.015),
            (0.345, 0.273, 0.262, 0.290, 0.332, 0.498),
        ),
        (
            "12.8",
            "true_online_td_lambda",
            "λ",
            decays,
            (0.82, 0.72, 0.4, 0.27, 0.17, 0.02),
            (0.345, 0.273, 0.255, 0.277, 0.314, 0.489),
        ),
    ]:
        for value, alpha, error in zip(values, step_sizes, errors, strict=True):
            setting = {name: value, "α": alpha}
            yield Cell(
                experiment, algorithm, setting, {"episodes": 10}, mean_of("errors"), 4000, error, 0.001
            )


def blackjack() -> Iterator[Cell]:
    fixed = {"env": "blackjack(13, 2)", "target": "stick-on-20"}
    for sampling, errors in {"ordinary": (1.01, 0.102, 0.0102), "weighted": (0.512, 0.091, 0.0095)}.items():
        for episodes, error in zip((10, 100, 1000), errors, strict=True):
            setting = {"sampling": sampling, "episodes": episodes}
            yield Cell(
                "example-5.4",
                "off_policy_mc_prediction",
                setting,
                fixed,
                last_error(2),
                2000,
                error,
                error / 100,
            )


def short_walk() -> Iterator[Cell]:
    fixed = {"env": "random_walk(5, 0, 1)", "initial": 0.5}
    for algorithm, errors in {
        "td0": {0.05: 0.0354, 0.1: 0.0556, 0.15: 0.0706},
        "mc_constant_alpha": {0.01: 0.0974, 0.02: 0.0822, 0.04: 0.1076},
    }.items():
        for alpha, error in errors.items():
            yield Cell(
                "example-6.2",
                algorithm,
                {"α": alpha, "episodes": 100},
                fixed,
                last_error(),
                2000,
                error,
                0.0005,
            )
    for algorithm, by_episode in {
        "batch_td": (0.121, 0.053, 0.037),
        "batch_mc": (0.175, 0.080, 0.057),
    }.items():
        for episodes, error in zip((10, 50, 100), by_episode, strict=True):
            yield Cell("6.2", algorithm, {"episodes": episodes}, fixed, last_error(), 500, error, 0.001)


def grids() -> Iterator[Cell]:
    def episodes_by_step_8000(result: pseudo.Result) -> float:
        return float((result["steps"].cumsum() <= 8000).sum())

    windy = {"env": "windy_gridworld", "α": 0.5, "ε": 0.1}
    yield Cell("example-6.5", "sarsa", {"episodes": 250}, windy, episodes_by_step_8000, 1000, 160, 0.2)
    yield Cell("example-6.5", "sarsa", {"episodes": 500}, windy, mean_of("steps", 400), 1000, 20.3, 0.05)
    cliff = {"env": "cliff", "α": 0.5, "ε": 0.1, "episodes": 500}
    for algorithm, late in {"sarsa": -26.8, "q_learning": -50.1, "expected_sarsa": -20.7}.items():
        yield Cell("example-6.6", algorithm, {}, cliff, mean_of("returns", 400), 1000, late, 0.16)


def mountain_car() -> Iterator[Cell]:
    steps = mean_of("steps")
    for decay, expected in {0: 231, 0.68: 206, 0.92: 182, 0.96: 177}.items():
        yield Cell(
            "12.10",
            "sarsa_lambda",
            {"λ": decay, "α": 1.2 / 8},
            {"ε": 0, "episodes": 50},
            steps,
            100,
            expected,
            3,
        )
    fixed = {"λ": 0.9, "ε": 0, "episodes": 20}
    yield Cell("12.11", "true_online_sarsa_lambda", {"α": 1.2 / 8}, fixed, steps, 100, 256, 4)
    yield Cell("12.11", "sarsa_lambda", {"α": 1.2 / 8}, fixed, steps, 100, 271, 4)
    accumulating = {"trace": "accumulating", "α": 0.4 / 8}
    yield Cell("12.11", "sarsa_lambda", accumulating, fixed, steps, 100, 318, 4)

    def diverges(result: pseudo.Result) -> float:
        return float(not np.abs(result["w"]).max() < 1e3)

    yield Cell("12.11", "sarsa_lambda", accumulating | {"α": 0.6 / 8}, fixed, diverges, 20, 1, 0.05)


@cache
def script(algorithm: str) -> pseudo.Script:
    return pseudo.Script(algorithm)


def check(cell: Cell, engine: Any, share: float) -> bool:
    runs = max(round(cell.runs * share), 5)
    inputs = cell.fixed | cell.setting
    values = [
        cell.measure(script(cell.algorithm).run(inputs, seed=seed, engine=engine)) for seed in range(runs)
    ]
    mean, error = np.mean(values), np.std(values, ddof=1) / math.sqrt(runs)
    passes = bool(abs(mean - cell.expected) <= 4 * math.hypot(error, cell.error))
    setting = " ".join(f"{name}={value}" for name, value in cell.setting.items())
    found = f"{mean:8.4g} ± {error:<8.2g} expected {cell.expected:<7g}"
    print(
        f"{cell.experiment:12}{cell.algorithm:26}{setting:34}{found} {'ok' if passes else 'MISS'}", flush=True
    )
    return passes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "experiments", nargs="*", metavar="NAME", help="such as 7.2 or example-6.6; all by default"
    )
    parser.add_argument("--engine", default="native", choices=["native", "python"])
    parser.add_argument("--share", type=float, default=1, help="the share of the runs to make")
    arguments = parser.parse_args()
    cells = [*walk(), *blackjack(), *short_walk(), *grids(), *mountain_car()]
    names = list(dict.fromkeys(cell.experiment for cell in cells))
    if set(arguments.experiments) - set(names):
        parser.error(f"the experiments are {', '.join(names)}")
    wanted = [cell for cell in cells if cell.experiment in (arguments.experiments or names)]
    misses = sum(not check(cell, arguments.engine, arguments.share) for cell in wanted)
    print(f"{len(wanted) - misses} of {len(wanted)} cells pass")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
