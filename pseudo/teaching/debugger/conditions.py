"""Compiles a breakpoint's condition for the run's own values, to rule out most stops with nothing copied."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from pseudo.analysis.files import File
from pseudo.analysis.request import Request
from pseudo.api.compilation import Compilation
from pseudo.core import tree
from pseudo.core.kinds import (
    MOST_DIMENSIONS,
    NEVER,
    SYMBOL,
    Container,
    Kind,
    Simple,
    TextKind,
    Trait,
    TupleKind,
    containers_in,
)
from pseudo.core.program import Function
from pseudo.core.sketches import Holder, Sketch
from pseudo.diagnostics import PseudoError
from pseudo.engines.running import Settings
from pseudo.runtime.values import MISTAKES
from pseudo.syntax import nodes
from pseudo.syntax.names import fold
from pseudo.teaching.debugger.watcher import Activation, Slot, Watcher

# Says whether a condition is surely false. If not, the evaluator is asked, which words any fault.
Screen = Callable[[Activation], bool]
_TITLE = "this condition"


def rules_out_nothing(activation: Activation) -> bool:
    return False


def screen_for(condition: nodes.Expression, function: Function, watcher: Watcher) -> Screen:
    """The condition must call none of the program's procedures."""
    words = {fold(part.text) for part in condition.walk() if isinstance(part, nodes.Name)}
    # A call's own variable hides the file's, but the top level's arguments only carry its inputs.
    named = [slot for slot in watcher.slots(function) if fold(slot.variable.name) in words]
    slots = {slot.variable.name: slot for slot in (named if function.procedure else reversed(named))}
    symbols = {word: name for word, name in watcher.linker.symbols.items() if fold(word) in words}
    sketches = {name: _sketch_of(slot.kind) for name, slot in slots.items()} | dict.fromkeys(symbols, SYMBOL)
    known = {name: sketch for name, sketch in sketches.items() if sketch}
    if len(known) == len(slots) + len(symbols):
        with suppress(PseudoError):
            if test := _compiled(condition, known, watcher):
                return _screen(test, list(slots.values()), list(symbols.values()))
    return rules_out_nothing


def _screen(test: Callable[..., Any], slots: list[Slot], symbols: list[str]) -> Screen:
    places = [(slot.python_name, slot.variable.unit is not None) for slot in slots]

    def is_false(activation: Activation) -> bool:
        frame, values = activation.frame, []
        local = frame.f_locals
        try:
            for name, is_shared in places:
                values.append(activation.shared[name] if is_shared else local[name])
            for name in symbols:
                values.append(frame.f_globals[name])
            return test(*values) is False
        except (*MISTAKES, RecursionError, MemoryError):
            return False

    return is_false


def _compiled(
    condition: nodes.Expression, given: dict[str, Sketch], watcher: Watcher
) -> Callable[..., Any] | None:
    """Returns None unless it takes its values as the run stores them, and only looks at them."""
    span = condition.span
    title, file = nodes.Name(span, _TITLE), File(span.source)
    parameters = tuple(nodes.Declared(span, nodes.Name(span, name)) for name in given)
    file.body = (nodes.Procedure(span, title, parameters, (nodes.Return(span, condition),), "function"),)
    inputs = tuple((f"given {place}", sketch) for place, sketch in enumerate(given.values()))
    call = nodes.Apply(span, nodes.Name(span, _TITLE), tuple(nodes.Name(span, n) for n, _ in inputs), "(")
    compilation = Compilation(file, Request(inputs, call, is_open=True))
    invoke = compilation.program.main.body[-1].expressions()[0]
    if not isinstance(invoke, tree.Invoke):
        return None
    function = invoke.function
    is_stored_alike = [_sketch_of(each.kind) for each in function.parameters] == list(given.values())
    if not (is_stored_alike and _only_looks(tree.expressions(function.body), watcher)):
        return None
    engine = compilation.python
    test: Callable[..., Any] = engine.namespace(Settings(0, print))[engine.name_of(function)]
    return test


def _only_looks(parts: Iterable[tree.Expression], watcher: Watcher) -> bool:
    """A big operator might go on for ever, and only the evaluator has a time limit."""
    field_kinds = watcher.script.probed.field_kinds
    for part in parts:
        if isinstance(part, tree.Reduce | tree.Symbol) or tree.has_effects(part):
            return False
        # A field is compiled as of any kind, so a container there would have to carry its bounds.
        if isinstance(part, tree.Attribute):
            if containers_in(part.operands[0].kind) or containers_in(field_kinds.get(part.name, NEVER)):
                return False
    return True


def _sketch_of(kind: Kind, depth: int = MOST_DIMENSIONS) -> Sketch | None:
    """Gives a sketch for which the compiler would choose the same storage, if there is one."""
    if isinstance(kind, Simple | TextKind):
        return kind
    if isinstance(kind, TupleKind):
        items = [_sketch_of(item, depth) for item in kind.items]
        return Holder(None, tuple(filter(None, items))) if all(items) else None
    if not (isinstance(kind, Container) and depth) or kind.first is None or kind.has(Trait.ESCAPED):
        return None
    element, key = (_sketch_of(each, depth - 1) for each in (kind.element, kind.store.key))
    return Holder(kind.shape, (element,), (key,), kind.store.traits, kind.first) if element and key else None
