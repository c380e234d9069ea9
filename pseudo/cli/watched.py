"""What the commands that show a program beside its run have in common."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from pseudo.cli import options
from pseudo.cli.terminal import note

if TYPE_CHECKING:
    from pseudo.teaching.watching import Subject


def add_subject(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    options.add_seed(parser)
    options.add_call(parser)
    parser.add_argument("--all-files", action="store_true", help="follow the run into used files too")


def subject_of(arguments: argparse.Namespace) -> Subject:
    from pseudo.diagnostics import fault
    from pseudo.teaching.watching import Subject

    inputs = options.inputs_of(arguments)
    subject = Subject(
        arguments.file, inputs, seed=arguments.seed, call=arguments.call, encoding=arguments.encoding
    )
    file = subject.file
    if not (file.has_main_program or arguments.call):
        calls = [
            f"{p.name.text}({', '.join(each.name.text for each in p.parameters)})" for p in file.procedures
        ]
        fix = f"add --call '{calls[0]}', with values in the brackets" if calls else ""
        raise fault(f"{file.source.name} has no main program to follow", fix=fix)
    if subject.probed.program.is_random and arguments.seed is None:
        note(f"This run draws random numbers; --seed {subject.seed} repeats it.")
    return subject
