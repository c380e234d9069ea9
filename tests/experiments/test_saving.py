"""Saved sweeps."""

import math
import random
import shutil
from pathlib import Path

import pytest

import pseudo

TEXT = """parameter p ← 0.0
u ← random()
if u < p
   then error "too small"
return u
"""
OPTIONS = {"measure": ["u", "[u, ∞]"], "runs": 4, "engine": "python", "workers": 1}


def sweep(path, text=TEXT, inputs=None, **options):
    program = pseudo.Source(text, "draw.pseudo")
    return pseudo.sweep(program, inputs or {"p": [0, 0.5]}, save=path, **OPTIONS | options)


def test_version_1_opens(tmp_path):
    swept = sweep(shutil.copy(Path(__file__).with_name("version_1.sweep"), tmp_path))
    assert (swept.resumed, swept.engines) == (8, [])
    assert list(swept[0].values) == [random.Random(seed).random() for seed in range(4)]
    assert list(swept[1].mean) == [pytest.approx(swept[0].mean), math.inf]
    assert [(fault.runs, fault.seed, "too small" in fault.message) for fault in swept.faults] == [
        (2, 1, True)
    ]


def test_a_file_cut_at_any_byte_resumes(tmp_path):
    whole = sweep(path := tmp_path / "a.sweep").json()
    data, resumed = path.read_bytes(), set()
    ends = [place + shift for place, byte in enumerate(data) if byte == 10 for shift in (0, 1)]
    for length in [*range(0, len(data), 23), *ends]:
        path.write_bytes(data[:length])
        resumed.add((swept := sweep(path)).resumed)
        assert swept.json() == whole
        assert sweep(path).resumed == 8
    assert {0, 1, 8} <= resumed


def test_more_runs_add_to_those_saved(tmp_path):
    sweep(path := tmp_path / "a.sweep")
    more, fewer = sweep(path, runs=7), sweep(path, runs=2)
    assert (more.resumed, more.json()) == (8, sweep(None, runs=7).json())
    assert (fewer.resumed, fewer.json()) == (4, sweep(None, runs=2).json())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": TEXT.replace("<", "≤")}, "program has changed: draw.pseudo"),
        ({"inputs": {"p": [0, 0.6]}}, "inputs have changed"),
        ({"seed": 1}, "seed was 0"),
        ({"measure": "2u"}, "measure was u"),
    ],
)
def test_a_changed_sweep_is_refused(tmp_path, change, message):
    sweep(path := tmp_path / "a.sweep")
    before = path.read_bytes()
    with pytest.raises(pseudo.PseudoError, match=message):
        sweep(path, **change)
    assert path.read_bytes() == before


def test_a_changed_used_file_is_refused(tmp_path):
    (tmp_path / "main.pseudo").write_text("use helper\nreturn F(1)", encoding="utf-8")
    (helper := tmp_path / "helper.pseudo").write_text("F(x) ≐ x", encoding="utf-8")
    pseudo.sweep(tmp_path / "main.pseudo", save=tmp_path / "a.sweep")
    helper.write_text("F(x) ≐ 2x", encoding="utf-8")
    with pytest.raises(pseudo.PseudoError, match=r"changed: helper\.pseudo"):
        pseudo.sweep(tmp_path / "main.pseudo", save=tmp_path / "a.sweep")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"my notes", "not a saved sweep"),
        (b"\xff\xfe\x00", "not a saved sweep"),
        (b'{"format":"pseudo sweep","version":2}\n', "later release"),
    ],
)
def test_another_file_is_left_alone(tmp_path, content, message):
    (path := tmp_path / "other").write_bytes(content)
    with pytest.raises(pseudo.PseudoError, match=message):
        sweep(path)
    assert path.read_bytes() == content


def test_an_interrupted_sweep_resumes_unasked(tmp_path, monkeypatch):
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path))
    reached = []

    def interrupt(done, total):
        if done >= 2:
            reached.append(done)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(None, runs=500, progress=interrupt)
    resumed, afresh = sweep(None, runs=500), sweep(None, runs=500)
    assert (resumed.resumed, afresh.resumed) == (reached[0], 0)
    assert resumed.json() == afresh.json()
    assert not list(tmp_path.rglob("*.sweep"))


def test_a_changed_gymnasium_environment_is_refused(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")

    def lake(is_slippery):
        inputs = {"env": gymnasium.make("FrozenLake-v1", is_slippery=is_slippery), "episodes": 1}
        return pseudo.sweep("sarsa", inputs, runs=1, save=tmp_path / "a.sweep")

    assert [lake(True).resumed, lake(True).resumed] == [0, 1]
    with pytest.raises(pseudo.PseudoError, match="inputs have changed"):
        lake(False)
