"""Plots the records that a run keeps as it learns, against episodes or steps."""

from pseudo.catalogue import words
from pseudo.cli.reports.learning_results import Learning
from pseudo.plots import Plot, Series

_LABELS = {
    "errors": "figures.rms-error",
    "returns": "figures.return",
    "rewards": "plots.reward",
    "optimal": "plots.optimal",
    "steps": "figures.steps",
}


def main_curve(learning: Learning, most_points: int) -> Plot | None:
    """Plots the first record that changes as the run goes on."""
    long = {name: record for name, record in learning.records.items() if len(record) > 1}
    changing = [name for name, record in long.items() if len(set(record)) > 1]
    return curve(learning, [*changing, *long][0], most_points) if long else None


def curve(learning: Learning, name: str, most_points: int) -> Plot:
    """A long record is drawn as its means over blocks."""
    record = learning.records[name]
    is_by_step = learning.is_by_step(name)
    span, end = (learning.block, learning.total_steps) if is_by_step else (1, len(record))
    size = -(-len(record) // most_points)
    blocks = {start: record[start : start + size] for start in range(0, len(record), size)}
    x = [min((start + len(block)) * span, end) for start, block in blocks.items()]
    series = Series("", x, [sum(block) / len(block) for block in blocks.values()])
    label = words(_LABELS[name])
    if size * span > 1:
        code = "plots.step-means" if is_by_step else "figures.block-means"
        label = words(code, what=label, size=size * span)
    return Plot([series], words("plots.step" if is_by_step else "figures.episode"), label)
