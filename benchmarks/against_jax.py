"""PPO on the native engine, against the same training in JAX."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pseudo
from benchmarks import report
from benchmarks.measuring import SEED, Effort
from benchmarks.peers import install

BASELINE = Path(__file__).parent / "baselines" / "ppo_in_jax.py"
TARGET = 1.2


def native_speed(effort: Effort) -> tuple[float, float]:
    """Returns the steps in a CPU second, and the length of late episodes."""
    script, seconds = pseudo.Script("ppo"), []
    for _ in range(effort.rounds + 1):  # The first compiles.
        began = time.process_time()
        steps = script.run(seed=SEED, engine="native")["steps"]
        seconds.append(time.process_time() - began)
    return steps.sum() / min(seconds), steps[-10:].mean()


def show(effort: Effort) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not (python := os.environ.get("PYTHON_WITH_JAX") or install("jax", Path(folder))):
            return
        version, *figures = subprocess.check_output([python, "-I", BASELINE], text=True).split()
    (theirs, their_length), (ours, our_length) = map(float, figures), native_speed(effort)
    verdict = f"{report.times(ours / theirs)}, ≥ {TARGET}×: {report.verdict(ours >= TARGET * theirs)}"
    report.table(
        "Against JAX",
        "PPO on one cart-pole, in 64 bits on one core, once compiled. Episodes end by step 500.",
        ["Engine", "Steps in a CPU second", "Late episodes", "Speed"],
        [
            [f"JAX {version}", f"{theirs:,.0f}", f"{their_length:.0f}", ""],
            ["Native", f"{ours:,.0f}", f"{our_length:.0f}", verdict],
        ],
    )
