"""A snippet is the pseudocode that is run in one go at a prompt, or in one cell of a notebook."""

from contextlib import suppress
from typing import NamedTuple

from pseudo.analysis.files import File, Loader
from pseudo.diagnostics import PseudoError
from pseudo.source import Source
from pseudo.syntax import keywords, nodes
from pseudo.syntax.parser import defines_phrases, parse_expression


class Snippet(NamedTuple):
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
    file.body = tuple(statement for statement in file.body if statement.span.written.start < len(text))
    return file


def ending_in_a_worded_value(
    source: Source, loader: Loader, names: list[str], procedures: list[str]
) -> Snippet:
    """Only a statement is read with phrases, so the last line is made into one."""
    before, newline, last = source.text.rstrip().rpartition("\n")
    printing = Source(f"{before}{newline}print ({last}\n)", source.name, source.path)
    file = _parse(printing, loader, names, procedures)
    final = [each for each in file.body if isinstance(each, nodes.Print)][-1]
    file.body = tuple(each for each in file.body if each is not final)
    return Snippet(file, final.values[0])


def read_snippet(source: Source, loader: Loader, names: list[str], procedures: list[str]) -> Snippet:
    try:
        file = _parse(source, loader, names, procedures)
    except PseudoError as error:
        before, _, last = source.text.rstrip().rpartition("\n")
        with suppress(PseudoError):
            if (defines_phrases(before) or loader.phrasebooks_used_by(source)) and not last[:1].isspace():
                return ending_in_a_worded_value(source, loader, names, procedures)
        with suppress(PseudoError):
            if not before or not last[:1].isspace():
                file = _parse(Source(before, source.name, source.path), loader, names, procedures)
                known = [n.text for each in file.body for n in each.walk() if isinstance(n, nodes.Name)]
                known += [each.name.text for used in file.uses.values() for each in used.procedures]
                rest = Source("\n" * (before.count("\n") + bool(before)) + last, source.name)
                return Snippet(file, parse_expression(rest, [*names, *procedures, *known]))
        with suppress(PseudoError):
            return Snippet(File(source), parse_expression(source, [*names, *procedures]))
        raise error from None
    lines = [each for each in file.body if not isinstance(each, nodes.Comment)]
    if not lines or not isinstance(final := lines[-1], nodes.Call):
        return Snippet(file, None)
    file.body = tuple(each for each in file.body if each is not final)
    call = final.call
    return Snippet(file, call if isinstance(call, nodes.Apply) else nodes.Apply(call.span, call, (), "("))
