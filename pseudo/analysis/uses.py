"""Follows a value through variables, arguments and results, to the places that use it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from pseudo.analysis.paths import Parent, Paths
from pseudo.core import tree
from pseudo.core.program import Function, Variable
from pseudo.source import Span

# A value is followed through no more calls than this, as the ways through them multiply.
MOST_OPEN_CALLS = 3


class Found(NamedTuple):
    """An expression, and the function that it is in."""

    value: tree.Expression
    function: Function


class Trail(NamedTuple):
    """Where a value has got to."""

    value: tree.Expression
    function: Function
    open_calls: tuple[Found, ...] = ()  # Those that it went into as an argument.
    left_by: Span | None = None  # The call that returned it from the function where it began.


class Use(NamedTuple):
    user: Parent
    trail: Trail

    def is_operand(self, place: int) -> bool:
        return isinstance(self.user, tree.Expression) and self.user.operands[place:][:1] == [self.trail.value]

    def is_operation(self, *names: str) -> bool:
        return isinstance(self.user, tree.Expression) and tree.is_operation(self.user, *names)


class Uses:
    def __init__(self, functions: list[Function]) -> None:
        self.functions = functions
        self._paths: dict[Function, Paths] = {}

    def paths(self, function: Function) -> Paths:
        if function not in self._paths:
            self._paths[function] = Paths(function)
        return self._paths[function]

    @cached_property
    def parts(self) -> list[Found]:
        """Every expression of the program."""
        return [Found(part, each) for each in self.functions for part in tree.expressions(each.body)]

    @cached_property
    def _operations(self) -> dict[str, list[Found]]:
        found: dict[str, list[Found]] = {}
        for part in self.parts:
            if isinstance(part.value, tree.Operation):
                found.setdefault(part.value.form.name, []).append(part)
        return found

    def operations(self, *names: str) -> list[Found]:
        return [found for name in names for found in self._operations.get(name, ())]

    @cached_property
    def _calls(self) -> dict[Function, list[Found]]:
        calls: dict[Function, list[Found]] = {}
        for part in self.parts:
            if isinstance(part.value, tree.Invoke):
                calls.setdefault(part.value.function, []).append(part)
        return calls

    def calls_of(self, function: Function) -> list[Found]:
        return self._calls.get(function, [])

    def of(self, start: Found, carries: Callable[[Use], bool]) -> Iterator[Use]:
        """Each use of the value. Where a use `carries` it, as a sum might, the result is followed too."""
        pending = [Trail(*start)]
        seen = set(pending)
        while pending:
            trail = pending.pop()
            use = Use(self.paths(trail.function).parents[trail.value], trail)
            yield use
            if isinstance(use.user, tree.Expression) and (carries(use) or _is_branch(use)):
                onward = [trail._replace(value=use.user)]
            else:
                onward = list(self._handed_on(use))
            pending += (each for each in onward if each not in seen)
            seen.update(onward)

    def _handed_on(self, use: Use) -> Iterator[Trail]:
        user, trail = use
        if isinstance(user, tree.Assign) and user.value is trail.value:
            for target in user.targets:
                yield from self._read_from(target, user, trail)
        elif isinstance(user, tree.Pack):
            whole = self.paths(trail.function).parents[user]
            if isinstance(whole, tree.Assign) and whole.value is user:
                for pack in (target for target in whole.targets if isinstance(target, tree.Pack)):
                    yield from self._read_from(pack.operands[user.operands.index(trail.value)], whole, trail)
        elif isinstance(user, tree.Invoke) and trail.value in user.arguments:
            yield from self._as_parameter(user, trail)
        elif isinstance(user, tree.Return) and trail.open_calls:
            yield Trail(*trail.open_calls[-1], trail.open_calls[:-1], trail.left_by)
        elif isinstance(user, tree.Return):
            for call in self.calls_of(trail.function):
                yield Trail(*call, left_by=trail.left_by or call.value.span)

    def _read_from(self, target: tree.Expression, assignment: tree.Assign, trail: Trail) -> Iterator[Trail]:
        if not isinstance(target, tree.Read | tree.Member):
            return
        if target.variable.unit:
            yield from (Trail(*read, left_by=trail.left_by) for read in self._shared_reads(target.variable))
        else:
            readers = self.paths(trail.function).readers(target.variable, assignment)
            yield from (trail._replace(value=read) for read in readers)

    def _shared_reads(self, variable: Variable) -> Iterator[Found]:
        for function in self.functions:
            for reads in self.paths(function).reads.get(variable, {}).values():
                yield from (Found(read, function) for read in reads)

    def _as_parameter(self, call: tree.Invoke, trail: Trail) -> Iterator[Trail]:
        callee, opened = call.function, Found(call, trail.function)
        if opened in trail.open_calls or len(trail.open_calls) == MOST_OPEN_CALLS:
            return
        parameter = callee.parameters[call.arguments.index(trail.value)]
        for read in self.paths(callee).readers(parameter, None):
            yield Trail(read, callee, (*trail.open_calls, opened), trail.left_by)


def _is_branch(use: Use) -> bool:
    return isinstance(use.user, tree.Choice) and not use.is_operand(0)
