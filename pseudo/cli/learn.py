"""`pseudo learn` takes a learner through the lessons."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from pseudo.catalogue import Words, words
from pseudo.cli import options, terminal
from pseudo.cli.console_signs import spelt
from pseudo.cli.terminal import show_lines
from pseudo.source import Source
from pseudo.syntax import limits
from pseudo.syntax.source_files import decode, read_source
from pseudo.teaching.course.answer_readers import AnswerReader, PipedReader, TerminalReader, command
from pseudo.teaching.course.lesson import Lesson, lessons
from pseudo.teaching.course.pages import Pages
from pseudo.teaching.course.progress import Progress, State
from pseudo.teaching.course.trials import run_example
from pseudo.teaching.course.verdicts import check

WIDEST_PAGE = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", nargs="?", help="help.learn-lesson")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="help.learn-list")
    action.add_argument("--check", metavar="FILE", help="help.learn-check")
    options.add_encoding(parser)


def execute(arguments: argparse.Namespace) -> int:
    lesson = _chosen(arguments)
    course = Course()
    if arguments.list:
        show_lines(course.pages.contents(course.progress))
    elif lesson and arguments.check is not None:
        return 0 if course.judge(lesson, _answer(arguments.check, arguments.encoding)) else 1
    elif sys.stdin.isatty() and sys.stdout.isatty():
        course.take(lesson, TerminalReader(spelt(str(words("course.keys"))), terminal.is_styled()))
    else:
        lines = (decode(line, "<stdin>", arguments.encoding).text for line in sys.stdin.buffer)
        course.take(lesson, PipedReader(lines))
    return 0


def _chosen(arguments: argparse.Namespace) -> Lesson | None:
    if arguments.lesson is None:
        if arguments.check is not None:
            arguments.parser.error(words("course.which-lesson"))
        return None
    found = [each for each in lessons() if arguments.lesson.lstrip("0") in (str(each.number), each.key)]
    if not found:
        arguments.parser.error(words("course.no-lesson", name=arguments.lesson, count=len(lessons())))
    return found[0]


def _answer(name: str, encoding: str) -> Source:
    if name == "-":
        return decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "<stdin>", encoding)
    return read_source(Path(name), encoding)


class Course:
    """Shows lessons and judges answers, for one sitting."""

    def __init__(self) -> None:
        self.pages = Pages(min(terminal.console().width - 1, WIDEST_PAGE), spelt)
        self.progress = Progress()
        self.told_unsaved = False
        for path, reason in self.progress.set_aside.items():
            code = "course.newer" if reason == "newer" else "course.damaged"
            terminal.note(words(code, path=path, other=self.progress.path.name))

    def say(self, text: Words, style: str = "") -> None:
        show_lines(self.pages.prose(text, style=style))

    def record(self, lesson: Lesson, state: State) -> None:
        if not self.progress.record(lesson, state) and not self.told_unsaved:
            terminal.note(words("course.unsaved", path=self.progress.folder))
            self.told_unsaved = True

    def judge(self, lesson: Lesson, answer: Source) -> bool:
        verdict = check(lesson, answer)
        if verdict.passed:
            self.record(lesson, "passed")
        show_lines(self.pages.verdict(lesson, verdict))
        return verdict.passed

    def take(self, chosen: Lesson | None, reader: AnswerReader) -> None:
        """Goes through every lesson from the chosen one on, or else through those still to be passed."""
        if not self.progress.states:
            self.say(words("course.course"), "bold")
            self.say(words("course.welcome", count=len(lessons())))
        first = chosen or self.progress.upcoming(lessons())
        ahead = lessons()[first.number - 1 :] if first else ()
        ahead = tuple(each for each in ahead if chosen or self.progress.states.get(each.key) != "passed")
        with suppress(EOFError):
            for lesson in ahead:
                passed = self._study(lesson, reader)
                if (
                    passed
                    and lesson is not ahead[-1]
                    and command(reader.pause(str(words("course.next")))) == "quit"
                ):
                    break
        show_lines([Text(), self.pages.tally(self.progress)])
        self.say(words("course.goodbye" if self.progress.upcoming(lessons()) else "course.finished"))

    def _study(self, lesson: Lesson, reader: AnswerReader) -> bool:
        """Tells whether the lesson was passed rather than skipped. Quitting raises EOFError."""
        show_lines(self.pages.lesson(lesson))
        self.say(words("course.how"), "dim")
        reader.remember(lesson.starter)
        while True:
            typed = reader.read()
            match command(typed):
                case "quit":
                    raise EOFError
                case "skip":
                    self.record(lesson, "skipped")
                    return False
                case "hint":
                    show_lines(self.pages.hint(lesson.wording.hint))
                case "solution":
                    show_lines(self.pages.solution(lesson))
                    self.say(words("course.after-solution"), "dim")
                case "try":
                    self.say(words("course.try"), "dim")
                    show_lines(self.pages.output(run_example(reader.read(lesson.example))))
                    self.say(words("course.back"), "dim")
                case "again":
                    show_lines(self.pages.lesson(lesson))
                case "list":
                    show_lines(self.pages.contents(self.progress))
                case "help":
                    self.say(words("course.how"), "dim")
                case _ if self.judge(lesson, Source(typed, "answer")):
                    return True
                case _:
                    self.say(words("course.retry"), "dim")
