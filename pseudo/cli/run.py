"""`pseudo run`. Each way of showing results is imported only when it is used, to keep a short run quick."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from pseudo.api.result import Result
from pseudo.api.script import Script, choose_seed
from pseudo.cli import options, terminal
from pseudo.cli.blame import blame_environment
from pseudo.cli.reports.live import Live
from pseudo.cli.terminal import note, say
from pseudo.diagnostics import PseudoError
from pseudo.syntax import nodes

if TYPE_CHECKING:
    from pseudo.cli.reports.learning import Learning

# Whoever sets a time limit often keeps the output in memory, and an endless loop can print gigabytes.
MOST_TIMED_OUTPUT = 50_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    options.add_seed(parser)
    options.add_engine(parser)
    options.add_call(parser)
    parser.add_argument(
        "--json", action="store_true", help="write the results as JSON; printed lines go to standard error"
    )
    parser.add_argument(
        "--plot", type=options.picture, metavar="OUT", help="save a plot as .png, .svg or .pdf"
    )
    options.add_time_limit(parser)


def execute(arguments: argparse.Namespace) -> int:
    inputs = options.inputs_of(arguments)
    if arguments.plot:
        from pseudo.plots import check_format

        check_format(arguments.plot)
    script = Script(arguments.file, arguments.encoding, inputs)
    if not (arguments.call or script.file.has_main_program):
        _list_procedures(script, inputs, arguments)
        return 0
    result = _run(script, inputs, arguments)
    learning = None if arguments.call else _learning(script, result)
    if (arguments.json or not learning) and result.is_random and arguments.seed is None:
        note(_seed_note(result.seed))
    with terminal.reader_may_leave():
        _show(script, result, learning, arguments.json)
    if arguments.plot:
        from pseudo.cli.reports.curves import array_plots, learning_plots
        from pseudo.plots import save

        plots = learning_plots(learning) if learning else []
        save(plots or array_plots(result), arguments.plot, script.file.name)
    return 0


def _run(script: Script, inputs: Mapping[str, str], arguments: argparse.Namespace) -> Result:
    seed = choose_seed(arguments.seed)
    stream = sys.stderr if arguments.json else sys.stdout
    try:
        with Live(stream, MOST_TIMED_OUTPUT if arguments.time_limit else None) as live:
            return script.run(
                inputs,
                seed=seed,
                engine=arguments.engine,
                call=arguments.call,
                time_limit=arguments.time_limit,
                output=live.output,
                progress=live.progress if live.has_bar else None,
            )
    except (PseudoError, KeyboardInterrupt) as error:
        if isinstance(error, PseudoError):
            blame_environment(error, inputs, arguments.encoding)
            span = error.diagnostics[0].span
            if span and span.text == "," and span.source.text in inputs.values():
                error.add_note("An array is written in brackets. To try several values, use `pseudo sweep`.")
        is_in_run = not _is_about_input(script, error)
        if arguments.seed is None and is_in_run and _is_random(script, inputs, bool(arguments.call)):
            error.add_note(_seed_note(seed))
        raise


def _is_about_input(script: Script, error: BaseException) -> bool:
    span = error.diagnostics[0].span if isinstance(error, PseudoError) else None
    return any(span and span[:2] == each.span[:2] for each in script.file.inputs)


def _is_random(script: Script, inputs: Mapping[str, str], is_call: bool) -> bool:
    with suppress(PseudoError):  # A program that does not compile has drawn nothing.
        compilation, values = script.compile(inputs, every_procedure=bool(is_call))
        return compilation.program.is_random or any(getattr(each, "host", None) for each in values.values())
    return False


def _seed_note(seed: int) -> str:
    return f"repeat this run with --seed {seed}"


def _learning(script: Script, result: Result) -> Learning | None:
    top_level = (each for each in script.file.body if not isinstance(each, nodes.Procedure))
    if {"V", "Q", "returns"}.isdisjoint(result) or not any(
        isinstance(part, nodes.Return) and part.value for each in top_level for part in each.walk()
    ):
        return None
    from pseudo.cli.reports.learning import Learning

    return learning if (learning := Learning(result)).applies else None


def _show(script: Script, result: Result, learning: Learning | None, wants_json: bool) -> None:
    if wants_json:
        from pseudo.cli.reports.as_json import as_json

        say(as_json(result))
        for warning in learning.warnings() if learning else ():
            note(warning)
    elif learning:
        from pseudo.cli.reports.summary import summary

        terminal.say_rows(summary(script, learning, terminal.width()))
    elif result.is_wanted:
        output = Live(sys.stdout, None).output
        for name in result:
            output(f"{name} = {result.text(name)}")


def _list_procedures(script: Script, inputs: Mapping[str, str], arguments: argparse.Namespace) -> None:
    from pseudo.cli.reports.procedures import listing, why_no_main_program

    try:
        script.compile(inputs)
    except PseudoError as error:
        if reason := why_no_main_program(script.file):
            error.add_note(reason)
        raise
    for line in listing(script, arguments.file, inputs):
        (note if arguments.json else say)(line)
    if arguments.json:
        say("{}")
