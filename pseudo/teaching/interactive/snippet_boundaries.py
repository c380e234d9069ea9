"""Decides where a snippet ends and how its next line is indented, as it is typed or piped in."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from pseudo.diagnostics import PseudoError
from pseudo.source import Source
from pseudo.syntax import keywords
from pseudo.syntax.parser import Listing, defines_phrases, parse_expression
from pseudo.syntax.roles import Lexeme
from pseudo.syntax.wordings import WORDINGS
from pseudo.teaching.highlighting import tokens_of

INDENT = "    "
_ENDINGS = {"|", "‖", "ᵀ", "…", "++", "--", "||"}
_GOES_ON = {"else", "elseif", "until"}
_CASE_OR_COUNT = re.compile(r"(?i)(?:case|switch|select case) [^←=<:.\[][^←:]*:?|do .+ times")
_BARE_HEADER = re.compile(r"\s*([^\W\d][^\s(←=.]*)\s*\((?:\s*[^\W\d][^\s,()\[]*(?:\[[^\]]*\])?\s*,?)*\)\s*")


def _tokens(text: str) -> list[Lexeme]:
    return [token for token in tokens_of(text) if token.role not in ("comment", "heading", "label")]


def first_word(line: str) -> str:
    """Returns the keyword that starts a line, in its base spelling."""
    tokens = _tokens(line)
    if tokens and tokens[0].key in WORDINGS.lists["case-closer"]:
        return "end"
    word = tokens[0].key if tokens and tokens[0].role == "keyword" else ""
    if word in keywords.CLOSERS:
        return "end"
    return "procedure" if word in keywords.DEFINITIONS else keywords.HEADERS.get(word, word)


def is_unfinished(text: str) -> bool:
    """Tells whether a bracket is open, or the last line ends with an operator or a comma."""
    tokens = _tokens(text)
    if defines_phrases(text.rpartition("\n")[2]) and tokens[-1].key == ">":
        return False  # It closes a slot.
    if (
        sum((token.key in keywords.BRACKETS) - (token.key in keywords.BRACKETS.values()) for token in tokens)
        > 0
    ):
        return True
    if not tokens:
        return False
    last = tokens[-1]
    return last.key == "," or (last.role in ("operator", "word operator") and last.key not in _ENDINGS)


def _parses(text: str) -> bool:
    if not Listing(Source(text)).faults:
        return True
    return first_word(text) not in ("repeat", "loop", "procedure") and _parses_as_value(text)


def opens_block(line: str, is_known: Callable[[str], bool]) -> bool:
    """`Sort(A)` is a header if nothing has that name yet."""
    tokens = [line[token.start : token.end] for token in _tokens(line)]
    if defines_phrases(line):
        return "≐" not in tokens[:-1]
    if _CASE_OR_COUNT.fullmatch(" ".join(tokens)) and not is_known(tokens[0]):
        return True
    if header := _BARE_HEADER.fullmatch(" ".join(tokens)):
        return not first_word(line) and not is_known(header[1])
    if first_word(line) in ("procedure", *keywords.HEADERS.values()):
        return tokens[-1] in (":", *keywords.OPENERS) or not _parses(line.strip())
    return tokens[-1:] == [":"]


def is_complete(text: str, is_known: Callable[[str], bool]) -> bool:
    """Tells whether Enter is to run the text.

    An empty line ends anything, and so does a closing word at the margin.
    """
    *earlier, last = text.split("\n")
    if not last.strip():
        return True
    if is_unfinished(text):
        return False
    if not earlier:
        return not opens_block(last, is_known)
    if last[0].isspace():
        return not any(opens_block(line, is_known) or line[:1] == " " for line in earlier if line.strip())
    if first_word(last) in ("until", "end"):
        return _parses(text)
    return not opens_block(last, is_known) and first_word(last) not in _GOES_ON and _parses(text)


def next_indent(line: str, is_known: Callable[[str], bool]) -> str:
    """Returns the indentation of the line after this one."""
    hanging = re.match(r"(\s+(?:do|then|else)\s+)(\S.*)", line, re.I)
    if hanging and not (first_word(line) == "else" and first_word(hanging[2]) == "if"):
        return next_indent(" " * len(hanging[1]) + hanging[2], is_known)
    margin = line[: len(line) - len(line.lstrip())]
    is_header = opens_block(line, is_known if not margin else lambda _: True)
    return margin + INDENT if is_header else margin


def realigned(earlier: list[str], line: str) -> str:
    """Moves `else`, `until` or `end` back to the header that it belongs to."""
    word = first_word(line)
    wanted = {"until": {"repeat"}, "end": {"procedure", "if", "for", "while", "loop"}}.get(word, {"if"})
    depth = len(line) - len(line.lstrip())
    for above in reversed(earlier) if word in (*_GOES_ON, "end") else ():
        margin = len(above) - len(above.lstrip())
        if above.strip() and margin < depth:
            if first_word(above) in wanted or (first_word(above) == "then" and "if" in wanted):
                return above[:margin] + line.lstrip()
            is_middle = first_word(above) == "elseif" or above.lower().split()[:2] == ["else", "if"]
            depth = margin + (is_middle or (word == "end" and first_word(above) == "else"))
    return line


def piped_snippets(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yields each snippet after the number of its first line. A block runs to the next line at the margin."""
    snippet: list[str] = []
    start = 1
    for number, line in enumerate((each.rstrip("\r\n") for each in lines), 1):
        if snippet and not _belongs(snippet, line):
            yield start, "\n".join(snippet)
            snippet = []
        if not snippet and not _tokens(line) and not line.startswith("/*"):
            continue
        start = start if snippet else number
        snippet.append(line)
        if len(snippet) == 1 and not _may_go_on(line):
            yield start, snippet.pop()
    if snippet:
        yield start, "\n".join(snippet)


def _may_go_on(line: str) -> bool:
    is_numbered = re.match(r"\s*\d+[.:)]?\s+(?!is\b)[^\W\d]", line) and not _parses_as_value(line)
    is_header = first_word(line) == "if" or opens_block(line, lambda _: False)
    return bool(is_header or is_numbered or is_unfinished(line) or line.startswith("/*"))


def _parses_as_value(line: str) -> bool:
    with suppress(PseudoError):
        return bool(parse_expression(Source(line)))
    return False


def _belongs(snippet: list[str], line: str) -> bool:
    def margin(text: str) -> int:
        return len(text) - len(text.lstrip())

    text, code = "\n".join(snippet), [each for each in snippet if _tokens(each)]
    if text.startswith("/*") and not code:
        return "*/" not in text
    if not _tokens(line) or margin(line) > margin(snippet[0]):
        return True
    if first_word(line) in (*_GOES_ON, "end", *keywords.OPENERS):
        return True
    if _CASE_OR_COUNT.fullmatch(snippet[0].strip()) and re.match(r"(?i)\s*(case|when|default)\b.*:", line):
        return True  # An arm may be level with its `switch`.
    if not snippet[-1].strip():
        return False
    # A body that is numbered, or level with its header, runs to an empty line.
    is_level = all(margin(each) <= margin(snippet[0]) for each in code) and first_word(snippet[0]) != ""
    is_numbered = re.match(r"\d+[.:)]?\s+\S", line) and not _parses_as_value(line)
    return bool(is_unfinished(text) or is_numbered or (is_level and not _parses(text)))
