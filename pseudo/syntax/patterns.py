"""Patterns of words and slots, and how one is matched against a row of tokens.

    move <amount> to <x: place>    Words and signs match themselves, in any case and with any spacing.
    [the]  [up | down]             Square brackets hold what may be left out.
    {onto | on top of}             Braces hold a choice.
    [very]…                        Dots repeat the part before them.
    @article                       This matches any word of a list.
    "["  "|"  "…"                  Quotes make one of these marks an ordinary sign.

A pattern is compiled to a graph of states. A search never tries a state twice at one token, so its time is
proportional to the length of the line.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from pseudo.syntax import keywords
from pseudo.syntax.names import fold, plain
from pseudo.syntax.tokens import CLOSING, Token, after_bracket, ends_operand, key_at

CHINESE = "\u3400-\u9fff"
_PART = re.compile(
    rf"""<[^\W\d][\w′-]*(?::\ *[\w-]+)?>|@[\w.-]+|"[^"]+"|[{CHINESE}]|\d+(?:\.\d+)?
    |(?:(?![{CHINESE}])[\w′'\u0300-\u036f]|(?<=\w)-(?=\w))+|[<>!:+*/=-]=|<-|\S""",
    re.VERBOSE,
)

# The tokens `row[start:end]` that each slot took, by the slot's name.
Extents = dict[str, tuple[int, int]]


class SlotType:
    """Says what a slot may take, and how that is written in the base notation.

    `end` gives the index just past what the slot takes from a given index, or that same index if it can take
    nothing. With no `end`, the slot takes the fewest tokens that let the rest of the line match: it keeps
    brackets whole, stops only after an operand, and passes no sign in `stops`. `allows` may then refuse them.
    """

    def __init__(
        self,
        end: Callable[[Sequence[Token], int], int] | None = None,
        stops: frozenset[str] = frozenset(),
        allows: Callable[[list[Token]], bool] | None = None,
        in_base_form: Callable[[list[Token]], list[Token]] = list,
    ) -> None:
        self.end = end
        self.stops = stops
        self.allows = allows
        self.in_base_form = in_base_form


class Piece(Token):
    """A piece is part of a run of letters that holds Chinese, and knows the `whole` that it came from."""

    __slots__ = ("whole",)
    whole: Token

    def continues(self, before: Token) -> bool:
        return isinstance(before, Piece) and before.whole is self.whole


class _State:
    """A state takes one of `keys`, or fills `slot`, or takes nothing. Its `exits` are tried in order."""

    __slots__ = ("exits", "keys", "slot")

    def __init__(self, keys: Sequence[str] = (), slot: str = "") -> None:
        self.keys = keys
        self.slot = slot
        self.exits: list[_State] = []

    def then(self, state: "_State") -> "_State":
        self.exits.append(state)
        return state


class Pattern:
    """Compiles a pattern, and raises ValueError if it is malformed."""

    def __init__(self, text: str, types: Mapping[str, SlotType], lists: Mapping[str, Sequence[str]]) -> None:
        self.text = text
        self.slots: dict[str, SlotType] = {}
        self.required: list[Sequence[str]] = []  # A line that matches has a key from each of these.
        self.keys: set[str] = set()
        self._types, self._lists = types, lists
        self._pending = _PART.findall(text)[::-1]
        while self._pending[:1] in (["."], [":"], ["。"], ["："]):
            del self._pending[0]
        self._start = _State()
        self._end = self._sequence(self._start, is_required=True).then(_State())
        if self._pending:
            raise ValueError(f"`{self._pending[-1]}` is outside any brackets in the pattern {text}")

    def _sequence(self, last: _State, is_required: bool) -> _State:
        while self._pending and self._pending[-1] not in ("|", "]", "}"):
            part = self._pending.pop()
            if part in ("[", "{"):
                last = self._choice(last, part)
            elif part.startswith("<") and part.endswith(">"):
                last = last.then(self._slot(part[1:-1]))
            elif re.fullmatch(r"\w[^-]*(-[^-]+)+", part):
                last = self._hyphenated(last, part)
            else:
                keys = self._list(part[1:]) if part[0] == "@" and part[1:] else [_key(part)]
                self.keys.update(keys)
                if is_required:
                    self.required.append(keys)
                last = last.then(_State(keys))
        return last

    def _choice(self, before: _State, opening: str) -> _State:
        fork, join, mark = before.then(_State()), _State(), "|"
        while mark == "|":
            self._sequence(fork.then(_State()), is_required=False).then(join)
            mark = self._pending.pop() if self._pending else ""
        if mark != keywords.BRACKETS[opening]:
            raise ValueError(f"a `{opening}` is never closed in the pattern {self.text}")
        if self._pending[-1:] == ["…"]:
            self._pending.pop()
            join.then(fork)
        after = join.then(_State())
        return fork.then(after) if opening == "[" else after

    def _hyphenated(self, before: _State, word: str) -> _State:
        """The scanner gives `ε-greedy` as one word or as three tokens, by how it is spaced and typed."""
        fork, join = before.then(_State()), _State()
        fork.then(_State([_key(word)])).then(join)
        last = fork
        for part in re.split("(-)", word):
            last = last.then(_State([_key(part)]))
        self.keys.add(_key(word))
        return last.then(join)

    def _slot(self, text: str) -> _State:
        name, _, type_name = (part.strip() for part in text.partition(":"))
        if type_name and type_name not in self._types:
            raise ValueError(f"there is no slot type {type_name}, as in the pattern {self.text}")
        self.slots[name] = self._types[type_name] if type_name else _UNTYPED
        return _State(slot=name)

    def _list(self, name: str) -> Sequence[str]:
        if name not in self._lists:
            raise ValueError(f"there is no word list {name}, as in the pattern {self.text}")
        return self._lists[name]

    def match(self, row: list[Token], start: int = 0, whole: bool = True) -> tuple[Extents, int] | None:
        """Gives what each slot took and where the match ends. Unless it is `whole`, the row may go on."""
        tried: set[tuple[_State, int]] = set()
        passed: set[tuple[_State, int]] = set()
        pending: list[Iterator[tuple[_State, int, Extents]]] = [iter([(self._start, start, {})])]
        while pending:
            if (step := next(pending[-1], None)) is None:
                pending.pop()
                continue
            state, index, extents = step
            # Most states have only one way on, and need no record.
            while len(state.exits) == 1 and not state.slot:
                if state.keys and _key_of(row, index) not in state.keys:
                    break
                state, index = state.exits[0], index + bool(state.keys)
            else:
                if state is self._end and (index == len(row) or not whole):
                    return extents, index
                if (state, index) not in tried:
                    tried.add((state, index))
                    pending.append(self._ways_on(state, row, index, extents, passed))
        return None

    def _ways_on(
        self, state: _State, row: list[Token], index: int, extents: Extents, passed: set[tuple[_State, int]]
    ) -> Iterator[tuple[_State, int, Extents]]:
        if not state.slot:
            yield from ((following, index, extents) for following in state.exits)
            return
        type_ = self.slots[state.slot]
        for end in _ends_of_slot(row, index, type_, state, passed):
            if end > index and (type_.allows is None or type_.allows(row[index:end])):
                yield state.exits[0], end, {**extents, state.slot: (index, end)}


_UNTYPED = SlotType()


def _ends_of_slot(
    row: list[Token], index: int, type_: SlotType, state: _State, passed: set[tuple[_State, int]]
) -> Iterator[int]:
    if type_.end is None:
        yield from _ends_of_value(row, index, type_, state, passed)
        return
    # A Chinese name is a piece for each character, and may end after any of them.
    last = index
    while True:
        if (end := type_.end(row, last)) > last:
            yield end
        following = row[last + 1] if last + 1 < len(row) else None
        if not (
            isinstance(following, Piece) and following.continues(row[last]) and row[index].kind == "word"
        ):
            return
        last += 1


def _ends_of_value(
    row: list[Token], index: int, type_: SlotType, state: _State, passed: set[tuple[_State, int]]
) -> Iterator[int]:
    """Yields each place where a slot may end. Past a token that it has `passed` before, all have failed."""
    is_whole = False
    while index < len(row) and (state, index) not in passed:
        key = row[index].key
        if key in CLOSING or key in type_.stops:
            return
        passed.add((state, index))
        index = after_bracket(row, index) if key in keywords.BRACKETS else index + 1
        # A reserved word is an operator after a value, and may be a variable anywhere else.
        is_whole = ends_operand(row[index - 1]) or (row[index - 1].kind == "word" and not is_whole)
        if is_whole or index == len(row):
            yield index


def _key(part: str) -> str:
    text = plain(part[1:-1] if len(part) > 2 and part[0] == '"' else part).translate(keywords.PLAIN_FORMS)
    return keywords.SIGNS.get(text) or fold(text)


def _key_of(row: list[Token], index: int) -> str:
    """A number in a pattern matches by its digits."""
    key = key_at(row, index)
    return row[index].text if key == "<number>" else key
