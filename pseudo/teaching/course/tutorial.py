"""Writes the lessons as Markdown. `python -m pseudo.teaching.course.tutorial docs` rewrites the tutorials."""

import sys
from collections.abc import Iterator
from pathlib import Path

from pseudo.catalogue import words
from pseudo.catalogue.languages import speaking
from pseudo.teaching.course.lesson import Lesson
from pseudo.teaching.course.lesson_files import lessons
from pseudo.teaching.course.trials import Limits, run_example

FILES = {"en": "tutorial.md", "zh": "tutorial.zh.md"}


def tutorial(language: str) -> str:
    with speaking(language):
        return _markdown()


def _markdown() -> str:
    parts = [
        "<!-- Made from the lesson files by: python -m pseudo.teaching.course.tutorial docs -->",
        f"# {words('course.course')}",
        str(words("course.tutorial", steps=Limits().steps)),
    ]
    for lesson in lessons():
        parts += _section(lesson)
    return "\n\n".join(parts) + "\n"


def _section(lesson: Lesson) -> Iterator[str]:
    wording = lesson.wording
    yield f"## {lesson.number}. {wording.title}"
    # A walk's output depends on the seed, so it is no promise of what a reader will see.
    is_random = "Step(" in lesson.example
    yield _fenced("pseudo", lesson.example)
    if typed := lesson.example_typed:
        yield from (
            str(words("course.typed")),
            _fenced("text", "\n".join(typed)),
            str(words("course.output")),
        )
    yield _fenced(
        "text" if is_random or typed else "output", "\n".join(run_example(lesson.example, typed).lines)
    )
    yield "\n".join(f"- {rule}" for rule in wording.rules)
    yield f"### {words('course.exercise')}"
    yield wording.task
    if lesson.starter:
        yield _fenced("pseudo-fragment", lesson.starter)
    if lesson.given:
        yield str(words("course.given"))
        yield _fenced("pseudo-fragment", lesson.given_text)
    yield _folded(str(words("course.hint-title")), wording.hint)
    yield _folded(str(words("course.solution")), _fenced("pseudo-fragment", lesson.solution))


def _fenced(language: str, text: str) -> str:
    return f"```{language}\n{text.rstrip()}\n```"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


if __name__ == "__main__":
    for code, name in FILES.items():
        Path(sys.argv[1], name).write_text(tutorial(code), encoding="utf-8", newline="\n")
