"""The signs of the notation, and the conversions that the compiler puts in."""

from contextvars import ContextVar

from pseudo.core.kinds import ANY, BOOLEAN, INTEGER, NEVER, NUMBER, REAL, TEXT, Kind, Shape
from pseudo.library.declaration import Builtin, Form, Rule, Typing, element_of, flat, named, same, unknown

# The native engine sets it for a second try at a program whose powers have outgrown the reals.
POWERS_ARE_WHOLE = ContextVar("powers are whole", default=False)


def operator(name: str, *forms: Form) -> Builtin:
    return Builtin((name,), "", ("", ""), named(name, forms))


def arithmetic(_: Typing, *kinds: Kind) -> Kind:
    return REAL if REAL in kinds else NUMBER if NUMBER in kinds else INTEGER


def _arithmetic_forms(python: str, checked: str, *derivatives: str) -> tuple[Form, ...]:
    plain = Form(
        "a: number, b: number", arithmetic, python, vector=python, derivatives=derivatives, outgrows=True
    )
    return plain._replace(signature="a: integer, b: integer", native=f"{checked}(site, a, b)"), plain


def _set_of(typing: Typing, *kinds: Kind) -> Kind:
    for kind in kinds:
        typing.lattice.decide(kind, Shape.SET)
    return typing.fresh(Shape.SET, typing.lattice.join_all(element_of(typing, kind) for kind in kinds))


def _part_of(typing: Typing, whole: Kind, _: Kind) -> Kind:
    return _set_of(typing, whole)


def _on_members(signature: str, kind: Rule, python: str, native: str) -> Form:
    return Form(signature, kind, python, native, native_takes="members members")


def _indicator(sign: str, python: str) -> Builtin:
    """A comparison as 1 or 0, for derivatives."""
    test = f"a {python} b"
    form = Form("a: number, b: number", REAL, f"1.0 if {test} else 0.0", vector=f"1.0 * ({test})")
    return operator(f"1 if {sign}", *flat(form))


_COMPARISONS = {"=": "==", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
_REMAINDER = ("g", "-g * (a div b)")
# The comparisons keep a base of zero from being inverted, or from reaching the logarithm.
_POWER = ("g * b * a ^ (b - (b ≠ 0))", "g * y * ln(a + (a = 0))")
_ANY_POWER = Form(
    "a: number, b: number",
    lambda _, a, b: REAL if REAL in (a, b) else NUMBER,
    "power(a, b)",
    "power(site, a, b)",
    vector="vector_power(a, b)",
    derivatives=_POWER,
    outgrows=True,
    name="^",
)
INTEGER_POWER = _ANY_POWER._replace(
    signature="a: integer, b: integer", kind=lambda *_: INTEGER if POWERS_ARE_WHOLE.get() else NUMBER
)
_UNKNOWN, _ENTRIES = "a: numeric, b: numeric", "a: entries, b: entries"
_UNION, _DIFFERENCE = (f"{change}_all(site, set_of(site, result, a), b)" for change in ("include", "exclude"))

OPERATORS = [
    operator(
        "+",
        *_arithmetic_forms("a + b", "add", "g", "g"),
        Form("a: text, b: textual", TEXT, "a + b", False, joins=True),
        Form("a: textual, b: text", TEXT, "a + b", False, joins=True),
        Form(_UNKNOWN, unknown, "a + b", False),
    ),
    operator(
        "-",
        *_arithmetic_forms("a - b", "subtract", "g", "-g"),
        _on_members("a: set, b: entries", _part_of, "Set(a) - b", _DIFFERENCE),
        _on_members("a: entries, b: set", _part_of, "Set(a) - b", _DIFFERENCE),
        Form(_UNKNOWN, unknown, "a - b", False),
    ),
    operator(
        "*",
        *_arithmetic_forms("a * b", "multiply", "g * b", "g * a"),
        Form(_UNKNOWN, unknown, "a * b", False),
    ),
    operator(
        "⊙",
        *_arithmetic_forms("a * b", "multiply", "g * b", "g * a"),
        Form(_UNKNOWN, unknown, "spread(operator.mul, a, b)", False),
    ),
    operator(
        "/",
        Form(
            "a: number, b: number",
            REAL,
            "a / b",
            "ratio(a, unless(site, b == 0, b))",
            vector="a / nonzero(b)",
            derivatives=("g / b", "-g * y / b"),
        ),
        Form(_UNKNOWN, unknown, "a / b", False),
    ),
    operator(
        "div",
        *flat(
            Form(
                "a: integer, b: integer", INTEGER, "a // b", "quotient(site, a, b)", vector="a // nonzero(b)"
            ),
            Form(
                "a: number, b: number",
                arithmetic,
                "a // b",
                "a // unless(site, b == 0, b)",
                "a // nonzero(b)",
            ),
        ),
        Form("a: scalar, b: scalar", NUMBER, "a // b", False),
    ),
    operator(
        "div if whole",
        *flat(
            Form(
                "a: scalar, b: scalar",
                NUMBER,
                "quotient_if_whole(a, b)",
                "a // unless(site, b == 0, b) if a % 1 == 0 and b % 1 == 0 else a / unless(site, b == 0, b)",
            )
        ),
    ),
    operator(
        "mod",
        Form(
            "a: integer, b: integer", INTEGER, "a % b", "remainder(site, a, b)", "a % nonzero(b)", _REMAINDER
        ),
        Form(
            "a: number, b: number",
            arithmetic,
            "a % b",
            "a % unless(site, b == 0, b)",
            "a % nonzero(b)",
            _REMAINDER,
        ),
        Form("a: scalar, b: scalar", NUMBER, "a % b", False),
    ),
    operator(
        "^",
        INTEGER_POWER,
        _ANY_POWER,
        Form("a: scalar, b: scalar", NUMBER, "power(a, b)", False),
    ),
    operator(
        "^ a small literal",
        Form("a: integer, b: integer", INTEGER, "a ** b", "integer_power(site, a, b)", "a ** b", _POWER),
    ),
    operator(
        "²",
        Form("a: number", arithmetic, "a * a", vector="a ** 2", derivatives=("2 * g * a",), outgrows=True),
    ),
    operator(
        "negate",
        Form("a: integer", INTEGER, "-a", "subtract(site, 0, a)", "-a", ("-g",)),
        Form("a: number", arithmetic, "-a", vector="-a", derivatives=("-g",)),
        Form("a: numeric", unknown, "-a", False),
    ),
    operator("<<", Form("a: whole, b: whole", INTEGER, "shift_left(a, b)", "shift_left(site, a, b)")),
    operator(">>", Form("a: whole, b: whole", INTEGER, "a >> b", "a >> min(unless(site, b < 0, b), 63)")),
    operator(
        "&",
        Form("a: boolean, b: boolean", BOOLEAN, "a & b"),
        Form("a: whole, b: whole", INTEGER, "a & b"),
    ),
    operator("not", Form("a: any", BOOLEAN, "not a")),
    operator("∪", _on_members(_ENTRIES, _set_of, "union(a, b)", _UNION)),
    operator("∩", _on_members(_ENTRIES, _part_of, "intersection(a, b)", "intersection(site, result, a, b)")),
    operator(
        "⊆", Form(_ENTRIES, BOOLEAN, "is_subset(a, b)", "is_subset(site, a, b)", native_takes="members set")
    ),
    operator(
        "∈",
        Form("a: any, b: set", BOOLEAN, "a in b", "has_key(site, a, b)", native_takes="key set"),
        Form("a: any, b: unknown", BOOLEAN, "contains(b, a)", False),
        Form("a: any, b: table", BOOLEAN, "a in b", "has_key(site, a, b)", native_takes="key table"),
        Form("a: text, b: text", BOOLEAN, "a in b", False),
        Form("a: number, b: numbers", BOOLEAN, "a in b", False, native_takes="sought array"),
        Form("a: any, b: sized", BOOLEAN, "contains(b, a)", False, native_takes="sought array"),
    ),
    operator(
        "equal",
        Form("a: any, b: any", BOOLEAN, "equal(a, b)", "equal(site, a, b)", native_takes="alike alike"),
    ),
    operator(
        "= ∅",
        Form("a: unknown", BOOLEAN, "is_empty(a)", False),
        Form("a: sized", BOOLEAN, "len(a) == 0"),
    ),
    operator("truth", Form("a: any", BOOLEAN, "truth(a)", "a")),
    operator("whole", Form("a: scalar", INTEGER, "whole(a)", "whole(site, a)", derivatives=("g",))),
    operator("as real", Form("a: number", REAL, "float(a)", derivatives=("g",))),
    operator(
        "⌊/⌋",
        *flat(
            Form("a: integer, b: integer", INTEGER, "a // b", "quotient(site, a, b)"),
            Form(
                "a: scalar, b: scalar",
                INTEGER,
                "floor_quotient(a, b)",
                "whole(site, np.floor(a / unless(site, b == 0, b)))",
            ),
        ),
    ),
    operator("⌊√⌋", Form("a: scalar", INTEGER, "floor_root(a)", "floor_root(site, a)", derivatives=(None,))),
    operator("|", Form("a: any", NUMBER, "magnitude(a)", False)),
    operator(
        "renumber",
        Form("a: any, b: any", same, "renumbered(a, *b)", "numbered(a, b[0])", native_takes="array single"),
    ),
    operator("length field", Form("a: any, b: text", ANY, "length_of(a, b)", False)),
    operator(
        "has fields", Form("a: any", BOOLEAN, "has_fields(a)", "holds(a, objects)", native_takes="mixed")
    ),
    operator("members", Form("a: any", ANY, "members(a)", False)),
    operator(
        "write back",
        Form(
            "a: any, b: any, c: any, d: any",
            NEVER,
            "write_back(a, b, c, d)",
            "write_back(site, a, b, c, d)",
            effect=True,
            mutates=True,
        ),
    ),
    operator("snapshot", Form("a: any", same, "snapshot(a)", "snapshot(site, a)")),
    # The derivative of a logarithm exists only where the logarithm does.
    operator(
        "positive",
        Form(
            "x: number", same, "x if x > 0 else math.log(x)", "unless(site, x <= 0, x)", "positive(x)", ("g",)
        ),
    ),
    *(_indicator(sign, python) for sign, python in _COMPARISONS.items()),
]
