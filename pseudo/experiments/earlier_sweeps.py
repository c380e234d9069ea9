"""Opens a sweep whose shipped files an upgrade has since replaced.

Its runs are those of files that are gone, so they are shown, but none is added. The measures are not
compiled, since they may name variables that only the old files had.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pseudo.catalogue import words
from pseudo.core.kinds import ANY
from pseudo.diagnostics import PseudoError, fault
from pseudo.experiments.design import Plan, Setting, identity
from pseudo.experiments.measures import default_measures
from pseudo.experiments.saved_sweeps import SavedSweep
from pseudo.experiments.tally import Tally


def settings_of(plans: Sequence[Plan], wanted: Sequence[str], saved_measures: Sequence[str]) -> list[Setting]:
    """With no measure wanted, those that were saved hold, whatever the default has become."""
    measures = [list(wanted or saved_measures) for _ in plans]
    if not wanted and len(plans) > 1 and len(saved_measures) > 1:
        measures = _own_defaults(plans, saved_measures) or measures
    pairs = zip(plans, measures, strict=True)
    return [Setting(plan.label, inputs, texts) for plan, texts in pairs for inputs in plan.shown()]


def _own_defaults(plans: Sequence[Plan], saved_measures: Sequence[str]) -> list[list[str]] | None:
    """Each program had its own default measures, and the file lists only their union."""
    try:
        defaults = [default_measures(plan.compiled(), saved_measures) for plan in plans]
    except PseudoError:
        return None
    return defaults if {text for texts in defaults for text in texts} == set(saved_measures) else None


def saved_runs(
    path: Path,
    plans: Sequence[Plan],
    settings: Sequence[Setting],
    options: dict[str, Any],
    runs: int,
    may_be_fewer: bool,
) -> Tally:
    """Returns that many runs of every setting; or, if they `may_be_fewer`, as many as there are."""
    saved = SavedSweep(path, identity(plans, settings) | options)
    kinds = [[ANY for _ in each.measures] for each in settings]
    tally = Tally(runs, len(settings), max(map(len, kinds)))
    saved.restore(tally, kinds)
    if not (gaps := tally.gaps()):
        return tally
    whole = gaps[0].start // tally.width
    if whole and may_be_fewer:
        return saved_runs(path, plans, settings, options, whole, may_be_fewer=False)
    fix = words("sweeps.draw-saved-runs", runs=whole) if whole else ""
    raise fault("sweeps.outdated", fix=fix, path=path)
