"""One-step TD methods and batch updating (chapter 6)."""

import numpy as np

from .estimates import action_table, state_table
from .experience import Experience
from .policies import as_policy, epsilon_greedy, expected_value

MAX_SWEEPS = 100_000


def td0(*, env, rng, episodes, limit, alpha, gamma=1.0, initial=0.0, target="uniform"):
    """Equation 6.2."""
    V = state_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    for e in run.each_step():
        V[e.S[-2]] += alpha * (_td_target(e, e.T - 1, V, gamma) - V[e.S[-2]])
    return run.result(V=V)


def batch_td(*, env, rng, episodes, limit, alpha, theta, gamma=1.0, initial=0.0, target="uniform"):
    """Section 6.3 with TD(0) targets; `_batch` gives the sweep.

    At γ = 1, a batch of cut-off episodes that only loop may have no fixed point: ArithmeticError.
    """
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    V = state_table(env, initial)
    return _batch(run, V, alpha, theta, lambda e: [_td_target(e, t, V, gamma) for t in range(e.T)])


def batch_mc(*, env, rng, episodes, limit, alpha, theta, gamma=1.0, initial=0.0, target="uniform"):
    """As `batch_td`, with every-visit returns. A cut-off bootstraps from the V of each sweep."""
    run = Experience(env, rng, episodes, limit, as_policy(target, env))
    V = state_table(env, initial)
    return _batch(run, V, alpha, theta, lambda e: e.discounted_returns(gamma, lambda s: V[s]))


def sarsa(*, env, rng, episodes, limit, alpha, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equation 6.7."""
    Q = action_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy("ε-greedy", env, Q, epsilon), ahead=True)
    return _control(run, Q, alpha, gamma, lambda e: Q[e.S[-1], e.A[-1]])


def expected_sarsa(*, env, rng, episodes, limit, alpha, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equation 6.9, on-policy: the expectation is under the ε-greedy policy that acts."""
    Q = action_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy("ε-greedy", env, Q, epsilon))
    return _control(run, Q, alpha, gamma, lambda e: expected_value(run.policy, Q, e.S[-1]))


def q_learning(*, env, rng, episodes, limit, alpha, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equation 6.8, acting ε-greedily."""
    Q = action_table(env, initial)
    run = Experience(env, rng, episodes, limit, as_policy("ε-greedy", env, Q, epsilon))
    return _control(run, Q, alpha, gamma, lambda e: Q[e.S[-1]].max())


def double_q_learning(*, env, rng, episodes, limit, alpha, gamma=1.0, epsilon=0.1, initial=0.0):
    """Equation 6.10, acting ε-greedily on Q₁ + Q₂. The argmax splits ties evenly, and `Q` is their mean.

    Draws at each step: one uniform for the action, the environment's step, and then one uniform, which
    picks Q₁ for the update if it is below ½; then one for the argmax, unless the step was terminal.
    """
    Q1, Q2 = action_table(env, initial), action_table(env, initial)
    run = Experience(env, rng, episodes, limit, lambda s: epsilon_greedy(Q1[s] + Q2[s], epsilon))
    for e in run.each_step():
        learner, judge = (Q1, Q2) if rng.uniform() < 0.5 else (Q2, Q1)
        pair, following = (e.S[-2], e.A[-1]), e.S[-1]
        beyond = 0.0 if e.terminated else judge[following, rng.sample(epsilon_greedy(learner[following], 0))]
        learner[pair] += alpha * (e.R[-1] + gamma * beyond - learner[pair])
    return run.result(Q=(Q1 + Q2) / 2)


def _td_target(e, t, V, gamma):
    return e.R[t + 1] + (0.0 if e.is_terminal(t + 1) else gamma * V[e.S[t + 1]])


def _control(run, Q, alpha, gamma, next_value):
    for e in run.each_step():
        pair = e.S[e.T - 1], e.A[e.T - 1]
        Q[pair] += alpha * (e.R[-1] + (0.0 if e.terminated else gamma * next_value(e)) - Q[pair])
    return run.result(Q=Q)


def _batch(run, V, alpha, theta, targets):
    """After each episode, sweep the whole batch until the largest change is below theta.

    A sweep changes V once, by α times each state's mean error. The last, small change is applied
    too, and V carries over from one episode to the next.
    """
    batch = []
    for episode in run.each_episode():
        batch.append(episode)
        visited = np.concatenate([e.S[:-1] for e in batch])
        visits = np.bincount(visited, minlength=len(V)).clip(min=1)
        for _ in range(MAX_SWEEPS):
            errors = np.concatenate([targets(e) for e in batch]) - V[visited]
            change = alpha * np.bincount(visited, errors, minlength=len(V)) / visits
            V += change
            if np.abs(change).max() < theta:
                break
        else:
            raise ArithmeticError(f"the batch did not settle in {MAX_SWEEPS} sweeps")
    return run.result(V=V)
