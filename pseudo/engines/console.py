"""Carries the lines that a run reads, and the pieces of lines that it prints."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pseudo.diagnostics import printable
from pseudo.runtime import texts
from pseudo.runtime.values import Fault

Output = Callable[[str], None]
Ask = Callable[[str], str]  # It takes a prompt, and gives a line.
InputLines = str | Iterable[object] | Ask | None
OutputT = TypeVar("OutputT", bound=Callable[..., None])


class Unended(str):
    """This printed text leaves its line open."""


def takes_pieces(output: OutputT) -> OutputT:
    """Marks an output that is to get each `Unended` text at once, rather than whole lines."""
    output.takes_pieces = True  # type: ignore[attr-defined]
    return output


@takes_pieces
def write_line(line: str) -> None:
    sys.stdout.write(line if type(line) is Unended else line + "\n")


@contextmanager
def in_whole_lines(output: Output) -> Iterator[Output]:
    """Gives an output that gathers pieces until their line ends, or the block does."""
    if hasattr(output, "takes_pieces"):
        yield output
        return
    pieces: list[str] = []

    def gather(text: str) -> None:
        if type(text) is Unended:
            *ended, rest = text.split("\n")
            for line in ended:
                gather(line)
            pieces.append(rest)
        else:
            line = "".join([*pieces, text]) if pieces else text
            pieces.clear()
            output(line)

    try:
        yield gather
    finally:
        if any(pieces):
            gather("")


def no_input(prompt: str) -> str:
    raise Fault("faults.input-ended")


def from_standard_input(prompt: str) -> str:
    if not (sys.stdin and sys.stdin.isatty()):
        return texts.ask("")
    from pseudo.engines.native.thread import call_on_waiting_thread  # Start-up counts.

    return call_on_waiting_thread(lambda: texts.ask(printable(prompt)))


def asking(lines: InputLines) -> Ask:
    if lines is None or callable(lines):
        return lines or from_standard_input
    if isinstance(lines, str):
        lines = lines.removesuffix("\n").split("\n") if lines else []
    rest = iter(lines)

    def ask(prompt: str) -> str:
        for line in rest:
            return str(line).rstrip("\r\n")
        return no_input(prompt)

    return ask


class Answers:
    """Remembers the lines of input, so that a run which starts again asks for none of them twice."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._answers: list[str | Fault] = []

    def from_the_start(self) -> Ask:
        reached = 0

        def ask(prompt: str) -> str:
            nonlocal reached
            if reached == len(self._answers):
                try:
                    self._answers.append(self._ask(prompt))
                except Fault as fault:  # On a terminal, the input could go on after its end.
                    self._answers.append(fault)
            answer, reached = self._answers[reached], reached + 1
            if isinstance(answer, Fault):
                raise answer.with_traceback(None)
            return answer

        return ask
