"""Users keep edited copies of the algorithms, and those use today's support files."""

from pathlib import Path

import pytest

import pseudo
from tests.algorithms.harness import assert_close, run


@pytest.mark.parametrize(
    ("name", "inputs", "table"),
    [("value_iteration", {}, "V"), ("q_sigma", {"episodes": 20}, "Q"), ("td_lambda", {"episodes": 20}, "w")],
)
def test_a_copy_from_the_first_release_learns_the_same(name, inputs, table):
    copy = Path(__file__).with_name("released") / f"{name}.pseudo"
    assert_close(pseudo.run(copy, inputs, seed=0, engine="python")[table], run(name, **inputs)[table])
