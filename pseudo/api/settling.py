"""Settles the Python types of what a program hands back, so that they are the same from either engine.

Natively an integer among reals is a real, so a whole number in such a *mixed* place could be 2 or 2.0. Where
the numbers of the place come from decides which:

- Where reals are worked out, and integers only start them off, as in `total ← 0`, it is a float.
- Where the only reals would be negative powers, it is an int.
- Elsewhere, and in a caller's own lists, it is as the Python engine has it. If its origins allow both
  types, the native engine gives up.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    MOST_DIMENSIONS,
    NUMBER,
    REAL,
    Container,
    Kind,
    ProcedureKind,
    Trait,
    TupleKind,
    UnitKind,
)
from pseudo.core.program import Program
from pseudo.core.sketches import Sketch
from pseudo.engines.agreement import may_sign_zeros_differently
from pseudo.engines.boundary import SCALARS, types_in
from pseudo.engines.native.control import EXACT_BELOW
from pseudo.engines.origins import Contents, Origins, Path, Source, Tracer
from pseudo.runtime.display import written
from pseudo.runtime.values import Array, Set, Symbol

Rule = Callable[[Any], Any]  # What one scalar becomes.


class Unsettled(Exception):
    """The native engine has given a value whose like on the Python engine is not known. It says what."""


class Outline(NamedTuple):
    """The parts of a value that need settling. None stands for a part that needs none."""

    origins: Origins | None  # If it may be a number in a mixed place.
    unsigns_zero: bool
    may_be_code: bool  # A procedure or a file's object, which has no use outside the run.
    items: list[Outline | None]
    entries: Outline | None
    keys: Outline | None

    def walk(self) -> Iterator[Outline]:
        yield self
        for part in filter(None, [*self.items, self.entries, self.keys]):
            yield from part.walk()


class Outliner:
    def __init__(self, program: Program, inputs: Sequence[Sketch]) -> None:
        self._program, self._inputs = program, inputs
        self._unsigns_zeros = may_sign_zeros_differently(program)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._program, self._inputs)

    @cached_property
    def _has_code(self) -> bool:
        parts = (part for function in self._program.functions for part in tree.expressions(function.body))
        return any(isinstance(part.kind, ProcedureKind | UnitKind) for part in parts)

    def outline(self, values: Iterable[tree.Expression]) -> Outline | None:
        """Of a result that may be any of these."""
        return self._outline([(value, (), value.kind) for value in values], MOST_DIMENSIONS)

    def _outline(self, places: list[tuple[Source, Path, Kind]], depth: int) -> Outline | None:
        if not (places and depth):
            return None
        kinds = [kind for _, _, kind in places]
        is_mixed = NUMBER in kinds or ANY in kinds
        groups = [(source, path, kind.items) for source, path, kind in places if isinstance(kind, TupleKind)]
        items = [
            self._outline([(at, (*path, k), parts[k]) for at, path, parts in groups if k < len(parts)], depth)
            for k in range(max((len(parts) for _, _, parts in groups), default=0))
        ]
        # Only the Python engine takes a container that has escaped.
        holders = [kind for kind in kinds if isinstance(kind, Container) and not kind.has(Trait.ESCAPED)]
        found = Outline(
            self._tracer.origins([(source, path) for source, path, _ in places]) if is_mixed else None,
            self._unsigns_zeros and (is_mixed or REAL in kinds),
            any(kind is ANY or isinstance(kind, ProcedureKind | UnitKind) for kind in kinds)
            and self._has_code,
            items if any(items) else [],
            self._outline([(Contents(each.store), (), each.element) for each in holders], depth - 1),
            self._outline([(Contents(each.store, True), (), each.store.key) for each in holders], depth - 1),
        )
        return found if any(found) else None


class Settler:
    """For one run. It must be made before the run changes its inputs."""

    def __init__(self, outlines: Iterable[Outline | None], inputs: Sequence[Any], keeps_counts: bool) -> None:
        """With `keeps_counts`, an index or a count stays an int, even where reals are worked out."""
        self._inputs = inputs
        self._keeps_counts = keeps_counts
        origins = [part.origins for each in outlines if each for part in each.walk() if part.origins]
        numbers = {number for each in origins for number in each.moved_inputs | each.operand_inputs}
        self._given_reals = {
            number: set(filter(math.isfinite, _scalars_of_type(float, inputs[number]))) for number in numbers
        }
        self._done: dict[int, Any] = {}

    def leave(self, values: Iterable[Any]) -> None:
        """The containers in these values, at any depth, are to stay as they are wherever they turn up."""
        for value in values:
            if isinstance(value, list | tuple | dict | Set | Array):
                self._done[id(value)] = value
                inside = (
                    [value.data]
                    if isinstance(value, Array)
                    else value.values()
                    if isinstance(value, dict)
                    else value
                )
                if not types_in(inside) <= SCALARS.keys():
                    self.leave(inside)

    def settled(self, value: Any, outline: Outline | None, is_native: bool, as_python: bool = False) -> Any:
        """Containers are changed in place. With `as_python`, each type is to be just the Python engine's."""
        if not outline:
            return value
        rules = {id(part): self._rule(part, is_native, as_python) for part in outline.walk()}
        return self._applied(value, outline, rules) if any(rules.values()) else value

    def _rule(self, outline: Outline, is_native: bool, as_python: bool) -> Rule | None:
        steps = [
            self._type_rule(outline.origins, is_native, as_python) if outline.origins else None,
            _unsigned if outline.unsigns_zero and not as_python else None,
            _as_word if outline.may_be_code and not is_native else None,
        ]
        rules = [step for step in steps if step]
        if len(rules) < 2:
            return rules[0] if rules else None
        return lambda value: reduce(lambda made, rule: rule(made), rules, value)

    def _type_rule(self, origins: Origins, is_native: bool, as_python: bool) -> Rule | None:
        has_any_real = origins.has_any_real or any(self._given_reals[k] for k in origins.operand_inputs)
        moved = origins.moved_reals.union(*(self._given_reals[k] for k in origins.moved_inputs))
        whole_reals = set(filter(float.is_integer, moved))
        if not as_python:
            is_kept = self._keeps_counts and origins.moves_any_integer
            if not is_kept and (has_any_real or not whole_reals.isdisjoint(origins.moved_reals)):
                return _as_float
            if origins.has_powers and not (has_any_real or whole_reals):
                return None if is_native else _as_int
        has_any_real |= origins.has_powers
        if not (is_native and (has_any_real or whole_reals)):
            return None
        has_any_integer = origins.has_arithmetic or origins.moves_any_integer
        given = (_scalars_of_type(int, self._inputs[k]) for k in origins.moved_inputs)
        integers = origins.moved_integers.union(*given)

        def as_the_python_engine_has_it(value: Any) -> Any:
            if type(value) is not int or not (has_any_real or value in whole_reals):
                return value
            if has_any_integer or value in integers:
                raise Unsettled(f"a result of {value} that might be an integer or a real")
            return float(value)

        return as_the_python_engine_has_it

    def _applied(self, value: Any, outline: Outline | None, rules: dict[int, Rule | None]) -> Any:
        if not outline or id(value) in self._done:
            return value
        if isinstance(value, tuple):
            outlines = [*outline.items, *[None for _ in value]]
            return tuple([self._applied(*pair, rules) for pair in zip(value, outlines, strict=False)])
        if hasattr(type(value), "tolist"):
            return self._applied_to_numpy(value, outline, rules)
        if not isinstance(value, list | Array | dict | Set):
            rule = rules[id(outline)]
            return rule(value) if rule else value
        self._done[id(value)] = value
        if isinstance(value, Array):
            self._applied(value.data, outline, rules)
        elif isinstance(value, Set):
            value.members = dict.fromkeys(self._each(list(value.members), outline.entries, rules))
        elif isinstance(value, dict):
            keys = self._each(list(value), outline.keys, rules)
            entries = self._each(list(value.values()), outline.entries, rules)
            value.clear()
            value.update(zip(keys, entries, strict=True))
        else:
            value[:] = self._each(value, outline.entries, rules)
        return value

    def _each(self, items: list[Any], outline: Outline | None, rules: dict[int, Rule | None]) -> list[Any]:
        if not outline:
            return items
        if not types_in(items) <= SCALARS.keys():
            return [self._applied(item, outline, rules) for item in items]
        rule = rules[id(outline)]
        return items if rule is None or (rule is _unsigned and 0 not in items) else list(map(rule, items))

    def _applied_to_numpy(self, array: Any, outline: Outline, rules: dict[int, Rule | None]) -> Any:
        """It is a vector of reals, or else the native engine's way to give a rectangle."""
        if not any(part.origins for part in outline.walk()):
            array += 0  # −0 + 0 is 0.
            return array
        from pseudo.engines.native.reading import with_integers

        return self._applied(
            (with_integers(array) if array.dtype == float else array).tolist(), outline, rules
        )


def _as_float(value: Any) -> Any:
    """A longer integer keeps its digits."""
    return float(value) if type(value) is int and abs(value) < EXACT_BELOW else value


def _as_int(value: Any) -> Any:
    return int(value) if type(value) is float and abs(value) < EXACT_BELOW and value.is_integer() else value


def _unsigned(value: Any) -> Any:
    return value + 0.0 if type(value) is float else value


def _as_word(value: Any) -> Any:
    """A procedure or a file's object becomes the word that it prints as, as it does natively."""
    is_the_programs = (
        value if isinstance(value, FunctionType | MethodType) else type(value)
    ).__module__ == "program"
    return Symbol(written(value)) if is_the_programs else value


def _scalars_of_type(wanted: type, value: Any) -> set[Any]:
    """All those in a `plain` input."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if not isinstance(value, list | tuple | Set):
        return {value} if type(value) is wanted else set()
    if types_in(value) <= SCALARS.keys():
        return {item for item in value if type(item) is wanted}
    return set().union(*(_scalars_of_type(wanted, item) for item in value))
