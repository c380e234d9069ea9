"""`--save`, and `NAME=@file` on each command."""

import json
import subprocess
import sys

import numpy as np
import pytest

from pseudo.api.data_files.references import split

LEARNER = "Q ← zeros(0…1, 0…1)\nQ[1, 0] ← 2.5\npolicy ← filled(1, 0…1)\nθ ← [7]\nreturn Q, policy, θ"
USER = "parameter initial ← [[0.0]]\nQ ← initial\nx ← Q[1, 0]\nreturn x"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.fixture
def command(pseudo_main, write):
    """`run.json` is saved already, and `echo` returns its input `x`."""
    write("echo.pseudo", "return x")
    write("user.pseudo", USER)
    assert pseudo_main("run", write("learner.pseudo", LEARNER), "--save", "run.json").returncode == 0
    return pseudo_main


@pytest.mark.parametrize(
    ("program", "given", "shown"),
    [
        ("return x[1, 0]", "x=@run.json:Q", "2.5"),
        ("return x", "x=@run.json:theta", "[7]"),
        ("return policy[0]", "policy=@run.json", "1"),
        ('parameter target ← "uniform"\nreturn target', "target=@run.json", "[1, 1]"),
        (USER, "initial=@run.json", "2.5"),
        ("θ, Q ← initial, 0\nreturn θ", "initial=@run.json", "[7]"),
        ("return x", 'x="@run.json"', '"@run.json"'),
    ],
)
def test_a_result_is_named_or_picked(command, write, program, given, shown):
    assert command("run", write("a.pseudo", program), given).stdout.endswith(f" = {shown}\n")


def test_an_estimate_of_another_kind_is_not_picked(command, write):
    done = command("run", write("a.pseudo", "V ← initial\nreturn V"), "initial=@run.json")
    assert "It holds Q, policy, θ." in done.stderr


@pytest.mark.parametrize(
    ("given", "content", "message"),
    [
        ("@run.json", None, "as in x=@run.json:Q"),
        ("@run.json:polcy", None, "did you mean policy?"),
        ("@", None, "needs a file's name"),
        ("@lost.json:Q", None, "there is no file lost.json\n"),
        ("@.", None, "not an ordinary file"),
        ("@a.dat", "1", "what kind of file"),
        ("@a.json", "[1,\n 2", "line 2, column 3"),
        ("@a.json", "[" * 100_000, "nested more than"),
        ("@a.json", '{"x": [1], "y": [2]}', "x=@a.json:. for the whole"),
        ("@a.json:Q", "[1]", "no named parts"),
        ("@a.json", '{"format":"pseudo results","version":2}', "later release"),
        ("@a.json", '{"format":"pseudo sweep","version":1}\n{}', "is a saved sweep"),
        ("@a.npy", "[1]", "cannot read a.npy"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_wrong_file_gets_a_clear_message(command, write, given, content, message):
    if content:
        write(given[1:].partition(":")[0], content)
    done = command("run", "echo", f"x={given}")
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"C:\runs\a.json", (r"C:\runs\a.json", "")),
        ("C:/runs/a.json:Q", ("C:/runs/a.json", "Q")),
        ("a.json：Q", ("a.json", "Q")),
    ],
)
def test_a_drive_is_no_file(text, parts):
    assert split(text) == parts


@pytest.mark.skipif(sys.platform == "win32", reason="a name cannot have a colon")
def test_a_files_own_colon_picks_nothing(command, write):
    assert command("run", "echo", "x=@" + write("at 12:30.json", "[4]")).stdout == "x = [4]\n"


@pytest.mark.parametrize(
    ("content", "part", "shown"),
    [
        ('\ufeff[1, 2.5, "-Infinity"]', "", "[1, 2.5, -∞]"),
        ('["NaN", "word"]', "", '["NaN", "word"]'),
        ('{"a": 1, "b": null}', "", '{"a": 1, "b": nil}'),
        ('{"x": [1]}', "", "[1]"),
        ('{"x": 1, "y": 2}', ":y", "2"),
        ('{"x": 1, "y": 2}', ":.", '{"x": 1, "y": 2}'),
    ],
)
def test_plain_json_is_read(command, write, content, part, shown):
    assert command("run", "echo", f"x=@{write('a.json', content)}{part}").stdout == f"x = {shown}\n"


def test_what_json_wrote_is_read_and_numbered_from_1(command, write):
    write("out.json", command("run", "learner", "--json").stdout)
    program = write("a.pseudo", "Q ← initial\nreturn Q[2, 1]")
    assert command("run", program, "initial=@out.json").stdout == "Q[2, 1] = 2.5\n"


def test_a_numpy_file_is_read_but_never_unpickled(command, tmp_path):
    np.save(tmp_path / "a.npy", np.array([[1, 2], [3, 4]], dtype=">i2").T)
    assert json.loads(command("run", "echo", "x=@a.npy", "--json").stdout) == {"x": [[1, 3], [2, 4]]}
    for array, message in (([{}], "allow_pickle"), ([1j], "complex"), (np.zeros((10**9, 0)), "damaged")):
        np.save(tmp_path / "a.npy", np.array(array))
        assert message in command("run", "echo", "x=@a.npy").stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("notes.txt", "would be lost"),
        ("a.npy", "a.json"),
        ("no/a.json", "folder"),
        ("echo.pseudo", "as JSON"),
    ],
)
def test_a_wrong_place_to_save_is_refused_before_the_run(command, write, tmp_path, name, message):
    write("notes.txt", "mine")
    done = command("run", write("a.pseudo", "print 1"), "--save", name)
    assert (done.returncode, done.stdout, (tmp_path / "notes.txt").read_text()) == (1, "", "mine")
    assert message in done.stderr


def test_a_run_may_save_over_the_file_that_it_starts_from(command, write):
    program = write("a.pseudo", "Q[1, 0] ← 2Q[1, 0]\nreturn Q")
    for _ in range(2):
        command("run", program, "Q=@run.json", "--save", "run.json")
    assert command("run", "user", "initial=@run.json").stdout == "x = 10\n"


def test_a_file_with_no_main_program_saves_only_a_call(command, write):
    program = write("a.pseudo", "function F(n)\n    return 2n")
    assert "nothing was run" in command("run", program, "--save", "f.json").stderr
    command("run", program, "--call", "F(4)", "--save", "f.json")
    assert command("run", "echo", "x=@f.json:result").stdout == "x = 8\n"


def test_trace_and_step_take_it(command, pseudo_command):
    assert "2.5" in command("trace", "user", "initial=@run.json").stdout
    assert "x = 2.5" in pseudo_command("step", "user", "initial=@run.json", input="continue\n").stdout


@pytest.mark.parametrize(
    ("made", "use"),
    [
        ("x ← zeros(0…1, 3…4)\nx[1, 3] ← ∞", "x[1, 3], x"),
        ('x ← new table\nx[1, "a"] ← zeros(0…1)', 'x[1, "a"][0], x'),
        ("x ← {2, 1}", "1 ∈ x, x"),
        ('x ← [1, "a", zeros(0…1), (1, {2})]', "x[3][0], x"),
        ("x ← new table", "length[x]"),
    ],
)
def test_an_exported_module_has_the_data_as_its_default(command, write, tmp_path, made, use):
    command("run", write("a.pseudo", f"{made}\nreturn x"), "--save", "x.json")
    program = write("b.pseudo", f"print {use}")
    ran = command("run", program, "x=@x.json")
    assert command("transpile", program, "x=@x.json", "-o", "b.py").stderr == ran.stderr == ""
    (tmp_path / "x.json").unlink()
    assert subprocess.check_output([sys.executable, tmp_path / "b.py"], encoding="utf-8") == ran.stdout


def test_a_sweep_names_its_files_and_notices_a_change(command, write):
    def save(name, text):
        command("run", write("learner.pseudo", text), "--save", name)

    save("other.json", LEARNER.replace("2.5", "4"))
    words = "sweep", "user", "initial=@run.json,@other.json", "--save", "a.sweep"
    rows = [line.split()[:2] for line in command(*words).stdout.splitlines()[1:3]]
    assert rows == [["@run.json:Q", "2.5"], ["@other.json:Q", "4"]]
    save("run.json", LEARNER)
    assert "2 runs had been saved" in command(*words).stderr
    save("run.json", LEARNER.replace("zeros(0…1,", "zeros(1…2,"))
    assert "The data has changed: @run.json:Q." in command(*words).stderr


def test_a_figure_takes_the_inputs_that_it_does_not_set(command, write):
    done = command("figure", "4.1", f"gamma=@{write('a.json', '0.0')}", "--csv", "-")
    assert {line.split(",")[2] for line in done.stdout.splitlines()[1:]} == {"0.0", "-1.0"}
    assert "this figure sets α itself" in command("figure", "12.6", "alpha=0.1").stderr
