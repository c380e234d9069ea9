"""Keeps a later line from rounding an earlier integer.

An array that ever takes part in real vector arithmetic is stored as reals from the start. The first walk
over the program meets its lines in order, so it can tell which of them see the array while it still holds
only integers. What those lines read is turned back into integers, and what they store must fit a real.
A procedure that is called both before and after the first real gets a form of its own for the early calls.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pseudo.analysis.readings.fractions import HiddenFractions
from pseudo.core import tree
from pseudo.core.kinds import INTEGER, REAL, Kind, scalar_of
from pseudo.core.program import Function
from pseudo.source import Span
from pseudo.syntax import nodes

_Where = nodes.Node | Span
_Sighting = tuple[_Where, list[Kind]]


class _Walk(NamedTuple):
    """What the first walk met in one function."""

    sightings: list[_Sighting]
    callees: set[Function]


class EarlyIntegers:
    def __init__(self) -> None:
        self.is_watching = True
        self._fractions = HiddenFractions()
        self._walk = _Walk([], set())
        self._walks: dict[Function, _Walk] = {}
        self._in_loop: list[_Sighting] = []
        self._called_again: set[Function] = set()
        self._loop_depth = 0
        self._early: set[_Where] = set()
        self._late: set[_Where] = set()  # They meet reals, in some calls at least.
        self._calls: dict[nodes.Procedure, set[Span]] = {}
        self._is_in_early_form = False

    def stop_watching(self) -> None:
        self.is_watching = False

    def is_early(self, where: _Where, arrays: list[Kind]) -> bool:
        """Whether this part meets only integers in these arrays, though they are now stored as reals."""
        if not self.is_watching:
            is_early = where in self._early and (self._is_in_early_form or where not in self._late)
            return is_early and any(scalar_of(array) is REAL for array in arrays)
        if arrays and self._hold_integers(arrays):
            self._walk.sightings.append((where, arrays))
            self._early.add(where)
            if self._loop_depth:
                self._in_loop.append((where, arrays))
        elif arrays:
            self._late.add(where)
        return False

    def is_early_call(self, call: Span, procedure: nodes.Procedure, arrays: list[Kind]) -> bool:
        """Whether this call passes integers that are stored as reals, where another passes true reals."""
        calls = self._calls.setdefault(procedure, set())
        calls.add(call)
        return self.is_early(call, arrays) and not self._late.isdisjoint(calls)

    def note_write(self, place: tree.Expression, value: tree.Expression) -> None:
        if self.is_watching:
            self._fractions.note_write(place, value, self._loop_depth > 0)

    @contextmanager
    def in_loop(self) -> Iterator[None]:
        """A line in a loop also sees what the later lines of that loop store."""
        self._loop_depth += 1
        yield
        self._loop_depth -= 1
        if not self._loop_depth:
            self._fractions.end_loop()
            outdated, self._in_loop = self._outdated(self._in_loop), []
            self._early -= outdated
            self._late |= outdated
            self._review_calls()

    @contextmanager
    def in_call(self, function: Function, is_early_form: bool) -> Iterator[None]:
        """A function is walked once, though a later call may find its arrays changed."""
        outer = self._walk
        if self.is_watching:
            walk = self._walks.setdefault(function, _Walk([], set()))
            outer.callees.add(function)
            self._called_again.add(function)
            if not self._loop_depth:
                self._review_calls()
            self._walk = walk
        was_early, self._is_in_early_form = self._is_in_early_form, is_early_form
        yield
        self._walk, self._is_in_early_form = outer, was_early

    def _review_calls(self) -> None:
        pending, reached = list(self._called_again), self._called_again
        while pending:
            sightings, callees = self._walks[pending.pop()]
            self._late |= self._outdated(sightings)
            pending += callees - reached
            reached |= callees
        self._called_again = set()

    def _outdated(self, sightings: list[_Sighting]) -> set[_Where]:
        return {where for where, arrays in sightings if not self._hold_integers(arrays)}

    def _hold_integers(self, arrays: list[Kind]) -> bool:
        return all(scalar_of(array) is INTEGER and not self._fractions.may_be_in(array) for array in arrays)
