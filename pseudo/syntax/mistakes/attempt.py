"""Holds a clause that did not parse, and tries out what it may have been meant to be."""

from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.source import Span
from pseudo.syntax import grammar, keywords
from pseudo.syntax.clauses import Clause
from pseudo.syntax.rewording import reword
from pseudo.syntax.statement_rules import StatementRules
from pseudo.syntax.terminals import terminals_of
from pseudo.syntax.tokens import (
    Token,
    span_of,
)
from pseudo.syntax.vocabulary import Vocabulary


class Attempt:
    """An attempt is a clause that did not parse, with the fault that was `found` in it."""

    def __init__(self, clause: Clause, names: Vocabulary, found: Diagnostic, follows_else: bool) -> None:
        assert found.span
        self.line = clause.line
        self.kind = clause.kind
        self.tokens = clause.tokens
        self.first = clause.tokens[0]
        self.names = names
        self.found = found
        self.follows_else = follows_else
        self.source = found.span.source
        self.whole = self.span(self.tokens)

    def span(self, tokens: list[Token]) -> Span:
        return span_of(self.source, tokens)

    def is_foreign(self, token: Token) -> bool:
        """Tells whether this is a word that means nothing, either in the notation or in this file."""
        lists = (keywords.KEYWORDS, keywords.CONSTANTS, keywords.BRACKETLESS, self.names.everything)
        return token.kind == "word" and not any(token.key in known for known in lists)

    def parses(self, tokens: list[Token], kind: str) -> bool:
        """Tells whether the grammar would take these tokens, as a clause of this kind."""
        try:
            base = reword(Clause(kind, tokens, self.line, True), self.source, self.names.procedures, ())
            terminals = terminals_of(base, self.names, self.source, is_statement=True)
            grammar.run("clause", terminals, self.source, StatementRules())
        except (PseudoError, grammar.Unexpected):
            return False
        return True

    def is_value(self, tokens: list[Token]) -> bool:
        return self.parses([self.first, *tokens], "if")
