"""Every program in tests/programs, run, exported and formatted."""

import pytest

from pseudo import PseudoError
from tests.cases import all_cases, formatted, run, run_exported

CASES = all_cases()
running = pytest.mark.parametrize("case", [c for c in CASES if not c.error_line], ids=lambda c: c.name)
failing = pytest.mark.parametrize("case", [c for c in CASES if c.error_line], ids=lambda c: c.name)


@running
def test_it_prints_its_output(case):
    assert run(case.program, case.inputs) == case.expected


@running
def test_exported_it_prints_the_same(case):
    assert run_exported(case.program, case.inputs) == case.expected


@running
def test_formatted_it_prints_the_same_and_stays_as_it_is(case):
    text = formatted(case.program)
    assert run(text, case.inputs) == case.expected
    assert formatted(text) == text


@failing
def test_a_fault_names_its_line_and_cause(case):
    with pytest.raises(PseudoError) as caught:
        run(case.program, case.inputs)
    first = caught.value.diagnostics[0]
    assert first.span.line == case.error_line
    words = f"{first.title} {first.detail} {first.fix}"
    for line in case.expected.splitlines():
        assert any(phrase in words for phrase in line.split(" | "))
