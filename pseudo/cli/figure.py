"""`pseudo figure` runs one of the book's experiments, and draws it."""

import argparse

from pseudo.cli import sweep
from pseudo.cli.terminal import note, reader_may_leave, say
from pseudo.plots import save


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="such as 7.2 or example-6.6; none lists them")
    parser.add_argument(
        "--algorithm",
        action="append",
        default=[],
        metavar="[NAME=]FILE",
        help="run your own file in place of the shipped algorithm NAME; may be repeated",
    )
    sweep.add_options(parser, "of each setting (default: as in the book)")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.name is None:
        from pseudo.experiments.figures.catalogue import FIGURES

        for name, figure in FIGURES.items():
            say(f"{name:13}{figure.title}")
        return 0
    sweep.check_outputs(arguments)
    sweep.tune_process()
    from pseudo.experiments.figures.runner import csv_of, figure_named, make, variants_of
    from pseudo.experiments.results import described

    figure = figure_named(arguments.name)
    variants = variants_of(figure, arguments.algorithm, arguments.encoding)
    with sweep.sweep_options(arguments) as chosen:
        drawing, swept = make(figure, variants, **chosen)
    title = figure.title + "".join(f", with {path.name} for {name}" for name, path in variants.items())
    if swept.runs > 1:
        title += f" ({swept.runs:,} runs)"
    with reader_may_leave():
        if not sweep.is_dash(arguments.csv):
            say(title)
            if not arguments.output:
                say("")
                sweep.show(drawing.panels)
        for line in ["", *drawing.notes] if drawing.notes else ():
            (note if sweep.is_dash(arguments.csv) else say)(line)
    for row in swept:
        if row.diverged:
            setting = described({name: row.inputs[name] for name in swept.varied if name in row.inputs})
            note(f"{row.diverged:,} of {row.runs:,} runs diverged: {row.program} {setting}".rstrip())
    status = sweep.report_trouble(swept)
    if arguments.csv:
        sweep.write_csv(arguments.csv, csv_of(drawing))
    if arguments.output:
        save(drawing.panels, arguments.output, title)
    return status
