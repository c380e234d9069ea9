"""Tables and sets, whose keys may lie in a box or be hashed, against the Python engine's."""

import pytest

import pseudo
from tests import cases
from tests.native.test_agreement import outcome

CHURN = """
parameter spread
parameter drift
S ← ∅
T[KEY(0)] ← [0]
found ← 0
for turn ← 1 to 6000
    n ← drift · turn + spread · random(-40, 40)
    if turn mod 1500 = 0 then n ← 1000003n
    k ← KEY(n)
    if random() < (if turn mod 2000 < 1200 then 0.3 else 0.8)
        Remove(T, k)
        Remove(S, k)
    else
        T[k] ← [turn]
        Insert(S, k)
    if k ∈ T then found ← found + T[k][1]
    if KEY(n - spread) ∈ S then found ← found + 1
    if turn mod 997 = 0 then print |S|, length[T], found, copy(T), S
return T, S, found
"""


@pytest.mark.parametrize("key", ["n", "(n div 9, n mod 9)", "n / 2", "(chr(97 + n mod 3), n mod 2 = 0, n)"])
def test_keys_come_and_go(key):
    program = f"Key-For(n) ≐ {key}" + CHURN.replace("KEY", "Key-For")
    for spread, drift in [(1, 0), (1, 1), (1, -3), (1009, 0), (2**36, 7)]:
        inputs = {"spread": spread, "drift": drift}
        assert outcome(program, "native", inputs) == outcome(program, "python", inputs)


PROGRAMS = {
    "keys at the ends of the integers": """
big ← 9223372036854775806
T ← new table
U ← new table
for i ← 1 to 40 do T[big - i] ← i
print big - 1 ∈ T, -big ∈ T, 0 ∈ T
for i ← 1 to 40 do U[i] ← i
print big ∈ U, -big ∈ U, 0 ∈ U, 41 ∈ U
U[-big] ← U[big] ← 0
print U
print U[41]
""",
    "a missing key inside the box": "for i ← 1 to 50 do m[i, 2i] ← i\nprint m[7, 14]\nprint m[7, 15]",
    "operators": """
A ← {3, 1, 2, 3}
B ← {2, 5}
print A ∪ B, A ∩ B, A − B, B − A, A ⊆ B, {1} ⊆ A, A = B, A = {1, 2, 3}, A ≠ ∅, |A|, 5 ∉ A
print A ∪ [9, 0], A ∩ [3, 3, 7], A − [1], [4, 2] − B, [2, 2] ⊆ B, A ∪ {0.5}, {2.0, 7.5} ∩ A
print sum(A), max(A), min(B), sorted(A), values(B), mean(A), Σ_{x ∈ A} x², argmax_{x ∈ A} −x
print {"b", "ab", "a"}, {(2, "x"), (1, "y")}, ∅
""",
    "members with no order": """
colours ← [RED, GREEN, BLUE]
S ← {colours[3], colours[1]}
S ← S ∪ {colours[2]}
S ← S − {colours[3]}
Insert(S, colours[3])
for each c ∈ S do print c
print S, S ∩ {colours[3], colours[1]}
nodes ← ∅
for each k ∈ [5, 2, 9]
    x ← new object
    x.key ← k
    nodes ← nodes ∪ {x}
for each x ∈ nodes do print x.key
""",
    "a walk sees the set as it was": "S ← {1, 2, 3}\nfor each x ∈ S do S ← S − {x + 1}\nprint S, x",
    "a set less itself": "S ← ∅\nfor i ← 1 to 50 do S ← S ∪ {i}\nS ← S ∪ S\nprint |S|\nS ← S − S\nprint S",
    "sets in arrays and tables": """
let Adj[1…3] be a new array
for u ← 1 to 3 do Adj[u] ← ∅
Adj[1] ← Adj[1] ∪ {3}
Insert(Adj[2], 1)
T["a"] ← Adj[2]
Insert(T["a"], 7)
print Adj, T
""",
    "a table as an array": """
procedure Reverse-In(A[0..n-1])
    for i ← 0 to n div 2 - 1 do exchange A[i] ↔ A[n - 1 - i]
procedure Double(M[1..m])
    M[m][5] ← 2M[m][5]
T ← new table
for i ← 5 downto 2 do T[i] ← i²
Reverse-In(T)
for i ← 0 to 1 do for j ← 3 to 5 do G[i, j] ← i + j / 2
Double(G)
print T, G
Remove(T, 3)
Reverse-In(T)
""",
    "members that might have been nil": """
function Least(Q)
    best ← nil
    for each v ∈ Q do if best = nil then best ← v
    return best
Q ← all ← {3, 1, 2}
S ← ∅
while Q ≠ ∅
    u ← Least(Q)
    Q ← Q − {u}
    S ← S ∪ {u}
    for each v ∈ S do print v, v ∈ Q, 2 ∈ S
print S, all
""",
    "a table that a field starts": """
x ← new node
y ← new node
x.key[1] ← 10
x.key[2] ← 20
y.key[5] ← 1
print x.key, y.key
z ← new node
print z.key[1]
""",
    "removing from an array": """
A ← [4, 5, 4, 6]
Remove(A, 4)
Remove(A, 6)
P ← [(1, "a"), (2, "b")]
Remove(P, (1, "a"))
print A, P
Remove(A, 9)
""",
}
UPDATE = "S ← S ∪ {9}\n"
SHARED = {
    "a variable": f"S ← {{1}}\nother ← S\n{UPDATE}print S, other",
    "one assignment": f"S ← other ← {{1}}\n{UPDATE}print S, other",
    "an array": f"S ← {{1}}\nother ← [S]\n{UPDATE}print S, other",
    "an append": f"S ← {{1}}\nother ← []\nappend(other, S)\n{UPDATE}print S, other",
    "an entry": f"other ← [{{1}}]\nS ← other[1]\n{UPDATE}print S, other",
    "a tuple": f"S ← {{1}}\nother ← (S, 1)\n{UPDATE}print S, other",
    "a caller": f"procedure P(S)\n    {UPDATE}    print S\nother ← {{1}}\nP(other)\nprint other",
    "a caller's array": f"procedure P(S)\n    {UPDATE}    print S\nother ← [{{1}}]\nP(other[1])\nprint other",
    "a result": f"Same(X) ≐ X\nother ← {{1}}\nS ← Same(other)\n{UPDATE}print S, other",
    "a parameter": f"procedure P(X)\n    global S\n    {UPDATE}    print X\nS ← {{1}}\nP(S)\nprint S",
    "an operand": f"function F()\n    global S\n    {UPDATE}    return {{2}}\nS ← {{1}}\nprint S ∪ F(), S",
}


@pytest.mark.parametrize("name", PROGRAMS | SHARED)
def test_it_does_what_python_does(name):
    program = (PROGRAMS | SHARED)[name]
    expected = outcome(program, "python")
    assert outcome(program, "native") == expected
    assert len(expected) > 1 or "error" not in expected[0]


def test_a_set_that_nothing_shares_grows_where_it_lies():
    program = (
        "Has(X, k) ≐ k ∈ X\nS ← ∅\nfor i ← 1 to 1000000\n    if not Has(S, i) then S ← S ∪ {i}\nprint |S|"
    )
    assert cases.run(program, engine="native", time_limit=20) == "1000000"


@pytest.mark.parametrize("line", ["Insert(S, A[3])", "print A[2] ∈ S"])
def test_a_set_of_mixed_kinds_takes_any_scalar(line):
    program = 'A ← [1, "a", nil]\nS ← {A[1]}\n' + line
    assert outcome(program, "native") == outcome(program, "python")


def test_sets_and_tables_cross_over_and_back():
    inputs = {"S": {3, 1}, "rows": [{"a"}, set()], "tables": [{5: 1.5, 2: 0.5}]}
    script = pseudo.Script(cases.source("Insert(S, 2)\nx ← tables[1][5]\nreturn S, rows, tables, x"))
    result = script.run(inputs, engine="native")
    assert {name: result.plain(name) for name in result} == inputs | {"S": {1, 2, 3}, "x": 1.5}
