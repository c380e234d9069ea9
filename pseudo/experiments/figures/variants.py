"""Fits a user's own algorithm, or a pasted box, into a figure in place of a shipped one."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pseudo.analysis.files import locate, shipped
from pseudo.api.script import Script
from pseudo.catalogue import listed
from pseudo.diagnostics import fault
from pseudo.experiments.design import takes
from pseudo.experiments.figures.declaration import Figure, SeriesPlan

# A box with two step sizes calls the policy's α^θ, where the shipped files say α.
_BOX_NAMES = {"α": "α^θ"}
_SMALL_WORDS = {"a", "an", "the", "with"}


def variants_of(figure: Figure, given: Sequence[str], encoding: str = "utf-8") -> dict[str, Path]:
    """Returns the shipped algorithm that each `FILE` or `NAME=FILE` replaces."""
    variants: dict[str, Path] = {}
    for text in given:
        name, _, file = ("", "", text) if Path(text).is_file() else text.rpartition("=")
        name = name.removesuffix(".pseudo") or _original(figure, locate(file), encoding)
        if name not in figure.algorithms:
            raise fault("figures.other-algorithm", name=name, names=listed(figure.algorithms))
        if name in variants:
            raise fault("figures.replaced-twice", name=name)
        variants[name] = locate(file)
    return variants


def _original(figure: Figure, path: Path, encoding: str) -> str:
    """An edited copy keeps the name of its file or of its procedure, and a box has a title."""
    if len(figure.algorithms) == 1 or path.stem in figure.algorithms:
        return path.stem if path.stem in figure.algorithms else figure.algorithms[0]
    own = Script(path, encoding)
    own_words = _words(f"{path.stem} {_first_line(own)}")

    def likeness(name: str) -> tuple[int, int]:
        original = Script(shipped()[name])
        names = (_words(name), _words(_first_line(original).partition(":")[0]))
        named = max((len(each) for each in names if each <= own_words), default=0)
        return len(_procedures(own) & _procedures(original)), named

    return max(figure.algorithms, key=likeness)


def _procedures(script: Script) -> set[str]:
    return {each.name.text for each in script.file.procedures}


def _first_line(script: Script) -> str:
    return script.file.source.text.lstrip().partition("\n")[0]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower())) - _SMALL_WORDS


class Variant:
    """This is a file that stands in for the shipped algorithm `name`."""

    def __init__(self, figure: Figure, name: str, path: Path, encoding: str) -> None:
        self.name, self.path = name, path
        lines = [line for line in figure.lines if line.algorithm == name]
        given = [*figure.inputs, *(each for line in lines for each in line.inputs)]
        self._script = Script(path, encoding, given)
        # It draws the lines that it has the inputs for. If there are none, the sweep will say what it lacks.
        self.lines = [line for line in lines if self._fits(line)] or lines

    def _fits(self, line: SeriesPlan) -> bool:
        return all(takes(self._script, self._own_name(name)) for name in line.inputs)

    def _own_name(self, name: str) -> str:
        other = _BOX_NAMES.get(name, name)
        return other if not takes(self._script, name) and takes(self._script, other) else name

    def inputs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A box that names no environment gets that of the algorithm which it replaces."""
        inputs = {self._own_name(name): value for name, value in given.items()}
        own = self._script.inputs.declared.get("env")
        if own and own.is_assumed and "env" not in inputs:
            if default := Script(shipped()[self.name]).inputs.declared["env"].default:
                inputs["env"] = default.span.text
        return inputs
