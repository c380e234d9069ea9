"""The arguments that several commands share."""

import argparse
import codecs
import glob
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pseudo.diagnostics import PseudoError, fault

IS_WINDOWS = os.name == "nt"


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
    parser.add_argument("--seed", type=seed, metavar="N", help="makes the random draws repeatable")


def add_call(parser: argparse.ArgumentParser) -> None:
    text = "call a procedure in place of the main program"
    parser.add_argument("--call", type=call, metavar="'P(ARGS)'", help=text)


def add_engine(parser: argparse.ArgumentParser) -> None:
    text = "auto (the default) moves a long run to native; native refuses what it cannot compile"
    parser.add_argument("--engine", choices=("auto", "python", "native"), default="auto", help=text)


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help="stops a run that takes longer")


def assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.replace("＝", "=").partition("=")
    if not (name and sign and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    # Windows' cmd.exe takes single quotes for text, and leaves them on.
    is_quoted = IS_WINDOWS and re.fullmatch("'[^']*'", value)
    return name.strip(), (value[1:-1] if is_quoted else value).strip()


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


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("it must be a whole number above 0")
    return int(text)


def seed(text: str) -> int:
    from pseudo.api.script import choose_seed

    with _as_wrong_argument():
        return choose_seed(int(text))


def picture(text: str) -> Path:
    from pseudo.plots import format_of

    with _as_wrong_argument():
        format_of(text)
    return Path(text)


@contextmanager
def _as_wrong_argument() -> Iterator[None]:
    try:
        yield
    except PseudoError as error:
        first = error.diagnostics[0]
        raise argparse.ArgumentTypeError("; ".join(filter(None, (first.title, first.fix)))) from None


def call(text: str) -> str:
    """Windows' cmd.exe leaves single quotes on."""
    if not (text := text.strip(" '") if text.startswith("'") else text).strip():
        raise argparse.ArgumentTypeError("it must be a call, such as 'Sort([3, 1])'")
    return text


def programs(names: Iterable[str]) -> list[str]:
    """A folder stands for the programs under it. Patterns are expanded, since Windows' shells leave them."""
    found = []
    for name in names:
        pattern = os.path.join(glob.escape(name), "**", "*.pseudo") if os.path.isdir(name) else name
        found += [name] if os.path.isfile(name) else sorted(glob.glob(pattern, recursive=True)) or [name]
    return found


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
    if output is None or str(output) == "-":
        print(text, end="")
    elif source and output.exists() and output.samefile(source):
        raise fault(f"{output} is the program itself, and would be lost", fix="give -o another name")
    else:
        write_file(output, text)
