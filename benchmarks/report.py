"""Markdown tables, and verdicts on targets."""

import math
import os
import platform
import statistics
from collections.abc import Collection, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path


def machine() -> str:
    processor = platform.processor() or platform.machine()
    if (details := Path("/proc/cpuinfo")).exists():
        models = (line for line in details.read_text().splitlines() if line.startswith("model name"))
        processor = next(models, processor).split(":")[-1].strip()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "llvmlite", "Lark"))
    system = f"{platform.system()}; {platform.python_implementation()} {platform.python_version()}"
    load = f" Load at the start: {os.getloadavg()[0]:.1f}." if hasattr(os, "getloadavg") else ""
    return f"{processor}, {os.cpu_count()} cores, {system}, {libraries}.{load}"


def table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    cells = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"## {title}\n\n{note}\n")
    for first, *rest in cells:
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
    print(flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "refused"
    unit, scale = next(
        (each for each in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * each[1] >= 1), ("ns", 1e9)
    )
    return f"{figure(seconds * scale)} {unit}"


def times(ratio: float) -> str:
    return "refused" if math.isnan(ratio) else f"{figure(ratio)}×"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def mean(ratios: Iterable[float]) -> float:
    """Geometric, of those that were not refused."""
    measured = [ratio for ratio in ratios if not math.isnan(ratio)]
    return statistics.geometric_mean(measured) if measured else math.nan


def summary(ratios: Collection[float], target: float, faster: bool = False) -> list[str]:
    """A column's foot. The mean must meet the target, and no program may be worse than twice it."""

    def shortfall(ratio: float) -> float:
        return math.inf if math.isnan(ratio) else target / ratio if faster else ratio / target

    average, worst = mean(ratios), max(ratios, key=shortfall)
    return [
        times(average),
        f"{'≥' if faster else '≤'} {target:g}×: {verdict(shortfall(average) <= 1)}",
        f"{f'≥ {target / 2:g}' if faster else f'≤ {target * 2:g}'}×: {verdict(shortfall(worst) <= 2)}",
    ]


SUMMARY_ROWS = ["**Geometric mean**", "Target for the mean", "Target for each"]
