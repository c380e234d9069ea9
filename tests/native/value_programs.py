"""Random programs that aim at machine code: strings, sets, tables, vectors, tight loops and large integers.

They have no translation, since the Python engine is the judge. Every one ends, and some stop at a fault.
"""

import re
from textwrap import indent

# A capital in angle brackets is a part: an Integer, a Condition, a String, a Pair, a set of pairs (Z), a
# List of integers, an Array that keeps its size, a Row of reals, a Variable, a Digit or an iNdex. A tight
# loop has Entries and Formulas.
_LEAVES = {
    "I": ["<V>", "<V>", "<D>"],
    "V": ["i", "j", "k"],
    "D": list("0123457"),
    "N": ["1", "2", "(<V> mod 2 + 1)"],
    "C": ["<V> < <I>"],
    "S": ["s", "t", '"ab"', '""', '"é𝛼"'],
    "P": ["p", "(<V>, <S>)"],
    "Z": ["Y", "Z"],
    "L": ["L", "K"],
    "A": ["A", "B", "M[2]"],
    "R": ["u", "v"],
    "E": ["<A>[c]", "<A>[c]", "<A>[c + 1]", "<A>[13 − c]", "<A>[c + k]", "<A>[k + 1]", "M[<N>, c]", "U[c]"],
    "F": ["<E>", "<E>", "c", "i", "<D>"],
}
_FORMS = {
    "I": [
        *("(<I> + <I>)", "(<I> − <I>)", "(<I> * <I> mod 23)", "(<I> div 2)", "gcd(<I>, <I>)", "length(<S>)"),
        *("length(<Z>)", "length(<L>)", "sum(<L>)", "max(<A>)", "argmin(<A>)", "first(<L>)", "last(<L>)"),
        *("<A>[<N>]", "first(T)", "last(T)", "min(keys(T))", "max(keys(T))", "length(values(T))", "T[1]"),
        *("sum(values(W))", 'ord((<S> + s + "z")[1])', "random(0, 5)", "length(G[<N>])", "floor(<R>[<N>])"),
    ],
    "C": [
        *(
            "<S> = <S>",
            "<S> < <S>",
            "<S> ∈ <S>",
            "<P> ∈ <Z>",
            "<P> ∉ <Z>",
            "<Z> ⊆ <Z>",
            "<Z> = <Z>",
            "<P> < <P>",
        ),
        *("<I> ∈ keys(T)", "<S> ∈ W", "<I> ∈ <L>", "<L> = <L>", "<I> ∈ G[<N>]", "(<C> and <C>)", "(not <C>)"),
    ],
    "S": [
        "(<S> + <S>)",
        "str(<I>)",
        "str(<I> / 4)",
        "reversed(<S>)",
        "chr(97 + <I> mod 5)",
        "Short(<S>)",
        "str(<P>)",
    ],
    "P": ["(<I> mod 4, <S>)", "Paired(<S>)"],
    "Z": ["(<Z> ∪ <Z>)", "(<Z> ∩ <Z>)", "(<Z> − <Z>)", "{<P>, <P>}", "(<Z> ∪ {<P>})", "copy(<Z>)"],
    "L": ["sorted(<L>)", "reversed(<L>)", "concat(<L>, [<I>])", "[<I>, <I>, <I>]", "keys(T)", "Same(<L>)"],
    "R": ["(<R> + <R>)", "(<R> − <I>)", "(<R> / 4)", "(<R> ⊙ v / 64)", "max(<R>, 0.5)", "reversed(<R>)"],
    "F": ["(<F> + <F>)", "(<F> − <F>)", "min(<F>, <F>)", "(<F> * <F>)", "(<F> mod 7)", "abs(<F>)"],
}
_STATEMENTS = [
    *("<V> ← <I> mod 5", "<V> ← <I> mod 4 − 1", "s ← Short(<S>)", "t ← Short(<S>)", 's ← s + "x"', "p ← <P>"),
    *("i, t ← <P>\ni ← i mod 5", "Y ← <Z>", "Z ← <Z>", "Z ← Z ∪ {<P>}", "Y ← Y − {<P>}", "insert(Y, <P>)"),
    *("remove(Z, <P>)", "L ← <L>", "K ← <L>", "append(L, <I>)", "k ← Pop(K) mod 3", "sort(L)", "reverse(K)"),
    *("T[max(keys(T)) + 1] ← <I>", "T[<N>] ← <I>", "remove(T, max(keys(T)))", "exchange T[1] ↔ T[2]"),
    *("W[<S>] ← <I>", "remove(W, <S>)", "G[<N>] ← G[<N>] ∪ {<I>}", "G[1] ← G[1] ∪ {<I>}", "G[2] ← G[1]"),
    *("H[<P>] ← <L>", "append(names, <S>)", "names ← sorted(names)", "B ← A", "B ← copy(A)", "shuffle(A)"),
    *("u ← <R>", "v ← <R>", "u ← u + <R>", "u ← v", "v[<N>] ← <I>", "A[<N>] ← big", "big ← big div 3"),
    *("Shift(<A>, <A>)", "Shift(A[1…12], B)", "print <S>, <Z>, <C>", "print <L>, <I>, <R>"),
    *("for each q ∈ <Z> do t ← Short(t + q[2])", "for each letter ∈ <S> do W[letter] ← <I>"),
]
_TIGHT_LOOPS = ["for c ← 1 to 11", "for c ← 2 to 9 + j", "for c ← 10 downto 1", "for c ← k + 1 to 10"]
_TIGHT_LINES = [
    *["<E> ← <F>"] * 3,
    *(
        "j ← <F> mod 3",
        "total ← total + <F>",
        "if <F> < <F> then <E> ← <F>",
        "if <E> > <F> then total ← total + 1",
    ),
    *("if <E> ≤ <E> then <E> ← <F> else <E> ← <F>", "if <E> > <E> then exchange <E> ↔ <E>"),
    "if c > 1 and <F> > <E> then <E> ← A[c − 1]",
]
_START = """Same(x) ≐ x
Paired(x) ≐ (length(x), x + "!")
function Short(x)
    return if length(x) > 6 then x[2…5] else x
procedure Shift(X, From)
    for c ← 1 to 11 do X[c + 1] ← From[c] + 1
i ← 1; j ← 2; k ← 0; total ← 0; big ← 4611686018427387900; s ← "abc"; t ← "b"; p ← (1, "b")
Y ← {(1, "b"), (2, "")}; Z ← {(0, "ab")}; L ← [3, 1, 2]; K ← [5, 4, 6, 7]; names ← ["q"]
A ← [1, 4, 2, 2, 4, 1, 0, 6, 3, 5, 9, 1, 8, 7]; B ← [1…14]; M ← ones(2, 14)
let U[1…14] be a new array
for c ← 1 to 10 do U[c] ← c
T ← new table; T[1] ← 4; T[2] ← 5; T[3] ← 6; W ← new table; W["a"] ← 1; H ← new table; H[p] ← L
G ← [{1}, {2, 3}]; u ← [0.5, 1.5, 2.0]; v ← [1.0, -2.0, 0.25]
"""
_END = "print i, j, k, total, s, t, p, Y, Z, L, K, names, A, B, M, T, W, H, G, u, v\n"


def _filled(random, form, depth):
    def part(match):
        is_deep = depth > 0 and match[1] in _FORMS and random.random() < 0.6
        return _filled(random, random.choice((_FORMS if is_deep else _LEAVES)[match[1]]), depth - 1)

    return re.sub(r"<([A-Z])>", part, form)


def _block(random, depth, size):
    lines = []
    for _ in range(size):
        sort = random.random()
        if sort < 0.2:
            body = "\n".join(
                _filled(random, each, 2) for each in random.choices(_TIGHT_LINES, k=random.randint(1, 2))
            )
            lines += [random.choice(_TIGHT_LOOPS), indent(body, "    ")]
        elif sort < 0.35 and depth < 3:
            head = random.choice(["if <C>", f"for n{depth} ← 1 to 3"])
            lines += [_filled(random, head, 2), indent(_block(random, depth + 1, 3), "    ")]
        else:
            lines.append(_filled(random, random.choice(_STATEMENTS), 2))
    return "\n".join(lines)


def write_program(random):
    return f"{_START}for n0 ← 1 to 2\n{indent(_block(random, 1, 7), '    ')}\n{_END}"
