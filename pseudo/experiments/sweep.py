"""`pseudo.sweep` plans a sweep, resumes what was saved of it, and has the other runs made."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pseudo.api.batch import TIME_LIMIT, Batch, Failure, Outcome
from pseudo.api.script import Engine, check_engine
from pseudo.diagnostics import PseudoError, fault
from pseudo.experiments.design import Design, ProgramSource
from pseudo.experiments.input_grids import InputGrid
from pseudo.experiments.results import Sweep
from pseudo.experiments.saved_lines import Piece
from pseudo.experiments.saved_sweeps import Recovery, SavedSweep
from pseudo.experiments.schedule import Schedule
from pseudo.experiments.tally import MOST_RUNS, Tally, agree
from pseudo.source import Source

USUAL_RUNS = 100
MOST_WORKERS = 1024
RUN_BITS, SEED_BITS = 32, 96


def sweep(
    programs: ProgramSource | Sequence[ProgramSource],
    inputs: InputGrid | Sequence[InputGrid] | None = None,
    *,
    runs: int | None = None,
    measure: str | Sequence[str] = (),
    seed: int = 0,
    engine: Engine = "auto",
    workers: int | None = None,
    cluster: Any = None,
    save: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    encoding: str = "utf-8",
) -> Sweep:
    """Runs each program `runs` times with every combination of `inputs`, and averages each `measure`.

    `inputs` maps a name to a list of values, or to one value; a list of such grids is swept in turn.
    Run `r` of every setting has the seed `seed × 2³² + r`. `progress` is given the runs done and their total.
    """
    listed = [programs] if isinstance(programs, str | os.PathLike | Source) else list(programs)
    grids = [inputs] if isinstance(inputs, Mapping) else inputs or [{}]
    measures = [measure] if isinstance(measure, str) else list(dict.fromkeys(measure or ()))
    design = Design(listed, grids, measures, encoding)
    width = len(design.cases)
    runs = (USUAL_RUNS if design.is_random else 1) if runs is None else runs
    settings = f"{width:,} settings" if width > 1 else "1 setting"
    runs = _whole(runs, f"the number of runs of {settings}", 1, MOST_RUNS // width)
    seed = _whole(seed, "a sweep's seed", 0, 2**SEED_BITS - 1)
    workers = None if workers is None else _whole(workers, "the number of workers", 1, MOST_WORKERS)
    if time_limit is not None and not time_limit > 0:
        raise fault(f"a time limit is a number of seconds above 0, but this is {time_limit!r}")
    batch = Batch(design.cases, seed << RUN_BITS, check_engine(engine), time_limit)
    tally = Tally(runs, width, max(len(each.measures) for each in design.settings))
    saved = _saved_sweep(design, save, {"seed": seed, "time_limit": time_limit})
    if saved:
        saved.restore(tally, design.measure_kinds)
        if design.has_objects and _runs_differently_now(batch, tally):
            raise saved.changed("A saved run now gives another result, so a Python object has changed.")
        if saved.may_be_outdated and tally.gaps() and _runs_differently_now(batch, tally):
            raise fault(
                f"cannot add runs to {saved.path}",
                detail="An earlier release saved it, and the algorithm has been corrected since.",
                fix="save under another name; the saved runs still open if no more are asked for",
            )
    done = resumed = int(tally.is_done.sum())

    def record(first: int, outcomes: Sequence[Outcome]) -> None:
        nonlocal done
        if saved:
            saved.add(Piece(first, outcomes))
        tally.add(first, outcomes)
        done += len(outcomes)
        if progress:
            progress(done, runs * width)

    schedule = Schedule(tally.gaps(), record)
    try:
        if schedule.left:
            if progress:
                progress(done, runs * width)
            batch.choose_engines(runs)
            if saved:
                saved.open()
            _carry_out(batch, schedule, workers, cluster)
    except (KeyboardInterrupt, PseudoError) as error:
        if saved and done:
            error.add_note(
                f"{done:,} of {runs * width:,} runs are saved; the same sweep will go on from there."
            )
        raise
    finally:
        if saved:
            saved.close(is_finished=not schedule.left)
    result = Sweep(design.settings, tally, seed, batch.first_seed)
    used = {"native" if each in batch.native else "python" for each in batch.groups if schedule.total}
    result.engines, result.workers, result.resumed = sorted(used), schedule.contributors, resumed
    return result


def _saved_sweep(
    design: Design, path: str | os.PathLike[str] | None, rest: dict[str, Any]
) -> SavedSweep | None:
    if path is not None:
        if not Path(path).parent.is_dir() or Path(path).is_dir():
            raise fault(f"cannot save the sweep as {path}", fix="name a file in a folder that exists")
        return SavedSweep(Path(path), design.identity() | rest)
    # Nothing tells whether a Python object is the one that it was last time.
    return None if design.has_objects else Recovery.of(design.identity() | rest)


def _runs_differently_now(batch: Batch, tally: Tally) -> bool:
    """Repeats each setting's first saved run, to find a change that the saved header cannot show."""
    for column in range(tally.width):
        is_sound = tally.is_done[column :: tally.width] & (tally.fault_numbers[column :: tally.width] == 0)
        if is_sound.any():
            cell = int(is_sound.argmax()) * tally.width + column
            (outcome,) = batch.run(range(cell, cell + 1), 0)
            is_late = isinstance(outcome, Failure) and outcome.place == TIME_LIMIT
            if not is_late and tally.disagreements(cell, [outcome]):
                # An object that ignores the seed never repeats a run, changed or not.
                if agree(outcome, *batch.run(range(cell, cell + 1), 0)):
                    return True
    return False


def _carry_out(batch: Batch, schedule: Schedule, workers: int | None, cluster: Any) -> None:
    if cluster is None:
        from pseudo.experiments.processes import run_locally

        run_locally(batch, schedule, workers)
    else:
        from pseudo.experiments.cluster import run_on_cluster

        run_on_cluster(batch, schedule, cluster)
    if schedule.error:
        raise schedule.error


def _whole(value: Any, what: str, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        bound = f"{most:,}" if most <= MOST_RUNS else f"2^{most.bit_length()} − 1"
        raise fault(f"{what} is a whole number from {least} to {bound}, but this is {value!r}")
    return int(value)
