"""The arguments that several commands share."""

import argparse
import codecs
import math
import os
from pathlib import Path


def add_program(parser: argparse.ArgumentParser, inputs: bool = True) -> None:
    parser.add_argument("file", metavar="FILE", help="a .pseudo file, or the name of a shipped program")
    if inputs:
        parser.add_argument("inputs", metavar="NAME=VALUE", nargs="*", type=assignment, help="sets an input")
    add_encoding(parser)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", type=encoding, help="of the source files (default: utf-8)"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="makes the random draws repeatable")


def add_engine(parser: argparse.ArgumentParser) -> None:
    text = "auto (the default) moves a long run to native; native refuses what it cannot compile"
    parser.add_argument("--engine", choices=("auto", "python", "native"), default="auto", help=text)


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help="stops a run that takes longer")


def assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.replace("＝", "=").partition("=")
    if not (name and sign and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def inputs_of(arguments: argparse.Namespace) -> dict[str, str]:
    from pseudo.api.inputs import Typed

    names = [name for name, _ in arguments.inputs]
    if twice := next((name for name in names if names.count(name) > 1), None):
        arguments.parser.error(f"the input {twice} is given twice")
    return {name: Typed(value) for name, value in arguments.inputs}


def encoding(name: str) -> str:
    try:
        b"".decode(codecs.lookup(name).name)
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no text encoding named {name!r}") from None
    return name


def seconds(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it must be a number of seconds above 0")
    return value


def write_file(path: Path, content: str | bytes) -> None:
    """Replaces the file in one step, so that nothing is lost if writing fails."""
    data = content.encode() if isinstance(content, str) else content
    if not path.is_file():
        path.write_bytes(data)
        return
    import tempfile

    target = path.resolve()
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        os.chmod(draft, target.stat().st_mode)
        os.replace(draft, target)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_output(output: Path | None, text: str, source: Path | None) -> None:
    """To the file given with -o, or else to standard output."""
    from pseudo.diagnostics import fault

    if output is None or str(output) == "-":
        print(text, end="")
    elif source and output.exists() and output.samefile(source):
        raise fault(f"{output} is the program itself, and would be lost", fix="give -o another name")
    else:
        write_file(output, text)
