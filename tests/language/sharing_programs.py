"""Random programs that pass overlapping parts of arrays, and that share vectors and sets.

Each comes with its meaning in plain Python: NumPy's views for the parts, and no update in place for the rest.
"""

from textwrap import indent

import numpy as np

# Each pair is the pseudocode and the Python. Every argument has two entries or more.
_PARTS = [
    ("A", "A"),
    ("C", "A"),
    ("B", "B"),
    ("A[1…2]", "A[0:2]"),
    ("A[2…3]", "A[1:3]"),
    ("A[k…k + 1]", "A[k - 1 : k + 1]"),
    ("C[3…4]", "A[2:4]"),
    ("B[2…3]", "B[1:3]"),
    ("A[2…4][1…2]", "A[1:3]"),
    ("M[·, 1]", "M[:, 0]"),
    ("M[·, k]", "M[:, k - 1]"),
    ("M[2…3, k]", "M[1:3, k - 1]"),
    ("M[k, ·]", "M[k - 1]"),
    ("M[2]", "M[1]"),
    ("M[k, 2…3]", "M[k - 1, 1:3]"),
]
_ROUTES = [("G", "A"), ("o.items", "B"), ("N[2]", "M[1]")]
_PARTS_START = """A ← [1, 2, 3, 4]
B ← [5, 6, 7]
M ← [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
C ← A
o ← new object
"""
_ROUTES_START = {"G": "G ← A\n", "o.items": "o.items ← B\n", "N[2]": "N ← M\n"}


def write_parts_program(random):
    """Returns the text and what it prints. Each argument is written to, so each has just one meaning."""
    routes = random.sample(_ROUTES, random.choice([0, 0, 1, 2]))
    shared = [name[0] for name, _ in routes]
    header = f"    global {', '.join(shared)}\n" if shared else ""
    text, python = "", ""
    for name, inner in (("Inner", None), ("Outer", "Inner")):
        lines = [_write(random, target, routes) for target in (("X", "X"), ("Y", "Y"))]
        lines += [_write(random, random.choice(routes), routes) for _ in routes]
        if inner:
            x, y = (
                random.choice([("X", "X"), ("Y", "Y"), ("X[1…2]", "X[0:2]"), ("Y[1…2]", "Y[0:2]")])
                for _ in "xy"
            )
            lines.append((f"{inner}({x[0]}, {y[0]})\n", f"{inner}({x[1]}, {y[1]})\n"))
        random.shuffle(lines)
        own, plain = (indent("".join(side), "    ") for side in zip(*lines, strict=True))
        text += f"procedure {name}(X, Y)\n{header}{own}"
        python += f"def {name}(X, Y):\n{plain}"
    (x, plain_x), (y, plain_y), called = (
        random.choice(_PARTS),
        random.choice(_PARTS),
        random.choice(["Inner", "Outer"]),
    )
    text += _PARTS_START + "".join(_ROUTES_START[name] for name, _ in routes)
    text += f"for k ← 1 to 3\n    {called}({x}, {y})\nprint A, B, M\n"
    names = {"A": np.arange(1, 5), "B": np.arange(5, 8), "M": np.arange(1, 10).reshape(3, 3)}
    exec(f"{python}for k in (1, 2, 3):\n    {called}({plain_x}, {plain_y})", names)
    return text, " ".join(str(names[name].tolist()) for name in "ABM")


def _write(random, target, routes):
    source, i, j = (
        random.choice([("X", "X"), ("Y", "Y"), *routes]),
        random.randint(1, 2),
        random.randint(1, 2),
    )
    return (
        f"{target[0]}[{i}] ← (3 * {source[0]}[{j}] + 1) mod 11\n",
        f"{target[1]}[{i - 1}] = (3 * {source[1]}[{j - 1}] + 1) % 11\n",
    )


# A value that is assigned, and lines that use it. `#` is an update, and `@` a new value.
_VALUES = [
    ("{v}", "{v}"),
    ("@", "@"),
    ("copy({v})", "{v}.copy()"),
    ("Same({v})", "{v}"),
    ("Same(@)", "@"),
    ("Either({v}, {w}, k)", "({v} if k == 2 else {w})"),
    ("Either(@, {w}, k)", "(@ if k == 2 else {w})"),
    ("Stored({v}, o)", "stored({v})"),
    ("Stored(@, o)", "stored(@)"),
    ("Named-Twice(o)", "stored(@)"),
    ("Deep({v}, 3)", "{v}"),
    ("Grown({v})", "grown({v})"),
    ("Both({v})[2]", "{v}"),
    ("if k = 1 then {v} else @", "({v} if k == 1 else @)"),
    ("o.held", "o[0]"),
    ("last(L)", "L[-1]"),
    ("[{v}, {w}][1]", "{v}"),
]
_LINES = [
    *[("{u} ← {u} #", "{u} = {u} #")] * 6,
    *[("{u} ← {e}", "{u} = {e}")] * 4,
    ("{u}, {v} ← {v}, {u}", "{u}, {v} = {v}, {u}"),
    ("{u} ← {v} ← {e}", "{u} = {v} = {e}"),
    ("o.held ← {e}", "o[0] = {e}"),
    ("append(L, {e})", "L.append({e})"),
    ("L ← [{v}, {e}]", "L = [{v}, {e}]"),
    ("for each {u} ∈ [{v}, {w}] do o.count ← k", "{u} = {w}"),
]
_SHARING_HELPERS = """Same(x) ≐ x
Either(x, y, k) ≐ if k = 2 then x else y
Deep(x, n) ≐ if n = 0 then x else Deep(x, n − 1)
Both(x) ≐ (1, x)
function Stored(x, o)
    o.held ← x
    return x
function Named-Twice(o)
    x ← @
    y ← x
    o.held ← y
    return x
function Grown(x)
    k ← 7
    x ← x #
    return x
"""
_SORTS = {
    "vector": (("0.5 * [2, 4]", "np.array([1.0, 2.0])"), ("+ 0.5 * [2k, 2]", "+ np.array([k, 1.0])")),
    "set": (("{1, 2}", "{1, 2}"), ("∪ {k + |L| + 3}", "| {k + len(L) + 3}")),
}


def write_sharing_program(random):
    """Returns the text and what it prints."""
    sort = random.choice(list(_SORTS))
    lines = []
    for _ in range(random.randint(3, 7)):
        names = {letter: random.choice("abc") for letter in "uvw"}
        value, line = random.choice(_VALUES), random.choice(_LINES)
        sides = [line[side].format(e=value[side].format(**names), **names) for side in (0, 1)]
        is_guarded = random.random() < 0.25 and not sides[0].startswith("for")
        lines.append((f"if k ≠ 2 then {sides[0]}", f"if k != 2: {sides[1]}") if is_guarded else sides)
    start = random.randrange(len(lines))
    own, plain = (
        "".join(f"{line[side]}\n" for line in lines[:start])
        + ("for k ← 1 to 3\n", "for k in (1, 2, 3):\n")[side]
        + "".join(f"    {line[side]}\n" for line in lines[start:])
        for side in (0, 1)
    )
    helpers = _SHARING_HELPERS.replace("x ← x #", "L ← []\n    x ← x #" if sort == "set" else "x ← x #")
    text = f"{helpers}k ← 1\na ← @\nb ← @\nc ← @\nL ← [@]\no ← new object\no.held ← @\n{own}"
    text += "print a, b, c, o.held, last(L)\n"
    python = "def stored(x):\n    o[0] = x\n    return x\ndef grown(x, k=7, L=()):\n    return x #\n"
    python += f"k = 1\na, b, c, L, o = @, @, @, [@], [@]\n{plain}shown = a, b, c, o[0], L[-1]"
    new, update = _SORTS[sort]
    exec(python.replace("@", new[1]).replace("#", update[1]), names := {"np": np})
    shown = [sorted(each) if sort == "set" else each.astype(int).tolist() for each in names["shown"]]
    printed = " ".join(map(str, shown))
    return (
        text.replace("@", new[0]).replace("#", update[0]),
        printed.replace("[", "{").replace("]", "}") if sort == "set" else printed,
    )
