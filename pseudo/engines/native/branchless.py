"""Lowers an `if` to native code with no branch.

Each arm runs under a guard, which travels with every site in it. Where the guard is false, a failed check
gives a blank in place of a halt, and a write puts back what was there. See `Code.guard`.
"""

import ast
from functools import cached_property

from pseudo.core import tree
from pseudo.core.program import Variable
from pseudo.core.tree import same_place
from pseudo.engines.native.fusion import FusionLowering
from pseudo.engines.native.predictability import branchless_in, is_append, is_in_memory, written_in
from pseudo.lowering import python
from pseudo.lowering.statements import Code

# What holds each variable's latest value. None stands for a place that every arm writes.
Latest = dict[Variable | None, str]


class BranchlessLowering(FusionLowering):
    _guard: ast.expr | None = None
    _latest: Latest
    _shared: list[tree.Expression]

    @cached_property
    def _branchless(self) -> set[tree.If]:
        return branchless_in(self.function)

    @cached_property
    def picked(self) -> list[Variable]:
        """These need a value from the start, for the arm that leaves them alone."""
        return []

    def site(self, node: tree.Expression | tree.Statement | None) -> ast.expr:
        site = super().site(node)
        return ast.Tuple([site, self._guard], python.LOAD) if self._guard else site

    def local(self, variable: Variable) -> str:
        return (self._guard and self._latest.get(variable)) or super().local(variable)

    def statement(self, node: tree.Statement) -> Code:
        if isinstance(node, tree.If) and self._guard:
            return self._both_arms(node.condition, node)
        if not (isinstance(node, tree.If) and node in self._branchless):
            return super().statement(node)
        return self._decided_by(node.condition, node)

    def _decided_by(self, condition: tree.Expression, node: tree.If) -> Code:
        """All but the last term of `and` or `or` keep their branches."""
        if isinstance(condition, tree.Logical):
            first, rest = condition.operands
            test, undecided = self.test(node, first), self._decided_by(rest, node)
            if condition.operator == "and":
                return [ast.If(test, undecided, self.block(node.otherwise))]
            return [ast.If(test, self.suite(node.then), undecided)]
        self._latest, self._shared = {}, _written_by_every_arm(node)
        code = self._both_arms(condition, node)
        for variable, name in self._latest.items():
            if variable:
                code.append(python.assign(python.name(self.local(variable)), python.name(name)))
        return code + (self.store(self._shared[0], python.name(self._latest[None])) if self._shared else [])

    def _both_arms(self, condition: tree.Expression, node: tree.If) -> Code:
        outer, before, code = self._guard, self._latest, list[ast.stmt]()
        holds = self._held(self.test(node, condition), "holds", code)
        ends: list[Latest] = []
        for arm, taken in ((node.then, holds), (node.otherwise, ast.UnaryOp(ast.Not(), holds))):
            self._guard = self._held(ast.BinOp(outer, ast.BitAnd(), taken) if outer else taken, "guard", code)
            self._latest = dict(before)
            code += self.block(arm)
            ends.append(self._latest)
        self._guard, self._latest = outer, dict(before)
        for variable in ends[0] | ends[1]:
            if variable and not all(variable in end for end in ends):
                self.picked.append(variable)
            names = [
                end[variable] if variable in end or not variable else self.local(variable) for end in ends
            ]
            if names[0] != names[1]:
                pick = self.helper("pick", holds, *map(python.name, names))
                self._latest[variable] = self._held(pick, "picked", code).id
        return code

    def _held(self, value: ast.expr, hint: str, code: Code) -> ast.Name:
        code.append(python.assign(name := python.name(self.fresh_name(hint)), value))
        return name

    def store(self, place: tree.Expression, value: ast.expr) -> Code:
        code: Code = []
        if self._guard and place in self._shared:
            assert isinstance(place, tree.Entry)
            self._latest[None] = self._held(value, "entry", code).id
            # The one write comes after the arms, but a bad index is this line's fault.
            return [*code, ast.Expr(self.checked("has_place", place, *self.path(place)))]
        if not (self._guard and isinstance(place, tree.Read) and not place.variable.unit):
            return super().store(place, value)
        self._latest[place.variable] = self._held(value, place.variable.name, code).id
        if flag := self.set_flags.get(place.variable):
            code.append(
                python.assign(python.name(flag), ast.BinOp(python.name(flag), ast.BitOr(), self._guard))
            )
        return code


def _written_by_every_arm(choice: tree.If) -> list[tree.Expression]:
    """Finds the mentions of one entry, if each arm writes it and no other, and then reads no memory."""
    if any(map(is_append, tree.statements([choice]))):
        return []
    written = written_in([choice])
    places = [place for place in written if is_in_memory(place)]
    if not (places and isinstance(places[0], tree.Entry) and all(same_place(places[0], p) for p in places)):
        return []
    if any(same_place(part, each) for each in written for o in places[0].operands for part in o.walk()):
        return []
    return places if _ends_with_write([choice]) else []


def _ends_with_write(arm: tree.Block) -> bool:
    for statement in reversed(arm):
        if isinstance(statement, tree.If):
            return (
                _ends_with_write(statement.then)
                and _ends_with_write(statement.otherwise)
                and _is_only(statement, arm)
            )
        if any(map(is_in_memory, tree.written_places(statement))):
            return len(tree.written_places(statement)) == 1 and _is_only(statement, arm)
        if any(map(is_in_memory, tree.expressions([statement]))):
            return False
    return False


def _is_only(writer: tree.Statement, arm: tree.Block) -> bool:
    return not any(map(is_in_memory, written_in([each for each in arm if each is not writer])))
