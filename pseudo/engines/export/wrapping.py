"""Breaks long lines of Python at brackets, commas and operators."""

import re
import textwrap

WIDTH = 100
_STEP = "    "
_DEEPEST = 60  # Past this much indentation, breaking a line makes it no easier to read.
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'""")
# From the loosest to the tightest. A line breaks before one of these, and after a comma.
_BREAKS = (
    " (?=for )",
    "(?<=,) ",
    " (?=if |else )",
    " (?=or )",
    " (?=and )",
    " (?=[<>=!]= |[<>] )",
    " (?=[-+] )",
    " (?=[*/%@]/? )",
)


def wrap_comment(indent: str, comment: str) -> list[str]:
    lines = textwrap.wrap(
        comment, max(WIDTH - len(indent) - 2, 40), break_long_words=False, break_on_hyphens=False
    )
    return [f"{indent}# {line}" for line in lines] or [f"{indent}#"]


def wrap_statement(indent: str, code: str) -> list[str]:
    """Wraps one logical line, which has no comment."""
    if len(indent + code) <= WIDTH or len(indent) > _DEEPEST:
        return [indent + code]
    outline = _outline(code)
    parts = re.fullmatch(r"((?:el)?if |while |for .*? in )(.*)(:)|(return |.* [-+*/%]*= )(.*)()", outline)
    if parts:
        start, end = parts.span(2 if parts[2] is not None else 5)
        if " " in outline[start:end].removeprefix("not "):
            return _around(indent, code[:start] + "(", code[start:end], ")" + code[end:])
    return _at_bracket(indent, code)


def _outline(code: str) -> str:
    """`code` with whatever is inside strings and brackets blanked out."""
    depth, outline = 0, []
    for character in _STRING.sub(lambda match: "_" * len(match[0]), code):
        depth -= character in ")]}"
        outline.append("_" if depth else character)
        depth += character in "([{"
    return "".join(outline)


def _at_bracket(indent: str, code: str) -> list[str]:
    brackets = [match.span() for match in re.finditer(r"(?<=[(\[{])_+(?=[)\]}])", _outline(code))]
    brackets = [(start, end) for start, end in brackets if len(indent) + start <= WIDTH]
    if len(indent + code) <= WIDTH or len(indent) > _DEEPEST or not brackets:
        return [indent + code]
    start, end = max(brackets, key=lambda span: span[1] - span[0])
    return _around(indent, code[:start], code[start:end], code[end:])


def _around(indent: str, head: str, body: str, tail: str) -> list[str]:
    return [indent + head, *_inside(indent + _STEP, body), *_at_bracket(indent, tail)]


def _inside(indent: str, code: str, is_alone: bool = True) -> list[str]:
    """Wraps an expression, or several with commas between, that brackets already hold together."""
    if len(indent + code) <= WIDTH:
        return [indent + code]
    if is_alone and (pieces := _string_pieces(code, WIDTH - len(indent))):
        return [indent + piece for piece in pieces]
    outline = _outline(code)
    for pattern in _BREAKS:
        cuts = [match.start() for match in re.finditer(pattern, outline)]
        if not cuts or ("," in pattern and outline.startswith(("for ", "lambda "))):
            continue
        pieces = [code[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, None], strict=True)]
        if "," in pattern and is_alone and "lambda " not in outline:
            pieces[-1] = pieces[-1].removesuffix(",") + ","
        if len(pieces) > 12 and max(map(len, pieces)) <= 24:
            return [indent + row for row in _filled(pieces, WIDTH - len(indent), " ")]
        return [line for piece in pieces for line in _inside(indent, piece, False)]
    return _at_bracket(indent, code)


def _string_pieces(code: str, width: int) -> list[str]:
    """Splits a string or f-string into several, to stand side by side. Any other code gives no pieces."""
    text = code.removeprefix("f")
    if not (text.startswith('"') and _STRING.fullmatch(text)):
        return []
    words = re.split("(?<= )(?! )", text[1:-1])
    if text == code:
        return [f'"{piece}"' for piece in _filled(words, width - 2, "")]
    if any(re.search("[{}]", re.sub(r"{[\w.]+}", "", word)) for word in words):
        return []
    return [f'f"{piece}"' if "{" in piece else f'"{piece}"' for piece in _filled(words, width - 3, "")]


def _filled(pieces: list[str], width: int, gap: str) -> list[str]:
    rows = pieces[:1]
    for piece in pieces[1:]:
        if len(rows[-1] + gap + piece) <= width:
            rows[-1] += gap + piece
        else:
            rows.append(piece)
    return rows
