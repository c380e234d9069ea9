"""Finds the lines that the notation defines, but that almost surely do not do what their author meant."""

import re
from collections.abc import Iterator

from pseudo.analysis.context import Context
from pseudo.analysis.mentions import READING, Role
from pseudo.analysis.readings.sharing import Sharing
from pseudo.analysis.scopes import Binding
from pseudo.analysis.uses import Uses
from pseudo.catalogue import words
from pseudo.core import tree
from pseudo.core.kinds import is_array
from pseudo.core.program import Variable
from pseudo.diagnostics import Diagnostic, warning
from pseudo.syntax import nodes


def check(cx: Context, uses: Uses) -> Iterator[Diagnostic]:
    """Gives warnings, and an error where a lost write has a second reading."""
    bindings = {variable: key for key, variable in cx.locals.items() if isinstance(key, Binding)}
    writes, sharing = _Writes(cx, uses), Sharing(cx.function, uses)
    # What is found about later lines cuts short the search from earlier ones.
    for statement in reversed(list(tree.statements(cx.function.body))):
        if isinstance(statement, tree.Print):
            yield from _misprints(cx, statement)
        elif isinstance(statement, tree.For) and _lengthens_its_items(statement):
            yield warning("slips.walked-as-it-was", statement.items.span, name=statement.items.span.text)
        elif isinstance(statement, tree.Assign):
            places = tree.written_places(statement)
            variables = [place.variable for place in places if isinstance(place, tree.Read)]
            if len(variables) == len(places) and all(variable in bindings for variable in variables):
                yield from writes.lost(statement, [bindings[each] for each in variables])
                yield from sharing.check(statement, variables)


def _lengthens_its_items(loop: tree.For) -> bool:
    additions = (part for part in tree.expressions(loop.body) if tree.is_operation(part, "append", "insert"))
    return isinstance(loop.items, tree.Read) and any(
        tree.same_place(each.operands[0], loop.items) for each in additions
    )


def _misprints(cx: Context, line: tree.Print) -> Iterator[Diagnostic]:
    for value in line.values:
        if isinstance(value, tree.ProcedureValue):
            yield warning("slips.procedure-printed", value.span, name=value.span.text)
        text = value.value if isinstance(value, tree.Literal) and isinstance(value.value, str) else ""
        if name := next(filter(cx.scope.find, re.findall(r"\{(\w+)\}", text)), None):
            yield warning("slips.braces-in-string", value.span, name=name)


class _Writes:
    """The assignments of one function."""

    def __init__(self, cx: Context, uses: Uses) -> None:
        self.cx = cx
        self.uses = uses
        self._written: dict[tuple[Binding, int], nodes.Node | None] = {}  # By variable and line.
        self._loop_variables: set[Binding] = set()
        self._used: set[tuple[tree.Statement, Variable]] = set()  # Those that are known not to be lost.
        for name, role, parent, _ in cx.scope.mentions:
            if role is Role.ASSIGN:
                self._written.setdefault((cx.scope.bindings[name], name.span.line), parent)
            elif role is Role.COUNTER and isinstance(parent, nodes.ForEach):
                self._loop_variables.add(cx.scope.bindings[name])

    def lost(self, assignment: tree.Assign, bindings: list[Binding]) -> Iterator[Diagnostic]:
        slips = [slip for binding in bindings if (slip := self._slip(assignment, binding))]
        # A procedure with no result has no other way to hand the new vector on.
        is_trapped = not self.cx.function.returns_value and any(slip.severity == "error" for slip in slips)
        are_lost = (self._is_lost(assignment, self.cx.variable(each)) for each in bindings)
        if slips and (is_trapped or all(are_lost)):
            yield from slips

    def _slip(self, assignment: tree.Assign, binding: Binding) -> Diagnostic | None:
        """What to say if nothing reads the value, where the author seems to expect an effect elsewhere."""
        cx = self.cx
        name, span, variable = binding.name, assignment.span, cx.variable(binding)
        if not (write := self._written.get((binding, span.line))):
            return None  # The compiler made this assignment, or `let` did.
        if Role.PARAMETER in binding.roles:
            if not is_array(variable.kind):
                return warning("slips.parameter-assigned", span, name=name)
            fix = words("slips.change-or-return", name=name)
            if isinstance(write, nodes.Update):
                return Diagnostic("readings.in-place-or-lost", span, name=name, fix=fix)
            return warning("slips.array-parameter-assigned", span, name=name, fix=fix)
        if binding in self._loop_variables:
            return warning("slips.loop-variable-assigned", span, name=name)
        outside = cx.module.top.find(name) if cx.function.procedure else None
        if outside and outside.roles & READING and outside.roles & {Role.ASSIGN, Role.LET}:
            paths = self.uses.paths(cx.function)
            if None in paths.reached(
                paths.successors[assignment], lambda each: paths.assigns(each, variable)
            ):
                return warning("slips.forgotten-global", span, name=name)
        return None

    def _is_lost(self, assignment: tree.Statement, variable: Variable) -> bool:
        """Whether the value reaches nothing but other local variables that are lost too."""
        paths = self.uses.paths(self.cx.function)
        pending = [(assignment, variable)]
        seen = set(pending)
        while pending:
            after, held = pending.pop()
            for read in paths.readers(held, after):
                reader = paths.statement_of(read)
                if isinstance(reader, tree.If) and _only_steers(reader, assignment):
                    continue
                places = tree.written_places(reader)
                onward = [
                    (reader, each.variable)
                    for each in places
                    if isinstance(each, tree.Read) and not each.variable.unit
                ]
                if (
                    not isinstance(reader, tree.Assign)
                    or len(onward) < len(places)
                    or tree.has_effects(reader.value)
                    or not self._used.isdisjoint(onward)
                ):
                    self._used.add((assignment, variable))
                    return False
                pending += (each for each in onward if each not in seen)
                seen.update(onward)
        return True


def _only_steers(test: tree.If, assignment: tree.Statement) -> bool:
    """Whether the `if` decides nothing but this assignment, as in `if x > best then best ← x`."""
    body = [each for each in (*test.then, *test.otherwise) if not isinstance(each, tree.Comment)]
    return body == [assignment] and not tree.has_effects(test.condition)
