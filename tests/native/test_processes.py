"""No compiler outlasts the run that started it, and `auto` needs neither processes nor threads."""

import os
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

import pseudo
from pseudo.engines.native import compiler
from tests import cases

SPIN = """
parameter n ← 10^15
function Spin(n)
    x ← 0
    for i ← 1 to n
        x ← (x + i) mod 7919
        if i mod 1000 = 0 then print x
    return 1 / (x - x + 1)
x ← Spin(n)
"""


@pytest.fixture
def compilers(tmp_path, monkeypatch):
    """The processes that are started, with nothing cached and no wait."""
    started, usual = [], subprocess.Popen
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path))
    monkeypatch.setattr("pseudo.api.engine_choice.PATIENCE", 0)
    monkeypatch.setattr("pseudo.engines.native.cache._loaded", {})
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(usual(*a, **k)) or started[-1])
    return started


def by_run(program, n, **options):
    return pseudo.Script(cases.source(program)).run({"n": n}, **options)


def by_load(program, n, **options):
    return pseudo.load(cases.source(program), **options).spin(n)


@pytest.mark.parametrize("route", [by_run, by_load])
@pytest.mark.parametrize("ending", ["its end", "a fault", "Ctrl-C", "the time limit"])
def test_the_compiler_has_gone_when_the_run_is_over(route, ending, compilers):
    def output(_):
        while not compilers:
            time.sleep(0.01)
        if ending == "Ctrl-C":
            raise KeyboardInterrupt
        if ending == "the time limit":
            threading.Event().wait(60)

    program = SPIN.replace("x - x + 1", "x - x") if ending == "a fault" else SPIN
    if ending == "its end":
        route(program, 1000, output=output)
    else:
        with pytest.raises(KeyboardInterrupt if ending == "Ctrl-C" else pseudo.PseudoError):
            route(program, 1000, output=output, time_limit=1.5 if ending == "the time limit" else None)
    assert [process.returncode is not None for process in compilers] == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the compiler through /proc")
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_the_compiler_ends_with_a_command_that_is_killed(how, tmp_path):
    # This program takes many seconds to compile, so a compiler that was left alone would not finish.
    lines = "".join(
        f"    if x mod {k + 2} = 1 then A[1 + x mod 9] ← A[1 + {k} mod 9] + x\n" for k in range(400)
    )
    (tmp_path / "spin.pseudo").write_text(
        f"x ← 0\nA ← zeros(9)\nloop\n    x ← x + 1\n{lines}", encoding="utf-8"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "pseudo", "run", "spin.pseudo"],
        cwd=tmp_path,
        env=os.environ | {"PSEUDO_CACHE": str(tmp_path / "cache")},
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            child = os.pidfd_open(first_child(command))
            time.sleep(0.5)
        finally:
            command.send_signal(how)
    has_ended = bool(select.select([child], [], [], 5)[0])
    if not has_ended:
        signal.pidfd_send_signal(child, signal.SIGKILL)
    os.close(child)
    assert has_ended


def first_child(process):
    for _ in range(1200):
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                if f"\nPPid:\t{process.pid}\n" in status.read_text():
                    return int(status.parent.name)
        time.sleep(0.05)
    raise AssertionError("no compiler was started")


def test_short_calls_that_add_up_move_with_no_other_process(compilers, monkeypatch):
    monkeypatch.setattr("pseudo.api.engine_choice.PATIENCE", 60)
    monkeypatch.setattr("pseudo.api.promotion.PATIENCE_FOR_COMPILING", 0.4)
    script = pseudo.Script(cases.source(SPIN))
    engines = (script.run({"n": 300_000}, output=lambda _: None).engine for _ in range(500))
    assert "native" in engines and not compilers


def refuse(error):
    def start(*_, **__):
        raise error

    return start


def test_with_no_processes_a_long_run_compiles_in_place(compilers, monkeypatch):
    monkeypatch.setattr(compiler.subprocess, "Popen", refuse(OSError("no processes here")))
    monkeypatch.setattr("pseudo.api.promotion.PATIENCE_FOR_COMPILING", 0)
    result = by_run(SPIN, 10**8, output=lambda _: None)
    assert (result.engine, result["x"]) == ("native", 1)


def test_with_no_threads_every_run_stays_in_python():
    code = """
import threading
def start(_): raise RuntimeError("can't start new thread")
threading.Thread.start = start
import pseudo
from pseudo.api import promotion
from pseudo.engines import metering
metering.LONG_RUN = 100
promotion.PATIENCE = promotion.PATIENCE_FOR_COMPILING = 0
for term in ("i", "[0.5] · [2.0i]"):
    text = pseudo.Source(f"function F(n)\\n    return Σ_{{i=1}}^{{n}} ({term})\\ns ← F(100000)")
    script, library = pseudo.Script(text), pseudo.load(text)
    for _ in range(2):
        print(script.run().engine, int(script.run()["s"]), int(library.f(100000)))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert (done.stderr, done.stdout.splitlines()) == ("", ["python 5000050000 5000050000" for _ in range(4)])
