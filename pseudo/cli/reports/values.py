"""Shows learned values as a table of states, or laid out on a grid world's map."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pseudo.cli.reports.learning import Learning
from pseudo.cli.spelling import spelt
from pseudo.cli.terminal import Row
from pseudo.plots import Grid, draw
from pseudo.runtime.display import written

MOST_ROWS = 24
SAMPLED_ROWS = 16
MOST_GRID_CELLS = 900
_PLAIN_CELLS = ". F"  # F is FrozenLake's ice.


def figures(values: Sequence[float], digits: int = 4) -> list[str]:
    """Writes numbers with their points in line, and about `digits` digits in the largest."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest >= 1e6 or 0 < largest < 10 ** (2 - digits):
        pattern = f".{max(digits - 2, 1)}e"
    else:
        pattern = f"z.{max(digits - len(str(int(largest))), 0)}f"
    return [format(value, pattern) if math.isfinite(value) else written(value) for value in values]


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
    policy = {"policy": [_actions(learning, state) for state in shown]} if learning.policy else {}
    if policy:
        room = width - sum(_sizes(columns)) - 2
        policy["policy"] = [_cut_to(room, spelt(cell)) for cell in policy["policy"]]
    actions = len(learning.q[0]) if learning.q else 0
    cells = figures([entry for state in shown for entry in learning.q[state]]) if actions else []
    fitted = 0
    for action in range(actions):
        column = {f"Q[·, {action + learning.first_index(1)}]": cells[action::actions]}
        if sum(_sizes(columns | column | policy)) > width:
            break
        columns, fitted = columns | column, fitted + 1
    columns = {name: list(map(spelt, cells)) for name, cells in (columns | policy).items()}
    sizes = _sizes(columns)
    for place, row in enumerate([columns, *zip(*columns.values(), strict=True)]):
        yield [("".join(map(str.rjust, row, sizes)), "" if place else "bold")]
    parts = [(len(shown), count, "states"), (fitted, actions, "actions")]
    if elided := " and ".join(f"{some} of {every:,} {what}" for some, every, what in parts if some < every):
        yield [(f"This is {elided}; --json gives them all.", "dim")]
    yield from _note_on_ties(learning, shown)


def _cut_to(room: int, actions: str) -> str:
    if len(actions) <= room or "," not in actions:
        return actions
    ending = " and more"
    return (actions[: max(room - len(ending), 0)].rpartition(",")[0] or actions.partition(",")[0]) + ending


def _sizes(columns: dict[str, list[str]]) -> list[int]:
    return [max(map(len, (name, *cells))) + 2 for name, cells in columns.items()]


def _is_untaught(learning: Learning, state: int) -> bool:
    """Tells whether nothing has been learned to tell the state's actions apart."""
    return bool(learning.q) and len(learning.q[state]) > 1 and len(set(learning.q[state])) == 1


def _actions(learning: Learning, state: int) -> str:
    """Returns the policy's action and those that tie with it, as arrows or else as numbers."""
    if _is_untaught(learning, state):
        return "·"
    chosen, *tied = actions = learning.best_actions(state)
    if all(action % 1 == 0 and 0 <= action < len(learning.arrows) for action in actions):
        arrows = [learning.arrows[int(action)] for action in actions]
        # Words, and arrows that this console spells out, would run together.
        return ("" if all(len(spelt(arrow)) == 1 for arrow in arrows) else ",").join(arrows)
    return ", ".join([written(chosen), *_as_ranges(tied)])


def _as_ranges(actions: list[float]) -> Iterator[str]:
    """Writes three or more actions in a row as `3…7`, since a state may have hundreds."""
    for _, pairs in groupby(enumerate(actions), lambda pair: pair[1] - pair[0]):
        run = [written(action) for _, action in pairs]
        yield from [f"{run[0]}…{run[-1]}"] if len(run) > 2 else run


def _note_on_ties(learning: Learning, states: Iterable[int]) -> list[Row]:
    taught = (state for state in states if not _is_untaught(learning, state))
    if learning.policy and any(len(learning.best_actions(state)) > 1 for state in taught):
        return [[("Of tied actions, the policy's comes first.", "dim")]]
    return []


def _closed_cells(learning: Learning) -> set[int]:
    """No one acts in a wall, a goal or a hole, so nothing is learned there."""
    return {
        state
        for state, mark in enumerate("".join(learning.map))
        if mark not in _PLAIN_CELLS + "S"
        and (len(set(learning.q[state])) == 1 if learning.q else learning.values[state] == 0)
    }


def grid_panels(learning: Learning, digits: int = 3) -> list[Grid]:
    """Puts the values and the policy on the map.

    There are no panels unless the map has a cell for each state.
    """
    marks = "".join(learning.map)
    is_rectangle = len(set(map(len, learning.map))) == 1
    if not is_rectangle or not 0 < len(marks) == learning.states <= MOST_GRID_CELLS:
        return []
    columns = len(learning.map[0])
    starts = range(0, len(marks), columns)
    closed = _closed_cells(learning)

    def grid(title: str, texts: list[str], values: list[float]) -> Grid:
        cells = [marks[state] if state in closed else text for state, text in enumerate(texts)]
        shades = [None if state in closed else value for state, value in enumerate(values)]
        return Grid(
            [cells[k : k + columns] for k in starts], [shades[k : k + columns] for k in starts], title
        )

    estimates = {"V" if learning.v else "max Q": learning.values, "true values": learning.true_v}
    panels = [grid(title, figures(values, digits), values) for title, values in estimates.items() if values]
    if learning.policy:
        arrows = [mark.strip(_PLAIN_CELLS) + _actions(learning, state) for state, mark in enumerate(marks)]
        panels.append(grid("policy", arrows, learning.values))
    return panels


def grids(learning: Learning, width: int) -> list[Row]:
    """Draws the grids with as many digits as fit, or not at all if two do not."""
    for digits in (4, 3, 2):
        rows: list[Row] = []
        for panel in grid_panels(learning, digits):
            cells = [[spelt(cell) for cell in row] for row in panel.cells]
            title, *lines = draw(Grid(cells, title=panel.title)).split("\n")
            rows += [[], [(title, "bold")], *([(line, "")] for line in lines)]
        if rows and all(len(text) <= width for row in rows for text, _ in row):
            return rows[1:] + _note_on_ties(learning, set(range(learning.states)) - _closed_cells(learning))
    return []
