"""Bandits (chapter 2). The environment has the one state 0."""

import math

import numpy as np

from .experience import Continuing
from .policies import epsilon_greedy, softmax


def bandit(*, env, rng, steps, epsilon=0.1, c=0.0, alpha=0.0, initial=0.0):
    """Equation 2.3, or 2.5 if α is above 0. With c above 0, it is ε-greedy on the bounds of equation 2.10.

    So UCB is c > 0 with ε = 0. There t counts from 1, and an arm never pulled has the bound ∞.
    Draws: the environment's reset; then at each step one uniform for the arm, and the environment's step.
    """
    Q, N = np.full(env.actions, float(initial)), np.zeros(env.actions)

    def policy(state):
        if not c:
            return epsilon_greedy(Q, epsilon)
        doubt = np.sqrt(math.log(N.sum() + 1) / N.clip(min=1))
        return epsilon_greedy(np.where(N > 0, Q + c * doubt, np.inf), epsilon)

    run = Continuing(env, rng, steps, policy)
    for e in run.each_step():
        arm = e.A[-1]
        N[arm] += 1
        Q[arm] += (alpha or 1 / N[arm]) * (e.R[-1] - Q[arm])
    return run.result(Q=Q)


def gradient_bandit(*, env, rng, steps, alpha, baseline=True):
    """Equations 2.11 and 2.12. R̄_t is the mean of the rewards before time t, and R̄_1 is R_1.

    Draws: the environment's reset; then at each step one uniform for the arm, and the environment's step.
    """
    H, earlier = np.zeros(env.actions), 0.0
    run = Continuing(env, rng, steps, lambda state: softmax(H))
    for e in run.each_step():
        mean = earlier / (e.T - 1) if e.T > 1 else e.R[1]
        H += alpha * (e.R[-1] - (mean if baseline else 0.0)) * (np.eye(len(H))[e.A[-1]] - softmax(H))
        earlier += e.R[-1]
    return run.result(H=H)
