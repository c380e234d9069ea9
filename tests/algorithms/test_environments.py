"""The shipped environments and features, and what is said when the parts do not fit."""

import re
from pathlib import Path

import numpy as np
import pytest

import pseudo
from tests import references
from tests.algorithms.harness import FILES, assert_close, run

GUIDE = Path(__file__).parents[2] / "docs" / "algorithms" / "environments.md"
MAZE, OWN_PROGRAM = re.findall(r"```pseudo\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[:2]


def evaluate(text):
    return pseudo.run(pseudo.Source(text, "test"), seed=0, engine="python")


@pytest.mark.parametrize("size", [1, 2, 7])
@pytest.mark.parametrize("gamma", [0, 0.8, 1])
def test_true_values_of_the_walk(size, gamma):
    expected = references.policy_evaluation(env=references.RandomWalk(size, 2, -3), gamma=gamma, theta=1e-14)
    result = run("td0", env=f"random_walk({size}, 2, -3)", γ=gamma, episodes=2)
    assert_close(result["true_V"], expected["V"])
    assert_close(result["errors"][-1], np.sqrt(np.mean((result["V"] - expected["V"]) ** 2)))


def test_true_values_are_withheld_for_another_policy():
    result = run("td0", env="random_walk(2)", target=[[0.2, 0.8]] * 2)
    assert len(result["true_V"]) == len(result["errors"]) == 0


def test_cut_off_episodes_are_counted():
    result = run("td0", limit=40, episodes=30)
    assert max(result["steps"]) == 40
    assert 0 < result["cut_off"] == sum(result["returns"] == 0) < 30


def test_blackjack_plays_as_its_model_says():
    for start in ("13, 2", "12, 1, false", "20, 6, false", "20, 1"):
        result = run("mc_prediction", env=f"blackjack({start})", target="stick-on-20", episodes=20_000)
        assert result["errors"][-1] < 0.02  # Three standard errors.
    assert_close(run("policy_evaluation", env="blackjack", target="stick-on-20")["V"], result["true_V"])


def test_blackjack_has_the_books_optimal_policy():
    hits = run("value_iteration", env="blackjack")["policy"].reshape(2, 10, 10)
    sticks_from = 12 + hits.sum(axis=1)
    assert sticks_from.tolist() == [[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19] + [18] * 7 + [19, 19]]


def test_the_winding_path_shows_how_far_n_steps_reach():
    winding = {"env": "open_grid", "target": "winding", "behaviour": "winding", "episodes": 1}
    raised = [np.count_nonzero(run("off_policy_n_step_sarsa", n=n, **winding)["Q"]) for n in (1, 10, 99)]
    assert raised == [1, 10, 17]


def test_state_aggregation_is_a_feature_table():
    table = np.repeat(np.eye(3), 2, axis=0)
    env = "random_walk(6)"
    for name in ("td_lambda", "sarsa_lambda"):
        given, expected = (
            run(name, env=env, features=f, episodes=9) for f in ("state_aggregation(3)", table)
        )
        assert_close(given["w"], expected["w"])


def test_tile_coding_shares_more_tiles_between_nearer_states():
    tiles = evaluate(
        "use mountain_car\nuse tile_coding\nf ← tile_coding(8, 8, mountain_car())\nrows ← []\n"
        "for each x ∈ [−1.2, −1.15, −1.1, −0.9, 0.5, 7.0]\n"
        "    do append(rows, copy(f.Active([x, 0.07], 2)))\n"
        "return rows, f.size"
    )
    rows, size = tiles["rows"], tiles["size"]
    assert [len(set(rows[0]) & set(row)) for row in rows] == [8, 7, 5, 0, 0, 0]
    assert list(rows[-1]) == list(rows[-2])
    assert 2 * size < rows.min() <= rows.max() <= 3 * size


def test_tile_coding_keeps_the_right_tiles():
    # Without traces the two are one algorithm, but only the first learns through the kept tiles.
    a, b = (run(name, λ=0, episodes=3)["w"] for name in ("sarsa_lambda", "true_online_sarsa_lambda"))
    assert_close(a, b)


def test_a_nonlinear_value_function(tmp_path):
    features = tmp_path / "curve.pseudo"
    features.write_text(
        "size ← 2\nv̂(S, w) ≐ w[1] · tanh(w[2] · (S − 9))\nInitial-Weights() ≐ [0.5, 0.01]\n", encoding="utf-8"
    )
    assert run("gradient_mc", features=features, α=1e-4, episodes=300)["errors"][-1] < 0.15


def test_the_guides_maze(tmp_path):
    maze = tmp_path / "my_maze.pseudo"
    maze.write_text(MAZE, encoding="utf-8")
    result = run("q_learning", env=maze)
    assert result["Q"][0].max() == pytest.approx(-6)
    assert list(result["map"]) == ["S.#.", "..#G", "...."]


def test_the_guides_program():
    lines = []
    pseudo.run(pseudo.Source(OWN_PROGRAM, "test"), seed=0, engine="python", output=lines.append)
    assert re.fullmatch(r"\[-0\.\d+, .*, 0\.\d+\] 0", lines[0])


@pytest.mark.parametrize(
    ("name", "inputs", "said"),
    [
        ("sarsa", {"env": "mountain_car"}, "sarsa_lambda"),
        ("n_step_td", {"env": "mountain_car"}, "tile_coding"),
        ("mc_control", {"env": "mountain_car"}, "tile_coding"),
        ("batch_td", {"env": "mountain_car"}, "tile_coding"),
        ("tree_backup", {"env": "mountain_car"}, "tile_coding"),
        ("value_iteration", {"env": "mountain_car"}, "needs a model"),
        ("exhaustive_search", {"env": "ab_batch"}, "q_learning"),
        ("sarsa_lambda", {"env": "cliff", "features": "tile_coding"}, "one_hot"),
        ("sarsa_lambda", {"env": "random_walk(1)", "features": [[0.5]]}, "0 or 1"),
        ("true_online_td_lambda", {"features": "mlp"}, "linear in the weights"),
        ("true_online_sarsa_lambda", {"features": "mlp"}, "linear in the weights"),
        ("dutch_mc", {"features": "mlp"}, "linear in the weights"),
        ("td_lambda", {"features": [[1.0]]}, "19 rows, not 1"),
        ("td0", {"target": [[0.5, 0.5]]}, "19 rows, not 1"),
        ("td0", {"target": [[1.0]] * 19}, "2 columns, not 1"),
        ("td0", {"target": [[0.5, 0.6]] * 19}, "add up to 1"),
        ("td0", {"target": [[1.5, -0.5]] * 19}, "at least 0"),
        ("td0", {"target": "greedy"}, "uniform"),
        ("td0", {"env": "blackjack", "target": "bold"}, "stick-on-20"),
        ("policy_evaluation", {"target": [[1, 0, 0, 0]] * 16, "sweeps": 50}, "γ < 1"),
        ("batch_td", {"env": "cliff", "target": [[0, 0, 0, 1]] * 48, "limit": 2, "sweeps": 50}, "γ < 1"),
    ],
)
def test_a_mismatch_says_what_would_fit(name, inputs, said):
    with pytest.raises(pseudo.PseudoError) as raised:
        run(name, **inputs)
    assert said in raised.value.diagnostics[0].title


@pytest.mark.parametrize("name", ["value_iteration", "policy_iteration"])
def test_planning_gives_up_on_endless_rewards(name, tmp_path):
    env = tmp_path / "endless.pseudo"
    env.write_text("states ← 1\nactions ← 1\nModel(S, A) ≐ [(1, 1, 0, false)]\n", encoding="utf-8")
    with pytest.raises(pseudo.PseudoError, match="not settled"):
        run(name, env=env)


def test_each_file_is_formatted_and_names_its_section(pseudo_main):
    for path in FILES.values():
        assert re.match(
            r"△ .+: .+\.\n△ Sutton & Barto, section \d+\.\d+\.\n", path.read_text(encoding="utf-8")
        )
    assert pseudo_main("fmt", "--check", *FILES.values()).returncode == 0
