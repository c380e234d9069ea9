"""`round` rounds the number as it prints, by every route."""

import math
from decimal import ROUND_HALF_UP, Decimal
from random import Random

import pytest

import pseudo
from tests import cases

ROUTES = {
    "python": cases.run,
    "native": lambda program: cases.run(program, engine="native"),
    "exported": cases.run_exported,
}
EXAMPLES = {
    "round(1.005, 2), round(2.675, 2), round(0.285, 2)": "1.01 2.68 0.29",
    "round(-1.005, 2), round(1.0049999999999, 2), round(-0.004, 2)": "-1.01 1 0",
    "round(1.005 * 100), round(-1.005 * 100), round(2.4999999999999), round(2.5)": "101 -101 2 3",
    "round(1250, -2), round(-1250, -2), round(1249.99, -2), round(0.285 * 10000, -2)": "1300 -1300 1200 2900",
    "round(123456789012345.6), round(4503599627370497.0)": "123456789012346 4503599627370497",
    "round(1e300, 2), round(1.5, 400), round(1.5, -400), round(∞, 2), round(-∞, -2)": "1e+300 1.5 0 ∞ -∞",
    "round(1.005e-20, 22), round(2.675e40, -38)": "1.01e-20 2.68e+40",
    "round(1 / 3, 15) = 0.333333333333333": "true",
}


@pytest.mark.parametrize("route", ROUTES)
def test_examples(route):
    program = "".join(f"print {calls}\n" for calls in EXAMPLES)
    assert ROUTES[route](program).split("\n") == list(EXAMPLES.values())


def test_a_long_integer_is_rounded_by_all_its_digits():
    program = "print round(1249999999999999999, -17)"
    assert cases.run(program) == cases.run_exported(program) == "1.2e+18"
    with pytest.raises(pseudo.PseudoError, match="15 digits"):
        cases.run(program, engine="native")


def near_halves():
    """Halves, the least numbers that print as them, and the reals on either side of each."""
    draw = Random(5)
    for _ in range(1500):
        places, digits = draw.randint(-6, 7), draw.randint(0, 12)
        half = (draw.randrange(10**digits) + Decimal("0.5")).scaleb(-places)
        for centre in (half, half - Decimal(5).scaleb(half.adjusted() - 14)):
            for steps in range(-2, 3):
                yield draw.choice([1, -1]) * (float(centre) + steps * math.ulp(float(centre))), places


@pytest.mark.parametrize("engine", ["python", "native"])
def test_it_is_the_printed_number_rounded_in_decimal(engine):
    numbers, places = map(list, zip(*near_halves(), strict=True))
    program = "R ← copy(X)\nfor i ← 1 to length(X) do R[i] ← round(X[i], P[i])\nreturn R"
    found = pseudo.run(cases.source(program), {"X": numbers, "P": places}, engine=engine)["R"].tolist()
    assert found == [
        float(Decimal(f"{x:.14g}").quantize(Decimal(1).scaleb(-k), ROUND_HALF_UP))
        for x, k in zip(numbers, places, strict=True)
    ]
