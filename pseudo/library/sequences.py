"""Built-ins that treat an array as a list of items."""

from pseudo.core.kinds import BOOLEAN, INTEGER, NEVER, TEXT, Container, Kind, Shape, Trait
from pseudo.library.declaration import Form, Typing, builtin, element_of


def _listed(typing: Typing, *collections: Kind) -> Kind:
    elements = [element_of(typing, collection) for collection in collections]
    result = typing.fresh(Shape.ARRAY, typing.lattice.join_all(elements))
    typing.lattice.mark(result, Trait.RAGGED)
    return result


def _integers(typing: Typing, *_: Kind) -> Kind:
    return typing.fresh(Shape.ARRAY, INTEGER)


def _rearranged(typing: Typing, array: Kind) -> Kind:
    if isinstance(array, Container):
        typing.lattice.decide(array, Shape.ARRAY)
        typing.lattice.mark(array, Trait.RAGGED)
    return NEVER


def _in_place(python: str, native: str, takes: str) -> Form:
    form = Form("A: list", _rearranged, python, native, native_takes=takes)
    return form._replace(effect=True, mutates=True, gives_value=False)


def _range(signature: str, arguments: str) -> Form:
    python = f"integers({arguments})"
    native = f"listed(site, result, {python.replace('end', 'at(site, end)')})"
    return Form(
        signature, _integers, python, native, makes="list", native_takes="bound " * signature.count(":")
    )


BUILTINS = [
    builtin(
        "concat concatenate",
        "library.concat",
        ("print concat([1], [2, 3], [])", "[1, 2, 3]"),
        Form("a: text, b: textual", TEXT, "a + b", False, joins=True),
        Form("a: textual, b: text", TEXT, "a + b", False, joins=True),
        Form(
            "A: entries, B: entries",
            _listed,
            "[*A, *B]",
            "listed(site, result, A, B)",
            derivatives=("g[1…length(A)]", "g[length(A) + 1…length(g)]"),
            makes="list",
            native_takes="listed listed",
        ),
    )._replace(folds=True),
    builtin(
        "first",
        "library.first",
        ("print first([4, 5])", "4"),
        Form("s: text", TEXT, "not_empty(s)[0]", "character(site, s, 0)"),
        Form("A: sequence", element_of, "not_empty(A)[0]", "entry(site, A, 0)", native_takes="known"),
    ),
    builtin(
        "last",
        "library.last",
        ("print last([4, 5])", "5"),
        Form("s: text", TEXT, "not_empty(s)[-1]", "character(site, s, len(s) - 1)"),
        Form(
            "A: sequence", element_of, "not_empty(A)[-1]", "entry(site, A, len(A) - 1)", native_takes="known"
        ),
    ),
    builtin(
        "rest",
        "library.rest",
        ("print rest([4, 5, 6])", "[5, 6]"),
        Form("s: text", TEXT, "not_empty(s)[1:]", False),
        Form(
            "A: sequence",
            _listed,
            "list(not_empty(A))[1:]",
            "subarray(site, listed(site, result, unless(site, len(A) == 0, A)), 1, len(A))",
            makes="list",
            native_takes="listed",
        ),
    ),
    builtin(
        "contains",
        "library.contains",
        ("print contains([4, 5], 5)", "true"),
        Form("A: sized, x: any", BOOLEAN, "contains(A, x)", False, native_takes="array sought"),
    ),
    builtin(
        "stack-empty queue-empty",
        "library.stack-empty",
        ("print Stack-Empty([4])", "false"),
        Form("A: sized", BOOLEAN, "len(A) == 0"),
    ),
    builtin(
        "sort",
        "library.sort",
        ("A ← [2, 1]\nsort(A)\nprint A", "[1, 2]"),
        _in_place("sort_in_place(A)", "sort(at(site, A), strings)", "sortable"),
    ),
    builtin(
        "reverse",
        "library.reverse",
        ("A ← [1, 2]\nreverse(A)\nprint A", "[2, 1]"),
        _in_place("reverse_in_place(A)", "reverse(A)", "rearranged"),
    ),
    builtin(
        "range",
        "library.range",
        ("print range(3), range(5, 1, -2)", "[0, 1, 2] [5, 3]"),
        _range("end: whole", "0, end, 1"),
        _range("start: whole, end: whole", "start, end, 1"),
        _range("a: whole, end: whole, step: whole", "a, end, step"),
    ),
]
