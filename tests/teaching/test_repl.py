import io
from random import Random

import pytest

import pseudo
from pseudo.syntax import nodes
from pseudo.teaching.interactive.snippet_boundaries import is_complete, next_indent, realigned
from pseudo.teaching.interactive.snippets import Snippet
from pseudo.teaching.interactive.workspace import Workspace
from tests.cases import all_cases, source
from tests.teaching.terminal import exit_status, needs_terminal, spawn, type_in


@pytest.fixture
def repl(pseudo_main, monkeypatch):
    def run(text, *words):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.replace(" ¶ ", "\n").encode())))
        return pseudo_main("repl", *words)

    return run


def test_programs_print_the_same_a_statement_at_a_time():
    cases = [case for case in all_cases() if not case.error_line and not case.inputs]
    refused = []
    for case in cases:
        lines = []
        workspace, file = Workspace(0, lines.append), pseudo.Script(source(case.program)).file
        try:
            workspace.execute(Snippet(file.with_body(file.procedures), None))
            for statement in file.body:
                if not isinstance(statement, nodes.Procedure | nodes.Comment):
                    workspace.execute(Snippet(file.with_body([statement]), None))
        except pseudo.PseudoError:
            # A few lines get their meaning from later ones. They may be refused, but never misread.
            refused.append(case.name)
        else:
            assert "\n".join(lines).strip() == case.expected, case.name
    assert len(refused) < len(cases) / 40, refused


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('x ← 3 ¶ x + 1 ¶ x ← "a" ¶ x ¶ x == "a" ¶ nil', '4 ¶ "a" ¶ true ¶ nil'),
        ("print 1 ¶ print 2 ¶ x ← 0", "1 ¶ 2"),
        ("let C[0…2] be a new array ¶ D ← C ¶ D[0] ← 7 ¶ C", "[7, ?, ?]  △ 0…2"),
        ("M ← zeros(2, 2) + 0.5 ¶ r ← M[2] ¶ r[1] ← 9 ¶ M", "[[0.5, 0.5], [9, 0.5]]"),
        ("w ← [1.0, 2.0] ¶ old ← w ¶ w ← w + 0.5w ¶ old ¶ w", "[1, 2] ¶ [1.5, 3]"),
        ("w ← [1.0, 2.0] ¶ v(s, w) ≐ w[s]² ¶ ∇v(2, w)", "[0, 4]"),
        ("Q ← ∅ ¶ R ← Q ¶ Enqueue(Q, 4) ¶ R ¶ Dequeue(R) ¶ Q = ∅ ¶ |R|", "[4] ¶ 4 ¶ 0"),
        ("A ← [1] ¶ B ← A ¶ heap-size[A] ← 1 ¶ heap-size[B]", "1"),
        ("n ← new node ¶ n.next ← n ¶ n.colour ← RED ¶ n.next.colour == RED ¶ n.next == n", "true ¶ true"),
        ("for i ← 1 to 2 ¶     s ← i ¶ i", "3"),
        ("T[1, 2] ← 3 ¶ T[2, 2] ← 4 ¶ T[1, 2]", "3"),
        ("f(x) ≐ x² ¶ g(x) ≐ f(x) + 1 ¶ h ← f ¶ g(3) ¶ f(x) ≐ x³ ¶ g(3) ¶ h(2)", "10 ¶ 28 ¶ 8"),
        ("E(n) ≐ n = 0 or O(n − 1) ¶ O(n) ≐ n ≠ 0 and E(n − 1) ¶ E(10)", "true"),
        ("procedure Tick() ¶     global t ¶  ¶     t ← t + 1 ¶ t ← 0 ¶ Tick() ¶ call Tick ¶ t", "2"),
        ("procedure Swap(A, i) ¶     A[i] ← 0 ¶ A ← [1, 2] ¶ Swap(A, 2) ¶ A", "[1, 0]"),
        ("Twice-It(x) ¶ 1  y ← 2x ¶ 2  return y ¶ Twice-It(4)", "8"),
        ("parameter α ← 0.5 ¶ f(y) ≐ αy ¶ f(4) ¶ parameter α ← 2 ¶ f(4)", "2 ¶ 8"),
        ("if 1 > 2 then print 1 ¶ else print 2 ¶ [1, ¶ 2]", "2 ¶ [1, 2]"),
        ("i ← 0 ¶ repeat ¶     i ← i + 1 ¶ until i = 3 ¶ return i", "i = 3"),
        ("A ← [3, 2] ¶ A.size ← 2 ¶ A.size -= 1 ¶ A.size", "1"),
        ("x ← new node ¶ x.f ← [1, 2] ¶ x.f[2] ← 5 ¶ x.g[1] ← 3 ¶ x.g[2] ← 4 ¶ x.f ¶ x.g", "[1, 5] ¶ [3, 4]"),
        ("A ← [4] ¶ let a ← 1 ¶ A[a]", "4"),
        ("x ← 1 ¶ :vars ¶ :reset ¶ :vars ¶ :quit ¶ 5", "x = 1"),
        ("\ufeffx ← 2\r\nx\r\n", "2"),
    ],
)
def test_piped_entries(repl, text, shown):
    run = repl(text)
    assert (run.stdout, run.stderr, run.returncode) == (shown.replace(" ¶ ", "\n") + "\n", "", 0)


def test_draws_go_on_from_entry_to_entry(repl):
    stream = Random(7)
    first, second = stream.random(), stream.random()
    assert repl("x ← random() ¶ random() ¶ x", "--seed", "7").stdout == f"{second:.14g}\n{first:.14g}\n"


def test_used_files_keep_their_variables_and_objects(repl, tmp_path):
    counter = (
        "parameter start ← 0\nglobal count\ncount ← start\n"
        "function Next()\n    global count\n    count ← count + 1\n    return count\n"
    )
    (tmp_path / "counter.pseudo").write_text(counter, encoding="utf-8")
    text = "use counter ¶ Next() ¶ Next() ¶ c ← counter(10) ¶ f ← c.Next ¶ c.Next() ¶ f() ¶ d ← counter(20)"
    run = repl(text + " ¶ both ← [c, d] ¶ both[1].Next() ¶ c.count ¶ Next()")
    assert (run.stdout.split(), run.stderr) == (["1", "2", "11", "12", "13", "13", "3"], "")


def test_a_file_can_be_run_first(repl):
    assert repl("Euclid(12, 18) ¶ divisor + a", "euclid").stdout.endswith("6\n1092\n")


def test_an_entry_that_fails_changes_nothing(repl):
    run = repl("A ← [1] ¶ A[1] ← 2; B ← 1; print A[5] ¶ A ¶ B ¶ x ← ) ¶ a ← 1 ¶ :oops ¶ A")
    assert (run.stdout, run.returncode) == ("[1]\n[1]\n", 1)
    for message in ("<input>:2:", "B has no value", "<input>:5:", "are A and a one", "no command :oops"):
        assert message in run.stderr


def test_a_long_linked_list_lasts(repl):
    text = "L ← nil ¶ for i ← 1 to 5000 ¶     x ← new node; x.next ← L; x.key ← i; L ← x ¶ L.next.key"
    assert repl(text).stdout == "4999\n"


def test_where_a_typed_entry_ends():
    def known(name):
        return name == "Sort"

    for text in (
        "x ← 1",
        "Sort(A)",
        "if x then y ← 1",
        "x ← |y|",
        "if x\n    y ← 1\n",
        "repeat\n    x++\nuntil x",
    ):
        assert is_complete(text, known), text
    for text in (
        "if x",
        "New(A, p)",
        "Sort(A):",
        "x ← [1,",
        "x ← 1 +",
        "for t ← 0, 1, …",
        "if x\n    y ← 1\nelse",
    ):
        assert not is_complete(text, known), text
    assert next_indent("    do if x", known) == " " * 11
    assert (
        realigned(["if a", "    if b", "        x ← 1", "    else", "        x ← 2"], "        else")
        == "else"
    )


@needs_terminal
def test_on_a_terminal(tmp_path):
    child = spawn("repl", cwd=tmp_path)
    type_in(child, "\\alpha\t \\gets\t 1000\r")
    type_in(child, "function Sign-Of(x)\rglobal α\rif x < 0\rreturn -α\relse\rreturn 2α\r\r")
    type_in(child, "Sign-\t(5) + 1\r", "2001\r\n")
    type_in(child, "for i ← 1 to 2\r  x ← i\r  print 7000 + x\r\r", "7001\r\n7002\r\n")
    type_in(child, 'print "spin" + "ning"; while true do α ← 0\r\r', "spinning")
    child.sendintr()
    child.expect_exact("interrupted")
    type_in(child, "half a line\x03")
    type_in(child, "α + 234\r", "1234\r\n")
    type_in(child, "\x04")
    assert exit_status(child) == 0

    child = spawn("repl", cwd=tmp_path)
    child.expect_exact(">>>")
    child.send("\x12234")  # Ctrl-R searches the last run's history.
    child.expect_exact("α +")
    child.close()
