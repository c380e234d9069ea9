"""Reads a snippet together with the earlier statements that bear on it, as if they were one file.

Some forms get their meaning from other lines. A file that is ambiguous is refused, and so is its last line
at a prompt. Where a new line changes what an earlier one meant, that has run already, so the user is told.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pseudo.analysis.mentions import READING, Role
from pseudo.analysis.pipeline import distinct_faults
from pseudo.catalogue import lines, words
from pseudo.core import tree
from pseudo.core.kinds import INTEGER, Container, Kind
from pseudo.diagnostics import Diagnostic
from pseudo.runtime.values import Array
from pseudo.source import Span
from pseudo.syntax.names import fold
from pseudo.teaching.interactive.snippet_compiler import SnippetInference, is_within
from pseudo.teaching.interactive.transcript import Past

# Besides the topic `readings`, these faults show only when several lines are seen together.
_ACROSS_LINES = ("names.constant-assigned", "names.belongs-to-main")


class Rereading(NamedTuple):
    earlier: list[Past]
    inference: SnippetInference
    messages: list[Diagnostic]

    @property
    def parted(self) -> set[str]:
        """Gives the keys whose spellings are each a variable."""
        return self.inference.main.scope.spellings.parted

    def blamed(self, *faults: Diagnostic) -> list[Past]:
        return [each for each in self.earlier if any(is_within(fault, each.statement) for fault in faults)]

    def ambiguities(self) -> list[Diagnostic]:
        """A snippet's other faults are left to its own compilation, which knows the values."""
        errors = (each for each in self.messages if each.severity == "error")
        found = [each for each in errors if each.code.startswith("readings.") or each.code in _ACROSS_LINES]
        return [self._with_way_on(each) for each in distinct_faults(found)]

    def _with_way_on(self, fault: Diagnostic) -> Diagnostic:
        if not (blamed := self.blamed(fault)):
            return fault
        way_on = words(
            "interactive.enter-again" if blamed[0].is_replaceable else "interactive.repeat-to-go-on"
        )
        return fault.amended(fix=lines(filter(None, (fault.fix, way_on))))

    def merged_spellings(self, parted_before: set[str]) -> Iterator[Diagnostic]:
        """Finds spellings that have been run as one variable, and now prove to be two."""
        first_mentions = {m.name.text: m for each in self.earlier[::-1] for m in each.mentions[::-1]}
        # A spelling whose entries alone are written may be a field, as in `p[x] ← 3`, and no variable.
        assigned = [m.name for m in first_mentions.values() if m.role not in (*READING, Role.ASSIGN_ENTRY)]
        for key in sorted(self.parted - parted_before):
            names = [name for name in assigned if fold(name.text) == key]
            if len(names) > 1:
                new, old = names[:2]
                yield Diagnostic("interactive.were-one-variable", new.span, old=old.text, new=new.text)

    def kept_fractions(self, variables: Mapping[str, Any]) -> Iterator[Diagnostic]:
        """Finds the variables that hold a fraction, where a file would have given them an integer."""
        main, quotients = self.inference.main, self.inference.findings.quotients
        for name, value in variables.items():
            binding = main.scope.find(name)
            if not binding or not (quotients or binding.type == "integer"):
                continue
            if not _has_lost_wholeness(value, main.variable(binding).kind):
                continue
            if binding.type == "integer":
                yield Diagnostic("interactive.declared-too-late", name=name)
            else:
                notes = (Diagnostic("interactive.was-a-fraction", span, name=name) for span in quotients)
                # The latest line that assigns the variable is the likeliest source.
                yield max(notes, key=lambda note: self._rank(note, name))

    def _rank(self, fault: Diagnostic, name: str) -> tuple[bool, int]:
        past = next(iter(self.blamed(fault)), None)
        return (fold(name) in past.keys, self.earlier.index(past)) if past else (False, -1)

    def operations(self, name: str) -> set[Span]:
        parts = tree.expressions(self.inference.main.function.body)
        return {part.span for part in parts if tree.is_operation(part, name)}


def _has_lost_wholeness(value: Any, kind: Kind) -> bool:
    if isinstance(kind, Container) and isinstance(value, Array | dict):
        items = value.values() if isinstance(value, dict) else value.data
        return any(_has_lost_wholeness(item, kind.element) for item in items)
    return kind is INTEGER and isinstance(value, float) and value % 1 > 0
