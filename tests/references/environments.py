"""Environments for the references. States and actions count from 0."""


class MDP:
    """A tabular task: `start[s]` is a probability and `outcomes[s][a]` lists (p, R, S′, terminal).

    `reset` and `step` each take one uniform, even where only one result is possible.
    """

    def __init__(self, start, outcomes):
        self.start, self.outcomes = start, outcomes
        self.states, self.actions = len(outcomes), len(outcomes[0])

    def reset(self, rng):
        return rng.sample(self.start)

    def step(self, state, action, rng):
        outcomes = self.model(state, action)
        return tuple(outcomes[rng.sample([p for p, *_ in outcomes])][1:])

    def model(self, state, action):
        return self.outcomes[state][action]


class RandomWalk:
    """States 0…n−1, starting at n div 2. Action 0 is left and 1 is right. It takes no uniforms.

    Stepping off an end pays `left` or `right`, is terminal, and leaves S′ = S.
    """

    actions = 2

    def __init__(self, n=19, left=-1, right=1):
        self.states, self.exit_rewards = n, (left, right)

    def reset(self, rng):
        return self.states // 2

    def step(self, state, action, rng):
        successor = state + (-1, 1)[action]
        if 0 <= successor < self.states:
            return 0, successor, False
        return self.exit_rewards[action], state, True

    def model(self, state, action):
        return [(1.0, *self.step(state, action, None))]


class Testbed:
    """Making it takes one `normal` for each arm's mean, and a pull takes one more. `reset` takes none."""

    __test__ = False  # Or pytest would collect it.
    states = 1

    def __init__(self, rng, arms=10, centre=0.0):
        self.actions, self.means = arms, [rng.normal(centre, 1) for _ in range(arms)]

    def reset(self, rng):
        return 0

    def step(self, state, action, rng):
        return rng.normal(self.means[action], 1), 0, False


class MaximizationBias:
    """A is 0 and B is 1, and action 0 goes left. Only a step from B draws: one `normal`."""

    states, actions = 2, 10

    def open_actions(self, state):
        return range(10 if state else 2)

    def reset(self, rng):
        return 0

    def step(self, state, action, rng):
        return (rng.normal(-0.1, 1), 1, True) if state else (0.0, 1, action == 1)


class DynaMaze:
    """Cells are numbered row by row, and the actions are up, right, down and left. It takes no uniforms."""

    states, actions = 54, 4
    walls = frozenset([(1, 2), (2, 2), (3, 2), (4, 5), (0, 7), (1, 7), (2, 7)])

    def reset(self, rng):
        return 18

    def step(self, state, action, rng):
        down, right = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
        row, column = state // 9 + down, state % 9 + right
        if not (0 <= row < 6 and 0 <= column < 9) or (row, column) in self.walls:
            return 0.0, state, False
        return float((row, column) == (0, 8)), 9 * row + column, (row, column) == (0, 8)


class LongWalk:
    """States 0…999, starting at 499. A step takes one `random` for its length."""

    states, actions = 1000, 2

    def reset(self, rng):
        return 499

    def step(self, state, action, rng):
        successor = state + (-1, 1)[action] * rng.random(1, 100)
        return (0.0, successor, False) if 0 <= successor < 1000 else ((-1.0, 1.0)[action], state, True)


class AccessControl:
    """A state is 4 × free servers + the priority's rank. Action 1 accepts, and needs a free server.

    `reset` takes one `random`. A step takes one uniform for each busy server, and then one `random`.
    """

    states, actions = 44, 2

    def open_actions(self, state):
        return range(2 if state >= 4 else 1)

    def reset(self, rng):
        return 40 + rng.random(0, 3)

    def step(self, state, action, rng):
        busy = 10 - state // 4 + action
        still_busy = sum(rng.uniform() >= 0.06 for _ in range(busy))
        return float(action * 2 ** (state % 4)), 4 * (10 - still_busy) + rng.random(0, 3), False


class Baird:
    """`reset` takes one `random`, and so does the dashed action, which is 0."""

    states, actions = 7, 2

    def reset(self, rng):
        return rng.random(0, 6)

    def step(self, state, action, rng):
        return 0.0, 6 if action else rng.random(0, 5), False

    def model(self, state, action):
        return [(1.0, 0.0, 6, False)] if action else [(1 / 6, 0.0, upper, False) for upper in range(6)]
