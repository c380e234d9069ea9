"""NumPy references for the shipped algorithms, written from the equations of Sutton & Barto (2nd edition).

This package never imports `pseudo`. A reference and a program see the same transitions if both keep
to this protocol.

Randomness
    There is one `Stream` of uniforms. Choosing an action always takes exactly one, as `sample` over
    the policy's probabilities in order, even where the policy is deterministic. ε-greedy gives each
    action ε/|A| and splits 1 − ε evenly among exactly tied maxima; greedy is ε = 0.

When an action is chosen
    At the moment the book's box chooses it. Sarsa, Sarsa(λ) and the n-step action-value methods
    choose A′ before that step's update. Q-learning, Expected Sarsa and the state-value methods
    choose at the top of the next step. Monte Carlo methods generate the whole episode first. No
    action is chosen in a terminal state. After a cut-off, A′ is chosen (and never executed) by the
    methods whose box chooses A′, and not by the others.

Environments
    Plain objects with the counts `states` and `actions`, `reset(rng) -> S`,
    `step(S, A, rng) -> (R, S′, terminal)` and `model(s, a) -> [(p, R, S′, terminal), …]`. The same
    state may be terminal once and ordinary later, so only the flag counts. An optional
    `open_actions(s)` lists the actions that ε-greedy and softmax policies may take; Q is −∞ for the others.

Arguments and results
    Sampling functions take the keywords `env, rng, episodes, limit` (an episode is cut off after
    `limit` steps) and return a dict with `V`, `Q` or `w`, and each episode's `returns` (undiscounted)
    and `steps`. `initial` fills V, Q or w. `target` and `behaviour` are each a states × actions
    table or "uniform"; where there is a Q, they may also be "greedy" or "ε-greedy" on the current Q.
    Prediction follows `target`, or `behaviour` when off-policy. b(A|S) is recorded when the action is
    chosen; π is evaluated at the time of the update. `features` is a states × d matrix, one-hot by
    default; action values use one block of d weights per action, action a's starting at a·d.
    Bandits and the continuing methods take `steps` in place of `episodes, limit`, and return each
    step's `rewards`. Every episode begins with the environment's reset, unless a docstring says more.
    Planning functions take `env, gamma, theta` and sweep in place, in state order.

Cut-offs
    A cut-off episode has not terminated: every method bootstraps through it. Monte Carlo methods
    start G from the estimate at the cut, read before the episode's updates: V(S_T), v̂(S_T, w), or
    Σ_a π(a|S_T) Q(S_T, a) under the policy being learned about. Traces reset after every episode.

Rounding
    Two action values that are equal on paper may tie in one program and differ by a rounding error
    in another, after which greedy choices part ways. Compare control methods on rewards and step
    sizes that are not round numbers.
"""

from .actor_critics import actor_critic_continuing, actor_critic_traces
from .approximation import (
    differential_n_step_sarsa,
    differential_sarsa,
    lstd,
    n_step_semi_gradient_sarsa,
    n_step_semi_gradient_td,
    off_policy_semi_gradient_td0,
    semi_gradient_dp,
    semi_gradient_sarsa,
    semi_gradient_td0,
)
from .bandits import bandit, gradient_bandit
from .dyna import dyna_q, prioritized_sweeping
from .environments import MDP, AccessControl, Baird, DynaMaze, LongWalk, MaximizationBias, RandomWalk, Testbed
from .monte_carlo import (
    gradient_mc,
    mc_constant_alpha,
    mc_control,
    mc_exploring_starts,
    mc_prediction,
    off_policy_mc_control,
    off_policy_mc_prediction,
)
from .n_step import (
    control_variate_sarsa,
    control_variate_td,
    n_step_expected_sarsa,
    n_step_sarsa,
    n_step_td,
    off_policy_n_step_expected_sarsa,
    off_policy_n_step_sarsa,
    off_policy_n_step_td,
    q_sigma,
    tree_backup,
)
from .one_step import batch_mc, batch_td, double_q_learning, expected_sarsa, q_learning, sarsa, td0
from .planning import action_values, exhaustive_search, policy_evaluation, policy_iteration, value_iteration
from .stream import Stream
from .traces import (
    dutch_mc,
    offline_lambda_return,
    online_lambda_return,
    sarsa_lambda,
    td_lambda,
    true_online_sarsa_lambda,
    true_online_td_lambda,
    truncated_td_lambda,
    watkins_q_lambda,
)

__all__ = [
    "MDP",
    "AccessControl",
    "Baird",
    "DynaMaze",
    "LongWalk",
    "MaximizationBias",
    "RandomWalk",
    "Stream",
    "Testbed",
    "action_values",
    "actor_critic_continuing",
    "actor_critic_traces",
    "bandit",
    "batch_mc",
    "batch_td",
    "control_variate_sarsa",
    "control_variate_td",
    "differential_n_step_sarsa",
    "differential_sarsa",
    "double_q_learning",
    "dutch_mc",
    "dyna_q",
    "exhaustive_search",
    "expected_sarsa",
    "gradient_bandit",
    "gradient_mc",
    "lstd",
    "mc_constant_alpha",
    "mc_control",
    "mc_exploring_starts",
    "mc_prediction",
    "n_step_expected_sarsa",
    "n_step_sarsa",
    "n_step_semi_gradient_sarsa",
    "n_step_semi_gradient_td",
    "n_step_td",
    "off_policy_mc_control",
    "off_policy_mc_prediction",
    "off_policy_n_step_expected_sarsa",
    "off_policy_n_step_sarsa",
    "off_policy_n_step_td",
    "off_policy_semi_gradient_td0",
    "offline_lambda_return",
    "online_lambda_return",
    "policy_evaluation",
    "policy_iteration",
    "prioritized_sweeping",
    "q_learning",
    "q_sigma",
    "sarsa",
    "sarsa_lambda",
    "semi_gradient_dp",
    "semi_gradient_sarsa",
    "semi_gradient_td0",
    "td0",
    "td_lambda",
    "tree_backup",
    "true_online_sarsa_lambda",
    "true_online_td_lambda",
    "truncated_td_lambda",
    "value_iteration",
    "watkins_q_lambda",
]
