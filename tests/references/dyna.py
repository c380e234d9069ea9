"""Planning with a learned model (chapter 8). The model holds each pair's latest (R, S′, terminal)."""

from .estimates import action_table
from .experience import Experience
from .policies import as_policy


def dyna_q(*, env, rng, episodes, limit, alpha, n, gamma=1.0, epsilon=0.1, initial=0.0):
    """Section 8.2: the real update, then the model, then n planning updates, at the last step too.

    Draws at each step: one uniform for the action, and the environment's step. Then each planning update
    takes one `random` for the state, among those acted in, and one for the action, among those taken there.
    Both are listed in the order in which they first occurred, and a list of one takes its draw too.
    """
    Q, model = action_table(env, initial), {}
    run = Experience(env, rng, episodes, limit, as_policy("ε-greedy", env, Q, epsilon))

    def update(state, action):
        Q[state, action] += alpha * _error(Q, (state, action), model[state][action], gamma)

    def any_of(choices):
        return list(choices)[rng.random(0, len(choices) - 1)]

    for e in run.each_step():
        model.setdefault(e.S[-2], {})[e.A[-1]] = e.R[-1], e.S[-1], e.terminated
        update(e.S[-2], e.A[-1])
        for _ in range(n):
            state = any_of(model)
            update(state, any_of(model[state]))
    return run.result(Q=Q)


def prioritized_sweeping(*, env, rng, episodes, limit, alpha, n, theta, gamma=1.0, epsilon=0.1, initial=0.0):
    """Section 8.4. A real step only queues its pair; then up to n pairs leave the queue and are updated.

    A pair is queued once, at the highest priority that it has been given since it last left. Of equal
    priorities the lowest state leaves first, and then the lowest action. The queue outlasts an episode.
    A state's predecessors are the pairs whose latest outcome is that state, and was not terminal.
    Draws at each step: one uniform for the action, and the environment's step. Planning takes none.
    """
    Q, model, queue = action_table(env, initial), {}, {}
    run = Experience(env, rng, episodes, limit, as_policy("ε-greedy", env, Q, epsilon))

    def consider(pair):
        if (priority := abs(_error(Q, pair, model[pair], gamma))) > theta:
            queue[pair] = max(priority, queue.get(pair, 0.0))

    for e in run.each_step():
        model[e.S[-2], e.A[-1]] = e.R[-1], e.S[-1], e.terminated
        consider((e.S[-2], e.A[-1]))
        for _ in range(n):
            if not queue:
                break
            pair = max(sorted(queue), key=queue.get)
            del queue[pair]
            Q[pair] += alpha * _error(Q, pair, model[pair], gamma)
            for earlier, (_, successor, terminal) in model.items():
                if successor == pair[0] and not terminal:
                    consider(earlier)
    return run.result(Q=Q)


def _error(Q, pair, outcome, gamma):
    reward, successor, terminal = outcome
    return reward + (0.0 if terminal else gamma * Q[successor].max()) - Q[pair]
