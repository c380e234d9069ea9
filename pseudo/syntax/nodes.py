"""The syntax tree: one language, whichever way the listing was spelt.

Nodes compare by identity, so later passes can use them as keys. What a node means may depend on kinds
(`f[x]` is a field or an entry, `α(x)` a call or a product); the tree records only what was written.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from pseudo.source import Span

T = TypeVar("T")
# The types that bear on a result. All their spellings are in `syntax/declarations.py`.
TypeWord = Literal["integer", "real", "const", "queue", "stack"]


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@node
class Node:
    span: Span

    def children(self) -> Iterator[Node]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif type(value) is tuple:
                yield from (item for item in value if isinstance(item, Node))

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending: list[Node] = [self]
        while pending:
            yield (current := pending.pop())
            pending.extend(reversed(list(current.children())))

    def __repr__(self) -> str:
        parts = (repr(value) for name, value in vars(self).items() if name not in ("span", "comment"))
        return f"{type(self).__name__}({', '.join(parts)})"


class Expression(Node):
    pass


@node
class Number(Expression):
    value: int | float


@node
class Text(Expression):
    value: str


@node
class Constant(Expression):
    value: Literal["true", "false", "nil", "∞"]


@node
class Name(Expression):
    """`text` keeps its case, with symbols in their plain form: `\\alpha` is `α`, `S'` is `S′`."""

    text: str


@node
class Group(Expression):
    """`(e)`, or the braces of `γ^{e}`."""

    inner: Expression


@node
class Unary(Expression):
    """`−x`, `+x`, `not c`, `√x`, `Wᵀ`, and the paired signs `⌊x⌋`, `⌈x⌉`, `|x|`, `‖v‖`."""

    operator: Literal["-", "+", "not", "√", "ᵀ", "⌊", "⌈", "|", "‖"]
    operand: Expression


@node
class Binary(Expression):
    """One of `+ - * / div mod ^ · ⊙ ∪ ∩ << >> & and or`, or `""` for factors side by side.

    `x²` is `x ^ 2`, and `uᵀv` is `Unary("ᵀ", u)` side by side with `v`.
    """

    operator: str
    left: Expression
    right: Expression


@node
class Comparison(Expression):
    """A chain of `= ≠ < ≤ > ≥ ∈ ∉ ⊆`, with one operand more than it has operators."""

    operators: tuple[str, ...]
    operands: tuple[Expression, ...]


@node
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@node
class Apply(Expression):
    """`f(a, b)` or `f[a, b]`; the bracket is `""` in `lg n`. In `π(a | s)`, `bar` is 1."""

    head: Expression
    arguments: tuple[Expression, ...]
    bracket: Literal["(", "[", ""]
    bar: int | None = None


@node
class Field(Expression):
    """`x.f` or `x->f`."""

    owner: Expression
    name: Name


@node
class Range(Expression):
    """`a…b`."""

    first: Expression
    last: Expression


@node
class Whole(Expression):
    """The `·` of `Q[s, ·]`."""


@node
class Ellipsis(Expression):
    """The `…` among the items of `{1, 2, …}` or `for t ← 0, 1, 2, …, n`."""


@node
class Collection(Expression):
    """An array `[1, 2]` (also `⟨1, 2⟩`), a tuple `(1, 2)` (also bare, `a, b`), or a set `{1, 2}` or `∅`."""

    bracket: Literal["[", "(", "{"]
    items: tuple[Expression, ...]


@node
class New(Expression):
    """`new node`, or `new priority queue`. An `empty queue` is a collection, however it is used."""

    word: str
    is_empty: bool = False


@node
class BigOperator(Expression):
    """`Σ_{i=1}^{n} e` has a Range for its domain, and `max_a e` has none."""

    operator: Literal["Σ", "Π", "max", "min", "argmax", "argmin"]
    index: Name
    domain: Expression | None
    body: Expression


@node
class Gradient(Expression):
    variable: Name | None
    body: Expression


@node
class Statement(Node):
    """A block statement's span is its header. `comment` is what trails that line, without its `△`."""

    comment: str = field(default="", kw_only=True)


Block = tuple[Statement, ...]


@node
class Comment(Statement):
    """A line with nothing but `comment` on it."""


@node
class Declaration(Comment):
    """`integer i, j`, which runs nothing. `integer h ← e` is one of these and then an assignment."""

    type: TypeWord
    names: tuple[str, ...]


@node
class Assign(Statement):
    """`i ← j ← e`. A target is a Name, Apply, Field, or a tuple Collection of those."""

    targets: tuple[Expression, ...]
    value: Expression
    declares: bool = False  # let v ← e


@node
class Update(Statement):
    """`x += e`; `x++` has the Number 1 for its value."""

    operator: str
    target: Expression
    value: Expression


@node
class Declared(Node):
    """A name with any bounds after it, each a Range or a size: `A[0…n−1]` in a header or after `let`."""

    name: Name
    bounds: tuple[Expression, ...] = ()
    type: TypeWord | None = None
    by_reference: bool = False


@node
class LetArrays(Statement):
    """`let L[1…m] and R[1…n] be new arrays`; with no bounds, `let T be a new table`."""

    arrays: tuple[Declared, ...]
    word: str = "array"  # in the singular


@node
class Exchange(Statement):
    left: Expression
    right: Expression


@node
class Call(Statement):
    """`call P(x)`, `P(x)` or `call P`: an Apply, Name or Field."""

    call: Expression


@node
class If(Statement):
    """An `else if` is an `otherwise` that holds one If."""

    condition: Expression
    then: Block
    otherwise: Block


@node
class While(Statement):
    """`loop` has the Constant true for its condition."""

    condition: Expression
    body: Block


@node
class Repeat(Statement):
    body: Block
    condition: Expression
    until_comment: str = ""


@node
class For(Statement):
    """`for t ← 0, 1, 2, …` has the Constant ∞ for `last`."""

    counter: Name
    first: Expression
    last: Expression
    step: Expression | None
    downward: bool
    body: Block


@node
class ForEach(Statement):
    """The target is a Name or a tuple Collection; `for x in 1..n` has a Range for its items."""

    target: Expression
    items: Expression
    body: Block
    noun: str = ""  # The `vertex` of `for each vertex u`.


LOOPS = While | Repeat | For | ForEach


@node
class Jump(Statement):
    word: Literal["break", "continue"]


@node
class Return(Statement):
    value: Expression | None


@node
class Print(Statement):
    values: tuple[Expression, ...]


@node
class Error(Statement):
    """`error "text"`; several values are joined as `print` joins them."""

    values: tuple[Expression, ...]


@node
class Global(Statement):
    names: tuple[Name, ...]


@node
class Interval(Node):
    """`(0, 1]` as the range of an input."""

    low: Expression
    high: Expression
    includes_low: bool
    includes_high: bool


@node
class Parameter(Statement):
    """`parameter α ∈ (0, 1] ← 0.1`. The range may be a set, `{"a", "b"}` or `{1, 2, …}`, or a Range."""

    name: Name
    allowed: Interval | Expression | None
    default: Expression | None


@node
class Use(Statement):
    """`use a, b`."""

    names: tuple[Name, ...]


@node
class Procedure(Statement):
    """Any definition. `f(x) ≐ e` has the keyword `≐` and one Return for its body."""

    name: Name
    parameters: tuple[Declared, ...]
    body: Block
    keyword: Literal["procedure", "function", "≐"]
    bar: int | None = None
    level_body: bool = False  # The body was level with the header, so it may have swallowed the main program.
    result_type: TypeWord | None = None


@node
class Program(Node):
    body: Block


def statements(block: Iterable[Statement]) -> Iterator[Statement]:
    """Every statement in `block`, at any depth, in the order written."""
    pending = list(block)[::-1]
    while pending:
        yield (statement := pending.pop())
        if isinstance(statement, If):
            pending += reversed((*statement.then, *statement.otherwise))
        elif isinstance(statement, LOOPS | Procedure):
            pending += reversed(statement.body)
