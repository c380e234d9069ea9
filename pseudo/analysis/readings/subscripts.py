"""Refuses a subscripted name, such as `R_k`, that is used as if it were an entry of a sequence."""

import re
import unicodedata
from collections.abc import Iterator

from pseudo.analysis.mentions import READING, Mention, Role
from pseudo.analysis.scopes import Binding, Scope
from pseudo.diagnostics import Diagnostic
from pseudo.syntax import nodes

_SUBSCRIPTED = re.compile(r"([^\W\d_][′\u0300-\u036f]*)(?:_([^\W_]+)|([₀-₉ₐ-ₜᵢ-ᵪⱼ]+))")


def check(statements: list[nodes.Statement], scope: Scope) -> Iterator[Diagnostic]:
    """`R_k` is a plain name, so it must not be used as if it were a different variable for each k."""
    families: dict[str, dict[str, Binding]] = {}
    for binding in scope.variables.values():
        if match := _SUBSCRIPTED.fullmatch(binding.name):
            subscript = unicodedata.normalize("NFKC", match[2] or match[3])
            families.setdefault(match[1], {})[subscript] = binding
    for letter, family in families.items():
        numbered = [m for subscript, each in family.items() if subscript.isdecimal() for m in each.mentions]
        for subscript, binding in family.items():
            if read := _read_as_entry(binding, subscript, numbered, statements, scope):
                yield Diagnostic(
                    "readings.entry-or-name", read.span, name=binding.name, letter=letter, subscript=subscript
                )


def _read_as_entry(
    binding: Binding, subscript: str, numbered: list[Mention], statements: list[nodes.Statement], scope: Scope
) -> nodes.Name | None:
    counters = [m for m in scope.mentions if m.name.text == subscript and m.role not in READING]
    writes = {m.name for m in binding.mentions if m.role in (Role.ASSIGN, Role.LET)}
    reads = [m for m in binding.mentions if m.role in READING]
    if not counters or not writes:
        return None
    loops = [set(loop.walk()) for loop in statements if isinstance(loop, nodes.LOOPS)]
    loops = [loop for loop in loops if any(counter.name in loop for counter in counters)]
    varies = any(loop & writes for loop in loops)
    for read in reads:
        is_summed = any(index.text == subscript for index in read.within)
        around = [loop for loop in loops if read.name in loop]
        is_elsewhere = is_summed or (bool(around) and not any(loop & writes for loop in around))
        if (is_elsewhere and (varies or numbered)) or (around and _has_offset(read.name)):
            return read.name
    first_write = min(write.span.start for write in writes)
    later = (m.name for m in numbered if m.role in READING and m.name.span.start > first_write)
    return next((name for name in later if varies and not any(name in loop for loop in loops)), None)


def _has_offset(name: nodes.Name) -> bool:
    """Whether this is the start of `F_n-1`, where the 1 may belong to the subscript."""
    span = name.span
    return bool(re.match(r"[-−+]\d", span.source.text[span.end : span.end + 2]))
