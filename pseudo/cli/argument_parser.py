"""Parses a command line, and words its help and its faults only when they are shown."""

import argparse
import os
import re
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import NoReturn

from pseudo.catalogue import LANGUAGES, words
from pseudo.diagnostics import Wording, did_you_mean, nearest, printable
from pseudo.teaching.argparse_wording import worded_complaints

# What other tools call our commands.
_SYNONYMS = {"export": "transpile", "compile": "transpile", "debug": "step", "format": "fmt", "lint": "check"}


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """Takes each argument's `help` as a code in the catalogue."""

    def add_argument(self, action: argparse.Action) -> None:
        worded = copy(action)
        worded.help = action.help and str(words(action.help, default=action.default))
        super().add_argument(worded)

    def start_section(self, heading: str | None) -> None:
        codes = {"positional arguments": "help.arguments", "options": "help.options"}
        super().start_section(str(words(codes[heading])) if heading in codes else heading)

    def _split_lines(self, text: str, width: int) -> list[str]:
        from pseudo.teaching.line_breaks import wrap

        return wrap(text, width)


class Parser(argparse.ArgumentParser):
    """Gives the cause and a fix, where argparse would repeat every option."""

    _typed: Sequence[str] = ()

    def __init__(
        self, prog: str, about: Wording = "", ending: Wording = "", usage: str | None = None
    ) -> None:
        super().__init__(prog, usage, formatter_class=_HelpFormatter, add_help=False)
        self._about, self._ending = about, ending
        self.add_argument("-h", "--help", action="help", help="help.help")
        self.add_argument("--lang", choices=LANGUAGES, help="help.lang")

    def format_help(self) -> str:
        about = str(self._about)
        self.description, self.epilog = about[:1].upper() + about[1:], str(self._ending)
        # Each language's label is as wide as argparse's, so the lines under it stay in line.
        return super().format_help().replace("usage: ", str(words("help.usage")), 1)

    def error(self, message: Wording, fix: Wording = "") -> NoReturn:
        fix = fix or next(self._fixes(), words("usage.see-help", command=self.prog))
        self.exit(2, printable(f"{words('usage.fault', command=self.prog, cause=message, advice=fix)}\n"))

    def parse(self, typed: Sequence[str]) -> argparse.Namespace:
        self._typed = typed
        self.set_defaults(parser=self)
        with worded_complaints():
            return self.parse_intermixed_args(typed)

    def _fixes(self) -> Iterator[Wording]:
        usage = self.format_help()
        known = re.findall(r"--[\w-]+", usage)
        for word, following in pairwise([*self._typed, "VALUE"]):
            option, _, value = word.partition("=")
            if option.startswith("--") and not any(each.startswith(option) for each in known):
                if guess := nearest(option[2:], (each[2:] for each in known)):
                    yield did_you_mean(f"--{guess}")
                elif "NAME=VALUE" in usage:
                    yield words("usage.input-as-option", name=option[2:], value=value or following)
        yield from _quoting_fixes(self._typed)


def _quoting_fixes(typed: Sequence[str]) -> Iterator[Wording]:
    for start, word in enumerate(typed):
        if word == "=" and 0 < start < len(typed) - 1:
            yield words("usage.spaces-round-sign", joined="".join(typed[start - 1 : start + 2]))
        if word.count("(") + word.count("[") > word.count(")") + word.count("]"):
            yield words("usage.quote-argument")
        for stop in range(start + 2, min(start + 6, len(typed)) + 1):
            if not os.path.exists(word) and os.path.isfile(name := " ".join(typed[start:stop])):
                yield words("usage.quote-name", name=name)


def split_language(typed: Sequence[str]) -> tuple[str | None, list[str]]:
    """Returns the value of `--lang`, wherever it stands, and the other words."""
    finder = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    finder.add_argument("--lang", choices=LANGUAGES)
    try:
        with worded_complaints():
            found, others = finder.parse_known_args(typed)
    except argparse.ArgumentError as error:
        with worded_complaints():
            Parser("pseudo").error(str(error))
    return found.lang, others


def command_meant(word: str, commands: Collection[str]) -> Wording:
    """Returns the fix for a first word that is no command."""
    from pseudo.analysis.files import shipped

    if os.path.isfile(word) or word.endswith(".pseudo") or word in shipped():
        return words("usage.run-it", name=word)
    guess = _SYNONYMS.get(word) or nearest(word, commands)
    return did_you_mean(guess) or words("usage.see-commands")
