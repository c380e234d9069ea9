"""Keeps the phrases that earlier snippets defined or brought in, for the later ones."""

from __future__ import annotations

from collections.abc import Collection
from itertools import count
from typing import TYPE_CHECKING

from pseudo.analysis.files import Earlier, File, Loader
from pseudo.source import Source
from pseudo.syntax import nodes

if TYPE_CHECKING:
    from pseudo.syntax.phrases.phrasebook import Phrasebook

_EARLIER = "<earlier phrases>"


class LastingPhrases:
    def __init__(self) -> None:
        self.books: dict[str, Source] = {}
        self.definitions: dict[str, str] = {}  # Each is kept under its words, so that a new one replaces it.
        self.numbers = count(-1, -1)  # A file that is adopted has counted up.
        self.supplied: set[str] = set()  # These variables are a page's, and the next page starts them afresh.

    def __bool__(self) -> bool:
        return bool(self.books or self.definitions)

    def take(self, file: File) -> None:
        for book in file.phrases.books if file.phrases else ():
            if file.phrases and book is file.phrases.own:
                self.definitions |= _definitions_in(book)
            elif book.source.name != _EARLIER:
                self.books[book.name] = book.source


def _definitions_in(book: Phrasebook) -> dict[str, str]:
    headers = {header.end: header for each in book.definitions for header in each.headers}
    found = {}
    for span in book.spans:
        header = next((each for end, each in headers.items() if span.start <= end <= span.end), span)
        found[book.text_of(header).lower()] = " " * (span.column - 1) + span.text
    return found


class SnippetLoader(Loader):
    """Reads `entry` as if it used the lasting phrases. `names` are the variables that have values."""

    def __init__(self, encoding: str, entry: Source, phrases: LastingPhrases, names: Collection[str]) -> None:
        super().__init__(encoding)
        self.entry = entry
        self.phrases = phrases
        self.names = names

    def phrasebooks_used_by(self, source: Source) -> list[Source]:
        lasting = list(self.phrases.books.values())
        if source.name == _EARLIER:
            return lasting
        used = super().phrasebooks_used_by(source)
        if source.name != self.entry.name:
            return used
        text = "\n".join(self.phrases.definitions.values())
        used += [each for each in lasting if each.name not in {book.name for book in used}]
        return [Source(text, _EARLIER), *used] if text else used

    def used(self, name: nodes.Name, user: Source) -> File:
        return super().used(name, self.entry if user.name == _EARLIER else user)

    def earlier_than(self, source: Source) -> Earlier | None:
        return Earlier(self.names, self.phrases.numbers) if source.name == self.entry.name else None
