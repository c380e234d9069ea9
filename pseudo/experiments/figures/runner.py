"""Runs a figure's sweep."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from math import prod
from pathlib import Path
from typing import Any

from pseudo.analysis.files import shipped
from pseudo.api.result import spelling_among
from pseudo.catalogue import listed, words
from pseudo.catalogue.languages import speaking
from pseudo.diagnostics import did_you_mean, fault, nearest
from pseudo.experiments import input_grids
from pseudo.experiments.figures.book import FIGURES
from pseudo.experiments.figures.declaration import Drawing, Figure
from pseudo.experiments.figures.variants import Variant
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


def with_inputs(figure: Figure, inputs: Mapping[str, Any]) -> Figure:
    """Gives every line these inputs too. Those that the figure sets are what make it that figure."""
    own = [*figure.inputs, *(name for line in figure.lines for name in line.inputs)]
    for name in inputs:
        if spelling := spelling_among(own, name):
            raise fault("figures.input-is-set", name=spelling)
    return figure._replace(inputs={**figure.inputs, **{name: [value] for name, value in inputs.items()}})


def make(figure: Figure, variants: Mapping[str, Path] = {}, **options: Any) -> tuple[Drawing, Sweep]:
    """`options` are those of `sweep`."""
    encoding = options.get("encoding", "utf-8")
    stand_ins = [Variant(figure, name, path, encoding) for name, path in variants.items()]
    owners = [next((each for each in stand_ins if line in each.lines), None) for line in figure.lines]
    is_mixed = len(set(owners)) > 1
    grids, labels = [], []
    for line, owner in zip(figure.lines, owners, strict=True):
        inputs = {**figure.inputs, **line.inputs}
        path = owner.path if owner else shipped()[line.algorithm]
        own = owner.inputs(inputs) if owner else inputs
        grids.append({"program": path, **{name: _shipped_file(name, own[name]) for name in own}})
        is_marked = owner and is_mixed
        labels.append(
            words("figures.with-file", label=line.label, file=path.name) if is_marked else line.label
        )
    programs = list(dict.fromkeys(grid["program"] for grid in grids))
    options["runs"] = figure.runs if options.get("runs") is None else options["runs"]
    swept = sweep(programs, grids, measure=figure.measures, **options)
    names = dict.fromkeys(row.program for row in swept)
    rows = {path: iter(swept.where(program=name)) for path, name in zip(programs, names, strict=True)}
    found = []
    for label, grid in zip(labels, grids, strict=True):
        settings = prod(len(input_grids.choices(name, values)) for name, values in grid.items())
        found.append((label, list(islice(rows[grid["program"]], settings * len(figure.measures)))))
    return figure.layout(found, figure.axes), swept


def _shipped_file(name: str, value: Any) -> Any:
    """A file in the user's folder must not stand in for the book's environment or features."""
    if name not in ("env", "features") or not isinstance(value, str):
        return value
    file, bracket, rest = value.partition("(")
    return f"{shipped()[file]}{bracket}{rest}"


def csv_of(drawing: Drawing) -> str:
    def records() -> Iterator[dict[str, Any]]:
        for line in drawing.data:
            errors = [0] * len(line.x) if line.se is None else line.se
            for x, y, se in zip(line.x, line.y, errors, strict=True):
                yield {"series": str(line.label), "x": x, "y": float(y), "se": float(se)}

    with speaking("en"):  # Programs read it.
        return as_csv(records()) or "series,x,y,se\r\n"
