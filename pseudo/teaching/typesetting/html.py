"""Writes a box as one HTML file, with no script and nothing to fetch."""

import html
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from pseudo.analysis.files import File
from pseudo.diagnostics import printable
from pseudo.teaching.typesetting.box import make_box
from pseudo.teaching.typesetting.markup import Box, BoxRow, Role, is_chinese
from pseudo.teaching.typesetting.numbering import Numbering

_TAGS = {"keyword": "b", "variable": "var", "string": "code"}
_LAST_WORDS = {"if": "then", "else if": "then", "while": "do", "for": "do", "for each": "do"}
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "¯"}
_BIG_SIGNS = {"Σ": "∑", "Π": "∏"}


def _text(text: str) -> str:
    return html.escape(printable(text))


class _Html:
    def word(self, text: str, role: Role) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", text) or " ")
        if role == "variable" and len(marks) == 1 and marks[0] in _ACCENTS:
            # Many fonts misplace a combining mark, so the style sheet draws it. The real one is for copying.
            tall = " tall" if letter.isupper() or letter in "bdfhkltβδζθλξ" else ""
            accent = f'class="accented{tall}" data-accent="{_ACCENTS[marks[0]]}"'
            return f"<var {accent}>{_text(letter)}<span>{marks[0]}</span></var>"
        if role != "string" and is_chinese(text):
            return _text(text)
        if role == "procedure":
            return f'<span class="procedure">{_text(text)}</span>'
        inner = f"“{_text(text)}”" if role == "string" else _text(text)
        return f"<{_TAGS[role]}>{inner}</{_TAGS[role]}>" if role in _TAGS else inner

    def sign(self, sign: str) -> str:
        return html.escape(sign)

    def infix(self, sign: str) -> str:
        tight = {",": ", ", "/": "/", "‥": "\u202f.\u202f.\u202f"}
        return tight.get(sign) or f"\u00a0{html.escape(sign)} "

    def space(self, thin: bool = False) -> str:
        return "\u202f" if thin else " "

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        return base + (below and f"<sub>{below}</sub>") + (above and f"<sup>{above}</sup>")

    def root(self, inner: str) -> str:
        return f'√<span class="root">{inner}</span>'

    def big_operator(self, operator: str, below: str, above: str) -> str:
        name = f'<span class="big">{_BIG_SIGNS[operator]}</span>' if operator in _BIG_SIGNS else operator
        if not above:
            return self.scripts(name, below) + self.space(thin=True)
        return f'{name}<span class="limits"><sup>{above}</sup><sub>{below}</sub></span>\u202f'


def to_html(file: File, fragment: bool = False, numbering: Numbering = "through") -> str:
    box = make_box(file, _Html(), numbering)
    style = f"<style>\n{Path(__file__).with_name('box.css').read_text(encoding='utf-8')}</style>"
    figure = "\n".join(_figure(box))
    if fragment:
        return f"{style}\n{figure}\n"
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_text(box.title)}</title>\n{style}\n</head>\n<body>\n{figure}\n</body>\n</html>\n"
    )


def _figure(box: Box) -> Iterator[str]:
    yield f'<figure class="pseudo">\n<figcaption>{_text(box.title)}</figcaption>'
    if box.description or box.uses or box.inputs:
        yield '<div class="opening">'
        yield from (f"<p>{_text(line)}</p>" for line in box.description)
        if box.uses:
            yield f"<p><b>Uses:</b> {_text(', '.join(box.uses))}</p>"
        if box.inputs:
            yield "<p><b>Inputs:</b></p>"
            yield from (_row(row._replace(depth=0)) for row in box.inputs)
        yield "</div>"
    yield '<div class="listing">'
    yield from _listing(box.rows)
    yield "</div>\n</figure>"


def _listing(rows: Iterable[BoxRow]) -> Iterator[str]:
    for row in rows:
        if row.construct == "gap":
            yield '<div class="gap"></div>'
        elif row.construct not in ("deeper", "end"):
            yield _row(row)


def _row(row: BoxRow) -> str:
    comment = f'<span class="comment">▷ {_text(row.comment)}</span>'
    if row.construct == "note":
        code, comment = comment, ""
    elif row.construct == "statement":
        code = row.code
    else:
        last = _LAST_WORDS.get(row.construct)
        code = f"<b>{row.construct}</b> {row.code}".rstrip() + (f" <b>{last}</b>" if last else "")
    opening = f'<div class="row" data-line="{row.number or ""}" style="--depth:{row.depth}">'
    return f'{opening}<span class="code">{code}</span>{comment if row.comment else ""}</div>'
