"""Takes what a learner enters: a command on a line of its own, or an answer that ends at an empty line."""

from collections.abc import Iterable
from typing import Protocol

from pseudo.syntax.keywords import COMMENT_MARKS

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
