"""Direct Numba: plain loops, no checks, and no allocation within an episode."""

import math

import numpy as np
from numba import njit

from benchmarks.baselines import in_python

walk_step = njit(in_python.walk_step, inline="always")
cliff_step = njit(in_python.cliff_step)
car_step = njit(in_python.car_step)
corridor_step = njit(in_python.corridor_step)


def generator(python_rng):
    """A generator that Numba can take, which makes the same draws as a `random.Random`."""
    *key, position = python_rng.getstate()[1]
    bits = np.random.MT19937()
    bits.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": position}}
    return np.random.Generator(bits)


def walk_model(states):
    """All the outcomes in one array, and where those of each state and action start and stop."""
    lists = [outcomes for actions in in_python.walk_model(states) for outcomes in actions]
    fields = [("p", float), ("reward", float), ("following", np.int64), ("terminal", bool)]
    outcomes = np.array([outcome for each in lists for outcome in each], np.dtype(fields, align=True))
    return outcomes, np.cumsum([0, *map(len, lists)]), states, 2


@njit
def value_iteration(model, gamma, theta=1e-9):
    outcomes, starts, states, actions = model
    values = np.zeros(states)
    change, sweeps = math.inf, 0
    while change >= theta:
        change = 0.0
        for s in range(states):
            best = -math.inf
            for pair in range(s * actions, (s + 1) * actions):
                q = 0.0
                for i in range(starts[pair], starts[pair + 1]):
                    each = outcomes[i]
                    q += each.p * (
                        each.reward if each.terminal else each.reward + gamma * values[each.following]
                    )
                best = max(best, q)
            change = max(change, abs(values[s] - best))
            values[s] = best
        sweeps += 1
    return values, sweeps * states


@njit
def mc_prediction(rng, episodes, states=19, gamma=1.0, limit=2600):
    values, visits, first = np.zeros(states), np.zeros(states), np.zeros(states, np.int64)
    visited, rewards, steps = np.zeros(limit + 1, np.int64), np.zeros(limit), 0
    for _ in range(episodes):
        visited[0], done, length = states // 2, False, 0
        while not done and length < limit:
            rewards[length], visited[length + 1], done = walk_step(rng, visited[length], states)
            length += 1
        for t in range(length - 1, -1, -1):
            first[visited[t]] = t
        g = 0.0 if done else values[visited[length]]
        for t in range(length - 1, -1, -1):
            s = visited[t]
            g = gamma * g + rewards[t]
            if first[s] == t:
                visits[s] += 1
                values[s] += (g - values[s]) / visits[s]
        steps += length
    return values, steps


@njit
def td0(rng, episodes, states=19, alpha=0.1, gamma=1.0):
    values, steps = np.zeros(states), 0
    for _ in range(episodes):
        s, done = states // 2, False
        while not done:
            reward, following, done = walk_step(rng, s, states)
            target = reward if done else reward + gamma * values[following]
            values[s] += alpha * (target - values[s])
            s = following
            steps += 1
    return values, steps


@njit(inline="always")
def row_max(q, s):
    best = q[s, 0]
    for action in range(1, q.shape[1]):
        best = max(best, q[s, action])
    return best


@njit(inline="always")
def epsilon_greedy(rng, q, s, epsilon):
    actions, best, ties = q.shape[1], row_max(q, s), 0
    for action in range(actions):
        ties += q[s, action] == best
    explore = epsilon / actions
    exploit = explore + (1 - epsilon) / ties
    drawn, reached = rng.random(), 0.0
    for action in range(actions - 1):
        reached += exploit if q[s, action] == best else explore
        if reached > drawn:
            return action
    return actions - 1


@njit
def q_learning(rng, episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    q, steps = np.zeros((48, 4)), 0
    for _ in range(episodes):
        s, done = 36, False
        while not done:
            action = epsilon_greedy(rng, q, s, epsilon)
            reward, following, done = cliff_step(s, action)
            target = reward if done else reward + gamma * row_max(q, following)
            q[s, action] += alpha * (target - q[s, action])
            s = following
            steps += 1
    return q, steps


@njit
def n_step_td(rng, episodes, states=19, alpha=0.05, gamma=1.0, n=4, limit=2600):
    values, steps = np.zeros(states), 0
    visited, rewards = np.zeros(limit + 1, np.int64), np.zeros(limit)
    for _ in range(episodes):
        visited[0], done, length, tau = states // 2, False, 0, 1 - n
        while not done or tau < length:
            if not done:
                rewards[length], visited[length + 1], done = walk_step(rng, visited[length], states)
                length += 1
                assert length < limit
            if tau >= 0:
                g, discount = 0.0, 1.0
                for i in range(tau, length):
                    g += discount * rewards[i]
                    discount *= gamma
                if not done:
                    g += discount * values[visited[length]]
                values[visited[tau]] += alpha * (g - values[visited[tau]])
            tau += 1
        steps += length
    return values, steps


@njit
def td_lambda(rng, episodes, states=19, alpha=0.05, gamma=1.0, decay=0.8):
    w, z, steps = np.zeros(states), np.zeros(states), 0
    for _ in range(episodes):
        s, done = states // 2, False
        z[:] = 0
        while not done:
            reward, following, done = walk_step(rng, s, states)
            z[s] += 1
            step = alpha * ((reward if done else reward + gamma * w[following]) - w[s])
            for i in range(len(w)):
                w[i] += step * z[i]
                z[i] *= gamma * decay
            s = following
            steps += 1
    return w, steps


@njit(inline="always")
def choose_on_tiles(rng, w, x, speed, epsilon, active, q):
    """Returns the action, and leaves its features in `active`."""
    across, up = (x + 1.2) * (8 / 1.7), (speed + 0.07) * (8 / 0.14)
    q[:] = 0
    for k in range(len(active)):
        active[k] = (k * 9 + int(across + k / 8)) * 9 + int(up + 3 * k % 8 / 8)
        for action in range(3):
            q[0, action] += w[action * 648 + active[k]]
    action = epsilon_greedy(rng, q, 0, epsilon)
    for k in range(len(active)):
        active[k] += action * 648
    return action


@njit
def sarsa_lambda(rng, episodes, alpha=0.1, gamma=1.0, decay=0.9, epsilon=0.01, limit=5000):
    w, z, steps = np.zeros(3 * 648), np.zeros(3 * 648), 0
    active, q = np.zeros(8, np.int64), np.zeros((1, 3))
    for _ in range(episodes):
        x, speed = -0.6 + rng.random() * (-0.4 + 0.6), 0.0
        action = choose_on_tiles(rng, w, x, speed, epsilon, active, q)
        z[:] = 0
        for _ in range(limit):
            x, speed = car_step(x, speed, action)
            delta = -1.0
            for i in active:
                delta -= w[i]
                z[i] = 1
            if x < 0.5:
                action = choose_on_tiles(rng, w, x, speed, epsilon, active, q)
                for i in active:
                    delta += gamma * w[i]
            for i in range(len(w)):
                w[i] += alpha * delta * z[i]
                z[i] *= gamma * decay
            steps += 1
            if x == 0.5:
                break
    return w, steps


@njit(inline="always")
def softmax(theta, bias, out):
    total = 0.0
    for action in range(len(out)):
        out[action] = math.exp(theta[action] + bias[action])
        total += out[action]
    for action in range(len(out)):
        out[action] /= total


@njit
def reinforce(rng, episodes, alpha=in_python.REINFORCE_ALPHA, gamma=1.0, limit=1000):
    theta, policy, bias = np.zeros(2), np.zeros(2), np.log(np.array([0.95, 0.05]))
    taken, returns, steps = np.zeros(limit, np.int64), np.zeros(limit + 1), 0
    for _ in range(episodes):
        cell, length = 1, 0
        while cell != 4 and length < limit:
            softmax(theta, bias, policy)
            taken[length] = 0 if rng.random() < policy[0] else 1
            cell = corridor_step(cell, taken[length])
            length += 1
        returns[length] = 0
        for t in range(length - 1, -1, -1):
            returns[t] = -1 + gamma * returns[t + 1]
        discount = 1.0
        for t in range(length):
            softmax(theta, bias, policy)
            for b in range(len(theta)):
                theta[b] += alpha * discount * returns[t] * ((b == taken[t]) - policy[b])
            discount *= gamma
        steps += length
    return theta, steps
