"""Runs a program on inputs of a given size, and counts its operations."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from statistics import mean

from pseudo.api.inputs import Typed
from pseudo.api.script import Script
from pseudo.diagnostics import PseudoError
from pseudo.engines.tally import Counts, Tally
from pseudo.source import Source
from pseudo.syntax import nodes
from pseudo.syntax.parser import parse_expression

SIZE = "n"
ARRAYS: dict[str, Callable[[int, Random], list[int]]] = {
    "random": lambda n, chance: chance.sample(range(1, n + 1), n),
    "sorted": lambda n, _: list(range(1, n + 1)),
    "reversed": lambda n, _: list(range(n, 0, -1)),
    "equal": lambda n, _: [1] * n,
}
SAMPLES = 3


class Sized:
    """This is a value or a call as it was typed, in which some words may stand for things of size n."""

    def __init__(self, text: str, parsed: nodes.Expression | None = None) -> None:
        self.text = text
        with suppress(PseudoError):  # It may name a file.
            parsed = parsed or parse_expression(Source(text), [SIZE, *ARRAYS])
        parts = list(parsed.walk()) if parsed else []
        heads = {part.head for part in parts if isinstance(part, nodes.Apply)}
        names = (part for part in parts if isinstance(part, nodes.Name))
        self.words = [
            each for each in names if each.text == SIZE or (each.text in ARRAYS and each not in heads)
        ]

    def at(self, size: int, chance: Random) -> str:
        text = self.text
        for word in sorted(self.words, key=lambda each: -each.span.start):
            value = f"({size})" if word.text == SIZE else str(ARRAYS[word.text](size, chance))
            text = text[: word.span.start] + value + text[word.span.end :]
        return text


class SizedRuns:
    def __init__(
        self, script: Script, inputs: Mapping[str, str], call: str | None, seed: int, lines: str
    ) -> None:
        self.script = script
        self.inputs = {name: Sized(text) for name, text in inputs.items()}
        self.call = Sized(call, script.parse_call(call)) if call else None
        self.seed = seed
        self.lines = lines
        if self.call and SIZE in inputs:  # The call then means that input.
            self.call.words = [word for word in self.call.words if word.text != SIZE]
        typed = filter(None, [self.call, *self.inputs.values()])
        self.words = {word.text for each in typed for word in each.words}

    def counts(self, size: int, most_steps: int) -> Counts:
        """Where chance has a part, they are the means of a few runs."""
        first, is_random = self.once(size, self.seed, most_steps)
        seeds = range(self.seed + 1, self.seed + SAMPLES) if is_random or "random" in self.words else ()
        samples = [first, *(self.once(size, seed, most_steps)[0] for seed in seeds)]
        return Counts(*(round(mean(column)) for column in zip(*samples, strict=True)))

    def once(self, size: int, seed: int, most_steps: int) -> tuple[Counts, bool]:
        """Also tells whether the program draws random numbers."""
        chance, tally = Random(f"{seed} {size}"), Tally(most_steps)
        result = self.script.run(
            {name: Typed(each.at(size, chance)) for name, each in self.inputs.items()},
            seed=seed,
            call=self.call.at(size, chance) if self.call else None,
            output=lambda line: None,
            input_lines=self.lines,
            tally=tally,
        )
        return tally.counts, result.is_random
