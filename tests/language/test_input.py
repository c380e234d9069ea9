"""Lines of input, by every route."""

import io
import sys
from pathlib import Path
from random import Random

import pytest

import pseudo
from pseudo.runtime.numbers import rounded_to
from pseudo.teaching.debugger.stepper import Quit, Stepper
from pseudo.teaching.debugger.watcher import WatchedScript
from pseudo.teaching.interactive.sitting import Sitting
from pseudo.teaching.interactive.workspace import Workspace
from tests.cases import formatted, read_cases, run, run_exported, source

CASES = list(read_cases(Path(__file__).with_name("input.cases")))
running = pytest.mark.parametrize("case", [c for c in CASES if not c.error_line], ids=lambda c: c.name)
failing = pytest.mark.parametrize("case", [c for c in CASES if c.error_line], ids=lambda c: c.name)
engines = pytest.mark.parametrize("engine", ["python", "native"])


@running
@engines
def test_it_prints_its_output(case, engine):
    program, lines = case.program.split("--- input\n")
    assert run(program, engine=engine, input_lines=lines) == case.expected


@running
def test_exported_and_formatted_it_prints_the_same(case, monkeypatch):
    program, lines = case.program.split("--- input\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO(lines))
    assert run_exported(program) == case.expected
    text = formatted(program)
    assert run(text, input_lines=lines) == case.expected
    assert formatted(text) == text


@failing
@engines
def test_a_fault_names_its_line_and_cause(case, engine):
    program, lines = case.program.split("--- input\n")
    with pytest.raises(pseudo.PseudoError, match=case.expected) as caught:
        run(program, engine=engine, input_lines=lines)
    assert caught.value.diagnostics[0].span.line == case.error_line


@engines
def test_results_keep_the_types_that_were_typed(engine):
    program = source("input a, b, c\nd ← a − 1\nreturn a, b, c, d")
    result = pseudo.run(program, engine=engine, input_lines=[3, 2.5, "x"])
    assert [(result[name], type(result[name])) for name in "abc"] == [(3, int), (2.5, float), ("x", str)]


def test_a_run_that_starts_again_asks_nothing_twice():
    program = 'input "n? ", n\nprint "go" without newline\ns ← 0\nfor i ← 1 to n do s ← s + i mod 3'
    program += "\ninput k\nprint s − k"
    prompts, lines, printed = [], iter(["30000000", "1"]), []

    def ask(prompt):
        prompts.append(prompt)
        return next(lines)

    result = pseudo.run(source(program), input_lines=ask, output=printed.append)
    assert (result.engine, prompts, printed) == ("native", ["n? ", ""], ["go29999999"])


def test_a_number_too_large_for_machine_code_is_exact_by_default():
    assert run("input n\nprint n − 1", engine="auto", input_lines=[10**30]) == "9" * 30


def test_the_stepper_goes_back_without_asking_again():
    script = WatchedScript(source("input a\ninput b\nprint a − b"), input_lines=["5", "3"])
    printed, moves = [], iter([lambda s: s.forward(2), lambda s: s.back(2), lambda s: s.forward(9)])

    def pause(stepper):
        if not (move := next(moves, None)):
            raise Quit
        move(stepper)

    Stepper(script, pause, printed.append).run()
    assert printed == ["2"]


def test_a_line_is_read_once_at_the_prompt():
    lines, printed = iter(["4"]), []
    sitting = Sitting(Workspace(output=printed.append, ask=lambda _: next(lines)))
    for text in ("input n", "print n / 8 without newline"):
        sitting.run(source(text))
    assert printed == ["0.5"]


def test_a_loaded_procedure_reads_on_from_call_to_call():
    library = pseudo.load(source("function Twice()\n    return 2 * input()"), input_lines="1\n2\n")
    assert [library.twice(), library.twice()] == [2, 4]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_the_prompt(is_terminal, monkeypatch, capsys):
    stream = io.StringIO("\ufeff12\r\n")
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stdin", stream)
    assert run('input "n? ", n\nprint n + 1', engine="native") == "13"
    assert capsys.readouterr().err == "n? " * is_terminal


@engines
def test_format_agrees_with_round_beside_halves(engine):
    draws = Random(1)
    cases = [
        (
            draws.choice([1, -1])
            * (draws.randrange(10 ** draws.randrange(1, 13)) + 0.5)
            / 10**places
            * nudge,
            places,
        )
        for places in range(11)
        for nudge in (1, 1 - 2e-16, 1 - 3e-15, 1 - 1e-12, 1.01)
        for _ in range(20)
    ]
    printed = run("for each (x, k) in cases do print format(x, k)", {"cases": cases}, engine)
    assert printed.split() == [f"{rounded_to(x, places):z.{places}f}" for x, places in cases]
