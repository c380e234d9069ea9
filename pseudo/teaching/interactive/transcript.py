"""Remembers the statements that a workspace has run, and finds those that bear on a new snippet."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from pseudo.analysis.mentions import READING, Mention, Role, mentions_in
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

MOST_REMEMBERED = 1000
# A snippet is read with at most this many earlier statements, so that a long sitting stays quick.
MOST_REREAD = 30
_SUBSCRIPTED = re.compile(r"[^\W\d_](?=[_₀-ₜᵢ-ᵪⱼ])")


class Past(NamedTuple):
    """This is one top-level statement, with the folded names of the variables that it involves."""

    statement: nodes.Statement
    mentions: list[Mention]
    keys: frozenset[str]
    starts: frozenset[str]  # Nothing that these held before matters from here on.

    @property
    def is_replaceable(self) -> bool:
        """Tells whether it only assigns a variable, so that assigning that again undoes it."""
        return (
            isinstance(self.statement, nodes.Assign) and len(replaced_by(self.statement, self.mentions)) == 1
        )


def replaced_by(statement: nodes.Statement, mentions: Iterable[Mention]) -> list[str]:
    """Returns the names that the statement surely gives a whole new value, without reading them first."""
    if not isinstance(statement, nodes.Assign | nodes.LetArrays | nodes.Parameter):
        return []
    first_mentions = {fold(each.name.text): each for each in reversed(list(mentions))}
    whole = Role.ASSIGN, Role.LET, Role.INPUT
    return [each.name.text for each in first_mentions.values() if each.role in whole]


def _keys_in(statement: nodes.Statement, mentions: list[Mention], variables: set[str]) -> set[str]:
    if isinstance(statement, nodes.Comment) and re.search(r"π|\bpi\b", statement.comment):
        return {fold("π"), "pi"}  # A heading such as `Input: a policy π` gives the letter a meaning.
    # Two lines have nothing to do with each other just because they call the same procedure.
    names = [m.name.text for m in mentions if m.role is not Role.HEAD or fold(m.name.text) in variables]
    # Whether `a_n` is a name or an entry depends on `a_1`.
    return {*map(fold, names), *(f"{stem[0]}_" for stem in map(_SUBSCRIPTED.match, names) if stem)}


def keys_read_by(statements: Sequence[Past]) -> set[str]:
    """Returns the keys whose earlier values these statements may use."""
    read: set[str] = set()
    for each in reversed(statements):
        read = (read | each.keys) - each.starts
    return read


class Transcript:
    def __init__(self) -> None:
        self._past: deque[Past] = deque(maxlen=MOST_REMEMBERED)

    def describe(
        self,
        statements: Iterable[nodes.Statement],
        variables: Collection[str],
        lasting: Collection[str],
        reached_by_calls: Collection[str],
    ) -> list[Past]:
        """Works out what each of a snippet's statements involves.

        The past of the keys in `lasting` matters even once they are assigned again.
        """
        existing = set(map(fold, variables))
        mentioned = {statement: mentions_in([statement]) for statement in statements}
        renewed = {fold(name) for pair in mentioned.items() for name in replaced_by(*pair)}
        described = []
        for statement, mentions in mentioned.items():
            starts = {fold(each.name.text) for each in mentions if each.role not in READING} - existing
            existing |= starts
            replaced = (name for name in replaced_by(statement, mentions) if name in variables)
            starts |= set(map(fold, replaced)).difference(lasting)
            keys = _keys_in(statement, mentions, existing)
            if any(each.role is Role.HEAD for each in mentions):
                keys.update(reached_by_calls)
            if isinstance(statement, nodes.Declaration):
                declared = set(map(fold, statement.names))
                keys, starts = (
                    (declared, declared) if statement.type == "const" else (declared - renewed, set())
                )
            described.append(Past(statement, mentions, frozenset(keys), frozenset(starts)))
        return described

    def bearing_on(self, new: Sequence[Past]) -> tuple[list[Past], set[str]]:
        """Returns the earlier statements that bear on these, and the keys whose start is not among them."""
        wanted = keys_read_by(new)
        earlier: list[Past] = []
        for each in reversed(self._past):
            if len(earlier) < MOST_REREAD and not wanted.isdisjoint(each.keys):
                earlier.append(each)
                wanted = (wanted | each.keys) - each.starts
        return earlier[::-1], wanted

    def add(self, new: Iterable[Past]) -> None:
        for each in new:
            for key in each.starts:
                # An assignment that is entered again, mended, takes the place of the first attempt.
                latest = next((old for old in reversed(self._past) if key in old.keys), None)
                if latest and latest.is_replaceable and key in latest.starts:
                    self._past.remove(latest)
            if not any(isinstance(node, nodes.Return) for node in each.statement.walk()):
                self._past.append(each)

    def forget(self, unwanted: Collection[Past]) -> None:
        for each in unwanted:
            self._past.remove(each)

    def forget_variable(self, name: str) -> None:
        self.forget([each for each in self._past if fold(name) in each.keys])

    def clear(self) -> None:
        self._past.clear()
