"""Terminals that are narrow, or that cannot show the notation."""

import io

import pytest

import pseudo
from pseudo.cli.console_signs import spelt
from pseudo.folders import ALGORITHMS
from tests.teaching.terminal import needs_terminal, spawn, type_in


def console(encoding):
    return io.TextIOWrapper(io.BytesIO(), encoding)


@pytest.fixture
def screen(tmp_path):
    def lines(program, command, *words, encoding="ascii", columns=80):
        (tmp_path / "p.pseudo").write_text(program, encoding="utf-8")
        env = {"PYTHONIOENCODING": encoding}
        child = spawn(command, *(words or ["p.pseudo"]), cwd=tmp_path, env=env, columns=columns)
        return child.read().splitlines()

    return lines


@pytest.mark.parametrize(
    ("text", "encoding", "shown"),
    [
        ("z ← γλz + ∇v̂(S′, w)", "ascii", r"z <- \gamma\lambda z + grad \hat{v}(S', w)"),
        ("for x∈A[1…n]", "ascii", "for x in A[1..n]"),
        ("A[1…n] ← é", "cp1252", "A[1…n] <- é"),
        ("α ← −1 △ 注", "gbk", "α ← -1 △ 注"),
    ],
)
def test_only_what_a_console_lacks_is_spelt_out(text, encoding, shown):
    assert spelt(text, console(encoding)) == shown


@pytest.mark.parametrize("name", ["td_lambda", "q_learning", "dijkstra", "euclid"])
def test_a_listing_copied_from_such_a_console_runs_the_same(name):
    text = spelt(next(ALGORITHMS.rglob(f"{name}.pseudo")).read_text(encoding="utf-8"), console("ascii"))
    assert text.isascii()
    ours, theirs = (pseudo.run(each, seed=1, engine="python") for each in (pseudo.Source(text), name))
    assert list(map(ours.text, ours)) == list(map(theirs.text, theirs))


@needs_terminal
def test_the_underline_stays_under_its_words(screen):
    _, quoted, underline, *_ = screen("α ← 1\nx ← α + 1 / 0", "run")
    assert quoted == r"  2 | x <- \alpha + 1 / 0"
    assert underline == "    |               ^^^^^"


@needs_terminal
def test_a_table_stays_in_line(screen):
    heading, rule, row = screen("α ← 1", "trace")
    assert set(rule) == set("- ")
    assert heading.index("Changes") == row.index(r"\alpha = 1")


@needs_terminal
def test_a_report_has_no_escapes(screen):
    text = "\n".join(screen("", "run", "q_learning", "episodes=20"))
    assert r"\alpha = 0.5" in text and "->" in text and "+---" in text
    assert "\\u" not in text


@needs_terminal
def test_a_message_breaks_between_words(screen):
    lines = screen("A ← [1]\nprint A[0]", "run", encoding="utf-8", columns=44)
    assert lines[-3:] == [
        "  fix: arrays start at 1; to start at 0,",
        "       write `let A[0…n] be a new array` or",
        "       `zeros(0…n)`",
    ]


@needs_terminal
def test_the_steppers_help_fits(tmp_path):
    child = spawn("step", "euclid", cwd=tmp_path, columns=60)
    type_in(child, "help\r", "step [N]", "Enter repeats")
    assert "Ctrl-C pauses" in " ".join(child.before.split())
    assert max(map(len, child.before.splitlines())) <= 60
    child.close()
