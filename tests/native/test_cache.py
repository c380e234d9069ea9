"""Compiled programs are kept safely, and never mistaken for one another."""

import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import pseudo
from pseudo.engines.native import cache
from tests import cases

# It recurses both ways, since calls between procedures must survive being stored.
PROGRAM = """use helper
function Even-Steps(n)
    return if n = 0 then Base() else Odd-Steps(n - 1)
function Odd-Steps(n)
    return if n = 0 then 0 else 1 + Even-Steps(n - 1)
print Even-Steps(10)
"""


@pytest.fixture
def run(pseudo_command, tmp_path):
    (tmp_path / "main.pseudo").write_text(PROGRAM, encoding="utf-8")
    (tmp_path / "helper.pseudo").write_text("Base() ≐ 100\n", encoding="utf-8")

    def run(folder=tmp_path / "cache"):
        done = pseudo_command("run", "main.pseudo", "--engine", "native", env={"PSEUDO_CACHE": str(folder)})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def compiled_files(tmp_path):
    return {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.nb[ci]")}


def test_an_entry_is_shared_reused_mended_and_replaced(run, tmp_path):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: run(), range(2))) == ["105\n"] * 2
    written = compiled_files(tmp_path)
    assert written and run() == "105\n" and compiled_files(tmp_path) == written
    if sys.platform != "win32":
        assert stat.S_IMODE((tmp_path / "cache").stat().st_mode) == 0o700
    for path in written:  # As a writer that was killed might leave them.
        path.write_bytes(path.read_bytes()[:40])
    assert run() == "105\n"
    (tmp_path / "helper.pseudo").write_text("Base() ≐ 200\n", encoding="utf-8")
    assert run() == "205\n"


def test_it_runs_with_nowhere_to_write(run, tmp_path):
    assert run(tmp_path / "main.pseudo" / "cache") == "105\n"


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_folder_that_others_can_write_to_is_not_used(tmp_path, monkeypatch):
    os.chmod(tmp_path, 0o777)
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path))
    assert cases.run("print 1234 + 1", engine="native") == "1235"
    assert not list(tmp_path.iterdir())


def test_the_oldest_entries_make_way(tmp_path, monkeypatch):
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "MOST_PROGRAMS", 2)
    for number in range(4):
        assert cases.run(f"print {number} + 4321", engine="native") == str(number + 4321)
    assert len(list((tmp_path / "cache" / "native").iterdir())) == 2


def test_the_values_of_inputs_do_not_change_the_code():
    script = pseudo.Script("td_lambda")
    names = {script.compile(inputs)[0].native.entry.name for inputs in ({}, {"alpha": 0.5, "episodes": 3})}
    assert len(names) == 1
