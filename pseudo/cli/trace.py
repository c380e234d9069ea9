"""`pseudo trace` prints a run as a table, or counts how often each line runs."""

import argparse
import csv
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from pseudo.cells import cell
from pseudo.cli import options, watched
from pseudo.cli.spelling import spelt
from pseudo.cli.terminal import console, note, say, show_lines
from pseudo.diagnostics import printable
from pseudo.teaching.columns import fitted, highlighted, laid_out, plain_text
from pseudo.teaching.debugger.line_counts import LineCounter
from pseudo.teaching.debugger.recorder import MOST_STEPS, Recorder
from pseudo.teaching.debugger.trace_table import MOST_ROWS, Trace, TraceRow
from pseudo.teaching.highlighting import PseudoLexer

# Calls deeper than this show their depth as a number.
MOST_INDENTS = 8


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    code: int  # The column of source. Those before it hold numbers.


def configure(parser: argparse.ArgumentParser) -> None:
    watched.add_script(parser)
    parser.add_argument("--format", choices=_WRITERS, default="table", help="(default: table)")
    parser.add_argument("--vars", metavar="A,B", default="", help="a column for each of these variables")
    parser.add_argument("--count", action="store_true", help="show how often each line ran")
    for option, most, what in (("--rows", MOST_ROWS, "rows"), ("--steps", MOST_STEPS, "steps, shown or not")):
        text = f"stop after this many {what} (default: {most:,})"
        parser.add_argument(option, type=options.count, default=most, metavar="N", help=text)


def execute(arguments: argparse.Namespace) -> int:
    if arguments.count and (arguments.vars or arguments.all_files):
        arguments.parser.error("--count cannot be combined with --vars or --all-files")
    script = watched.script_of(arguments)
    recorder: Recorder
    if arguments.count:
        recorder = counter = LineCounter(script, arguments.steps)
        counter.record()
        table = _counts(counter)
    else:
        chosen = re.findall(r"[^,，\s]+", arguments.vars)
        recorder = trace = Trace(script, chosen, arguments.rows, arguments.all_files, arguments.steps)
        trace.record()
        table = _steps(trace, arguments.format == "csv")
    _WRITERS[arguments.format](table)
    if recorder.fault:
        raise recorder.fault
    if recorder.is_capped:
        word, most = (
            ("steps", arguments.steps) if recorder.steps == arguments.steps else ("rows", arguments.rows)
        )
        tell = note if arguments.format == "csv" else lambda text: say(f"\n{text}")
        tell(f"Stopped after {most:,} {word}, before the program ended; --{word} N allows more.")
    elif (result := recorder.result) and arguments.format == "table":
        if script.probed.program.names_results:
            say("".join(f"\n{name} = {result.text(name)}" for name in result))
    return 0


def _counts(counter: LineCounter) -> Table:
    counts, lines = counter.counts(), counter.source.text.rstrip("\n").split("\n")
    rows = [[str(number), str(counts.get(number, "")), line] for number, line in enumerate(lines, 1)]
    return Table(["Line", "Times", "Source"], rows, 2)


def _steps(trace: Trace, for_machine: bool) -> Table:
    """For a machine, the depth is a number and the columns are always the same."""
    rows = trace.rows
    columns = {"Step": [str(number) for number in range(1, len(rows) + 1)]}
    columns["Line"] = [_place(trace, row) for row in rows]
    if for_machine:
        columns["Depth"] = [str(row.depth) for row in rows]
    code = len(columns)
    columns["Statement"] = [row.code if for_machine else _indented(row) for row in rows]
    columns["Test"] = ["" if row.outcome is None else str(row.outcome).lower() for row in rows]
    returned = [row.returned or "" for row in rows]
    after = {"Returns": returned, "Output": ["\n".join(row.output) for row in rows]}
    changes = {name: [_changes_of(name, row) for row in rows] for name in trace.chosen}
    if not changes:
        told = [[change.text for change in row.changes] for row in rows]
        if not for_machine:
            for texts, value in zip(told, after.pop("Returns"), strict=True):
                texts += [f"returns {value}"] if value else []
        changes = {"Changes": [", ".join(texts) for texts in told]}
    kept = [
        (heading, column)
        for group in (columns, changes, after)
        for heading, column in group.items()
        if for_machine or group is changes or any(column) or heading in ("Step", "Line", "Statement")
    ]
    cells = [list(row) for row in zip(*(column for _, column in kept), strict=True)]
    return Table([heading for heading, _ in kept], cells, code)


def _place(trace: Trace, row: TraceRow) -> str:
    if row.span is None:
        return ""
    source = row.span.source
    return f"{'' if source is trace.source else source.name.removesuffix('.pseudo') + ':'}{row.span.line}"


def _indented(row: TraceRow) -> str:
    depth = f"[{row.depth}] " if row.depth > MOST_INDENTS else ""
    return "  " * min(row.depth, MOST_INDENTS) + depth + row.code


def _changes_of(name: str, row: TraceRow) -> str:
    return ", ".join(each.text.removeprefix(f"{name} = ") for each in row.changes if each.variable == name)


def _write_table(table: Table) -> None:
    lexer = PseudoLexer()
    rows = [[plain_text(spelt(heading), "bold") for heading in table.headings]]
    for row in (list(map(spelt, each)) for each in table.rows):
        rows.append(
            [plain_text(text, "dim" if place < table.code - 1 else "") for place, text in enumerate(row)]
        )
        rows[-1][table.code] = highlighted(row[table.code], lexer)[0]
    widths = fitted(rows, console().width)
    rows.insert(1, [Text("─" * width, "dim") for width in widths])
    show_lines(laid_out(rows, widths, numeric=table.code))


def _write_csv(table: Table) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([cell(printable(text)) for text in row] for row in [table.headings, *table.rows])


def _write_markdown(table: Table) -> None:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    say(line([_markdown(heading) for heading in table.headings]))
    say(line(["--:" if place < table.code else "---" for place in range(len(table.headings))]))
    for row in table.rows:
        say(line([_markdown(text) for text in row]))


def _markdown(text: str) -> str:
    text = plain_text(text).plain
    text = re.sub(r"[\\`*_\[\]|$~#@]|:(?=\S)|(?<=www)\.", lambda match: f"\\{match[0]}", text)
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    return re.sub("^ +", lambda match: "&nbsp;" * len(match[0]), text, flags=re.M).replace("\n", "<br>")


_WRITERS = {"table": _write_table, "csv": _write_csv, "markdown": _write_markdown}
