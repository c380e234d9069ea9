"""Declares the experiments of Sutton & Barto's second edition, under the book's numbers."""

from collections.abc import Mapping

from pseudo.catalogue import words
from pseudo.experiments.figures import layouts, value_layouts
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


def _testbed(title: Label, *lines: SeriesPlan) -> Figure:
    axes = Plot((), words("plots.step"))
    return Figure(title, lines, {"steps": 1000}, ("rewards", "optimal"), 2000, layouts.pulls, axes)


def _per_tiling(*step_sizes: float) -> list[float]:
    return [each / 8 for each in step_sizes]


_SHORT_WALK = {"env": "random_walk(5, 0, 1)", "initial": 0.5, "episodes": 100}
_DECAYS = {0: 1, 0.4: 1, 0.8: 1, 0.9: 1, 0.95: 1, 0.975: 0.6, 0.99: 0.3, 1: 0.1}
_CAR_STEPS = _per_tiling(0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)
_CORRIDOR_AXES = Plot((), words("figures.episode"), words("figures.total-reward"), y_limits=(-90, -5))
# An episode in the corridor is cut off at 1,000 steps.
_COLLAPSE = -500
# Runs of different lengths share their draws, so their last weights trace the course of one.
_BAIRD_TIMES = [1, *range(20, 1001, 20)]

FIGURES = {
    "2.2": _testbed(
        words("figures.testbed"), *(SeriesPlan(f"ε = {ε}", "bandit", {"ε": ε}) for ε in (0, 0.01, 0.1))
    ),
    "2.4": _testbed(
        words("figures.confidence-bounds"),
        SeriesPlan("UCB, c = 2", "bandit", {"c": 2}),
        SeriesPlan("ε = 0.1", "bandit", {"ε": 0.1}),
    ),
    "4.1": Figure(
        words("figures.policy-evaluation"),
        [SeriesPlan(words("figures.random-policy"), "policy_evaluation")],
        {},
        "V",
        1,
        value_layouts.grid_of_values,
    ),
    "4.2": Figure(
        words("figures.car-rental"),
        [SeriesPlan(words("figures.policy"), "policy_iteration")],
        {"env": "car_rental", "γ": 0.9},
        ("V", "policy"),
        1,
        value_layouts.car_rental,
        Plot((), words("figures.at-second-lot"), words("figures.value")),
    ),
    "4.3": Figure(
        words("figures.gambler"),
        [SeriesPlan(words("figures.policy"), "value_iteration")],
        {"env": "gambler"},
        ("V", "policy"),
        1,
        value_layouts.gambler,
        Plot((), words("figures.capital")),
    ),
    "5.2": Figure(
        words("figures.exploring-starts"),
        [SeriesPlan(words("figures.policy"), "mc_exploring_starts")],
        {"env": "blackjack", "episodes": 500_000},
        "flatten(Q)",
        100,
        value_layouts.blackjack,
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
        value_layouts.values_of("A", "B"),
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
    # An episode has two steps if it went left, and otherwise one.
    "6.5": Figure(
        words("figures.maximization-bias"),
        [
            SeriesPlan(words("figures.q-learning"), "q_learning"),
            SeriesPlan(words("figures.double-q-learning"), "double_q_learning"),
        ],
        {"env": "maximization_bias", "α": 0.1, "ε": 0.1, "episodes": 300},
        "steps − ones(length[steps])",
        10_000,
        layouts.curves((20, 30), (291, 300)),
        Plot((), words("figures.episode"), words("figures.share-of-left"), y_limits=(0, 1)),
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
        value_layouts.strengthened_actions,
    ),
    "8.2": Figure(
        words("figures.dyna-maze"),
        [SeriesPlan(f"n = {n}", "dyna_q", {"n": n}) for n in (0, 5, 50)],
        {"env": "dyna_maze", "α": 0.1, "ε": 0.1, "γ": 0.95, "episodes": 50},
        "steps",
        100,
        layouts.curves((2, 2), (3, 3), (10, 10), (41, 50)),
        Plot((), words("figures.episode"), words("figures.steps"), x_limits=(2, 50), y_limits=(0, 850)),
    ),
    "9.1": Figure(
        words("figures.aggregation"),
        [
            SeriesPlan(words("figures.gradient-mc"), "gradient_mc", {"α": 2e-5}),
            SeriesPlan(words("figures.semi-gradient-td"), "semi_gradient_td0", {"α": 2e-4}),
            SeriesPlan("LSTD", "lstd"),
        ],
        {"env": "long_walk", "features": "state_aggregation(10)", "episodes": 100_000},
        ("V", "true_V"),
        1,
        value_layouts.groups_of_states,
        Plot((), words("figures.state"), words("figures.value"), y_limits=(-1, 1)),
    ),
    "10.5": Figure(
        words("figures.access-control"),
        [SeriesPlan("Sarsa", "differential_sarsa")],
        {"env": "access_control", "α": 0.01, "β": 0.01, "ε": 0.1, "steps": 2_000_000},
        ("[Q[0, 0], Q[1, 0], Q[2, 0], Q[3, 0]]", "flatten(Q)[9…88]", "R̄", "rewards"),
        10,
        value_layouts.access_control,
        Plot((), words("figures.free-servers"), words("figures.differential-value")),
    ),
    "11.2": Figure(
        words("figures.baird"),
        [
            SeriesPlan(
                words("figures.off-policy-td"), "off_policy_semi_gradient_td0", {"steps": _BAIRD_TIMES}
            ),
            SeriesPlan(words("figures.semi-gradient-dp"), "semi_gradient_dp", {"sweeps": _BAIRD_TIMES}),
        ],
        {"env": "baird", "α": 0.01, "γ": 0.99},
        "w",
        1,
        layouts.weights_over_time,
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
