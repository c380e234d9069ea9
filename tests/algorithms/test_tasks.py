"""What `task` and `continuing_task` offer to an algorithm."""

import numpy as np
import pytest

import pseudo
from tests.algorithms.harness import assert_close

USES = "use continuing_task\nuse estimates\nuse policies\nuse task\nuse cliff\nparameter env ← cliff()\n"
ENGINES = ["python", "native"]


def evaluate(text, engine="python", **inputs):
    return pseudo.run(pseudo.Source(USES + text, "test"), inputs, seed=0, engine=engine)


def refusal(text, **inputs):
    with pytest.raises(pseudo.PseudoError) as raised:
        evaluate(text, **inputs)
    return raised.value.diagnostics[0].title


WANDER = """
world ← task(env, 20, 30)
ends ← 0
while world.Goes-On()
    do S ← world.Reset()
       repeat
           {}
       until world.is_over
return world.returns, world.steps, world.cut_off, ends
"""
BY_ACT = WANDER.format(
    "R, S ← world.Act(Random-Action(world, S))\n           if world.Is-Terminal(S) then ends ← ends + 1"
)
BY_STEP = WANDER.format(
    "R, S, ended, done ← world.Step(Random-Action(world, S))\n           if ended then ends ← ends + 1"
)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("env", ["random_walk(9)", "cart_pole", "gambler(0.5, 400)"])
def test_act_keeps_the_records_of_step_and_is_terminal_only_at_a_real_end(env, engine):
    acted, stepped = evaluate(BY_ACT, engine, env=env), evaluate(BY_STEP, env=env)
    for name in stepped:
        assert_close(acted[name], stepped[name])
    assert 0 < acted["ends"] == 20 - acted["cut_off"]


def test_the_books_td_update_needs_no_test_for_the_end():
    learned = evaluate(
        "world ← task(env, 4000, 1000)\nV ← Starting-V(env, 0.5)\n"
        "while world.Goes-On()\n    do S ← world.Reset()\n       repeat\n"
        "           R, S′ ← world.Act(random(0, 1))\n"
        "           V[S] ← V[S] + 0.01[R + V[S′] − V[S]]\n           S ← S′\n"
        "       until S = world.terminal\nV ← Final-V(env, V)\nreturn V",
        env="random_walk(5, 0, 1)",
    )
    np.testing.assert_allclose(learned["V"], np.arange(1, 6) / 6, atol=0.06)


@pytest.mark.parametrize("engine", ENGINES)
def test_sampling_leaves_the_episode_alone_and_an_episode_starts_anywhere(engine):
    result = evaluate(
        "world ← task(env, 1, 9)\nS ← world.Reset-To(34)\nR, S′ ← world.Sample(35, 2)\n"
        "R, reached ← world.Act(1)\nreturn S, S′, reached, world.time",
        engine,
    )
    assert [result[name] for name in result] == [34, 48, 35, 1]


@pytest.mark.parametrize(
    ("text", "env", "said"),
    [
        ("world.Act(0)", "cliff", "no episode was under way"),
        ("world.Reset-To(35)\nworld.Act(2)\nworld.Act(2)", "cliff", "no episode was under way"),
        ("world.Reset-To(48)", "cliff", "from 0 to 47"),
        ("world.Reset-To(0)", "short_corridor", "its own state"),
        ("world.Reset-To(0)", "gym:FrozenLake-v1", "its own state"),
        ("world.Sample(0, 0)", "short_corridor", "no Model"),
        ("world.Reset-To(3)\nworld.Act(4)", "gambler", "action 4 is not open in state 3"),
        ("world.Sample(3, 0)", "gambler", "action 0 is not open in state 3"),
    ],
)
def test_what_a_task_cannot_do(text, env, said):
    assert said in refusal(f"world ← task(env, 5, 9)\n{text}\nprint 1", env=env)


def test_gymnasium_is_sampled_from_its_model():
    result = evaluate(
        "world ← task(env, 1, 9)\nseen ← ∅\nfor k ← 1 to 50\n"
        "    do R, S′ ← world.Sample(14, 2)\n       Insert(seen, (R, S′))\nreturn seen",
        env="gym:FrozenLake-v1",
    )
    assert set(result["seen"]) == {(0, 10), (0, 14), (1, 16)}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_continuing_task_starts_again_and_records_blocks(engine):
    result = evaluate(
        "world ← continuing_task(env, 20002)\nwhile world.Goes-On()\n    do R, S ← world.Act(1)\n"
        "return world.rewards, world.block, S",
        engine,
        env="random_walk(7)",
    )
    paid = np.arange(1, 20003) % 4 == 0
    assert (result["block"], result["S"]) == (3, 5)
    assert_close(result["rewards"], [*paid[:-1].reshape(-1, 3).mean(axis=1), paid[-1]])


def test_a_bandit_records_its_best_pulls():
    result = evaluate(
        "world ← continuing_task(env, 10)\nfor a ← 0 to 9\n    do world.Act(a)\n"
        "return world.optimal, env.means",
        env="testbed",
    )
    assert_close(result["optimal"], np.eye(10)[np.argmax(result["means"])])
