"""Finds the files that a program depends on."""

from pseudo.analysis.files import File
from pseudo.source import Source


def files_under(file: File) -> dict[Source, File]:
    """Returns a file and all that it uses, directly or not."""
    found: dict[Source, File] = {}
    pending = [file]
    while pending:
        if (each := pending.pop()).source not in found:
            found[each.source] = each
            pending += each.uses.values()
    return found
