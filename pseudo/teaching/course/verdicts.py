"""Judges an answer by running it beside the model answer, and picks the hint that fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pseudo.api.script import Script
from pseudo.diagnostics import PseudoError
from pseudo.source import Source
from pseudo.syntax import nodes
from pseudo.syntax.names import fold
from pseudo.syntax.printer import print_header
from pseudo.teaching.course.lesson import Lesson, Trial, phrases
from pseudo.teaching.course.trials import Behaviour, run_trial, unread_inputs

CONSTRUCTS: dict[str, tuple[type[nodes.Node], ...]] = {
    "print": (nodes.Print,),
    "for": (nodes.For, nodes.ForEach),
    "repeat": (nodes.Repeat,),
    "parameter": (nodes.Parameter,),
    "return": (nodes.Return,),
    "Σ": (nodes.BigOperator,),
}


class Verdict(NamedTuple):
    """A wrong answer's verdict has a hint if one fits, and the first trial that failed if any was run."""

    passed: bool
    hint: str = ""
    trial: Trial | None = None
    expected: Behaviour = Behaviour()
    got: Behaviour = Behaviour()


def check(lesson: Lesson, answer: Source, language: str) -> Verdict:
    words = phrases(language)
    model = _script(lesson, Source(lesson.solution))
    try:
        script = _script(lesson, answer)
    except PseudoError as error:
        return Verdict(False, got=Behaviour(fault=error.diagnostics[0]))
    written = [node for node in _nodes(script) if node.span.start < len(answer.text)]
    if lack := _lack(lesson, model, script, written, words):
        return Verdict(False, lack)
    behaviours = list(_behaviours(lesson, script))
    for trial, got in zip(lesson.trials, behaviours, strict=False):
        expected = run_trial(model, trial, lesson.in_place)
        if expected.fault:
            raise PseudoError(expected.fault)
        if not got.is_like(expected):
            hint = _typical_hint(lesson, behaviours, language)
            if not hint and (unread := unread_inputs(script, trial)) and not got.fault:
                hint = words["unread"].format(name=unread[0])
            if not hint and (word := _unquoted(got, expected)):
                hint = words["unquoted"].format(name=word)
            if not hint and trial.call and not got.lines and not got.fault and _has(written, "print"):
                hint = words["prints"]
            return Verdict(False, hint, trial, expected, got)
    return Verdict(True)


def _unquoted(got: Behaviour, expected: Behaviour) -> str:
    """Returns a word that should have been printed, and was taken for a variable."""
    word = got.fault.span.text if got.fault and got.fault.span else ""
    return word if word.isalpha() and word in expected.lines else ""


def _script(lesson: Lesson, answer: Source) -> Script:
    """The supplied procedures go last, so that line numbers hold. An answer may bring its own copies."""
    names = {name for trial in lesson.trials for name in trial.inputs}
    script = Script(answer, input_names=names)
    missing = [
        text
        for text in lesson.given.split("\n\n")
        if text and not script.procedure(Script(Source(text)).file.procedures[0].name.text)
    ]
    if not missing:
        return script
    return Script(Source("\n\n".join([answer.text, *missing]), answer.name, answer.path), input_names=names)


def _nodes(script: Script) -> Iterator[nodes.Node]:
    for statement in script.file.body:
        yield from statement.walk()


def _has(written: Sequence[nodes.Node], construct: str) -> bool:
    return any(isinstance(node, CONSTRUCTS[construct]) for node in written)


def _lack(
    lesson: Lesson, model: Script, script: Script, written: Sequence[nodes.Node], words: dict[str, str]
) -> str:
    """Returns what the task asks for that the answer does not even contain."""
    if all(isinstance(node, nodes.Comment) for node in written):
        return words["empty"]
    if lesson.trials[0].call:
        wanted = model.file.procedures[0]
        if fold(wanted.name.text) not in (fold(each.name.text) for each in script.file.procedures):
            return words["undefined"].format(name=wanted.name.text, header=print_header(wanted))
    return next((words["needs"].format(name=name) for name in lesson.needs if not _has(written, name)), "")


def _behaviours(lesson: Lesson, script: Script) -> Iterator[Behaviour]:
    for trial in lesson.trials:
        yield (behaviour := run_trial(script, trial, lesson.in_place))
        if behaviour.endless:
            return


def _typical_hint(lesson: Lesson, behaviours: Sequence[Behaviour], language: str) -> str:
    for mistake in lesson.mistakes:
        if mistake.endless or behaviours[-1].endless:
            fits = mistake.endless and behaviours[-1].endless
        else:
            typical = _behaviours(lesson, _script(lesson, Source(mistake.answer)))
            fits = all(map(Behaviour.is_like, behaviours, typical))
        if fits:
            return mistake.hints[language]
    return ""
