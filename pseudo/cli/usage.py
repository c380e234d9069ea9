"""What to say about a wrong command line."""

import argparse
import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NoReturn

from pseudo.diagnostics import nearest, printable

# What other tools call our commands.
_SYNONYMS = {"export": "transpile", "compile": "transpile", "debug": "step", "format": "fmt", "lint": "check"}


class Parser(argparse.ArgumentParser):
    """Gives the cause and a fix, where argparse would repeat every option."""

    _words: Sequence[str] = ()

    def error(self, message: str, fix: str = "") -> NoReturn:
        fix = fix or next(self._fixes(), f"see `{self.prog} --help`")
        self.exit(2, printable(f"{self.prog}: error: {message}\n  fix: {fix}\n"))

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        self._words = words
        self.set_defaults(parser=self)
        return self.parse_intermixed_args(words)

    def _fixes(self) -> Iterator[str]:
        usage = self.format_help()
        known = re.findall(r"--[\w-]+", usage)
        for word, following in pairwise([*self._words, "VALUE"]):
            option, _, value = word.partition("=")
            if option.startswith("--") and not any(each.startswith(option) for each in known):
                if guess := nearest(option[2:], (each[2:] for each in known)):
                    yield f"did you mean --{guess}?"
                elif "NAME=VALUE" in usage:
                    yield f"if it is an input of the program, write {option[2:]}={value or following}"
        yield from _quoting_fixes(self._words)


def _quoting_fixes(words: Sequence[str]) -> Iterator[str]:
    for start, word in enumerate(words):
        if word == "=" and 0 < start < len(words) - 1:
            yield f"leave out the spaces: {''.join(words[start - 1 : start + 2])}"
        if word.count("(") + word.count("[") > word.count(")") + word.count("]"):
            yield "put double quotes round an argument that has spaces in it"
        for stop in range(start + 2, min(start + 6, len(words)) + 1):
            if not os.path.exists(word) and os.path.isfile(name := " ".join(words[start:stop])):
                yield f'put quotes round a name that has spaces in it: "{name}"'


def command_meant(word: str, commands: Collection[str]) -> str:
    """The fix for a first word that is no command."""
    from pseudo.analysis.files import shipped

    if os.path.isfile(word) or word.endswith(".pseudo") or word in shipped():
        return f"to run it, type `pseudo run {word}`"
    guess = _SYNONYMS.get(word) or nearest(word, commands)
    return f"did you mean {guess}?" if guess else "`pseudo --help` lists the commands"
