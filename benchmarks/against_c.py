"""Ten classic programs on the native engine, against the same in C."""

import ctypes
import shutil
import subprocess
import tempfile
from pathlib import Path

import pseudo
from benchmarks import report
from benchmarks.measuring import Effort, compare

FOLDER = Path(__file__).parent / "programs" / "against_c"
# Each has a size at which C takes 20 to 100 ms.
SIZES = {
    "insertion_sort": 20_000,
    "quicksort": 800_000,
    "heap_sort": 500_000,
    "edit_distance": 4000,
    "floyd_warshall": 450,
    "knapsack": 5000,
    "matrix_product": 450,
    "life": 1000,
    "sieve": 20_000_000,
    "queens": 11,
}
MEAN, WORST = 1.5, 2.5


def measure(name: str, library: ctypes.CDLL, effort: Effort) -> dict[str, float]:
    function, size = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)((name, library)), SIZES[name]
    script = pseudo.Script(FOLDER / f"{name}.pseudo")
    trials = {
        "C": lambda: lambda: function(size),
        "native": lambda: lambda: script.run({"size": size}, engine="native")["answer"],
    }
    return compare(name, trials, effort.rounds + 2)


def show(effort: Effort) -> None:
    if not (compiler := shutil.which("cc")):
        print("> There is no C compiler here, so nothing is timed against C.\n")
        return
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / "baselines.so"
        subprocess.run([compiler, "-O3", "-shared", "-fPIC", "-o", built, FOLDER / "baselines.c"], check=True)
        library = ctypes.CDLL(str(built))
        results = {name: measure(name, library, effort) for name in SIZES if effort.wants(name)}
    ratios = [row["native"] / row["C"] for row in results.values()]
    rows = [
        [f"`{name}`", *map(report.duration, row.values()), report.times(ratio)]
        for (name, row), ratio in zip(results.items(), ratios, strict=True)
    ]
    for label, ratio, target in (
        ("Geometric mean", report.mean(ratios), MEAN),
        ("Worst", max(ratios), WORST),
    ):
        rows.append(
            [f"**{label}**", "", f"≤ {target}×: {report.verdict(ratio <= target)}", report.times(ratio)]
        )
    note = "CPU time, once compiled. The C is built by `cc -O3`, and checks nothing."
    report.table("Against C", note, ["Program", "C", "Native", "Ratio"], rows)
