"""Programs with ∇ whose answers were worked out on paper, and those that must be refused."""

from pathlib import Path

import pytest

import pseudo
from tests import cases

HERE = Path(__file__).parent
WORKING = list(cases.read_cases(HERE / "gradients.cases"))
REFUSED = list(cases.read_cases(HERE / "refusals.cases"))


def assert_fault(case, action):
    with pytest.raises(pseudo.PseudoError) as caught:
        action()
    fault = caught.value.diagnostics[0]
    assert fault.span.line == case.error_line, str(fault)
    assert case.expected in f"{fault.title} {fault.fix}"


@pytest.mark.parametrize("case", WORKING, ids=lambda case: case.name)
def test_python_engine_and_export(case):
    if case.error_line:
        assert_fault(case, lambda: cases.run(case.program))
    else:
        assert cases.run(case.program) == case.expected
        assert cases.run_exported(case.program) == case.expected


@pytest.mark.parametrize("case", REFUSED, ids=lambda case: case.name)
def test_refused_before_the_run(case):
    assert_fault(case, lambda: pseudo.Script(cases.source(case.program)).check())


def test_a_file_of_procedures_can_be_checked_and_loaded():
    source = cases.source("f(x) ≐ x²\nslope(x) ≐ ∇f(x)")
    pseudo.Script(source).check()
    assert pseudo.load(source).slope(3.0) == 6
