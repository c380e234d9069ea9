"""Saved sweeps."""

import json
import math
import random
import shutil
from pathlib import Path

import pytest

import pseudo
from pseudo.folders import ALGORITHMS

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


def test_a_figure_opens_wherever_pseudo_was_installed(tmp_path, pseudo_main):
    words = "figure", "example-6.4", "--save", "a.sweep"
    drawn = pseudo_main(*words).stdout
    text = (path := tmp_path / "a.sweep").read_text()
    folder = json.dumps(str(ALGORITHMS))[1:-1]
    assert folder in text
    path.write_text(text.replace(folder, "elsewhere/pseudo/algorithms"))
    done = pseudo_main(*words)
    assert (done.stdout, done.stderr) == (drawn, "2 runs had been saved, and were not run again.\n")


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
        pytest.param(b"[" * 100_000, "not a saved sweep", id="brackets"),
        (b'{"format":"pseudo sweep","version":2}\n', "later release"),
    ],
)
def test_another_file_is_left_alone(tmp_path, content, message):
    (path := tmp_path / "other").write_bytes(content)
    with pytest.raises(pseudo.PseudoError, match=message):
        sweep(path)
    assert path.read_bytes() == content


VECTOR = '[1,"AAAAAAAAIkAAAAAAAAAiQA=="]'  # This is [9, 9], which no run gives.
OUTCOME = f"[9.0,{VECTOR}]"
SENSELESS = [
    *(f'{{"first":{first},"runs":[{OUTCOME}]}}' for first in ("-5", "-1", "1.5", "true", '"0"', "null")),
    *(f'{{"first":{first},"runs":[{OUTCOME}]}}' for first in ("NaN", "1e999", "9" * 30, "9" * 5000)),
    *(f'{{"first":0,"runs":{runs}}}' for runs in ("7", '"99"', '{"9":9}', "[9]", '["99"]', "[null]", "[[]]")),
    *(f'{{"first":0,"runs":[[{u},{VECTOR}]]}}' for u in ('"9"', "true", "null", "9" * 400, VECTOR)),
    *(
        f'{{"first":0,"runs":[[9.0{rest}]]}}'
        for rest in ("", ",9.0", f",{VECTOR},9.0", ",[]", ",[1]", ",[1,9]", ',[1,"AAAA"]', ',[1,"!!"]')
    ),
    *(
        f'{{"first":0,"runs":[[9.0,{VECTOR.replace("1", first, 1)}]]}}'
        for first in ("-5", "1.5", '"1"', "1000000000000")
    ),
    *(
        f'{{"first":0,"runs":[{{"place":{place},"message":{message}}}]}}'
        for place, message in (("[]", '""'), ("5", '""'), ('"a"', "5"), ('"a"', r'"\ud800"'))
    ),
    f'{{"first":0,"runs":[{OUTCOME},7]}}',
    "[" * 100_000,
    '{"first":0,"runs":' + "[" * 100_000 + "]" * 100_000 + "}",
    "null",
    "\0\xff\xfe",
]


@pytest.mark.parametrize("line", SENSELESS, ids=range(len(SENSELESS)))
def test_a_senseless_line_is_passed_over(tmp_path, line):
    whole = sweep(path := tmp_path / "a.sweep").json()
    header, *pieces = path.read_bytes().splitlines(keepends=True)
    for kept, resumed in (([], 0), (pieces, 8)):
        path.write_bytes(b"".join([header, line.encode("latin-1"), b"\n", *kept]))
        swept = sweep(path)
        assert (swept.resumed, swept.json()) == (resumed, whole)


@pytest.mark.parametrize("outcome", [OUTCOME, '{"place":"a","message":"b"}'])
@pytest.mark.parametrize("place", [1, 99])
def test_lines_that_disagree_are_both_passed_over(tmp_path, outcome, place):
    whole = sweep(path := tmp_path / "a.sweep").json()
    lines = path.read_text().splitlines()
    lines.insert(place, f'{{"first":7,"runs":[{outcome}]}}')
    path.write_text("\n".join(lines))
    for _ in range(2):
        swept = sweep(path)
        assert swept.json() == whole
        assert 0 < swept.resumed < 8


def test_lines_that_agree_may_overlap(tmp_path):
    """Two sweeps at once write each run twice."""
    whole = sweep(path := tmp_path / "a.sweep").json()
    header, *pieces = path.read_text().splitlines(keepends=True)
    path.write_text("".join([header, *pieces, *pieces]))
    assert ((swept := sweep(path)).resumed, swept.json()) == (8, whole)


@pytest.mark.parametrize(
    "value",
    ["∞ − ∞", "1 < 2", "zeros(0…2)", "zeros(k…4)", "T", "if random() < 0.5 then 1 else [2, 3]"],
)
def test_every_kind_of_measure_is_resumed(tmp_path, value):
    text = f"parameter p ← 0.0\nT[random(5, 6)] ← 1\nk ← random(length[T], 3)\nu ← {value}\nreturn u"
    first, again = (sweep(tmp_path / "a.sweep", text, measure="u") for _ in range(2))
    assert (again.resumed, again.faults, again.json()) == (8, [], first.json())


def test_vectors_numbered_far_apart_are_refused(tmp_path):
    text = "parameter p ← 0.0\nk ← random(1, 3)\nu ← zeros(k…k)\nreturn u"
    sweep(path := tmp_path / "a.sweep", text, measure="u", runs=1)
    path.write_text(path.read_text() + '{"first":2,"runs":[[[1000000000000,"AAAAAAAAIkA="]]]}\n')
    with pytest.raises(pseudo.PseudoError, match="number u too differently"):
        sweep(path, text, measure="u")


@pytest.mark.parametrize("key", ["version", "files", "measures", "settings", "seed", "time_limit"])
@pytest.mark.parametrize("value", [-5, True, "x", [[5]], {"a": 1}, math.nan, "missing"])
def test_a_damaged_header_is_refused(tmp_path, key, value):
    sweep(path := tmp_path / "a.sweep")
    header, _, rest = path.read_text().partition("\n")
    damaged = {name: each for name, each in (json.loads(header) | {key: value}).items() if each != "missing"}
    path.write_text(content := f"{json.dumps(damaged)}\n{rest}")
    with pytest.raises(pseudo.PseudoError, match="cannot resume"):
        sweep(path)
    assert path.read_text() == content


def test_a_damaged_file_in_the_cache_is_started_afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("PSEUDO_CACHE", str(tmp_path))

    def interrupt(done, total):
        if done >= 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(None, progress=interrupt)
    (path,) = tmp_path.rglob("*.sweep")
    path.write_bytes(b"[" * 100_000 + path.read_bytes())
    swept = sweep(None)
    assert (swept.resumed, swept.json()) == (0, sweep(tmp_path / "kept").json())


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


def test_an_environment_that_changed_inside_is_refused(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")

    class Payer(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Discrete(2)

        def __init__(self, pay):
            self.pay = pay

        def reset(self, *, seed=None, options=None):
            return 0, {}

        def step(self, action):
            return 1, self.pay(), True, False, {}

    def paid(name, pay):
        return pseudo.sweep(
            "sarsa", {"env": gymnasium.Wrapper(Payer(pay)), "episodes": 1}, runs=2, save=tmp_path / name
        )

    assert [paid("fixed", lambda: 1).resumed for _ in range(2)] == [0, 2]
    with pytest.raises(pseudo.PseudoError, match="Python object has changed"):
        paid("fixed", lambda: 2)
    unseeded = random.Random(0).random
    assert [paid("unseeded", unseeded).resumed for _ in range(2)] == [0, 2]
