"""Notes the words that use an array as a queue or a stack. `ends` weighs them once all are known."""

from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, Trait
from pseudo.library import BUILTINS
from pseudo.source import Span

EVIDENCE = {"enqueue": Trait.ENQUEUED, "dequeue": Trait.DEQUEUED, "push": Trait.PUSHED, "pop": Trait.PUSHED}
AT_AN_END = ("pop", "top", "dequeue", "front", "first", "last")


def note_call(cx: Context, span: Span, word: str, array: tree.Expression) -> None:
    if word in EVIDENCE or BUILTINS[word].names[0] in AT_AN_END:
        cx.end_words[span] = word
    if isinstance(array.kind, Container):
        cx.lattice.mark(array.kind, EVIDENCE.get(word, Trait.NONE))
    elif array.kind is ANY:
        cx.lattice.mark_unknown(EVIDENCE.get(word, Trait.NONE))
