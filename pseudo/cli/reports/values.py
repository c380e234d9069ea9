"""Learned values as a table of states, or laid out on a grid world's map."""

import math
from collections.abc import Iterator, Sequence

from pseudo.cli.reports.learning import Learning
from pseudo.cli.terminal import Row
from pseudo.runtime.display import written

MOST_ROWS = 24
SAMPLED_ROWS = 16
MOST_GRID_ROWS = 40
_OPEN_CELLS = ". SF"


def figures(values: Sequence[float], digits: int = 4) -> list[str]:
    """Numbers with their points in line, and about `digits` digits in the largest."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest >= 1e6 or 0 < largest < 10 ** (2 - digits):
        form = f".{max(digits - 2, 1)}e"
    else:
        form = f"z.{max(digits - len(str(int(largest))), 0)}f"
    return [format(value, form) if math.isfinite(value) else written(value) for value in values]


def value_table(learning: Learning, width: int) -> Iterator[Row]:
    count = learning.states
    shown = list(range(count))
    if count > MOST_ROWS:
        shown = [round(place * (count - 1) / (SAMPLED_ROWS - 1)) for place in range(SAMPLED_ROWS)]
    columns = {"state": [str(state + learning.first_index()) for state in shown]}
    if learning.v or learning.true_v:
        columns["V" if learning.v else "max Q"] = figures([learning.values[state] for state in shown])
    if learning.true_v:
        columns["true"] = figures([learning.true_v[state] for state in shown])
        columns["error"] = figures([learning.values[state] - learning.true_v[state] for state in shown])
    policy = {"policy": [_action(learning, state) for state in shown]} if learning.policy else {}
    actions = len(learning.q[0]) if learning.q else 0
    cells = figures([entry for state in shown for entry in learning.q[state]]) if actions else []
    fitted = 0
    for action in range(actions):
        column = {f"Q[·, {action + learning.first_index(1)}]": cells[action::actions]}
        if sum(_sizes(columns | column | policy)) > width:
            break
        columns, fitted = columns | column, fitted + 1
    columns |= policy
    sizes = _sizes(columns)
    for place, row in enumerate([columns, *zip(*columns.values(), strict=True)]):
        yield [("".join(map(str.rjust, row, sizes)), "" if place else "bold")]
    parts = [(len(shown), count, "states"), (fitted, actions, "actions")]
    if elided := " and ".join(f"{some} of {every:,} {what}" for some, every, what in parts if some < every):
        yield [(f"This is {elided}; --json gives them all.", "dim")]


def _sizes(columns: dict[str, list[str]]) -> list[int]:
    return [max(map(len, (name, *cells))) + 2 for name, cells in columns.items()]


def _action(learning: Learning, state: int) -> str:
    """The policy's action, or a dot where nothing has been learned to tell the actions apart."""
    if learning.q and len(learning.q[state]) > 1 and len(set(learning.q[state])) == 1:
        return "·"
    action = learning.policy[state]
    has_arrow = action % 1 == 0 and 0 <= action < len(learning.arrows)
    return learning.arrows[int(action)] if has_arrow else written(action)


def grids(learning: Learning, width: int) -> list[Row]:
    """Empty unless the map has a cell for each state, and fits."""
    marks = "".join(learning.map)
    is_rectangle = len(set(map(len, learning.map))) == 1
    if not is_rectangle or len(marks) != learning.states or len(learning.map) > MOST_GRID_ROWS:
        return []
    columns = len(learning.map[0])
    # No one acts in a wall, a goal or a hole, so nothing is learned there.
    closed = {
        state
        for state, mark in enumerate(marks)
        if mark not in _OPEN_CELLS
        and (len(set(learning.q[state])) == 1 if learning.q else learning.values[state] == 0)
    }

    def grid(title: str, cells: list[str]) -> list[Row]:
        from rich.cells import cell_len

        cells = [marks[state] if state in closed else cell for state, cell in enumerate(cells)]
        size = max(map(cell_len, cells)) + 1
        pieces = [
            (" " * (size - cell_len(cell)) + cell, "" if mark in ". F" else "bold cyan")
            for cell, mark in zip(cells, marks, strict=True)
        ]
        rows = [pieces[start : start + columns] for start in range(0, len(cells), columns)]
        return [[], [(title, "bold")], *rows] if size * columns <= width else []

    def value_grid(title: str, values: list[float]) -> list[Row]:
        return next(filter(None, (grid(title, figures(values, digits)) for digits in (4, 3, 2))), [])

    if not (rows := value_grid("V" if learning.v else "max Q", learning.values)):
        return []
    rows += value_grid("true values", learning.true_v) if learning.true_v else []
    if learning.policy:
        rows += grid("policy", [mark.strip(". F") + _action(learning, s) for s, mark in enumerate(marks)])
    return rows[1:]
