"""Defaults, named arguments and `var` parameters, in calls from outside."""

import pytest

import pseudo
from tests.cases import source

PROGRAM = source("""
function Entry(A, first = 1, scale = 1)
    return scale * A[first]
function Take(var n, k = 1)
    n ← n − k
    return n ≥ 0
procedure Trade(var a, var b)
    a, b ← b, a
""")
engines = pytest.mark.parametrize("engine", ["python", "native"])


@engines
def test_a_loaded_procedure_takes_its_defaults(engine):
    library = pseudo.load(PROGRAM, engine=engine)
    assert [library.entry([5, 6]), library.entry([5, 6], scale=2), library.entry([5, 6], 2)] == [5, 10, 6]


@engines
def test_a_loaded_procedure_returns_its_references(engine):
    library = pseudo.load(PROGRAM, engine=engine)
    assert [library.take(3), library.trade(1, 2)] == [(True, 2), (2, 1)]


@engines
@pytest.mark.parametrize(
    ("call", "results"),
    [
        ("Take(3)", {"result": True, "n": 2}),
        ("Take(k = 5, n = 3)", {"result": False, "n": -2, "k": 5}),
        ("Trade(1, 2)", {"a": 2, "b": 1}),
    ],
)
def test_a_call_shows_its_arguments_as_they_end(call, results, engine):
    assert dict(pseudo.run(PROGRAM, call=call, engine=engine)) == results
