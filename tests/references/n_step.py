"""n-step methods (chapter 7), each as its return G_{t:h} with h = min(t + n, T).

Every estimate and every π in a return is read at the time of its update. So the last n updates of a
cut-off episode each bootstrap from the estimate for S_T as the update before left it.
"""

import math

from .estimates import action_table, state_table
from .experience import Experience
from .policies import as_policy, expected_value


def n_step_td(*, env, rng, episodes, limit, alpha, n, gamma=1.0, initial=0.0, target="uniform"):
    """Equations 7.1 and 7.2."""
    V = state_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e, t in _updates(run, n):
        V[e.S[t]] += alpha * (_return(e, t, gamma, V[e.S[-1]]) - V[e.S[t]])
    return run.result(V=V)


def off_policy_n_step_td(
    *, env, rng, episodes, limit, alpha, n, gamma=1.0, initial=0.0, target="uniform", behaviour="uniform"
):
    """Equation 7.9: ρ spans t … h − 1."""
    V, pi = state_table(env, initial), as_policy(target, env)
    run = Experience(env, rng, episodes, limit, as_policy(behaviour, env))
    for e, t in _updates(run, n):
        rho = _ratio(e, pi, range(t, e.T))
        V[e.S[t]] += alpha * rho * (_return(e, t, gamma, V[e.S[-1]]) - V[e.S[t]])
    return run.result(V=V)


def control_variate_td(
    *, env, rng, episodes, limit, alpha, n, gamma=1.0, initial=0.0, target="uniform", behaviour="uniform"
):
    """The return of equation 7.13 in the update of 7.2."""
    V, pi = state_table(env, initial), as_policy(target, env)
    run = Experience(env, rng, episodes, limit, as_policy(behaviour, env))
    for e, t in _updates(run, n):
        G = 0.0 if e.terminated else V[e.S[-1]]
        for k in reversed(range(t, e.T)):
            rho = e.ratio(pi, k)
            G = rho * (e.R[k + 1] + gamma * G) + (1 - rho) * V[e.S[k]]
        V[e.S[t]] += alpha * (G - V[e.S[t]])
    return run.result(V=V)


def n_step_sarsa(*, env, rng, episodes, limit, alpha, n, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equations 7.4 and 7.5."""
    Q, _, run = _agent(env, rng, episodes, limit, initial, epsilon, "ε-greedy", "ε-greedy")
    for e, t in _updates(run, n):
        _move(Q, e, t, alpha, _return(e, t, gamma, Q[e.S[-1], e.A[-1]]))
    return run.result(Q=Q)


def n_step_expected_sarsa(*, env, rng, episodes, limit, alpha, n, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equation 7.7. Unlike `expected_sarsa`, it chooses A′ before the update, even with n = 1."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, "ε-greedy", "ε-greedy")
    for e, t in _updates(run, n):
        _move(Q, e, t, alpha, _return(e, t, gamma, expected_value(pi, Q, e.S[-1])))
    return run.result(Q=Q)


def off_policy_n_step_sarsa(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    n,
    gamma=1.0,
    epsilon=0.1,
    initial=0.0,
    target="greedy",
    behaviour="ε-greedy",
):
    """Equation 7.11: ρ spans t + 1 … h, so it includes A_T after a cut-off; termination has no A_T."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour)
    for e, t in _updates(run, n):
        rho = _ratio(e, pi, range(t + 1, len(e.A)))
        _move(Q, e, t, alpha * rho, _return(e, t, gamma, Q[e.S[-1], e.A[-1]]))
    return run.result(Q=Q)


def off_policy_n_step_expected_sarsa(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    n,
    gamma=1.0,
    epsilon=0.1,
    initial=0.0,
    target="greedy",
    behaviour="ε-greedy",
):
    """Equation 7.11 with the return of 7.7: ρ spans t + 1 … h − 1."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour)
    for e, t in _updates(run, n):
        rho = _ratio(e, pi, range(t + 1, e.T))
        _move(Q, e, t, alpha * rho, _return(e, t, gamma, expected_value(pi, Q, e.S[-1])))
    return run.result(Q=Q)


def control_variate_sarsa(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    n,
    gamma=1.0,
    epsilon=0.1,
    initial=0.0,
    target="greedy",
    behaviour="ε-greedy",
):
    """The return of equation 7.14 in the update of 7.5, with no outer ρ."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour)
    for e, t in _updates(run, n):
        _move(Q, e, t, alpha, _corrected_return(e, t, gamma, Q, pi, lambda p, b: p / b))
    return run.result(Q=Q)


def tree_backup(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    n,
    gamma=1.0,
    epsilon=0.1,
    initial=0.0,
    target="greedy",
    behaviour="ε-greedy",
):
    """Equations 7.15 and 7.16."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour)
    for e, t in _updates(run, n):
        G = _return(e, e.T - 1, gamma, expected_value(pi, Q, e.S[-1]))
        for k in range(e.T - 1, t, -1):
            branches = Q[e.S[k]].copy()
            branches[e.A[k]] = G
            G = e.R[k] + gamma * (pi(e.S[k]) * branches).sum()
        _move(Q, e, t, alpha, G)
    return run.result(Q=Q)


def q_sigma(
    *,
    env,
    rng,
    episodes,
    limit,
    alpha,
    n,
    gamma=1.0,
    sigma,
    epsilon=0.1,
    initial=0.0,
    target="greedy",
    behaviour="ε-greedy",
):
    """Equation 7.17 with a constant σ. The π in ρ is read at the update, where the book's box stores ρ."""
    Q, pi, run = _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour)
    for e, t in _updates(run, n):
        G = _corrected_return(e, t, gamma, Q, pi, lambda p, b: sigma * (p / b) + (1 - sigma) * p)
        _move(Q, e, t, alpha, G)
    return run.result(Q=Q)


def _agent(env, rng, episodes, limit, initial, epsilon, target, behaviour):
    Q = action_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy(behaviour, env, Q, epsilon), ahead=True)
    return Q, as_policy(target, env, Q, epsilon), run


def _updates(run, n):
    """Each time t as its update falls due, with the episode so far, whose length is then h."""
    return ((e, t) for e in run.each_step() for t in e.due(n))


def _return(e, t, gamma, estimate):
    """The discounted rewards after t, and then `estimate` unless the episode has terminated."""
    rewards = sum(gamma**i * reward for i, reward in enumerate(e.R[t + 1 :]))
    return rewards if e.terminated else rewards + gamma ** (e.T - t) * estimate


def _corrected_return(e, t, gamma, Q, pi, weight):
    """G_{k−1:h} = R_k + γ weight(π, b) (G_{k:h} − Q(S_k, A_k)) + γ V̄(S_k), from G_{h:h} = Q(S_h, A_h)."""
    G = e.R[-1] if e.terminated else Q[e.S[-1], e.A[-1]]
    for k in range(len(e.A) - 1, t, -1):
        s, a = e.S[k], e.A[k]
        G = e.R[k] + gamma * weight(pi(s)[a], e.b[k]) * (G - Q[s, a]) + gamma * expected_value(pi, Q, s)
    return G


def _ratio(e, pi, times):
    return math.prod(e.ratio(pi, k) for k in times)


def _move(Q, e, t, step_size, G):
    Q[e.S[t], e.A[t]] += step_size * (G - Q[e.S[t], e.A[t]])
