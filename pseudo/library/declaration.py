"""What there is to say about a built-in."""

from collections.abc import Callable
from functools import cache
from operator import call
from typing import Literal, NamedTuple, Protocol

from pseudo.catalogue import Words, words
from pseudo.core.kinds import (
    ANY,
    BOOLEAN,
    INTEGER,
    NEVER,
    OBJECT,
    REAL,
    Container,
    Kind,
    Shape,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_ndarray,
    is_number,
    is_priority_queue,
    is_set,
    is_table,
    is_vague,
    levels,
    scalar_of,
)
from pseudo.core.lattice import Lattice


class Typing(Protocol):
    """What a kind rule may use."""

    lattice: Lattice

    def fresh(self, shape: Shape, element: Kind, first: int | None = 1) -> Container:
        """The kind of a container that is made at this call."""


Rule = Callable[..., Kind]  # (typing, *argument kinds)


def _numeric(kind: Kind, rank: int) -> bool:
    scalar = scalar_of(kind)
    numbered = all(array.first is not None for array in levels(kind))
    return len(levels(kind)) == rank and numbered and (is_number(scalar) or scalar is NEVER)


def _may_hold_numbers(kind: Kind) -> bool:
    return is_vague(kind) or is_number(scalar_of(kind)) or is_vague(scalar_of(kind))


# Some patterns also convert: `whole` to an integer, `string` to text, `vector` and `matrix` to NumPy
# arrays, and `entries`, `numbers` and `sequence` to values that are all set. `element` goes into
# the first argument.
PATTERNS: dict[str, Callable[[Kind], bool]] = {
    "any": lambda kind: True,
    "unknown": is_vague,
    "boolean": lambda kind: kind is BOOLEAN,
    "integer": lambda kind: kind is INTEGER,
    "real": lambda kind: kind is REAL,
    "number": is_number,
    "whole": lambda kind: is_number(kind) or is_vague(kind),
    "scalar": lambda kind: is_number(kind) or is_vague(kind),
    "numeric": _may_hold_numbers,
    "text": lambda kind: isinstance(kind, TextKind),
    "textual": lambda kind: isinstance(kind, TextKind) or is_vague(kind),
    "string": lambda kind: isinstance(kind, TextKind) or is_vague(kind),
    "tuple": lambda kind: isinstance(kind, TupleKind),
    "object": lambda kind: kind is OBJECT,
    "array": is_array,
    "list": lambda kind: is_array(kind) or is_vague(kind) or (is_set(kind) and kind.shape is Shape.BLANK),
    "table": lambda kind: is_table(kind) or is_vague(kind) or (is_set(kind) and kind.shape is Shape.BLANK),
    "set": is_set,
    "queue": lambda kind: is_priority_queue(kind) or is_vague(kind),
    "ndarray": is_ndarray,
    "vector": lambda kind: _numeric(kind, 1),
    "matrix": lambda kind: _numeric(kind, 2),
    "sized": lambda kind: isinstance(kind, Container | TextKind | TupleKind) or is_vague(kind),
    "entries": lambda kind: isinstance(kind, Container | TupleKind) or is_vague(kind),
    "numbers": lambda kind: (
        (isinstance(kind, Container) and PATTERNS["scalar"](kind.element)) or is_vague(kind)
    ),
    "sequence": lambda kind: is_array(kind) or is_vague(kind),
    "flat": lambda kind: is_array(kind) and is_number(kind.element) and not kind.has(Trait.BOUNDED),
    "element": lambda kind: True,
}


class Form(NamedTuple):
    """One way to call a built-in. The first form whose patterns fit the arguments is taken.

    The templates are Python expressions in the parameters, the runtime's helpers, `rng`, and `first` (the
    first index of the first argument). The native engine compiles a template against the helpers in
    `engines/native/runtime`, and it may also use `result`, the layout of the result, and `in_python`,
    the message that has Python work out the `python` template for it.
    """

    signature: str  # "x: number, k: whole"
    kind: Kind | Rule
    python: str
    native: str | Literal[False] | None = None  # None: the same as `python`. False: it has no native form.
    vector: str | None = None  # The template for whole NumPy arrays, if it applies entry by entry.
    # What each parameter's gradient gains, in pseudocode, where `y` is the result and `g` its gradient.
    # `*` goes entry by entry, and a comparison is 1 or 0. None for a parameter: the result is flat in it.
    derivatives: tuple[str | None, ...] | None = None
    makes: Literal["list", "ndarray"] | None = None  # The template's result is a fresh one of these.
    reduces: str | None = None  # The big operator that does the same over the entries.
    effect: bool = False
    draws: bool = False  # It takes from the run's stream of random numbers.
    mutates: bool = False  # It writes to its first argument.
    gives_value: bool = True
    sums_products: bool = False  # It adds up products, in whatever order is quickest.
    joins: bool = False  # It joins two strings.
    # What the passes know it by. Unless it is given, it is the first name of the built-in that declares it.
    name: str = ""

    @property
    def parameters(self) -> list[str]:
        return [part.split(":")[0].strip() for part in self.signature.split(",") if part]

    @property
    def patterns(self) -> list[str]:
        return list(_patterns_in(self.signature))

    def accepts(self, kinds: list[Kind]) -> bool:
        tests = _tests_in(self.signature)
        return len(tests) == len(kinds) and all(map(call, tests, kinds))


@cache
def _patterns_in(signature: str) -> tuple[str, ...]:
    return tuple(part.split(":")[1].strip() for part in signature.split(",") if part)


@cache
def _tests_in(signature: str) -> tuple[Callable[[Kind], bool], ...]:
    return tuple(PATTERNS[pattern] for pattern in _patterns_in(signature))


def flat(*forms: Form) -> tuple[Form, ...]:
    """Forms whose results move only in jumps, so that they pass no gradient on."""
    return tuple(form._replace(derivatives=(None,) * len(form.parameters)) for form in forms)


class Builtin(NamedTuple):
    names: tuple[str, ...]
    doc: Words | None  # An operator has none.
    example: tuple[str, str]  # A program, and what it prints.
    forms: tuple[Form, ...]
    folds: bool = False  # Any number of arguments, taken two at a time.
    fill: int | Literal["first argument"] | None = None  # It makes an array from bounds, with this in it.
    decides: Callable[..., bool | None] | None = None  # Its answer from kinds and literals, before the run.


def builtin(names: str, doc: str, example: tuple[str, str], *forms: Form) -> Builtin:
    """`doc` is the code of the words that say what it does."""
    spellings = tuple(names.split())
    return Builtin(spellings, words(doc), example, named(spellings[0], forms))


def named(name: str, forms: tuple[Form, ...]) -> tuple[Form, ...]:
    """A form that two built-ins share keeps the name that it was given first."""
    return tuple(form if form.name else form._replace(name=name) for form in forms)


def element_of(typing: Typing, kind: Kind, *_: Kind) -> Kind:
    """The kind of what a walk over `kind` yields."""
    if isinstance(kind, TupleKind):
        return typing.lattice.join_all(kind.items)
    if isinstance(kind, TextKind):
        return TextKind()
    return kind.element if isinstance(kind, Container) else kind


def same(typing: Typing, kind: Kind, *_: Kind) -> Kind:
    return kind


def unknown(typing: Typing, *kinds: Kind) -> Kind:
    """The rule of a general form: it may hand any of its arguments on."""
    for kind in kinds:
        typing.lattice.escape(kind)
    return ANY
