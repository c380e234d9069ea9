"""Writes the lessons as Markdown. `python -m pseudo.teaching.course.tutorial docs` rewrites the tutorials."""

import sys
from collections.abc import Iterator
from pathlib import Path

from pseudo.teaching.course.lesson import Lesson, lessons, phrases
from pseudo.teaching.course.trials import TIME_LIMIT, run_example

FILES = {"en": "tutorial.md", "zh": "tutorial.zh.md"}


def tutorial(language: str) -> str:
    words = phrases(language)
    parts = [
        "<!-- Made from the lesson files by: python -m pseudo.teaching.course.tutorial docs -->",
        f"# {words['course']}",
        words["tutorial"].format(seconds=f"{TIME_LIMIT:g}"),
    ]
    for lesson in lessons():
        parts += _section(lesson, language)
    return "\n\n".join(parts) + "\n"


def _section(lesson: Lesson, language: str) -> Iterator[str]:
    words, wording = phrases(language), lesson.wordings[language]
    yield f"## {lesson.number}. {wording.title}"
    yield "\n".join(f"- {rule}" for rule in wording.rules)
    # A walk's output depends on the seed, so it is no promise of what a reader will see.
    is_random = "Step(" in lesson.example
    yield _fenced("pseudo", lesson.example)
    yield _fenced("text" if is_random else "output", "\n".join(run_example(lesson.example).lines))
    yield f"### {words['exercise']}"
    yield wording.task
    if lesson.starter:
        yield _fenced("pseudo-fragment", lesson.starter)
    if lesson.given:
        yield words["given"]
        yield _fenced("pseudo-fragment", lesson.given)
    yield _folded(words["hint_title"], wording.hint)
    yield _folded(words["solution"], _fenced("pseudo-fragment", lesson.solution))


def _fenced(language: str, text: str) -> str:
    return f"```{language}\n{text.rstrip()}\n```"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


if __name__ == "__main__":
    for code, name in FILES.items():
        Path(sys.argv[1], name).write_text(tutorial(code), encoding="utf-8", newline="\n")
