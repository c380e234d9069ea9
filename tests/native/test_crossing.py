"""Long inputs and results cross unchanged, or are refused."""

import math

import pytest

import pseudo
from tests import cases

COUNT = list(range(-600, 600))
REGULAR = {
    "integers": [*COUNT, 2**30 - 1, 2**30, -(2**30), 2**62, -(2**63) + 2],
    "reals": [k / 7 for k in COUNT] + [-0.0, math.inf],
    "numbers": [*COUNT, math.inf, 0.5, 10**14 - 1],
    "booleans": [k % 3 == 0 for k in COUNT],
    "matrix": [[k, k + 1, 2 * k] for k in COUNT],
    "ragged": [[], *([k] * (k % 40) for k in COUNT)],
    "one row far longer": [[1]] * 1199 + [list(range(50_000))],
    "tuples": [(k, k / 2, k > 0) for k in COUNT],
    "pairs of integers": [(k, -k) for k in COUNT],
    "rows of tuples": [[(k, 0.5)] * (k % 3) for k in COUNT],
}
IRREGULAR = {
    "a late boolean": [*COUNT, True],
    "a late nil": [*COUNT, None],
    "a late string": [*COUNT, "one"],
    "a late short row": [[k, k] for k in COUNT] + [[1]],
    "three dimensions": [[[k, 1], [2, k]] for k in COUNT],
    "strings": [f"é{k}𝛼" * (k % 3) for k in COUNT],
    "a boolean first in a tuple": [(k > 0, k, str(k)) for k in COUNT],
}


@pytest.mark.parametrize("name", REGULAR | IRREGULAR)
def test_it_comes_back_as_it_went(name):
    items, script = (REGULAR | IRREGULAR)[name], pseudo.Script(cases.source("return A"))
    python, native = (script.run({"A": items}, engine=engine) for engine in ("python", "native"))
    assert repr(native.plain("A")) == repr(python.plain("A")) == repr(items)
    assert repr(native["A"]) == repr(python["A"])


@pytest.mark.parametrize(
    ("late", "limit"), [([2**63], "64 bits"), ([-(2**70)], "64 bits"), ([0.5, 10**14], "15 digits")]
)
def test_a_late_integer_that_does_not_fit_is_refused(late, limit):
    with pytest.raises(pseudo.PseudoError, match=limit):
        pseudo.run(cases.source("return A"), {"A": COUNT + late}, engine="native")


def test_a_long_table_comes_back_as_it_went():
    script = pseudo.Script(cases.source("x ← T[3, 4]\nreturn T, x"))
    for values in (REGULAR["integers"], REGULAR["ragged"], REGULAR["tuples"], [*map(str, COUNT)]):
        table = {(k, k + 1): value for k, value in zip(COUNT, values, strict=False)}
        assert repr(script.run({"T": table}, engine="native").plain("T")) == repr(table)


def test_long_results():
    result = pseudo.run(cases.source("k ← 7\nA ← range(700000)\nB ← filled(true, 900000)"), engine="native")
    assert (result["k"], result["A"].tolist(), result["B"].sum()) == (7, list(range(700_000)), 900_000)
