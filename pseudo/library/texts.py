"""Built-ins on strings, and for input."""

from pseudo.core.kinds import ANY, BOOLEAN, INTEGER, NUMBER, TEXT, Kind, Shape, Trait
from pseudo.library.declaration import Form, Typing, builtin, same
from pseudo.library.operators import operator


def _pieces(typing: Typing, *_: Kind) -> Kind:
    pieces = typing.fresh(Shape.ARRAY, TEXT)
    typing.lattice.mark(pieces, Trait.RAGGED)
    return pieces


def _number_or_text(typing: Typing, _: Kind) -> Kind:
    typing.lattice.escape(TEXT)
    return ANY


ASK = Form(
    "prompt: string", TEXT, "ask(prompt)", "text_by_python(in_python, prompt)", effect=True, name="input"
)
INPUT = builtin(
    "input userinput readline", "library.input", ('print "Hello, " + input("Name? ")', "Hello, Ada"), ASK
)

BUILTINS = [
    INPUT,
    builtin(
        "format",
        "library.format",
        ("print format(2.5, 2)", "2.50"),
        Form("x: scalar, places: whole", TEXT, "with_places(x, places)", "with_places(x, places, in_python)"),
    ),
    builtin(
        "number float",
        "library.number",
        ('print number("42") + 1', "43"),
        Form("s: text", NUMBER, "number_in(s)", "number_in(s, in_python)"),
        Form("x: number", same, "x", derivatives=("g",)),
        Form("s: unknown", NUMBER, "number_in(s)", "number_in(s, in_python)"),
    ),
    builtin(
        "is-number isnumber is_number",
        "library.is-number",
        ('print is-number("2.5"), is-number("two")', "true false"),
        Form("s: any", BOOLEAN, "is_numeral(s)", "is_numeral(s, in_python)"),
    ),
    builtin(
        "lower lowercase",
        "library.lower",
        ('print lower("Ada")', "ada"),
        Form("s: string", TEXT, "s.lower()", "in_case(s, False, in_python)"),
    ),
    builtin(
        "upper uppercase",
        "library.upper",
        ('print upper("Ada")', "ADA"),
        Form("s: string", TEXT, "s.upper()", "in_case(s, True, in_python)"),
    ),
    builtin(
        "trim strip",
        "library.trim",
        ('print trim("  a b ") + "!"', "a b!"),
        Form("s: string", TEXT, "s.strip()", "trimmed(s)"),
    ),
    builtin(
        "split",
        "library.split",
        ('print split("a  b"), split("1,2", ",")', '["a", "b"] ["1", "2"]'),
        Form("s: string", _pieces, "s.split()", "words_in(s)", makes="list"),
        Form("s: string, separator: string", _pieces, "pieces_of(s, separator)", makes="list"),
    ),
    builtin(
        "join",
        "library.join",
        ('print join([1, 2], ", ")', "1, 2"),
        Form("A: entries, separator: string", TEXT, "separator.join(A)", "with_separators(A, separator)"),
    ),
    builtin(
        "substring",
        "library.substring",
        ('print substring("pseudo", 2, 3)', "seu"),
        Form("s: string, start: whole, count: whole", TEXT, "substring(s, start, count, first)"),
        Form("s: string, start: whole", TEXT, "text_from(s, start, first)"),
    ),
    builtin(
        "find",
        "library.find",
        ('print find("banana", "na"), find("banana", "x")', "3 0"),
        Form("s: string, part: string", INTEGER, "s.find(part) + first", "place_in(s, part, 0) + first"),
    ),
    builtin(
        "replace",
        "library.replace",
        ('print replace("banana", "na", "t")', "batt"),
        Form("s: string, old: string, new: string", TEXT, "s.replace(old, new)", "replaced(s, old, new)"),
    ),
]

# The compiler brings these in.
OPERATORS = [
    operator(
        "repeated",
        Form("a: text, b: whole", TEXT, "a * b", "repeated(a, b)"),
        Form("a: whole, b: text", TEXT, "a * b", "repeated(b, a)"),
    ),
    operator("only text", Form("a: any", TEXT, "only_text(a)")),
    operator(
        "number or text",
        Form("s: text", _number_or_text, "number_or_text(s)", "number_or_text(s, in_python)"),
    ),
]
