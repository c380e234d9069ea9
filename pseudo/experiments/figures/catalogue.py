"""Declares the experiments of Sutton & Barto's second edition, under the book's numbers."""

from collections.abc import Mapping

from pseudo.experiments.figures import layouts
from pseudo.experiments.figures.declaration import Figure, SeriesPlan
from pseudo.plots import Plot

# Step sizes as shares of a line's largest: close together near 0, where the error falls steeply.
_SHARES = (0.02, 0.07, 0.13, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def _walk(title: str, algorithm: str, name: str, largest_steps: Mapping[float, float]) -> Figure:
    lines = [
        SeriesPlan(
            f"{name} = {value}", algorithm, {name: value, "α": [round(top * share, 6) for share in _SHARES]}
        )
        for value, top in largest_steps.items()
    ]
    axes = Plot((), "α", "RMS error over the first 10 episodes", x_limits=(0, 1), y_limits=(0.24, 0.55))
    title = f"{title} on the 19-state random walk"
    return Figure(title, lines, {"episodes": 10}, "mean(errors)", 100, layouts.by_step_size(), axes)


def _per_tiling(*step_sizes: float) -> list[float]:
    return [each / 8 for each in step_sizes]


_SHORT_WALK = {"env": "random_walk(5, 0, 1)", "initial": 0.5, "episodes": 100}
_DECAYS = {0: 1, 0.4: 1, 0.8: 1, 0.9: 1, 0.95: 1, 0.975: 0.6, 0.99: 0.3, 1: 0.1}
_CAR_STEPS = _per_tiling(0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)
_CORRIDOR_AXES = Plot((), "episode", "total reward", y_limits=(-90, -5))
# An episode in the corridor is cut off at 1,000 steps.
_COLLAPSE = -500

FIGURES = {
    "4.1": Figure(
        "Policy evaluation on the 4 × 4 gridworld",
        [SeriesPlan("values of the random policy", "policy_evaluation")],
        {},
        "V",
        1,
        layouts.grid_of_values,
    ),
    "example-5.4": Figure(
        "Off-policy estimates of a blackjack state's value",
        [
            SeriesPlan(kind, "off_policy_mc_prediction", {"sampling": kind})
            for kind in ("ordinary", "weighted")
        ],
        {"env": "blackjack(13, 2)", "target": "stick-on-20", "episodes": 10_000},
        "errors ⊙ errors",
        100,
        layouts.curves((10, 10), (100, 100), (1000, 1000)),
        Plot((), "episodes", "mean squared error", x_log=True, y_limits=(0, 5)),
    ),
    "example-6.2": Figure(
        "TD(0) and Monte Carlo on the 5-state random walk",
        [SeriesPlan(f"TD, α = {α}", "td0", {"α": α}) for α in (0.05, 0.1, 0.15)]
        + [SeriesPlan(f"MC, α = {α}", "mc_constant_alpha", {"α": α}) for α in (0.01, 0.02, 0.03, 0.04)],
        _SHORT_WALK,
        "errors",
        100,
        layouts.curves((100, 100)),
        Plot((), "episode", "RMS error", y_limits=(0, 0.25)),
    ),
    "6.2": Figure(
        "Batch TD(0) and batch Monte Carlo on the 5-state random walk",
        [SeriesPlan("TD", "batch_td"), SeriesPlan("MC", "batch_mc")],
        _SHORT_WALK,
        "errors",
        100,
        layouts.curves((10, 10), (50, 50), (100, 100)),
        Plot((), "episode", "RMS error", y_limits=(0, 0.25)),
    ),
    "example-6.4": Figure(
        "You are the predictor",
        [SeriesPlan("TD", "batch_td"), SeriesPlan("MC", "batch_mc")],
        {"env": "ab_batch", "episodes": 8},
        "V",
        1,
        layouts.values_of("A", "B"),
        Plot((), "state", "value", x_limits=(-0.25, 1.25), y_limits=(-0.05, 1)),
    ),
    "example-6.5": Figure(
        "Sarsa on the windy gridworld",
        [SeriesPlan("Sarsa", "sarsa")],
        {"env": "windy_gridworld", "α": 0.5, "ε": 0.1, "episodes": 500},
        "steps",
        100,
        layouts.episodes_by_step,
        Plot((), "time steps", "episodes"),
    ),
    "example-6.6": Figure(
        "Cliff walking",
        [
            SeriesPlan("Sarsa", "sarsa"),
            SeriesPlan("Q-learning", "q_learning"),
            SeriesPlan("Expected Sarsa", "expected_sarsa"),
        ],
        {"α": 0.5, "ε": 0.1, "episodes": 500},
        "returns",
        100,
        layouts.curves((401, 500), window=10),
        Plot((), "episode", "total reward, averaged over 10 episodes", y_limits=(-100, 0)),
    ),
    "7.2": _walk(
        "n-step TD",
        "n_step_td",
        "n",
        dict.fromkeys((1, 2, 4, 8, 16, 32), 1) | {64: 0.4, 128: 0.2, 256: 0.1, 512: 0.1},
    ),
    # Where the target policy is the behaviour, off-policy n-step Sarsa is n-step Sarsa.
    "7.4": Figure(
        "The action values that one episode of n-step Sarsa raises",
        [
            SeriesPlan(label, "off_policy_n_step_sarsa", {"n": n})
            for label, n in {"path taken": 99, "one-step Sarsa": 1, "10-step Sarsa": 10}.items()
        ],
        {"env": "open_grid", "target": "winding", "behaviour": "winding", "episodes": 1},
        "flatten(Q)",
        1,
        layouts.strengthened_actions,
    ),
    "12.3": _walk("The offline λ-return", "offline_lambda_return", "λ", _DECAYS),
    "12.6": _walk(
        "TD(λ)", "td_lambda", "λ", _DECAYS | {0.9: 0.6, 0.95: 0.4, 0.975: 0.25, 0.99: 0.15, 1: 0.05}
    ),
    "12.8": _walk("True online TD(λ)", "true_online_td_lambda", "λ", _DECAYS),
    "12.10": Figure(
        "Sarsa(λ) with replacing traces on mountain car",
        [SeriesPlan(f"λ = {λ}", "sarsa_lambda", {"λ": λ}) for λ in (0, 0.68, 0.84, 0.92, 0.96, 0.98, 0.99)],
        {"α": _CAR_STEPS[1:8], "ε": 0, "episodes": 50},
        "mean(steps)",
        100,
        layouts.by_step_size(tilings=8),
        Plot((), "α × 8 tilings", "steps per episode over the first 50", y_limits=(160, 300)),
    ),
    "12.11": Figure(
        "Three kinds of Sarsa(λ) on mountain car",
        [
            SeriesPlan("true online", "true_online_sarsa_lambda", {"α": _CAR_STEPS}),
            SeriesPlan("replacing", "sarsa_lambda", {"α": _CAR_STEPS, "trace": "replacing"}),
            SeriesPlan(
                "accumulating",
                "sarsa_lambda",
                {"α": _per_tiling(0.2, 0.3, 0.4, 0.5, 0.6), "trace": "accumulating"},
            ),
        ],
        {"λ": 0.9, "ε": 0, "episodes": 20},
        "if norm(w) < 1e6 then mean(steps) else ∞",
        100,
        layouts.by_step_size(tilings=8),
        Plot((), "α × 8 tilings", "steps per episode over the first 20", y_limits=(200, 550)),
    ),
    "13.1": Figure(
        "REINFORCE on the short corridor",
        [SeriesPlan(f"α = 2^{power}", "reinforce", {"α": 2.0**power}) for power in (-12, -13, -14)],
        {"episodes": 1000},
        "returns",
        100,
        layouts.curves((901, 1000), collapse=_COLLAPSE),
        _CORRIDOR_AXES,
    ),
    "13.2": Figure(
        "REINFORCE with and without a baseline on the short corridor",
        [
            SeriesPlan("with a baseline", "reinforce_baseline", {"α": 2.0**-9, "α_w": 2.0**-6}),
            SeriesPlan("without", "reinforce", {"α": 2.0**-13}),
        ],
        {"episodes": 1000},
        "returns",
        100,
        layouts.curves((91, 110), (901, 1000), collapse=_COLLAPSE),
        _CORRIDOR_AXES,
    ),
}
