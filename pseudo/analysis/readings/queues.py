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
        fix = f"to take the least, write `x ← min({text})` and `remove({text}, x)`, or `use priority_queue`\n"
        fix += "if the program keeps it in order itself, make it a `new list`"
        detail = f"{text} is kept in order of arrival, and not of priority."
        return cx.refuse("there is no built-in priority queue", span, detail, fix)
    if name in _AT_OLDEST.values() and Trait.STACK in traits and kind is not ANY:
        fix = f"for its newest entry, write `Pop({text})` or `Top({text})`\nfor its oldest, make it a queue"
        return cx.refuse(f"{text} is a stack, so `{key}` has two readings", span, fix=fix)
    if name not in _AT_OLDEST:
        return cx.operate(span, key, *values)
    takes_oldest = _takes_oldest(name, traits)
    if takes_oldest is None or (takes_oldest and kind is ANY):
        fix = f"for the oldest, write `{_AT_OLDEST[name]}({text})`\nfor the newest, "
        fix += f"make {text} a `new stack` and nothing else" if name == "pop" else f"write `last({text})`"
        detail = f"{text} may be a queue here, or a stack."
        return cx.refuse(f"`{key}` could take the oldest entry, or the newest", span, detail, fix)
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
