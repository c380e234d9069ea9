"""A syntax fault is reported together with the other lines' faults, and with none that follow from it."""

import pytest

import pseudo


def faulty_lines(text, inputs=None):
    return [fault.span.line for fault in pseudo.check(pseudo.Source(text), inputs)]


def test_faults_of_syntax_names_and_kinds_come_together():
    text = 'a ← 1 +* 2\nprint missing\nprint 1 − "one"\nwhiel a < 3\n    print absent'
    assert faulty_lines(text) == [1, 2, 3, 4, 5]
    for start in (pseudo.Script, pseudo.load, pseudo.run):
        with pytest.raises(pseudo.PseudoError) as caught:
            start(pseudo.Source(text))
        assert len(caught.value.diagnostics) == 5


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x ← (1 + 2\nprint x", 1),
        ("x ← nil\nx ← new node(\ny ← x\nprint y[1]", 2),
        ("x ← new node\nx.key ← * 2\nprint x.key", 2),
        ("heap-size ← (3\nprint heap-size", 1),
        ("for i ← 1 to\n    print i\n    break", 1),
        ("function Twice(n,)\n    return 2n\nprint Twice(2)", 1),
        ("function Twice(n)\n    retrun 2n\nprint Twice(2) + 1", 2),
        ("fetch n\nprint n", 1),
        ("use no_such_file\nprint Helper(1)", 1),
        ("parameter n\nprint n +", 2),
    ],
)
def test_nothing_follows_from_a_broken_line(text, line):
    assert faulty_lines(text) == [line]


def test_a_given_input_has_a_value():
    assert faulty_lines("print n\nprint m +", {"n": 1, "m": 2}) == [2]
