"""Says, in a learner's words, why a clause did not parse."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise, takewhile

from pseudo.diagnostics import PseudoError, fault, nearest
from pseudo.source import Source, Span
from pseudo.syntax import keywords
from pseudo.syntax.clauses import Clause
from pseudo.syntax.lexer import delta_fault, set_builder_fault
from pseudo.syntax.tokens import Token, ends_operand, is_word, key_at, span_of, split
from pseudo.syntax.vocabulary import Vocabulary

_LEADING_WORDS = (
    "while",
    "for",
    "repeat",
    "until",
    "return",
    "print",
    "procedure",
    "function",
    "else",
    "exchange",
)
_HINTS = {
    ":": "for a subarray, write `A[i…j]` or `A[i..j]`, which includes both ends",
    "←": "to compare, write `=`; an assignment needs a line of its own",
    "GIVEN": "for `or`, write `or`; for a size or an absolute value, close the bar: `|x|`\n"
    'for "d divides n", write `n mod d = 0`',
    "not": "put brackets around it: `(not c)`; for a factorial, write a function",
    "if": "put brackets around it: `(if c then a else b)`",
    "<unknown>": "remove it, or put it inside quotes if it is text",
}
# What other notations write between two values, and what to write here.
_FOREIGN_OPERATORS = {
    "?": "for a choice of values, write `if c then a else b`",
    "≡": "compare the remainders, as in `a mod n = b mod n`",
    "≢": "compare the remainders, as in `a mod n ≠ b mod n`",
    **dict.fromkeys(("xor", "⊕"), "for two conditions, write `a ≠ b`; for bits, write `xor(a, b)`"),
}
_FOREIGN_STATEMENTS = {
    "goto": "use a loop, with `break`, `continue` or `return`",
    "exit": "write `break` to leave a loop, or `return` to leave a procedure",
    "pass": "turn the condition round, so that no block is empty",
    **dict.fromkeys(("switch", "case"), "write a chain of `if` and `else if`"),
}
_FORMS = {
    "for": "write `for i ← 1 to n`, or `for each x ∈ S`",
    "let": "write `let A[1…n] be a new array`, or `let x ← 0`",
    "create": "write `let A[1…n] be a new array`",
    "procedure": "write `procedure Name(a, b)`, joining the words of a name with hyphens",
    "function": "write `function Name(a, b)`, joining the words of a name with hyphens",
    "use": "write the name of the file with no folder, quotes or ending, as in `use sorting`",
    "parameter": "write `parameter α ← 0.1`, or `parameter α ∈ (0, 1] ← 0.1`",
    "global": "write `global x, y`",
}


def unexpected(terminals: list[Token], index: int, expected: Sequence[str], source: Source) -> PseudoError:
    """The fault when the grammar can't take `terminals[index]`, or the clause ends too soon."""
    form = _FORMS.get(terminals[0].key, "")
    wants_value = "NUMBER" in expected
    if index == len(terminals):
        last = span_of(source, terminals[-1:])
        if wants_value:
            return fault(f"a value is missing after `{last.text}`", last, fix=form or "finish the line")
        keys = [terminal.key for terminal in terminals]
        if keys.count("OPEN") > keys.count("CLOSE"):
            bar = next(t for t in reversed(terminals) if t.key == "OPEN")
            return fault(
                f"this `{bar.text}` is never closed", span_of(source, [bar]), fix="add the one that ends it"
            )
        if "if" in keys[1:]:
            return fault("this `if` has no value for the other case", last, fix="write `if c then a else b`")
        return fault("this line stops too soon", last, fix=form or "finish it, or make it a comment with `△`")
    token = terminals[index]
    token = terminals[index + 1] if token.key == "SIDE_BY_SIDE" else token
    span = span_of(source, [token])
    if token.kind == "unclosed":
        what, closer = (
            ("comment", "`*/`") if token.text == "/*" else ("string", "the closing quote, on the same line")
        )
        return fault(f"this {what} is never closed", span, fix=f"add {closer}")
    if token.kind == "unknown" and len(token.text) > 1:
        close = nearest(
            token.text[1:],
            (name for name in keywords.BACKSLASH_SYMBOLS if name.islower() == token.text.islower()),
        )
        return fault(
            f"there is no symbol named `{token.text}`",
            span,
            fix=f"did you mean `\\{close}`?" if close else "",
        )
    if token.kind == "unknown":
        detail = f"It is U+{ord(token.text):04X} {unicodedata.name(token.text, '')}".rstrip() + "."
        return fault(f"`{span.text}` is not part of the notation", span, detail, _HINTS[token.key])
    if token.key in (":", "GIVEN") and [t.key for t in terminals[:index] if t.key in "{}[("][-1:] == ["{"]:
        return set_builder_fault(span)
    if wants_value and token.key not in _HINTS:
        return fault(
            f"a value is missing before `{span.text}`", span, fix=form or "add one, or remove the sign"
        )
    fix = _HINTS.get(token.key) or form or "check for a missing operator, comma or bracket before it"
    return fault(f"`{span.text}` can't come here", span, fix=fix)


def reinterpret(clause: Clause, names: Vocabulary, source: Source) -> PseudoError | None:
    """A better account of a clause that did not parse, if it is prose or starts with a slip."""
    tokens = clause.tokens
    first, span = tokens[0], span_of(source, tokens)
    if first.text.startswith("Δ") and not names.is_variable(first.key) and len(tokens) + len(first.text) > 2:
        return delta_fault(Span(source, first.start, first.start + 1))
    if first.key == "{" and tokens[-1].key == "}":
        fix = "for a comment, write `△`; for a block, indent its lines"
        return fault("braces make a set, and not a block or a comment", span, fix=fix)
    if first.text in ("%", "--", "*", ";") or (first.key == "(" and key_at(tokens, 1) == "*"):
        return fault("this doesn't start a comment", span_of(source, [first]), fix="write `△`, `//` or `#`")
    for place, (name, star) in enumerate(pairwise(tokens)):
        if name.kind == "word" and star.text == "*" and name.end == star.start:
            if key_at(tokens, place + 2) in ("←", "=", ",", ")", "]", ""):
                fix = f"write `{name.text}_star`, or `{name.text}′`"
                return fault("a name can't hold `*`", span_of(source, [name, star]), fix=fix)
    if clause.kind == "procedure":
        words = [*takewhile(lambda token: token.kind == "word", tokens[1:])]
        if len(words) > 1 and key_at(tokens, len(words) + 1) == "(":
            fix = f"join its words, here and in each call: `{'-'.join(word.text for word in words)}`"
            return fault("a name can't hold a space", span_of(source, words), fix=fix)
        return None
    if known := _foreign_operator(tokens, source) or _foreign_statement(tokens, names, source):
        return known
    if first.kind == "word" and first.key not in keywords.KEYWORDS and not names.is_variable(first.key):
        close = nearest(first.key, _LEADING_WORDS)
        if close and abs(len(close) - len(first.key)) <= 1 and len(set(close) ^ set(first.key)) <= 1:
            return fault(
                f"`{first.text}` is not a keyword", span_of(source, [first]), fix=f"did you mean `{close}`?"
            )
    return prose(span) if _is_prose(clause, names) else None


def _foreign_operator(tokens: list[Token], source: Source) -> PseudoError | None:
    for before, token in pairwise(tokens[:-1]):
        fix = _FOREIGN_OPERATORS.get(token.text.lower())
        if fix and token.kind != "text" and ends_operand(before):
            return fault(f"`{token.text}` is not part of the notation", span_of(source, [token]), fix=fix)
    return None


def _foreign_statement(tokens: list[Token], names: Vocabulary, source: Source) -> PseudoError | None:
    first, span = tokens[0], span_of(source, tokens)
    if first.kind == "number" and re.fullmatch(r"[\d-]+[^\W\d][\w-]+\(.*\):?", span.text):
        fix = "spell the number out, as in `Zero-One-Knapsack`"
        return fault("a name can't start with a digit", span_of(source, [first]), fix=fix)
    if names.is_variable(first.key):
        return None
    if first.key in ("read", "input") and all(len(part) == 1 for part in split(tokens[1:])):
        fix = f"write `parameter {tokens[1].text}`, and give it on the command line, as in {tokens[1].text}=3"
        return fault("a program can't stop to read a value", span, fix=fix)
    if len(tokens) <= 3 and first.key in _FOREIGN_STATEMENTS:
        return fault(f"there is no `{first.text}` statement", span, fix=_FOREIGN_STATEMENTS[first.key])
    return None


def prose(span: Span) -> PseudoError:
    return fault(
        "this step is prose, which can't be run",
        span,
        fix="write the step as a procedure and call it here, or make it a comment with `△`",
    )


def _is_prose(clause: Clause, names: Vocabulary) -> bool:
    """Whether two words stand side by side, one of which means nothing here."""
    tokens = clause.tokens

    def is_foreign(token: Token) -> bool:
        is_known = (
            token.key in keywords.KEYWORDS
            or token.key in keywords.CONSTANTS
            or token.key in keywords.BRACKETLESS
        )
        return (
            token.kind == "word" and len(token.key) > 1 and not is_known and token.key not in names.everything
        )

    if clause.kind == "statement" and is_word(tokens, 0) and key_at(tokens, 1) != "(":
        leads_nothing = tokens[0].key not in keywords.COMMANDS and not names.is_variable(tokens[0].key)
        if leads_nothing and (len(tokens) == 1 or tokens[1].kind in ("word", "number")):
            return True
    return any(
        (is_foreign(right) and (ends_operand(left) or left.key == "is"))
        or (is_foreign(left) and right.kind == "word" and ends_operand(right))
        for left, right in pairwise(tokens)
    )
