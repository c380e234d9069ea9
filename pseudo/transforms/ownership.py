"""Finds the vectors that nothing else points at, so that `w ← w + αδz` can change w where it lies.

A variable owns its vector from when it is given a fresh one until it lets the pointer out. Where that
depends on the path taken, a flag keeps track at run time, and the first update after sharing makes a copy.
"""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, read, temporary
from pseudo.core.kinds import ANY, BOOLEAN, is_array, is_ndarray, levels
from pseudo.core.program import Function, Program, Variable
from pseudo.library import BUILTINS
from pseudo.transforms.calls import CallGraph

_COPY = BUILTINS["copy"].forms[0]


def annotate(program: Program, every_update: bool = False) -> None:
    """Unless `every_update`, only a needless copy is worth a flag, and only `+=` is done in place."""
    summaries = _Summaries()
    for group in CallGraph(program).components:
        for function in group:
            _Owners(function, summaries, every_update).rewrite()


class _Summaries:
    """A function that is missing here is part of a recursion, and is assumed to do the worst."""

    def __init__(self) -> None:
        self.only_looks: dict[Function, set[Variable]] = {}
        self.returns_fresh: set[Function] = set()

    def is_fresh(self, value: tree.Expression) -> bool:
        match value:
            case tree.Invoke():
                return value.function in self.returns_fresh
            case tree.Operation():
                return bool(value.form.makes) or value.form in BUILTINS["copy"].forms
            case tree.Slice():
                return not value.borrowed
        return isinstance(value, tree.Elementwise | tree.Allocate | tree.Display)

    def let_out(self, value: tree.Expression, is_kept: bool) -> Iterator[Variable]:
        """The variables whose vectors may be pointed at afterwards, if `value` itself is kept or not."""
        pending = [(value, is_kept)]
        while pending:
            value, is_kept = pending.pop()
            if isinstance(value, tree.Read) and is_kept:
                yield value.variable
            is_kept = is_kept and (is_array(value.kind) or value.kind is ANY)
            pending += ((each, self._keeps(value, k, is_kept)) for k, each in enumerate(value.operands))

    def _keeps(self, value: tree.Expression, place: int, is_kept: bool) -> bool:
        match value:
            case tree.Invoke():
                looked_at = self.only_looks.get(value.function, set())
                return (
                    place >= value.through
                    and value.function.parameters[place - value.through] not in looked_at
                )
            case tree.Operation():
                shares_rows = value.form.makes == "list" and len(levels(value.operands[place].kind)) > 1
                shares = is_kept and (shares_rows or not self.is_fresh(value))
                return shares or value.form.patterns[place] == "element"
            case tree.Entry() | tree.Choice():
                return is_kept
            case tree.Slice():
                return is_kept and value.borrowed
        return not isinstance(value, tree.Elementwise | tree.Compare)


class _Owners:
    def __init__(self, function: Function, summaries: _Summaries, every_update: bool) -> None:
        self.function = function
        self.summaries = summaries
        self.every_update = every_update
        self.sharing: dict[tree.Statement, set[Variable]] = {}
        self.flags: dict[Variable, tree.Read] = {}
        kept: set[Variable] = set()
        for statement in tree.statements(function.body):
            let_out = set(self._let_out(statement))
            kept |= let_out
            unowned = {p.variable for p in tree.written_places(statement) if isinstance(p, tree.Read)}
            if not isinstance(statement, tree.Return | tree.Finish):
                self.sharing[statement] = let_out | (unowned - {self._given_fresh(statement)})
        self.ever_shared = {*function.parameters, *(v for each in self.sharing.values() for v in each)}
        summaries.only_looks[function] = set(function.parameters) - kept
        returns = [each.value for each in tree.statements(function.body) if isinstance(each, tree.Return)]
        if all(value and (summaries.is_fresh(value) or self._is_owned(value)) for value in returns):
            summaries.returns_fresh.add(function)

    def _is_owned(self, value: tree.Expression) -> bool:
        return (
            isinstance(value, tree.Read)
            and not value.variable.unit
            and value.variable not in self.ever_shared
        )

    def _let_out(self, statement: tree.Statement) -> Iterator[Variable]:
        places = statement.targets if isinstance(statement, tree.Assign) else []
        for expression in statement.expressions():
            is_looked_at = isinstance(statement, tree.Print | tree.Fail | tree.Evaluate)
            for part in tree.places(expression) if expression in places else [expression]:
                yield from self.summaries.let_out(part, not is_looked_at and expression not in places)

    def _given_fresh(self, statement: tree.Statement) -> Variable | None:
        if isinstance(statement, tree.Assign) and len(statement.targets) == 1:
            (target,) = statement.targets
            if (
                isinstance(target, tree.Read)
                and not target.variable.unit
                and self.summaries.is_fresh(statement.value)
            ):
                return target.variable
        return None

    def rewrite(self) -> None:
        function = self.function
        updates = set(self._updates(function.body, None))
        self.flags = {
            variable: temporary(function.span, f"{variable.name} is shared", BOOLEAN)
            for variable in dict.fromkeys(
                self._given_fresh(s) for s in tree.statements(function.body) if s in updates
            )
            if variable and variable in self.ever_shared
        }
        start = [
            assign(flag, literal(function.span, v in function.parameters)) for v, flag in self.flags.items()
        ]
        function.body[:] = [*start, *self._block(function.body, updates)]

    def _updates(self, block: tree.Block, shared_in_loop: set[Variable] | None) -> Iterator[tree.Statement]:
        for statement in block:
            variable = self._given_fresh(statement)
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
            span, fresh = statement.span, self._given_fresh(statement)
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
    is_copy = isinstance(value, tree.Operation) and value.form in BUILTINS["copy"].forms
    return is_copy and getattr(value.operands[0], "variable", None) is variable
