"""Takes a learner's answers at a terminal, with the editing keys of the REPL."""

from prompt_toolkit import prompt
from prompt_toolkit.history import InMemoryHistory

from pseudo.cli.prompts import BlockPrompt
from pseudo.teaching.course.answer_readers import command
from pseudo.teaching.interactive.workspace import Workspace


class AnswerPrompt(BlockPrompt):
    def __init__(self, keys_help: str, styled: bool) -> None:
        nothing_defined = Workspace()
        super().__init__(lambda: nothing_defined, InMemoryHistory())
        self.editor.bottom_toolbar = keys_help
        self.editor.reserve_space_for_menu = 0  # The lesson needs the rows.
        if not styled:
            self.editor.lexer = None

    def is_finished(self, text: str) -> bool:
        """An answer is a whole program, so only an empty line ends it."""
        return bool(command(text)) or not text.rpartition("\n")[2].strip()

    def read(self, start: str = "") -> str:
        while True:
            try:
                if (answer := self.ask("  > ", "  . ", start)).strip():
                    return answer
            except KeyboardInterrupt:
                if not self.editor.default_buffer.text:
                    raise EOFError from None
            start = ""

    def pause(self, message: str) -> str:
        return prompt(message)

    def remember(self, text: str) -> None:
        if text:
            self.editor.history.append_string(text.rstrip())
