"""Runs a figure's sweep."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import prod
from pathlib import Path
from typing import Any

from pseudo.analysis.files import locate, shipped
from pseudo.api.result import spelling_among
from pseudo.api.script import Script
from pseudo.catalogue import listed, words
from pseudo.catalogue.languages import speaking
from pseudo.diagnostics import did_you_mean, fault, nearest
from pseudo.experiments import input_grids
from pseudo.experiments.figures.book import FIGURES
from pseudo.experiments.figures.declaration import Drawing, Figure
from pseudo.experiments.results import Sweep
from pseudo.experiments.sweep import sweep
from pseudo.experiments.tables import as_csv


def figure_named(name: str) -> Figure:
    key = re.sub(r"^fig(ure)?[-. ]*", "", re.sub(r"^ex(ample)?[-. ]*", "example-", name.strip().lower()))
    if key not in FIGURES:
        guess = f"example-{key}" if f"example-{key}" in FIGURES else nearest(key, FIGURES)
        fix = did_you_mean(guess) or words("figures.see-list")
        raise fault("figures.unknown", fix=fix, name=name, names=listed(FIGURES))
    return FIGURES[key]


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
    """An edited copy keeps the name of its file or of its procedure."""
    if len(figure.algorithms) == 1 or path.stem in figure.algorithms:
        return path.stem if path.stem in figure.algorithms else figure.algorithms[0]

    def procedures(file: Path) -> set[str]:
        return {each.name.text for each in Script(file, encoding).file.procedures}

    own = procedures(path)
    return max(figure.algorithms, key=lambda name: len(own & procedures(shipped()[name])))


def with_inputs(figure: Figure, inputs: Mapping[str, Any]) -> Figure:
    """Gives every line these inputs too. Those that the figure sets are what make it that figure."""
    own = [*figure.inputs, *(name for line in figure.lines for name in line.inputs)]
    for name in inputs:
        if spelling := spelling_among(own, name):
            raise fault("figures.input-is-set", name=spelling)
    return figure._replace(inputs={**figure.inputs, **{name: [value] for name, value in inputs.items()}})


def make(figure: Figure, variants: Mapping[str, Path] = {}, **options: Any) -> tuple[Drawing, Sweep]:
    """`options` are those of `sweep`."""
    paths = {name: shipped()[name] for name in figure.algorithms} | dict(variants)
    programs = list(dict.fromkeys(paths.values()))
    axes = [
        {"program": paths[line.algorithm], **_shipped_env(figure.inputs), **line.inputs}
        for line in figure.lines
    ]
    options["runs"] = figure.runs if options.get("runs") is None else options["runs"]
    swept = sweep(programs, axes, measure=figure.measure, **options)
    labels = dict.fromkeys(row.program for row in swept)
    rows = {path: iter(swept.where(program=label)) for path, label in zip(programs, labels, strict=True)}
    found = []
    for line, grid in zip(figure.lines, axes, strict=True):
        count = prod(len(input_grids.choices(name, values)) for name, values in grid.items())
        is_marked = line.algorithm in variants and len(figure.algorithms) > 1
        label = (
            words("figures.with-file", label=line.label, file=paths[line.algorithm].name)
            if is_marked
            else line.label
        )
        found.append((label, list(islice(rows[paths[line.algorithm]], count))))
    return figure.layout(found, figure.axes), swept


def _shipped_env(inputs: Mapping[str, Any]) -> dict[str, Any]:
    """A file in the user's folder must not stand in for the book's environment."""
    if not isinstance(inputs.get("env"), str):
        return dict(inputs)
    name, bracket, rest = inputs["env"].partition("(")
    return {**inputs, "env": f"{shipped()[name]}{bracket}{rest}"}


def csv_of(drawing: Drawing) -> str:
    def records() -> Iterator[dict[str, Any]]:
        for line in drawing.data:
            errors = [0] * len(line.x) if line.se is None else line.se
            for x, y, se in zip(line.x, line.y, errors, strict=True):
                yield {"series": str(line.label), "x": x, "y": float(y), "se": float(se)}

    with speaking("en"):  # Programs read it.
        return as_csv(records()) or "series,x,y,se\r\n"
