"""What is typed at a prompt: where an entry ends, and what it says."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pygments.token import Comment, Keyword, Name, Operator, Punctuation, is_token_subtype

from pseudo.analysis.files import File, Loader
from pseudo.diagnostics import PseudoError
from pseudo.source import Source
from pseudo.syntax import keywords, nodes
from pseudo.syntax.parser import parse, parse_expression
from pseudo.teaching.highlighting import PseudoLexer

INDENT = "    "
_LEXER = PseudoLexer()
_ENDINGS = {"|", "‖", "ᵀ", "…", "++", "--", "||"}
_GOES_ON = {"else", "elseif", "until"}
_BARE_HEADER = re.compile(r"\s*([^\W\d][^\s(←=.]*)\s*\((?:\s*[^\W\d][^\s,()\[]*(?:\[[^\]]*\])?\s*,?)*\)\s*")


class Entry(NamedTuple):
    file: File
    shown: nodes.Expression | None  # What the last line works out, if it is a bare expression or a call.


def _parse(source: Source, loader: Loader, names: list[str], procedures: list[str]) -> File:
    """`Swap(A, i, j)` is a call only where the parser sees its definition, so it is shown an empty one."""
    text = source.text
    clashes = [
        name for name in procedures if name.lower() in keywords.KEYWORDS and name.lower() in text.lower()
    ]
    if clashes:
        source = Source(
            text + "".join(f"\nprocedure {name}():\n    return" for name in clashes), source.name, source.path
        )
    file = loader.parse(source, [*names, *procedures])
    file.body = tuple(statement for statement in file.body if statement.span.start < len(text))
    return file


def read_entry(source: Source, loader: Loader, names: list[str], procedures: list[str]) -> Entry:
    try:
        file = _parse(source, loader, names, procedures)
    except PseudoError as error:
        before, _, last = source.text.rstrip().rpartition("\n")
        with suppress(PseudoError):
            if not before or not last[:1].isspace():
                file = _parse(Source(before, source.name, source.path), loader, names, procedures)
                known = [n.text for each in file.body for n in each.walk() if isinstance(n, nodes.Name)]
                known += [each.name.text for used in file.uses.values() for each in used.procedures]
                rest = Source("\n" * (before.count("\n") + bool(before)) + last, source.name)
                return Entry(file, parse_expression(rest, [*names, *procedures, *known]))
        with suppress(PseudoError):
            return Entry(File(source), parse_expression(source, [*names, *procedures]))
        raise error from None
    lines = [each for each in file.body if not isinstance(each, nodes.Comment)]
    if not lines or not isinstance(final := lines[-1], nodes.Call):
        return Entry(file, None)
    file.body = tuple(each for each in file.body if each is not final)
    call = final.call
    return Entry(file, call if isinstance(call, nodes.Apply) else nodes.Apply(call.span, call, (), "("))


def _tokens(text: str) -> list[tuple[object, str]]:
    found = _LEXER.get_tokens_unprocessed(text)
    return [
        (t, piece)
        for _, t, piece in found
        if piece.strip() and not is_token_subtype(t, Comment) and t is not Name.Label
    ]


def first_word(line: str) -> str:
    """The keyword that starts a line, in its base spelling."""
    tokens = _tokens(line)
    word = tokens[0][1].lower() if tokens and tokens[0][0] is Keyword else ""
    if word in keywords.CLOSERS:
        return "end"
    return "procedure" if word in keywords.DEFINITIONS else keywords.HEADERS.get(word, word)


def is_unfinished(text: str) -> bool:
    """Whether a bracket is open, or the last line ends with an operator or a comma."""
    tokens = _tokens(text)
    signs = [keywords.SIGNS.get(piece, piece) for token, piece in tokens if token is Punctuation]
    if sum((sign in keywords.BRACKETS) - (sign in keywords.BRACKETS.values()) for sign in signs) > 0:
        return True
    token, piece = tokens[-1] if tokens else (None, "")
    return piece == "," or (token in (Operator, Operator.Word) and keywords.SIGNS.get(piece) not in _ENDINGS)


def _parses(text: str) -> bool:
    with suppress(PseudoError):
        return bool(parse(Source(text)))
    return first_word(text) not in ("repeat", "loop", "procedure") and _parses_as_value(text)


def opens_block(line: str, is_known: Callable[[str], bool]) -> bool:
    """`Sort(A)` is a header if nothing has that name yet."""
    tokens = [piece for _, piece in _tokens(line)]
    if header := _BARE_HEADER.fullmatch(" ".join(tokens)):
        return not first_word(line) and not is_known(header[1])
    if first_word(line) in ("procedure", *keywords.HEADERS.values()):
        return tokens[-1] in (":", *keywords.OPENERS) or not _parses(line.strip())
    return tokens[-1:] == [":"]


def is_complete(text: str, is_known: Callable[[str], bool]) -> bool:
    """For Enter at a terminal. An empty line ends anything; so does a closing word at the margin."""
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
    """The indentation of the line after this one."""
    hanging = re.match(r"(\s+(?:do|then|else)\s+)(\S.*)", line, re.I)
    if hanging and not (first_word(line) == "else" and first_word(hanging[2]) == "if"):
        return next_indent(" " * len(hanging[1]) + hanging[2], is_known)
    margin = line[: len(line) - len(line.lstrip())]
    is_header = opens_block(line, is_known if not margin else lambda _: True)
    return margin + INDENT * is_header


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


def piped_entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each entry, and the line that it starts on. A block runs to the next line at the margin."""
    entry: list[str] = []
    start = 1
    for number, line in enumerate((each.rstrip("\r\n") for each in lines), 1):
        if entry and not _belongs(entry, line):
            yield start, "\n".join(entry)
            entry = []
        if not entry and not _tokens(line) and not line.startswith("/*"):
            continue
        start = start if entry else number
        entry.append(line)
        if len(entry) == 1 and not _may_go_on(line):
            yield start, entry.pop()
    if entry:
        yield start, "\n".join(entry)


def _may_go_on(line: str) -> bool:
    is_numbered = re.match(r"\s*\d+[.:)]?\s+[^\W\d]", line) and not _parses_as_value(line)
    is_header = first_word(line) == "if" or opens_block(line, lambda _: False)
    return bool(is_header or is_numbered or is_unfinished(line) or line.startswith("/*"))


def _parses_as_value(line: str) -> bool:
    with suppress(PseudoError):
        return bool(parse_expression(Source(line)))
    return False


def _belongs(entry: list[str], line: str) -> bool:
    def margin(text: str) -> int:
        return len(text) - len(text.lstrip())

    text, code = "\n".join(entry), [each for each in entry if _tokens(each)]
    if text.startswith("/*") and not code:
        return "*/" not in text
    if not _tokens(line) or margin(line) > margin(entry[0]):
        return True
    if first_word(line) in (*_GOES_ON, "end", *keywords.OPENERS):
        return True
    if not entry[-1].strip():
        return False
    # A body that is numbered, or level with its header, runs to an empty line.
    is_level = all(margin(each) <= margin(entry[0]) for each in code) and first_word(entry[0]) != ""
    is_numbered = re.match(r"\d+[.:)]?\s+\S", line) and not _parses_as_value(line)
    return bool(is_unfinished(text) or is_numbered or (is_level and not _parses(text)))
