"""Takes what a learner enters: a command on a line of its own, or an answer that ends at an empty line."""

import re
from collections.abc import Iterable
from typing import Protocol

from pseudo.syntax.keywords import BACKSLASH_SYMBOLS, COMMENT_MARKS
from pseudo.syntax.names import plain
from pseudo.teaching.highlighting import PseudoLexer

_COMMANDS = {
    "hint": "hint 提示",
    "solution": "solution answer 答案",
    "try": "try example 试验",
    "again": "again 重看",
    "skip": "skip next 跳过",
    "list": "list 目录",
    "help": "help ? ？ 帮助",
    "quit": "quit exit q 退出",
}


def command(text: str) -> str | None:
    word = text.strip().lstrip(":：").lower()
    return next((name for name, spellings in _COMMANDS.items() if word in spellings.split()), None)


class AnswerReader(Protocol):
    def read(self, start: str = "") -> str:
        """Returns the next answer or command, which the learner may make by editing `start`.

        It raises EOFError at the end.
        """

    def pause(self, message: str) -> str: ...

    def remember(self, text: str) -> None:
        """Makes `text` what ↑ brings back."""


class PipedReader:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = iter(lines)

    def read(self, start: str = "") -> str:
        answer, has_code = "", False
        for line in self.lines:
            if not has_code and command(line):
                return line
            if has_code and not line.strip():
                break
            answer += line if answer or line.strip() else ""
            has_code = has_code or bool(line.strip() and not line.lstrip().startswith(COMMENT_MARKS))
        if not answer:
            raise EOFError
        return answer

    def pause(self, message: str) -> str:
        return ""

    def remember(self, text: str) -> None:
        pass


class TerminalReader:
    def __init__(self, keys_help: str, styled: bool) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
        from prompt_toolkit.lexers import PygmentsLexer

        keys = KeyBindings()

        @keys.add("enter")
        def submit_or_continue(event: KeyPressEvent) -> None:
            buffer, document = event.current_buffer, event.current_buffer.document
            if command(buffer.text) or (document.on_last_line and not document.current_line.strip()):
                buffer.text = buffer.text.rstrip()
                buffer.validate_and_handle()
            else:
                buffer.newline(copy_margin=False)

        @keys.add("tab")
        def complete_or_indent(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if typed := re.search(
                r"\\(?:\w+\{\\?\w+\}|([A-Za-z]+))$", buffer.document.current_line_before_cursor
            ):
                buffer.delete_before_cursor(len(typed[0]))
                buffer.insert_text(BACKSLASH_SYMBOLS.get(typed[1]) or plain(typed[0]))
            else:
                buffer.insert_text("    ")

        self.editor: PromptSession[str] = PromptSession(
            "  > ",
            multiline=True,
            prompt_continuation="  . ",
            key_bindings=keys,
            lexer=PygmentsLexer(PseudoLexer) if styled else None,
            bottom_toolbar=keys_help,
        )

    def read(self, start: str = "") -> str:
        while True:
            try:
                if (answer := self.editor.prompt(default=start)).strip():
                    return answer
            except KeyboardInterrupt:
                if not self.editor.default_buffer.text:
                    raise EOFError from None
            start = ""

    def pause(self, message: str) -> str:
        from prompt_toolkit import prompt

        return prompt(message)

    def remember(self, text: str) -> None:
        if text:
            self.editor.history.append_string(text.rstrip())
