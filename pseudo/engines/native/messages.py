"""Describes what machine code hands to Python during a run. Python reads the values where they lie."""

from typing import Literal, NamedTuple

from pseudo.core.kinds import Kind
from pseudo.engines.native.layouts import Layout

Purpose = Literal["print", "fail", "finish", "describe", "work out"]


class Message(NamedTuple):
    purpose: Purpose
    kinds: tuple[Kind, ...]
    layouts: tuple[Layout, ...]
    names: tuple[str, ...] = ()  # Those of the results, of a fault's slots, or of a template's operands.
    may_be_unset: tuple[bool, ...] = ()  # It is given for each result.
    text: str | None = None  # The template to work out, or the ending of a `print`.
    code: str = ""  # That of a fault, with the slots that were filled before the run.
    known: tuple[tuple[str, str | int], ...] = ()
