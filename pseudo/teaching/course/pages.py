"""Lays out lessons, verdicts and the list of lessons for a terminal."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from pygments.token import Comment, Keyword, Number, Operator, String
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from pseudo.diagnostics import printable
from pseudo.teaching.course.lesson import Lesson, lessons, phrases
from pseudo.teaching.course.progress import Progress
from pseudo.teaching.course.trials import Behaviour, run_example
from pseudo.teaching.course.verdicts import Verdict
from pseudo.teaching.fault_layout import fitted_message
from pseudo.teaching.highlighting import PseudoLexer

MOST_SHOWN_LINES = 12
MOST_SHOWN_WIDTH = 300
MARGIN = "    "
_STYLES = {
    Keyword: "bold magenta",
    Operator.Word: "bold magenta",
    Comment: "dim",
    String: "green",
    Number: "cyan",
}
# A line may break between any two of these. Chinese has no spaces, and its punctuation holds to a neighbour.
_UNBROKEN = re.compile(
    r"[（“]*(?:[\u4e00-\u9fff]|(?:`[^`]*`|[^\s`\u4e00-\u9fff，。；：、？）”（])+|.)[，。；：、？）”]* *"
)


def code(text: str) -> Iterator[Text]:
    listing = Text()
    for token, part in PseudoLexer().get_tokens(printable(text)):
        listing.append(part, next((_STYLES[kind] for kind in token.split() if kind in _STYLES), ""))
    return (Text(MARGIN) + line if line else line for line in listing.split())


class Pages:
    """Each method gives the lines of one page."""

    def __init__(self, language: str, width: int, spell: Callable[[str], str] = str) -> None:
        """`spell` gives text as the console will show it."""
        self.spell = spell
        self.language = language
        self.words = phrases(language)
        self.width = width

    def prose(self, text: str, lead: str = "", style: str = "") -> Iterator[Text]:
        line = Text(lead, style)
        for piece in _UNBROKEN.findall(self.spell(text)):
            if line.cell_len + cell_len(piece.replace("`", "").rstrip()) > self.width and len(line) > len(
                lead
            ):
                line.rstrip()
                yield line
                line = Text(" " * len(lead), style)
            for place, part in enumerate(piece.split("`")):
                line.append(part, "cyan" if place % 2 else "")
        yield line

    def lesson(self, lesson: Lesson) -> Iterator[Text]:
        wording = lesson.wordings[self.language]
        title = self.words["heading"].format(number=lesson.number, count=len(lessons()), title=wording.title)
        yield from (Text(), Text(title, "bold"), Text("─" * self.width, "dim"))
        for rule in wording.rules:
            yield from self.prose(rule, "• ")
        yield from self._titled("example", code(lesson.example))
        yield from self.output(run_example(lesson.example))
        yield from self._titled("exercise", self.prose(wording.task))
        if lesson.starter:
            yield from code(lesson.starter)
            yield from self.prose(self.words["recall"])
        if lesson.given:
            yield from self.prose(self.words["given"])
            yield from code(lesson.given)
        yield Text()

    def output(self, behaviour: Behaviour) -> Iterator[Text]:
        yield from self._titled("output", (Text(MARGIN + line) for line in self._shortened(behaviour)))
        yield from self._fault(behaviour)

    def hint(self, hint: str) -> Iterator[Text]:
        return self.prose(self.words["hint"].format(hint=hint), style="yellow")

    def solution(self, lesson: Lesson) -> Iterator[Text]:
        return self._titled("solution", code(lesson.solution))

    def verdict(self, lesson: Lesson, verdict: Verdict) -> Iterator[Text]:
        if verdict.passed:
            yield Text(self.words["correct"].format(count=len(lesson.trials)), "bold green")
            return
        yield Text(self.words["wrong"], "bold red")
        if trial := verdict.trial:
            inputs = ", ".join(f"{name} = {value}" for name, value in trial.inputs.items())
            yield from self._labelled("trial", [trial.call or inputs or self.words["defaults"]])
            yield from self._labelled("expected", self._shortened(verdict.expected))
            if not verdict.got.fault:
                yield from self._labelled("got", self._shortened(verdict.got))
        yield from self._fault(verdict.got)
        if verdict.hint:
            yield from self.hint(verdict.hint)

    def contents(self, progress: Progress) -> Iterator[Text]:
        titles = [lesson.wordings[self.language].title for lesson in lessons()]
        width, upcoming = max(map(cell_len, titles)), progress.upcoming(lessons())
        yield Text(self.words["course"], "bold")
        for lesson, title in zip(lessons(), titles, strict=True):
            line = Text(f"{lesson.number:4}  {set_cell_size(title, width)}  ")
            if (state := progress.states.get(lesson.key)) in ("passed", "skipped"):
                line.append(self.words[str(state)], "green" if state == "passed" else "yellow")
            elif lesson is upcoming:
                line.append(self.words["upcoming"], "bold")
            line.rstrip()
            yield line
        yield self.tally(progress)

    def tally(self, progress: Progress) -> Text:
        passed = sum(progress.states.get(lesson.key) == "passed" for lesson in lessons())
        return Text(self.words["tally"].format(passed=passed, count=len(lessons())))

    def _titled(self, name: str, lines: Iterable[Text]) -> Iterator[Text]:
        yield from (Text(), Text(self.words[name], "bold"))
        yield from lines

    def _labelled(self, name: str, lines: list[str]) -> Iterator[Text]:
        label = self.words[name]
        room = max(self.width - 2 - cell_len(label), 20)
        for place, line in enumerate(part for whole in lines for part in textwrap.wrap(whole, room) or [""]):
            yield Text.assemble("  ", (" " * cell_len(label) if place else label, "dim"), line)

    def _shortened(self, behaviour: Behaviour) -> list[str]:
        lines = [
            printable(line[:MOST_SHOWN_WIDTH]) + ("…" if len(line) > MOST_SHOWN_WIDTH else "")
            for line in behaviour.lines[:MOST_SHOWN_LINES]
        ]
        if not behaviour.lines and not behaviour.fault:
            return [f"({self.words['nothing']})"]
        return [*lines, "…"] if len(behaviour.lines) > MOST_SHOWN_LINES else lines

    def _fault(self, behaviour: Behaviour) -> Iterator[Text]:
        if behaviour.endless:
            yield from self.prose(self.words["endless"], "  ")
        elif behaviour.fault:
            yield from self.prose(self.words["fault"], "  ")
            rows = behaviour.fault._replace(stack=()).rows()
            yield from (Text(MARGIN) + line for line in fitted_message(rows, self.width - len(MARGIN)))
