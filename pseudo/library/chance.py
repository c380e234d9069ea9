"""Random draws, all from the run's one seeded stream."""

from pseudo.core.kinds import INTEGER, NEVER, NUMBER, REAL, Container, Kind, Trait
from pseudo.library.declaration import Form, Typing, builtin


def _shuffled(typing: Typing, array: Kind) -> Kind:
    if isinstance(array, Container):
        typing.lattice.mark(array, Trait.RAGGED)
    return NEVER


_REAL_BETWEEN = Form(
    "a: scalar, b: scalar",
    REAL,
    "random_real(rng, a, b)",
    effect=True,
    draws=True,
)

BUILTINS = [
    builtin(
        "random rand",
        "library.random",
        ("print random(3, 3)", "3"),
        Form("", REAL, "rng.random()", effect=True, draws=True),
        Form(
            "a: integer, b: integer",
            INTEGER,
            "random_integer(rng, a, b)",
            effect=True,
            draws=True,
        ),
        _REAL_BETWEEN._replace(signature="a: real, b: number"),
        _REAL_BETWEEN._replace(signature="a: number, b: real"),
        Form("a: scalar, b: scalar", NUMBER, "random_between(rng, a, b)", False, effect=True, draws=True),
    ),
    builtin("uniform", "library.uniform", ("print uniform(2, 2)", "2"), _REAL_BETWEEN),
    builtin(
        "normal",
        "library.normal",
        ("print normal(5, 0)", "5"),
        Form(
            "mean: scalar, deviation: scalar",
            REAL,
            "normal(rng, mean, deviation)",
            effect=True,
            draws=True,
        ),
    ),
    builtin(
        "sample",
        "library.sample",
        ("print sample([0, 1, 0])", "2"),
        Form(
            "p: sequence",
            INTEGER,
            "sample(rng, p) + first",
            effect=True,
            draws=True,
        ),
    ),
    builtin(
        "shuffle",
        "library.shuffle",
        ("A ← [1, 1]\nshuffle(A)\nprint A", "[1, 1]"),
        Form(
            "A: list",
            _shuffled,
            "shuffle(rng, A)",
            effect=True,
            draws=True,
            mutates=True,
            gives_value=False,
        ),
    ),
]
