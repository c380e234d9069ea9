"""The debugger's short cuts show what a look at every value at every step would."""

import math
import random
from unittest import mock

import pytest

import pseudo
from pseudo.teaching.debugger.evaluator import Evaluator
from pseudo.teaching.debugger.mirror import Mirror
from pseudo.teaching.debugger.stepper import Quit, Stepper
from pseudo.teaching.debugger.trace_table import Trace
from pseudo.teaching.debugger.watcher import WatchedScript
from tests.cases import PROGRAMS, read_cases, source
from tests.language.loop_programs import write_program


class ForgetfulTrace(Trace):
    def _note_changes(self, finished):
        self.portable_copier.forget()
        super()._note_changes(finished)


def rows_of(kind, script, chosen=()):
    trace = kind(script, chosen, most_rows=300)
    trace.record()
    return trace.rows


@pytest.mark.parametrize("name", ["base_arrays", "base_values", "listings_graphs", "overlapping_arguments"])
def test_a_trace_misses_no_write(name):
    compared = 0
    for case in read_cases(PROGRAMS / f"{name}.cases"):
        try:
            script = WatchedScript(source(case.program), case.inputs, seed=1)
            rows = rows_of(Trace, script)
        except pseudo.PseudoError:
            continue
        assert rows == rows_of(ForgetfulTrace, script), case.name
        compared += 1
    assert compared > 3


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("chosen", [(), ("A",)])
def test_a_trace_of_a_random_program_misses_no_write(seed, chosen):
    script = WatchedScript(source(write_program(random.Random(seed)).text), seed=1)
    assert rows_of(Trace, script, chosen) == rows_of(ForgetfulTrace, script, chosen)


def test_a_change_that_was_out_of_reach_is_told_when_it_comes_back():
    text = "x ← new node\nx.next ← new node\nL ← [x.next]\nx.next.key ← 1\nx.next.key ← 2\nL[1] ← x"
    script = WatchedScript(source(text), seed=1)
    rows = rows_of(Trace, script, ["L"])
    assert rows == rows_of(ForgetfulTrace, script, ["L"])
    assert [change.text for change in rows[-2].changes] == ["L[1].key = 2"]


def test_a_trace_copies_an_array_once():
    text = "procedure Put(A, i)\n    A[i] ← i\nA ← zeros(30)\nfor i ← 1 to 30\n    Put(A, i)"
    with mock.patch.object(Mirror, "_fill", autospec=True, side_effect=Mirror._fill) as fill:
        rows = rows_of(Trace, WatchedScript(source(text)))
    assert fill.call_count == 1
    assert "A[30] = 30" in [change.text for row in rows for change in row.changes]


LOOP = """\
procedure Work(A[0…n−1], word[0…m−1], node)
    S ← ∅
    v ← 0.5 * ones(2)
    for i ← 0 to n − 1
        T[i] ← i²
        Insert(S, i)
        colour ← if i = 4 then GRAY else WHITE
        node.key ← i
        node.row ← A
        v ← v + v
        x ← T[i]
Twice(x) ≐ 2x
Work([5, 6, 7, 8, 9, 10], "abcdef", new node)
"""


def first_stop(condition):
    """Returns the counter there, the fault if any, and how often the evaluator was asked."""
    found = []

    def pause(stepper):
        if stepper.step > 1:
            counter = stepper.variables(stepper.calls[-1]).get("i")
            found.extend([counter, isinstance(stepper.stopped_by, pseudo.PseudoError)])
            raise Quit
        stepper.add_breakpoint("11", condition)
        stepper.forward(math.inf)

    with mock.patch.object(Evaluator, "evaluate", autospec=True, side_effect=Evaluator.evaluate) as evaluate:
        Stepper(WatchedScript(source(LOOP), seed=1), pause, print).run()
    return (*found, evaluate.call_count)


@pytest.mark.parametrize(
    "condition",
    ["i = 4", "A[i] = 9", 'word[i] = "e"', "T[i] > 9", "4 ∈ S", "colour = GRAY", "node.key = 4", "v[1] = 16"],
)
def test_a_condition_is_evaluated_in_full_only_where_it_holds(condition):
    assert first_stop(condition) == (4, False, 1)


@pytest.mark.parametrize(
    "condition", ["Twice(i) = 8", "node.row[i] = 9", "(Σ_{k=0}^{i} k) = 10", "random(i, i) = 4"]
)
def test_a_condition_that_may_do_more_than_look_is_always_evaluated_in_full(condition):
    assert first_stop(condition) == (4, False, 5)


@pytest.mark.parametrize(("condition", "counter"), [("A[i + 2] = 0", 4), ("x = 9", 0), ("i + 1", 0)])
def test_a_condition_that_fails_stops_the_run(condition, counter):
    assert first_stop(condition)[:2] == (counter, True)
