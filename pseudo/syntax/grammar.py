"""Builds LALR tables from the grammar with Lark, and runs them.

Importing Lark takes longer than running most programs, so its tables are cached as plain data, and Lark
is imported only when there is no cached copy.
"""

import json
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pseudo import folders
from pseudo.source import Source, Span
from pseudo.syntax.tokens import Token

if TYPE_CHECKING:
    from lark import Lark

GRAMMAR = folders.GRAMMARS / "pseudo.lark"
STARTS = ["clause", "expression"]
_FORMAT = 2


class Tables(NamedTuple):
    # For each state and symbol: the state to shift to, or the complement (~) of the rule to reduce by.
    actions: list[dict[str, int]]
    # Each rule's symbol, length, method and kept children. "" hands on one child, and "_" a list to splice.
    rules: list[tuple[str, int, str, list[int]]]
    starts: dict[str, int]
    ends: dict[str, int]


class Unexpected(Exception):
    def __init__(self, index: int, expected: Sequence[str]) -> None:
        self.index = index
        self.expected = expected


class _Spliced(list[Any]):
    pass


def build_lark(strict: bool = False) -> "Lark":
    from lark import Lark

    return Lark(
        GRAMMAR.read_text(encoding="utf-8"), parser="lalr", lexer="basic", start=STARTS, strict=strict
    )


def _build_tables() -> Tables:
    from lark.grammar import Terminal
    from lark.parsers.lalr_analysis import Shift

    lark = build_lark()
    table = lark.parse_interactive("", start=STARTS[0]).parser_state.parse_conf.parse_table
    signs = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            signs.get(symbol, symbol): to if action is Shift else ~numbers[to]
            for symbol, (action, to) in row.items()
        }
        for _, row in sorted(table.states.items())
    ]
    rules = []
    for rule in lark.rules:
        keep_all, name = rule.options.keep_all_tokens, str(rule.origin.name)
        kept = [
            n
            for n, symbol in enumerate(rule.expansion)
            if keep_all or not (isinstance(symbol, Terminal) and symbol.filter_out)
        ]
        is_inline = rule.options.expand1 and len(kept) == 1
        method = rule.alias or ("_" if name.startswith("_") else "" if is_inline else name)
        rules.append((name, len(rule.expansion), str(method), kept))
    # A sign such as "not" could share its name with a rule.
    assert not set(signs.values()) & {name for name, *_ in rules}
    return Tables(actions, rules, table.start_states, table.end_states)


@cache
def load_tables() -> Tables:
    folder = folders.cache_folder()
    if folder is None:
        return _build_tables()
    path = folder / f"grammar-{_FORMAT}-{zlib.crc32(GRAMMAR.read_bytes()):08x}"
    if cached := folders.read_cached(path):
        return Tables(*json.loads(cached))
    tables = _build_tables()
    folders.write_cached(path, json.dumps(tables).encode())
    return tables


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
