"""Checks the algorithms against Sutton & Barto's experiments, as separate NumPy code measured them.

    python benchmarks/results.py [--engine native] [--share 0.1] [--algorithm NAME=FILE] [NAME…]

A cell passes within four standard errors of its expected value: those of both means, together.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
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
    what: str = ""  # Where several cells measure the same runs.


def mean_of(name: str, first: int = 0, last: int | None = None) -> Callable[[pseudo.Result], float]:
    return lambda result: result[name][first:last].mean()


def entry(name: str, place: int) -> Callable[[pseudo.Result], float]:
    return lambda result: float(np.asarray(result[name])[place])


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


def bandits() -> Iterator[Cell]:
    for experiment, setting, expected in [
        ("2.2", {"ε": 0}, (1.033, 0.359)),
        ("2.2", {"ε": 0.01}, (1.308, 0.591)),
        ("2.2", {"ε": 0.1}, (1.365, 0.796)),
        ("2.4", {"c": 2}, (1.489, 0.855)),
    ]:
        for name, value in zip(("rewards", "optimal"), expected, strict=True):
            late = mean_of(name, 900)
            yield Cell(experiment, "bandit", setting, {"steps": 1000}, late, 4000, value, 0.003, name)


def exact(
    experiment: str, algorithm: str, fixed: dict[str, Any], name: str, values: dict[int, float], digits: int
) -> Iterator[Cell]:
    """`values` are by their place in the result `name`, from 0, and are rounded to so many digits."""
    for place, value in values.items():
        error = 10.0**-digits / 4
        yield Cell(experiment, algorithm, {}, fixed, entry(name, place), 1, value, error, f"{name}[{place}]")


def planning() -> Iterator[Cell]:
    rental = ("4.2", "policy_iteration", {"env": "car_rental", "γ": 0.9})
    yield from exact(*rental, "V", {0: 421.414, 220: 574.948, 440: 636.990}, 3)
    yield from exact(*rental, "policy", {420: 5 + 5, 20: 5 - 4}, 3)  # Action 5 moves no car.
    chances = {1: 0.002066, 25: 0.16, 50: 0.4, 51: 0.403098, 75: 0.64, 99: 0.964333}
    yield from exact("4.3", "value_iteration", {"env": "gambler"}, "V", chances, 6)
    weights = dict(enumerate([114.4337] * 6 + [6.85, 335.0012]))
    baird = {"env": "baird", "sweeps": 1000, "α": 0.01, "γ": 0.99}
    yield from exact("11.2", "semi_gradient_dp", baird, "w", weights, 4)


def exploring_starts() -> Iterator[Cell]:
    """The two hands that nearly tie are left out: hard 12 against 4, and hard 16 against 10."""
    least_sticks = np.array([[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19, *[18] * 7, 19, 19]])
    hits = np.arange(12, 22)[None, :, None] < least_sticks[:, None, :]

    def wrong_actions(result: pseudo.Result) -> float:
        is_wrong = np.asarray(result["policy"]).reshape(2, 10, 10) != hits
        is_wrong[0, 0, 3] = is_wrong[0, 4, 9] = False
        return float(is_wrong.sum())

    fixed = {"env": "blackjack", "episodes": 10_000_000}
    yield Cell("5.2", "mc_exploring_starts", {}, fixed, wrong_actions, 1, 0, 0, "wrong actions")


def tables() -> Iterator[Cell]:
    fixed = {"env": "maximization_bias", "α": 0.1, "ε": 0.1, "episodes": 300}
    for algorithm, shares in {"q_learning": (0.932, 0.120), "double_q_learning": (0.241, 0.069)}.items():
        for (first, last), share in zip(((20, 30), (291, 300)), shares, strict=True):
            steps = mean_of("steps", first - 1, last)  # Going left takes a second step.
            yield Cell("6.5", algorithm, {}, fixed, steps, 10_000, 1 + share, 0.001, f"steps {first}–{last}")
    fixed = {"env": "dyna_maze", "α": 0.1, "ε": 0.1, "γ": 0.95, "episodes": 50}
    for n, lengths in {
        0: (692, 502, 131, 17.9),
        5: (149, 61, 17.1, 16.8),
        50: (39.3, 17.6, 17, 16.8),
    }.items():
        for (first, last), length in zip(((2, 2), (3, 3), (10, 10), (41, 50)), lengths, strict=True):
            steps = mean_of("steps", first - 1, last)
            yield Cell("8.2", "dyna_q", {"n": n}, fixed, steps, 1000, length, length / 100, f"{first}–{last}")


def approximation() -> Iterator[Cell]:
    """Figure 9.1's values are limits, from which a constant step size keeps a run by about 0.002.

    After the book's 100,000 episodes, gradient Monte Carlo is still 0.006 short of them.
    """
    fixed = {"env": "long_walk", "features": "state_aggregation(10)", "episodes": 100_000}
    for algorithm, setting, ends in [
        ("gradient_mc", {"α": 2e-5, "episodes": 200_000}, (-0.8301, 0.8301)),
        ("semi_gradient_td0", {"α": 2e-4}, (-0.6932, 0.7305)),
        ("lstd", {}, (-0.6932, 0.7305)),
    ]:
        for place, value in zip((0, 999), ends, strict=True):
            yield Cell("9.1", algorithm, setting, fixed, entry("V", place), 5, value, 0.002, f"V[{place}]")

    def late_reward(result: pseudo.Result) -> float:
        return float(np.array_split(np.asarray(result["rewards"]), 2)[1].mean())

    queue = {"env": "access_control", "α": 0.01, "β": 0.01, "ε": 0.1, "steps": 2_000_000}
    yield Cell("10.5", "differential_sarsa", {}, queue, late_reward, 10, 2.640, 0.001)


def all_cells() -> list[Cell]:
    parts = (bandits, planning, blackjack, exploring_starts, short_walk, grids, tables, walk, approximation)
    return [cell for part in (*parts, mountain_car) for cell in part()]


@cache
def script(algorithm: str) -> pseudo.Script:
    return pseudo.Script(algorithm)


def misses_among(cells: list[Cell], engine: Any, share: float, files: dict[str, str]) -> int:
    """The cells measure the same runs. `files` stand in for shipped algorithms, by name."""
    first = cells[0]
    runs = max(round(first.runs * share), min(first.runs, 5))
    program = script(files.get(first.algorithm, first.algorithm))
    results = (program.run(first.fixed | first.setting, seed=seed, engine=engine) for seed in range(runs))
    values = np.array([[cell.measure(result) for cell in cells] for result in results])
    return sum(not check(cell, each) for cell, each in zip(cells, values.T, strict=True))


def check(cell: Cell, values: np.ndarray) -> bool:
    mean, error = values.mean(), values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else 0
    passes = bool(abs(mean - cell.expected) <= 4 * math.hypot(error, cell.error))
    setting = " ".join([*(f"{name}={value}" for name, value in cell.setting.items()), cell.what])
    found = f"{mean:10.7g} ± {error:<8.2g} expected {cell.expected:<8.7g}"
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
    parser.add_argument(
        "--algorithm",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="check FILE, such as a pasted box, against NAME's cells alone",
    )
    arguments = parser.parse_args()
    files = dict(each.split("=", 1) for each in arguments.algorithm)
    cells = [cell for cell in all_cells() if cell.algorithm in files or not files]
    names = list(dict.fromkeys(cell.experiment for cell in cells))
    if set(arguments.experiments) - set(names):
        parser.error(f"the experiments are {', '.join(names)}")
    wanted = [cell for cell in cells if cell.experiment in (arguments.experiments or names)]
    groups = groupby(wanted, lambda cell: (cell.algorithm, cell.fixed | cell.setting, cell.runs))
    misses = sum(misses_among(list(same), arguments.engine, arguments.share, files) for _, same in groups)
    print(f"{len(wanted) - misses} of {len(wanted)} cells pass")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
