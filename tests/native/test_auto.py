"""`auto` moves long runs to the native engine, and nothing but the time shows it."""

import signal
import subprocess
import sys
import time

import pytest

import pseudo
from tests import cases

LONG = """
print "start", random(1, 1000000)
s ← 0
for i ← 1 to 1000000000
    do s ← (s + i) mod 1000003
       if i = 1000 or i = 900000000 then print i
print s
"""
ENDLESS = 'print "going"\nx ← 0\nwhile true\n    do x ← (x + 1) mod 7\n'


def python_says(code, folder):
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def test_a_short_run_imports_neither_numba_nor_numpy(tmp_path):
    code = "import pseudo, sys; pseudo.run('insertion_sort'); print({'numba', 'numpy'} & set(sys.modules))"
    assert python_says(code, tmp_path) == "set()\n"


def test_a_profiler_can_start_after_a_run_was_interrupted():
    code = """
import contextlib, sys
from pseudo.engines.running import Interrupter, Stop
with contextlib.suppress(Stop), Interrupter() as interrupter:
    interrupter.interrupt(Stop)
sys.setprofile(lambda *_: None)
print((lambda: "done")())
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=30).stdout.strip()
        == b"done"
    )


def test_packing_in_the_background_leaves_numba_alone(tmp_path):
    code = """
import pseudo, sys
compilation, values = pseudo.Script(pseudo.Source("return A")).compile({"A": list(range(1000))})
packed = compilation.native.pack(list(values.values()), may_compile=False)
print(list(packed.inputs[0]) == [1000, *range(1000)], "numba" in sys.modules)
"""
    assert python_says(code, tmp_path) == "True False\n"


def test_a_long_input_gets_a_message_if_numba_cannot_start(tmp_path):
    code = """
import pseudo, sys
sys.modules["numba"] = None
try:
    pseudo.run(pseudo.Source("return A"), {"A": list(range(1000))}, engine="native")
except pseudo.PseudoError as error:
    print(error.diagnostics[0].title)
"""
    assert "Numba could not start" in python_says(code, tmp_path)


def test_a_long_run_ends_up_native_and_prints_each_line_once():
    lines = []
    result = pseudo.run(cases.source(LONG), seed=3, output=lines.append)
    first = cases.run('print "start", random(1, 1000000)', seed=3)
    assert (result.engine, lines) == (
        "native",
        [first, "1000", "900000000", str(10**9 * (10**9 + 1) // 2 % 1000003)],
    )


def test_an_overflow_after_the_move_gives_the_exact_result():
    program = "parameter n ← 1\nx ← 1\nfor i ← 1 to n\n    x ← 3x\n    if i mod 20 = 0 then print i\nprint x"
    script = pseudo.Script(cases.source(program))
    script.run(engine="native", output=lambda _: None)
    promotion = script.compile()[0].promotion
    promotion.is_ready, promotion.last_run = True, 1.0
    lines = []
    assert script.run({"n": 60}, output=lines.append).engine == "python"
    assert lines == ["20", "40", "60", str(3**60)]


def test_a_program_that_native_cannot_take_stays_in_python(monkeypatch):
    monkeypatch.setattr("pseudo.api.engine_choice.PATIENCE", 0)
    result = pseudo.run(cases.source("for i ← 1 to 100000 do S ← str(i)\nreturn i"))
    assert (result.engine, result["i"]) == ("python", 100001)


def test_a_loaded_sort_that_moves_midway_sorts_the_callers_list(monkeypatch):
    monkeypatch.setattr("pseudo.api.engine_choice.PATIENCE", 0)
    numbers = list(range(60_000, 0, -1))
    pseudo.load("insertion_sort").insertion_sort(numbers)
    assert numbers == list(range(1, 60_001))


@pytest.mark.parametrize("engine", ["python", "native", "auto"])
def test_the_time_limit_names_the_loop(engine):
    with pytest.raises(pseudo.PseudoError, match=r"case\.pseudo:[34]:.*time limit"):
        cases.run(ENDLESS, engine=engine, time_limit=0.2)


def test_the_time_limit_stops_native_recursion():
    program = "function F(n)\n    if n < 2 then return 0\n    return F(n - 1) + F(n - 2)\nprint F(90)"
    with pytest.raises(pseudo.PseudoError, match="time limit"):
        cases.run(program, engine="native", time_limit=0.2)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("engine", ["python", "native"])
def test_ctrl_c_names_the_loop(engine, tmp_path):
    (tmp_path / "endless.pseudo").write_text(ENDLESS + '       if x = 3 then print ""\n', encoding="utf-8")
    command = [sys.executable, "-m", "pseudo", "run", "endless.pseudo", "--engine", engine]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "going\n"
        process.send_signal(signal.SIGINT)
        _, message = process.communicate(timeout=30)
    assert process.returncode == 130
    assert "endless.pseudo:" in message and "interrupted" in message and "Traceback" not in message


def test_the_time_limit_stops_a_loop_that_only_seems_bounded_by_an_array():
    program = "A ← [1]\ns ← 1\nfor i ← 1 to 10^17 do s ← if s < 0 then A[i] else 3s mod 1009\nprint s"
    with pytest.raises(pseudo.PseudoError, match="time limit"):
        cases.run(program, engine="native", time_limit=0.1)


def test_a_python_function_is_not_called_again_by_a_move():
    script, calls = pseudo.Script(cases.source("parameter f\nfor i ← 1 to 20 do x ← f(i)")), []
    inputs = {"f": lambda i: calls.append(i) or time.sleep(0.01) or i}
    script.compile(inputs)[0].promotion.is_ready = True
    script.run(inputs)
    assert calls == list(range(1, 21))


def test_a_run_may_start_within_the_output_of_a_native_one():
    inner, engines = pseudo.Script(cases.source("for i ← 1 to 2 do x ← i")), []
    promotion = inner.compile()[0].promotion
    promotion.is_ready, promotion.last_run = True, 1.0
    pseudo.run(cases.source("print 1"), engine="native", output=lambda _: engines.append(inner.run().engine))
    assert engines == ["python"]


def test_the_time_limit_still_holds_when_a_printing_run_moves():
    script = pseudo.Script(cases.source("loop\n    print 1"))
    script.compile()[0].native.load()
    for _ in range(5):
        promotion = script.compile()[0].promotion
        promotion.is_ready, promotion.last_run = True, 0
        with pytest.raises(pseudo.PseudoError, match="time limit"):
            script.run(time_limit=0.1, output=lambda _: None)
