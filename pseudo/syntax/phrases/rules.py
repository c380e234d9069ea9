"""Applies a phrasebook's `read`, `ignore` and `title` rules, which bring a row to wordings it knows."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from pseudo.diagnostics import fault
from pseudo.source import Source, Span
from pseudo.syntax.decorated_names import with_decorated_names
from pseudo.syntax.patterns import Extents, Pattern, key_of
from pseudo.syntax.phrases.phrasebook import Phrasebook
from pseudo.syntax.scanner import Row, Scanner
from pseudo.syntax.tokens import Token, span_of

REMARK = "<remark>"  # This is the key of a comment that a rule made of a row's own words.
_MOST_REWRITINGS = 200
_CONDITION = re.compile(" (if|unless) the page has ")


class Rule:
    """A rule with a `condition` holds on pages that have it if it `is_wanted`, and else on the others."""

    def __init__(self, book: Phrasebook, word: str, span: Span) -> None:
        text, *condition = _CONDITION.split(book.pattern_of(span), maxsplit=1)
        pattern, _, replacement = text.partition("⇒")
        self._replacement: str = replacement
        self._names = book.default_names
        self.word = word
        self.span = span
        self.is_wanted = condition[:1] != ["unless"]
        try:
            self.pattern = Pattern(pattern.strip(), book.types[False], book.lists)
            self.condition = Pattern(condition[1], book.types[False], book.lists) if condition else None
        except ValueError as error:
            raise fault("phrases.bad-pattern", span, reason=error.args[0]) from None

    def holds_on(self, page: list[Row]) -> bool:
        return not self.condition or self.is_wanted == any(_has(row.tokens, self.condition) for row in page)

    @cached_property
    def replacement(self) -> list[Token]:
        rows = list(Scanner(Source(self._replacement.strip())).rows(listing=False))
        return with_decorated_names(rows, self._names)[0].tokens

    def apply(self, row: Row, source: Source) -> Row:
        tokens, comments, first_keys = row.tokens, row.comments, self.pattern.first_keys
        index = count = 0
        while index < len(tokens):
            may_start = first_keys is None or key_of(tokens[index]) in first_keys
            found = self.pattern.match(tokens, index, whole=False) if may_start else None
            if not found or found[1] == index:
                index += 1
                continue
            extents, end = found
            made = self._filled(tokens, index, end, extents)
            if self.word != "read":
                comments = [as_remark(tokens[index:end], source), *comments]
            column, tokens = tokens[0].column, [*tokens[:index], *made, *tokens[end:]]
            tokens[:1] = (at_column(first, column) for first in tokens[:1])
            index += bool(made)
            if (count := count + 1) > _MOST_REWRITINGS:
                raise fault("phrases.endless-rule", span_of(source, row.tokens), rule=str(self.span))
        return Row(row.label, tokens, comments) if count else row

    def _filled(self, tokens: list[Token], start: int, end: int, extents: Extents) -> list[Token]:
        """Each new token is placed where the old ones stood, so that messages point into the row."""
        made: list[Token] = []
        place = tokens[start]
        for part in self.replacement:
            if part.kind == "word" and part.text in self.pattern.slots:
                first, last = extents.get(part.text, (start, start))
                made += tokens[first:last]
                place = tokens[min(last, end - 1)] if last > first else place
            else:
                place = tokens[end - 1] if part is self.replacement[-1] and made else place
                made.append(Token(part.kind, part.text, part.key, place.start, place.end, place.column))
        return made


def at_column(token: Token, column: int) -> Token:
    """However a row is rewritten, it keeps its depth."""
    return Token(token.kind, token.text, token.key, token.start, token.end, column)


def as_remark(tokens: list[Token], source: Source) -> Token:
    span = span_of(source, tokens)
    return Token("comment", " ".join(span.text.split()), REMARK, span.start, span.end, tokens[0].column)


def _has(tokens: list[Token], pattern: Pattern) -> bool:
    if not pattern.may_match(set(map(key_of, tokens))):
        return False
    return any(pattern.match(tokens, index, whole=False) for index in range(len(tokens)))


@cache
def _rules_of(book: Phrasebook) -> list[Rule]:
    return [Rule(book, word, span) for word, span in book.rules]


def rules_for(page: list[Row], books: Iterable[Phrasebook]) -> list[Rule]:
    return [rule for book in books for rule in _rules_of(book) if rule.holds_on(page)]


def rewritten(row: Row, rules: list[Rule], source: Source, is_above_steps: bool) -> Row:
    """Each rule goes once along the row, in the order of the phrasebook."""
    keys = set(map(key_of, row.tokens))
    for rule in rules:
        if row.tokens and (is_above_steps or rule.word != "title") and rule.pattern.may_match(keys):
            if (changed := rule.apply(row, source)) is not row:
                row, keys = changed, set(map(key_of, changed.tokens))
    return row
