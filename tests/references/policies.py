"""Policies, as functions from a state to its action probabilities."""

import numpy as np


def epsilon_greedy(values, epsilon):
    best, is_open = values == values.max(), values != -np.inf
    return is_open * (epsilon / is_open.sum()) + best * ((1 - epsilon) / best.sum())


def softmax(preferences):
    weights = np.exp(preferences - preferences.max())
    return weights / weights.sum()


def as_policy(choice, env, Q=None, epsilon=None):
    """A table, "uniform", or "greedy" or "ε-greedy" on whatever Q holds when the policy is asked."""
    if not isinstance(choice, str):
        table = np.asarray(choice, dtype=float)
    elif choice == "uniform":
        table = np.full((env.states, env.actions), 1 / env.actions)
    else:
        exploration = {"greedy": 0.0, "ε-greedy": epsilon}[choice]
        return lambda state: epsilon_greedy(Q[state], exploration)
    return lambda state: table[state]


def expected_value(policy, Q, state):
    """V̄(s) = Σ_a π(a|s) Q(s, a), equation 7.8."""
    return (policy(state) * Q[state]).sum()
