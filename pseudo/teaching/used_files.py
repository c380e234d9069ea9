"""Finds the files that a program depends on."""

from pseudo.analysis.borrowed import Borrowed
from pseudo.analysis.files import File
from pseudo.source import Source


def files_under(file: File) -> dict[Source, File]:
    """Returns a file and all that it uses, directly, through others or through its phrases."""
    found: dict[Source, File] = {}
    pending = [file]
    while pending:
        if (each := pending.pop()).source not in found:
            found[each.source] = each
            pending += each.uses.values()
            parts = (part for statement in each.body for part in statement.walk()) if each.phrases else ()
            pending += (part.file for part in parts if isinstance(part, Borrowed) and part.file)
    return found
