"""Running a submission is safe: it calls its own procedures, reads its own folder, and ends in time."""

import os
import signal
import sys
import threading
from decimal import Decimal

import pytest

import pseudo
from pseudo.engines import running
from pseudo.runtime.display import written
from tests.cases import source

DOUBLING = "A ← [1]\nfor i ← 1 to 60 do A ← [A, A]\n"
ENDLESS = "procedure Spin()\n    while true do x ← 1\n"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="It makes pipes and links.")


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("", "Max(1, 2)"),
        ("", "Insertion-Sort([2, 1])"),
        ("use insertion_sort", "Insertion-Sort([2, 1])"),
        ("use random_walk", "random_walk(5)"),
        ("Root ← sqrt", "Root(4)"),
        ("Double ← 2", "Double(21)"),
    ],
)
def test_a_call_names_only_the_files_own_procedures(text, call):
    with pytest.raises(pseudo.PseudoError, match=f"has no procedure named {call.partition('(')[0]}"):
        pseudo.run(source(text), call=call)


def test_a_variable_cannot_stand_in_for_the_procedure():
    with pytest.raises(pseudo.PseudoError, match="would not call the procedure Root"):
        pseudo.run(source("function Root(x)\n    return 0\nRoot ← sqrt"), call="Root(4)")


def test_a_procedure_may_have_a_built_ins_name_and_use_others_in_its_arguments():
    program = source("use euclid\nfunction Max(a, b)\n    return a − b")
    assert pseudo.run(program, call="max(abs(−9), Euclid(4, 6))")["result"] == 7


@needs_posix
def test_use_follows_a_link_only_within_its_folder(tmp_path):
    (folder := tmp_path / "ada").mkdir()
    (folder / "main.pseudo").write_text("use part\nx ← Answer()\n", encoding="utf-8")
    for home in (tmp_path, folder):
        (home / "solution.pseudo").write_text("Answer() ≐ 42\n", encoding="utf-8")
    (folder / "part.pseudo").symlink_to("solution.pseudo")
    (tmp_path / "alias").symlink_to(folder)
    assert pseudo.run(folder / "main.pseudo")["x"] == pseudo.run(tmp_path / "alias/main.pseudo")["x"] == 42
    (folder / "part.pseudo").unlink()
    (folder / "part.pseudo").symlink_to("../solution.pseudo")
    with pytest.raises(pseudo.PseudoError, match="link to a file in another folder"):
        pseudo.run(folder / "main.pseudo")


@needs_posix
@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{name} pipe.pseudo"
            for name in ("run", "fmt", "transpile", "show", "trace", "render --to html", "sweep")
        ),
        *("run pipe", "run user", "check .", "fmt .", "run td0 env=pipe.pseudo"),
    ],
)
def test_a_pipe_named_as_a_program_is_refused(command, pseudo_command, tmp_path):
    os.mkfifo(tmp_path / "pipe.pseudo")
    (tmp_path / "user.pseudo").write_text("use pipe\n", encoding="utf-8")
    done = pseudo_command(*command.split(), timeout=60)
    assert done.returncode == 1 and "is a pipe or a device" in done.stderr


@needs_posix
def test_a_pipe_that_is_asked_for_by_name_is_read(pseudo_command):
    assert pseudo_command("run", "/dev/stdin", input="print 6 * 7\n").stdout == "42\n"


@pytest.mark.parametrize("number", [3**20_000, -(7**30_000), 1 << 70_000], ids=["odd", "negative", "even"])
def test_a_long_number_is_written_exactly(number):
    assert written(number) == str(Decimal(number))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("print 1 << 19000000", []),
        ("return 1 << 19000000", []),
        ("return 1 << 19000000", ["--json"]),
        (DOUBLING, []),
        (DOUBLING, ["--json"]),
        (DOUBLING + "print A", []),
        (DOUBLING + "error A", []),
    ],
)
def test_the_time_limit_covers_writing_values_out(text, options, pseudo_command, tmp_path):
    (tmp_path / "vast.pseudo").write_text(text, encoding="utf-8")
    done = pseudo_command("run", "vast.pseudo", "--time-limit", 0.05, *options, timeout=60)
    assert done.returncode == 1 and "its time limit of 0.05 s" in done.stderr


@pytest.mark.parametrize("pair", ["[A, A]", "(A, A)"])
def test_a_value_with_shared_parts_is_handed_back_shared(pair):
    text = f"function Grow()\n    A ← [1]\n    for i ← 1 to 60 do A ← {pair}\n    return A"
    result = pseudo.run(source(text), call="Grow()", time_limit=1)
    for found in (result["result"], pseudo.load(source(text), time_limit=1).grow()):
        is_shared = found[0] is found[1]
        assert is_shared
    assert "…" in repr(result)
    with pytest.raises(pseudo.PseudoError, match="time limit"):
        result.text("result")


def test_a_message_shows_only_the_start_of_a_vast_value():
    with pytest.raises(pseudo.PseudoError) as caught:
        pseudo.run(source(DOUBLING + "print A[3]"), time_limit=30)
    assert "time limit" not in str(caught.value)


@pytest.fixture(params=["no timer", "a timer that never fires"])
def bare_platform(request, monkeypatch):
    """As under Pyodide."""

    def refuse(*_, **__):
        raise RuntimeError("this platform has none")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr("subprocess.Popen.__init__", refuse)
    monkeypatch.setattr(running, "_CLOCK", running._Clock())
    if request.param == "no timer":
        monkeypatch.delattr(signal, "setitimer", raising=False)
    else:
        monkeypatch.setattr(signal, "setitimer", lambda *_: (0, 0), raising=False)
        monkeypatch.setattr(running, "_IS_WEB_ASSEMBLY", True)


@pytest.mark.usefixtures("bare_platform")
@pytest.mark.parametrize("limit", [None, 60])
def test_a_run_needs_no_thread_or_timer(limit):
    text = "function Sum(n)\n    s ← 0\n    for i ← 1 to n do s ← s + i\n    return s\nreturn Sum(100)"
    assert list(pseudo.run(source(text), time_limit=limit).values()) == [5050]
    assert pseudo.load(source(text), time_limit=limit).sum(100) == 5050


@pytest.mark.usefixtures("bare_platform")
@pytest.mark.parametrize(
    "text",
    [
        ENDLESS + "Spin()",
        "F(n) ≐ if n = 0 then 1 else F(n − 1) + F(n − 1)\nprint F(90)",
        "print Σ_{i=1}^{10^12} i",
        "print 1 << 19000000",
        DOUBLING + "print A",
        DOUBLING + "B ← copy(A)",
        "procedure Spin()\n    global n\n    repeat n ← n + 1 until n < 0\nn ← 0\nSpin()",
    ],
)
def test_the_time_limit_needs_no_thread_or_timer(text):
    tracer = sys.gettrace()
    with pytest.raises(pseudo.PseudoError, match=r"time limit of 0\.05 s"):
        pseudo.run(source(text), time_limit=0.05, engine="python")
    with pytest.raises(pseudo.PseudoError, match=r"case\.pseudo:2:.* time limit"):
        pseudo.load(source(ENDLESS), time_limit=0.01, engine="python").spin()
    assert sys.gettrace() is tracer


@pytest.mark.usefixtures("bare_platform")
def test_handing_back_is_limited_with_no_thread_or_timer():
    result = pseudo.run(source(DOUBLING), time_limit=0.2)
    with pytest.raises(pseudo.PseudoError, match="handed back"):
        result.text("A")


def test_a_long_chain_of_pairs_is_handed_back():
    chain = pseudo.run(source("A ← (nil, 0)\nfor i ← 1 to 30000 do A ← (A, i)\nreturn A"))["A"]
    last_two = chain[1], chain[0][1]
    assert last_two == (30000, 29999)


@pytest.mark.parametrize(("size", "ending"), [(1000, "return d"), (1000, "print d"), (50, "print d")])
def test_the_time_limit_covers_what_the_native_engine_sends(size, ending):
    growing = f"for i ← 1 to {size}\n    Append(b, a)\n    Append(c, b)\n    Append(d, c)\n"
    text = f"a ← zeros({size})\nb ← []\nc ← []\nd ← []\n{growing}{ending}"
    with pytest.raises(pseudo.PseudoError, match="time limit"):
        pseudo.run(source(text), engine="native", time_limit=0.1, output=len).text("d")


@pytest.mark.usefixtures("bare_platform")
def test_a_sweep_needs_no_thread_or_process():
    rows = pseudo.sweep(source("parameter n ← 1\nreturn 2n"), {"n": [1, 2]}, runs=2, workers=2, time_limit=60)
    assert [row.mean for row in rows] == [2, 4]
