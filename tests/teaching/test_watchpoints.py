import re

import pytest

from tests.teaching.test_step import answers, step, stops  # noqa: F401

# ruff: noqa: F811

SWAP = (
    "procedure Swap(B, i)\n    exchange B[i] ↔ B[i + 1]\n"
    "A ← [3, 1, 1]\nk ← 2\nSwap(A, 2)\nSwap(A, 1)\nk ← 1\nA[2] ← 9"
)
LIST = "a ← new node\na.key ← 1\nb ← new node\nb.key ← 2\nb.next ← a\nb.next.key ← 5\na ← nil\nb.key ← 3"
LOOP = "s ← 0\nfor i ← 1 to 9\n    s ← s + i\nprint s"


def changes(text):
    return re.findall(r"line (\d+) changed (.*) from (.*) to (.*)", text)


@pytest.mark.parametrize(
    ("program", "place", "expected"),
    [
        (SWAP, "k", ["4 k ? 2", "7 k 2 1"]),
        (SWAP, "A[k + 1]", ["2 A[2] 1 3", "8 A[2] 3 9"]),
        (SWAP, "A", ["3 A ? [3, 1, 1]", "2 A[1] 3 1", "2 A[2] 1 3", "8 A[2] 3 9"]),
        (LIST, "b.next.key", ["2 b.next.key ? 1", "6 b.next.key 1 5"]),
        (LIST, "next[b]", ["5 next[b] ? #1"]),
        (LOOP, "s if s > 30", ["3 s 28 36", "3 s 36 45"]),
        ("let C[0…2] be a new array\nC[0] ← 1\nC[1] ← 2", "C[0]", ["2 C[0] ? 1"]),
        ("M ← [[1, 2], [3, 4]]\nM[2, 1] ← 7\nM[1] ← [0, 2]\nM[1, 2] ← 5", "M[2, 1]", ["2 M[2, 1] 3 7"]),
        (
            "M ← zeros(2, 2)\nM[2, 1] ← 0.5\nv ← M[2]\nv[1] ← 1.5\nx ← vᵀv",
            "M[2, 1]",
            ["2 M[2, 1] 0 0.5", "4 M[2, 1] 0.5 1.5"],
        ),
        (
            "w ← zeros(2)\nw[2] ← 0.5\nw ← w + [0.5, 0]\nx ← wᵀw",
            "w",
            ["1 w ? [0, 0]", "2 w[2] 0 0.5", "3 w[1] 0 0.5"],
        ),
        ('T["a"] ← 1\nT["b"] ← 2\nT["b"] ← 2\nT["b"] ← 3', 'T["b"]', ['2 T["b"] ? 2', '4 T["b"] 2 3']),
        (
            "d ← new table\nu ← new node\nv ← new node\nd[u] ← 1\nd[v] ← 2\nd[v] ← 3",
            "d[v]",
            ["5 d[v] ? 2", "6 d[v] 2 3"],
        ),
        ("G ← [[1], [2]]\nappend(G[2], 3)\nappend(G[1], 4)", "G[2]", ["2 G[2] [2] [2, 3]"]),
        ("G ← [[1], [2]]\nappend(G[2], 3)\nG[2][2] ← 4", "G[2, 2]", ["2 G[2, 2] ? 3", "3 G[2, 2] 3 4"]),
        (
            'Q ← new priority queue\nInsert(Q, "a", 2)\nInsert(Q, "b", 3)\nDecrease-Key(Q, "b", 1)\n'
            "x ← Minimum(Q)\nx ← Extract-Min(Q)",
            "Q",
            [
                "1 Q ? []",
                '2 Q [] ["a"]',
                '3 Q ["a"] ["a", "b"]',
                '4 Q ["a", "b"] ["b", "a"]',
                '6 Q ["b", "a"] ["a"]',
            ],
        ),
        ("f(x) ≐ −x\nA ← [1, 2]\nsort(A, f)", "A[1]", ["3 A[1] 1 2"]),
        ("S ← {1}\nS ← S ∪ {2}\nS ← S ∪ {2}\nx ← 1", "S", ["1 S ? {1}", "2 S {1} {1, 2}"]),
        ("Q ← new queue\nEnqueue(Q, 1)\nEnqueue(Q, 2)\nx ← Dequeue(Q)", "Q[1]", ["2 Q[1] ? 1", "4 Q[1] 1 2"]),
        ("A ← [1, 2, 3]\nA[1…2] ← [1, 5]\nx ← 1", "A", ["1 A ? [1, 2, 3]", "2 A[2] 2 5"]),
        (
            "A ← [1]\nA.heap-size ← 1\nA.heap-size ← 0",
            "heap-size[A]",
            ["2 heap-size[A] ? 1", "3 heap-size[A] 1 0"],
        ),
        ("x ← 1\nfunction F()\n    return 4\nx ← F()", "x", ["1 x ? 1", "4 x 1 4"]),
    ],
)
def test_a_watchpoint_set_at_the_end_finds_the_same_changes_both_ways(step, program, place, expected):
    run = step(
        f"c; watch {place}; back; {'rc; ' * 6}list; {'c; ' * 6}", program + "\nend-mark ← 0\nend-mark ← 1"
    )
    backwards, forwards = (changes(part) for part in run.stdout.split("(step) list"))
    assert run.stderr == ""
    assert sorted(backwards) == sorted(forwards)
    assert [" ".join(each) for each in forwards] == expected


def test_a_place_stays_put_when_its_subscript_moves(step):
    assert changes(step("s 2; w A[k]; c; c; c", SWAP).stdout) == [
        ("2", "A[2]", "1", "3"),
        ("8", "A[2]", "3", "9"),
    ]


def test_a_variable_is_that_of_one_call(step):
    program = "procedure P(n)\n    t ← n\n    if n > 1 then P(n − 1)\n    t ← 0\nP(3)"
    run = step("b 2 hit 2; c; d; w t; c; c; c; restart; c", program)
    assert [each[2:] for each in changes(run.stdout)] == [("?", "2"), ("2", "0"), ("?", "2")]


def test_going_back_prints_nothing_twice(step):
    run = step("s; w A[1]; c; rc; back; c", 'A ← [1]\nprint "hello"\nx ← 0\nA[1] ← 2\nx ← 1')
    assert run.stdout.splitlines().count("hello") == 2  # The second is from going forwards again.


def test_a_watchpoint_can_be_deleted(step):
    run = step("w s; w i; d s; w; d; w; c", LOOP)
    assert "(step) w\nWatching i.\n(step)" in run.stdout
    assert "No watchpoints." in run.stdout
    assert not changes(run.stdout)


def test_what_is_no_place_is_refused(step):
    run = step("c; w k + 1; w kk; w A[0]; w A[1.5]; w k[1]; w A.size; w A[; w k if; d A; b 2 hit 0; w", SWAP)
    assert run.stderr.count("error:") == 10
    assert "No watchpoints." in run.stdout


@pytest.mark.parametrize(
    ("commands", "values"),
    [
        ("b 3 hit 4; c; p i; c; rc; p i", ["4", "4"]),
        ("s 6; b 3 every 3; c; p i; c; p i; rc; p i", ["6", "9", "6"]),
        ("s 8; b 3 if i mod 2 = 1 hit 3; c; p i", ["5"]),
        ("b 3 every 2 if i > 2; c; c; p i; restart; c; p i", ["6", "4"]),
        ("c; b 3 if i < 5; rc; p i; ; p i", ["4", "3"]),
    ],
)
def test_hits_count_from_the_start_of_the_run(step, commands, values):
    assert answers(step(commands, LOOP)) == values


def test_hits_are_shown(step):
    run = step("b 3; c; c; b; rc; rc", LOOP)
    assert re.findall(r"breakpoint, hit (\d)", run.stdout) == ["1", "2", "1"]
    assert "2 hits so far" in run.stdout
    assert stops(run) == [1, 3, 3, 3, 1]


def test_linked_objects_are_shown_once_under_lasting_numbers(step):
    program = "x ← nil\nfor i ← 1 to 30\n    y ← new node\n    y.next ← x\n    x ← copy(y)\ny ← nil"
    end, printed, before = step("c; p x; back", program).stdout.split("(step)")[1:]
    assert "x = #60 (next: #58)" in end
    assert "x = #60 (next: #58)" in before
    assert re.findall(r"#(\d+) \(", end) == [str(number) for number in range(60, 34, -2)]
    assert printed.splitlines()[-2:] == ["  #20 (next: #18)", "  …"]
