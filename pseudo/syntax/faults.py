"""The syntax faults of one file, gathered so that all are reported at once."""

from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.source import Source, Span
from pseudo.syntax import limits
from pseudo.syntax.tokens import Token


class Faults:
    """Keeps the first fault of each line, as any others there tend to follow from it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.by_line: dict[int, Diagnostic] = {}

    def span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def line(self, token: Token) -> int:
        return self.span(token).line

    def add(self, title: str, token: Token, detail: str = "", fix: str = "") -> None:
        self.keep(Diagnostic(title, self.span(token), detail, fix))

    def keep(self, diagnostic: Diagnostic) -> None:
        self.by_line.setdefault(diagnostic.span.line if diagnostic.span else 0, diagnostic)
        if len(self.by_line) >= limits.FAULTS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.by_line:
            raise PseudoError(*(self.by_line[line] for line in sorted(self.by_line)))
