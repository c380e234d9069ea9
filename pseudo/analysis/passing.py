"""Says, from the text alone, which argument goes with which parameter, and which ones come back changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pseudo.analysis.mentions import Mention, Role, mentions_in
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

if TYPE_CHECKING:
    from pseudo.analysis.files import File

_ASSIGNING = (Role.ASSIGN, Role.LET, Role.COUNTER)


def named_place(procedure: nodes.Procedure, argument: nodes.Expression) -> int | None:
    """Gives the place of the parameter that `name = value` names."""
    if not (pair := nodes.setting(argument)):
        return None
    spellings = [each.name.text for each in procedure.parameters]
    if pair[0].text in spellings:
        return spellings.index(pair[0].text)
    return next((place for place, each in enumerate(spellings) if fold(each) == fold(pair[0].text)), None)


class Passing:
    """Answers for the procedures that one file defines or uses."""

    def __init__(self, file: File) -> None:
        self._homes: dict[nodes.Procedure, File] = {}
        self._by_name: dict[str, nodes.Procedure] = {}
        for home in (*file.uses.values(), file):
            for procedure in home.procedures:
                self._homes[procedure], self._by_name[fold(procedure.name.text)] = home, procedure
        self._file = file
        self._references: dict[nodes.Procedure, list[int]] = {}
        self.has_marks = any(each.passing == "var" for p in self._homes for each in p.parameters)

    def called_by(self, call: nodes.Node | None) -> nodes.Procedure | None:
        if isinstance(call, nodes.Apply) and isinstance(call.head, nodes.Name) and call.bracket == "(":
            return self._by_name.get(fold(call.head.text))
        return None

    def labels(self, mentions: Sequence[Mention]) -> Iterator[nodes.Name]:
        """Yields the `first` of each `F(A, first = 1)`."""
        for mention in mentions:
            if mention.role is Role.HEAD and (procedure := self.called_by(mention.parent)):
                assert isinstance(mention.parent, nodes.Apply)
                for argument in mention.parent.arguments:
                    if named_place(procedure, argument) is not None and (pair := nodes.setting(argument)):
                        yield pair[0]

    def references(self, procedure: nodes.Procedure) -> list[int]:
        """Gives the places of the `var` parameters that it may assign. For any other, the mark is idle."""
        if not any(each.passing == "var" for each in procedure.parameters):
            return []
        if (home := self._homes.get(procedure, self._file)) is not self._file:
            return Passing(home).references(procedure)
        if not self._references:
            self._find_references()
        return self._references.get(procedure, [])

    def _find_references(self) -> None:
        """Passing a parameter on may assign it too, so this goes round until nothing more is found."""
        found: dict[nodes.Procedure, list[int]] = {procedure: [] for procedure in self._file.procedures}
        while found != self._references:
            self._references, found = found, {}
            for procedure in self._file.procedures:
                mentions = self.with_writes(mentions_in(procedure.body))
                assigned = {fold(each.name.text) for each in mentions if each.role in _ASSIGNING}
                found[procedure] = [
                    place
                    for place, each in enumerate(procedure.parameters)
                    if each.passing == "var" and fold(each.name.text) in assigned
                ]

    def lines_after_assigning(self, procedure: nodes.Procedure, key: str) -> list[nodes.Node]:
        """Lists the statements and conditions that may run once that variable has been assigned."""
        later: list[nodes.Node] = []

        def follow(block: nodes.Block, is_assigned: bool) -> bool:
            for line in block:
                head = nodes.Return(line.span, line.condition) if isinstance(line, nodes.If) else line
                direct = mentions_in([head])
                mentions = self.with_writes(direct)
                assigns = any(each.role in _ASSIGNING and fold(each.name.text) == key for each in mentions)
                is_plain = isinstance(line, nodes.Assign | nodes.Update) and mentions == direct
                if is_assigned or (assigns and not is_plain):
                    later.append(head)
                is_assigned |= assigns
                if isinstance(line, nodes.If):
                    is_assigned = follow(line.then, is_assigned) | follow(line.otherwise, is_assigned)
                elif isinstance(line, nodes.Return):
                    return False
            return is_assigned

        follow(procedure.body, False)
        return later

    def with_writes(self, mentions: list[Mention]) -> list[Mention]:
        """Adds an assignment for each variable that a call may assign. It reads none that it only sets."""
        written: dict[nodes.Name, bool] = {}
        for mention in mentions if self.has_marks else ():
            if mention.role is Role.HEAD and (procedure := self.called_by(call := mention.parent)):
                assert isinstance(call, nodes.Apply)
                for place, argument in _by_place(procedure, call):
                    if isinstance(argument, nodes.Name) and place in self.references(procedure):
                        written[argument] = is_only_set(procedure, place)
        result = []
        for mention in mentions if written else ():
            result += [] if written.get(mention.name) else [mention]
            result += [mention._replace(role=Role.ASSIGN)] if mention.name in written else []
        return result or mentions


def _by_place(procedure: nodes.Procedure, call: nodes.Apply) -> Iterator[tuple[int, nodes.Expression]]:
    for position, argument in enumerate(call.arguments):
        place, pair = named_place(procedure, argument), nodes.setting(argument)
        yield (place, pair[1]) if pair and place is not None else (position, argument)


def is_only_set(procedure: nodes.Procedure, place: int) -> bool:
    """Whether every way through the procedure assigns the parameter before anything looks at it."""
    parameter = procedure.parameters[place]
    return (
        not (parameter.bounds or parameter.default)
        and _sets_first(procedure.body, fold(parameter.name.text)) is True
    )


def _sets_first(block: nodes.Block, key: str) -> bool | None:
    """None means that the block may run to its end with the variable neither set nor read."""
    for statement in block:
        if isinstance(statement, nodes.Error):
            return not _mentions(statement, key)
        if isinstance(statement, nodes.If) and not _mentions(
            nodes.Return(statement.span, statement.condition), key
        ):
            answers = {_sets_first(statement.then, key), _sets_first(statement.otherwise, key)}
            if isinstance(statement, nodes.Case):
                answers = {_sets_first(statement.then, key)}
            if False in answers or answers == {True}:
                return answers == {True}
        elif isinstance(statement, nodes.Repeat) and not _may_leave(statement):
            if (answer := _sets_first(statement.body, key)) is not None or _mentions(statement, key):
                return bool(answer)
        elif found := _mentions(statement, key):
            return isinstance(statement, nodes.Assign) and found[0].role in _ASSIGNING
        elif _may_leave(statement):
            return False
    return None


def _may_leave(statement: nodes.Statement) -> bool:
    return any(isinstance(each, nodes.Return | nodes.Jump) for each in nodes.statements([statement]))


def _mentions(statement: nodes.Statement, key: str) -> list[Mention]:
    return [mention for mention in mentions_in([statement]) if fold(mention.name.text) == key]
