"""Reads the values that the titles and headings of a page give to its inputs, as in `α = γ = 0.9`."""

import re
from collections.abc import Callable, Collection, Iterator

from pseudo.diagnostics import fault
from pseudo.source import Source, Span
from pseudo.syntax import keywords
from pseudo.syntax import nodes as n
from pseudo.syntax.names import plain
from pseudo.syntax.parser import parse_expression

InputNamed = Callable[[str], str | None]  # It gives the input that a word spells, if there is one.

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?"
_NAME = r"[^\W\d][\w^]*"
_SIGN = r"\s*(?:=|←|<-|:=|≐)\s*"
_STATED = re.compile(
    rf"(?<![\w^])((?:{_NAME}{_SIGN})+)({_NUMBER}(?:\s*[/^]\s*(?:{_NUMBER}|[({{]{_NUMBER}[)}}]))?)"
    r"(,\d|\s*[-+*/·×^%]|[^\W\d_\u3400-\u9fff])?"
)
# Other numbers, as in `(0, 1]`, `> 0` and `Figure 6.5`, set nothing.
_SETTING = re.compile(
    rf"(?<![\d.])0\.\d*[1-9]\d*|\d[eE]-\d+|\d+\s*%|(?<![<>]){_SIGN}-?[1-9][\d.]*"
    rf"|(?<![\d.])[1-9][\d,]*\d\s+(?P<counted>{_NAME})"
)


def values_in(heading: Span, input_named: InputNamed) -> Iterator[tuple[str, n.Expression]]:
    """A value that goes to no input is refused, since the run would take a default in its place."""
    text = heading.text.translate(keywords.PLAIN_FORMS)
    taken: set[int] = set()
    for match in _STATED.finditer(text):
        for word in re.findall(_NAME, match[1]):
            if name := input_named(plain(re.sub(r"^[\u3400-\u9fff]+(?=.)", "", word))):
                if match[3]:
                    raise fault("phrases.unclear-value", _place_of(match, heading), name=name)
                taken.update(range(*match.span()))
                yield name, parse_expression(Source(match[2], f"<{name}>"))
    for match in _SETTING.finditer(text):
        if match.start() not in taken and (not match["counted"] or input_named(match["counted"])):
            raise fault("phrases.unused-value", _place_of(match, heading))


def refuse_schedules(heading: Span, words: Collection[str]) -> None:
    """`words` are those that say an input changes during the run."""
    for match in re.finditer(r"\w+", heading.text):
        if match[0].lower() in words:
            raise fault("phrases.unwritten-change", _place_of(match, heading), word=match[0])


def _place_of(match: re.Match[str], heading: Span) -> Span:
    return Span(heading.source, heading.start + match.start(), heading.start + match.end())
