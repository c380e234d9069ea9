"""Describes what machine code hands to Python during a run. Python reads the values where they lie."""

from typing import Literal, NamedTuple

from pseudo.core.kinds import Kind
from pseudo.engines.native.layouts import Layout

Purpose = Literal["print", "fail", "finish", "describe"]


class Message(NamedTuple):
    purpose: Purpose
    kinds: tuple[Kind, ...]
    layouts: tuple[Layout, ...]
    names: tuple[str, ...] = ()  # Those of the results, or of the slots of a fault.
    may_be_unset: tuple[bool, ...] = ()  # It is given for each result.
    code: str = ""  # That of a fault, with the slots that were filled before the run.
    known: tuple[tuple[str, str | int], ...] = ()
