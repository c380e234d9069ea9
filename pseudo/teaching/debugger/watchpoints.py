"""Keeps each watchpoint on its place from one run to the next, though each run makes its values anew.

A run is the same each time, so a container or an object is known by when it is first sighted: in a
variable, or as the target of a write. One extra run, a *survey*, finds that out on first going back.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pseudo.catalogue import words
from pseudo.diagnostics import PseudoError
from pseudo.runtime.values import Record
from pseudo.teaching.debugger.evaluator import Evaluator
from pseudo.teaching.debugger.places import (
    EntryPlace,
    FieldPlace,
    Place,
    PlaceFinder,
    VariablePlace,
    key_parts,
)
from pseudo.teaching.debugger.watched_values import Difference, WatchedValue
from pseudo.teaching.debugger.watcher import Activation
from pseudo.teaching.portable_values import SCALARS, content, identity_of

# This is a step, and a count of the sightings in it.
Moment = tuple[int, int]


@dataclass(eq=False)
class Watchpoint:
    text: str  # As it was typed.
    name: str
    condition: str
    step: int  # When it was set.
    activation: Activation  # Where it was set, perhaps in an earlier run.
    place: Place
    value: WatchedValue | None = None  # It is None until this run has made the place.
    sightings: list[Moment] | None = None  # Those of the place's owner and of any objects in its key.
    differences: list[tuple[int, Difference]] = field(default_factory=list)  # Each with its line.

    def __str__(self) -> str:
        if self.condition:
            return str(words("debugger.place-if", place=self.name, condition=self.condition))
        return self.name


def _pointers(place: Place) -> list[Any]:
    """Returns what a place needs from the run that it is in."""
    if isinstance(place, VariablePlace):
        return []
    return [place.owner, *(part for part in key_parts(place.key) if isinstance(part, Record))]


class Watchpoints:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.watcher = evaluator.watcher
        self.points: list[Watchpoint] = []
        self.begin()

    def begin(self, surveys: bool = False) -> None:
        self.values: list[WatchedValue] = []
        self.is_sighting = False
        self._waiting = list(self.points)
        for point in self.points:
            point.value = None
        self._changed: list[Watchpoint] = []
        self._surveys = surveys
        # Holding a value keeps its identity from passing to another.
        self._first_sightings: dict[Hashable, tuple[Moment, Any]] = {}
        self._wanted: dict[Moment, Any] = {m: None for each in self.points for m in each.sightings or ()}
        self._wanted_steps = {step for step, _ in self._wanted}
        self._step = self._sighted = 0

    def add(self, text: str, condition: str, activation: Activation, step: int) -> Watchpoint:
        place, name = PlaceFinder(self.evaluator, activation).find(text)
        if condition:
            self.evaluator.parse(condition, activation.function.unit.source)
        point = Watchpoint(text, name, condition, step, activation, place)
        point.sightings = None if _pointers(place) else []
        self.points.append(point)
        self._start(point, place)
        return point

    def remove(self, point: Watchpoint) -> None:
        self.points.remove(point)
        self._waiting = [each for each in self._waiting if each is not point]
        self.values = [each for each in self.values if each is not point.value]

    @property
    def last_step_to_survey(self) -> int:
        return max((point.step for point in self.points if point.sightings is None), default=0)

    def compare(self) -> None:
        """Puts any changes down to the line that has been running."""
        for point in self.points:
            if point.value and (differences := point.value.differences()):
                if point not in self._changed:
                    self._changed.append(point)
                    point.differences = []
                calls = (each for each in reversed(self.watcher.stack) if self.watcher.shows(each.function))
                line = next((each.line.span.line for each in calls if each.line), 0)
                point.differences += [(line, each) for each in differences]

    def changed(self, step: int) -> list[Watchpoint]:
        """Returns those whose values the last step changed. `step` is about to run."""
        found, self._changed = self._changed, []
        if self._waiting:
            self._look_for_places(step)
        else:
            self.is_sighting = False
        return found

    def note_write(self, container: Any, key: Any = None) -> None:
        if self.is_sighting:
            self.sight((container, key))
        for value in self.values:
            value.note_write(container, key)

    def sight(self, value: Any) -> None:
        if type(value) in SCALARS:
            return
        if isinstance(value, tuple):
            for part in value:
                self.sight(part)
            return
        self._sighted += 1
        moment = self._step, self._sighted
        if self._surveys:
            self._first_sightings.setdefault(identity_of(value), (moment, content(value)))
        if moment in self._wanted:
            self._wanted[moment] = content(value)
            for point in list(self._waiting):
                if point.sightings and all(self._wanted[each] is not None for each in point.sightings):
                    self._start(point, self._moved(point.place, [self._wanted[m] for m in point.sightings]))

    def _look_for_places(self, step: int) -> None:
        self._step, self._sighted, top = step, 0, self.watcher.stack[-1]
        self.is_sighting = self._surveys or step in self._wanted_steps
        if self.is_sighting:
            local = top.frame.f_locals
            for variable, name, _ in self.watcher.slots(top.function):
                self.sight((top.shared if variable.unit else local).get(name))
        for point in list(self._waiting):
            place = point.place
            if isinstance(place, VariablePlace):
                is_global = place.slot.variable.unit and not point.activation.function.unit.is_object
                if top.number == point.activation.number or (is_global and not top.function.unit.is_object):
                    self._start(point, VariablePlace(top, place.slot))
            elif step == point.step:
                self._find_again(point)

    def _find_again(self, point: Watchpoint) -> None:
        home = next(each for each in self.watcher.stack if each.number == point.activation.number)
        with suppress(PseudoError):
            place, _ = PlaceFinder(self.evaluator, home).find(point.text)
            if self._surveys and point.sightings is None:
                found = [self._first_sightings.get(identity_of(each)) for each in _pointers(place)]
                point.sightings = [each[0] for each in found if each] if all(found) else []
            self._start(point, place)

    def _moved(self, place: Place, pointers: list[Any]) -> Place:
        assert isinstance(place, EntryPlace | FieldPlace)
        owner, objects = pointers[0], iter(pointers[1:])
        if isinstance(place, FieldPlace):
            return replace(place, owner=owner, fields=self.watcher.live_fields)
        parts = tuple(next(objects) if isinstance(part, Record) else part for part in key_parts(place.key))
        return replace(place, owner=owner, key=parts if isinstance(place.key, tuple) else parts[0])

    def _start(self, point: Watchpoint, place: Place) -> None:
        point.place, point.value = place, WatchedValue(place)
        self.values.append(point.value)
        self._waiting = [each for each in self._waiting if each is not point]
