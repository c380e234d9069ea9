"""The statements of a first course, at the prompt, in the stepper and on the page."""

import io

import pytest

CASE = "x ← 2\ncase x of\n    1: print 10\n    2, 3:\n        print 20\nendcase\n"
SWITCH = "x ← 2\nswitch x\ncase 1: print 10\ndefault:\n    print 20\n"


@pytest.mark.parametrize("program", [CASE, SWITCH, "do 1 times\n    print 20\n", "input n\n10\nprint 2n\n"])
def test_piped_to_the_prompt(pseudo_main, monkeypatch, program):
    monkeypatch.setattr("sys.stdin", io.StringIO(program))
    assert pseudo_main("repl").stdout == "20\n"


def test_the_stepper_shares_its_input_with_the_program(pseudo_main, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"s\n5\nback\nc\n")))
    (tmp_path / "p.pseudo").write_text("input n\nprint n * 111", encoding="utf-8")
    assert "555" in pseudo_main("step", "p.pseudo").stdout


@pytest.mark.parametrize("ending", ["tex", "html"])
def test_each_is_typeset_as_it_was_written(pseudo_main, tmp_path, ending):
    program = CASE + "F(a, b = 7) ≐ a\n"
    program += "repeat 3 times\n    input y\n    assert y > 0\n    print y without newline"
    (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
    pseudo_main("render", "p.pseudo", "-o", f"p.{ending}")
    page = (tmp_path / f"p.{ending}").read_text(encoding="utf-8")
    assert all(word in page for word in ("case", "times", "input", "assert", "without newline", "7"))
    assert "#-" not in page


def test_a_priority_queue_is_traced_in_leaving_order(pseudo_main, tmp_path):
    program = 'Q ← new heap\nInsert(Q, "a", 2)\nInsert(Q, "b", 3)\nDecrease-Key(Q, "b", 1)'
    (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
    *_, before, after = pseudo_main("trace", "p.pseudo").stdout.splitlines()
    assert 'Q = ["a", "b"]' in before
    assert 'Q = ["b", "a"]' in after


def test_a_prompt_refuses_keys_that_show_only_after_the_items_went_in(pseudo_main, monkeypatch):
    program = "d ← [5, 1]\nQ ← new heap\nInsert(Q, 1)\nInsert(Q, 2)\nDecrease-Key(Q, 2, d[2])\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(program))
    assert "what key" in pseudo_main("repl").stderr


def test_braces_are_typeset(pseudo_main, tmp_path):
    (tmp_path / "p.pseudo").write_text("S ← {1: 2}\nprint {x ∈ S : x > 0}", encoding="utf-8")
    page = pseudo_main("render", "p.pseudo", "--to", "latex").stdout
    assert r"\{1 : 2\}" in page
    assert r"\{x \in S : x > 0\}" in page
