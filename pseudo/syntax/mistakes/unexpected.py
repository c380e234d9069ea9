"""Words the fault when the grammar can't take a terminal, or when a clause ends too soon."""

import unicodedata
from collections.abc import Sequence

from pseudo.catalogue import words
from pseudo.diagnostics import Diagnostic, Edit, Wording, nearest
from pseudo.source import Source
from pseudo.syntax import keywords
from pseudo.syntax.tokens import Token, span_of

# These say how to write what may have been meant by a terminal that is out of place.
_HINTS = {
    ":": words("syntax.hint-colon"),
    "←": words("syntax.hint-arrow"),
    "GIVEN": words("syntax.hint-bar"),
    "not": words("syntax.hint-not"),
    "if": words("syntax.hint-if"),
}
# These show the form of each statement that has more to it than values.
_FORMS = {
    "for": words("syntax.form-for"),
    "let": words("syntax.form-let"),
    "create": words("syntax.form-create"),
    "procedure": words("syntax.form-definition", keyword="procedure"),
    "function": words("syntax.form-definition", keyword="function"),
    "use": words("syntax.form-use"),
    "parameter": words("syntax.form-parameter"),
    "global": words("syntax.form-global"),
}


def unexpected(terminals: list[Token], index: int, expected: Sequence[str], source: Source) -> Diagnostic:
    form: Wording = _FORMS.get(terminals[0].key, "")
    wants_value = "NUMBER" in expected
    if index == len(terminals):
        return _early_end(terminals, wants_value, form, source)
    token = terminals[index]
    token = terminals[index + 1] if token.key == "SIDE_BY_SIDE" else token
    span = span_of(source, [token])
    if token.kind == "unclosed":
        return Diagnostic("syntax.open-comment" if token.text == "/*" else "syntax.open-string", span)
    if token.kind == "unknown":
        return _unknown_sign(token, source)
    if token.key in (":", "GIVEN") and [t.key for t in terminals[:index] if t.key in "{}[("][-1:] == ["{"]:
        return Diagnostic("syntax.keys-and-values", span)
    if wants_value and token.key not in _HINTS:
        return Diagnostic("syntax.no-value-before", span, fix=form, text=span.text)
    return Diagnostic("syntax.out-of-place", span, fix=_HINTS.get(token.key, form), text=span.text)


def _early_end(terminals: list[Token], wants_value: bool, form: Wording, source: Source) -> Diagnostic:
    last, keys = span_of(source, terminals[-1:]), [terminal.key for terminal in terminals]
    if wants_value:
        return Diagnostic("syntax.no-value-after", last, fix=form, text=last.text)
    if keys.count("OPEN") > keys.count("CLOSE"):
        bar = next(terminal for terminal in reversed(terminals) if terminal.key == "OPEN")
        return Diagnostic("syntax.open-bar", span_of(source, [bar]), sign=bar.text)
    if "if" in keys[1:]:
        return Diagnostic("syntax.no-other-case", last)
    return Diagnostic("syntax.stops-too-soon", last, fix=form)


def _unknown_sign(token: Token, source: Source) -> Diagnostic:
    span = span_of(source, [token])
    if len(token.text) == 1:
        character = f"U+{ord(token.text):04X} {unicodedata.name(token.text, '')}".rstrip()
        return Diagnostic("syntax.unknown-character", span, text=span.text, character=character)
    names = (name for name in keywords.BACKSLASH_SYMBOLS if name.islower() == token.text.islower())
    if close := nearest(token.text[1:], names):
        fix, edit = words("syntax.did-you-mean", guess=f"\\{close}"), Edit(span, f"\\{close}")
        return Diagnostic("syntax.unknown-symbol", span, fix=fix, edit=edit, text=token.text)
    return Diagnostic("syntax.unknown-symbol", span, text=token.text)
