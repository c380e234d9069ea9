import io
import re

import pytest
from rich.cells import cell_len

import pseudo
from tests.teaching.terminal import exit_status, needs_terminal, spawn, type_in

PROGRAM = """\
function Total(B[0…n−1])
    s ← 0
    for i ← 0 to n − 1
        do s ← s + B[i]
    return s

A ← [5, 20, 300]
t ← Total(A)
print "total", t
"""


@pytest.fixture
def step(pseudo_main, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(commands, program=PROGRAM, *words):
        (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(commands.replace("; ", "\n").encode())))
        return pseudo_main("step", "p.pseudo", *words)

    return run


def stops(run):
    return [int(number) for number in re.findall(r"▶ +(\d+)", run.stdout)]


def answers(run):
    return re.findall(r"^\(step\) p .*\n(.*)", run.stdout, re.M)


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("step; step; s; ; ; ", [7, 8, 2, 3, 4, 3]),
        ("over; over; back", [7, 8, 9, 5]),
        ("step 3; out", [7, 3, 9]),
        ("step 4; back; back 2; back 9; step", [7, 4, 3, 8, 7, 8]),
        ("break Total; c; break 4; c; c; delete 4; break 9; c", [7, 2, 4, 4, 9]),
        ("break 6; step 3; restart", [7, 3, 7]),
        ("continue; back", [7, 9]),
    ],
)
def test_moves(step, commands, lines):
    assert stops(step(commands)) == lines


def test_the_view_has_real_indices_and_the_calls(step):
    view = step("step 6").stdout.split("(step)")[-1].splitlines()
    assert view[1].startswith("── step 7 · Total, line 4 · line 3 was true ─")
    assert view[-7:-3] == [
        view[-7],
        "  n = 3   s = 5   i = 1",
        "  B[0…2]  0   1    2",
        "          5  20  300",
    ]
    assert view[-2:] == ["  Total, line 4", "  main, line 8"]


def test_a_breakpoint_waits_for_its_condition(step):
    assert answers(step("break 4 if B[i] > 10 and s = 25; c; p i; p B")) == ["2", "[5, 20, 300]  △ 0…2"]


def test_a_faulty_condition_stops_and_says_why(step):
    run = step("break 4 if B[9] > 0; c; break 4 if s; c")
    assert stops(run) == [7, 4, 4]
    assert "B[9] is out of bounds" in run.stderr
    assert "the condition s is 5, not true or false" in run.stderr


def test_printing_and_going_back_disturb_nothing(step):
    program = (
        "function Spoil(A)\n    global calls\n    calls ← calls + 1\n    A[1] ← random()\n    return A[1]\n"
        "global calls\ncalls ← 0\nA ← [random(), 0]\nA[2] ← random()\nprint A, calls, random()\n"
    )
    lines = []
    pseudo.run(pseudo.Source(program), seed=4, output=lines.append)
    run = step("s 2; p Spoil(A); p random(); s; back; p calls; c", program, "--seed", "4")
    first, second, calls = answers(run)
    assert (first, calls) == (second, "0")
    assert run.stdout.splitlines().count(lines[0]) == 1


def test_a_local_hides_an_input_only_in_its_own_call(step):
    program = "parameter n ← 2\nTwice(x) ≐ n * x\nprocedure P(n)\n    print n\nP(10)"
    assert answers(step("s; p n; p Twice(n)", program)) == ["10", "20"]


def test_a_procedure_that_was_passed_in_sees_the_globals(step):
    program = "parameter k ← 3\nf(x) ≐ k * x\nprocedure P(g)\n    print g(1)\nP(f)"
    assert answers(step("s; p g(5); p P(g)", program)) == ["15", "3"]


def test_an_index_that_might_have_been_false_compares_with_it(step):
    program = "Find(x) ≐ if x > 0 then x else false\nr ← Find(2)"
    assert answers(step("c; p r = false; p r + 1", program)) == ["false", "3"]


def test_objects_keep_their_numbers(step):
    program = "a ← new node\nb ← new node\nnext[a] ← b\nkey[b] ← 1"
    assert answers(step("c; p next[a]; p a.next = b", program)) == ["#2 (key: 1)", "true"]


def test_expressions_reach_objects_made_from_files(step):
    program = "use random_walk\nenv ← random_walk(5)\nS ← env.Start()\nprint S"
    assert answers(step("s 2; p env.states; p env.Start() = S", program)) == ["5", "true"]


def test_a_fault_leaves_the_call_open_to_questions(step):
    run = step("c; p k; back", "procedure P(k)\n    print 1 / k\nP(0)")
    assert (stops(run), answers(run)) == ([3, 2, 2], ["0"])
    assert "p.pseudo:2:" in run.stderr


def test_wrong_commands_are_survived(step):
    run = step("stpe; step x; break; break 99; break Nope; delete 3; p; p 1 +; over 2; help; s")
    assert (run.returncode, stops(run), run.stderr.count("error:")) == (0, [7, 8], 8)
    assert "did you mean step?" in run.stderr


def test_the_view_fits_80_columns(step):
    program = f'数组 ← zeros(0…99, 30)\nv̂ ← "{"很长" * 60}\x1b[2J"\nprint 1'
    out = step("s 2", program).stdout
    assert max(map(cell_len, out.splitlines())) <= 80
    assert "数组[0…99, 1…30]" in out
    assert "\x1b" not in out


@needs_terminal
def test_on_a_terminal(tmp_path):
    program = 'α ← 41\nprint "spin" + "ning"\nwhile true\n    do n ← α'
    (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
    child = spawn("step", "p.pseudo", cwd=tmp_path)
    type_in(child, "\r", "step 2", "α = 41")
    type_in(child, "p \\alpha\t * 1000\r", "41000")
    type_in(child, "continue\r", "spinning")
    child.sendintr()
    child.expect(r"main, line [34]")
    type_in(child, "restart\r", "step 1 ")
    type_in(child, "quit\r")
    assert exit_status(child) == 0


def test_print_knows_a_queue(pseudo_command, tmp_path):
    (tmp_path / "q.pseudo").write_text("Q ← ∅\nEnqueue(Q, 17)\nEnqueue(Q, 25)\n", encoding="utf-8")
    assert "print Peek(Q)\n17\n" in pseudo_command("step", "q", input="continue\nprint Peek(Q)\n").stdout
