"""Settles which end of an array `Pop` and `Peek` take, from what it was made as and how it is used."""

from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, Trait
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
    if name not in _AT_AN_END or not traits:
        return cx.operate(span, key, *values)
    text = values[0].span.text
    if Trait.PRIORITISED in traits:
        return cx.refuse("readings.no-priority-queue", span, name=text)
    if name in _AT_OLDEST.values() and Trait.STACK in traits and kind is not ANY:
        return cx.refuse("readings.front-of-stack", span, name=text, operation=key)
    if name not in _AT_OLDEST:
        return cx.operate(span, key, *values)
    takes_oldest = _takes_oldest(name, traits)
    if takes_oldest is None or (takes_oldest and kind is ANY):
        code = "readings.pop-either-end" if name == "pop" else "readings.peek-either-end"
        return cx.refuse(code, span, operation=key, name=text)
    return cx.operate(span, _AT_OLDEST[name] if takes_oldest else key, *values)


def _takes_oldest(name: str, traits: Trait) -> bool | None:
    """None where the program shows neither end."""
    if Trait.TWO_ENDED in traits or (Trait.QUEUE | Trait.STACK) in traits:
        return None
    if traits & (Trait.QUEUE | Trait.STACK) or not traits & (Trait.ENQUEUED | Trait.DEQUEUED):
        return Trait.QUEUE in traits
    if name == "pop":
        # Beside `Dequeue`, a `Pop` can only be meant for the other end.
        return False if Trait.DEQUEUED in traits else None
    return None if Trait.PUSHED in traits else True
