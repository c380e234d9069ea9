"""Reads the lessons, which are data so that adding or translating one takes no code."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

LANGUAGES = ("en", "zh")
_FOLDER = Path(__file__).parent


class Wording(NamedTuple):
    """Holds a lesson's prose in one language. Backticks mark code."""

    title: str
    rules: Sequence[str]
    task: str
    hint: str


class Trial(NamedTuple):
    """A trial is one run of an answer: of its main program on `inputs`, or of a `call`."""

    inputs: Mapping[str, str]
    call: str | None = None


class Mistake(NamedTuple):
    """A mistake is a typical wrong answer. Any answer that behaves as it does gets its hint."""

    answer: str
    hints: Mapping[str, str]
    endless: bool


@dataclass(frozen=True)
class Lesson:
    number: int
    key: str  # Progress is stored by key, so lessons can be added and renumbered.
    wordings: Mapping[str, Wording]
    example: str
    solution: str
    trials: Sequence[Trial]
    mistakes: Sequence[Mistake]
    given: str = ""  # Procedures that are added to the answer.
    starter: str = ""  # A listing to repair.
    needs: Sequence[str] = ()  # Constructs that the task asks for.
    in_place: bool = False  # What counts is the call's first argument as it ends, not the value returned.


@cache
def lessons() -> tuple[Lesson, ...]:
    paths = sorted((_FOLDER / "lessons").glob("*.toml"))
    return tuple(_lesson(number, path) for number, path in enumerate(paths, 1))


@cache
def phrases(language: str) -> dict[str, str]:
    """Returns the interface's own words."""
    return {name: versions[language] for name, versions in _read(_FOLDER / "phrases.toml").items()}


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _lesson(number: int, path: Path) -> Lesson:
    data = _read(path)
    wordings = {language: Wording(**data.pop(language)) for language in LANGUAGES}
    trials = [Trial(inputs) for inputs in data.pop("inputs", [])]
    trials += [Trial({}, call) for call in data.pop("calls", [])]
    mistakes = [
        Mistake(
            data["solution"].replace(*mistake["edit"]),
            {language: mistake[language] for language in LANGUAGES},
            mistake.get("endless", False),
        )
        for mistake in data.pop("mistakes")
    ]
    return Lesson(number, path.stem.partition("-")[2], wordings, trials=trials, mistakes=mistakes, **data)
