"""Compiled code frees what it allocates."""

import pytest

import pseudo
from pseudo.engines.native.run import STATE
from tests import cases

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
error "stop", twin, rows"""


def memory_reached(script, inputs):
    script.run(inputs, engine="native", seed=0)
    return STATE.fresh


def test_memory_does_not_grow_with_the_steps():
    walk = pseudo.Script(
        cases.source("parameter n\nw ← zeros(9)\nfor i ← 1 to n do w ← softmax(w + ones(9))")
    )
    assert memory_reached(walk, {"n": 5}) == memory_reached(walk, {"n": 5000})


@pytest.fixture
def unpooled(monkeypatch):
    """Every piece comes from the C library, so those that are still held at the end can be counted."""
    monkeypatch.setattr("pseudo.engines.native.run.POOLED_BELOW", 0)


def test_what_is_held_at_a_fault_is_dropped_and_not_met_again(unpooled):
    script, held = pseudo.Script(cases.source(JUGGLER)), []
    for _ in range(2):
        with pytest.raises(pseudo.PseudoError, match="stop"):
            script.run(engine="native")
        held.append(STATE.left_over)
    assert held[0] == held[1] > 0


def test_nothing_is_left_over_when_a_run_ends(unpooled):
    program = JUGGLER.replace("error", "print").replace("node ← new object\n       node.row", "kept")
    program = program.replace("spare[row]", "spare")  # Fields last as long as objects do.
    cases.run(program + '\nfor i ← 1 to 9 do S["k" + str(i)] ← {(i, str(i / 2))}\nprint S', engine="native")
    assert STATE.left_over == 0


@pytest.mark.parametrize("region", [0, 70_000, 1 << 25])
def test_pieces_of_every_size_are_used_again_without_overlapping(monkeypatch, region):
    monkeypatch.setattr("pseudo.engines.native.run.REGION_BYTES", region)
    program = """
rows ← [[0], [0], [0], [0], [0], [0], [0]]
wrong ← 0
for turn ← 1 to 3000
    k ← random(1, 7)
    for each x ∈ rows[k] do if x ≠ rows[k][1] then wrong ← wrong + 1
    rows[k] ← filled(turn, random(1, 1 << random(1, 14)))
print wrong
"""
    assert cases.run(program, engine="native") == "0"


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr("pseudo.engines.native.run.REGION_BYTES", 100_000)
    monkeypatch.setattr("pseudo.engines.native.run.MOST_BYTES_WITH_OBJECTS", 0)


def test_arrays_are_freed_as_the_run_goes(little_memory):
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


def test_arrays_held_by_lost_objects_do_not_fill_the_memory(little_memory):
    with pytest.raises(pseudo.PseudoError, match="so many objects"):
        cases.run("for i ← 1 to 1000\n    x ← new object\n    x.row ← zeros(100)\nprint 1", engine="native")


def test_lost_strings_among_other_values_do_not_fill_the_memory(little_memory):
    with pytest.raises(pseudo.PseudoError, match="so many objects"):
        cases.run("x ← 0\nfor i ← 1 to 9000\n    if odd(i) then x ← str(i)\nprint x", engine="native")
