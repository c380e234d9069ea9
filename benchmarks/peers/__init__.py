"""Other pseudocode tools with 1-based arrays, on three of the classic programs in their own notation."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from benchmarks import classic, report
from benchmarks.measuring import Effort, check_same, compare
from benchmarks.programs import TUNING, Program

HERE = Path(__file__).parent
PEERS = {"i18n": "pseudocode-i18n==1.0.2", "ipa": "ipa-pseudocode-toolkit==0.3.0"}
SIZES = {"insertion_sort": 1200, "sieve": 400_000, "queens": 9}
OURS = ("Python engine", "Native")


def install(requirement: str, folder: Path) -> Path | None:
    """A new environment's Python. Each peer gets its own, since some also install a `pseudo` command."""
    python = Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)})) / "python"
    for command in ([sys.executable, "-m", "venv", folder], [python, "-m", "pip", "install", requirement]):
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            reason = (done.stderr or done.stdout).strip().rpartition("\n")[2]
            print(f"{requirement} is skipped, since it could not be installed: {reason}\n")
            return None
    return python


def time_peer(peer: str, python: Path, program: Program, rounds: int) -> float:
    inputs = program.inputs(SIZES[program.name])
    [path] = (HERE / peer).glob(f"{program.name}.*")
    command = [python, "-I", HERE / "driver.py", peer, path, str(rounds)]
    seconds, answer = json.loads(
        subprocess.check_output(command, input=json.dumps([*inputs.values()]), text=True)
    )
    check_same(f"{program.name} ({PEERS[peer]})", answer, classic.calling(program.direct, inputs)()())
    return seconds


def show(effort: Effort) -> None:
    programs = [program for program in TUNING if program.name in SIZES and effort.wants(program.name)]
    if not programs:
        return
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        pythons = {peer: python for peer in PEERS if (python := install(PEERS[peer], Path(folder, peer)))}
        for program in programs:
            routes = classic.routes(program, SIZES[program.name])
            row = compare(program.name, {key: routes[key] for key in (classic.DIRECT, *OURS)}, effort.rounds)
            for peer, python in pythons.items():
                row[PEERS[peer].replace("==", " ")] = time_peer(peer, python, program, effort.rounds)
            rows[program.name] = row
    labels = list(rows[programs[0].name])[1:]
    ratios = {name: [row[label] / row[classic.DIRECT] for label in labels] for name, row in rows.items()}
    report.table(
        "Peers",
        "CPU time as a ratio to direct Python's. Each peer runs by its fastest route: translated to Python, "
        "off the clock, with arrays from 1.",
        ["Program", classic.DIRECT, *labels],
        [
            *(
                [name, report.duration(rows[name][classic.DIRECT]), *map(report.times, ratios[name])]
                for name in rows
            ),
            [
                report.SUMMARY_ROWS[0],
                "",
                *(report.times(report.mean(each)) for each in zip(*ratios.values(), strict=True)),
            ],
        ],
    )
