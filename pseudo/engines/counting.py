"""This Python engine counts comparisons, assignments, array accesses and calls, as they were written.

It skips the optimiser, which would remove some of them. `docs/cost.md` says what counts as what.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from pseudo.core import tree
from pseudo.core.kinds import ANY, INTEGER, NUMBER, Container, Kind, Trait, is_array, is_set, is_table
from pseudo.core.program import Function, Program
from pseudo.engines.metering import SEARCHES, WALKS
from pseudo.engines.python import PythonEngine
from pseudo.engines.running import Settings
from pseudo.engines.tally import Counts, Tally
from pseudo.lowering import python
from pseudo.lowering.linking import Linker
from pseudo.lowering.statements import Code, FunctionLowering
from pseudo.lowering.whole_lists import whole_list

_COMPARISONS = ("equal", "= ∅", "⊆")
_EXTREMES = ("min", "max", "argmin", "argmax", "random-argmin", "random-argmax")
_SORTS = ("sort", "sorted", "sorted by key")
_OTHER_WALKS = ("join", "norm", "transpose", "reshape", "flatten", "outer", "inverse", "solve")
_MAKERS = ("range", "split")
_SIFTS = ("queue add", "queue add itself", "queue take", "queue advance")
_AT_ONE_ENTRY = (
    *("append", "pop", "dequeue", "top", "front", "first", "last", "insert", "random-member"),
    *("queue peek", *_SIFTS),
)


class CountingEngine(PythonEngine):
    def __init__(self, program: Program, is_call: bool) -> None:
        """With `is_call`, the main program ends with a call, and what it takes to set that up is free."""
        self._charges: list[Counts] = []
        start = program.main.body[-1] if is_call else None
        super().__init__(program, partial(_CountingLowering, self._charges, start))

    def count(self, arguments: Sequence[Any], settings: Settings, tally: Tally) -> dict[str, Any]:
        tally.prepare(self._charges)
        return self.run(arguments, settings, probe=tally)


class _CountingLowering(FunctionLowering):
    """A stretch of code that always runs as a whole reports to the tally once, as it begins."""

    def __init__(
        self, charges: list[Counts], start: tree.Statement | None, linker: Linker, function: Function
    ) -> None:
        super().__init__(linker, function)
        self.charges = charges
        self.start = start
        self.stretches: dict[tree.Expression, Counter[str]] = {}  # These parts may be skipped, or repeated.
        self.measures: dict[tree.Expression, str] = {}  # The tally's method that is shown each value.
        self.openings: dict[int, Counter[str]] = {}  # By the identity of a loop's body: each turn's own cost.

    def visit(self, charge: Counter[str]) -> ast.expr:
        self.charges.append(Counts(**charge))
        return self.helper("probe.visit", python.constant(len(self.charges) - 1))

    def expression(self, node: tree.Expression) -> ast.expr:
        code = super().expression(node)
        if node in self.measures:
            code = self.helper(f"probe.{self.measures[node]}", code)
        if node in self.stretches:
            code = ast.BoolOp(ast.Or(), [self.visit(self.stretches[node]), code])
        return code

    def loop_body(self, node: tree.Loop) -> Code:
        self.openings[id(node.body)] = self.written(node)
        return super().loop_body(node)

    def block(self, block: tree.Block) -> Code:
        code: Code = []
        opening = self.openings.pop(id(block), None)
        for stretch in self.straight_stretches(block):
            if self.start in stretch:
                code.append(ast.Expr(self.helper("probe.restart")))
            charge = sum(map(self.of_statement, stretch), opening or Counter())
            # Even a turn that does nothing is reported, so that every endless loop meets the limit.
            if charge or opening is not None:
                code.append(ast.Expr(self.visit(charge)))
            code += super().block(stretch)
            opening = None
        return code

    def straight_stretches(self, block: tree.Block) -> Iterator[tree.Block]:
        stretch: tree.Block = []
        for statement in block:
            if stretch and (statement is self.start or not _falls_through(stretch[-1])):
                yield stretch
                stretch = []
            stretch.append(statement)
        yield stretch

    def of_statement(self, node: tree.Statement) -> Counter[str]:
        if _is_compilers_check(node):
            return Counter()
        if isinstance(node, tree.While | tree.Repeat):
            self.may_skip(node.condition)
            return Counter()
        if isinstance(node, tree.For):
            return self.of_expression(node.items)
        if isinstance(node, tree.Assign):
            if _may_lengthen_integer(node.value):
                self.measures[node.value] = "weighed"
            if isinstance(node.targets[0], tree.Slice):
                self.measures[node.value] = "walked"
        return sum(map(self.of_expression, node.expressions()), self.written(node))

    def written(self, node: tree.Statement) -> Counter[str]:
        """Counts what an assignment or a turn of a loop stores."""
        places = tree.written_places(node)
        own = [each for each in places if not (isinstance(each, tree.Read) and each.variable.temporary)]
        walks_entries = isinstance(node, tree.For) and not isinstance(node.items, tree.Steps)
        return +Counter(assignments=len(own), accesses=int(walks_entries))

    def may_skip(self, node: tree.Expression, **extra: int) -> None:
        if charge := self.of_expression(node) + Counter(extra):
            self.stretches[node] = charge

    def of_expression(self, node: tree.Expression) -> Counter[str]:
        """Counts what always happens when it is worked out, and notes the parts that must report alone."""
        own: Counter[str] = Counter()
        always = node.operands
        match node:
            case tree.Logical() | tree.Choice():
                always = node.operands[:1]
                for part in node.operands[1:]:
                    self.may_skip(part)
            case tree.Compare():
                always, own["comparisons"] = node.operands[:2], 1
                for part in node.operands[2:]:
                    self.may_skip(part, comparisons=1)
            case tree.Reduce():
                always = node.operands[:1]
                self.note_terms(node)
            case tree.Entry():
                # `M[i, j]` is one access.
                own["accesses"] = int(not isinstance(node.operands[0], tree.Entry))
            case tree.Invoke() | tree.DynamicCall():
                own["calls"] = 1
            case tree.Slice() | tree.Allocate() | tree.Elementwise():
                self.measures[node] = "walked"
            case tree.Operation():
                own = self.of_operation(node)
        return sum(map(self.of_expression, always), +own)

    def note_terms(self, node: tree.Reduce) -> None:
        compares = node.operator in _EXTREMES
        if array := whole_list(node):
            self.measures[array] = "searched" if compares else "walked"
            return
        items, term = node.operands
        own = Counter(comparisons=int(compares), accesses=int(not isinstance(items, tree.Steps)))
        # A set's condition comes paired with its member, and the lowering takes that pair apart.
        first = term.operands[0] if isinstance(term, tree.Pack) and term.operands else term
        self.stretches[first] = self.of_expression(term) + own

    def of_operation(self, node: tree.Operation) -> Counter[str]:
        """A built-in that works through a collection is charged by its length."""
        name = node.form.name
        collections = [each for each in node.operands if isinstance(each.kind, Container) or each.kind is ANY]
        if name in (*SEARCHES, "queue remove"):
            holder = node.operands[-1 if name == "∈" else 0]
            if _finds_at_once(holder.kind):
                return Counter(accesses=1)
            self.measures[holder] = "searched"
        elif name in _SIFTS:
            self.measures[node.operands[0]] = "sifted"
        elif name in ("queue add all", "queue with keys"):
            self.measures[node.operands[1]] = "searched"
        elif name in _MAKERS:
            self.measures[node] = "walked"
        elif name in (*WALKS, *_OTHER_WALKS) or node.form.sums_products:
            measure = "sorted" if name in _SORTS else "walked"
            self.measures |= dict.fromkeys(collections, "searched" if name in _EXTREMES else measure)
        elif name == "equal":
            self.measures |= {each: "walked" for each in collections[:1] if is_array(each.kind)}
        compares = name in _COMPARISONS or (name in _EXTREMES and len(node.operands) == 2)
        return Counter(comparisons=int(compares), accesses=int(name in _AT_ONE_ENTRY))


def _finds_at_once(kind: Kind) -> bool:
    return is_set(kind) or is_table(kind) or (isinstance(kind, Container) and kind.has(Trait.KEYS_ADVANCE))


def _falls_through(node: tree.Statement) -> bool:
    return isinstance(node, tree.Assign | tree.Evaluate | tree.Print | tree.Comment)


def _is_compilers_check(node: tree.Statement) -> bool:
    first = node.then[0] if isinstance(node, tree.If) and node.then and not node.written else None
    return isinstance(first, tree.Fail) and first.code != tree.USERS_ERROR


def _may_lengthen_integer(value: tree.Expression) -> bool:
    """Adding a constant, as a counter does, would never make an integer long."""
    if value.kind not in (INTEGER, NUMBER, ANY) or not tree.is_operation(value, "+", "-", *tree.PRODUCTS):
        return False
    left, right = value.operands
    if value.form.name in tree.PRODUCTS:
        return True
    return _may_lengthen_integer(left) if isinstance(right, tree.Literal) else True
