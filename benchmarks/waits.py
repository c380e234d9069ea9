"""The wait for a whole command, after an edit and with none, in units of `python -c "import numpy"`."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from benchmarks import report
from benchmarks.commands import new_shell
from benchmarks.measuring import SEED, Effort

BOX = Path(__file__).parents[1] / "tests" / "phrases" / "boxes" / "td_lambda.pseudo"
NATIVE = ("--engine", "native", "--seed", SEED)
# Each has its words, and its targets when newly edited and when unchanged.
COMMANDS: dict[str, tuple[tuple[object, ...], float | None, float | None]] = {
    "`run td_lambda --engine native`": (("run", "td_lambda", *NATIVE), 8, 3),
    "The same, of the pasted box": (("run", BOX, "env=random_walk(19)", *NATIVE), 8, 3),
    "`run ppo`, training included": (("run", "ppo", "--seed", SEED), 35, None),
    "`run td_lambda`, which stays in Python": (("run", "td_lambda", "--seed", SEED), None, None),
    "`run value_iteration`, likewise": (("run", "value_iteration"), None, None),
    **{f"`figure {name}`": (("figure", name), 20, None) for name in ("7.2", "12.6", "12.8")},
}


def timed(command: Callable[[], float]) -> tuple[float, float]:
    """Returns the wall time and the CPU time. Windows does not count the second."""
    before = os.times()
    wall = command()
    after = os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def show(effort: Effort) -> None:
    rows = []
    with new_shell() as shell:
        shell.pseudo("run", "euclid")  # It caches the grammar, as any earlier command would have.
        imports = [timed(lambda: shell.python("import numpy")) for _ in range(4 * effort.rounds)]
        unit, cpu_unit = min(wall for wall, _ in imports), min(cpu for _, cpu in imports)

        def cell(times: list[tuple[float, float]], target: float | None) -> str:
            wall, cpu = map(min, zip(*times, strict=True))
            verdict = f", ≤ {target}: {report.verdict(wall / unit <= target)}" if target else ""
            in_cpu_time = f"; {cpu / cpu_unit:.1f} of CPU" if cpu_unit else ""
            return f"{wall / unit:.1f} ({report.duration(wall)}{in_cpu_time}){verdict}"

        for name, (words, *targets) in COMMANDS.items():
            if effort.wants(name):
                edited, unchanged = [], []
                for _ in range(effort.rounds):
                    shutil.rmtree(shell.cache / "programs", ignore_errors=True)
                    for times in (edited, unchanged):
                        times.append(timed(lambda words=words: shell.pseudo(*words)))
                rows.append([name, *map(cell, (edited, unchanged), targets)])
    note = (
        f"Wall time in units of {report.duration(unit)}. A newly edited program finds no stage in the cache."
    )
    report.table("The wait for a command", note, ["Command", "Newly edited", "Unchanged"], rows)
