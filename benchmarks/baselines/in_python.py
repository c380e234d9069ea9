"""Direct Python: lists for tables, and NumPy in place for whole vectors."""

import math

import numpy as np

# At the book's 2⁻¹³, differences in rounding grow until a long run takes another path.
REINFORCE_ALPHA = 2**-22


def walk_model(states):
    def outcome(state, following):
        if 0 <= following < states:
            return 1.0, 0.0, following, False
        return 1.0, -1.0 if following < 0 else 1.0, state, True

    return [[[outcome(s, s - 1)], [outcome(s, s + 1)]] for s in range(states)]


def value_iteration(model, gamma, theta=1e-9):
    values = [0.0] * len(model)
    change, sweeps = math.inf, 0
    while change >= theta:
        change = 0.0
        for s, actions in enumerate(model):
            best = -math.inf
            for outcomes in actions:
                q = 0.0
                for p, reward, following, terminal in outcomes:
                    q += p * (reward if terminal else reward + gamma * values[following])
                best = max(best, q)
            change = max(change, abs(values[s] - best))
            values[s] = best
        sweeps += 1
    return values, sweeps * len(model)


def walk_step(rng, s, states):
    following = s - 1 if rng.random() < 0.5 else s + 1
    if following < 0:
        return -1.0, s, True
    if following >= states:
        return 1.0, s, True
    return 0.0, following, False


def mc_prediction(rng, episodes, states=19, gamma=1.0):
    values, visits, steps = [0.0] * states, [0] * states, 0
    for _ in range(episodes):
        s, done, history, first = states // 2, False, [], {}
        while not done:
            first.setdefault(s, len(history))
            reward, following, done = walk_step(rng, s, states)
            history.append((s, reward))
            s = following
        g = 0.0
        for t in reversed(range(len(history))):
            s, reward = history[t]
            g = gamma * g + reward
            if first[s] == t:
                visits[s] += 1
                values[s] += (g - values[s]) / visits[s]
        steps += len(history)
    return values, steps


def td0(rng, episodes, states=19, alpha=0.1, gamma=1.0):
    values, steps = [0.0] * states, 0
    for _ in range(episodes):
        s, done = states // 2, False
        while not done:
            reward, following, done = walk_step(rng, s, states)
            target = reward if done else reward + gamma * values[following]
            values[s] += alpha * (target - values[s])
            s = following
            steps += 1
    return values, steps


def epsilon_greedy(rng, row, epsilon):
    best = max(row)
    explore = epsilon / len(row)
    exploit = explore + (1 - epsilon) / row.count(best)
    drawn, reached = rng.random(), 0.0
    for action, value in enumerate(row):
        reached += exploit if value == best else explore
        if reached > drawn:
            return action
    return len(row) - 1


def cliff_step(s, action):
    if action == 0 and s >= 12:
        s -= 12
    elif action == 1 and s % 12 < 11:
        s += 1
    elif action == 2 and s < 36:
        s += 12
    elif action == 3 and s % 12 > 0:
        s -= 1
    if 36 < s < 47:
        return -100.0, 36, False
    return -1.0, s, s == 47


def q_learning(rng, episodes, alpha=0.5, gamma=1.0, epsilon=0.1):
    q, steps = [[0.0] * 4 for _ in range(48)], 0
    for _ in range(episodes):
        s, done = 36, False
        while not done:
            action = epsilon_greedy(rng, q[s], epsilon)
            reward, following, done = cliff_step(s, action)
            target = reward if done else reward + gamma * max(q[following])
            q[s][action] += alpha * (target - q[s][action])
            s = following
            steps += 1
    return q, steps


def n_step_td(rng, episodes, states=19, alpha=0.05, gamma=1.0, n=4):
    values, steps = [0.0] * states, 0
    for _ in range(episodes):
        visited, rewards, done, tau = [states // 2], [], False, 1 - n
        while not done or tau < len(rewards):
            if not done:
                reward, following, done = walk_step(rng, visited[-1], states)
                visited.append(following)
                rewards.append(reward)
            if tau >= 0:
                g, discount = 0.0, 1.0
                for reward in rewards[tau:]:
                    g += discount * reward
                    discount *= gamma
                if not done:
                    g += discount * values[visited[-1]]
                values[visited[tau]] += alpha * (g - values[visited[tau]])
            tau += 1
        steps += len(rewards)
    return values, steps


def td_lambda(rng, episodes, states=19, alpha=0.05, gamma=1.0, decay=0.8):
    w, z, scratch, steps = np.zeros(states), np.zeros(states), np.zeros(states), 0
    for _ in range(episodes):
        s, done = states // 2, False
        z.fill(0)
        while not done:
            reward, following, done = walk_step(rng, s, states)
            z *= gamma * decay
            z[s] += 1
            delta = (reward if done else reward + gamma * w[following]) - w[s]
            w += np.multiply(z, alpha * delta, out=scratch)
            s = following
            steps += 1
    return w, steps


def car_step(x, speed, action):
    speed = min(max(speed + 0.001 * (action - 1) - 0.0025 * math.cos(3 * x), -0.07), 0.07)
    x = min(max(x + speed, -1.2), 0.5)
    return x, 0.0 if x == -1.2 else speed


def car_tiles(x, speed):
    across, up = (x + 1.2) * (8 / 1.7), (speed + 0.07) * (8 / 0.14)
    return [(k * 9 + int(across + k / 8)) * 9 + int(up + 3 * k % 8 / 8) for k in range(8)]


def sarsa_lambda(rng, episodes, alpha=0.1, gamma=1.0, decay=0.9, epsilon=0.01, limit=5000):
    w, z, scratch = np.zeros((3, 3, 648))
    steps = 0

    def choose(x, speed):
        tiles = np.array(car_tiles(x, speed))
        values = [sum(row) for row in w[:, tiles].tolist()]
        action = epsilon_greedy(rng, values, epsilon)
        return action, tiles, values[action]

    for _ in range(episodes):
        x, speed = -0.6 + rng.random() * (-0.4 + 0.6), 0.0
        action, tiles, _ = choose(x, speed)
        z.fill(0)
        for _ in range(limit):
            x, speed = car_step(x, speed, action)
            # In the book's order: a different rounding would break a tie, and so change the path.
            delta = -1.0
            for weight in w[action, tiles].tolist():
                delta -= weight
            z[action, tiles] = 1
            if x < 0.5:
                action, tiles, _ = choose(x, speed)
                for weight in w[action, tiles].tolist():
                    delta += gamma * weight
            w += np.multiply(z, alpha * delta, out=scratch)
            z *= gamma * decay
            steps += 1
            if x == 0.5:
                break
    return w.ravel(), steps


def corridor_step(cell, action):
    move = 1 if action == 1 else -1
    return max(1, cell - move if cell == 2 else cell + move)


def softmax(theta, bias):
    weights = [math.exp(h + b) for h, b in zip(theta, bias, strict=True)]
    total = sum(weights)
    return [weight / total for weight in weights]


def reinforce(rng, episodes, alpha=REINFORCE_ALPHA, gamma=1.0, limit=1000):
    theta, bias, steps = [0.0, 0.0], [math.log(0.95), math.log(0.05)], 0
    for _ in range(episodes):
        cell, taken = 1, []
        while cell != 4 and len(taken) < limit:
            taken.append(0 if rng.random() < softmax(theta, bias)[0] else 1)
            cell = corridor_step(cell, taken[-1])
        returns = [0.0] * (len(taken) + 1)
        for t in reversed(range(len(taken))):
            returns[t] = -1 + gamma * returns[t + 1]
        for t, action in enumerate(taken):
            step = alpha * gamma**t * returns[t]
            for b, probability in enumerate(softmax(theta, bias)):
                theta[b] += step * ((b == action) - probability)
        steps += len(taken)
    return theta, steps
