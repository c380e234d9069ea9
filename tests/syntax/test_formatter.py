import pytest

from pseudo.diagnostics import fault
from pseudo.source import Source
from pseudo.syntax.formatter import format_source

UNCHANGED = [
    "key ← 1\nx.key ← key\n",
    "env.Step ← 1\nprint env.Step(1), env.states\n",
    "A[Next()] += 1\n",
    "x ← 1     △ lined\nyy ← 2    △ up\n\n△ a paragraph\nprint((1, 2))\n",
    "print Time(Merge-Sort)\n",
    'print "a\\\\n\\"b\\"\\n"\n',
    "x ← " + " + ".join(["1"] * 5000) + "\n",
    "x ← " + "9" * 5000 + "\n",
    "if a\n   then x ← 1\n" + "else if b\n   then x ← 2\n" * 900,
]


@pytest.mark.parametrize("text", UNCHANGED, ids=lambda text: text[:20])
def test_left_as_it_is(text):
    assert format_source(Source(text)) == (text, [])


def test_an_ambiguous_outline_takes_the_outer_block_and_says_so():
    text, notes = format_source(Source("1. s ← 0\n2. while c\n1. do s ← 1\n2. s ← 2\n3. print s"))
    assert text == "s ← 0\nwhile c\n    do s ← 1\n       s ← 2\nprint s\n"
    assert notes == ["line 5: step 3 could be in two blocks; took the outer one"]


def test_a_missing_file_does_not_stop_it_or_split_a_name():
    def known(name):
        raise fault("no such file", name.span)

    text, _ = format_source(Source("use trees\nleft = 1\nx = left-depth(left)"), known)
    assert text == "use trees\nleft ← 1\nx ← left-depth(left)\n"
