"""Random functions, each written twice: in the notation, and in Python for autograd.

Every function takes a matrix M, a vector w and a number x. Vectors have three entries. Each template is
(pseudocode, Python), in which <s>, <v> and <m> stand for a number, a vector and a matrix, <i> for an index.
"""

import re

import autograd.numpy as np

LEAVES = {
    "s": [
        *((name, name) for name in ("x", "a", "b")),
        ("w[<i>]", "w[<i> - 1]"),
        ("h[<i>]", "h[<i> - 1]"),
        ("M[<i>, <i>]", "M[<i> - 1, <i> - 1]"),
        ("0.37", "0.37"),
        ("2", "2.0"),
        ("u[<i>]", "u[<i> - 1]"),
    ],
    "v": [
        ("w", "w"),
        ("u", "u"),
        ("copy(h)", "h"),
        ("M[<i>, ·]", "M[<i> - 1]"),
        ("M[·, <i>]", "M[:, <i> - 1]"),
        ("[0.3, -1.1, 0.7]", "np.array([0.3, -1.1, 0.7])"),
        ("[1, 2, -1]", "np.array([1.0, 2.0, -1.0])"),
    ],
    "m": [("M", "M")],
}
# These are written alike for numbers and for vectors.
ENTRYWISE = [
    ("(<> + <>)", "(<> + <>)"),
    ("(<> - <>)", "(<> - <>)"),
    ("(<> ⊙ <>)", "(<> * <>)"),
    ("(<> / (2 + sin(<>)))", "(<> / (2 + np.sin(<>)))"),
    ("(-(<>))", "(-(<>))"),
    ("((<>)²)", "((<>) ** 2)"),
    ("(tanh(<>)^3)", "(np.tanh(<>) ** 3)"),
    ("((2 + cos(<>))^(sin(<>)))", "((2 + np.cos(<>)) ** np.sin(<>))"),
    ("exp(sin(<>))", "np.exp(np.sin(<>))"),
    ("ln(2 + sin(<>))", "np.log(2 + np.sin(<>))"),
    ("lg(2 + sin(<>))", "np.log2(2 + np.sin(<>))"),
    ("log10(2 + sin(<>))", "np.log10(2 + np.sin(<>))"),
    ("sqrt(2 + sin(<>))", "np.sqrt(2 + np.sin(<>))"),
    ("tan(tanh(<>))", "np.tan(np.tanh(<>))"),
    ("atan(<>)", "np.arctan(<>)"),
    ("sigmoid(<>)", "(0.5 + 0.5 * np.tanh(0.5 * <>))"),
    ("relu(<> + 0.013)", "np.maximum(<> + 0.013, 0.0)"),
    ("abs(<> + 0.013)", "np.abs(<> + 0.013)"),
    ("max(<> + 0.017, <>)", "np.maximum(<> + 0.017, <>)"),
    ("min(<> + 0.019, <>)", "np.minimum(<> + 0.019, <>)"),
    ("clip(<>, -0.41, 0.83)", "np.clip(<>, -0.41, 0.83)"),
]
BRANCHES = {
    "s": [
        ("(<v> · <v>)", "np.dot(<v>, <v>)"),
        ("((<v>)ᵀ(w))", "np.dot(<v>, w)"),
        ("sum(<v>)", "np.sum(<v>)"),
        ("mean(<v>)", "np.mean(<v>)"),
        ("std(<v> + [1, 30, 900])", "np.std(<v> + np.array([1, 30, 900]))"),
        ("norm(<v> + 0.011)", "np.linalg.norm(<v> + 0.011)"),
        ("max(<v> + [0.001, 0.002, 0.004])", "np.max(<v> + np.array([0.001, 0.002, 0.004]))"),
        ("sum(<m>)", "np.sum(<m>)"),
        ("sum(w[2…3] ⊙ u[1…2])", "np.sum(w[1:3] * u[0:2])"),
        ("sum(M[1…2, 2…3] · w[1…2])", "np.sum(np.dot(M[0:2, 1:3], w[0:2]))"),
        ("softmax(<v>)[<i>]", "softmax(<v>)[<i> - 1]"),
        ("asin(sin(<s>) / 2)", "np.arcsin(np.sin(<s>) / 2)"),
        ("acos(sin(<s>) / 2)", "np.arccos(np.sin(<s>) / 2)"),
        ("atan2(<s>, 2 + sin(<s>))", "np.arctan2(<s>, 2 + np.sin(<s>))"),
        ("log(2 + sin(<s>), 3 + sin(<s>))", "(np.log(2 + np.sin(<s>)) / np.log(3 + np.sin(<s>)))"),
        ("((<s> + 0.013) mod 0.71)", "((<s> + 0.013) % 0.71)"),
        ("(if <s> > 0.123 then <s> else <s>)", "pick(<s> > 0.123, <s>, <s>)"),
        ("(Σ_{k=1}^{3} (w[k] · <s>))", "sum(w[k] * <s> for k in range(3))"),
        ("(Σ_{e ∈ <v>} sin(e))", "np.sum(np.sin(<v>))"),
        ("(Π_{k=1}^{3} sin(u[k] + <s>))", "np.prod(np.sin(u + <s>))"),
        ("(max_{k ∈ 1…3} (w[k] + k · <s>))", "np.max(w + np.arange(1, 4) * <s>)"),
        ("Inner(<m>, <v>, <s>)", "inner(<m>, <v>, <s>)"),
    ],
    "v": [
        ("(<s> · <v>)", "(<s> * <v>)"),
        ("(<v> + <s>)", "(<v> + <s>)"),
        ("(<m> · <v>)", "np.dot(<m>, <v>)"),
        ("(<v> · <m>)", "np.dot(<v>, <m>)"),
        ("[<s>, <s>, <s>]", "np.array([<s>, <s>, <s>])"),
        ("filled(<s>, 3)", "(<s> * np.ones(3))"),
        ("softmax(<v>)", "softmax(<v>)"),
        ("flatten(<m>)[3…5]", "np.ravel(<m>)[2:5]"),
        ("(Σ_{k=1}^{3} (w[k] · <v>))", "sum(w[k] * <v> for k in range(3))"),
        ("(if <s> > 0.123 then <v> else <v>)", "pick(<s> > 0.123, <v>, <v>)"),
        ("Shift(<v>, <s>)", "np.tanh(<v> + <s>)"),
    ],
    "m": [
        ("outer(<v>, <v>)", "np.outer(<v>, <v>)"),
        ("(<m> · <m>)", "np.dot(<m>, <m>)"),
        ("transpose(<m>)", "np.transpose(<m>)"),
        ("(<s> · <m>)", "(<s> * <m>)"),
        ("tanh(<m> - <m>)", "np.tanh(<m> - <m>)"),
        ("reshape(flatten(<m>), 3, 3)", "(<m>)"),
    ],
}
for sort in "sv":
    BRANCHES[sort] += [tuple(text.replace("<>", f"<{sort}>") for text in pair) for pair in ENTRYWISE]

# Whatever is stored is squashed, so that no loop can make it grow.
STATEMENTS = [
    ("a ← sin(<s>)", "a = np.sin(<s>)"),
    ("b ← b + sin(<s>)", "b = b + np.sin(<s>)"),
    ("x ← x · cos(<s>)", "x = x * np.cos(<s>)"),
    ("a ← 0.29", "a = 0.29"),
    ("a, b ← b, tanh(<s>)", "a, b = b, np.tanh(<s>)"),
    ("a, u ← Pair(<v>, <s>)", "a, u = pair(<v>, <s>)"),
    ("u ← sin(<v>)", "u = np.sin(<v>)"),
    ("u ← w", "u = w"),
    ("w ← tanh(w + <v>)", "w = np.tanh(w + <v>)"),
    ("M ← sin(<m>)", "M = np.sin(<m>)"),
    ("h ← cos(<v>)", "h = np.cos(<v>)"),
    ("h[<i>] ← sin(<s>)", "h = put(h, <i>, np.sin(<s>))"),
    ("h[1…2] ← sin(<v>)[2…3]", "h = np.concatenate([np.sin(<v>)[1:], h[2:]])"),
]
BLOCKS = [
    ("if <s> > 0.123\n<b>\nelse\n<b>", "if <s> > 0.123:\n<b>\nelse:\n<b>"),
    ("if <s> > 0.123\n<b>", "if <s> > 0.123:\n<b>"),
    ("if <s> > 0.123\n<b>\n    <exit>", "if <s> > 0.123:\n<b>\n    <exit>"),
    ("for <n> ← 1 to 3\n<l>", "for <n> in (1, 2, 3):\n<l>"),
    ("for <n> ← 3 downto 1 by 2\n<l>", "for <n> in (3, 1):\n<l>"),
    ("for each e ∈ sin(<v>)\n    b ← b · e + a", "for e in np.sin(<v>):\n    b = b * e + a"),
    ("<n> ← 0\nwhile <n> < 2\n    <n> ← <n> + 1\n<l>", "<n> = 0\nwhile <n> < 2:\n    <n> = <n> + 1\n<l>"),
]

HELPERS = """
Inner(M, w, x) ≐ sin(x · w[2]) + M[1, 2] · w[1]
Shift(v, x) ≐ tanh(v + x)
function Pair(v, x)
    return cos(x · v[1]), sin(v) · cos(x)
"""
START = (
    "    a ← 0.5 · x\n    b ← w[1]\n    u ← cos(w)\n    h ← x · w\n",
    "    a = 0.5 * x\n    b = w[0]\n    u = np.cos(w)\n    h = x * w\n",
)
NAMES = {
    "np": np,
    "softmax": lambda v: np.exp(v - np.max(v)) / np.sum(np.exp(v - np.max(v))),
    "pick": lambda test, then, otherwise: then if test else otherwise,
    "put": lambda h, i, value: h * (np.arange(1, 4) != i) + value * (np.arange(1, 4) == i),
    "inner": lambda matrix, w, x: np.sin(x * w[1]) + matrix[0, 1] * w[0],
    "pair": lambda v, x: (np.cos(x * v[0]), np.sin(v) * np.cos(x)),
}


def _filled(template, texts):
    remaining = iter(texts)
    return re.sub(r"<\w+>", lambda _: next(remaining), template)


class Writer:
    def __init__(self, choose):
        """`choose` picks one item of a list."""
        self.choose = choose

    def function(self):
        """The pseudocode of F(M, w, x), and the same function in Python."""
        body = self.fill(
            ("<b>\n<b>\n    return <s> + a · b + u · h", "<b>\n<b>\n    return <s> + a * b + np.dot(u, h)"),
            2,
            [],
        )
        names = dict(NAMES)
        exec(f"def f(M, w, x):\n{START[1]}{body[1]}", names)
        return f"function F(M, w, x)\n{START[0]}{body[0]}\n{HELPERS}", names["f"]

    def fill(self, template, depth, counters):
        holes = re.findall(r"<(\w+)>", template[0])
        parts = [self.part(hole, depth, counters) for hole in holes]
        return tuple(_filled(template[side], [part[side] for part in parts]) for side in (0, 1))

    def part(self, hole, depth, counters):
        if hole == "n":
            return (f"n{len(counters) + 1}",) * 2
        if hole == "i":
            return (self.choose(["1", "2", "3", *counters]),) * 2
        if hole == "exit":
            word = self.choose(["return <s>", "break", "continue"] if counters else ["return <s>"])
            return self.fill((word, word), 1, counters)
        if hole in "bl":
            return self.block(depth, [*counters, f"n{len(counters) + 1}"] if hole == "l" else counters)
        if depth and self.choose([False, True, True]):
            return self.fill(self.choose(BRANCHES[hole]), depth - 1, counters)
        return self.fill(self.choose(LEAVES[hole]), 0, counters)

    def block(self, depth, counters):
        lines = [
            self.fill(self.choose(BLOCKS), depth - 1, counters)
            if depth and self.choose([False, True])
            else self.fill(self.choose(STATEMENTS), 2, counters)
            for _ in range(self.choose([1, 2]))
        ]
        return tuple(re.sub("(?m)^", "    ", "\n".join(line[side] for line in lines)) for side in (0, 1))
