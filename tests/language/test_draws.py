"""The draws have the right distributions, and `solve` the right answer, alike on both engines."""

import math
from collections import Counter

import numpy as np
import pytest

import pseudo
from tests.cases import source

COUNT = 20_000


def drawn(call):
    script = pseudo.Script(source(f"A ← []\nfor i ← 1 to {COUNT} do append(A, {call})\nreturn A"))
    python, native = (list(script.run(engine=each, seed=3)["A"]) for each in ("python", "native"))
    assert python == native
    return Counter(python)


def assert_fits(counts, chances):
    for value, chance in chances.items():
        assert abs(counts[value] - COUNT * chance) <= 4.5 * math.sqrt(COUNT * chance) + 1, value
    assert sum(counts[value] for value in chances) == COUNT


@pytest.mark.parametrize("mean", [0.5, 3, 10, 47.5, 1000])
def test_poisson(mean):
    chances = {k: math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in range(int(2 * mean) + 30)}
    assert_fits(drawn(f"poisson({mean})"), chances)


@pytest.mark.parametrize(
    ("call", "values"),
    [
        ("random-member({5, 1, 3})", [1, 3, 5]),
        ('random-member(["a", "b"])', "ab"),
        ('random-member("xyz")', "xyz"),
        ("random-argmax([7, 1, 7, 7])", [1, 3, 4]),
        ("random-argmin(zeros(0…1))", [0, 1]),
    ],
)
def test_each_is_as_likely_as_the_next(call, values):
    assert_fits(drawn(call), dict.fromkeys(values, 1 / len(values)))


@pytest.mark.parametrize("engine", ["python", "native"])
def test_solve_and_its_gradient(engine):
    program = "A ← [[0, 2], [3, 1]]\nb ← [4.0, 5]\nx ← solve(A, b)\ng ← ∇_b sum(solve(A, b))\nreturn x, g"
    result = pseudo.Script(source(program)).run(engine=engine)
    assert np.allclose([result["x"], result["g"]], [[1, 2], [1 / 3, 1 / 3]])
