"""Built-ins on whole vectors and matrices."""

from pseudo.core.kinds import NUMBER, REAL, Container, Kind, Shape, levels, scalar_of
from pseudo.library.declaration import Form, Typing, builtin, unknown
from pseudo.library.operators import OPERATORS, arithmetic


def vector_of(typing: Typing, element: Kind, *firsts: int | None) -> Kind:
    """The kind of a new vector or matrix, from the first index of each dimension."""
    for first in reversed(firsts):
        element = typing.fresh(Shape.ARRAY, element, first)
    typing.lattice.mark_vector(element)
    return element


def _scalar(typing: Typing, *arrays: Kind) -> Kind:
    kind = arithmetic(typing, *map(scalar_of, arrays))
    return REAL if kind is NUMBER else kind


def _product(typing: Typing, a: Container, b: Container) -> Kind:
    outer = [*levels(a)[:-1], *levels(b)[1:]]
    return vector_of(typing, _scalar(typing, a, b), *(array.first for array in outer))


def _softmax(typing: Typing, preferences: Kind) -> Kind:
    if not isinstance(preferences, Container):
        return typing.fresh(Shape.ARRAY, REAL, None)
    return typing.fresh(Shape.ARRAY, REAL, preferences.first)


_TIMES = next(operator for operator in OPERATORS if operator.names == ("*",))

BUILTINS = [
    builtin(
        "dot",
        "library.dot",
        ("print dot([1, 2], [3, 4])", "11"),
        *(form._replace(vector=None) for form in _TIMES.forms[:2]),
        Form(
            "u: vector, v: vector",
            _product,
            "inner(u, v)",
            derivatives=("g * v", "g * u"),
            sums_products=True,
        ),
        Form(
            "W: matrix, x: vector",
            _product,
            "W @ x",
            "matrix_vector(W, x)",
            None,
            ("outer(g, x)", "g · W"),
            "ndarray",
            sums_products=True,
        ),
        Form(
            "x: vector, W: matrix",
            _product,
            "x @ W",
            "vector_matrix(x, W)",
            None,
            ("W · g", "outer(x, g)"),
            "ndarray",
            sums_products=True,
        ),
        Form(
            "A: matrix, B: matrix",
            _product,
            "A @ B",
            "matrix_matrix(A, B)",
            None,
            ("g · Bᵀ", "Aᵀ · g"),
            "ndarray",
            sums_products=True,
        ),
        Form("a: numeric, b: numeric", unknown, "dot(a, b)", False),
    ),
    builtin(
        "outer",
        "library.outer",
        ("print outer([1, 2], [3, 4])", "[[3, 4], [6, 8]]"),
        Form(
            "u: vector, v: vector",
            lambda typing, u, v: vector_of(typing, _scalar(typing, u, v), u.first, v.first),
            "np.outer(u, v)",
            sums_products=True,
            derivatives=("g · v", "u · g"),
            makes="ndarray",
        ),
    ),
    builtin(
        "transpose",
        "library.transpose",
        ("print transpose([[1, 2]])", "[[1], [2]]"),
        Form("v: vector", lambda _, v: v, "v", derivatives=("g",)),
        Form(
            "W: matrix",
            lambda typing, w: vector_of(typing, _scalar(typing, w), w.element.first, w.first),
            "W.T.copy()",
            "transposed(W)",
            derivatives=("gᵀ",),
            makes="ndarray",
        ),
        Form("a: numeric", unknown, "transposed(a)", False),
    ),
    builtin(
        "inverse",
        "library.inverse",
        ("print inverse([[2, 0], [0, 4]])", "[[0.5, 0], [0, 0.25]]"),
        Form(
            "W: matrix",
            lambda typing, w: vector_of(typing, REAL, w.element.first, w.first),
            "inverse(W)",
            derivatives=("-(yᵀ · g) · yᵀ",),
            makes="ndarray",
        ),
    ),
    builtin(
        "solve",
        "library.solve",
        ("print solve([[2, 0], [0, 4]], [1, 1])", "[0.5, 0.25]"),
        Form(
            "W: matrix, b: vector",
            lambda typing, w, _: vector_of(typing, REAL, w.element.first),
            "solution(W, b)",
            derivatives=("-outer(solve(Wᵀ, g), y)", "solve(Wᵀ, g)"),
            makes="ndarray",
        ),
    ),
    builtin(
        "reshape",
        "library.reshape",
        ("print reshape([1, 2, 3, 4], 2, 2)", "[[1, 2], [3, 4]]"),
        Form(
            "v: vector, rows: whole, columns: whole",
            lambda typing, v, *_: vector_of(typing, _scalar(typing, v), 1, 1),
            "reshaped(v, rows, columns).copy()",
            "copied(reshaped(v, rows, columns))",
            derivatives=("flatten(g)", None, None),
            makes="ndarray",
        ),
    ),
    builtin(
        "flatten",
        "library.flatten",
        ("print flatten([[1, 2], [3, 4]])", "[1, 2, 3, 4]"),
        Form(
            "W: matrix",
            lambda typing, w: vector_of(typing, _scalar(typing, w), 1),
            "W.flatten()",
            "copied(flattened(W))",
            derivatives=("reshape(g, length(W), length(g) div length(W))",),
            makes="ndarray",
        ),
    ),
    builtin(
        "norm",
        "library.norm",
        ("print norm([3, 4])", "5"),
        Form("v: vector", REAL, "math.sqrt(inner(v, v))", derivatives=("(g / (y + (y = 0))) * v",)),
        Form("v: numbers", REAL, "math.hypot(*v)", False),
    ),
    builtin(
        "softmax",
        "library.softmax",
        ("print softmax([0, 0])", "[0.5, 0.5]"),
        Form(
            "h: numbers",
            _softmax,
            "softmax(h)",
            derivatives=("y * (g - g · y)",),
            makes="list",
        ),
    ),
]
