"""A declared type holds when the caller is Python, through `load` or an exported module."""

import pytest

import pseudo
from tests.cases import source


def exported(program):
    module = {"__name__": "exported"}
    exec(pseudo.transpile(source(program)), module)
    return module


@pytest.mark.parametrize("body", ["return n + 1", "for i ← 1 to n do n ← n + 0\n    return n + 1"])
def test_an_integer_parameter_takes_no_fraction(body):
    program = f"function Raise-By-One(n : integer)\n    {body}"
    for function in (pseudo.load(source(program)).raise_by_one, exported(program)["raise_by_one"]):
        assert function(2) == 3
        with pytest.raises(Exception, match=r"2\.5 is not a whole number"):
            function(2.5)


@pytest.mark.parametrize("word", ["Pop", "Peek"])
def test_a_queue_parameter_gives_its_oldest_entry(word):
    program = f"function Take(Q : queue)\n    return {word}(Q)"
    assert pseudo.load(source(program)).take([1, 2, 3]) == 1
    assert exported(program)["take"]([1, 2, 3]) == 1


def test_an_inner_quotient_of_unknown_kind_is_not_exported():
    with pytest.raises(pseudo.PseudoError, match="keep the fraction, or drop it"):
        exported("function Even(a)\n    int h = a / 2 * 2\n    return h")
