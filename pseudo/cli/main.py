"""The `pseudo` command. Each subcommand is a module with `configure(parser)` and `execute(arguments)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pseudo.cli.spelling import prepared
from pseudo.cli.terminal import note, reader_may_leave, report, showing_notices
from pseudo.cli.usage import Parser, command_meant
from pseudo.diagnostics import Diagnostic, Interrupted, PseudoError

# Name: what it does, and an example.
COMMANDS = {
    "run": ("run a file or a shipped algorithm", "pseudo run td_lambda.pseudo alpha=0.2 --seed 1"),
    "check": ("report faults without running", "pseudo check submissions --json"),
    "fmt": ("rewrite files in the base notation", "pseudo fmt listing.pseudo"),
    "transpile": ("write a standalone Python module", "pseudo transpile insertion_sort -o sort.py"),
    "list": ("list the shipped algorithms", "pseudo list"),
    "show": ("show a program's source and inputs, or its Python", "pseudo show q_learning --python"),
    "sweep": (
        "run a grid of inputs many times",
        "pseudo sweep td_lambda alpha=0.1,0.2 lambda=0:1:0.25 --runs 100",
    ),
    "figure": ("draw one of the book's figures", "pseudo figure 12.6 -o figure.png"),
    "learn": ("learn the notation, lesson by lesson", "pseudo learn --lang zh"),
    "trace": ("show a run as a trace table", "pseudo trace euclid --format markdown"),
    "step": ("step through a run", "pseudo step insertion_sort"),
    "repl": ("type pseudocode and see it run", "pseudo repl"),
    "render": ("typeset a program", "pseudo render td_lambda --to latex -o box.tex"),
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    sys.stdout, sys.stderr = prepared(sys.stdout), prepared(sys.stderr)
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        with reader_may_leave(), showing_notices():
            return _dispatch(words)
        return 0
    except PseudoError as error:
        report(*error.diagnostics)
        _add_notes(error)
    except KeyboardInterrupt as interruption:
        report(
            interruption.diagnostic if isinstance(interruption, Interrupted) else Diagnostic("interrupted")
        )
        _add_notes(interruption)
        return INTERRUPTED
    except OSError as error:
        report(Diagnostic(f"{error.filename}: {error.strerror}" if error.filename else str(error)))
    except MemoryError:
        report(Diagnostic("there is not enough memory for this"))
    except Exception as error:
        if os.environ.get("PSEUDO_DEBUG"):
            raise
        detail = "The fault is in pseudo, not in your program."
        report(
            Diagnostic(
                f"internal fault ({error!r})", None, detail, "set PSEUDO_DEBUG=1 to see where, and report it"
            )
        )
    return 1


def _add_notes(error: BaseException) -> None:
    for line in getattr(error, "__notes__", ()):
        note(line)


def _dispatch(words: list[str]) -> int:
    if not words or words[0] == "help":
        words = [*words[1:2], "--help"]
    if words[0] not in COMMANDS:
        _overview(words[0])
    summary, example = COMMANDS[words[0]]
    command = import_module(f"pseudo.cli.{words[0]}")
    parser = Parser(
        prog=f"pseudo {words[0]}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    status: int = command.execute(parser.parse(words[1:]))
    return status


def _overview(word: str) -> NoReturn:
    from importlib.metadata import version

    commands = "".join(f"\n  {name:11}{summary}" for name, (summary, _) in COMMANDS.items())
    parser = Parser(
        prog="pseudo",
        usage="pseudo COMMAND ...",
        description=f"Runs textbook pseudocode.\n\ncommands:{commands}",
        epilog="`pseudo COMMAND --help` gives its options and an example.\n"
        "To begin, try `pseudo run td_lambda` or `pseudo learn`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pseudo {version('pseudo-textbook')}")
    parser.parse_known_args([word])
    parser.error(f"there is no command {word}", command_meant(word, COMMANDS))
