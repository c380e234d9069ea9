import pytest
from rich.cells import cell_len

import pseudo
from pseudo.cli.side_by_side import show


@pytest.fixture
def shown(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(program):
        show(pseudo.Script(pseudo.Source(program, "p.pseudo")))
        return [line for line in capsys.readouterr().out.splitlines() if "│" in line]

    return run


def python_by_line(lines):
    found, number = {}, 0
    for margin, _, python in (line.split("│") for line in lines[1:]):
        number = int(margin) if margin.strip() else number
        found.setdefault(number, []).extend([python.strip()] if python.strip() else [])
    return found


def test_each_line_stands_beside_its_python(shown):
    program = "procedure P(n)\n  repeat\n    if n > 5\n      n ← 5\n    else\n      n ← n − 1\n"
    beside = python_by_line(shown(program + "  until n < 0\nP(9)"))
    assert beside[1][0].startswith("def p(n")
    assert [beside[number] for number in (2, 3, 4, 5, 7)] == [
        ["while True:"],
        ["if n > 5:"],
        ["n = 5"],
        ["else:"],
        ["if n < 0:", "break"],
    ]


def test_a_second_form_follows_the_listing(shown):
    lines = shown("function First(A)\n    return A[1]\nprint First([1]), First(zeros(0…1))")
    assert [line.split("│")[0].strip() for line in lines].count("2") == 2
    assert any("For other kinds of arguments" in line for line in lines)


def test_columns_line_up_in_any_script(shown):
    lines = shown(f'总和 ← 1  △ {"很长的注释" * 9}\nv̂ ← 2\nαβ ← 总和 + v̂\nprint αβ, "[red]\x1b[2J"')
    assert max(map(cell_len, lines)) <= 80
    assert len({cell_len(line[: line.rindex("│")]) for line in lines}) == 1
    assert "[red]" in "".join(lines)
    assert "\x1b" not in "".join(lines)
