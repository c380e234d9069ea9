"""Finds the values that stay the same while a loop runs, and so can be worked out before it."""

from collections import Counter
from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import (
    BOOLEAN,
    INTEGER,
    OBJECT,
    Container,
    TextKind,
    Trait,
    TupleKind,
    is_array,
    is_ndarray,
    is_number,
    is_table,
)
from pseudo.core.program import Function, Variable
from pseudo.engines.optimiser.changes import ANYTHING, Changed, Changes, Field
from pseudo.engines.optimiser.inlining import OWNER
from pseudo.transforms.rewriting import local, rebound

# Each value is tried in a block of its own, and CPython refuses 21 nested blocks.
_MOST_DEPTH = 16
_MAY_BE_SLOW = ("power(", "factorial(", "shift_left(")


class Invariants:
    """A *depth* counts the loops round a place. A value's *home* is the least depth at which it is known."""

    def __init__(self, function: Function, changes: Changes) -> None:
        self.changes = changes
        self.depths: dict[tree.Expression, int] = {}  # Where each stands. Some have none, and stay put.
        self.homes: dict[tree.Expression, int] = {}
        self.stands_for: dict[tree.Expression, tree.Expression] = {}  # A variable for a value that is moved.
        self._loops: list[tuple[tree.Loop, Changed]] = []
        self._definitions: dict[Variable, tuple[tree.Expression, tree.Loop]] = {}
        self._assignments = Counter([*rebound(function.body), *function.parameters])
        self._block(function.body, is_sure=True)

    def moves(self, node: tree.Expression) -> bool:
        return node in self.depths and self.homes[node] < self.depths[node]

    def _block(self, block: tree.Block, is_sure: bool) -> None:
        """With `is_sure`, the first turn of the innermost loop is likely to reach it."""
        for statement in block:
            if isinstance(statement, tree.Loop):
                self._loop(statement, is_sure)
            elif not isinstance(statement, tree.Output):
                for expression in _evaluated(statement):
                    self._settle(expression, is_sure)
                for inner in statement.blocks():
                    self._block(inner, False)
                if isinstance(statement, tree.Assign):
                    self._note_definition(statement)

    def _loop(self, loop: tree.Loop, is_sure: bool) -> None:
        if isinstance(loop, tree.For):
            self._settle(loop.items, is_sure)
        if len(self._loops) < _MOST_DEPTH:
            self._loops.append((loop, self.changes.made_by([loop])))
            if isinstance(loop, tree.While | tree.Repeat):
                self._settle(loop.condition, True)
            self._block(loop.body, True)
            self._loops.pop()

    def _note_definition(self, statement: tree.Assign) -> None:
        variable = local(statement.targets[0])
        if variable and self._assignments[variable] == 1 and self.moves(statement.value):
            self._definitions[variable] = statement.value, self._loops[-1][0]

    def _settle(self, node: tree.Expression, is_sure: bool) -> int:
        """Notes the node's home, and returns the least depth at which it could be worked out."""
        depth = len(self._loops)
        if isinstance(node, tree.Reduce):
            return depth
        is_lazy = isinstance(node, tree.Choice | tree.Logical)
        least = max(
            [self._settle(each, is_sure and not (is_lazy and k)) for k, each in enumerate(node.operands)],
            default=0,
        )
        if value := self._value_of(node):
            self.stands_for[node], least = value, self.homes[value]
        elif not _is_plain(node):
            least = depth
        else:
            least = max(least, sum(self._is_changed(node, changed) for _, changed in self._loops))
        # A `while` often ends at once, and what it seldom needs is not worth having ready.
        is_idle = least == depth - 1 and not is_sure and isinstance(self._loops[-1][0], tree.While)
        self.depths[node], self.homes[node] = depth, depth if is_idle and depth > 1 else least
        return least

    def _value_of(self, node: tree.Expression) -> tree.Expression | None:
        """What a variable was given, if that was earlier in a loop that is still running."""
        if not (isinstance(node, tree.Read) and not node.maybe_unset and node.variable in self._definitions):
            return None
        value, loop = self._definitions[node.variable]
        return value if any(loop is each for each, _ in self._loops) else None

    def _is_changed(self, node: tree.Expression, changed: Changed) -> bool:
        match node:
            case tree.Read() if not node.variable.unit:
                return node.variable in changed
            case tree.Read() | tree.Member():
                return node.variable in changed or ANYTHING in changed
            case tree.Attribute():
                return Field(node.name) in changed or ANYTHING in changed
            case tree.Entry() | tree.Operation() if node.operands:
                kind, part = node.operands[0].kind, "entries" if isinstance(node, tree.Entry) else "length"
                return isinstance(kind, Container) and self.changes.affects(changed, kind, part)
        return False


def _evaluated(statement: tree.Statement) -> Iterator[tree.Expression]:
    """Its expressions, with a target's parts in place of the target."""
    if isinstance(statement, tree.Assign):
        yield statement.value
        yield from (part for place in tree.written_places(statement) for part in place.operands)
    else:
        yield from statement.expressions()


def _is_plain(node: tree.Expression) -> bool:
    """Whether it is quick, has no effect, and makes nothing that could be changed afterwards."""
    kinds = [operand.kind for operand in node.operands]
    match node:
        case tree.Read() | tree.Literal() | tree.This() | tree.Symbol() | tree.Member():
            return True
        case tree.Choice() | tree.Logical():
            return True
        case tree.Attribute():
            return kinds[0] is OBJECT or is_array(kinds[0])
        case tree.Entry():
            # The rows of a NumPy array, and views of it, share its entries.
            kind = kinds[0]
            is_list = is_array(kind) and not is_ndarray(kind) and not kind.has(Trait.BOUNDED)
            return is_list or is_table(kind) or isinstance(kind, TextKind | TupleKind)
        case tree.Compare():
            return all(map(is_number, kinds))
        case tree.Steps():
            return node.kind is INTEGER and kinds[1] is INTEGER and bool(integer_value(node.operands[2]))
        case tree.Operation() if node.form.python == "len(A)":
            return isinstance(kinds[0], Container | TextKind)
        case tree.Operation() if not node.form.effect and not node.form.python.startswith(_MAY_BE_SLOW):
            return node.form is OWNER or all(is_number(k) or k is BOOLEAN for k in (node.kind, *kinds))
    return False
