"""The gradient methods in NumPy, written from their equations, with every gradient derived on paper.

They draw from one stream in the order that the algorithms describe, so the same seed gives the same data.
"""

import math
from functools import partial

import numpy as np

from tests.references.stream import Stream


class ShortCorridor:
    states, actions, limit = 1, 2, 1000

    def reset(self, stream):
        self.cell = 0
        return 0

    def step(self, action):
        self.cell = [[0, 1], [2, 0], [1, 3]][self.cell][action]
        return -1.0, 0, self.cell == 3


class CartPole:
    actions, limit = 2, 500
    high = np.array([4.8, np.inf, math.radians(24), np.inf])

    def reset(self, stream):
        self.state = np.array([-0.05 + 0.1 * stream.uniform() for _ in range(4)])
        return self.state

    def step(self, action):
        _, speed, angle, rate = self.state
        sin, cos, force = math.sin(angle), math.cos(angle), 20.0 * action - 10
        turning = (9.8 * sin + cos * (-force - 0.05 * rate**2 * sin) / 1.1) / (0.5 * (4 / 3 - cos**2 / 11))
        pushing = (force + 0.05 * (rate**2 * sin - turning * cos)) / 1.1
        self.state = self.state + 0.02 * np.array([speed, pushing, rate, turning])
        return 1.0, self.state, abs(self.state[0]) > 2.4 or abs(self.state[2]) > math.radians(12)


class Pendulum:
    limit = 200
    high = np.array([math.pi, 8.0])

    def reset(self, stream):
        self.state = np.array([math.pi * (2 * stream.uniform() - 1), 2 * stream.uniform() - 1])
        return self.state

    def step(self, action):
        (angle, rate), torque = self.state, np.clip(action, -2, 2)
        faster = np.clip(rate + 0.75 * math.sin(angle) + 0.15 * torque, -8, 8)
        self.state = np.array([math.remainder(angle + faster / 20, math.tau), faster])
        return -(angle**2 + rate**2 / 10 + torque**2 / 1000), self.state, False


class Network:
    """Two hidden ReLU layers. The weights are each layer's matrix, inputs × outputs, and then its biases."""

    def __init__(self, env, outputs, hidden):
        self.env = env
        inputs = env.states if hasattr(env, "states") else len(env.high)
        self.shapes = [(inputs, hidden), (hidden, hidden), (hidden, outputs)]

    def encode(self, state):
        if hasattr(self.env, "states"):
            return np.eye(self.env.states)[state]
        return state / np.where(np.isfinite(self.env.high), self.env.high, 1)

    def initial(self, stream):
        weights = []
        for layer, (inputs, outputs) in enumerate(self.shapes):
            spread = 0.01 if layer == 2 else math.sqrt(2 / inputs)
            weights += [stream.normal(0, spread) for _ in range(inputs * outputs)] + [0.0] * outputs
        return np.array(weights)

    def layers(self, w):
        for inputs, outputs in self.shapes:
            matrix, bias, w = np.split(w, [inputs * outputs, (inputs + 1) * outputs])
            yield matrix.reshape(inputs, outputs), bias

    def activations(self, x, w):
        values = [np.atleast_2d(x)]
        for layer, (matrix, bias) in enumerate(self.layers(w)):
            z = values[-1] @ matrix + bias
            values.append(z if layer == 2 else np.maximum(z, 0))
        return values

    def __call__(self, x, w):
        return self.activations(x, w)[-1]

    def backpropagate(self, x, w, error):
        parts, error = [], np.atleast_2d(error)
        for below, (matrix, _) in zip(self.activations(x, w)[-2::-1], [*self.layers(w)][::-1], strict=True):
            parts[:0] = [(below.T @ error).ravel(), error.sum(axis=0)]
            error = (error @ matrix.T) * (below > 0)
        return np.concatenate(parts)


class OneHot:
    def __init__(self, env):
        self.size = env.states

    def initial(self, stream):
        return np.zeros(self.size)

    def value(self, state, w):
        return w[state]

    def gradient(self, state, w):
        return np.eye(self.size)[state]


class Perceptron:
    def __init__(self, env, hidden=16):
        self.net = Network(env, 1, hidden)
        self.initial = self.net.initial

    def value(self, state, w):
        return self.net(self.net.encode(state), w).item()

    def gradient(self, state, w):
        return self.net.backpropagate(self.net.encode(state), w, [1.0])


def softmax(preferences):
    weights = np.exp(preferences - preferences.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class Softmax:
    """θ has a row for each action."""

    def __init__(self, env, features):
        self.features, self.rows = features, env.actions
        self.bias = np.log([0.95, 0.05]) if isinstance(env, ShortCorridor) else 0

    def probabilities(self, state, theta):
        return softmax(np.array([self.features.value(state, row) for row in theta]) + self.bias)

    def draw(self, stream, state, theta):
        return stream.sample(self.probabilities(state, theta))

    def eligibility(self, action, state, theta):
        """Sutton & Barto's equation 13.9."""
        shares = np.eye(self.rows)[action] - self.probabilities(state, theta)
        return shares[:, None] * np.array([self.features.gradient(state, row) for row in theta])


class Gaussian:
    rows = 2

    def __init__(self, env, features):
        self.features = features

    def moments(self, state, theta):
        return self.features.value(state, theta[0]), math.exp(self.features.value(state, theta[1]))

    def draw(self, stream, state, theta):
        return stream.normal(*self.moments(state, theta))

    def eligibility(self, action, state, theta):
        """Their exercise 13.4."""
        mean, spread = self.moments(state, theta)
        shares = np.array([(action - mean) / spread**2, (action - mean) ** 2 / spread**2 - 1])
        return shares[:, None] * np.array([self.features.gradient(state, row) for row in theta])


def episode(env, stream, limit, choose):
    """Yields S, A, R, S′, terminal and done, choosing each action only after the last was learned from."""
    state = env.reset(stream)
    for time in range(1, limit + 1):
        action = choose(state)
        reward, successor, terminal = env.step(action)
        yield state, action, reward, successor, terminal, terminal or time == limit
        if terminal:
            return
        state = successor


def returns_of(steps, gamma, last):
    rewards = np.array([*(step[2] for step in steps), last])
    return [rewards[t:] @ gamma ** np.arange(len(rewards) - t) for t in range(len(steps))]


def reinforce(env, features, seed, episodes, limit, alpha, gamma, alpha_w=None):
    """With a baseline, if that has a step size."""
    stream, policy = Stream(seed), Softmax(env, features)
    theta = np.array([features.initial(stream) for _ in range(policy.rows)])
    w = features.initial(stream) if alpha_w else None
    for _ in range(episodes):
        steps = list(episode(env, stream, limit, partial(policy.draw, stream, theta=theta)))
        last = features.value(steps[-1][3], w) if alpha_w and not steps[-1][4] else 0
        for t, ((state, action, *_), delta) in enumerate(
            zip(steps, returns_of(steps, gamma, last), strict=True)
        ):
            if alpha_w:
                delta -= features.value(state, w)
                w += alpha_w * delta * features.gradient(state, w)
            theta += alpha * gamma**t * delta * policy.eligibility(action, state, theta)
    return {"θ": theta.ravel()} | ({"w": w} if alpha_w else {})


def actor_critic(env, features, seed, episodes, limit, alpha, alpha_w, gamma):
    stream, policy = Stream(seed), (Softmax if hasattr(env, "actions") else Gaussian)(env, features)
    theta = np.array([features.initial(stream) for _ in range(policy.rows)])
    w = features.initial(stream)
    for _ in range(episodes):
        steps = episode(env, stream, limit, partial(policy.draw, stream, theta=theta))
        for t, (state, action, reward, successor, terminal, _) in enumerate(steps):
            delta = reward + gamma * (not terminal) * features.value(successor, w) - features.value(state, w)
            w += alpha_w * delta * features.gradient(state, w)
            theta += alpha * gamma**t * delta * policy.eligibility(action, state, theta)
    return {"θ": theta.ravel(), "w": w}


def td_lambda(env, features, seed, episodes, limit, alpha, gamma, lam):
    """Under the uniform policy, as is `gradient_mc`."""
    stream = Stream(seed)
    w = features.initial(stream)
    for _ in range(episodes):
        trace = np.zeros_like(w)
        for state, _, reward, successor, terminal, _ in episode(env, stream, limit, uniform(env, stream)):
            trace = gamma * lam * trace + features.gradient(state, w)
            target = reward + gamma * (not terminal) * features.value(successor, w)
            w += alpha * (target - features.value(state, w)) * trace
    return {"w": w}


def gradient_mc(env, features, seed, episodes, limit, alpha, gamma):
    stream = Stream(seed)
    w = features.initial(stream)
    for _ in range(episodes):
        steps = list(episode(env, stream, limit, uniform(env, stream)))
        last = 0 if steps[-1][4] else features.value(steps[-1][3], w)
        for (state, *_), target in zip(steps, returns_of(steps, gamma, last), strict=True):
            w += alpha * (target - features.value(state, w)) * features.gradient(state, w)
    return {"w": w}


def uniform(env, stream):
    return lambda state: stream.random(0, env.actions - 1)


class Adam:
    def __init__(self):
        self.first = self.second = self.count = 0

    def __call__(self, gradient):
        self.count += 1
        self.first += 0.1 * (gradient - self.first)
        self.second += 0.001 * (gradient**2 - self.second)
        return self.first / (1 - 0.9**self.count) / (np.sqrt(self.second / (1 - 0.999**self.count)) + 1e-8)


def dqn(
    env,
    seed,
    episodes,
    limit,
    alpha,
    gamma,
    epsilon,
    exploration,
    hidden,
    capacity,
    batch,
    warm_up,
    period,
    refresh,
):
    stream, net, adam = Stream(seed), Network(env, env.actions, hidden), Adam()
    w = net.initial(stream)
    frozen, memory, t = w.copy(), {}, 0

    def choose(state):
        if stream.uniform() < np.interp(t, [0, exploration], [1, epsilon]):
            return stream.random(0, env.actions - 1)
        return int(net(net.encode(state), w).argmax())

    for number in range(episodes):
        for state, action, reward, successor, terminal, _ in episode(env, stream, limit, choose):
            memory[t % capacity] = net.encode(state), action, reward, net.encode(successor), terminal
            t += 1
            if t > warm_up and t % period == 0:
                drawn = [memory[stream.random(0, len(memory) - 1)] for _ in range(batch)]
                x, actions, rewards, after, ended = map(np.array, zip(*drawn, strict=True))
                targets = np.where(ended, rewards, rewards + gamma * net(after, frozen).max(axis=1))
                error = 2 / batch * (net(x, w) - targets[:, None]) * np.eye(env.actions)[actions]
                w -= alpha * (1 - number / episodes) * adam(net.backpropagate(x, w, error))
            if t % refresh == 0:
                frozen = w.copy()
    return {"w": w}


class CategoricalHead:
    """Each method gives a value for each row of outputs, and its gradient by that row."""

    def draw(self, stream, outputs):
        return stream.sample(softmax(outputs))

    def log_probability(self, actions, outputs):
        chosen, p = np.eye(outputs.shape[1])[actions], softmax(outputs)
        return np.log((chosen * p).sum(axis=1)), chosen - p

    def divergence(self, old, outputs):
        p, q = softmax(old), softmax(outputs)
        return (p * np.log(p / q)).sum(axis=1), q - p


class GaussianHead:
    def draw(self, stream, outputs):
        return stream.normal(outputs[0], math.exp(outputs[1]))

    def log_probability(self, actions, outputs):
        gap, variance = actions - outputs[:, 0], np.exp(2 * outputs[:, 1])
        value = -(gap**2 / variance + np.log(math.tau * variance)) / 2
        return value, np.column_stack([gap / variance, gap**2 / variance - 1])

    def divergence(self, old, outputs):
        gap, variance = outputs[:, 0] - old[:, 0], np.exp(2 * outputs[:, 1])
        squares = (np.exp(2 * old[:, 1]) + gap**2) / variance
        return outputs[:, 1] - old[:, 1] + (squares - 1) / 2, np.column_stack([gap / variance, 1 - squares])


def advantages_of(deltas, done, decay):
    """Each is the discounted sum of the TD errors up to the end of its episode, or of the data."""
    ends = [next((k for k in range(t, len(done)) if done[k]), len(done) - 1) for t in range(len(done))]
    return np.array([deltas[t : end + 1] @ decay ** np.arange(end + 1 - t) for t, end in enumerate(ends)])


def ppo(
    env,
    seed,
    episodes,
    limit,
    alpha,
    gamma,
    lam,
    objective,
    epsilon,
    kl_target,
    hidden,
    horizon,
    epochs,
    batch,
):
    stream, head = Stream(seed), CategoricalHead() if hasattr(env, "actions") else GaussianHead()
    output_count = env.actions if hasattr(env, "actions") else 2
    actor, critic = Network(env, output_count, hidden), Network(env, 1, hidden)
    theta, w = actor.initial(stream), critic.initial(stream)
    actor_adam, critic_adam, beta, steps = Adam(), Adam(), 1.0, []

    def actor_error(outputs, old, actions, advantages):
        log_p, slope = head.log_probability(actions, outputs)
        ratio = np.exp(log_p - head.log_probability(actions, old)[0])
        if objective == "kl":
            return (ratio * advantages)[:, None] * slope - beta * head.divergence(old, outputs)[1]
        is_clipped = np.where(advantages > 0, ratio > 1 + epsilon, ratio < 1 - epsilon)
        return (~is_clipped * ratio * advantages)[:, None] * slope

    def choose(state):
        return head.draw(stream, actor(actor.encode(state), theta)[0])

    for number in range(episodes):
        size = alpha * (1 - number / episodes)
        for state, action, reward, successor, terminal, done in episode(env, stream, limit, choose):
            steps.append((actor.encode(state), action, reward, actor.encode(successor), terminal, done))
            if len(steps) < horizon:
                continue
            (x, actions, rewards, after, ended, dones), steps = map(np.array, zip(*steps, strict=True)), []
            values, old = critic(x, w)[:, 0], actor(x, theta)
            raw = advantages_of(
                rewards + gamma * ~ended * critic(after, w)[:, 0] - values, dones, gamma * lam
            )
            advantages, order = (raw - raw.mean()) / (raw.std() + 1e-8), list(range(horizon))
            for _ in range(epochs):
                for last in range(horizon - 1, 0, -1):
                    other = stream.random(0, last)
                    order[last], order[other] = order[other], order[last]
                for j in np.split(order, range(batch, horizon, batch)):
                    error = actor_error(actor(x[j], theta), old[j], actions[j], advantages[j]) / len(j)
                    theta += size * actor_adam(actor.backpropagate(x[j], theta, error))
                    error = 2 * (critic(x[j], w) - (values + raw)[j, None]) / len(j)
                    w -= size * critic_adam(critic.backpropagate(x[j], w, error))
            moved = head.divergence(old, actor(x, theta))[0].mean()
            beta *= 0.5 if moved < kl_target / 1.5 else 2 if moved > kl_target * 1.5 else 1
    return {"θ": theta, "w": w}
