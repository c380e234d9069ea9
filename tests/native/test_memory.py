"""Compiled code frees what it allocates, and an update of the weights allocates nothing."""

import json
import os
import subprocess
import sys

COUNT = """
import json, sys, pseudo
from numba.core.runtime import rtsys

def allocations(script, inputs):
    script.run(inputs, engine="native", seed=0)
    before = rtsys.get_allocation_stats()
    script.run(inputs, engine="native", seed=0)
    after = rtsys.get_allocation_stats()
    return after.mi_alloc - before.mi_alloc, after.mi_free - before.mi_free

walk, juggler = pseudo.Script("td_lambda"), pseudo.Script(pseudo.Source(sys.stdin.buffer.read().decode()))
print(json.dumps([allocations(walk, {"episodes": 5}), allocations(walk, {"episodes": 500}), allocations(juggler, {})]))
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
return rows, copy(M), spare[row]
"""


def test_allocations_balance_and_do_not_grow_with_the_steps():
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
