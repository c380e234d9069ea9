"""Built-ins on priority queues. `analysis/priority_queues.py` settles the keys, and picks these forms."""

from pseudo.core.kinds import ANY, NEVER, Container, Kind, Shape
from pseudo.library.declaration import Builtin, Form, Typing, builtin, element_of, same

_FOR_QUEUES_ONLY = ("extract-min", "extract-max", "decrease-key", "increase-key", "add-with-priority")


def _items(typing: Typing, queue: Kind) -> Kind:
    return typing.fresh(Shape.ARRAY, queue.element if isinstance(queue, Container) else ANY)


def _change(name: str, signature: str, python: str, native: str) -> Form:
    return Form(signature, NEVER, python, native, effect=True, mutates=True, gives_value=False, name=name)


def _giving_queue(name: str, signature: str, python: str, native: str) -> Form:
    return Form(signature, same, python, native, effect=True, mutates=True, name=name)


ADD = _change("queue add", "Q: queue, x: element, key: element", "Q.add(x, key)", "queue_add(Q, x, key)")
ADD_ITSELF = _change("queue add itself", "Q: queue, x: element", "Q.append(x)", "queue_add(Q, x, x)")
ADVANCE = _change(
    "queue advance", "Q: queue, x: element, key: element", "Q.advance(x, key)", "queue_advance(Q, x, key)"
)
REMOVE = _change("queue remove", "Q: queue, x: element", "Q.remove(x)", "queue_remove(Q, x)")
ADD_ALL = _giving_queue("queue add all", "Q: queue, A: sequence", "Q.add_all(A)", "queue_add_all(Q, A)")
WITH_KEYS = _giving_queue(
    "queue with keys", "Q: queue, A: sequence", "Q.with_keys(A)", "queue_with_keys(Q, A)"
)
TAKE = Form("Q: queue", element_of, "Q.take()", "queue_take(Q)", effect=True, mutates=True, name="queue take")
PEEK = Form("Q: queue", element_of, "Q.peek()", "queue_peek(Q)", name="queue peek")
HELD = Form("Q: queue", _items, "Q.held()", "queue_held(Q)", makes="list", name="queue held")
ORDERED = Form("Q: queue, greatest: boolean", same, "Q.ordered(greatest)", False, name="queue ordered")


def add_by_prefix(count: int) -> Form:
    """The key of a tuple such as `(distance, vertex)` is its first `count` items."""
    key = f"x[:{count}]"
    return ADD_ITSELF._replace(python=f"Q.add(x, {key})", native=f"queue_add(Q, x, {key})")


def needs_queue(name: str, argument_count: int) -> bool:
    """Whether such a call of the built-in with this first name makes sense only for a priority queue."""
    return name in _FOR_QUEUES_ONLY or (name in ("insert", "append") and argument_count == 3)


def _spelt(*names: str) -> str:
    """`Extract-Min` may be written `extract_min` or `extractMin` too."""
    return " ".join(dict.fromkeys(name.replace("-", joint) for name in names for joint in ("-", "_", "")))


def _builtin(names: str, doc: str, lines: str, printed: str, form: Form) -> Builtin:
    queue = 'Q ← new priority queue\nInsert(Q, "a", 2)\nInsert(Q, "b", 1)\n'
    return builtin(names, doc, (queue + lines, printed), form)


BUILTINS = [
    _builtin(_spelt("extract-min", "delete-min"), "library.extract-min", "print Extract-Min(Q)", "b", TAKE),
    _builtin(_spelt("extract-max", "delete-max"), "library.extract-max", "print Extract-Max(Q)", "a", TAKE),
    _builtin("minimum", "library.minimum", "print Minimum(Q)", "b", PEEK),
    _builtin("maximum", "library.maximum", "print Maximum(Q)", "a", PEEK),
    _builtin(
        _spelt("decrease-key", "decrease-priority"),
        "library.decrease-key",
        'Decrease-Key(Q, "a", 0)\nprint Q',
        '["a", "b"]',
        ADVANCE,
    ),
    _builtin(
        _spelt("increase-key", "increase-priority"),
        "library.increase-key",
        'Increase-Key(Q, "b", 3)\nprint Q',
        '["b", "a"]',
        ADVANCE,
    ),
    _builtin(
        _spelt("add-with-priority", "insert-with-priority"),
        "library.add-with-priority",
        'Q.add_with_priority("c", 0)\nprint Q',
        '["c", "b", "a"]',
        ADD,
    ),
]
