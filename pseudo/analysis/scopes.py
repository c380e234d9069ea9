"""Which variable each name in a procedure stands for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from pseudo.analysis.mentions import DECLARING, READING, Mention, Role
from pseudo.diagnostics import Diagnostic
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_ONE_LETTER = re.compile("[A-Za-z][′″‴0-9₀-₉\u0300-\u036f]*")


class Binding:
    """One variable of one procedure. The top level's bindings include the inputs and globals."""

    def __init__(self, name: str, key: str) -> None:
        self.name = name
        self.key = key
        self.mentions: list[Mention] = []
        self.roles: set[Role] = set()
        self.shared = False  # A procedure sees it, though it belongs to the top level.
        self.supplied = False  # The command line gives its first value.
        self.clash: Diagnostic | None = None  # Its spelling is ambiguous, unless it proves to be a field.

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self.roles.add(mention.role)

    @property
    def has_own_value(self) -> bool:
        """Whether anything but a write to an entry gives it a value."""
        return self.supplied or bool(self.roles - READING - {Role.ASSIGN_ENTRY, Role.GLOBAL})

    @property
    def only_counts(self) -> bool:
        return self.roles - READING == {Role.COUNTER}

    @property
    def starts_as_table(self) -> bool:
        return self._first_entry_written is not None and not self.starts_as_part

    @property
    def starts_as_part(self) -> nodes.Apply | None:
        """The `A[1…n]` whose assignment makes it, as an array with those bounds."""
        mention = self._first_entry_written
        if mention is None or not isinstance(part := mention.parent, nodes.Apply):
            return None
        has_bounds = (
            isinstance(each, nodes.Range) and isinstance(each.first, nodes.Number) for each in part.arguments
        )
        return part if part.arguments and all(has_bounds) else None

    @property
    def _first_entry_written(self) -> Mention | None:
        if self.supplied or (self.shared and self.has_own_value):
            return None
        first = next((m for m in self.mentions if m.role not in READING and m.role is not Role.GLOBAL), None)
        return first if first and first.role is Role.ASSIGN_ENTRY else None


class Scope:
    def __init__(self, mentions: list[Mention], top: Scope | None, declared: Iterable[str] = ()) -> None:
        """`declared` are spellings that the file or the command line declares outside these mentions."""
        self.mentions = mentions
        self.faults: list[Diagnostic] = []
        self.variables: dict[str, Binding] = {}
        self.bindings: dict[nodes.Name, Binding] = {}
        self.inputs: dict[str, Binding] = {}
        self._indices: dict[tuple[str, int], Binding] = {}
        self._split: set[str] = set()  # Letters whose two cases are two variables.
        self._clashes: dict[str, Diagnostic] = {}
        self._top = top
        self._declared = set(declared)
        self._split_letters()
        self._introduce(top)
        for mention in mentions:
            if binding := self._binding_of(mention):
                self.bindings[mention.name] = binding
                binding.add(mention)
                binding.shared |= top is not None and top.variables.get(binding.key) is binding

    def key(self, spelling: str) -> str:
        return spelling if fold(spelling) in self._split else fold(spelling)

    def find(self, spelling: str) -> Binding | None:
        return self.variables.get(self.key(spelling)) or self._input(spelling)

    @cached_property
    def _letter_inputs(self) -> set[str]:
        return {binding.name for binding in self.inputs.values() if _ONE_LETTER.fullmatch(binding.name)}

    def _input(self, spelling: str) -> Binding | None:
        """The file's input that this spelling names within a procedure."""
        shared = self._top.inputs.get(self._top.key(spelling)) if self._top else None
        return shared if shared and self.key(shared.name) == self.key(spelling) else None

    def variable(self, spelling: str) -> Binding:
        key = self.key(spelling)
        if key not in self.variables:
            self.variables[key] = Binding(spelling, key)
            self.variables[key].clash = self._clashes.get(spelling)
        return self.variables[key]

    def _introduce(self, top: Scope | None) -> None:
        for mention in self.mentions:
            if mention.role is Role.PARAMETER:
                if self.key(mention.name.text) in self.variables:
                    self.faults.append(
                        Diagnostic(f"two parameters are named {mention.name.text}", mention.name.span)
                    )
                self.variable(mention.name.text)
        for mention in self.mentions:
            if mention.role is Role.GLOBAL and top:
                shared = top.variable(mention.name.text)
                if self.variables.setdefault(self.key(mention.name.text), shared) is not shared:
                    title = f"{mention.name.text} is a parameter, so it cannot also be global"
                    self.faults.append(Diagnostic(title, mention.name.span, fix="rename one of them"))
        bounds = {self.key(mention.name.text) for mention in self.mentions if mention.role is Role.BOUND}
        for spelling in dict.fromkeys(mention.name.text for mention in self.mentions):
            if self.key(spelling) not in bounds and (given := self._input(spelling)):
                self.variables.setdefault(self.key(spelling), given)
        for mention in self.mentions:
            if mention.role not in READING and mention.role is not Role.INDEX:
                binding = self.variable(mention.name.text)
                if mention.role is Role.INPUT:
                    self.inputs[binding.key] = binding

    def _binding_of(self, mention: Mention) -> Binding | None:
        key = self.key(mention.name.text)
        if depth := sum(self.key(index.text) == key for index in mention.within):
            return self._indices.setdefault((key, depth), Binding(mention.name.text, key))
        return self.variables.get(key)

    def _split_letters(self) -> None:
        by_spelling: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            by_spelling[mention.name.text].append(mention)
        inputs = self._top._letter_inputs if self._top else ()
        letters = [
            spelling for spelling in (*by_spelling, *self._declared) if _ONE_LETTER.fullmatch(spelling)
        ]
        for lower in dict.fromkeys(spelling[0].lower() + spelling[1:] for spelling in letters):
            upper = lower[0].upper() + lower[1:]
            cases = {spelling: by_spelling.get(spelling, []) for spelling in (lower, upper)}
            declared = [
                s in self._declared or s in inputs or any(m.role in DECLARING for m in cases[s])
                for s in cases
            ]
            assigned = [bool(found) and found[0].role not in READING for found in cases.values()]
            if not all(a or b for a, b in zip(declared, assigned, strict=True)):
                continue
            if any(declared):
                self._split.add(fold(lower))
            elif all(any(m.role in READING for m in found) for found in cases.values()):
                self._split.add(fold(lower))
                self._refuse_clash(cases)

    def _refuse_clash(self, cases: dict[str, list[Mention]]) -> None:
        first, second = sorted((found[0].name for found in cases.values()), key=lambda name: name.span.start)
        clash = Diagnostic(
            f"are {first.text} and {second.text} one variable, or two?",
            second.span,
            f"Names ignore case, but books also use {first.text} and {second.text} for different things.",
            f"if they are one, spell both {first.text}\nif they are two, write `let {second.text} ← …` here",
        )
        fields = [spelling for spelling, found in cases.items() if all(m.may_be_field for m in found)]
        if fields:
            self._clashes[fields[0]] = clash
        else:
            self.faults.append(clash)
