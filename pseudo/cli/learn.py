"""`pseudo learn` takes a learner through the lessons, or through a teacher's exercises."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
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
from pseudo.teaching.course.answer_readers import AnswerReader, PipedReader, command
from pseudo.teaching.course.lesson import Lesson
from pseudo.teaching.course.lesson_files import exercises, lesson_named, lessons
from pseudo.teaching.course.pages import Pages, screens
from pseudo.teaching.course.progress import Progress, State
from pseudo.teaching.course.trials import run_example
from pseudo.teaching.course.verdicts import Verdict, check, standard_of

WIDEST_PAGE = 100
# Under a screen of text come the prompt, a line to go on to, and the row of keys.
ROWS_TO_TYPE_IN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", nargs="?", help="help.learn-lesson")
    parser.add_argument("exercise", metavar="NUMBER", nargs="?", help="help.learn-exercise")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="help.learn-list")
    action.add_argument("--check", metavar="FILE", help="help.learn-check")
    options.add_encoding(parser)


def execute(arguments: argparse.Namespace) -> int:
    name, own_path = arguments.lesson, None
    if name and not lesson_named(name, lessons()) and (os.path.exists(name) or name.endswith(".toml")):
        name, own_path = arguments.exercise, name
    elif arguments.exercise:
        arguments.parser.error(words("course.no-lesson", name=name, count=len(lessons())))
    course = Course(exercises(Path(own_path)) if own_path else lessons(), own_path)
    lesson = _chosen(arguments, name, course.lessons)
    if arguments.list:
        show_lines(course.pages.contents(course.progress))
    elif lesson and arguments.check is not None:
        verdict = course.judge(lesson, _answer(arguments.check, arguments.encoding))
        show_lines(course.pages.verdict(lesson, verdict))
        return 0 if verdict.passed else 1
    elif sys.stdin.isatty() and sys.stdout.isatty():
        from pseudo.cli.answer_prompt import AnswerPrompt  # It is slow to import.

        course.take(lesson, AnswerPrompt(spelt(str(words("course.keys"))), terminal.is_styled()))
    else:
        lines = (decode(line, "<stdin>", arguments.encoding).text for line in sys.stdin.buffer)
        course.take(lesson, PipedReader(lines))
    return 0


def _chosen(arguments: argparse.Namespace, name: str | None, among: Sequence[Lesson]) -> Lesson | None:
    if name is None:
        if len(among) == 1:
            return among[0]
        if arguments.check is not None:
            arguments.parser.error(words("course.which-lesson"))
        return None
    if not (lesson := lesson_named(name, among)):
        arguments.parser.error(words("course.no-lesson", name=name, count=len(among)))
    return lesson


def _answer(name: str, encoding: str) -> Source:
    if name == "-":
        return decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "<stdin>", encoding)
    return read_source(Path(name), encoding)


class Course:
    """Shows lessons and judges answers, for one sitting."""

    def __init__(self, lessons: Sequence[Lesson], own_path: str | None) -> None:
        """`own_path` is where the lessons came from, if they are a teacher's."""
        self.lessons = lessons
        self.own_path = own_path
        self.pages = Pages(lessons, min(terminal.console().width - 1, WIDEST_PAGE), spelt)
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

    def judge(self, lesson: Lesson, answer: Source) -> Verdict:
        verdict = check(lesson, answer)
        if verdict.passed:
            self.record(lesson, "passed")
        return verdict

    def show(self, reader: AnswerReader, *sections: Iterable[Text]) -> None:
        """Waits after each screenful but the last. Quitting there raises EOFError."""
        height = max(terminal.console().height - ROWS_TO_TYPE_IN, 5)
        for place, screen in enumerate(screens(map(list, sections), height)):
            if place and command(reader.pause(str(words("course.more")))) == "quit":
                raise EOFError
            show_lines(screen)

    def take(self, chosen: Lesson | None, reader: AnswerReader) -> None:
        """Goes through every lesson from the chosen one on, or else through those still to be passed."""
        opening: list[Text] = []
        if not (self.progress.states or self.own_path):
            opening += self.pages.prose(words("course.course"), style="bold")
            opening += self.pages.prose(words("course.welcome", count=len(self.lessons)))
        first = chosen or self.progress.upcoming(self.lessons)
        ahead = self.lessons[first.number - 1 :] if first else ()
        ahead = tuple(each for each in ahead if chosen or self.progress.states.get(each.key) != "passed")
        with suppress(EOFError):
            for lesson in ahead:
                passed, opening = self._study(lesson, reader, opening), []
                if (
                    passed
                    and lesson is not ahead[-1]
                    and command(reader.pause(str(words("course.next")))) == "quit"
                ):
                    break
        show_lines([Text(), self.pages.tally(self.progress)])
        if not self.progress.upcoming(self.lessons):
            self.say(words("course.finished-exercises" if self.own_path else "course.finished"))
        else:
            self.say(
                words("course.go-on-with", path=self.own_path) if self.own_path else words("course.goodbye")
            )

    def _study(self, lesson: Lesson, reader: AnswerReader, opening: list[Text]) -> bool:
        """Tells whether the lesson was passed rather than skipped. Quitting raises EOFError."""
        standard_of(lesson)  # A fault of the teacher's shows before the learner has typed an answer.
        self.show(reader, opening, *self.pages.lesson(lesson))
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
                    advice = self.pages.prose(words("course.after-solution"), style="dim")
                    self.show(reader, self.pages.solution(lesson), advice if lesson.solution else ())
                case "try":
                    self.say(words("course.try"), "dim")
                    behaviour = run_example(reader.read(lesson.example), lesson.example_typed)
                    self.show(reader, self.pages.output(behaviour))
                    self.say(words("course.back"), "dim")
                case "again":
                    self.show(reader, *self.pages.lesson(lesson))
                case "list":
                    self.show(reader, self.pages.contents(self.progress))
                case "help":
                    self.say(words("course.how"), "dim")
                case _:
                    verdict = self.judge(lesson, Source(typed, "answer"))
                    self.show(reader, self.pages.verdict(lesson, verdict))
                    if verdict.passed:
                        return True
                    self.say(words("course.retry"), "dim")
