"""Finds the vectors that nothing else points at, so that `w ← w + αδz` can change w where it lies.

A variable owns its vector from when it is given a fresh one until it lets the pointer out. Where that
depends on the path taken, a flag keeps track at run time, and the first update after sharing makes a copy.
"""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, read, temporary
from pseudo.core.kinds import BOOLEAN, is_ndarray
from pseudo.core.program import Function, Program, Variable
from pseudo.library import BUILTINS
from pseudo.transforms.container_origins import variables_of
from pseudo.transforms.pointers import Pointers
from pseudo.transforms.rewriting import local, rebound

_COPY = BUILTINS["copy"].forms[0]


def annotate(program: Program, every_update: bool = False) -> None:
    """Unless `every_update`, only a needless copy is worth a flag, and only `+=` is done in place."""
    pointers = Pointers()
    functions = [f for f in program.functions if any(is_ndarray(each.kind) for each in rebound(f.body))]
    # Every question is asked before any function changes.
    for owners in [_Owners(function, pointers, every_update) for function in functions]:
        owners.rewrite()


class _Owners:
    def __init__(self, function: Function, pointers: Pointers, every_update: bool) -> None:
        self.function = function
        self.every_update = every_update
        self.given_fresh: dict[tree.Statement, Variable] = {}
        self.sharing: dict[tree.Statement, set[Variable]] = {}  # The variables that each leaves unowned.
        self.flags: dict[Variable, tree.Read] = {}
        for statement in tree.statements(function.body):
            if not isinstance(statement, tree.Return | tree.Finish):
                self._survey(statement, pointers)
        self.ever_shared = {*function.parameters, *(v for each in self.sharing.values() for v in each)}

    def _survey(self, statement: tree.Statement, pointers: Pointers) -> None:
        shared = variables_of(pointers.kept_by(statement) | pointers.bound_by(statement))
        if isinstance(statement, tree.For):  # The loop itself points at what it walks.
            shared |= variables_of(pointers.trace(statement.items).reached)
        for place in tree.written_places(statement):
            if (variable := local(place)) and pointers.gives_fresh(statement):
                self.given_fresh[statement] = variable
            elif isinstance(place, tree.Read):
                shared.add(place.variable)
        self.sharing[statement] = shared

    def rewrite(self) -> None:
        function = self.function
        updates = set(self._updates(function.body, None))
        self.flags = {
            variable: temporary(function.span, f"{variable.name} is shared", BOOLEAN)
            for variable in dict.fromkeys(
                self.given_fresh.get(s) for s in tree.statements(function.body) if s in updates
            )
            if variable and variable in self.ever_shared
        }
        start = [
            assign(flag, literal(function.span, v in function.parameters)) for v, flag in self.flags.items()
        ]
        function.body[:] = [*start, *self._block(function.body, updates)]

    def _updates(self, block: tree.Block, shared_in_loop: set[Variable] | None) -> Iterator[tree.Statement]:
        for statement in block:
            variable = self.given_fresh.get(statement)
            if (
                isinstance(statement, tree.Assign)
                and variable
                and is_ndarray(variable.kind)
                and not statement.in_place
            ):
                can_own = variable not in self.ever_shared or (
                    shared_in_loop is not None and variable not in shared_in_loop
                )
                if can_own and self._gains(statement.value, variable):
                    yield statement
            shared = shared_in_loop
            if isinstance(statement, tree.Loop):
                shared = {v for each in tree.statements([statement]) for v in self.sharing.get(each, ())}
            for inner in statement.blocks():
                yield from self._updates(inner, shared)

    def _gains(self, value: tree.Expression, variable: Variable) -> bool:
        if _copies(value, variable):
            return True
        if isinstance(value, tree.Allocate):
            return self.every_update and len(value.operands) == 3 and not tree.has_effects(value)
        return isinstance(value, tree.Elementwise) and (self.every_update or variable not in self.ever_shared)

    def _block(self, block: tree.Block, updates: set[tree.Statement]) -> tree.Block:
        result: tree.Block = []
        dropped: tree.Statement | None = None
        for statement in block:
            for inner in statement.blocks():
                inner[:] = self._block(inner, updates)
            span, fresh = statement.span, self.given_fresh.get(statement)
            shares = [self.flags[v] for v in self.flags if v in self.sharing.get(statement, ())]
            noted = [assign(flag, literal(span, True)) for flag in shares]
            if statement in updates and isinstance(statement, tree.Assign) and fresh:
                made = self._update(statement, fresh)
            else:
                made = [
                    statement,
                    *([assign(self.flags[fresh], literal(span, False))] if fresh in self.flags else []),
                ]
            if isinstance(statement, tree.Loop):
                # Its test may share them again, both before a turn and after the last.
                statement.body[:0] = [assign(flag, literal(span, True)) for flag in shares]
                made += [assign(flag, literal(span, True)) for flag in shares]
            if dropped and made and not made[0].written:
                made[0].written, made[0].comment = True, dropped.comment
            dropped = None
            if statement.written and statement not in made:
                dropped = statement  # Its line now begins with what follows.
            result += [*noted, *made]
        return result

    def _update(self, statement: tree.Assign, variable: Variable) -> tree.Block:
        span, made = statement.span, list[tree.Statement]()
        statement.in_place = True
        if flag := self.flags.get(variable):
            vector = read(span, variable)
            copy = tree.Assign(
                span, [clone(vector)], tree.Operation(span, variable.kind, [vector], _COPY), True
            )
            made.append(tree.If(span, clone(flag), [copy, assign(flag, literal(span, False))], []))
        return made if _copies(statement.value, variable) else [*made, statement]


def _copies(value: tree.Expression, variable: Variable) -> bool:
    return tree.is_operation(value, "copy") and local(value.operands[0]) is variable
