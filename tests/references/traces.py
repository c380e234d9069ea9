"""λ-returns and eligibility traces with linear features (chapter 12)."""

import numpy as np

from .estimates import LinearActionValues, linear
from .experience import Experience
from .policies import as_policy, epsilon_greedy


def offline_lambda_return(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, initial=0.0, target="uniform", features=None
):
    """Equation 12.4, in time order, with every target taken from the weights at the episode's start."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_episode():
        values = [_value(e, t, x, w) for t in range(e.T + 1)]
        for t, G in enumerate(_lambda_returns(e, 0, values, gamma, lam)):
            _move_towards(G, x[e.S[t]], w, alpha)
    return run.result(w=w, V=x @ w)


def td_lambda(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, initial=0.0, target="uniform", features=None
):
    """Equations 12.5 to 12.7: accumulating traces."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_step():
        t = e.T - 1
        if t == 0:
            z = np.zeros_like(w)
        z = gamma * lam * z + x[e.S[t]]
        w += alpha * (e.R[t + 1] + gamma * _value(e, t + 1, x, w) - _value(e, t, x, w)) * z
    return run.result(w=w, V=x @ w)


def truncated_td_lambda(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, n, initial=0.0, target="uniform", features=None
):
    """Section 12.3. As in equation 12.10, v̂(S_k) is read once, from w_{k−1}, when S_k is reached.

    That goes for the state at a cut-off too, so the last updates all bootstrap from the same number.
    """
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    values = {}
    for e in run.each_step():
        values[e.T] = _value(e, e.T, x, w)
        for t in e.due(n):
            _move_towards(_lambda_returns(e, t, values, gamma, lam)[0], x[e.S[t]], w, alpha)
    return run.result(w=w, V=x @ w)


def online_lambda_return(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, initial=0.0, target="uniform", features=None
):
    """Section 12.4. Every horizon starts from the episode's first weights; v̂(S_k) comes from w_{k−1}."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    values = {}
    for e in run.each_step():
        if e.T == 1:
            first_weights = w
        values[e.T] = _value(e, e.T, x, w)
        w = first_weights.copy()
        for t, G in enumerate(_lambda_returns(e, 0, values, gamma, lam)):
            _move_towards(G, x[e.S[t]], w, alpha)
    return run.result(w=w, V=x @ w)


def true_online_td_lambda(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, initial=0.0, target="uniform", features=None
):
    """Section 12.5. Its forward view is `online_lambda_return`."""
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    _true_online(run, lambda e, t: x[e.S[t]], w, alpha, gamma, lam)
    return run.result(w=w, V=x @ w)


def dutch_mc(*, env, rng, episodes, limit, alpha, initial=0.0, target="uniform", features=None):
    """Section 12.6 in its forward view (12.13): every state of an episode moves towards its return.

    The book has a single reward, at the end, and no discounting. Here a return is the sum of the
    rewards after the state, plus v̂(S_T, w) after a cut-off.
    """
    x, w = linear(env, features, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_episode():
        beyond = _value(e, e.T, x, w)
        for t, state in enumerate(e.S[:-1]):
            _move_towards(sum(e.R[t + 1 :]) + beyond, x[state], w, alpha)
    return run.result(w=w, V=x @ w)


def sarsa_lambda(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    gamma=1.0,
    lam,
    epsilon=0.1,
    initial=0.0,
    features=None,
    trace="replacing",
):
    """Section 12.7, for binary features. Replacing traces leave other actions' traces alone."""
    mark = {"replacing": np.maximum, "accumulating": np.add}[trace]
    q = LinearActionValues(env, features, initial)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        t = e.T - 1
        if t == 0:
            z = np.zeros_like(q.w)
        z = mark(gamma * lam * z, q.features(e, t))
        following = 0.0 if e.terminated else q.w @ q.features(e, t + 1)
        q.w += alpha * (e.R[t + 1] - q.w @ q.features(e, t) + gamma * following) * z
    return run.result(w=q.w, Q=q.table())


def true_online_sarsa_lambda(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, epsilon=0.1, initial=0.0, features=None
):
    """Section 12.7: true online TD(λ) on the features of state–action pairs."""
    q = LinearActionValues(env, features, initial)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    _true_online(run, q.features, q.w, alpha, gamma, lam)
    return run.result(w=q.w, Q=q.table())


def watkins_q_lambda(
    *, env, rng, episodes, limit, alpha, gamma=1.0, lam, epsilon=0.1, initial=0.0, features=None
):
    """Section 12.10, with accumulating traces. They are cut to 0 after the update if A′ is not greedy.

    An action that ties with the best is greedy, and that is judged before the update.
    Draws: one uniform for an episode's first action; then at each step the environment's step and, unless
    that was terminal, one uniform for A′, before the update.
    """
    q = LinearActionValues(env, features, initial)
    z = np.zeros_like(q.w)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(q.row(s), epsilon), ahead=True)
    for e in run.each_step():
        x = q.features(e, e.T - 1)
        best = 0.0 if e.terminated else q.row(e.S[-1]).max()
        goes_on = not e.over and q.row(e.S[-1])[e.A[-1]] == best
        z += x
        q.w += alpha * (e.R[-1] + gamma * best - q.w @ x) * z
        z *= gamma * lam if goes_on else 0.0
    return run.result(w=q.w, Q=q.table())


def _value(e, t, x, w):
    return 0.0 if e.is_terminal(t) else w @ x[e.S[t]]


def _move_towards(G, x, w, alpha):
    w += alpha * (G - w @ x) * x


def _lambda_returns(e, first, values, gamma, lam):
    """G^λ_{t:T} for t from `first` to T − 1, where `values[k]` is the estimate for S_k."""
    G = [values[e.T]]
    for k in range(e.T, first, -1):
        G.append(e.R[k] + gamma * ((1 - lam) * values[k] + lam * G[-1]))
    return G[:0:-1]


def _true_online(run, features_at, w, alpha, gamma, lam):
    """Learn w in place with the dutch trace of equation 12.11."""
    for e in run.each_step():
        t = e.T - 1
        if t == 0:
            z, old = np.zeros_like(w), 0.0
        x = features_at(e, t)
        value = w @ x
        following = 0.0 if e.terminated else w @ features_at(e, t + 1)
        delta = e.R[t + 1] + gamma * following - value
        z = gamma * lam * z + (1 - alpha * gamma * lam * (z @ x)) * x
        w[:] = w + alpha * (delta + value - old) * z - alpha * (value - old) * x
        old = following
