"""Acting in an environment. Every reference gets its transitions here."""

import numpy as np


class Episode:
    """An episode so far, indexed as in the book: S[t] and A[t] lead to R[t + 1] and S[t + 1].

    b[t] is the probability that A[t] had when it was chosen, and T counts the steps taken.
    """

    def __init__(self, start):
        self.S, self.A, self.R, self.b = [start], [], [0.0], []
        self.T = 0
        self.terminated = self.over = False

    def is_terminal(self, t):
        return self.terminated and t == self.T

    def ratio(self, target, t):
        """ρ_t, with π as it is now."""
        return target(self.S[t])[self.A[t]] / self.b[t]

    def discounted_returns(self, gamma, value):
        """G_0 … G_{T−1}, with `value(S_T)` standing for the rest of a cut-off episode."""
        G = [0.0] * self.T + [0.0 if self.terminated else value(self.S[-1])]
        for t in reversed(range(self.T)):
            G[t] = self.R[t + 1] + gamma * G[t + 1]
        return G[:-1]

    def due(self, n):
        """The times whose n-step update falls now: T − n, and every later one once the episode is over."""
        return range(max(self.T - n, 0), self.T if self.over else self.T - n + 1)


class Experience:
    """A run of episodes under one policy. With `ahead`, A′ is chosen before a step is handed over."""

    def __init__(self, env, rng, episodes, limit, policy, ahead=False):
        self.env, self.rng, self.episodes, self.limit = env, rng, episodes, limit
        self.policy, self.ahead = policy, ahead
        self.returns, self.steps = [], []

    def each_step(self):
        """Yield the growing episode after every step."""
        for _ in range(self.episodes):
            e = self._begin()
            while not e.over:
                if len(e.A) == e.T:
                    self._choose(e)
                reward, state, e.terminated = self.env.step(e.S[-1], e.A[-1], self.rng)
                e.R.append(reward)
                e.S.append(state)
                e.T += 1
                e.over = e.terminated or self.limit <= e.T
                if self.ahead and not e.terminated:
                    self._choose(e)
                yield e
            self.returns.append(sum(e.R))
            self.steps.append(e.T)

    def each_episode(self):
        return (e for e in self.each_step() if e.over)

    def result(self, **estimates):
        return {**estimates, "returns": np.array(self.returns), "steps": np.array(self.steps)}

    def _begin(self):
        return Episode(self.env.reset(self.rng))

    def _choose(self, e):
        probabilities = self.policy(e.S[-1])
        e.A.append(self.rng.sample(probabilities))
        e.b.append(probabilities[e.A[-1]])


class ExploringStarts(Experience):
    """Each episode starts from a random state and a random open action. The reset's own state is dropped."""

    def _begin(self):
        e = Episode(self.rng.random(0, self.env.states - 1))
        has_closed = hasattr(self.env, "open_actions")
        choices = self.env.open_actions(e.S[0]) if has_closed else range(self.env.actions)
        e.A.append(choices[self.rng.random(0, len(choices) - 1)])
        e.b.append(1 / len(choices))
        self.env.reset(self.rng)
        return e


class Continuing(Experience):
    """One endless episode, left after so many steps. Where the environment ends, S′ is a new first state."""

    def __init__(self, env, rng, steps, policy, ahead=False):
        super().__init__(_Restarting(env), rng, 1, steps, policy, ahead)

    def result(self, **estimates):
        return {**estimates, "rewards": np.array(self.env.rewards)}


class _Restarting:
    def __init__(self, env):
        self.env, self.reset, self.rewards = env, env.reset, []

    def step(self, state, action, rng):
        reward, successor, terminal = self.env.step(state, action, rng)
        self.rewards.append(reward)
        return reward, self.reset(rng) if terminal else successor, False
