"""Random programs, each in the base notation, in another spelling, and in plain Python.

The translation runs on the few lines of `_MEANING`, which share no code with the compiler. Every program
ends, and its integers stay far inside 64 bits. Some stop at a fault.
"""

import math
from string import Formatter
from textwrap import indent
from typing import NamedTuple

from hypothesis import strategies as st


class Program(NamedTuple):
    text: str
    respelt: str
    python: str

    def __repr__(self):
        return f"\n{self.text}"

    def expected(self):
        """The lines that it prints, and whether it then stops at a fault."""
        lines = []
        try:
            exec(
                self.python, {**_MEANING, "say": lambda *values: lines.append(" ".join(map(_shown, values)))}
            )
        except (LookupError, ZeroDivisionError):
            return lines, True
        return lines, False


class _Array(dict):
    """An entry that was never set is a missing key."""

    def __init__(self, first, last, values=()):
        self.bounds = range(first, last + 1)
        super().__init__(zip(self.bounds, values, strict=False))

    def __setitem__(self, index, value):
        if index not in self.bounds:
            raise IndexError(index)
        super().__setitem__(index, value)

    def part(self, low, high):
        return _Array(1, high - low + 1, [self[index] for index in range(low, high + 1)])

    def take(self, values, low):
        self.update(enumerate((values[index] for index in values.bounds), low))


def _count(first, last, step):
    """The values of a counter, and then the one that fails, each with whether it passes."""
    while first <= last if step > 0 else first >= last:
        yield first, True
        first += step
    yield first, False


def _shown(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    if isinstance(value, _Array):
        return f"[{', '.join(_shown(value[index]) for index in value.bounds)}]"
    return f"{value + 0.0:.14g}" if isinstance(value, float) else str(value)


_MEANING = {"Array": _Array, "count": _count, "math": math}

# Each form is the same thing three times, with a letter in braces for each part: an Integer, a Real, a
# Condition, an iNdex, an integer Variable, an Array or an Entry. A digit tells two parts of a sort apart.
_LEAVES = {
    "I": [("{V}",) * 3, ("{D}",) * 3, ("{K}",) * 3],
    "R": [("x",) * 3, ("y",) * 3, ("0.5",) * 3, ("2.25",) * 3],
    "C": [("{I1} ≤ {I2}", "{I1} <= {I2}", "{I1} <= {I2}")],
    "N": [("1",) * 3, ("2",) * 3, ("{V} mod 2 + 1", "{V} % 2 + 1", "{V} % 2 + 1")],
    "V": [(name,) * 3 for name in ("i", "j", "k")],
    "D": [(str(digit),) * 3 for digit in range(6)],
    "A": [(name,) * 3 for name in ("A", "B", "C")],
    "E": [("{A}[{N}]",) * 3],
}
_FORMS = {
    "I": [
        ("({I1} + {I2})",) * 3,
        ("({I1} − {I2})", "({I1} - {I2})", "({I1} - {I2})"),
        ("({I1} * {I2} mod 97)", "({I1} × {I2} % 97)", "({I1} * {I2} % 97)"),
        ("({I} div 3)", "floor({I} / 3)", "({I} // 3)"),
        ("⌈{I} / 2⌉", "ceil({I} / 2)", "math.ceil({I} / 2)"),
        ("({I1} mod ({I2} + 7))", "({I1} % ({I2} + 7))", "({I1} % ({I2} + 7))"),
        ("(−{I})", "(-{I})", "(-{I})"),
        ("|{V}|", "abs({V})", "abs({V})"),
        ("min({I1}, {I2})", "MIN({I1}, {I2})", "min({I1}, {I2})"),
        ("{E}",) * 3,
        ("{E}",) * 3,
        ("length[{A}]", "{A}.length", "len({A}.bounds)"),
        ("p[2]", "p[2]", "p[1]"),
        ("F({I1}, {I2})", "f({I1}, {I2})", "F({I1}, {I2})"),
        ("(if {C} then {I1} else {I2})", "(if {C} then {I1} else {I2})", "({I1} if {C} else {I2})"),
        ("(Σ_{{t=1}}^{{2}} t * {I})", "(sum_{{t in 1..2}} t * {I})", "sum(t * {I} for t in (1, 2))"),
        ("(max_t {A}[t])", "max({A})", "max({A}.values())"),
    ],
    "R": [
        ("({R1} + {R2})",) * 3,
        ("({R} − {I})", "({R} - {I})", "({R} - {I})"),
        ("({R} / 4)", "({R} ÷ 4)", "({R} / 4)"),
        ("({I1} / ({I2} + 9))",) * 3,
        ("max({R}, {I})",) * 3,
    ],
    "C": [
        ("{I1} = {I2}", "{I1} == {I2}", "{I1} == {I2}"),
        ("{I1} ≠ {I2}", "{I1} != {I2}", "{I1} != {I2}"),
        ("{V} > {D}",) * 3,
        ("{V} ≥ {D}", "{V} >= {D}", "{V} >= {D}"),
        ("{R} < {I}",) * 3,
        ("{I1} ≤ {I2} < {I3}", "{I1} <= {I2} < {I3}", "{I1} <= {I2} < {I3}"),
        ("({C1} and {C2})", "({C1} && {C2})", "({C1} and {C2})"),
        ("({C1} or {C2})", "({C1} || {C2})", "({C1} or {C2})"),
        ("(not {C})", "(NOT {C})", "(not {C})"),
        ("{I} ∈ T", "{I} in T", "{I} in T"),
    ],
    "N": [*_LEAVES["N"] * 3, ("{V}",) * 3, ("{V} − 1", "{V} - 1", "{V} - 1"), ("{K}",) * 3],
    "E": [
        *[("{A}[{N}]",) * 3] * 4,
        ("M[{N1}, {N2}]", "M[{N1}][{N2}]", "M[{N1}][{N2}]"),
        ("T[{N}]",) * 3,
        ("U[{N}]",) * 3,
    ],
}
_SIMPLE = [
    ("{V} ← {I} mod 7 − 1", "{V} := {I} % 7 - 1", "{V} = {I} % 7 - 1"),
    ("{V} ← {V} + 1", "{V}++", "{V} += 1"),
    ("{V} ← {V} − 1", "{V} -= 1", "{V} -= 1"),
    ("{E} ← {I} mod 101", "{E} = {I} % 101", "{E} = {I} % 101"),
    ("T[{I1}] ← {I2} mod 11", "T[{I1}] <- {I2} % 11", "T[{I1}] = {I2} % 11"),
    ("x ← {R} / 8", "x = {R} / 8", "x = {R} / 8"),
    ("y ← {I} mod 5", "set y to {I} % 5", "y = {I} % 5"),
    ("p ← ({V}, {I} mod 13)", "p = ({V}, {I} % 13)", "p = ({V}, {I} % 13)"),
    ("(i, j) ← p", "i, j = p", "i, j = p"),
    ("exchange {E1} ↔ {E2}", "swap({E1}, {E2})", "{E1}, {E2} = {E2}, {E1}"),
    ("call Bump({A}, {N})", "BUMP({A}, {N})", "Bump({A}, {N})"),
    ("call Bump(A[2…4], {N})", "bump(A[2..4], {N})", "s = A.part(2, 4); Bump(s, {N}); A.take(s, 2)"),
    ("print Last({A})", "print(Last({A}))", "say({A}[{A}.bounds[-1]] + len({A}.bounds))"),
    ("print {I}, {R}, {C}", "print({I}, {R}, {C})", "say({I}, {R}, {C})"),
    ("print {A}[1…2], p", "print({A}[1..2], p)", "say({A}.part(1, 2), p)"),
]
_JUMPS = [
    (f"if {{C}} then {word}", f"if {{C}}: {word}", f"if {{C}}: {word}") for word in ("break", "continue")
]
# `@` is a block, and `#` the depth, which gives each loop a counter of its own.
_COMPOUND = [
    ("if {C} then\n@", "if {C}:\n@", "if {C}:\n@"),
    (
        "if {C1}\n@\nelse if {C2}\n@\nelse\n@",
        "IF {C1}\n@\nELIF {C2}\n@\nELSE\n@\nENDIF",
        "if {C1}:\n@\nelif {C2}:\n@\nelse:\n@",
    ),
]
_LOOPS = [
    (
        "for n# ← {D} to {I} mod 5\n@\nk ← n#",
        "for n# from {D} to {I} % 5 do\n@\nend for\nk = n#",
        "for n#, on in count({D}, {I} % 5, 1):\n    if not on: break\n@\nk = n#",
    ),
    (
        "for n# ← {I} mod 6 downto {D} by 2\n@",
        "for n# = {I} % 6 down to {D} step 2\n@",
        "for n#, on in count({I} % 6, {D}, -2):\n    if not on: break\n@",
    ),
    ("for each n# ∈ {A}\n@", "for n# in {A}:\n@", "for n# in [{A}[t] for t in {A}.bounds]:\n@"),
    (
        "n# ← 3\nwhile n# > 0 and {C}\n    n# ← n# − 1\n@",
        "n# = 3\nwhile (n# > 0 && {C}) do\n    n#--\n@\nend while",
        "n# = 3\nwhile n# > 0 and {C}:\n    n# -= 1\n@",
    ),
    (
        "n# ← 0\nrepeat\n    n# ← n# + 1\n@\nuntil n# = 3 or {C}",
        "n# = 0\ndo\n    n# += 1\n@\nwhile !(n# == 3 || {C})",
        "n# = 0\nwhile n# == 0 or not (n# == 3 or {C}):\n    n# += 1\n@",
    ),
]
_START = (
    """function F(a, b)
    if a ≤ 0 then return (b mod 10)
    return F(a mod 5 − 1, b + a)
procedure Bump(X, n)
    X[n] ← X[n] + 1
function Last(X[0…n−1])
    return X[n − 1] + n
i ← 1; j ← 2; k ← 0; x ← 1.5; y ← 0; p ← (1, 2)
A ← [3, 1, 4, 1]; B ← zeros(0…3); C ← ones(−2…2); M ← [[1, 2], [3, 4]]
T ← new table; T[1] ← 5; T[2] ← 6
let U[0…2] be a new array
U[1] ← 7
""",
    """def F(a, b):
    if a <= 0: return b % 10
    return F(a % 5 - 1, b + a)
BUMP(X, n)
    X[n]++
Algorithm Last(X[0..n-1])
    return X[n-1] + n  // one past its last index
i = 1; j = 2; k = 0; x = 1.5; y = 0; p = (1, 2)
A = ⟨3, 1, 4, 1⟩; B = zeros(0..3); C = ones(-2..2); M = [[1, 2], [3, 4]]
T = new table; T[1] = 5; T[2] = 6
U = new array[0..2]
U[1] = 7
""",
    """def F(a, b): return b % 10 if a <= 0 else F(a % 5 - 1, b + a)
def Bump(X, n): X[n] += 1
i, j, k, x, y, p = 1, 2, 0, 1.5, 0, (1, 2)
A, B, C = Array(1, 4, [3, 1, 4, 1]), Array(0, 3, [0] * 4), Array(-2, 2, [1] * 5)
M, T, U = Array(1, 2, [Array(1, 2, [1, 2]), Array(1, 2, [3, 4])]), {1: 5, 2: 6}, Array(0, 2)
U[1] = 7
""",
)
_END = ("print i, j, k, x, y, p, A, B, C, M, |T|",) * 2 + ("say(i, j, k, x, y, p, A, B, C, M, len(T))",)


class Writer:
    def __init__(self, random):
        self.random = random
        self.counters = []

    def fill(self, form, depth):
        """The same parts go into all three spellings."""
        names = sorted({name for _, name, _, _ in Formatter().parse(form[0]) if name})
        parts = {name: self.part(name[0], depth) for name in names}
        return [
            text.format(**{name: part[way] for name, part in parts.items()}) for way, text in enumerate(form)
        ]

    def part(self, sort, depth):
        if sort == "K":
            return [self.random.choice(self.counters or ["1"])] * 3
        forms = _FORMS.get(sort) if depth > 0 and self.random.random() < 0.7 else None
        return self.fill(self.random.choice(forms or _LEAVES[sort]), depth - 1)

    def block(self, depth, size):
        statements = [self.statement(depth) for _ in range(self.random.randint(1, size))]
        return ["\n".join(spellings) for spellings in zip(*statements, strict=True)]

    def statement(self, depth):
        jumps = _JUMPS if self.counters else []
        forms = _SIMPLE + jumps + ((_COMPOUND + _LOOPS) * 2 if depth < 3 else [])
        form = self.random.choice(forms)
        return self.with_blocks(self.fill(form, 2), depth, form in _LOOPS)

    def with_blocks(self, texts, depth, is_loop):
        texts = [text.replace("#", str(depth)) for text in texts]
        if is_loop:
            self.counters.append(f"n{depth}")
        while "@" in texts[0]:
            body = self.block(depth + 1, 3)
            texts = [
                text.replace("@", indent(lines, "    "), 1) for text, lines in zip(texts, body, strict=True)
            ]
        if is_loop:
            self.counters.pop()
        return texts


def write_program(random):
    body = Writer(random).block(0, 6)
    return Program(
        *(f"{start}{lines}\n{end}\n" for start, lines, end in zip(_START, body, _END, strict=True))
    )


def programs():
    return st.randoms(use_true_random=True).map(write_program)
