"""Takes away the bars and frames that a printed page draws beside its lines."""

from pseudo.syntax.lines import is_unfinished
from pseudo.syntax.scanner import Row
from pseudo.syntax.tokens import Token


def without_gutters(rows: list[Row]) -> list[Row]:
    """No statement starts with a bar, but the rest of one may, as in `|x − y|` after a `+`."""
    bare: list[Row] = []
    line: list[Token] = []
    has_gutter = False
    for row in rows:
        tokens = row.tokens
        while tokens and _is_frame(tokens[-1]):
            tokens = tokens[:-1]
        goes_on = bool(tokens and line) and _is_gutter(tokens[0]) and is_unfinished(line)
        if tokens and not goes_on:
            has_gutter = _is_gutter(tokens[0])
        while has_gutter and tokens and _is_gutter(tokens[0]):
            if goes_on and tokens[0].column >= line[0].column:
                break
            tokens = tokens[1:]
        if tokens:
            line = line + tokens if line and len(line) < 1000 and is_unfinished(line) else tokens
        bare.append(row._replace(tokens=tokens))
    return bare


def _is_gutter(token: Token) -> bool:
    return token.key == "|" or _is_frame(token)


def _is_frame(token: Token) -> bool:
    return token.kind == "unknown" and "\u2500" <= token.text <= "\u257f"
