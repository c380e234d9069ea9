"""Measures the gradient methods: what they learn, and how fast they run beside Stable-Baselines3.

    python benchmarks/deep_rl.py learning [--engine auto]    dqn and ppo, with no inputs, on seeds 100 to 109
    python benchmarks/deep_rl.py speed --peer PYTHON         PYTHON has stable-baselines3 installed

Speeds are environment steps per second of CPU time, on one thread. They leave out imports and compilation.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

# NumPy and PyTorch read these as they are imported, so every such import here is inside a function.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

ALGORITHMS = ("dqn", "ppo")
GOAL, WINDOW, SEEDS = 475, 20, range(100, 110)


def learning(arguments: argparse.Namespace) -> Iterator[bool]:
    import numpy as np

    import pseudo

    for name in ALGORITHMS:
        script, reached = pseudo.Script(name), 0
        for seed in SEEDS:
            began = time.perf_counter()
            result = script.run(seed=seed, engine=arguments.engine)
            seconds = time.perf_counter() - began
            means = np.convolve(result["returns"], np.ones(WINDOW), "valid") / WINDOW
            reached += means.max() >= GOAL and seconds < 60
            print(
                f"{name} seed {seed}: best mean {means.max():.0f}, last {means[-1]:.0f}, "
                f"{result['steps'].sum():,} steps in {seconds:.1f} s ({result.engine})"
            )
        print(f"{name}: {reached} of {len(SEEDS)} seeds reach {GOAL} within a minute")
        yield reached >= 8


def speed(arguments: argparse.Namespace) -> Iterator[bool]:
    import gymnasium

    import pseudo

    for name in ALGORITHMS:
        script = pseudo.Script(name)
        settings = script.run({"episodes": 1}, engine="python").inputs
        settings = {key: value for key, value in settings.items() if isinstance(value, int | float)}
        command = [arguments.peer, __file__, "peer", name, json.dumps(settings), str(arguments.steps)]
        theirs = float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
        print(f"{name}, Stable-Baselines3, CartPole-v1: {theirs:,.0f} steps/s")
        for engine, env in [("native", None), ("python", None), ("python", gymnasium.make("CartPole-v1"))]:
            inputs: dict[str, Any] = {"env": env} if env else {}
            inputs |= {"goal": float("inf")} if name == "dqn" else {}  # It must never pause.
            script.run(inputs | {"episodes": 1}, engine=engine)
            steps, seed, began = 0, 0, time.process_time()
            while steps < arguments.steps:
                steps += script.run(inputs | {"episodes": 200}, seed=seed, engine=engine)["steps"].sum()
                seed += 1
            ours = steps / (time.process_time() - began)
            task = "CartPole-v1" if env else "cart_pole"
            print(f"{name}, {engine} engine, {task}: {ours:,.0f} steps/s, {ours / theirs:.1f}×")
            if engine == "native":
                yield ours >= 5 * theirs


def peer(name: str, ours: dict[str, Any], steps: int) -> float:
    """Stable-Baselines3's speed with our network and settings. This runs in its own environment."""
    import stable_baselines3 as sb3
    import torch

    torch.set_num_threads(1)
    shared = {
        "learning_rate": lambda left: ours["α"] * left,
        "gamma": ours["γ"],
        "batch_size": ours["batch"],
        "policy_kwargs": {"net_arch": [ours["hidden"]] * 2, "activation_fn": torch.nn.ReLU},
        "device": "cpu",
        "seed": 0,
    }
    if name == "dqn":
        own = {
            "buffer_size": ours["capacity"],
            "learning_starts": ours["warm_up"],
            "train_freq": ours["period"],
            "target_update_interval": ours["refresh"],
            "exploration_fraction": ours["exploration"] / steps,
            "exploration_final_eps": ours["ε"],
        }
    else:
        own = {"n_steps": ours["horizon"], "n_epochs": ours["epochs"], "gae_lambda": ours["λ"]}
        own["clip_range"] = ours["ε"]
    model = getattr(sb3, name.upper())("MlpPolicy", "CartPole-v1", **shared, **own)
    began = time.process_time()
    model.learn(steps)
    return model.num_timesteps / (time.process_time() - began)


def main() -> int:
    if sys.argv[1:2] == ["peer"]:
        print(peer(sys.argv[2], json.loads(sys.argv[3]), int(sys.argv[4])))
        return 0
    measures = {measure.__name__: measure for measure in (learning, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--engine", default="auto", help="for learning")
    parser.add_argument("--peer", default=sys.executable, help="for speed")
    parser.add_argument("--steps", type=int, default=15_000, help="for speed: the fewest steps to time")
    arguments = parser.parse_args()
    verdicts = list(measures[arguments.measure](arguments))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
