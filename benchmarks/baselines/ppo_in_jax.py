"""PPO on one cart-pole in JAX, with the sizes of `ppo.pseudo`, in 64 bits, and all under one `jit`.

It runs in an environment of its own, and prints the steps in a CPU second and the length of late episodes.
"""

import os
import time

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):  # Threads that wait for each other would add to its CPU time.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp
from jax import lax, random

jax.config.update("jax_enable_x64", True)

HIDDEN, HORIZON, EPOCHS, BATCH, ROUNDS, LIMIT = 32, 512, 10, 64, 60, 500
STEP_SIZE, DISCOUNT, DECAY, CLIP = 0.002, 0.98, 0.9, 0.2
SCALE = jnp.array([4.8, 1, 0.41888, 1])


def new_network(key, outputs):
    shapes = [(4, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, outputs)]
    spreads = [(2 / 4) ** 0.5, (2 / HIDDEN) ** 0.5, 0.01]
    return [
        (spread * random.normal(each, shape), jnp.zeros(shape[1]))
        for each, shape, spread in zip(random.split(key, 3), shapes, spreads, strict=True)
    ]


def output(network, inputs):
    for weights, biases in network[:-1]:
        inputs = jax.nn.relu(inputs @ weights + biases)
    return inputs @ network[-1][0] + network[-1][1]


def pushed(state, action):
    _, speed, angle, spin = state
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    push = (20.0 * action - 10 + 0.05 * spin**2 * sin) / 1.1
    turning = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    state += 0.02 * jnp.array([speed, push - 0.05 * turning * cos / 1.1, spin, turning])
    return state, (abs(state[0]) > 2.4) | (abs(state[2]) > 0.20944)


def experience(actor, pole, key):
    def step(pole, draws):
        (state, age), (noise, restart) = pole, draws
        logs = jax.nn.log_softmax(output(actor, state / SCALE))
        action = jnp.argmax(logs + noise)
        after, fell = pushed(state, action)
        done = fell | (age + 1 == LIMIT)
        pole = jnp.where(done, restart, after), jnp.where(done, 0, age + 1)
        return pole, (state / SCALE, action, logs[action], after / SCALE, fell, done)

    for_noise, for_starts = random.split(key)
    starts = random.uniform(for_starts, (HORIZON, 4), minval=-0.05, maxval=0.05)
    return lax.scan(step, pole, (random.gumbel(for_noise, (HORIZON, 2)), starts))


def advantages_of(errors, done):
    def step(later, now):
        advantage = now[0] + DISCOUNT * DECAY * later * ~now[1]
        return advantage, advantage

    return lax.scan(step, 0.0, (errors, done), reverse=True)[1]


def loss(networks, inputs, actions, old_logs, advantages, returns):
    logs = jax.nn.log_softmax(output(networks[0], inputs))
    ratios = jnp.exp(jnp.take_along_axis(logs, actions[:, None], 1)[:, 0] - old_logs)
    surrogate = jnp.minimum(ratios * advantages, ratios.clip(1 - CLIP, 1 + CLIP) * advantages)
    return ((output(networks[1], inputs)[:, 0] - returns) ** 2).mean() - surrogate.mean()


def adam_step(learner, gradient, size):
    networks, means, squares, count = learner
    means = jax.tree.map(lambda mean, slope: 0.9 * mean + 0.1 * slope, means, gradient)
    squares = jax.tree.map(lambda square, slope: 0.999 * square + 0.001 * slope**2, squares, gradient)

    def moved(weight, mean, square):
        return weight - size * mean / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.999**count)) + 1e-8)

    return jax.tree.map(moved, networks, means, squares), means, squares, count + 1


def one_round(carried, given):
    (learner, pole), (number, key) = carried, given
    (actor, critic), (for_steps, for_order) = learner[0], random.split(key)
    pole, (inputs, actions, logs, afters, fell, done) = experience(actor, pole, for_steps)
    values = output(critic, inputs)[:, 0]
    gains = advantages_of(1 + DISCOUNT * output(critic, afters)[:, 0] * ~fell - values, done)
    columns = inputs, actions, logs, (gains - gains.mean()) / (gains.std() + 1e-8), values + gains

    def learn(learner, rows):
        gradient = jax.grad(loss)(learner[0], *(column[rows] for column in columns))
        return adam_step(learner, gradient, STEP_SIZE * (1 - number / ROUNDS)), None

    orders = jax.vmap(lambda each: random.permutation(each, HORIZON))(random.split(for_order, EPOCHS))
    return (lax.scan(learn, learner, orders.reshape(-1, BATCH))[0], pole), done.sum()


@jax.jit
def train(key):
    for_actor, for_critic, for_rounds = random.split(key, 3)
    networks = new_network(for_actor, 2), new_network(for_critic, 1)
    zeros = jax.tree.map(jnp.zeros_like, networks)
    start = (networks, zeros, zeros, 1.0), (jnp.zeros(4), 0)
    return lax.scan(one_round, start, (jnp.arange(ROUNDS), random.split(for_rounds, ROUNDS)))[1]


if __name__ == "__main__":
    seconds = []
    for _ in range(4):  # The first compiles.
        began = time.process_time()
        endings = train(random.PRNGKey(0)).block_until_ready()
        seconds.append(time.process_time() - began)
    print(jax.__version__, HORIZON * ROUNDS / min(seconds), 10 * HORIZON / endings[-10:].sum())
