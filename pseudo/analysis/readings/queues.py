"""Settles which end of an array `Pop` and `Peek` take, from what it was made as and how it is used."""

from collections.abc import Iterator

from pseudo.analysis.context import Context
from pseudo.analysis.uses import Uses
from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, Trait
from pseudo.diagnostics import Diagnostic
from pseudo.library import BUILTINS
from pseudo.source import Span

_EVIDENCE = {"enqueue": Trait.ENQUEUED, "dequeue": Trait.DEQUEUED, "push": Trait.PUSHED, "pop": Trait.PUSHED}
_AT_OLDEST = {"pop": "dequeue", "top": "front"}
_AT_AN_END = ("pop", "top", "dequeue", "front", "first", "last")


def operate(cx: Context, span: Span, key: str, values: list[tree.Expression]) -> tree.Expression:
    """Applies the built-in `key`, or the one that does its job for a queue."""
    kind, name = values[0].kind if values else None, BUILTINS[key].names[0]
    if isinstance(kind, Container):
        cx.lattice.mark(kind, _EVIDENCE.get(key, Trait.NONE))
        traits = kind.store.traits
    elif kind is ANY:
        cx.lattice.mark_unknown(_EVIDENCE.get(key, Trait.NONE))
        traits = cx.lattice.unknown_traits
    else:
        traits = Trait.NONE
    if name in _AT_OLDEST and values and "queue" in values[0].span.text.lower():
        traits |= Trait.ENQUEUED
    if name not in _AT_AN_END or not traits:
        return cx.operate(span, key, *values)
    text = values[0].span.text
    if Trait.PRIORITISED in traits:
        return cx.refuse("readings.no-priority-queue", span, name=text)
    if name in _AT_OLDEST.values() and Trait.STACK in traits and kind is not ANY:
        return cx.refuse("readings.front-of-stack", span, name=text, operation=key)
    if name not in _AT_OLDEST:
        return cx.operate(span, key, *values)
    takes_oldest = _takes_oldest(key, traits)
    if takes_oldest is None or (takes_oldest and kind is ANY):
        code = "readings.pop-either-end" if name == "pop" else "readings.peek-either-end"
        return cx.refuse(code, span, operation=key, name=text)
    return cx.operate(span, _AT_OLDEST[name] if takes_oldest else key, *values)


def _takes_oldest(word: str, traits: Trait) -> bool | None:
    """None where the program shows neither end. `word` is `pop`, `top` or `peek`."""
    if Trait.QUEUE in traits:
        return None if traits & (Trait.TWO_ENDED | Trait.STACK) else True
    if Trait.STACK in traits or not traits & (Trait.ENQUEUED | Trait.DEQUEUED | Trait.TWO_ENDED):
        return False
    if word == "peek":
        return None if traits & (Trait.PUSHED | Trait.TWO_ENDED) else True
    # Where both ends are taken from, `Pop` and `Top` can only be meant for the one that `Dequeue` is not.
    return False if (Trait.DEQUEUED | Trait.PUSHED) in traits else None


def unordered_heaps(uses: Uses) -> Iterator[Diagnostic]:
    """`H[1]` is the least entry only if the program arranges the heap itself."""
    entries = [found for found in uses.parts if isinstance(found.value, tree.Entry)]
    heaps = [
        (found, kind.store)
        for found in entries
        if isinstance(kind := found.value.operands[0].kind, Container) and kind.has(Trait.PRIORITISED)
    ]
    arranged = {
        store
        for found, store in heaps
        if found.value in tree.written_places(uses.paths(found.function).statement_of(found.value))
    }
    for (entry, _), store in heaps:
        if store not in arranged and isinstance(entry.operands[1], tree.Literal):
            yield Diagnostic("readings.no-priority-queue", entry.span, name=entry.operands[0].span.text)
