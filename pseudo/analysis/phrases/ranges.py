"""Finds the range of a bare index, such as the `a` of `max_a Q(s, a)`, by a phrasebook's `range` lines."""

import re
from collections.abc import Iterable

from pseudo.syntax import nodes as n
from pseudo.syntax.names import as_written, fold
from pseudo.syntax.phrases.phrasebook import Definition

_HEADER = re.compile(r"(?P<letter>\S+)(?: in \w+\((?P<arguments>.*)\))?")


def range_of(
    operator: n.BigOperator, definitions: Iterable[Definition]
) -> tuple[Definition, dict[str, n.Expression]] | None:
    """Gives the first range that fits, and what the body has for each other name in its header."""
    index = operator.index.text
    bound = {part.index.text for part in operator.walk() if isinstance(part, n.BigOperator)}
    applications = [part for part in operator.body.walk() if isinstance(part, n.Apply)]
    for definition in definitions:
        for header in definition.headers:
            match = _HEADER.fullmatch(definition.book.text_of(header))
            if not match or fold(match["letter"]).rstrip("′") != fold(as_written(index)).rstrip("′"):
                continue
            if not match["arguments"]:
                return definition, {}
            names = re.findall(r"[^\s,|]+", match["arguments"])
            before, bar, _ = match["arguments"].partition("|")
            shape = len(names), before.count(",") + 1 if bar else None
            for each in (each for each in applications if (len(each.arguments), each.bar) == shape):
                found = dict(zip(names, each.arguments, strict=True))
                own = found.pop(match["letter"], None)
                free = {name: value for name, value in found.items() if bound.isdisjoint(_names_in(value))}
                if (
                    isinstance(own, n.Name)
                    and own.text == index
                    and free.keys() >= _needed(definition, found)
                ):
                    return definition, free
    return None


def _names_in(value: n.Expression) -> set[str]:
    return {part.text for part in value.walk() if isinstance(part, n.Name)}


def _needed(definition: Definition, names: Iterable[str]) -> set[str]:
    words = re.findall(r"[\w′]+", definition.formula.text) if definition.formula else []
    return set(names).intersection(words)
