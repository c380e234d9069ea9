"""An `if` that runs both arms shows nothing of the one that the program did not take."""

import pytest

import pseudo
from pseudo.engines.native.emitter.predictability import erratic_choices
from pseudo.engines.native.refusals import Unsupported
from tests import cases
from tests.native.test_agreement import outcome

START = "A ← [3, -1, 4, -1, 5]\nbig ← 9223372036854775806\n"
PROGRAMS = {
    "an index out of bounds": """
s ← 0
for i ← 1 to 5
    k ← 1000000000000A[i] - 1000000000000|A[i]| + i
    if A[i] > 0 then s ← s + A[k] else s ← s - 1
print s
""",
    "an overflow": "s ← 0\nfor i ← 1 to 5\n    if A[i] > 9 then s ← big + 5 else s ← s + i\nprint s",
    "an unset entry": """
let B[1…5] be a new array
B[1] ← B[3] ← B[5] ← 7
for i ← 1 to 5
    if A[i] > 0 then A[i] ← B[i] else B[i] ← A[i]
print A, B
""",
    "an entry stays unset": """
let B[1…5] and C[1…5] be new arrays
for i ← 1 to 5
    if A[i] > 0
        B[i] ← 0.5
        C[i] ← true
print B, C
""",
    "a field of nil, and one never set": """
x ← new object
x.key ← 4
y ← nil
for i ← 1 to 5
    z ← if i mod 2 = 1 then x else y
    if A[i] > 0 then z.key ← z.key + 1 else x.other ← i
    if A[i] > 9 then x.never ← 1 else x.key ← x.key + 1
print x.key, x.other
print x.never
""",
    "a variable stays unset": """
for i ← 1 to 5
    if A[i] > 4 then seen ← i
    if A[i] > 9 then unseen ← i
print seen
print unseen
""",
    "a fault in the arm that is taken": """
for i ← 1 to 5
    print i
    if A[i] > 0
        A[i] ← A[i + 1]
    else
        A[i] ← 0
""",
    "a bad index that both arms write": """
B ← zeros(3)
for i ← 1 to 5
    if A[i] > 0
        B[i] ← 1
    else
        B[i] ← 2
""",
    "an arm reads what it wrote": """
B ← zeros(6)
j ← 0
for i ← 1 to 5
    if A[i] > 0
        j ← j + 1
        B[j] ← j + A[i]
        j ← j + B[j] - B[j]
    else
        B[j] ← B[j] + 10
print B, j
""",
    "an arm reads the entry that both write": """
B ← zeros(5)
s ← 0
for i ← 1 to 5
    if A[i] > 0
        B[i] ← 1
        s ← s + B[i]
    else
        B[i] ← 2
print B, s
""",
    "nested choices and tuples": """
p, b ← 1, 2
t ← (0, 0.5)
for i ← 1 to 5
    if A[i] > 3
        p, b ← b, p + b
    else if A[i] > 0
        t ← (p, 1.5)
    else
        b ← b + t[1]
print p, b, t
""",
    "and, or": """
s ← 0
for i ← 0 to 6
    if i = 0 or (i ≤ 5 and A[i] < 0) then s ← 2s + 1 else s ← 3s
print s
""",
    "a search that enqueues": """
Adj ← [[2, 3, 3], [4, 1], [4], [1], [1]]
d ← filled(∞, 5)
d[1] ← 0
Q ← [1]
while Q ≠ ∅
    u ← Dequeue(Q)
    for each v ∈ Adj[u]
        if d[v] = ∞
            d[v] ← d[u] + 1
            Enqueue(Q, v)
    print Q, d
""",
    "appends in both arms": """
low ← []
high ← []
C ← zeros(0…40)
for i ← 1 to 40
    if A[1 + i mod 5] > 0
        C[length[high]] ← i
        append(high, (i, 0.5))
    else
        C[length[high]] ← -i
        append(low, length[low])
print low, high, C
""",
    "an exchange, a global and a string": """
procedure Pass(A, text)
    global swaps
    for i ← 1 to 4
        if A[i] > A[i + 1]
            exchange A[i] ↔ A[i + 1]
            swaps ← swaps + 1
        if A[i] > 9 then c ← text[99] else c ← text[i]
        print c
swaps ← 0
Pass(A, "aβcd")
print A, swaps
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_what_python_does(name):
    program = START + PROGRAMS[name]
    main = pseudo.Script(cases.source(program)).compile()[0].program
    has_branches = name in (
        "an arm reads what it wrote",
        "an arm reads the entry that both write",
        "a search that enqueues",
        "appends in both arms",
    )
    assert has_branches or any(map(erratic_choices, main.functions))
    assert outcome(program, "native") == outcome(program, "python")


def test_an_overflow_in_the_arm_that_is_taken_is_caught():
    with pytest.raises(Unsupported, match="64 bits"):
        cases.run(START + "for i ← 1 to 5\n    if A[i] > 0 then big ← big + 1\nprint big", engine="native")


def test_a_late_fault_names_the_arm_that_was_taken(monkeypatch):
    monkeypatch.setattr("pseudo.api.engine_choice.REPLAY_SECONDS", 0.01)
    program = """for i ← 1 to 200000000
    k ← 1 + i div 20000000
    if A[1] < 0
        A[k] ← -1
    else
        A[k] ← 1
"""
    with pytest.raises(pseudo.PseudoError, match=r"(?s)case\.pseudo:8:.*A\[6\] is out of bounds"):
        cases.run(START + program, engine="native")
