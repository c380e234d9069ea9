"""A lesson is data, so adding or translating one takes no code. A teacher's exercise is a lesson too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pseudo.catalogue import current_language
from pseudo.syntax import nodes

# A task may ask for these by name.
CONSTRUCTS: dict[str, tuple[type[nodes.Node], ...]] = {
    "print": (nodes.Print,),
    "if": (nodes.If, nodes.Conditional),
    "for": (nodes.For, nodes.ForEach),
    "while": (nodes.While,),
    "repeat": (nodes.Repeat,),
    "parameter": (nodes.Parameter,),
    "return": (nodes.Return,),
    "Σ": (nodes.BigOperator,),
    "phrase": (nodes.Worded, nodes.WordedValue),
}


class Wording(NamedTuple):
    """Holds a lesson's prose in one language. Backticks mark code."""

    title: str
    rules: Sequence[str]
    task: str
    hint: str


class Trial(NamedTuple):
    """A trial is one run of an answer: of its main program on `inputs`, or of a `call`."""

    inputs: Mapping[str, str] = {}
    call: str | None = None
    typed: Sequence[str] = ()  # The lines that `input` reads.
    expected: Sequence[str] = ()  # Any one of these is right. With none, the model answer decides.
    most: Mapping[str, float] = {}  # Its bounds and limits, by name.

    def description(self) -> list[str]:
        """Gives the call, the inputs and the typed lines."""
        inputs = ", ".join(f"{name} = {value}" for name, value in self.inputs.items())
        return [*filter(None, (self.call, inputs)), *self.typed]


class Mistake(NamedTuple):
    """A mistake is a typical wrong answer. Any answer that behaves as it does gets its hint."""

    answer: str
    hints: Mapping[str, str]
    endless: bool


@dataclass(frozen=True, eq=False)
class Lesson:
    number: int
    key: str  # Progress is stored by key, so lessons can be added and renumbered.
    name: str
    wordings: Mapping[str, Wording]
    trials: Sequence[Trial]
    mistakes: Sequence[Mistake] = ()
    example: str = ""
    example_typed: Sequence[str] = ()  # The lines that the example reads.
    solution: str = ""
    given: Mapping[str, str] = field(default_factory=dict)  # Procedures that are added to the answer.
    starter: str = ""  # A listing to repair.
    needs: Sequence[str] = ()  # Constructs that the task asks for.
    barred: Sequence[str] = ()  # Built-ins that would do the task for the learner.
    may_use: Sequence[str] = ()  # The shipped programs that an answer may `use`.
    in_place: bool = False  # What counts is the call's first argument as it ends, not the value returned.
    ignore_case: bool = False

    @property
    def wording(self) -> Wording:
        return self.wordings[current_language()]

    @property
    def given_text(self) -> str:
        return "\n\n".join(self.given.values())
