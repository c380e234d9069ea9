"""The starting values of tables and weights."""

import numpy as np


def state_table(env, initial):
    return np.full(env.states, initial, dtype=float)


def action_table(env, initial):
    return np.full((env.states, env.actions), initial, dtype=float)


def linear(env, features, initial, blocks=1):
    """The feature matrix, whose row s is x(s), and `blocks` weights for each feature."""
    x = np.eye(env.states) if features is None else np.asarray(features, dtype=float)
    return x, np.full(blocks * x.shape[1], initial, dtype=float)
