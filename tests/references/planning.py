"""Dynamic programming (chapter 4). A `policy` in a result holds one action for each state.

Where actions tie, any of them is right, so compare policies by the values of their actions.
"""

from functools import cache

import numpy as np

from .estimates import state_table
from .policies import as_policy


def action_values(env, state, V, gamma):
    """Σ p(s′, r | s, a) [r + γ V(s′)] for each action, with nothing after a terminal transition."""
    return _backup(env, state, V.__getitem__, gamma)


def policy_evaluation(*, env, gamma, theta, target="uniform", initial=0.0):
    """Equation 4.5, until a sweep changes no value by as much as theta."""
    V, policy = state_table(env, initial), as_policy(target, env)
    _sweep(env, V, gamma, theta, lambda s, q: policy(s) @ q)
    return {"V": V}


def policy_iteration(*, env, gamma, theta, initial=0.0):
    """Section 4.3. It starts from the uniform policy, which terminates wherever any policy can.

    After that, a state changes its action only for one that is better by more than theta.
    """
    V = policy_evaluation(env=env, gamma=gamma, theta=theta, initial=initial)["V"]
    policy = _greedy(env, V, gamma)
    while True:
        _sweep(env, V, gamma, theta, lambda s, q: q[policy[s]])
        Q = np.array([action_values(env, s, V, gamma) for s in range(env.states)])
        improvable = Q.max(axis=1) > Q[range(env.states), policy] + theta
        if not improvable.any():
            return {"V": V, "policy": policy}
        policy[improvable] = Q.argmax(axis=1)[improvable]


def value_iteration(*, env, gamma, theta, initial=0.0):
    """Equation 4.10. The policy takes the first maximum under the final V."""
    V = state_table(env, initial)
    _sweep(env, V, gamma, theta, lambda s, q: q.max())
    return {"V": V, "policy": _greedy(env, V, gamma)}


def exhaustive_search(*, env, gamma, depth):
    """Expectimax over the next `depth` ≥ 1 rewards, with leaves worth 0 and ties going to the first."""

    @cache
    def search(state, remaining):
        if remaining == 0:
            return np.zeros(env.actions)
        return _backup(env, state, lambda successor: search(successor, remaining - 1).max(), gamma)

    Q = np.array([search(state, depth) for state in range(env.states)])
    return {"V": Q.max(axis=1), "policy": Q.argmax(axis=1)}


def _backup(env, state, value, gamma):
    return np.array(
        [
            sum(p * (r if terminal else r + gamma * value(s)) for p, r, s, terminal in env.model(state, a))
            for a in range(env.actions)
        ],
        dtype=float,
    )


def _sweep(env, V, gamma, theta, combine):
    while True:
        before = V.copy()
        for state in range(env.states):
            V[state] = combine(state, action_values(env, state, V, gamma))
        if np.abs(V - before).max() < theta:
            return


def _greedy(env, V, gamma):
    return np.array([action_values(env, state, V, gamma).argmax() for state in range(env.states)])
