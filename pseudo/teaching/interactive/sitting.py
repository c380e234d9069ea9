"""Takes a user's snippets in turn, and holds their meaning to that of a file with the same lines."""

from collections.abc import Iterable
from typing import Any

from pseudo.analysis.mentions import Role
from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.engines.running import deep_recursion
from pseudo.runtime.values import NOTHING
from pseudo.source import Source, Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold
from pseudo.teaching.interactive.hindsight import Rereading
from pseudo.teaching.interactive.snippet_compiler import analyse_snippet
from pseudo.teaching.interactive.snippets import Snippet
from pseudo.teaching.interactive.transcript import Past, Transcript, keys_read_by
from pseudo.teaching.interactive.undecided_structures import Undecided, undecided_in
from pseudo.teaching.interactive.workspace import Effects, Workspace, globals_of


class Sitting:
    """A sitting lasts from the first line typed, or the first cell run, until a reset."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._transcript = Transcript()
        self._undecided: dict[str, Undecided] = {}
        self._spellings: dict[str, set[str]] = {}  # Those that each folded name has been assigned by.
        self._newest_shown: set[Span] = set()  # Each `Peek` that has been run as that of a stack.

    def run(self, text: str | Source, name: str = "<entry>") -> Effects:
        return self.enter(self.workspace.read(text, name))

    def assign(self, name: str, value: Any) -> None:
        """Gives a variable a portable value from outside."""
        self._transcript.forget_variable(name)
        self.workspace.phrases.supplied.discard(name)
        self.workspace.assign(name, value)

    def enter(self, snippet: Snippet) -> Effects:
        workspace = self.workspace
        parted, variables = set(workspace.parted), workspace.variables
        with deep_recursion():
            for name in workspace.start_page(snippet.file):
                self._transcript.forget_variable(name)
            new = self._described(snippet)
            try:
                self._part_by_let(new)
                self._reread(snippet, new)
                effects = workspace.execute(self._with_undecided(snippet, new))
            except BaseException:
                workspace.parted, workspace.variables = parted, variables
                raise
            if snippet.shown:
                new[-1] = new[-1]._replace(statement=self._as_statement(snippet.shown, new[-1], effects))
            self._remember(new)
        return effects

    def _described(self, snippet: Snippet) -> list[Past]:
        workspace, shown = self.workspace, snippet.shown
        procedures = [*workspace.procedures.values(), *snippet.file.procedures]
        if any(fold(each.name.text) in workspace.procedures for each in snippet.file.procedures):
            self._transcript.clear()  # Its statements ran with a definition that is going.
        statements = [each for each in snippet.file.body if not isinstance(each, nodes.Procedure | nodes.Use)]
        if shown:
            statements.append(nodes.Print(shown.span, (shown,)))
        constants = [each.names[0] for each in workspace.declarations.values() if each.type == "const"]
        lasting = {*map(fold, constants), *(key for key, names in self._spellings.items() if len(names) > 1)}
        # A procedure takes a word in capitals for a symbol, unless the main program assigns it.
        reached = [name for name in workspace.variables if name.isupper() and len(name) > 1 and procedures]
        reached += [name for procedure in procedures for name in globals_of(procedure)]
        return self._transcript.describe(statements, workspace.variables, lasting, set(map(fold, reached)))

    def _as_statement(self, shown: nodes.Expression, past: Past, effects: Effects) -> nodes.Statement:
        """Trying `a / 2` and then `a mod 2` says nothing of either, so a formula counts only as reads."""
        if isinstance(shown, nodes.Apply) and shown.bracket == "(":
            return nodes.Call(shown.span, shown) if effects.value is NOTHING else past.statement
        variables = set(map(fold, self.workspace.variables))
        return nodes.Print(shown.span, tuple(m.name for m in past.mentions if fold(m.name.text) in variables))

    def _part_by_let(self, new: list[Past]) -> None:
        workspace = self.workspace
        for name in (m.name.text for each in new for m in each.mentions if m.role is Role.LET):
            key = fold(name)
            if key in workspace.parted or not self._spellings.get(key, set()) - {name}:
                continue
            workspace.parted.add(key)
            if name in self._spellings[key]:
                # Both have been run as one variable, so it is not known whose value that holds.
                workspace.variables = {n: value for n, value in workspace.variables.items() if fold(n) != key}
                self._transcript.forget_variable(name)

    def _reread(self, snippet: Snippet, new: list[Past]) -> None:
        """Raises a fault if a file would be refused, or would have run an earlier line differently."""
        workspace = self.workspace
        if not (rereading := self._rereading(snippet, new)):
            return
        if faults := rereading.ambiguities():
            # What cannot be entered anew would block its variables for good, so it is complained of once.
            blamed = rereading.blamed(*faults)
            self._transcript.forget([each for each in blamed if not each.is_replaceable])
            _refuse(faults)
        _refuse(rereading.merged_spellings(workspace.parted))
        read = keys_read_by(new)
        _refuse(rereading.kept_fractions({n: v for n, v in workspace.variables.items() if fold(n) in read}))
        if misread := self._newest_shown & rereading.operations("front"):
            self._newest_shown -= misread  # It changed no value, so once told, the user may go on.
            _refuse(Diagnostic("interactive.showed-newest", span) for span in misread)
        self._newest_shown |= rereading.operations("top")
        workspace.parted |= rereading.parted

    def _rereading(self, snippet: Snippet, new: list[Past]) -> Rereading | None:
        workspace = self.workspace
        workspace.remember_files(snippet.file)
        while True:
            earlier, unstarted = self._transcript.bearing_on(new)
            if not earlier:
                return None
            given = {name: value for name, value in workspace.variables.items() if fold(name) in unstarted}
            file = workspace.as_file(snippet, given, [each.statement for each in earlier])
            rereading = Rereading(earlier, *analyse_snippet(file, given, workspace.memory, snippet.shown))
            # A prompt allows more than a file does, and a fault in an old line would hide all else.
            unfit = rereading.blamed(*rereading.inference.faults)
            if rereading.ambiguities() or not unfit:
                return rereading
            self._transcript.forget(unfit)

    def _with_undecided(self, snippet: Snippet, new: list[Past]) -> Snippet:
        read = keys_read_by(new)
        again = [
            each.statement
            for name, each in self._undecided.items()
            if fold(name) in read and each.is_repeatable(self.workspace.variables)
        ]
        return (
            snippet._replace(file=snippet.file.with_body([*again, *snippet.file.body])) if again else snippet
        )

    def _remember(self, new: list[Past]) -> None:
        self._transcript.add(new)
        for mention in (mention for each in new for mention in each.mentions):
            if mention.role in (Role.ASSIGN, Role.LET, Role.COUNTER):
                self._spellings.setdefault(fold(mention.name.text), set()).add(mention.name.text)
        involved = {key for each in new for key in each.keys}
        self._undecided = {name: each for name, each in self._undecided.items() if fold(name) not in involved}
        shared = {fold(name) for each in self.workspace.procedures.values() for name in globals_of(each)}
        made = undecided_in(tuple(each.statement for each in new), self.workspace.variables)
        self._undecided |= {name: each for name, each in made.items() if fold(name) not in shared}


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(faults):
        raise PseudoError(*found)
