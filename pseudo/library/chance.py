"""Random draws, all from the run's one seeded stream."""

from pseudo.core.kinds import INTEGER, NEVER, NUMBER, REAL, Container, Kind, Trait
from pseudo.library.declaration import Form, Typing, builtin, element_of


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

_MEMBER = Form(
    "A: sequence", element_of, "random_member(rng, A)", effect=True, draws=True, name="random-member"
)
_MEMBER_FORMS = (
    _MEMBER._replace(signature="A: set", python="random_member(rng, list(A))"),
    _MEMBER._replace(signature="A: text"),
    _MEMBER,
)


def _tie_broken(end: str) -> Form:
    template = f"random_place_of(rng, A, place_of_{end}(A)) + first"
    return Form("A: sequence", INTEGER, template, derivatives=(None,), effect=True, draws=True)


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
    builtin(
        "random-member random-element random-choice random_member random_element random_choice",
        "library.random-member",
        ("print random-member({7})", "7"),
        *_MEMBER_FORMS,
    ),
    builtin(
        "random-argmax random_argmax",
        "library.random-argmax",
        ("print random-argmax([3, 7])", "2"),
        _tie_broken("max"),
    ),
    builtin(
        "random-argmin random_argmin",
        "library.random-argmin",
        ("print random-argmin([3, 7])", "1"),
        _tie_broken("min"),
    ),
    builtin(
        "poisson",
        "library.poisson",
        ("print poisson(0)", "0"),
        Form("mean: scalar", INTEGER, "poisson(rng, mean)", effect=True, draws=True),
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
