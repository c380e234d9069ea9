"""These layouts are for what has been learned: the values and the policy of one environment each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pseudo.catalogue import words
from pseudo.experiments.figures.declaration import Drawing, LabelledRows
from pseudo.experiments.figures.layouts import Layout, Table, estimate, one_panel, sized
from pseudo.experiments.results import summarise
from pseudo.experiments.tables import aligned
from pseudo.plots import Grid, Label, Plot, Series


def _headed(
    title: Label, cells: np.ndarray, shades: np.ndarray, rows: Sequence[object], columns: Sequence[object]
) -> Grid:
    """Makes a grid whose first row and column name the others."""
    texts = [["", *map(str, columns)], *([str(row), *each] for row, each in zip(rows, cells, strict=True))]
    return Grid(texts, np.pad(shades.astype(float), (1, 0), constant_values=np.nan).tolist(), title)


def _by_state(label: Label, values: np.ndarray) -> Series:
    return Series(label, range(values.size), values.ravel().tolist())


def values_of(*states: str) -> Layout:
    def layout(found: LabelledRows, axes: Plot) -> Drawing:
        lines = [
            Series(label, range(len(states)), sized(row, len(states)).tolist()) for label, (row,) in found
        ]
        table: Table = [["", *(f"V({state})" for state in states)]]
        table += [[line.label, *(f"{value:.4g}" for value in line.y)] for line in lines]
        return one_panel(lines, axes._replace(x_names=states), table)

    return layout


def grid_of_values(found: LabelledRows, axes: Plot) -> Drawing:
    ((label, (row,)),) = found
    values = sized(row, 16).reshape(4, 4).tolist()
    panel = Grid([[f"{value:.1f}" for value in each] for each in values], values, label)
    return Drawing([panel], [Series(f"row {place}", range(4), each) for place, each in enumerate(values)])


def strengthened_actions(found: LabelledRows, axes: Plot) -> Drawing:
    """Draws an arrow on `open_grid` for each action whose value rose.

    The data has states and their actions.
    """
    panels, data, states = [], [], np.arange(80).reshape(8, 10).tolist()
    for label, (row,) in found:
        risen = np.argwhere(sized(row, 320).reshape(80, 4) > 0).tolist()
        arrows = {state: "↑→↓←"[action] for state, action in risen}
        cells = [[({46: "G"} | arrows).get(state, "·") for state in each] for each in states]
        panels.append(Grid(cells, [[float(state in arrows) for state in each] for each in states], label))
        data.append(Series(label, [state for state, _ in risen], [action for _, action in risen]))
    return Drawing(panels, data)


def car_rental(found: LabelledRows, axes: Plot) -> Drawing:
    """The book has the first lot's cars rising up the page. Action 5 moves no car."""
    ((_, (value_row, policy_row)),) = found
    values, moved = sized(value_row, 441).reshape(21, 21), sized(policy_row, 441).reshape(21, 21) - 5
    cells = np.char.mod("%g", moved[::-1])
    policy = _headed(words("figures.cars-moved"), cells, moved[::-1], range(20, -1, -1), range(21))
    lines = [
        Series(words("figures.at-first-lot", cars=cars), range(21), values[cars].tolist())
        for cars in range(20, -1, -5)
    ]
    table: Table = [[f"V({cars}, {cars})", f"{values[cars, cars]:.3f}"] for cars in (0, 10, 20)]
    data = [_by_state(words("figures.value"), values), _by_state(words("figures.policy"), moved)]
    return Drawing([policy, axes._replace(series=lines)], data, aligned(table))


def gambler(found: LabelledRows, axes: Plot) -> Drawing:
    """Many stakes tie, and rounding picks among them. The book draws the least, so all are shown."""
    ((_, rows),) = found
    values, stakes = (sized(row, 101) for row in rows)
    chances = Series(words("figures.value"), range(1, 100), values[1:100].tolist())
    policy = Series(words("figures.stake"), range(1, 100), stakes[1:100].tolist())
    tied = [
        (capital, stake)
        for capital in range(1, 100)
        for stake in range(1, min(capital, 100 - capital) + 1)
        if stake != stakes[capital] and _chance_of_winning(values, capital, stake) > values[capital] - 1e-7
    ]
    others = Series(words("figures.as-good"), [each for each, _ in tied], [each for _, each in tied])
    panels = [
        axes._replace(series=[chances._replace(label="")], y_label=chances.label),
        axes._replace(
            series=[policy._replace(label=words("figures.policy")), others],
            y_label=policy.label,
            is_dotted=True,
        ),
    ]
    table: Table = [[f"V({capital})", f"{values[capital]:.6f}"] for capital in (1, 25, 50, 51, 75, 99)]
    return Drawing(panels, [chances, policy, others], aligned(table))


def _chance_of_winning(values: np.ndarray, capital: int, stake: int) -> float:
    return float(
        0.4 * (1 if capital + stake == 100 else values[capital + stake]) + 0.6 * values[capital - stake]
    )


def blackjack(found: LabelledRows, axes: Plot) -> Drawing:
    """The policy is greedy on the mean of the runs' action values."""
    ((_, (row,)),) = found
    action_values = sized(row, 400).reshape(2, 10, 10, 2)
    values = action_values.max(axis=3)
    hits = np.where(np.isnan(values), np.nan, action_values.argmax(axis=3))
    sums, showing = range(21, 11, -1), ["A", *range(2, 11)]
    panels = []
    for usable, hand in ((1, words("figures.usable-ace")), (0, words("figures.no-usable-ace"))):
        hit, worth = hits[usable, ::-1], values[usable, ::-1]
        letters = np.select([hit == 0, hit == 1], ["S", "H"], "")
        for part, cells, shades in (
            (words("figures.hit-or-stick"), letters, hit),
            (words("figures.value"), np.char.mod("%.2f", worth), worth),
        ):
            panels.append(_headed(words("figures.part", label=hand, part=part), cells, shades, sums, showing))
    data = [_by_state(words("figures.value"), values), _by_state(words("figures.policy"), hits)]
    return Drawing(panels, data, [words("figures.blackjack-axes")])


def groups_of_states(found: LabelledRows, axes: Plot) -> Drawing:
    """The book counts the long walk's states from 1."""
    states = range(1, 1001)
    lines = [Series(label, states, sized(rows[0], 1000).tolist()) for label, rows in found]
    lines.append(Series(words("figures.true-values"), states, sized(found[0][1][1], 1000).tolist()))
    table: Table = [["", "V(1)", "V(1000)"]]
    table += [[line.label, f"{line.y[0]:.4f}", f"{line.y[-1]:.4f}"] for line in lines]
    return one_panel(lines, axes, table)


def access_control(found: LabelledRows, axes: Plot) -> Drawing:
    """With no free server there is nothing to choose, so the first four states are measured apart."""
    ((_, (full_row, free_row, average_row, reward_row)),) = found
    action_values = sized(free_row, 80).reshape(10, 4, 2)
    values = np.vstack([sized(full_row, 4), action_values.max(axis=2)]).T
    accepts, priorities = action_values.argmax(axis=2).T, (1, 2, 4, 8)
    cells = np.where(accepts, "A", "R")
    policy = _headed(words("figures.accept-or-reject"), cells, accepts, priorities, range(1, 11))
    lines = [
        Series(words("figures.priority", pay=pay), range(11), each.tolist())
        for pay, each in zip(priorities, values, strict=True)
    ]
    rewards = reward_row.values.reshape(reward_row.runs, -1)
    late, late_se, _ = summarise(rewards[:, rewards.shape[1] // 2 :].mean(axis=1))
    table: Table = [
        [words("figures.last-average"), estimate(average_row.mean, average_row.se)],
        [words("figures.late-reward"), estimate(late, late_se)],
    ]
    data = [*lines, Series(words("figures.policy"), range(4, 44), accepts.T.ravel().tolist())]
    data.append(Series(words("figures.late-reward"), [0], [late], [late_se]))
    return Drawing([policy, axes._replace(series=lines)], data, aligned(table))
