"""Parses a row of terminals by the grammar's LALR tables."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pseudo.source import Source, Span
from pseudo.syntax.tables import load_tables
from pseudo.syntax.tokens import Token


class Unexpected(Exception):
    def __init__(self, index: int, expected: Sequence[str]) -> None:
        self.index = index
        self.expected = expected


class _Spliced(list[Any]):
    pass


def run(start: str, terminals: list[Token], source: Source, methods: object) -> Any:
    """Parses one clause or expression. Each rule calls one of `methods` with its span and children."""
    actions, rules, starts, ends = load_tables()
    states = [starts[start]]
    values: list[Any] = []
    firsts: list[int] = []  # The index of each value's first terminal.
    for index in range(len(terminals) + 1):
        symbol = terminals[index].key if index < len(terminals) else "$END"
        while (action := actions[states[-1]].get(symbol)) is not None and action < 0:
            name, length, method, kept = rules[~action]
            if length == 1 and not method:
                states[-1] = _past_single_children(states[-2], name, symbol)
            else:
                base = len(values) - length
                first = firsts[base] if length else index
                value = _children(values, base, kept)
                if method != "_":
                    opening = terminals[min(first, index - 1)].start
                    build: Callable[..., Any] = getattr(methods, method or "same")
                    value = build(Span(source, opening, max(opening, terminals[index - 1].end)), *value)
                del values[base:], firsts[base:], states[base + 1 :]
                values.append(value)
                firsts.append(first)
                states.append(actions[states[-1]][name])
            if symbol == "$END" and states[-1] == ends[start]:
                return values[-1]
        if action is None or index == len(terminals):
            raise Unexpected(index, list(actions[states[-1]]))
        states.append(action)
        values.append(terminals[index])
        firsts.append(index)
    raise AssertionError


@cache
def _past_single_children(below: int, name: str, symbol: str) -> int:
    """Gives the state after a run of rules that only hand on one child, as each level of precedence does."""
    actions, rules, _, ends = load_tables()
    state = actions[below][name]
    if state not in ends.values() and (action := actions[state].get(symbol, 0)) < 0:
        outer, length, method, _ = rules[~action]
        if length == 1 and not method:
            return _past_single_children(below, outer, symbol)
    return state


def _children(values: list[Any], base: int, kept: list[int]) -> _Spliced:
    children = _Spliced()
    for position in kept:
        value = values[base + position]
        if type(value) is not _Spliced:
            children.append(value)
        elif children:
            children += value
        else:
            children = value  # Reusing the list keeps a long repetition linear.
    return children
