"""A message as data, and its one renderer."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from pseudo.source import Span

QUOTE_WIDTH = 160
STACK_ROWS = 12

# An error stops the run. A warning marks a likely slip, and a note a reading other than the base one.
Severity = Literal["error", "warning", "note"]
_STYLES: dict[Severity, str] = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}


class Call(NamedTuple):
    """One entry of the pseudocode call stack: a procedure, and the place it had reached."""

    procedure: str
    span: Span


class Diagnostic(NamedTuple):
    """What went wrong, where, the values involved, and one thing to do about it."""

    title: str
    span: Span | None = None
    detail: str = ""
    fix: str = ""
    stack: tuple[Call, ...] = ()
    quotes_line: bool = True
    severity: Severity = "error"

    def __str__(self) -> str:
        return "\n".join("".join(text for text, _ in row) for row in self.rows())

    def rows(self) -> Iterator[list[tuple[str, str]]]:
        """The message as rows of (text, Rich style)."""
        place = [(f"{printable(str(self.span))}: ", "bold")] if self.span else []
        yield [*place, (f"{self.severity}: ", _STYLES[self.severity]), (printable(self.title), "bold")]
        if self.span and self.quotes_line:
            yield from _quotation(self.span, _STYLES[self.severity])
        for line in self.detail.splitlines():
            yield [(f"  {printable(line)}", "")]
        for number, line in enumerate(self.fix.splitlines()):
            yield [("       " if number else "  fix: ", "bold green"), (printable(line), "")]
        if len(self.stack) > 1:
            yield from ([(printable(line), "dim")] for line in _stack_lines(self.stack))


class PseudoError(Exception):
    """Raised for every fault in a program or its inputs."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class PseudoWarning(UserWarning):
    """A warning or a note, as Python's `warnings` module carries it."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the place that the program had reached."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def fault(title: str, span: Span | None = None, detail: str = "", fix: str = "") -> PseudoError:
    return PseudoError(Diagnostic(title, span, detail, fix))


def warning(title: str, span: Span, detail: str, fix: str) -> Diagnostic:
    return Diagnostic(title, span, detail, fix, severity="warning")


def reading_note(title: str, span: Span) -> Diagnostic:
    """A note is one line, so its title gives the evidence too."""
    return Diagnostic(title, span, quotes_line=False, severity="note")


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in candidates}
    matches = get_close_matches(word.lower(), spellings, n=1, cutoff=0.65)
    return spellings[matches[0]] if matches else None


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal would obey."""
    return re.sub("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def _quotation(span: Span, style: str) -> Iterator[list[tuple[str, str]]]:
    from rich.cells import cell_len

    line = printable(span.source.lines[span.line - 1])
    skipped = max(0, span.column - QUOTE_WIDTH // 2) if len(line) > QUOTE_WIDTH else 0
    line, start = line[skipped : skipped + QUOTE_WIDTH], span.column - 1 - skipped
    before = cell_len(line[:start].expandtabs(4))
    through = cell_len(line[: start + span.end - span.start].expandtabs(4))
    margin = f"  {span.line} "
    yield [(f"{margin}│ ", "blue"), (line.expandtabs(4), "")]
    yield [(f"{' ' * len(margin)}│ ", "blue"), (" " * before + "^" * max(1, through - before), style)]


def _stack_lines(stack: tuple[Call, ...]) -> list[str]:
    lines = []
    for call, repeats in groupby(stack):
        count = sum(1 for _ in repeats)
        # The exact depth at which recursion stops depends on the version of Python.
        amount = f"about {round(count, -3):,}" if count > 100_000 else f"{count:,}"
        times = f" ({amount} times)" if count > 1 else ""
        lines.append(f"    in {call.procedure}, at {call.span}{times}")
    if len(lines) > STACK_ROWS:
        half = STACK_ROWS // 2
        lines[half:-half] = [f"    … {len(lines) - STACK_ROWS:,} more"]
    return ["  calls, innermost first:", *lines]
