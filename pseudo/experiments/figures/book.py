"""Declares the experiments of Sutton & Barto's second edition, under the book's numbers."""

from collections.abc import Mapping

from pseudo.catalogue import words
from pseudo.experiments.figures import layouts
from pseudo.experiments.figures.declaration import Figure, SeriesPlan
from pseudo.plots import Label, Plot

# Step sizes as shares of a line's largest: close together near 0, where the error falls steeply.
_SHARES = (0.02, 0.07, 0.13, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def _walk(method: Label, algorithm: str, name: str, largest_steps: Mapping[float, float]) -> Figure:
    lines = [
        SeriesPlan(
            f"{name} = {value}", algorithm, {name: value, "α": [round(top * share, 6) for share in _SHARES]}
        )
        for value, top in largest_steps.items()
    ]
    axes = Plot((), "α", words("figures.early-error"), x_limits=(0, 1), y_limits=(0.24, 0.55))
    title = words("figures.on-long-walk", method=method)
    return Figure(title, lines, {"episodes": 10}, "mean(errors)", 100, layouts.by_step_size(), axes)


def _per_tiling(*step_sizes: float) -> list[float]:
    return [each / 8 for each in step_sizes]


_SHORT_WALK = {"env": "random_walk(5, 0, 1)", "initial": 0.5, "episodes": 100}
_DECAYS = {0: 1, 0.4: 1, 0.8: 1, 0.9: 1, 0.95: 1, 0.975: 0.6, 0.99: 0.3, 1: 0.1}
_CAR_STEPS = _per_tiling(0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)
_CORRIDOR_AXES = Plot((), words("figures.episode"), words("figures.total-reward"), y_limits=(-90, -5))
# An episode in the corridor is cut off at 1,000 steps.
_COLLAPSE = -500

FIGURES = {
    "4.1": Figure(
        words("figures.policy-evaluation"),
        [SeriesPlan(words("figures.random-policy"), "policy_evaluation")],
        {},
        "V",
        1,
        layouts.grid_of_values,
    ),
    "example-5.4": Figure(
        words("figures.blackjack"),
        [
            SeriesPlan(words("figures.ordinary"), "off_policy_mc_prediction", {"sampling": "ordinary"}),
            SeriesPlan(words("figures.weighted"), "off_policy_mc_prediction", {"sampling": "weighted"}),
        ],
        {"env": "blackjack(13, 2)", "target": "stick-on-20", "episodes": 10_000},
        "errors ⊙ errors",
        100,
        layouts.curves((10, 10), (100, 100), (1000, 1000)),
        Plot((), words("figures.episodes"), words("figures.mean-squared-error"), x_log=True, y_limits=(0, 5)),
    ),
    "example-6.2": Figure(
        words("figures.short-walk"),
        [SeriesPlan(f"TD, α = {α}", "td0", {"α": α}) for α in (0.05, 0.1, 0.15)]
        + [SeriesPlan(f"MC, α = {α}", "mc_constant_alpha", {"α": α}) for α in (0.01, 0.02, 0.03, 0.04)],
        _SHORT_WALK,
        "errors",
        100,
        layouts.curves((100, 100)),
        Plot((), words("figures.episode"), words("figures.rms-error"), y_limits=(0, 0.25)),
    ),
    "6.2": Figure(
        words("figures.batch-walk"),
        [SeriesPlan("TD", "batch_td"), SeriesPlan("MC", "batch_mc")],
        _SHORT_WALK,
        "errors",
        100,
        layouts.curves((10, 10), (50, 50), (100, 100)),
        Plot((), words("figures.episode"), words("figures.rms-error"), y_limits=(0, 0.25)),
    ),
    "example-6.4": Figure(
        words("figures.predictor"),
        [SeriesPlan("TD", "batch_td"), SeriesPlan("MC", "batch_mc")],
        {"env": "ab_batch", "episodes": 8},
        "V",
        1,
        layouts.values_of("A", "B"),
        Plot((), words("figures.state"), words("figures.value"), x_limits=(-0.25, 1.25), y_limits=(-0.05, 1)),
    ),
    "example-6.5": Figure(
        words("figures.windy"),
        [SeriesPlan("Sarsa", "sarsa")],
        {"env": "windy_gridworld", "α": 0.5, "ε": 0.1, "episodes": 500},
        "steps",
        100,
        layouts.episodes_by_step,
        Plot((), words("figures.time-steps"), words("figures.episodes")),
    ),
    "example-6.6": Figure(
        words("figures.cliff"),
        [
            SeriesPlan("Sarsa", "sarsa"),
            SeriesPlan(words("figures.q-learning"), "q_learning"),
            SeriesPlan(words("figures.expected-sarsa"), "expected_sarsa"),
        ],
        {"α": 0.5, "ε": 0.1, "episodes": 500},
        "returns",
        100,
        layouts.curves((401, 500), window=10),
        Plot((), words("figures.episode"), words("figures.smoothed-reward"), y_limits=(-100, 0)),
    ),
    "7.2": _walk(
        words("figures.n-step-td"),
        "n_step_td",
        "n",
        dict.fromkeys((1, 2, 4, 8, 16, 32), 1) | {64: 0.4, 128: 0.2, 256: 0.1, 512: 0.1},
    ),
    # Where the target policy is the behaviour, off-policy n-step Sarsa is n-step Sarsa.
    "7.4": Figure(
        words("figures.raised-values"),
        [
            SeriesPlan(label, "off_policy_n_step_sarsa", {"n": n})
            for label, n in (
                (words("figures.path-taken"), 99),
                (words("figures.one-step-sarsa"), 1),
                (words("figures.ten-step-sarsa"), 10),
            )
        ],
        {"env": "open_grid", "target": "winding", "behaviour": "winding", "episodes": 1},
        "flatten(Q)",
        1,
        layouts.strengthened_actions,
    ),
    "12.3": _walk(words("figures.offline-return"), "offline_lambda_return", "λ", _DECAYS),
    "12.6": _walk(
        "TD(λ)", "td_lambda", "λ", _DECAYS | {0.9: 0.6, 0.95: 0.4, 0.975: 0.25, 0.99: 0.15, 1: 0.05}
    ),
    "12.8": _walk(words("figures.true-online-td"), "true_online_td_lambda", "λ", _DECAYS),
    "12.10": Figure(
        words("figures.replacing-car"),
        [SeriesPlan(f"λ = {λ}", "sarsa_lambda", {"λ": λ}) for λ in (0, 0.68, 0.84, 0.92, 0.96, 0.98, 0.99)],
        {"α": _CAR_STEPS[1:8], "ε": 0, "episodes": 50},
        "mean(steps)",
        100,
        layouts.by_step_size(tilings=8),
        Plot((), words("figures.step-by-tilings"), words("figures.steps-of-fifty"), y_limits=(160, 300)),
    ),
    "12.11": Figure(
        words("figures.three-kinds"),
        [
            SeriesPlan(words("figures.true-online"), "true_online_sarsa_lambda", {"α": _CAR_STEPS}),
            SeriesPlan(words("figures.replacing"), "sarsa_lambda", {"α": _CAR_STEPS, "trace": "replacing"}),
            SeriesPlan(
                words("figures.accumulating"),
                "sarsa_lambda",
                {"α": _per_tiling(0.2, 0.3, 0.4, 0.5, 0.6), "trace": "accumulating"},
            ),
        ],
        {"λ": 0.9, "ε": 0, "episodes": 20},
        "if norm(w) < 1e6 then mean(steps) else ∞",
        100,
        layouts.by_step_size(tilings=8),
        Plot((), words("figures.step-by-tilings"), words("figures.steps-of-twenty"), y_limits=(200, 550)),
    ),
    "13.1": Figure(
        words("figures.corridor"),
        [SeriesPlan(f"α = 2^{power}", "reinforce", {"α": 2.0**power}) for power in (-12, -13, -14)],
        {"episodes": 1000},
        "returns",
        100,
        layouts.curves((901, 1000), collapse=_COLLAPSE),
        _CORRIDOR_AXES,
    ),
    "13.2": Figure(
        words("figures.corridor-baseline"),
        [
            SeriesPlan(words("figures.with-baseline"), "reinforce_baseline", {"α": 2.0**-9, "α_w": 2.0**-6}),
            SeriesPlan(words("figures.without-baseline"), "reinforce", {"α": 2.0**-13}),
        ],
        {"episodes": 1000},
        "returns",
        100,
        layouts.curves((91, 110), (901, 1000), collapse=_COLLAPSE),
        _CORRIDOR_AXES,
    ),
}
