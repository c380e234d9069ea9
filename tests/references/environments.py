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
