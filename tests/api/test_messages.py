"""Faults at the boundary with Python are codes with arguments, worded only when they are shown."""

import pickle
import re

import numpy as np
import pytest

import pseudo
from pseudo.syntax.source_files import decode
from tests.cases import source

DOUBLE = "parameter n ← 2\nfunction Double(x)\n    return 2x\nreturn n"
FILL = "procedure Fill(A)\n    A[1] ← 0.5"
NOISY = "f(x) ≐ x · random()\nx ← 1.5\nreturn ∇f(x)"

FAULTS = {
    "inputs.unknown": lambda: pseudo.run(source(DOUBLE), {"m": 1}),
    "inputs.wrong-kind": lambda: pseudo.run(source(DOUBLE), {"n": "two"}),
    "inputs.foreign-type": lambda: pseudo.run(source(DOUBLE), {"n": object()}),
    "files.no-program": lambda: pseudo.run("no_such_program"),
    "files.no-file-to-use": lambda: pseudo.run(source("use no_such_file")),
    "files.wrong-encoding": lambda: decode("x ← 1 // 排序".encode("gbk")),
    "files.looks-like-utf-16": lambda: decode("x ← 1".encode("utf-16")),
    "api.no-engine": lambda: pseudo.run(source(DOUBLE), engine="quick"),
    "api.bad-seed": lambda: pseudo.run(source(DOUBLE), seed=-1),
    "api.no-procedure": lambda: pseudo.run(source(DOUBLE), call="Halve(2)"),
    "api.wrong-arguments": lambda: pseudo.load(source(DOUBLE)).double(1, 2),
    "api.array-cannot-hold": lambda: pseudo.load(source(FILL)).fill(np.array([1, 2])),
    "gymnasium.cannot-make": lambda: pseudo.run("q_learning", {"env": "gym:NoSuchWorld-v0"}),
    "gradients.draw": lambda: pseudo.run(source(NOISY)),
    "native.set-members": lambda: pseudo.run(source("x ← 1\nS ← {{x}}"), engine="native"),
}


def fault_of(action):
    with pytest.raises(pseudo.PseudoError) as caught:
        action()
    return caught.value.diagnostics[0]


def mended(text, edit):
    return text[: edit.span.start] + edit.text + text[edit.span.end :]


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_worded_in_the_language_of_whoever_shows_it(code, monkeypatch):
    found = pickle.loads(pickle.dumps(fault_of(FAULTS[code])))
    assert found.code == code
    english = found.title, found.fix
    monkeypatch.setenv("PSEUDO_LANG", "zh")
    for before, after in zip(english, (found.title, found.fix), strict=True):
        assert bool(re.search("[\u4e00-\u9fff]", after)) == bool(before)


def test_the_arguments_name_what_was_wrong():
    assert fault_of(FAULTS["inputs.unknown"]).arguments == {"file": "case.pseudo", "name": "m"}


def test_the_edit_mends_a_misspelt_call():
    found = fault_of(lambda: pseudo.run(source(DOUBLE), call="Duble(4)"))
    assert pseudo.run(source(DOUBLE), call=mended("Duble(4)", found.edit))["result"] == 8


def test_the_edit_mends_a_misspelt_use(tmp_path):
    """The nearest name of all is the file's own, which it cannot use."""
    (tmp_path / "doubling.pseudo").write_text(DOUBLE, encoding="utf-8")
    program, text = tmp_path / "dubling1.pseudo", "use dubling\nreturn Double(4)"
    program.write_text(text, encoding="utf-8")
    program.write_text(mended(text, fault_of(lambda: pseudo.run(program)).edit), encoding="utf-8")
    assert list(pseudo.run(program).values()) == [8]
