"""`pseudo check`."""

import argparse
import json

from pseudo.api.functions import check
from pseudo.cli import options
from pseudo.cli.terminal import note, report
from pseudo.diagnostics import Diagnostic
from pseudo.source import Span


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help=".pseudo files, folders, or names of shipped programs"
    )
    parser.add_argument(
        "--json", action="store_true", help="write the faults as a JSON array, for editors and graders"
    )
    options.add_encoding(parser)


def execute(arguments: argparse.Namespace) -> int:
    names = options.programs(arguments.files)
    faults = [(name, each) for name in names for each in check(name, encoding=arguments.encoding)]
    if arguments.json:
        print(json.dumps([_record(*pair) for pair in faults], indent=2))
    elif faults:
        report(*(diagnostic for _, diagnostic in faults))
    else:
        note(f"no faults in {len(names)} file{'s' * (len(names) != 1)}")
    return int(bool(faults))


def _record(name: str, diagnostic: Diagnostic) -> dict[str, object]:
    span = diagnostic.span
    end = span and Span(span.source, span.end, span.end)
    return {
        "file": span.source.name if span else name,
        "line": span and span.line,
        "column": span and span.column,
        "end_line": end and end.line,
        "end_column": end and end.column,
        "message": diagnostic.title,
        "detail": diagnostic.detail,
        "fix": diagnostic.fix,
    }
