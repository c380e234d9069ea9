"""Compiled code prints tables, and words the compiler's own checks, as the Python engine does."""

import pytest

from tests import cases
from tests.native.test_agreement import outcome

NAMES = [
    "table_keys/keys that are pairs",
    "table_keys/keys in the order of writing",
    "table_keys/made by writing entries",
    "table_keys/str in a print",
    "table_keys/error",
    "table_keys/beside an undeclared table",
    "table_keys/changed by a later value",
    "character_loops/letters of any alphabet",
    "character_loops/a colon among digits",
    "character_loops/a tilde among letters",
]
CASES = {case.name: case for case in cases.all_cases()}


@pytest.mark.parametrize("name", NAMES)
def test_both_engines_say_the_same(name):
    program = CASES[name].program
    assert outcome(program, "native") == outcome(program, "python")
