"""`pseudo render` typesets a program as LaTeX or HTML."""

import argparse
from pathlib import Path

from pseudo.analysis.files import Loader, locate
from pseudo.cli import options
from pseudo.cli.terminal import note
from pseudo.engines.running import deep_recursion
from pseudo.teaching.typesetting.html import to_html
from pseudo.teaching.typesetting.latex import to_latex

MOST_LISTED = 20
_TARGETS = {".tex": "latex", ".html": "html", ".htm": "html"}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser, inputs=False)
    parser.add_argument("--to", choices=("latex", "html"), help="default: by the ending of OUT")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--fragment", action="store_true", help="only the box, to put in your own document")


def execute(arguments: argparse.Namespace) -> int:
    ending = arguments.output.suffix.lower() if arguments.output else ""
    if ending == ".pdf":
        arguments.parser.error("render writes no PDF: give -o a .tex file, and run pdflatex on that")
    if not (target := arguments.to or _TARGETS.get(ending)):
        arguments.parser.error("choose --to latex or --to html")
    loader = Loader(arguments.encoding)
    with deep_recursion():
        file = loader.load(locate(arguments.file))
    text, lost = (
        to_latex(file, arguments.fragment) if target == "latex" else (to_html(file, arguments.fragment), [])
    )
    options.write_output(arguments.output, text, file.source.path)
    if lost:
        shown = " ".join(lost[:MOST_LISTED]) + (" …" if len(lost) > MOST_LISTED else "")
        note(
            f"pdflatex has no font for {shown}, so each is shown as its code point; --to html shows them all"
        )
    return 0
