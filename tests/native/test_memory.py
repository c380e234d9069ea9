"""Compiled code frees what it allocates, and an update of the weights allocates nothing."""

import json
import os
import subprocess
import sys

import pytest

import pseudo
from tests import cases

COUNT = """
import contextlib, json, sys, pseudo
from numba.core.runtime import rtsys

def allocations(script, inputs):
    for again in range(2):
        before = rtsys.get_allocation_stats() if again else None
        with contextlib.suppress(pseudo.PseudoError):
            script.run(inputs, engine="native", seed=0)
    after = rtsys.get_allocation_stats()
    return after.mi_alloc - before.mi_alloc, after.mi_free - before.mi_free

walk, juggler = pseudo.Script("td_lambda"), pseudo.Script(pseudo.Source(sys.stdin.buffer.read().decode()))
runs = [(walk, {"episodes": 5}), (walk, {"episodes": 500}), (juggler, {})]
print(json.dumps([allocations(*each) for each in runs]))
"""
JUGGLER = """
procedure Fill(rows, n)
    global last
    for i ← 1 to n
        do last ← [i, i]
           append(rows, (i, last))
           T[i mod 3] ← last[1…1]
    append(rows, (0, T[1]))
procedure Clear(B)
    B[1] ← [0]
rows ← []
Fill(rows, 50)
while length[rows] > 2
    do k, row ← Dequeue(rows)
       node ← new object
       node.row ← row
       spare[row] ← Pop(rows)
let M[1…3] be a new array
for i ← 1 to 3 do M[i] ← zeros(i)
Clear(M[2…3])
twin ← copy(M)
error "stop", twin, rows
"""


def test_allocations_balance_even_after_a_fault_and_do_not_grow_with_the_steps():
    done = subprocess.run(
        [sys.executable, "-c", COUNT],
        input=JUGGLER,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"NUMBA_NRT_STATS": "1"},
    )
    assert done.returncode == 0, done.stderr
    short, long, juggled = json.loads(done.stdout)
    assert short == long
    assert long[0] == long[1] > 0
    assert juggled[0] == juggled[1] > 100


def test_arrays_are_freed_as_the_run_goes(monkeypatch):
    monkeypatch.setattr("pseudo.engines.native.run.MOST_BYTES_WITH_OBJECTS", 100_000)
    program = """
for turn ← 1 to 5000
    T[turn mod 2] ← [turn]
    rows ← [zeros(9), [1]]
    append(rows, first(reversed(rows)))
    rows[1] ← sorted(concat(rows[1], T[turn mod 2]))
    shuffle(rows)
    kept ← values(copy(T))
    v ← softmax(2rows[1])
    if turn = 1 then x ← new object
    x.row ← Pop(rows)[1…1]
print length[kept]
"""
    assert cases.run(program, engine="native") == "2"


def test_arrays_held_by_lost_objects_do_not_fill_the_memory(monkeypatch):
    monkeypatch.setattr("pseudo.engines.native.run.MOST_BYTES_WITH_OBJECTS", 100_000)
    with pytest.raises(pseudo.PseudoError, match="so many objects"):
        cases.run("for i ← 1 to 1000\n    x ← new object\n    x.row ← zeros(100)\nprint 1", engine="native")
