"""Prediction and control with linear features (chapters 9 to 11)."""

import numpy as np

from .estimates import LinearActionValues, linear
from .experience import Continuing, Experience
from .policies import as_policy, epsilon_greedy


def semi_gradient_td0(
    *, env, rng, episodes, limit, alpha, gamma=1.0, initial=0.0, target="uniform", features=None
):
    """Equation 9.9. Draws at each step: one uniform for the action, and the environment's step."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_step():
        now, following = _last_features(e, x)
        w += alpha * (e.R[-1] * now - now * ((now - gamma * following) @ w))
    return run.result(w=w, V=x @ w)


def n_step_semi_gradient_td(
    *, env, rng, episodes, limit, alpha, n, gamma=1.0, initial=0.0, target="uniform", features=None
):
    """Equations 9.15 and 9.16. Draws at each step: one uniform for the action, and the environment's step."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_step():
        for t in e.due(n):
            G = _return(e, t, gamma, 0.0 if e.terminated else w @ x[e.S[-1]])
            w += alpha * (G - w @ x[e.S[t]]) * x[e.S[t]]
    return run.result(w=w, V=x @ w)


def lstd(*, env, rng, episodes, limit, epsilon, gamma=1.0, target="uniform", features=None):
    """Equations 9.20 and 9.21, solved once at the end, where the box keeps the inverse up to date.

    The two round differently, the more so the smaller ε is.
    Draws at each step: one uniform for the action, and the environment's step.
    """
    x, b = linear(env, features, 0.0)
    A = epsilon * np.eye(len(b))
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_step():
        now, following = _last_features(e, x)
        A += np.outer(now, now - gamma * following)
        b += e.R[-1] * now
    w = np.linalg.solve(A, b)
    return run.result(w=w, V=x @ w)


def semi_gradient_sarsa(
    *, env, rng, episodes, limit, alpha, gamma=1.0, epsilon=0.1, initial=0.0, features=None
):
    """Equation 10.2.

    Draws: one uniform for an episode's first action; then at each step the environment's step and, unless
    that was terminal, one uniform for A′, before the update.
    """
    q = LinearActionValues(env, features, initial)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        x = q.features(e, e.T - 1)
        following = 0.0 if e.terminated else q.w @ q.features(e, e.T)
        q.w += alpha * (e.R[-1] + gamma * following - q.w @ x) * x
    return run.result(w=q.w, Q=q.table())


def n_step_semi_gradient_sarsa(
    *, env, rng, episodes, limit, alpha, n, gamma=1.0, epsilon=0.1, initial=0.0, features=None
):
    """Equations 10.4 and 10.5.

    Draws: one uniform for an episode's first action; then at each step the environment's step and, unless
    that was terminal, one uniform for the next action, before any update.
    """
    q = LinearActionValues(env, features, initial)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        for t in e.due(n):
            G = _return(e, t, gamma, 0.0 if e.terminated else q.w @ q.features(e, e.T))
            q.w += alpha * (G - q.w @ q.features(e, t)) * q.features(e, t)
    return run.result(w=q.w, Q=q.table())


def differential_sarsa(*, env, rng, steps, alpha, beta, epsilon=0.1, initial=0.0, features=None):
    """Equations 10.11 and 10.12. R̄ starts at 0, and moves by βδ.

    Draws: the environment's reset, and one uniform for the first action; then at each step the
    environment's step (and its reset, if that was terminal), and one uniform for A′, before the update.
    """
    q, average = LinearActionValues(env, features, initial), 0.0
    run = Continuing(env, rng, steps, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        x = q.features(e, e.T - 1)
        delta = e.R[-1] - average + q.w @ q.features(e, e.T) - q.w @ x
        average += beta * delta
        q.w += alpha * delta * x
    return run.result(w=q.w, Q=q.table(), average_reward=average)


def differential_n_step_sarsa(*, env, rng, steps, alpha, beta, n, epsilon=0.1, initial=0.0, features=None):
    """Equations 10.14 and 10.15, with today's R̄ for all n rewards. The last n − 1 pairs are never updated.

    It makes the draws of `differential_sarsa`.
    """
    q, average = LinearActionValues(env, features, initial), 0.0
    run = Continuing(env, rng, steps, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        if (t := e.T - n) >= 0:
            x = q.features(e, t)
            delta = sum(R - average for R in e.R[t + 1 :]) + q.w @ q.features(e, e.T) - q.w @ x
            average += beta * delta
            q.w += alpha * delta * x
    return run.result(w=q.w, Q=q.table(), average_reward=average)


def off_policy_semi_gradient_td0(
    *, env, rng, steps, alpha, gamma, target, behaviour, initial=0.0, features=None
):
    """Equations 11.1 to 11.3. Draws: the reset; then one uniform and the environment's step, at each step."""
    x, w = linear(env, features, initial)
    run = Continuing(env, rng, steps, as_policy(behaviour, env))
    for e in run.each_step():
        now, following = _last_features(e, x)
        w += (
            alpha * e.ratio(as_policy(target, env), e.T - 1) * (e.R[-1] + (gamma * following - now) @ w) * now
        )
    return run.result(w=w, V=x @ w)


def semi_gradient_dp(*, env, sweeps, alpha, gamma, target, initial=0.0, features=None):
    """Equation 11.9, with the policy's expected rewards as a vector and its transitions as a matrix."""
    x, w = linear(env, features, initial)
    r, P = np.zeros(env.states), np.zeros((env.states, env.states))
    for (state, action), chance in np.ndenumerate(target):
        for p, reward, successor, terminal in env.model(state, action):
            r[state] += chance * p * reward
            P[state, successor] += chance * p * (not terminal)
    for _ in range(sweeps):
        w += alpha / env.states * x.T @ (r + (gamma * P @ x - x) @ w)
    return {"w": w, "V": x @ w}


def _last_features(e, x):
    return x[e.S[-2]], np.zeros(x.shape[1]) if e.terminated else x[e.S[-1]]


def _return(e, t, gamma, beyond):
    return sum(gamma**k * R for k, R in enumerate([*e.R[t + 1 :], beyond]))
