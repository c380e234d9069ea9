"""Whole processes, through the command line, by the wall clock."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks import report
from benchmarks.measuring import SEED, Disagreement, Effort
from benchmarks.programs import TUNING

# Episodes of `td_lambda`. The Python engine would take most of a minute over the long run.
RUNS = {"Short": 100, "Medium": 5000, "Long": 200_000}


class Shell:
    """Runs commands in a folder of its own, with a cache of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = folder / "cache"
        self.command = shutil.which("pseudo", path=sysconfig.get_path("scripts"))
        self.environment = {**os.environ, "PSEUDO_CACHE": str(self.cache), "PYTHONUTF8": "1"}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        self.output = ""

    def time(self, *command: object) -> float:
        began = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        seconds = time.perf_counter() - began
        if done.returncode:
            raise Disagreement(f"{' '.join(done.args)} failed:\n{done.stderr}")
        self.output = done.stdout
        return seconds

    def pseudo(self, *words: object) -> float:
        return self.time(self.command, *words)

    def python(self, code: str) -> float:
        return self.time(sys.executable, "-c", code)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def expect(self, text: str) -> None:
        if text not in self.output:
            raise Disagreement(f"expected {text!r} in:\n{self.output}")


@contextmanager
def new_shell() -> Iterator[Shell]:
    with tempfile.TemporaryDirectory() as folder:
        yield Shell(Path(folder))


def show_start(shell: Shell, effort: Effort) -> None:
    bare, line = [], []
    for edit in range(5 * effort.rounds):
        bare.append(shell.python("pass"))
        line.append(shell.pseudo("run", shell.write("line.pseudo", f"print {edit} + 1000\n")))
        shell.expect(str(edit + 1000))
    ratio = min(line) / min(bare)

    def row(name: str, seconds: float, baseline: str, base: float, target: str = "") -> list[str]:
        return [
            name,
            report.duration(seconds),
            f"`python -c {baseline}`",
            report.duration(base),
            report.times(seconds / base),
            target,
        ]

    report.table(
        "Starting up",
        "Wall time of a whole process.",
        ["Command", "Time", "Baseline", "Time", "Ratio", "Target"],
        [
            row(
                "A newly edited one-line program",
                min(line),
                "pass",
                min(bare),
                f"≤ 12×: {report.verdict(ratio <= 12)}",
            ),
            row("The same, first ever run", line[0], "pass", min(bare)),
        ],
    )


def show_auto(shell: Shell, effort: Effort) -> None:
    outcomes: dict[int, str] = {}

    def run(engine: str, episodes: int, cold: bool = False) -> float:
        if cold:
            shutil.rmtree(shell.cache / "programs", ignore_errors=True)
        seconds = shell.pseudo("run", "td_lambda", f"episodes={episodes}", "--seed", SEED, "--engine", engine)
        shell.expect(outcomes.setdefault(episodes, shell.output[shell.output.index("RMS error after") :]))
        return seconds

    rows = []
    shell.pseudo("check", "td_lambda")  # Caches the shipped files, which every engine needs.
    for name, episodes in RUNS.items():
        python = [] if name == "Long" else [run("python", episodes)]
        for cold in (False,) if effort.quick else (True, False):
            if effort.quick:
                run("native", 1)
            auto, native = run("auto", episodes, cold), run("native", episodes, cold)
            allowed = 1.5 * min([native, *python]) + 1
            rows.append(
                [
                    f"{name} ({episodes:,} episodes), {'cold' if cold else 'warm'}",
                    report.duration(python[0]) if python else "not run",
                    *map(report.duration, (native, auto)),
                    f"≤ {report.duration(allowed)}: {report.verdict(auto <= allowed)}",
                ]
            )
    note = "Wall time of `pseudo run td_lambda`. `auto` may take 1.5× the better engine's time, and a second."
    report.table("Choosing an engine", note, ["Run", "Python", "Native", "Auto", "Target"], rows)


def long_program(lines: int) -> tuple[str, str]:
    """Renamed copies of the tuning programs' procedures, and of their direct Python."""
    ours, python = "", ""
    for copy in count():
        program = TUNING[copy % len(TUNING)]
        # Between the inputs and the main program.
        text = "\n\n".join(program.path.read_text(encoding="utf-8").split("\n\n")[1:-1])
        names = re.findall(r"^(?:procedure |function )?([\w-]+)\(", text, re.MULTILINE)
        ours += re.sub(rf"\b({'|'.join(names)})\b", rf"\1-Copy{copy}", text) + "\n\n"
        python += program.path.with_suffix(".py").read_text(encoding="utf-8")
        if ours.count("\n") >= lines:
            break
    return ours, python


def show_tools(shell: Shell, effort: Effort) -> None:
    rows = []

    def measure(name: str, words: list[str], baseline: list[str], rounds: int) -> None:
        ours = min(shell.pseudo(*words) for _ in range(rounds))
        python = min(shell.time(sys.executable, "-m", *baseline) for _ in range(rounds))
        figures = [report.duration(ours), f"`python -m {baseline[0]}`", report.duration(python)]
        rows.append([name, *figures, report.times(ours / python)])

    shell.pseudo("check", "euclid")
    for lines, rounds in [(1000, effort.rounds)] + [(10_000, 1)] * (not effort.quick):
        ours, python = long_program(lines)
        files = shell.write("long.pseudo", ours), shell.write("long.py", python)
        for command in ("check", "transpile", "fmt"):
            measure(f"`{command}`, {lines:,} lines", [command, files[0]], ["py_compile", files[1]], rounds)
    program = TUNING[0]
    for length, options in ((10, []), (300, ["--count"])):
        numbers = program.inputs(length)["numbers"]
        source = program.path.with_suffix(".py").read_text(encoding="utf-8")
        direct = shell.write("direct.py", f"{source}\n{program.name}({numbers})\n")
        measure(
            f"`{' '.join(['trace', *options])}`, sorting {length} numbers",
            ["trace", str(program.path), f"numbers={numbers}", *options],
            ["trace", *(options or ["--trace"]), direct],
            effort.rounds,
        )
    note = "Wall time of a whole process, beside Python's own tool on the same procedures in Python."
    report.table("Tools", note, ["Command", "Time", "Baseline", "Time", "Ratio"], rows)


def show(effort: Effort) -> None:
    for name, part in {"start": show_start, "auto": show_auto, "tools": show_tools}.items():
        if effort.wants(name):
            with new_shell() as shell:
                part(shell, effort)
