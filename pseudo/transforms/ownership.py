"""Finds the vectors that nothing else points at, so that they can be updated in place."""

from pseudo.core.program import Program


def annotate(program: Program) -> None:
    pass
