"""Monte Carlo methods (chapter 5, equation 6.1 and section 9.3).

An average keeps the value `initial` until it has a sample of positive weight.
"""

import numpy as np

from .estimates import action_table, linear, state_table
from .experience import Experience, ExploringStarts
from .policies import as_policy, epsilon_greedy, expected_value


def mc_prediction(*, env, rng, episodes, limit, gamma=1.0, initial=0.0, target="uniform"):
    """Section 5.1: the average of the returns that follow first visits."""
    V = _Averages(state_table(env, initial))
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_episode():
        G = e.discounted_returns(gamma, lambda s: V.mean[s])
        for state in set(e.S[:-1]):
            V.add(state, G[e.S.index(state)])
    return run.result(V=V.mean)


def mc_constant_alpha(*, env, rng, episodes, limit, alpha, gamma=1.0, initial=0.0, target="uniform"):
    """Equation 6.1, at every visit in time order."""
    V = state_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_episode():
        for t, G in enumerate(e.discounted_returns(gamma, lambda s: V[s])):
            V[e.S[t]] += alpha * (G - V[e.S[t]])
    return run.result(V=V)


def gradient_mc(*, env, rng, episodes, limit, alpha, gamma=1.0, initial=0.0, target="uniform", features=None):
    """Equation 9.7 with U_t = G_t, at every visit in time order."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_episode():
        for t, G in enumerate(e.discounted_returns(gamma, lambda s: w @ x[s])):
            w[:] += alpha * (G - w @ x[e.S[t]]) * x[e.S[t]]
    return run.result(w=w, V=x @ w)


def mc_control(*, env, rng, episodes, limit, gamma=1.0, epsilon=0.1, decay=1.0, initial=0.0):
    """Section 5.4, first-visit. ε is multiplied by `decay` after each episode's updates."""
    Q = _Averages(action_table(env, initial))

    def policy(state):
        return epsilon_greedy(Q.mean[state], epsilon)

    run = Experience(env, rng, episodes, limit, policy)
    for e in run.each_episode():
        G = e.discounted_returns(gamma, lambda s: expected_value(policy, Q.mean, s))
        _average_first_visits(Q, e, G)
        epsilon *= decay
    return run.result(Q=Q.mean)


def mc_exploring_starts(*, env, rng, episodes, limit, gamma=1.0, initial=0.0):
    """Section 5.3, first-visit. After its first action an episode is greedy on Q, with ties split evenly.

    Draws in each episode: one `random` for the state, one `random` for the action among the open ones,
    the environment's reset and its step; then at each later step one uniform, and the environment's step.
    """
    Q = _Averages(action_table(env, initial))
    run = ExploringStarts(env, rng, episodes, limit, as_policy("greedy", env, Q.mean))
    for e in run.each_episode():
        _average_first_visits(Q, e, e.discounted_returns(gamma, lambda s: Q.mean[s].max()))
    return run.result(Q=Q.mean)


def off_policy_mc_prediction(
    *,
    env,
    rng,
    episodes,
    limit,
    gamma=1.0,
    epsilon=0.1,
    initial=0.0,
    target="uniform",
    behaviour="uniform",
    sampling="weighted",
):
    """Equations 5.5 (ordinary) and 5.6 (weighted), every-visit. Q's ratio starts at t + 1, V's at t.

    Q and V average the same returns, so after a cut-off both start from Σ_a π(a|S_T) Q(S_T, a).
    Ordinary sampling counts the visits whose ratio is 0. π is read before the episode's updates.
    """
    Q, V = _Averages(action_table(env, initial)), _Averages(state_table(env, initial))
    sample = {"weighted": lambda G, rho: (G, rho), "ordinary": lambda G, rho: (rho * G, 1.0)}[sampling]
    policy = as_policy(target, env, Q.mean, epsilon)
    run = Experience(env, rng, episodes, limit, as_policy(behaviour, env, Q.mean, epsilon))
    for e in run.each_episode():
        rho = np.array([e.ratio(policy, t) for t in range(e.T)])
        for t, G in enumerate(e.discounted_returns(gamma, lambda s: expected_value(policy, Q.mean, s))):
            Q.add((e.S[t], e.A[t]), *sample(G, rho[t + 1 :].prod()))
            V.add(e.S[t], *sample(G, rho[t:].prod()))
    return run.result(Q=Q.mean, V=V.mean)


def off_policy_mc_control(
    *, env, rng, episodes, limit, gamma=1.0, epsilon=0.1, initial=0.0, behaviour="ε-greedy"
):
    """Section 5.7. The target takes the first maximum, read just after the update of that state."""
    Q = _Averages(action_table(env, initial))
    run = Experience(env, rng, episodes, limit, as_policy(behaviour, env, Q.mean, epsilon))
    for e in run.each_episode():
        G = e.discounted_returns(gamma, lambda s: Q.mean[s].max())
        for t in reversed(range(e.T)):
            Q.add((e.S[t], e.A[t]), G[t], 1 / np.prod(e.b[t + 1 :]))
            if e.A[t] != Q.mean[e.S[t]].argmax():
                break
    return run.result(Q=Q.mean)


def _average_first_visits(Q, e, G):
    pairs = list(zip(e.S[:-1], e.A, strict=True))
    for pair in set(pairs):
        Q.add(pair, G[pairs.index(pair)])


class _Averages:
    """A table of weighted averages, kept by equation 5.8."""

    def __init__(self, table):
        self.mean, self.weight = table, np.zeros_like(table)

    def add(self, index, value, weight=1.0):
        if weight > 0:
            self.weight[index] += weight
            self.mean[index] += weight / self.weight[index] * (value - self.mean[index])
