"""Actor–critic methods with traces (chapter 13), for a linear critic and a softmax of linear preferences.

θ starts at 0, and has a block of weights for each action. `alpha` and `lam` are the actor's.
"""

import numpy as np

from .estimates import LinearActionValues, linear
from .experience import Continuing, Experience
from .policies import softmax


def actor_critic_traces(
    *, env, rng, episodes, limit, alpha, alpha_w, lam, lam_w, gamma=1.0, initial=0.0, features=None
):
    """Section 13.5. The actor's trace takes γᵗ∇ ln π, and the critic's takes ∇v̂ with no such factor.

    Draws at each step: one uniform for the action, and the environment's step.
    """
    (x, w), h = linear(env, features, initial), LinearActionValues(env, features, 0.0)
    run = Experience(env, rng, episodes, limit, lambda s: softmax(h.row(s)))
    for e in run.each_step():
        t = e.T - 1
        if t == 0:
            z_w, z_theta = np.zeros_like(w), np.zeros_like(h.w)
        delta = e.R[-1] + (0.0 if e.terminated else gamma * w @ x[e.S[-1]]) - w @ x[e.S[t]]
        z_w = gamma * lam_w * z_w + x[e.S[t]]
        z_theta = gamma * lam * z_theta + gamma**t * _score(h, e, t)
        w += alpha_w * delta * z_w
        h.w += alpha * delta * z_theta
    return run.result(θ=h.w, w=w, V=x @ w)


def actor_critic_continuing(*, env, rng, steps, alpha, alpha_w, beta, lam, lam_w, initial=0.0, features=None):
    """Section 13.6. R̄ starts at 0 and moves by βδ. The traces are never reset.

    Draws: the environment's reset; then at each step one uniform for the action, and the environment's
    step (and its reset, if that was terminal).
    """
    (x, w), h = linear(env, features, initial), LinearActionValues(env, features, 0.0)
    z_w, z_theta, average = np.zeros_like(w), np.zeros_like(h.w), 0.0
    run = Continuing(env, rng, steps, lambda s: softmax(h.row(s)))
    for e in run.each_step():
        delta = e.R[-1] - average + w @ x[e.S[-1]] - w @ x[e.S[-2]]
        average += beta * delta
        z_w = lam_w * z_w + x[e.S[-2]]
        z_theta = lam * z_theta + _score(h, e, e.T - 1)
        w += alpha_w * delta * z_w
        h.w += alpha * delta * z_theta
    return run.result(θ=h.w, w=w, V=x @ w, average_reward=average)


def _score(h, e, t):
    """∇ ln π(A_t | S_t), by equation 13.9."""
    return h.features(e, t) - np.outer(softmax(h.row(e.S[t])), h.x[e.S[t]]).ravel()
