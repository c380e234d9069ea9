"""Works out what a sweep is to run, and compiles each program for each of its settings."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pseudo.analysis.files import File
from pseudo.api.batch import Case
from pseudo.api.compilation import Compilation
from pseudo.api.inputs import FileValue, Inputs
from pseudo.api.script import Script
from pseudo.core.kinds import Kind
from pseudo.diagnostics import PseudoError, announce, fault
from pseudo.engines.hosts import Host
from pseudo.experiments import input_grids, measures
from pseudo.experiments.input_grids import InputGrid
from pseudo.runtime.display import written
from pseudo.source import Source

ProgramSource = str | os.PathLike[str] | Source


class Setting(NamedTuple):
    program: str
    inputs: dict[str, Any]  # Those that the sweep gives, in the program's own spelling.
    measures: Sequence[str]


class _Value(NamedTuple):
    """This is one of the values that an input takes."""

    given: Any
    shown: Any  # It is the same, but for data from a file, which goes by the file's name.


class Plan:
    """Holds one program and its settings. Nothing is compiled yet."""

    def __init__(self, script: Script, label: str) -> None:
        self.script, self.label = script, label
        self.settings: list[dict[str, _Value]] = []
        self.files = [script.file]  # The program, and its copies that have other files as inputs.
        self.data_digests: set[tuple[str, str]] = set()

    def add(self, grid: InputGrid) -> None:
        axes: dict[str, list[_Value]] = {}
        for name in grid:
            if (spelling := self.script.inputs.spelling(name)) in axes:
                raise fault("inputs.given-twice", name=spelling)
            axes[spelling] = [self._value(spelling, each) for each in input_grids.choices(name, grid[name])]
        self.settings += input_grids.combinations(axes)

    def _value(self, name: str, given: Any) -> _Value:
        """Each value is read once, however many settings it is in."""
        inputs = self.script.inputs
        values = inputs.values({name: given})
        if loaded := inputs.loaded(name, given):
            self.data_digests.add((loaded.reference, loaded.digest))
            return _Value(values[name], loaded.reference)
        if isinstance(value := values[name], FileValue):
            self.files.append(inputs.with_files({name: value}, self.script.loader))
            value = values[value.host] if value.host else value.text
        return _Value(value, value)

    def given(self) -> Iterator[dict[str, Any]]:
        return ({name: value.given for name, value in each.items()} for each in self.settings)

    def shown(self) -> Iterator[dict[str, Any]]:
        return ({name: value.shown for name, value in each.items()} for each in self.settings)

    def compiled(self) -> Compilation:
        """Returns the program at its first setting, with its own results."""
        return self.script.compile(next(self.given()))[0]


def plans_of(programs: Sequence[ProgramSource], axes: Sequence[InputGrid], encoding: str) -> list[Plan]:
    """A grid with the key `program` is for that program alone. Any other is shared."""
    if not programs:
        raise fault("sweeps.no-program")
    names = list(dict.fromkeys(name for grid in axes for name in grid))
    scripts = [Script(program, encoding, names) for program in programs]
    taken = {name for name in names if any(takes(script, name) for script in scripts)}
    plans = list(map(Plan, scripts, _labels(scripts)))
    for program, plan in zip(programs, plans, strict=True):
        for grid in axes:
            if "program" not in grid or "program" in taken:
                # An input that no program takes is kept, so that it is refused.
                plan.add({name: grid[name] for name in grid if name not in taken or takes(plan.script, name)})
            elif grid["program"] == program:
                plan.add({name: grid[name] for name in grid if name != "program"})
            elif grid["program"] not in programs:
                raise fault("sweeps.stray-grid", program=str(grid["program"]))
            input_grids.check_count(sum(len(each.settings) for each in plans))
        if not plan.settings:
            raise fault("sweeps.no-grid", program=plan.label)
    return plans


def has_objects(axes: Sequence[InputGrid]) -> bool:
    given = (value for grid in axes for name in grid for value in input_grids.choices(name, grid[name]))
    return any(callable(value) or hasattr(value, "unwrapped") for value in given)


class Design:
    """`settings` are what the user asked for, and `cases`, in the same order, are how each is run."""

    def __init__(self, plans: Sequence[Plan], wanted: Sequence[str]) -> None:
        self.settings: list[Setting] = []
        self.cases: list[Case] = []
        for plan in plans:
            self._add(plan, list(wanted) or measures.default_measures(plan.compiled()))

    def _add(self, plan: Plan, texts: list[str]) -> None:
        script = plan.script
        measured = _Measured(script, texts)
        checked: set[Compilation] = set()
        for inputs, shown in zip(plan.given(), plan.shown(), strict=True):
            try:
                compilation, values = measured.compile(inputs)
            except PseudoError as error:
                raise measures.with_results_named(error, script.compile(inputs)[0]) from None
            if compilation not in checked:
                measures.check_kinds(compilation, texts)
                checked.add(compilation)
                # The measures may have caused some notices, as by leaving a result unread.
                if compilation.summary.notices:
                    announce(script.compile(inputs)[0].summary.notices)
            self.settings.append(Setting(plan.label, shown, texts))
            self.cases.append(Case(compilation, [v for v in values.values() if not isinstance(v, FileValue)]))
        script.store_parsed_files()

    @property
    def is_random(self) -> bool:
        compilations = {case.compilation for case in self.cases}
        hosts = (isinstance(value, Host) for each in self.settings for value in each.inputs.values())
        return any(hosts) or any(each.summary.is_random for each in compilations)

    @property
    def measure_kinds(self) -> list[list[Kind]]:
        compilations = {case.compilation for case in self.cases}
        kinds = {each: list(each.summary.result_kinds.values()) for each in compilations}
        return [kinds[case.compilation] for case in self.cases]


def file_digests(plans: Sequence[Plan]) -> list[list[str]]:
    """Returns the name and digest of each file that is read. The name of a data file starts with `@`."""
    seen: dict[File, None] = dict.fromkeys(file for plan in plans for file in plan.files)
    pending = list(seen)
    for file in pending:
        fresh = [used for used in file.uses.values() if used not in seen]
        seen |= dict.fromkeys(fresh)
        pending += fresh
    sources = {file.source for file in seen}
    digests = {(os.path.basename(each.name), digest(each.text)) for each in sources}
    return sorted(map(list, digests.union(*(plan.data_digests for plan in plans))))


def identity(plans: Sequence[Plan], settings: Sequence[Setting]) -> dict[str, Any]:
    """Returns what the results depend on, as JSON values. Moving the programs changes nothing."""
    return {
        "files": file_digests(plans),
        "measures": list(dict.fromkeys(text for each in settings for text in each.measures)),
        "settings": [
            [each.program, {name: _exact(value) for name, value in each.inputs.items()}] for each in settings
        ],
    }


class _Measured(Script):
    """This is a program that returns the measures in place of its own results."""

    def __init__(self, script: Script, texts: list[str]) -> None:
        file = measures.with_measures(script.file, texts)
        vars(self).update(vars(script), file=file, inputs=Inputs(file), _compilations={})
        # The cache must not take it for the program as written, or for one with other measures.
        self.text_key = *script.text_key, texts


def takes(script: Script, name: str) -> bool:
    try:
        script.inputs.spelling(name)
    except PseudoError:
        return False
    return True


def _labels(scripts: list[Script]) -> list[str]:
    """Returns a file's stem, unless two files share it."""
    stems, names = [each.file.name for each in scripts], [each.file.source.name for each in scripts]
    labels = [stem if stems.count(stem) == 1 else name for stem, name in zip(stems, names, strict=True)]
    return [name if labels.count(name) == 1 else f"{name} ({place})" for place, name in enumerate(labels, 1)]


def _exact(value: Any) -> Any:
    if isinstance(value, int | float | str | None):
        return value if not isinstance(value, float) or value - value == 0 else written(value)
    return digest(value.identity() if isinstance(value, Host) else repr(value))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
