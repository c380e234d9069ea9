"""Physical rows to logical lines: a line goes on inside brackets, and across an operator or comma."""

from itertools import pairwise

from pseudo.syntax import keywords, limits
from pseudo.syntax.faults import Faults
from pseudo.syntax.keywords import BRACKETS
from pseudo.syntax.scanner import Row
from pseudo.syntax.tokens import CLOSING, Token, ends_operand, is_word, key_at

_LEADING = frozenset({"+", "-", "*", "/", "·", "and", "or", "||", "∪", "∩"})
_TRAILING = _LEADING - {"||"} | {
    "mod",
    "div",
    ",",
    "←",
    "<-",
    "=",
    "≐",
    "==",
    "≠",
    "<",
    "≤",
    ">",
    "≥",
    "^",
    "⊙",
    "∈",
}
_STATEMENT_WORDS = frozenset(
    {"while", "for", "repeat", "until", "return", "print", "do", "procedure", "function"}
)


class Line:
    """A logical line. One that is `broken` has had its fault reported, and serves only for the layout."""

    def __init__(self, row: Row, after_blank: bool) -> None:
        self.label = row.label
        self.tokens = list(row.tokens)
        self.comments = list(row.comments)
        self.after_blank = after_blank
        self.broken = False
        self.restarts = False  # Whether a new run of labels begins here.


def join_rows(rows: list[Row], faults: Faults) -> list[Line]:
    lines: list[Line] = []
    index, after_blank = 0, True
    while index < len(rows):
        row = rows[index]
        if row.tokens or row.comments or row.label:
            lines.append(Line(row, after_blank))
            index = _extend(lines[-1], rows, index, faults) if row.tokens else index
            after_blank = after_blank and not row.tokens
        else:
            after_blank = True
        index += 1
    return lines


def _extend(line: Line, rows: list[Row], first: int, faults: Faults) -> int:
    """Adds the rows that continue `line`, and gives the index of the last."""
    opened: list[Token] = []
    last, tokens = first, rows[first].tokens
    while True:
        _refuse_colour_codes(tokens, faults)
        _refuse_braces(tokens, opened, faults)
        if not _match_brackets(line, tokens, opened, faults):
            line.broken = True
            return last
        following = next((n for n in range(last + 1, len(rows)) if rows[n].tokens or rows[n].label), None)
        if following is None:
            break
        unfinished = bool(opened) or line.tokens[-1].key in _TRAILING
        tokens = _continuation(line, rows[following]) if unfinished else rows[following].tokens
        if _starts_statement(tokens) or not (unfinished or _goes_on(line, tokens)):
            break
        if key_at(tokens, 0) == "if" and not opened and tokens[0].column <= line.tokens[0].column:
            break
        if opened and _stands_apart(line, tokens):
            break
        line.tokens += tokens
        line.comments += (comment for row in rows[last + 1 : following + 1] for comment in row.comments)
        last = following
    if opened:
        _report_unclosed(line, opened[-1], faults)
    return last


def _continuation(line: Line, row: Row) -> list[Token]:
    """The row's tokens, with the number put back that was taken for a label but is part of a list."""
    label = row.label
    if label is None or " " in label.text or (line.label and label.column <= line.label.column + 1):
        return row.tokens
    if label.key.count(".") > 1:
        return row.tokens
    kind = "word" if label.key.isalpha() else "number"
    value = Token(
        kind, label.key, label.key.lower() if kind == "word" else "<number>", label.start, label.end
    )
    before = [value.as_sign("(")] if label.text.startswith("(") else []
    after = [value.as_sign(label.text[-1])] if label.text[-1] in ".:,)" else []
    return [*before, value, *after, *row.tokens]


def _starts_statement(tokens: list[Token]) -> bool:
    if tokens and tokens[0].key in _STATEMENT_WORDS and key_at(tokens, 1) not in (",", ")"):
        return True
    return any(token.key == "←" for token in tokens)


def _goes_on(line: Line, tokens: list[Token]) -> bool:
    is_deeper = bool(tokens) and tokens[0].column > line.tokens[0].column
    return is_deeper and tokens[0].key in _LEADING and ends_operand(line.tokens[-1])


def _stands_apart(line: Line, tokens: list[Token]) -> bool:
    """Whether a row after an open bracket is a statement of its own, so that the bracket was left open."""
    if not ends_operand(line.tokens[-1]) or not is_word(tokens, 0):
        return False
    if tokens[0].key in ("else", "then"):
        return not any(token.key == "if" for token in line.tokens[1:][-200:])
    return tokens[0].key not in keywords.WORD_OPERATORS and tokens[0].column <= line.tokens[0].column + 8


def _match_brackets(line: Line, tokens: list[Token], opened: list[Token], faults: Faults) -> bool:
    if len(line.tokens) > limits.STATEMENT_TOKENS:
        detail = f"The limit is {limits.STATEMENT_TOKENS:,} words and signs."
        faults.add("this statement is too long", line.tokens[0], detail, "split it into several")
        faults.raise_any()
    for token in tokens:
        if token.key in BRACKETS:
            opened.append(token)
            if len(opened) > limits.BRACKET_DEPTH:
                detail = f"The limit is {limits.BRACKET_DEPTH} levels."
                faults.add("these brackets nest too deeply", token, detail, "give an inner part a name")
                faults.raise_any()
        elif token.key in CLOSING:
            if not opened:
                faults.add(
                    f"this `{token.key}` closes nothing", token, fix="remove it, or open a bracket before it"
                )
                return False
            opening = opened.pop()
            half_open = line.tokens[0].key == "parameter" and opening.key + token.key in ("(]", "[)")
            if BRACKETS[opening.key] != token.key and not half_open:
                title = f"this `{opening.key}` is closed by `{token.key}`"
                fix = f"close it with `{BRACKETS[opening.key]}`"
                if any(before.key in ("∈", "∉") and after is opening for before, after in pairwise(tokens)):
                    fix = "to test an interval, compare with its ends, as in `0 < x ≤ 1`"
                faults.add(title, opening, fix=fix)
                return False
    return True


def _report_unclosed(line: Line, opening: Token, faults: Faults) -> None:
    line.broken = True
    closer = BRACKETS[opening.key]
    for comment in line.comments:
        if comment.key == "//" and closer in comment.text:
            report_slashes(comment, faults)
            return
    if not any(token.kind == "unclosed" for token in line.tokens):
        faults.add(f"this `{opening.key}` is never closed", opening, fix=f"add the `{closer}` that ends it")
    else:
        line.broken = False  # The open quote swallowed the bracket, and is the fault to report.


def report_slashes(comment: Token, faults: Faults) -> None:
    faults.add(
        "`//` starts a comment, but here it looks like division",
        comment,
        fix="to divide and round down, write `div`, as in `n div 2`\nfor a comment, write `△`",
    )


def _refuse_colour_codes(tokens: list[Token], faults: Faults) -> None:
    if escape := next((token for token in tokens if token.kind == "unknown" and token.text == "\x1b"), None):
        fix = "copy the listing again as plain text"
        faults.add("this file holds a terminal's colour codes", escape, fix=fix)
        faults.raise_any()


def _refuse_braces(tokens: list[Token], opened: list[Token], faults: Faults) -> None:
    for index, token in enumerate(tokens):
        if token.key != "{" or opened:
            continue
        before = tokens[index - 1] if index else None
        if before is None:
            is_block = len(tokens) == 1
        elif before.key in ("do", "then", "else", "repeat"):
            is_block = index == len(tokens) - 1 or any(later.key in (";", "←") for later in tokens[index:])
        else:
            is_header = tokens[0].key in keywords.HEADERS or tokens[0].key in keywords.DEFINITIONS
            is_block = is_header and (before.key in (")", "]") or before.kind == "number")
            is_block = is_block or (index == len(tokens) - 1 and ends_operand(before))
        if is_block:
            fix = "remove the braces, and indent each block's lines under its header"
            faults.add("braces don't make a block here", token, "Blocks are shown by indentation.", fix)
            faults.raise_any()
