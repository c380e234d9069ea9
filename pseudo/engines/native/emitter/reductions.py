"""Writes the big operators, such as `Σ` and `argmax`, and the arrays that are made of terms."""

from collections.abc import Callable

from pseudo.core import tree
from pseudo.core.build import read
from pseudo.engines.native.emitter import loops, places
from pseudo.engines.native.emitter.frame import Frame
from pseudo.engines.native.emitter.values import Value, constant
from pseudo.engines.native.layouts import BOOLEAN, INTEGER, MIXED, NEVER, NUMBER, list_of
from pseudo.engines.native.state import Reason


def reduction(frame: Frame, node: tree.Reduce) -> Value:
    if node.operator == "[":
        return _collected(frame, node)
    return _total(frame, node) if node.operator in ("Σ", "Π") else _best(frame, node)


def _for_each_term(frame: Frame, node: tree.Reduce, use: Callable[[Value, Value], object]) -> None:
    """Gives `use` each item with its term."""
    items, term = node.operands
    index, body = read(node.span, node.index), tree.Block([tree.Evaluate(node.span, term)])
    is_brief = loops.is_brief(frame, items, index, body)

    def turn(item: Value) -> None:
        with frame.code.scope():
            if not is_brief:
                frame.runtime(node, "poll")
            places.write(frame, index, item)
            use(frame.value(index), frame.value(term))

    loops.walk(frame, items, body, turn)


def _collected(frame: Frame, node: tree.Reduce) -> Value:
    layout = frame.plan.layout(node)
    terms = frame.runtime(node, "new_list", list_of(layout.entry if layout.is_array else NEVER), 0)
    _for_each_term(frame, node, lambda _, term: frame.runtime(node, "append", terms, term))
    return terms


def _total(frame: Frame, node: tree.Reduce) -> Value:
    code, layout = frame.code, frame.plan.layout(node)
    total = code.slot({MIXED: NUMBER, NEVER: INTEGER}.get(layout, layout))
    start, combine = (0, "add") if node.operator == "Σ" else (1, "multiply")
    code.store(total, code.converted(constant(start), total.layout))

    def use(_: Value, term: Value) -> None:
        code.store(total, code.converted(frame.runtime(node, combine, code.load(total), term), total.layout))

    _for_each_term(frame, node, use)
    return code.load(total)


def _best(frame: Frame, node: tree.Reduce) -> Value:
    code, gives_item = frame.code, node.operator.startswith("arg")
    best, found = code.variable(frame.plan.layout(node.operands[1])), code.slot(BOOLEAN)
    chosen = code.variable(frame.plan.layout(node)) if gives_item else best
    code.store(found, constant(False))

    def use(item: Value, term: Value) -> None:
        def beats() -> Value:
            return frame.runtime(
                node, "greater" if node.operator.endswith("max") else "less", term, code.load(best)
            )

        with code.when(code.choose(code.load(found), beats, lambda: constant(True))):
            code.assign(best, term)
            if gives_item:
                code.assign(chosen, code.converted(item, chosen.layout))
        code.store(found, constant(True))

    _for_each_term(frame, node, use)
    frame.blame(node)
    code.require(code.load(found), Reason.FAULT)
    return code.load(chosen)
