"""Lays out lessons, verdicts and the list of lessons for a terminal."""

import re
from collections.abc import Callable, Iterable, Iterator

from pygments.token import Comment, Keyword, Number, Operator, String
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from pseudo.catalogue import Words, words
from pseudo.diagnostics import Diagnostic, Wording, printable
from pseudo.teaching.course.lesson import Lesson, lessons
from pseudo.teaching.course.progress import Progress
from pseudo.teaching.course.trials import Behaviour, run_example
from pseudo.teaching.course.verdicts import Verdict
from pseudo.teaching.fault_layout import fitted_message
from pseudo.teaching.highlighting import PseudoLexer
from pseudo.teaching.line_breaks import wrap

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

    def __init__(self, width: int, spell: Callable[[str], str] = str) -> None:
        """`spell` gives text as the console will show it."""
        self.spell = spell
        self.width = width

    def prose(self, text: Wording, lead: str = "", style: str = "") -> Iterator[Text]:
        line = Text(lead, style)
        for piece in _UNBROKEN.findall(self.spell(str(text))):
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
        wording = lesson.wording
        title = str(words("course.heading", number=lesson.number, count=len(lessons()), title=wording.title))
        yield from (Text(), Text(title, "bold"), Text("─" * self.width, "dim"))
        for rule in wording.rules:
            yield from self.prose(rule, "• ")
        yield from self._titled(words("course.example"), code(lesson.example))
        yield from self.output(run_example(lesson.example))
        yield from self._titled(words("course.exercise"), self.prose(wording.task))
        if lesson.starter:
            yield from code(lesson.starter)
            yield from self.prose(words("course.recall"))
        if lesson.given:
            yield from self.prose(words("course.given"))
            yield from code(lesson.given)
        yield Text()

    def output(self, behaviour: Behaviour) -> Iterator[Text]:
        yield from self._titled(
            words("course.output"), (Text(MARGIN + line) for line in self._shortened(behaviour))
        )
        yield from self._notices(behaviour)
        yield from self._fault(behaviour)

    def hint(self, hint: Wording) -> Iterator[Text]:
        return self.prose(words("course.hint", hint=hint), style="yellow")

    def solution(self, lesson: Lesson) -> Iterator[Text]:
        return self._titled(words("course.solution"), code(lesson.solution))

    def verdict(self, lesson: Lesson, verdict: Verdict) -> Iterator[Text]:
        if verdict.passed:
            yield Text(str(words("course.correct", count=len(lesson.trials))), "bold green")
            yield from self._notices(verdict.got)
            return
        yield Text(str(words("course.wrong")), "bold red")
        if trial := verdict.trial:
            inputs = ", ".join(f"{name} = {value}" for name, value in trial.inputs.items())
            yield from self._labelled(
                words("course.trial"), [trial.call or inputs or str(words("course.defaults"))]
            )
            yield from self._labelled(words("course.expected"), self._shortened(verdict.expected))
            if not verdict.got.fault:
                yield from self._labelled(words("course.got"), self._shortened(verdict.got))
        yield from self._notices(verdict.got)
        yield from self._fault(verdict.got)
        if verdict.hint:
            yield from self.hint(verdict.hint)

    def contents(self, progress: Progress) -> Iterator[Text]:
        titles = [lesson.wording.title for lesson in lessons()]
        width, upcoming = max(map(cell_len, titles)), progress.upcoming(lessons())
        yield Text(str(words("course.course")), "bold")
        for lesson, title in zip(lessons(), titles, strict=True):
            line = Text(f"{lesson.number:4}  {set_cell_size(title, width)}  ")
            if (state := progress.states.get(lesson.key)) in ("passed", "skipped"):
                code, style = (
                    ("course.passed", "green") if state == "passed" else ("course.skipped", "yellow")
                )
                line.append(str(words(code)), style)
            elif lesson is upcoming:
                line.append(str(words("course.upcoming")), "bold")
            line.rstrip()
            yield line
        yield self.tally(progress)

    def tally(self, progress: Progress) -> Text:
        passed = sum(progress.states.get(lesson.key) == "passed" for lesson in lessons())
        return Text(str(words("course.tally", passed=passed, count=len(lessons()))))

    def _titled(self, title: Words, lines: Iterable[Text]) -> Iterator[Text]:
        yield from (Text(), Text(str(title), "bold"))
        yield from lines

    def _labelled(self, title: Words, lines: list[str]) -> Iterator[Text]:
        label = str(title)
        room = max(self.width - 2 - cell_len(label), 20)
        for place, line in enumerate(part for whole in lines for part in wrap(whole, room) or [""]):
            yield Text.assemble("  ", (" " * cell_len(label) if place else label, "dim"), line)

    def _shortened(self, behaviour: Behaviour) -> list[str]:
        lines = [
            printable(line[:MOST_SHOWN_WIDTH]) + ("…" if len(line) > MOST_SHOWN_WIDTH else "")
            for line in behaviour.lines[:MOST_SHOWN_LINES]
        ]
        if not behaviour.lines and not behaviour.fault:
            return [str(words("course.nothing"))]
        return [*lines, "…"] if len(behaviour.lines) > MOST_SHOWN_LINES else lines

    def _fault(self, behaviour: Behaviour) -> Iterator[Text]:
        if behaviour.endless:
            yield from self.prose(words("course.endless"), "  ")
        elif behaviour.fault:
            yield from self.prose(words("course.fault"), "  ")
            yield from self._message(behaviour.fault.amended(stack=()))

    def _notices(self, behaviour: Behaviour) -> Iterator[Text]:
        return (line for notice in behaviour.notices for line in self._message(notice))

    def _message(self, diagnostic: Diagnostic) -> Iterator[Text]:
        return (Text(MARGIN) + line for line in fitted_message(diagnostic.rows(), self.width - len(MARGIN)))
