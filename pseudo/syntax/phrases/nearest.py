"""Tells of a step that no phrase fits, and finds the wordings that are most like it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import log, sqrt

from pseudo.catalogue import words
from pseudo.diagnostics import Diagnostic
from pseudo.source import Span
from pseudo.syntax.names import fold
from pseudo.syntax.phrases.phrasebook import Phrasebook
from pseudo.syntax.tokens import Token

_MOST_SHOWN = 3
_LEAST_LIKENESS = 0.15


def none_fits(books: Sequence[Phrasebook], tokens: list[Token], span: Span) -> Diagnostic:
    """A phrasebook that has examples shows those, since its patterns are made for matching, not reading."""
    close: list[str] = []
    for book in books:
        close += _nearest_examples(book.examples, tokens) or map(str, book.steps.nearest(tokens))
    shown = "\n".join(f"    {each}" for each in [*dict.fromkeys(close)][:_MOST_SHOWN])
    detail = words("phrases.nearest", phrases=shown) if close else ""
    return Diagnostic("phrases.none-fits", span, detail=detail, words=" ".join(span.text.split()))


def _nearest_examples(examples: list[str], tokens: list[Token]) -> list[str]:
    """Likeness is the cosine between two sets of words, where a word that few examples have weighs most."""
    words_of = {example: _words_in(example) for example in examples}
    counts = Counter(word for each in words_of.values() for word in each)
    written = _words_in(" ".join(token.text for token in tokens))
    meant = {match for word in written for match in get_close_matches(word, counts, n=1, cutoff=0.8)}

    def weight(some: Iterable[str]) -> float:
        return sum(log(1 + len(examples) / counts[word]) ** 2 for word in some)

    likeness = {
        example: weight(each & meant) / sqrt(weight(each) * weight(meant))
        for example, each in words_of.items()
        if each & meant
    }
    return sorted((each for each in likeness if likeness[each] >= _LEAST_LIKENESS), key=likeness.__getitem__)[
        ::-1
    ]


def _words_in(text: str) -> set[str]:
    return set(map(fold, re.findall(r"[^\W\d_]+′*", text)))
