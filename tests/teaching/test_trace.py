import csv
import io

import pytest
from rich.cells import cell_len

import pseudo
from pseudo.cells import cell
from pseudo.engines.console import takes_pieces
from pseudo.teaching.debugger.trace_table import Trace
from pseudo.teaching.debugger.watcher import WatchedScript, Watcher
from tests.cases import all_cases, source


@pytest.fixture
def trace(pseudo_main, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(program, *words):
        (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
        return pseudo_main("trace", "p.pseudo", *words)

    return run


@pytest.fixture
def rows(trace):
    def run(program, *words, columns=("Line", "Test", "Changes")):
        table = csv.DictReader(io.StringIO(trace(program, "--format", "csv", *words).stdout))
        return [tuple(row[column] for column in columns) for row in table]

    return run


class Listener(Watcher):
    def __init__(self, script, output):
        super().__init__(script)
        self.printed = output


def outcome(case, probed):
    lines = []
    try:
        if probed:
            result = Listener(WatchedScript(source(case.program), case.inputs, seed=1), lines.append).watch()
        else:
            result = pseudo.run(
                source(case.program),
                case.inputs,
                seed=1,
                engine="python",
                output=takes_pieces(lambda text: lines.append(text)),
            )
    except pseudo.PseudoError as error:
        return lines, str(error)
    return lines, {name: result.text(name) for name in result}


def test_probes_change_no_output_result_or_fault():
    cases = all_cases()
    assert len(cases) > 150
    for case in cases:
        assert outcome(case, probed=True) == outcome(case, probed=False), case.name


@pytest.mark.parametrize("name", ["td_lambda", "q_learning"])
def test_tracing_changes_no_draw(name):
    traced = Trace(WatchedScript(name, {"episodes": 1, "limit": 8}, seed=3))
    traced.record()
    plain = pseudo.run(name, {"episodes": 1, "limit": 8}, seed=3, engine="python")
    assert {n: traced.result.text(n) for n in plain} == {n: plain.text(n) for n in plain}
    assert {row.span.source.name for row in traced.rows if row.span} == {f"{name}.pseudo"}


def test_the_table(trace):
    program = "function F(n)\n    if n = 0\n       then return 1\n    return n * F(n − 1)\n\nprint F(1)\n"
    assert trace(program).stdout.splitlines() == [
        "Step  Line  Statement                Test   Changes    Output",
        "────  ────  ───────────────────────  ─────  ─────────  ──────",
        "   1     6  print F(1)",
        "   2     1    F(1)                          n = 1",
        "   3     2    if n = 0               false",
        "   4     4    return n * F(n − 1)",
        "   5     1      F(0)                        n = 0",
        "   6     2      if n = 0             true",
        "   7     3      return 1                    returns 1",
        "   8     4    … return n * F(n − 1)         returns 1",
        "   9     6  … print F(1)                               1",
    ]


def test_a_loop_tests_once_more_than_it_turns(rows):
    assert rows("for i ← 1 to 2\n    do s ← i\nrepeat\n    s ← s − 1\nuntil s = 0") == [
        ("1", "true", "i = 1"),
        ("2", "", "s = 1"),
        ("1", "true", "i = 2"),
        ("2", "", "s = 2"),
        ("1", "false", "i = 3"),
        ("4", "", "s = 1"),
        ("5", "false", ""),
        ("4", "", "s = 0"),
        ("5", "true", ""),
    ]


@pytest.mark.parametrize(
    ("program", "last"),
    [
        ("A ← zeros(3…5)", "A[3…5] = [0, 0, 0]"),
        ("A ← zeros(3…5)\nA[3] ← 5", "A[3] = 5"),
        ("M ← zeros(0…1, 2…3)\nM[1, 2] ← 7", "M[1, 2] = 7"),
        ("M ← zeros(0…1, 2…3)\nM[1, ·] ← M[1, ·] + 0.5\nM[0, 3] ← 1.5", "M[0, 3] = 1.5"),
        ("A ← [1, 2]\nexchange A[1] ↔ A[2]", "A[1] = 2, A[2] = 1"),
        ('T["a"] ← 1\nT["b"] ← 2', 'T["b"] = 2'),
        ("A ← [1]\nheap-size[A] ← 1", "A.heap-size = 1"),
        ("x ← new node\nx.next ← new node\nx.next.next ← x", "x.next.next = #1"),
        ("Q ← ∅\nEnqueue(Q, 4)", "Q = [4]"),
        ("x ← 1\nx ← 1", "x = 1"),
        ("procedure P(B[0…n−1])\n    B[0] ← 9\nP([1, 2])", "B[0] = 9"),
        ("procedure P(B)\n    B[1] ← 9\nA ← [1, 2, 3]\nP(A[2…3])", "A[2] = 9"),
    ],
)
def test_changes_go_by_real_indices(rows, program, last):
    assert rows(program)[-1][2] == last


def test_a_test_that_takes_several_python_statements_has_one_outcome(rows):
    program = "function Drop(B)\n  B[1] ← B[1] − 1\n  return B[1]\nA ← [2]\nwhile Drop(A[1…1]) > 0\n  x ← 1"
    assert [test for line, test, _ in rows(program) if line == "5" and test] == ["true", "false"]


def test_chosen_variables_get_a_column_each(rows, trace):
    program = "α ← 1\nB ← [0]\nc ← 2\nB[1] ← α"
    assert rows(program, "--vars", "alpha,B", columns=("α", "B")) == [
        ("1", ""),
        ("", "[0]"),
        ("", ""),
        ("", "B[1] = 1"),
    ]
    assert "no variable named d" in trace(program, "--vars", "d").stderr


def test_call_and_inputs(trace, rows):
    program = "parameter k ← 1\nfunction F(x)\n    return k * x\n"
    assert trace(program, "k=3", "--call", "F(2)").stdout.endswith("result = 6\nx = 2\n")
    assert rows(program, "--call", "F(2)", columns=("Depth", "Statement"))[0] == ("0", "F(2)")
    assert "--call 'F(x)'" in trace(program).stderr


def test_an_endless_program_stops_at_the_cap(trace, tmp_path):
    capped = trace("while true\n    do x ← 1", "--rows", "6")
    assert (capped.returncode, len(capped.stdout.splitlines())) == (0, 10)
    assert "Stopped after 6 rows" in capped.stdout
    assert "Stopped" not in trace("x ← 1\ny ← 2", "--rows", "2").stdout
    (tmp_path / "spin.pseudo").write_text(
        "procedure Spin()\n    while true\n        do x ← 1", encoding="utf-8"
    )
    for words in ([], ["--count"]):
        assert "Stopped after 900 steps" in trace("use spin\nSpin()", "--steps", "900", *words).stdout
    assert "spin:2" in trace("use spin\nSpin()", "--all-files", "--rows", "5").stdout


def test_rows_come_before_a_fault(trace):
    failed = trace("A ← [1]\nprint A[2]")
    assert failed.returncode == 1
    assert failed.stdout.splitlines()[-1].split() == ["2", "2", "print", "A[2]"]
    assert failed.stderr.startswith("p.pseudo:2:7: error: A[2] is out of bounds")


def test_counts_are_those_of_the_cost_analysis(pseudo_main):
    n = 6
    backwards = f"numbers={list(range(n, 0, -1))}"
    table = pseudo_main("trace", "insertion_sort", backwards, "--count", "--format", "csv").stdout
    times = {row["Source"].strip(): row["Times"] for row in csv.DictReader(io.StringIO(table))}
    assert times["procedure Insertion-Sort(A)"] == "1"
    assert times["for j ← 2 to length[A]"] == str(n)
    assert times["do key ← A[j]"] == str(n - 1)
    assert times["while i > 0 and A[i] > key"] == str(n * (n + 1) // 2 - 1)
    assert times["do A[i + 1] ← A[i]"] == str(n * (n - 1) // 2)


def test_columns_line_up_in_any_script(trace):
    program = f'总和 ← 1\nv̂ ← 2\nαβγ ← 3\nprint "{"很长的一句话" * 12}"'
    lines = trace(program).stdout.splitlines()
    assert max(map(cell_len, lines)) <= 80
    column = lines[0].index("Changes")
    for line, change in zip(lines[2:], ["总和 = 1", "v̂ = 2", "αβγ = 3"], strict=False):
        assert cell_len(line[: line.index(change)]) == column


def test_text_stays_text(trace, rows):
    program = 'print "=1+1"\nprint −5\nprint "<b>|*x*[a](b)\x1b[2J[red]"'
    assert rows(program, columns=["Output"])[:2] == [("'=1+1",), ("-5",)]
    assert r"&lt;b>\|\*x\*\[a\](b)" in trace(program, "--format", "markdown").stdout
    assert "[red]" in trace(program).stdout
    assert not any("\x1b" in trace(program, "--format", each).stdout for each in ("table", "csv", "markdown"))


def test_cells():
    assert [cell(each) for each in (-1.5, "-2e-3", "a=b", None)] == [-1.5, "-2e-3", "a=b", None]
    for text in ("=A1", "+a", "-1+2", "@x", "\tx", " =1", "＝1"):
        assert cell(text) == f"'{text}"
