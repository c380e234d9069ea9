"""All that `pseudo` says to its users, in each language.

A code such as `common.fix` is the entry `fix` of `en/common.toml`, and of its twin in each other folder.
An entry is a string, or a table with a `title`, and perhaps a `detail` and a `fix`. In its text, `{name}` is
a slot, `{count:,}` formats a number, and `{count:file|files}` picks a word by whether the number is 1.
"""

import os
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

LANGUAGES = ("en", "zh")
LANGUAGE_VARIABLE = "PSEUDO_LANG"
FOLDER = Path(__file__).parent
_INSISTED: ContextVar[str] = ContextVar("language", default="")


def current_language() -> str:
    """The language is kept in the environment, so that a sweep's workers have it too."""
    wanted = _INSISTED.get() or os.environ.get(LANGUAGE_VARIABLE, "")[:2].lower()
    return wanted if wanted in LANGUAGES else LANGUAGES[0]


def in_language(language: str, message: object) -> str:
    """Words a message in this language, whichever one the user has chosen."""
    token = _INSISTED.set(language)
    try:
        return str(message)
    finally:
        _INSISTED.reset(token)


class Words(NamedTuple):
    """A piece of text that is worded only when it is shown. Its arguments may be Words too."""

    code: str
    arguments: Mapping[str, object]

    def __str__(self) -> str:
        return worded(self.code, "title", self.arguments)

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)


class Joined(NamedTuple):
    """Several values in one slot. `joint` is the code of what stands between them."""

    parts: tuple[object, ...]
    joint: str

    def __str__(self) -> str:
        return str(words(self.joint)).join(map(str, self.parts))

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)


def words(code: str, /, **arguments: object) -> Words:
    return Words(code, arguments)


def listed(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), "common.comma")


def both(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), "common.and")


def either(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), "common.or")


def lines(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), "common.new-line")


def worded(code: str, part: str, arguments: Mapping[str, object]) -> str:
    """One part of an entry, with its slots filled. An entry that is a string has only a title."""
    topic, name = code.split(".")
    entry = entries(current_language(), topic)[name]
    parts = entry if isinstance(entry, dict) else {"title": entry}
    return _SLOTS.vformat(parts.get(part, ""), (), arguments)


@cache
def entries(language: str, topic: str) -> dict[str, str | dict[str, str]]:
    import tomllib  # A run that says nothing need not wait for it.

    return tomllib.loads((FOLDER / language / f"{topic}.toml").read_text(encoding="utf-8"))


class _Slots(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        singular, bar, plural = format_spec.partition("|")
        return (singular if value == 1 else plural) if bar else format(value, format_spec)


_SLOTS = _Slots()
