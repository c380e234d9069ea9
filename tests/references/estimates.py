"""The starting values of tables and weights."""

import numpy as np


def state_table(env, initial):
    return np.full(env.states, initial, dtype=float)


def action_table(env, initial):
    """An action that is not open is worth −∞."""
    Q = np.full((env.states, env.actions), initial, dtype=float)
    if hasattr(env, "open_actions"):
        for state, row in enumerate(Q):
            row[np.setdiff1d(range(env.actions), env.open_actions(state))] = -np.inf
    return Q


def linear(env, features, initial, blocks=1):
    """The feature matrix, whose row s is x(s), and `blocks` weights for each feature."""
    x = np.eye(env.states) if features is None else np.asarray(features, dtype=float)
    return x, np.full(blocks * x.shape[1], initial, dtype=float)


class LinearActionValues:
    def __init__(self, env, features, initial):
        self.x, self.w = linear(env, features, initial, blocks=env.actions)
        self.closed = action_table(env, 0.0)
        self.shape = (env.actions, self.x.shape[1])

    def features(self, e, t):
        """x(S_t, A_t)."""
        blocks = np.zeros(self.shape)
        blocks[e.A[t]] = self.x[e.S[t]]
        return blocks.ravel()

    def row(self, state):
        # A matrix product may round equal blocks differently, which would break their tie.
        return (self.w.reshape(self.shape) * self.x[state]).sum(axis=1) + self.closed[state]

    def table(self):
        return np.array([self.row(state) for state in range(len(self.x))])
