"""Defines how the native engine says that it cannot take a program."""

from typing import Any

from pseudo.catalogue import words
from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.source import Span


class Unsupported(PseudoError):
    """The program may be right, but only the Python engine can run it."""


def unsupported(code: str, span: Span | None, /, **arguments: Any) -> Unsupported:
    return Unsupported(Diagnostic(code, span, fix=words("native.use-python"), **arguments))
