"""Counting a run's work changes neither what it prints nor its faults."""

import pytest

import pseudo
from pseudo.engines.meter import Meter
from pseudo.engines.running import Settings
from tests import cases


def lines_from(engine, arguments):
    lines = []
    try:
        engine.run(arguments, Settings(7, lines.append, time_limit=20))
    except pseudo.PseudoError as error:
        lines.append(str(error))
    return lines


def test_the_language_cases():
    compared = 0
    for case in cases.all_cases():
        if not (case.inputs or pseudo.check(cases.source(case.program))):
            compilation, values = pseudo.Script(cases.source(case.program)).compile()
            metered, plain = (
                lines_from(engine, compilation.arguments(list(values.values())))
                for engine in (compilation.metered, compilation.python)
            )
            assert metered == plain, case.name
            compared += 1
    assert compared > 300


def work_when_found_long(program, allowance):
    """None if the run never is."""
    found = []
    meter = Meter(allowance, lambda: found.append(meter.spent))
    with meter:
        pseudo.Script(cases.source(program)).compile()[0].metered.run([], Settings(0, print))
    return found[0] if found else None


def test_a_counted_loop_is_found_long_from_its_first_turns():
    program = "for i ← 1 to 9000\n    k ← 0\n    while k < 10 do k ← k + 1\n"
    assert work_when_found_long(program, 100_000) < 6000
    assert work_when_found_long(program, 10_000_000) is None


def test_a_loop_that_may_be_left_is_not_judged_by_its_bounds():
    assert work_when_found_long("for i ← 1 to 10^12\n    if i > 50 then break\n", 10_000) is None


def test_a_matrix_weighs_by_its_size():
    program = "W ← filled(0.5, {0}, {0})\nx ← filled(0.5, {0})\nfor k ← 1 to 100 do x ← tanh(W · x)\n"
    assert work_when_found_long(program.format(3), 100_000) is None
    assert work_when_found_long(program.format(300), 100_000) < 120_000


def test_a_short_time_limit_waits_for_no_compile(monkeypatch):
    loaded = []
    monkeypatch.setattr("pseudo.engines.native.engine.NativeEngine.load", loaded.append)
    program = cases.source("v ← [0.5, 0.25]\nfor i ← 1 to 10^9 do v ← tanh(v) + 0.1\nreturn v")
    with pytest.raises(pseudo.PseudoError, match="time limit"):
        pseudo.run(program, time_limit=0.1)
    assert not loaded
