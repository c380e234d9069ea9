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


class Design:
    """`settings` are what the user asked for, and `cases`, in the same order, are how each is run."""

    def __init__(
        self,
        programs: Sequence[ProgramSource],
        axes: Sequence[InputGrid],
        wanted: Sequence[str],
        encoding: str,
    ) -> None:
        """A grid with the key `program` is for that program alone. Any other is shared."""
        self.settings: list[Setting] = []
        self.cases: list[Case] = []
        if not programs:
            raise fault("sweeps.no-program")
        names = list(dict.fromkeys(name for grid in axes for name in grid))
        scripts = [Script(program, encoding, names) for program in programs]
        given = (value for grid in axes for name in grid for value in input_grids.choices(name, grid[name]))
        self.has_objects = any(callable(value) or hasattr(value, "unwrapped") for value in given)
        taken = {name for name in names if any(_takes(script, name) for script in scripts)}
        for program, script, label in zip(programs, scripts, _labels(scripts), strict=True):
            settings: list[dict[str, Any]] = []
            for grid in axes:
                if "program" not in grid or "program" in taken:
                    # An input that no program takes is kept, so that it is refused.
                    own = {name: grid[name] for name in grid if name not in taken or _takes(script, name)}
                    settings += _settings(script, own)
                elif grid["program"] == program:
                    settings += _settings(script, {name: grid[name] for name in grid if name != "program"})
                elif grid["program"] not in programs:
                    raise fault("sweeps.stray-grid", program=str(grid["program"]))
                input_grids.check_count(len(self.settings) + len(settings))
            self._add(script, label, settings, wanted)

    def _add(self, script: Script, label: str, settings: list[dict[str, Any]], wanted: Sequence[str]) -> None:
        if not settings:
            raise fault("sweeps.no-grid", program=label)
        texts = list(wanted) or measures.default_measures(script.compile(settings[0])[0])
        measured = _Measured(script, measures.with_measures(script.file, texts))
        checked: set[Compilation] = set()
        for inputs in settings:
            try:
                compilation, values = measured.compile(inputs)
            except PseudoError as error:
                raise measures.with_results_named(error, script.compile(inputs)[0]) from None
            if compilation not in checked:
                measures.check_kinds(compilation, texts)
                checked.add(compilation)
                if (
                    compilation.program.notices
                ):  # The measures may have caused some, as by leaving a result unread.
                    announce(script.compile(inputs)[0].program.notices)
            self.settings.append(Setting(label, inputs, texts))
            self.cases.append(Case(compilation, [v for v in values.values() if not isinstance(v, FileValue)]))

    @property
    def is_random(self) -> bool:
        compilations = {case.compilation for case in self.cases}
        hosts = (isinstance(value, Host) for each in self.settings for value in each.inputs.values())
        return any(hosts) or any(each.program.is_random for each in compilations)

    @property
    def measure_kinds(self) -> list[list[Kind]]:
        compilations = {case.compilation for case in self.cases}
        kinds = {each: list(each.result_kinds.values()) for each in compilations}
        return [kinds[case.compilation] for case in self.cases]

    def sources(self) -> list[Source]:
        seen: dict[File, None] = dict.fromkeys(case.compilation.file for case in self.cases)
        pending = list(seen)
        for file in pending:
            fresh = [used for used in file.uses.values() if used not in seen]
            seen |= dict.fromkeys(fresh)
            pending += fresh
        return list(dict.fromkeys(file.source for file in seen))

    def identity(self) -> dict[str, Any]:
        """Returns what the results depend on, as JSON values. Moving the files changes nothing."""
        digests = {(os.path.basename(each.name), digest(each.text)) for each in self.sources()}
        return {
            "files": sorted(map(list, digests)),
            "measures": list(dict.fromkeys(text for each in self.settings for text in each.measures)),
            "settings": [
                [each.program, {name: _exact(value) for name, value in each.inputs.items()}]
                for each in self.settings
            ],
        }


class _Measured(Script):
    def __init__(self, script: Script, file: File) -> None:
        vars(self).update(vars(script), file=file, inputs=Inputs(file), _compilations={})


def _takes(script: Script, name: str) -> bool:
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


def _settings(script: Script, grid: InputGrid) -> Iterator[dict[str, Any]]:
    axes: dict[str, list[Any]] = {}
    for name in grid:
        if (spelling := script.inputs.spelling(name)) in axes:
            raise fault("inputs.given-twice", name=spelling)
        axes[spelling] = [_resolved(script, spelling, each) for each in input_grids.choices(name, grid[name])]
    return input_grids.combinations(axes)


def _resolved(script: Script, name: str, given: Any) -> Any:
    """Each value is read once, however many settings it is in."""
    values = script.inputs.values({name: given})
    if not isinstance(value := values[name], FileValue):
        return value
    return values[value.host] if value.host else value.text


def _exact(value: Any) -> Any:
    if isinstance(value, int | float | str | None):
        return value if not isinstance(value, float) or value - value == 0 else written(value)
    # A Gymnasium environment's spec holds the arguments that it was made with.
    is_gymnasium = hasattr(value, "pseudo_file")
    return digest(repr((value, value.env, value.env.spec) if is_gymnasium else value))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
